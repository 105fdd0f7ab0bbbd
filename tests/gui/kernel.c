/* Jobs on traces. */
#include "gui/driver.h"
#include "plot/draw/band.h"

#define SCHED_TRACE "answers/sched.v7.dat"

static void test_kernel_job(void)
{
    gui_open(tks_test_fixture(SCHED_TRACE));
    gui_choose_pair("wake-up");
    gui_expect("pair_table", "\nwake-up 3,915 0.00 44.85 3,260.59 16,290.08\n");
    gui_keys("n");
    gui_expect("worst_table", "\n1 16.29 ms 5.068761721 s cyclictest-122\n");
    gui_expect("scope_label", "^Whole recording$");
    gui_expect("verdict", "lost 14.19 ms to an interrupt");
    g_assert_true(gui_timeline().highlight.from == 5068761721);

    gui_click_at(gui_find("canvas"), gui_x_of(5075000000), gui_y_of("CPU 0"), 1);
    g_assert_cmpstr(tks_recording_lane_name(gui_document()->recording, gui_document()->pick.lane),
                    ==, "rcu_preempt-15");
    gui_click_at(gui_find("canvas"), gui_x_of(5075000000), gui_y_of("cyclictest-122") - 3, 3);
    gui_click_label("Go to the Waker");
    gui_expect("record_table", "\n5.068761721 s 0 d.h2 rcu_preempt-15 sched:sched_waking ");
    gui_expect("record_fields", "pid=122.*irq_context=hardirq");
    gui_screenshot("records");

    gui_click_at(gui_find("canvas"), 60, gui_y_of("cyclictest-122"), 3);
    gui_click_label("Filter to This Lane");
    gui_expect("chips", "^cyclictest-122$");
    gui_expect("record_table", "^[^\n]*(\n[0-9.]+ s [0-9] \\S+ cyclictest-122 [^\n]*)+$");
    gui_drag(gui_find("canvas"), gui_x_of(5070000000), gui_x_of(5087000000),
             TKS_OVERVIEW_HEIGHT + 10, 1);
    gui_click_label("Summary");
    gui_expect("scope_label", "^Selection: 5.0[67]");
    gui_expect("thread_table", "^[^\n]*\ncyclictest-122 [0-9.]+% [0-9.]+ [µm]s [^\n]*$");
    gui_click("chips");
    gui_expect("thread_table", "\nrcu_preempt-15 [0-9.]+% 1[45]\\.[0-9]+ ms ");
    gui_screenshot("summary");
    gui_click("events_button");
    gui_expect("event_table", "\nsched:sched_switch [0-9]+ ");

    gui_keys("Escape alt+Left");
    gui_expect("scope_label", "^Whole recording$");
    g_assert_cmpfloat(tks_viewport_length(gui_document()->view.viewport), >, 3e9);
}

static void test_keyboard_alone(void)
{
    gui_open(tks_test_fixture(SCHED_TRACE));
    gui_choose_pair("wake-up");
    gui_keys("n n");
    g_assert_true(gui_timeline().highlight.from == 5072998975);
    gui_keys("shift+n");
    g_assert_true(gui_timeline().highlight.from == 5068761721);

    gui_keys("Right Down Down");
    gui_expect("pair_table", "\nwake-up [^\n]*\ncyclictest-122 [^\n]* 16,290.08\ncyclictest-123 ");
    gui_expect("pair_title", "^wake-up · cyclictest-123$");
    gui_expect("worst_table",
               "^[^\n]*\n1 14.63 ms 5.072998975 s cyclictest-123(\n[^\n]* cyclictest-123)+$");

    gui_keys("ctrl+0 Escape ctrl+f");
    gui_type("SCHED_WAKING");
    gui_expect("match_count", "^1 of 3,9[0-9][0-9]$");
    gui_keys("Return Return");
    gui_expect("match_count", "^3 of ");
    gui_expect("record_title", "^sched:sched_waking$");
    gui_keys("Escape period comma");
    gui_expect("match_count", "^31,460 records$");
    gui_expect("record_title", "^sched:sched_waking$");

    gui_keys("ctrl+g");
    gui_type("6.5 s");
    gui_accept();
    gui_expect("record_table", "\n6\\.50[0-9]+ s ");

    gui_keys("F2");
    gui_type("woken");
    gui_accept();
    gui_keys("alt+1");
    gui_expect("pair_table", "\nwoken ");

    gui_keys("ctrl+t");
    gui_type("cyclictest-123");
    gui_keys("Return End p");
    g_assert_cmpfloat(gui_y_of("cyclictest-123"), <, 130);
}

