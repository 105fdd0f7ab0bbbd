/* Jobs on a firmware profile and on a table: measuring, pairs of one's own, and figures. */
#include "gui/driver.h"

static void test_zoom_and_select(void)
{
    TksRange whole;

    gui_open(tks_test_fixture("tfm/psa-wrap.bin"));
    gui_expect("title", "^psa-wrap.bin 320 records");
    gui_expect("notes_summary", "counter wrapped");
    gui_expect("pair_table",
               "^Pair \\(cycles\\).*\n0:2 -> 0:3 40 911 1,026 1,372 1,372\n0:5 -> 0:6 40");
    whole = tks_viewport_range(gui_document()->view.viewport);

    /* The secure calls come first. */
    gui_click_label("0:2 -> 0:3");
    gui_drag(gui_find("canvas"), gui_x_of(whole.from + 640000), gui_x_of(whole.from) - 20,
             TKS_OVERVIEW_HEIGHT + 10, 1);
    gui_expect("scope_label", "^Selection: .* cycles$");
    gui_expect("pair_table", "\n0:2 -> 0:3 20 911 964 1,026 1,026\n");
    gui_keys("n");
    gui_expect("worst_table", "\n1 1,026 cycles [0-9,]+ secure\n");
    g_assert_true(gui_timeline().highlight.to - gui_timeline().highlight.from == 1026);
    g_assert_cmpfloat(tks_viewport_length(gui_document()->view.viewport), <, 4000);

    gui_keys("Escape ctrl+0");
    gui_expect("scope_label", "^Whole recording$");
    gui_point_at(gui_find("canvas"), 700, 100);
    gui_ctrl_wheel(60);
    GUI_WAIT(tks_viewport_length(gui_document()->view.viewport) == 1);
    gui_expect("scope_label", "^Visible range");
    gui_expect("pair_table", "\n0:2 -> 0:3 0 – – – –\n");
    gui_keys("ctrl+0");
    gui_point_at(gui_find("canvas"), 700, 100);
    gui_keys("w w");
    whole = tks_viewport_range(gui_document()->view.viewport);
    gui_drag(gui_find("canvas"), 700, 500, 100, 2);
    g_assert_true(tks_viewport_range(gui_document()->view.viewport).from > whole.from);
}

static void set_clock_and_names(void)
{
    static const char *const names[] = {"PSA API",    "connect start",   "connect end",
                                        "call start", "call end",        "close start",
                                        "close end",  "stateless start", "stateless end"};

    gui_keys("ctrl+comma");
    gui_fill("option_clock", "25 furlongs");
    gui_expect("problem", "is not a clock rate");
    gui_fill("option_clock", "25MHz");
    gui_fill("option_overhead", "secure=17,non-secure=37");
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        gui_keys("Tab");
        gui_type(names[i]);
    }
    gui_screenshot("settings");
    gui_accept();
}

static void test_firmware_job(void)
{
    const char *recording = gui_copy_fixture("tfm/psa.bin");
    g_autoptr(TksTestRun) run = NULL;
    TksRange view;

    gui_expect("example_list", "psa-calls.bin");
    gui_screenshot("start");
    gui_click_label("Choose a File…");
    gui_choose_file(recording);
    gui_expect("pair_table", "^Pair \\(cycles\\)");
    set_clock_and_names();
    gui_expect("title", "^• psa.bin 320 records · 55.04 ms · 25 MHz$");
    gui_expect("pair_table", "^Pair \\(µs\\).*\ncall 40 35.76 40.36 53.40 53.40\n");

    gui_click_label("call");
    gui_keys("Right");
    gui_expect("pair_table",
               "\ncall 40 [^\n]*\nnon-secure 20 [^\n]*\nsecure 20 35.76 37.88 40.36 40.36\n");
    gui_keys("F2");
    gui_click_label("Budgets, Filters and More");
    gui_fill("option_budget", "max <= 50us");
    gui_accept();
    gui_expect("pair_table", "\ncall 40 35.76 40.36 53.40 53.40 ✕ fails\n");
    gui_screenshot("firmware");
    gui_keys("n m");
    gui_type("slowest call");
    gui_accept();
    g_assert_true(g_array_index(gui_document()->markers, TksMarker, 0).time ==
                  gui_document()->pick.interval.start);
    view = tks_viewport_range(gui_document()->view.viewport);

    gui_keys("ctrl+w");
    gui_expect(NULL, "Save Changes\\?");
    gui_click_label("Save");
    gui_choose_file(tks_test_path("psa"));
    gui_click_label("psa.tks");
    gui_expect("title", "^psa.tks 320 records");
    g_assert_true(tks_viewport_range(gui_document()->view.viewport).from == view.from);
    g_assert_true(tks_viewport_range(gui_document()->view.viewport).to == view.to);
    gui_expect("scope_label", "^Whole recording$");
    gui_expect("pair_table", "\ncall 40 35.76 40.36 53.40 53.40 ✕ fails\n");
    gui_keys("alt+4");
    gui_expect("marker_table", "slowest call");

    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "win.save-setup", NULL);
    gui_choose_file(tks_test_path("psa.ini"));
    run = tks_test_cli("latency", recording, "--setup", tks_test_path("psa.ini"), NULL);
    tks_assert_matches(run->out, "\ncall +40 +35.76 +43.78 +40.36 +52.64 +53.40 +53.40");
}

