/* The Calls and Summary tabs. */
#include "app/calls/flame-view.h"
#include "app/core/helpers.h"
#include "gui/driver.h"
#include "plot/draw/draw.h"

#include <glib/gstdio.h>

/* Of 100 samples, 60 are in decode and 40 in render. */
static const char *write_stacks(void)
{
    static const char *const stacks[][4] = {
        {"_Z4idctPi", "decode", "main"},     {"blit", "render", "main"},      {"decode", "main"},
        {"blit", "scale", "render", "main"}, {"_Z4idctPi", "decode", "main"},
    };
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < 101; i++) {
        g_string_append_printf(text, "player 41 [000] 50.%03u000: 1000000 %s:\n", i,
                               i < 100 ? "cpu-clock" : "page-faults");
        for (guint frame = 0; frame < 4 && stacks[i % 5][frame]; frame++)
            g_string_append_printf(text, "\t 401136 %s+0x62 (/usr/bin/player)\n",
                                   stacks[i % 5][frame]);
        g_string_append_c(text, '\n');
    }
    return tks_test_write("perf.txt", text->str, -1);
}

static TksFlame flame_on_screen(void)
{
    return tks_flame_view_describe(TKS_FLAME_VIEW(gui_find("flame")));
}

static void assert_frame(double share, guint row, const char *name)
{
    TksFlame flame = flame_on_screen();
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_auto(TksFlameHit) hit = {0};

    g_assert_cmpfloat((row + 1) * flame.row_height - flame.scroll, <=, flame.height);
    tks_flame_hit(&flame, painter, share * flame.width, (row + 0.5) * flame.row_height, &hit);
    g_assert_cmpstr(hit.title, ==, name);
}

static void click_frame(double share, guint row)
{
    TksFlame flame = flame_on_screen();

    gui_click_at(gui_find("flame_canvas"), share * flame.width, (row + 0.5) * flame.row_height, 1);
}

static guint count_tint(TksColour colour, double share)
{
    return gui_count_pixels("flame_canvas",
                            tks_colour_mix(tks_screen_theme()->background, colour, share));
}

static void test_opens_on_flame_graph(void)
{
    TksFlame flame;

    gui_open(write_stacks());
    gui_expect("calls_heading", "^100 samples of cpu-clock$");
    gui_expect("call_rows", "\n100.0 ms 0 100 100% main\n60.00 ms 20.00 ms 60 60.0% decode\n"
                            "40.00 ms 40.00 ms 40 40.0% idct\\(int\\*\\)\n[^\n]* render$");
    assert_frame(0.59, 2, "decode");
    assert_frame(0.61, 2, "render");
    assert_frame(0.1, 3, "idct(int*)");
    flame = flame_on_screen();
    g_assert_cmpuint(
        count_tint(tks_theme_colour(tks_screen_theme(), flame.tree->nodes[1].colour), 0.45), >,
        flame.width * flame.row_height / 2);
    gui_review("calls");

    /* A click zooms, and the tree follows. */
    click_frame(0.9, 3);
    gui_expect("call_rows", " render\n[^\n]* blit\n[^\n]* scale$");
    assert_frame(0.01, 3, "scale");
    click_frame(0.5, 0);
    assert_frame(0.01, 2, "decode");

    /* And the other way round. */
    gui_click_label("scale");
    gui_keys("Right");
    gui_expect("call_rows", " scale\n[^\n]* blit$");
    gui_keys("Up Up Return");
    assert_frame(0.01, 2, "render");

    gui_click("bottom_up_button");
    gui_expect("call_rows",
               "callers\n40.00 ms 40.00 ms 40 40.0% blit\n.*\n100.0 ms 0 100 0% main\n");
    assert_frame(0.1, 2, "render");
    gui_choose("call_source", "page-faults");
    gui_expect("calls_heading", "^1 sample of page-faults$");
}

static void test_scope_and_export(void)
{
    const char *path = tks_test_path("flame.svg");
    g_autofree char *svg = NULL;

    gui_open(write_stacks());
    gui_drag(gui_find("canvas"), gui_x_of(50009500000), gui_x_of(50029500000),
             TKS_OVERVIEW_HEIGHT + 10, 1);
    gui_expect("calls_heading", "^(19|20|21) samples");
    gui_keys("ctrl+e");
    gui_expect("kind", "Flame graph$");
    gui_settle();
    gui_review("calls-export");
    gui_click("accept_button");
    gui_choose_file(path);
    GUI_WAIT(g_file_get_contents(path, &svg, NULL, NULL));
    tks_assert_matches(svg, "<svg[^>]* width=\"1200");
}

