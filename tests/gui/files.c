/* Odd, bad and changing files, and the lifetimes of documents. */
#include <glib/gstdio.h>

#include "app/document/files.h"
#include "app/widgets/activity.h"
#include "gui/driver.h"

#define CALLS "time_us,event\n0,call_start\n10,call_end\n100,call_start\n130,call_end\n"

static void test_odd_file_job(void)
{
    const char *path = tks_test_write(
        "messung.csv",
        "Zeit;Marke;Kern\n100;job_start;0\n140;job_end;0\n200;job_start;1\n290;job_end;1\n", -1);
    g_autoptr(TksTestRun) run = NULL;

    gui_drop_files((const char *[]){path, NULL});
    gui_expect("failure", "messung.csv.*--columns");
    gui_expect("file_text", "^Zeit;Marke;Kern\n100;");
    gui_choose("time", "Zeit");
    gui_expect("preview_table", "No column is headed event");
    g_assert_cmpint(gtk_widget_get_height(gui_find("placeholder")), <,
                    gtk_widget_get_height(gui_find("preview_table")));
    gui_choose("event", "Marke");
    gui_choose("lane", "Kern");
    gui_expect("preview_table", "\n100 [^\n]*0 job_start\n140 ");
    gui_expect("command_line", "^--columns 'time=Zeit,event=Marke,lane=Kern'$");
    gui_screenshot("columns");
    gui_click("accept_button");
    gui_expect("pair_table", "\njob 2 40 40 90 90$");
    run = tks_test_cli("latency", path, "--columns", "time=Zeit,event=Marke,lane=Kern", "--json",
                       NULL);
    g_assert_cmpstr(tks_test_json(run, "pairs.0.max"), ==, "90");
}

static void test_pattern_preview(void)
{
    gui_open(tks_test_write("odd.log", "saw go_start at 5\nsaw go_end at 12\nnoise\n", -1));
    gui_expect("failure", "--pattern");
    gui_fill("option_pattern", "saw (?<event>\\w+) at (?<time>");
    gui_expect("preview_table", "pattern");
    gui_type("\\d+)");
    gui_expect("preview_table", "\n5 [^\n]*go_start\n12 [^\n]*go_end$");
    gui_accept();
    gui_expect("pair_table", "\ngo 1 7 7 7 7$");
}

static void test_reload_job(void)
{
    const char *path = tks_test_write("loop.csv", CALLS, -1);
    TksViewport view;

    gui_open(path);
    gui_keys("F2");
    gui_fill("name_entry", "mine");
    gui_accept();
    gui_expect("pair_table", "\nmine 2 10.00 10.00 30.00 30.00$");
    gui_drag(gui_find("canvas"), gui_x_of(70000), gui_x_of(120000), 15, 1);
    view = tks_viewport_of(tks_viewport_range(gui_document()->view.viewport));
    g_assert_false(gui_is_shown("reload_bar"));

    tks_test_write(
        "loop.csv",
        "time_us,event\n0,call_start\n8,call_end\n100,call_start\n117,call_end\n500,other\n", -1);
    gui_click("reload_button");
    gui_expect("pair_table", "\nmine 1 17.00 17.00 17.00 17.00$");
    gui_expect("title", "^• loop.csv 5 records");
    g_assert_true(tks_viewport_equal(gui_document()->view.viewport, view));
    g_assert_false(gui_is_shown("reload_bar"));

    tks_test_write("loop.csv", "", 0);
    gui_keys("F5");
    gui_expect(NULL, "loop.csv.*empty");
    gui_keys("Escape");
    gui_expect("pair_table", "\nmine 1 17.00 ");
}

static void test_reload_after_a_jump(void)
{
    gui_open(tks_test_write("loop.csv", CALLS, -1));
    gui_keys("n");
    tks_test_write("loop.csv", CALLS "500,call_start\n570,call_end\n", -1);
    gui_click("reload_button");
    gui_expect("pair_table", "\ncall 3 10.00 30.00 70.00 70.00$");
    gui_expect("scope_label", "^Whole recording$");
}

static void test_saving_after_a_reload_asks(void)
{
    g_autoptr(TksTestRun) first = NULL;

    gui_open(tks_test_write("rerun.csv", CALLS, -1));
    gui_keys("ctrl+s");
    gui_choose_file(tks_test_path("first.tks"));
    tks_test_write("rerun.csv", CALLS "500,call_start\n570,call_end\n", -1);
    gui_click("reload_button");
    gui_expect("title", "^• rerun.csv 6 records");
    gui_keys("ctrl+s");
    gui_choose_file(tks_test_path("second.tks"));
    gui_expect("title", "^rerun.csv 6 records");
    first = tks_test_cli("info", tks_test_path("first.tks"), "--json", NULL);
    g_assert_cmpstr(tks_test_json(first, "records"), ==, "4");
}