static void test_waker_link(void)
{
    const TksPick *pick;

    gui_open(tks_test_fixture(SCHED_TRACE));
    gui_choose_pair("wake-up");
    gui_keys("n");
    gui_click_at(gui_find("canvas"), gui_x_of(5068761721), gui_y_of("cyclictest-122") - 12, 1);
    pick = &gui_document()->pick;
    g_assert_cmpint(pick->kind, ==, TKS_PICK_RECORD);
    g_assert_true(pick->range.from == 5068761721);
    g_assert_cmpstr(gui_timeline().focus_id, ==,
                    tks_track_list_find_lane(gui_document()->tracks, pick->lane)->id);
    gui_click_label("Records");
    gui_expect("record_table", "\n5.068761721 s 0 d.h2 rcu_preempt-15 sched:sched_waking ");
}

/* Lane y's interval shares its column of the chart with a longer one of lane x. */
static void test_one_group(void)
{
    GtkWidget *chart;

    gui_open(tks_test_write("lanes.csv",
                            "ticks,event,lane\n0,other,x\n500000,go_start,y\n500001,go_start,x\n"
                            "500010,go_end,y\n500090,go_end,x\n1000000,other,x\n",
                            -1));
    gui_keys("alt+1 Right Down Down");
    gui_expect("pair_title", "^go · y$");
    gui_click_label("Over Time");
    chart = gui_find("chart_canvas");
    for (int x = gtk_widget_get_width(chart) / 2; gui_document()->pick.kind == TKS_PICK_NOTHING;
         x += TKS_REACH) {
        g_assert_cmpint(x, <, gtk_widget_get_width(chart));
        gui_click_at(chart, x, gtk_widget_get_height(chart) / 2.0, 1);
    }
    g_assert_cmpuint(gui_document()->pick.interval.length, ==, 10);
    gui_expect("pair_title", "^go · y$");
}

static void test_plot_a_field(void)
{
    guint n_rows;
    const TksTrackRow *rows;

    gui_open(tks_test_write("queue.csv", "ticks,event,depth\n0,push,3\n50,push,9\n", -1));
    gui_keys("alt+3 period");
    gui_expect("record_fields", "depth=3");
    gtk_widget_activate_action(gui_find("record_table"), "doc.plot-field", "s", "depth");
    gui_settle();
    rows = tks_track_list_rows(gui_document()->tracks, &n_rows);
    g_assert_cmpint(rows[1].track->drawing, ==, TKS_DRAW_FIELD);
    tks_assert_matches(rows[1].track->name, "depth");
}

static void test_spans(void)
{
    gui_open(tks_test_fixture("chrome/uftrace.json.gz"));
    gui_expect("pair_table", "^[^\n]*\nworker 3 19.56 ms .*\nfib 1,800 30 ns ");
    gui_expect("pair_title", "^worker$");
    gui_keys("alt+2");
    gui_expect("span_table", "\nworker 3 59.85 ms 17.11 µs\n.*\nfib 1,800 1.134 ms 363.5 µs\n");
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/job/kernel", test_kernel_job);
    gui_add("/gui/keyboard-alone", test_keyboard_alone);
    gui_add("/gui/spans", test_spans);
    gui_add("/gui/waker-link", test_waker_link);
    gui_add("/gui/one-group", test_one_group);
    gui_add("/gui/plot-a-field", test_plot_a_field);
    return gui_run();
}
