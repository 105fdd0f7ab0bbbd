/* Jobs on traces, and the window in other sizes and styles. */
#include "app/resources.h"
#include "gui/driver.h"

#define SCHED_TRACE "answers/sched.v7.dat"

static void test_kernel_job(void)
{
    gui_open(tks_test_fixture(SCHED_TRACE));
    gui_expect("pair_table", "\nwake-up 3,915 0.0 44.8 3,260.6 16,290.1\n");
    gui_screenshot("kernel-whole");
    gui_keys("n");
    gui_expect("worst_table", "\n1 16.29 ms 5.068761721 s cyclictest-122\n");
    gui_expect("scope_label", "^Whole recording$");
    gui_expect("starter", "^Woken by rcu_preempt-15$");
    g_assert_true(gui_timeline().highlight.from == 5068761721);
    gui_screenshot("window");

    gui_click_at(gui_find("canvas"), gui_x_of(5075000000), gui_y_of("CPU 0"), 1);
    g_assert_cmpstr(tks_recording_lane_name(gui_document()->recording, gui_document()->pick.lane),
                    ==, "rcu_preempt-15");
    gui_click_at(gui_find("canvas"), gui_x_of(5075000000), gui_y_of("cyclictest-122") - 3, 3);
    gui_click_label("Go to the Waker");
    gui_click_label("Records");
    gui_expect("record_table", "\n5.068761721 s 0 rcu_preempt-15 sched:sched_waking ");
    gui_expect("record_fields", "pid=122.*irq_context=hardirq");
    gui_screenshot("records");

    gui_click_at(gui_find("canvas"), 60, gui_y_of("cyclictest-122"), 3);
    gui_click_label("Filter to This Lane");
    gui_expect("chips", "^cyclictest-122$");
    gui_expect("record_table", "^[^\n]*(\n[0-9.]+ s [0-9] cyclictest-122 [^\n]*)+$");
    gui_drag(gui_find("canvas"), gui_x_of(5070000000), gui_x_of(5095000000),
             TKS_OVERVIEW_HEIGHT + 10, 1);
    gui_click_label("Summary");
    gui_expect("scope_label", "^Selection: 5.0[67]");
    gui_expect("event_table", "\nsched:sched_switch [0-9]+ ");
    gui_expect("thread_table", "^[^\n]*\ncyclictest-122 [0-9.]+ [µm]s [0-9.]+%$");
    gui_click("chips");
    gui_expect("thread_table", "\nrcu_preempt-15 1[45]\\.[0-9]+ ms ");
    gui_screenshot("summary");

    gui_keys("Escape alt+Left");
    gui_expect("scope_label", "^Whole recording$");
    g_assert_cmpfloat(tks_viewport_length(gui_document()->view), >, 3e9);
}

static void test_keyboard_alone(void)
{
    gui_open(tks_test_fixture(SCHED_TRACE));
    gui_keys("n n");
    g_assert_true(gui_timeline().highlight.from == 5072998975);
    gui_keys("shift+n");
    g_assert_true(gui_timeline().highlight.from == 5068761721);

    gui_keys("alt+1 Right Down Down");
    gui_expect("pair_table", "\nwake-up [^\n]*\ncyclictest-122 [^\n]* 16,290.1\ncyclictest-123 ");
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

    gui_keys("ctrl+t");
    gui_type("cyclictest-123");
    gui_keys("Return End p");
    g_assert_cmpfloat(gui_y_of("cyclictest-123"), <, 130);
}

static void test_spans(void)
{
    gui_open(tks_test_fixture("chrome/uftrace.json.gz"));
    gui_expect("pair_table", "\nmain 1 ");
    gui_keys("alt+2");
    gui_expect("span_table", "\nworker 3 59.85 ms 17.11 µs\n.*\nfib 1,800 1.134 ms 363.5 µs\n");
}

static void test_small_and_dark(void)
{
    int width, height;

    gtk_window_set_default_size(GTK_WINDOW(gui_window()), 1024, 600);
    g_settings_set_string(tks_settings(), "style", "dark");
    gui_open(tks_test_fixture("tfm/psa-wrap.bin"));
    for (const char *const *tab = (const char *const[]){"alt+2", "alt+3", "alt+4", "alt+1", NULL};
         *tab; tab++) {
        gui_keys(*tab);
        gtk_widget_measure(GTK_WIDGET(gui_window()), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL,
                           NULL, NULL);
        gtk_widget_measure(GTK_WIDGET(gui_window()), GTK_ORIENTATION_VERTICAL, 1024, &height, NULL,
                           NULL, NULL);
        g_assert_cmpint(width, <=, 1024);
        g_assert_cmpint(height, <=, 600);
    }
    g_assert_cmpuint(gui_count_pixels("canvas", tks_theme_get(TRUE, FALSE)->background), >, 10000);
    g_assert_cmpint(g_settings_get_int(tks_settings(), "width"), ==, 1024);
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/job/kernel", test_kernel_job);
    gui_add("/gui/keyboard-alone", test_keyboard_alone);
    gui_add("/gui/spans", test_spans);
    gui_add("/gui/small-and-dark", test_small_and_dark);
    return gui_run();
}