/* Requests overlap in twos, and every twentieth takes five times as long. */
static const char *write_requests(void)
{
    g_autoptr(GString) text = g_string_new("time_us,event,thread,request\n");

    for (int i = 0; i < 40; i += 2)
        g_string_append_printf(text, "%d,ask,rx,%d\n%d,ask,rx,%d\n%d,reply,tx,%d\n%d,reply,tx,%d\n",
                               100 * i, i, 100 * i + 5, i + 1, 100 * i + 30 + i % 3, i,
                               100 * i + (i % 20 == 10 ? 155 : 37), i + 1);
    return tks_test_write("requests.csv", text->str, -1);
}

static void test_own_pair_job(void)
{
    TksColour mark = tks_theme_get(FALSE, FALSE)->mark;
    GtkWidget *chart;
    guint unmarked;

    gui_open(write_requests());
    gui_expect("pair_table", "\nask period ");
    gui_click_at(gui_find("canvas"), gui_x_of(400000), gui_y_of("ask"), 3);
    gui_click_label("Start a Pair Here");
    gui_click_at(gui_find("canvas"), gui_x_of(1155000), gui_y_of("reply"), 3);
    gui_click_label("End a Pair Here");
    gui_expect("match_count", "^20 intervals$");
    g_assert_false(gui_is_shown("option_where"));
    gui_choose("start_key", "request");
    gui_expect("match_count", "^40 intervals$");
    gui_click_label("Budgets, Filters and More");
    gui_fill("option_where", "request < 10");
    gui_expect("match_count", "^10 intervals$");
    gui_keys("ctrl+a BackSpace");
    gui_fill("name_entry", "round trip");
    gui_screenshot("pair");
    gui_accept();
    gui_expect("pair_table", "\nround trip 40 30.00 32.00 150.00 150.00$");

    gui_settle();
    unmarked = gui_count_pixels("canvas", mark);
    chart = gui_find("chart_canvas");
    gui_drag(chart, gtk_widget_get_width(chart) * 0.8, gtk_widget_get_width(chart) - 2,
             gtk_widget_get_height(chart) * 0.6, 1);
    g_assert_true(gui_document()->has_marked);
    g_assert_cmpuint(gui_document()->marked.lengths.min, >, 32000);
    g_assert_cmpuint(gui_document()->marked.lengths.max, >=, 150000);
    g_assert_cmpuint(gui_count_pixels("canvas", mark), >, unmarked);

    gui_click_label("round trip");
    gui_keys("Delete");
    gui_expect("pair_table", "\nask period [^\n]*$");
    gui_click_label("Undo");
    gui_expect("pair_table", "\nround trip 40 ");
    gui_keys("ctrl+shift+z");
    gui_expect("pair_table", "\nask period [^\n]*$");
    gui_keys("ctrl+z");
    gui_expect("pair_table", "\nround trip 40 ");

    gui_keys("ctrl+q");
    gui_click_label("Cancel");
    gui_expect("title", "^• requests.csv");
    gui_keys("ctrl+q");
    gui_click_label("Discard");
    GUI_WAIT(!gui_window());
}