static void test_notes_lead_to_options(void)
{
    const char *setup =
        tks_test_write(TKS_SETUP_FILE_NAME, "[pair call]\nstart = a\nend = b\n", -1);

    gui_open(tks_test_write("bare.csv", "time,event\n0.5,a\n2.5,b\n", -1));
    gui_expect("title", "^bare.csv 2 records · 2.000 s · with tickscope.ini$");
    gui_click("notes_button");
    gui_expect("notes_list", "Give --time-unit if");
    gui_keys("Return");
    GUI_WAIT(gtk_widget_get_focus_child(gui_find("option_time_unit")));
    gui_choose("option_time_unit", "ms");
    gui_click("accept_button");
    gui_expect("title", "^• bare.csv 2 records · 2.000 ms · with tickscope.ini$");
    /* The tests share their folder. */
    g_assert_no_errno(remove(setup));
}

static void test_bad_input(void)
{
    const char *missing = tks_test_path("missing <b>.bin");
    g_autoptr(TksTestRun) run = tks_test_cli("info", missing, NULL);
    g_autofree char *message = g_regex_escape_string(g_strchomp(strchr(run->err, '/')), -1);

    gui_open(tks_test_write("calls.csv", CALLS, -1));
    gui_open(missing);
    gui_expect(NULL, message);
    gui_keys("Escape");
    gui_expect("pair_table", "\ncall 2 ");
}

static void test_setup_is_not_exported_over(void)
{
    const char *setup =
        tks_test_write("tickscope.ini", "[pair call]\nstart = 0:2\nend = 0:3\n", -1);

    gui_open(gui_copy_fixture("tfm/psa.bin"));
    g_assert_false(tks_document_check_output(gui_document(), setup, TKS_OUTPUT_EXPORT, NULL));
    g_assert_true(tks_document_check_output(gui_document(), setup, TKS_OUTPUT_SETUP, NULL));
    g_unlink(setup);
}

static void test_lost_data_comes_first(void)
{
    gui_open(tks_test_write(
        "boot.log",
        "a banner\n[    1.000000] usb: start\n[    1.100000] usb: done\n"
        "[    1.200000] usb: start\n** 12 printk messages dropped **\n[    2.000000] usb: done\n",
        -1));
    g_assert_cmpuint(gui_document()->recording->notes->len, >, 1);
    gui_expect("notes_summary", "^[^.]*(lost|dropped)");
}

static void test_input_is_never_overwritten(void)
{
    const char *path = tks_test_write("calls.tks", CALLS, -1);
    g_autofree char *contents = NULL;

    gui_open(path);
    gui_keys("ctrl+s");
    gui_choose_file(path);
    gui_click_label("Replace");
    gui_expect(NULL, "inputs are never changed");
    gui_keys("Escape");
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_cmpstr(contents, ==, CALLS);
}

static const char *write_calls(const char *name, int shortest)
{
    g_autoptr(GString) text = g_string_new("time_us,event\n");

    for (int i = 0; i < 200; i++)
        g_string_append_printf(text, "%d,call_start\n%d,call_end\n", 100 * i,
                               100 * i + shortest + i % 5);
    return tks_test_write(name, text->str, -1);
}

static void test_compare_misses(void)
{
    tks_test_write("tickscope.ini",
                   "[pair call]\npair = call\ndeadline = 55us\nbudget = misses == 0\n", -1);
    gui_open(write_calls("slower.csv", 60));
    gui_click_label("Compare…");
    gui_choose_file(write_calls("base.csv", 40));
    gui_expect("comparison_table", " 0 → [1-9][0-9]* holds → fails slower$");
    gui_screenshot("compare-misses");
    gui_keys("Escape");
}

static void test_compare_and_data(void)
{
    g_autofree char *intervals = NULL;
    g_autofree char *records = NULL;
    g_autofree char *report = NULL;

    gui_open(write_calls("slower.csv", 60));
    gui_click_label("Compare…");
    gui_choose_file(write_calls("base.csv", 40));
    gui_expect("comparison_table", "\ncall 42.00 µs 62.00 µs \\+47.6% [^\n]* slower$");
    gui_screenshot("compare");
    gui_keys("Escape");

    gui_open(tks_test_write("calls.csv", CALLS, -1));
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "doc.export-intervals", NULL);
    gui_choose_file(tks_test_path("intervals.csv"));
    g_assert_true(g_file_get_contents(tks_test_path("intervals.csv"), &intervals, NULL, NULL));
    tks_assert_matches(intervals, "\n100000,call,main,30000,130000\n");
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "doc.export-records", NULL);
    gui_choose_file(tks_test_path("records.csv"));
    g_assert_true(g_file_get_contents(tks_test_path("records.csv"), &records, NULL, NULL));
    tks_assert_matches(records, "\n130000,[^\n]*call_end[^\n]*\n$");
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "doc.export-report", NULL);
    gui_choose_file(tks_test_path("report.pdf"));
    g_assert_true(g_file_get_contents(tks_test_path("report.pdf"), &report, NULL, NULL));
    g_assert_true(g_str_has_prefix(report, "%PDF"));
}