static void test_slow_against_usual(void)
{
    g_autoptr(GString) text = g_string_new("time_us,event,duration_us\n");
    const char *setup =
        tks_test_write("tickscope.ini", "[pair frame]\nspan = frame\ndeadline = 500us\n", -1);
    graphene_rect_t name;

    for (guint i = 0; i < 40; i++) {
        g_string_append_printf(text, "%u,frame,%u\n%u,draw,60\n", i * 2000,
                               i % 20 == 7 ? 400 + i * 20 : 100, i * 2000 + 10);
        if (i % 20 == 7)
            g_string_append_printf(text, "%u,<b>flush,%u\n", i * 2000 + 80, 300 + i * 20);
    }
    gui_open(tks_test_write("frames.csv", text->str, -1));
    g_unlink(setup);
    g_assert_false(gui_is_shown("flame"));
    gui_click_label("Calls");
    gui_expect("calls_heading", "^82 spans$");
    g_assert_cmpuint(count_tint(tks_screen_theme()->warning, 0.55), ==, 0);
    gui_click("slow_button");
    gui_expect("calls_heading", "^6 spans in 2 misses of frame$");
    gui_expect("calls_remarks", "^Most is lost in <b>flush itself: 1.280 ms more");
    gui_expect("call_rows", " \\+1.280 ms frame\n[^\n]* \\+1.280 ms <b>flush\n[^\n]* 0 draw$");
    g_assert_cmpuint(count_tint(tks_screen_theme()->warning, 0.55), >, 5000);
    gui_review("calls-slow");

    /* Beside the side pane in a small window, the names still show. */
    gtk_window_set_default_size(GTK_WINDOW(gui_window()), 1024, 600);
    GUI_WAIT(gtk_widget_get_width(GTK_WIDGET(gui_window())) <= 1024);
    gui_expect("call_rows", "^Total Self Beyond Function\n");
    gui_settle();
    g_assert_true(gtk_widget_compute_bounds(gui_find_label("draw"), gui_find("call_list"), &name));
    g_assert_cmpfloat(name.origin.x + 60, <, gtk_widget_get_width(gui_find("call_list")));
    gui_review("calls-small");
}

static void test_no_calls(void)
{
    gui_open(gui_copy_fixture("tfm/psa.bin"));
    gui_click_label("Calls");
    gui_expect("calls_placeholder", "has no calls");
    gui_click_label("Summary");
    gui_expect("event_table", "\n0:2 ");
    g_assert_false(gui_is_shown("threads_button"));
}

static void add_switch(GString *text, guint us, const char *previous, const char *state,
                       const char *next)
{
    guint from = *previous == 'c' ? 7 : *previous == 'l' ? 8 : 0;
    guint to = *next == 'c' ? 7 : *next == 'l' ? 8 : 0;

    g_string_append_printf(
        text,
        " %s-%u [000] d..2. 1.%06u: sched_switch: prev_comm=%s prev_pid=%u "
        "prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%u next_prio=120\n",
        from ? previous : "<idle>", from, us, previous, from, state, next, to);
}

static void test_summary_by_thread(void)
{
    g_autoptr(GString) text = g_string_new("# tracer: nop\n");

    add_switch(text, 0, "swapper/0", "R", "ctrl");
    add_switch(text, 100, "ctrl", "S", "logger");
    g_string_append(text, " logger-8 [000] d..2. 1.000350: sched_waking: comm=ctrl pid=7 prio=120 "
                          "target_cpu=000\n");
    add_switch(text, 400, "logger", "R", "ctrl");
    add_switch(text, 500, "ctrl", "D", "logger");
    add_switch(text, 700, "logger", "S", "swapper/0");
    g_string_append(text, " <idle>-0 [000] d..2. 1.001000: cpu_idle: state=1 cpu_id=0\n");
    gui_open(tks_test_write("trace.txt", text->str, -1));
    gui_click_label("Summary");
    gui_expect("thread_table", "^Thread Of one CPU Running Ready Preempted Waiting Longest Wait\n"
                               "logger-8 50.0% 500.0 µs 0 100.0 µs 300.0 µs 300.0 µs\n"
                               "Idle \\(swapper/0-0\\) 30.0% 300.0 µs – – – –\n"
                               "ctrl-7 20.0% 200.0 µs 50.00 µs 0 750.0 µs 500.0 µs$");
    g_assert_false(gui_is_shown("lost_label"));

    g_string_append(text, "CPU:0 [LOST 9 EVENTS]\n"
                          " <idle>-0 [000] d..2. 1.005000: cpu_idle: state=1 cpu_id=0\n");
    gui_open(tks_test_write("lossy.txt", text->str, -1));
    gui_click_label("Summary");
    gui_expect("lost_label", "^Data was lost for 4.000 ms");
    gui_expect("thread_table", "\nlogger-8 50.0% 500.0 µs ");
    gui_review("summary-lost");
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/opens-on-flame-graph", test_opens_on_flame_graph);
    gui_add("/gui/slow-against-usual", test_slow_against_usual);
    gui_add("/gui/no-calls", test_no_calls);
    gui_add("/gui/summary-by-thread", test_summary_by_thread);
    gui_add_with_chooser("/gui/flame-scope-and-export", test_scope_and_export);
    return gui_run();
}