static void test_percentiles_and_counters(void)
{
    gui_open(
        tks_test_write("work.csv",
                       "ticks,event,value\n0,go_start,\n0,cycles,100\n10,go_end,\n10,cycles,130\n"
                       "20,go_start,\n20,cycles,200\n60,go_end,\n60,cycles,250\n",
                       -1));
    gui_expect("pair_counters", "^cycles changed by 40 on average$");
    gui_keys("F2");
    gui_click_label("Budgets, Filters and More");
    gui_fill("option_percentile", "25; 99.5");
    gui_accept();
    gui_expect("pair_details", "\np25 10 ticks · p99.5 40 ticks");
}

static void test_marker_snaps(void)
{
    gui_open(tks_test_write("marks.csv", "ticks,event\n0,a\n333333,b\n1000000,c\n", -1));
    gui_point_at(gui_find("canvas"), gui_x_of(333333) + 4, gui_y_of("b"));
    gui_keys("m");
    gui_accept();
    g_assert_cmpint(g_array_index(gui_document()->markers, TksMarker, 0).time, ==, 333333);
}

static void keep_result(GObject *source, GAsyncResult *result, gpointer kept)
{
    *(GAsyncResult **)kept = g_object_ref(result);
}

static void test_figure_job(void)
{
    GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
    g_autoptr(GAsyncResult) result = NULL;
    g_autoptr(GdkTexture) picture = NULL;
    g_autofree char *svg = NULL;
    g_autofree char *table = NULL;

    gui_open(tks_test_fixture("tfm/psa-wrap.bin"));
    gui_drag(gui_find("canvas"), 400, 800, TKS_OVERVIEW_HEIGHT + 10, 1);
    gui_keys("ctrl+e");
    gui_expect("range", "Selection$");
    gui_fill("title_entry", "Calls <before> & after");
    gui_fill("width_entry", "12");
    gui_expect("problem", "320");
    gui_fill("width_entry", "900");
    gui_fill("height_entry", "500");
    gui_click_label("0:5 -> 0:6 · Pairs");
    g_assert_cmpfloat_with_epsilon(gdk_paintable_get_intrinsic_aspect_ratio(
                                       gtk_picture_get_paintable(GTK_PICTURE(gui_find("preview")))),
                                   1.8, 0.01);
    gui_click("copy_button");
    g_assert_true(
        gdk_content_formats_contain_gtype(gdk_clipboard_get_formats(clipboard), GDK_TYPE_TEXTURE));
    gui_choose("format", "PNG");
    gui_click("accept_button");
    gui_choose_file(tks_test_path("figure"));
    gui_expect(NULL, "Exported “figure.png”");
    picture = gdk_texture_new_from_filename(tks_test_path("figure.png"), NULL);
    g_assert_cmpint(gdk_texture_get_width(picture), ==, 900);
    g_assert_cmpint(gdk_texture_get_height(picture), ==, 500);

    gui_keys("ctrl+e");
    gui_choose("kind", "Histogram");
    gui_click("accept_button");
    gui_choose_file(tks_test_path("histogram.svg"));
    gui_expect(NULL, "Exported “histogram.svg”");
    g_assert_true(g_file_get_contents(tks_test_path("histogram.svg"), &svg, NULL, NULL));
    tks_assert_matches(svg, "<svg.*<path");

    gui_click_at(gui_find("canvas"), 880, TKS_OVERVIEW_HEIGHT + 10, 1);
    gui_click_label("0:2 -> 0:3");
    gui_keys("ctrl+c");
    gdk_clipboard_read_text_async(clipboard, NULL, keep_result, &result);
    GUI_WAIT(g_atomic_pointer_get(&result));
    table = gdk_clipboard_read_text_finish(clipboard, result, NULL);
    tks_assert_matches(
        table, "^Pair \\(cycles\\)\tCount\tMin.*\n0:2 -> 0:3\t40\t911\t1,026\t1,372\t1,372\n");
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/zoom-and-select", test_zoom_and_select);
    gui_add("/gui/job/own-pair", test_own_pair_job);
    gui_add("/gui/percentiles-and-counters", test_percentiles_and_counters);
    gui_add("/gui/marker-snaps", test_marker_snaps);
    gui_add_with_chooser("/gui/job/firmware", test_firmware_job);
    gui_add_with_chooser("/gui/job/figure", test_figure_job);
    return gui_run();
}