static gboolean work_until_cancelled(gpointer request, const TksJob *job, GError **error)
{
    while (tks_job_step(job, "", 0.25, error))
        g_usleep(1000);
    return FALSE;
}

static void expect_cancellation(gpointer window, gpointer request, const GError *error)
{
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void clear_nothing(gpointer request)
{
}

static void test_long_work(void)
{
    static const TksWork work = {work_until_cancelled, expect_cancellation, clear_nothing,
                                 tks_activity_show, "Toiling…"};
    TksWorker worker = {0};

    gui_open(tks_test_write("calls.csv", CALLS, -1));
    g_assert_false(gui_is_shown("activity"));
    tks_worker_restart(&worker, &work, gui_window(), NULL);
    gui_expect("activity", "^Toiling… Cancel$");
    GUI_WAIT(gtk_progress_bar_get_fraction(GTK_PROGRESS_BAR(gui_find("activity_bar"))) == 0.25);
    gtk_widget_activate(gui_find("stop_button"));
    GUI_WAIT(!tks_worker_is_busy(&worker) && !gui_is_shown("activity"));
    gui_expect("pair_table", "\ncall 2 ");
}

static void count_freed(gpointer n_alive, GObject *object)
{
    --*(guint *)n_alive;
}

static void watch_tree(GtkWidget *widget, guint *n_alive)
{
    ++*n_alive;
    g_object_weak_ref(G_OBJECT(widget), count_freed, n_alive);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        watch_tree(child, n_alive);
}

static void close_and_check(GtkWidget *workspace)
{
    guint n_alive = 1;

    g_object_weak_ref(G_OBJECT(gui_document()), count_freed, &n_alive);
    watch_tree(workspace, &n_alive);
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "win.close-document", NULL);
    GUI_WAIT(n_alive == 0 && !tks_workers_are_busy());
}

static void test_lifetimes(void)
{
    const char *trace = tks_test_fixture("answers/sched.v7.dat");
    GtkWidget *slot;

    tks_window_open(gui_window(), trace, NULL, NULL);
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "win.cancel", NULL);
    gui_settle();
    g_assert_null(gui_document());

    gui_open(trace);
    slot = gui_find("workspace_slot");
    gui_keys("n alt+2 alt+3 ctrl+e Escape ctrl+n Escape ctrl+comma Escape ctrl+question Escape");
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "doc.zoom", "i", 1);
    g_assert_true(tks_workers_are_busy());
    close_and_check(adw_bin_get_child(ADW_BIN(slot)));

    tks_window_open(gui_window(), trace, NULL, NULL);
    GUI_WAIT(gui_document());
    g_assert_true(tks_workers_are_busy());
    close_and_check(adw_bin_get_child(ADW_BIN(slot)));

    /* The window closes in the middle of this import. */
    tks_window_open(gui_window(), gui_copy_fixture("answers/sched.v7.dat"), NULL, NULL);
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/job/odd-file", test_odd_file_job);
    gui_add("/gui/job/reload", test_reload_job);
    gui_add("/gui/reload-after-a-jump", test_reload_after_a_jump);
    gui_add("/gui/setup-is-not-exported-over", test_setup_is_not_exported_over);
    gui_add("/gui/lost-data-comes-first", test_lost_data_comes_first);
    gui_add("/gui/notes-lead-to-options", test_notes_lead_to_options);
    gui_add("/gui/pattern-preview", test_pattern_preview);
    gui_add("/gui/bad-input", test_bad_input);
    gui_add("/gui/long-work", test_long_work);
    gui_add("/gui/lifetimes", test_lifetimes);
    gui_add_with_chooser("/gui/input-is-never-overwritten", test_input_is_never_overwritten);
    gui_add_with_chooser("/gui/saving-after-a-reload-asks", test_saving_after_a_reload_asks);
    gui_add_with_chooser("/gui/compare-misses", test_compare_misses);
    gui_add_with_chooser("/gui/compare-and-data", test_compare_and_data);
    return gui_run();
}
