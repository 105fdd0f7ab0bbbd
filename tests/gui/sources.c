/* Several recordings in one window. */
#include "app/core/helpers.h"
#include "gui/driver.h"

/* Messages take 200 to 220 µs each way, and the gateway is 40 ppm fast. */
static void write_boards(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) motor = g_string_new("time_ns,event,seq\n");
    g_autoptr(GString) gateway = g_string_new("time_ns,event,seq\n");

    for (int i = 0; i < 300; i++) {
        double sent = 1e9 + 5e7 * i + g_rand_double_range(rand, 0, 1e7);
        double got = sent + g_rand_double_range(rand, 2e5, 2.2e5);

        g_string_append_printf(
            motor, "%" G_GINT64_FORMAT ",ask,%d\n%" G_GINT64_FORMAT ",answered,%d\n", (gint64)sent,
            i, (gint64)(got + g_rand_double_range(rand, 3e5, 3.2e5)), i);
        g_string_append_printf(
            gateway, "%" G_GINT64_FORMAT ",asked,%d\n%" G_GINT64_FORMAT ",answer,%d\n",
            (gint64)(got * 1.00004 + 3e9), i, (gint64)((got + 1e5) * 1.00004 + 3e9), i);
    }
    tks_test_write("motor.csv", motor->str, -1);
    tks_test_write("gateway.csv", gateway->str, -1);
    tks_test_write("tickscope.ini",
                   "[pair command]\nstart = ask\nend = asked\nkey = seq\n[pair trip]\nstart = "
                   "ask\nend = answered\n",
                   -1);
}

static void test_add_a_recording(void)
{
    g_autofree char *saved = NULL;

    write_boards();
    gui_open(tks_test_path("motor.csv"));
    gtk_widget_activate_action(GTK_WIDGET(gui_window()), "win.add-recording", NULL);
    gui_choose_file(tks_test_path("gateway.csv"));
    gui_expect("sync_grid", "motor/ask.*gateway/asked.*seq.*gateway/answer.*motor/answered.*seq");
    gui_expect("fit_label", "both ways.*\\+(39\\.9|40\\.0).*±20");
    gui_settle();
    g_assert_cmpuint(gui_count_pixels("residual_canvas", tks_theme_colour(tks_screen_theme(), 1)),
                     >, 100);
    gui_review("sources-dialog");
    gui_click("accept_button");
    gui_choose_file(tks_test_path("rig.ini"));
    GUI_WAIT(gui_document()->recording->catalog->sources->len == 2);
    g_assert_true(g_file_get_contents(tks_test_path("rig.ini"), &saved, NULL, NULL));
    tks_assert_matches(saved, "\\[source gateway\\]\nfile = gateway.csv\n");
    gui_expect(NULL, "\ncommand [^\n]*±20");
    g_assert_cmpfloat(gui_y_of("motor/ask"), <, gui_y_of("gateway/answer"));
    gui_review("sources");
}

static void test_needs_a_rate(void)
{
    const char *paths[] = {tks_test_write("a.csv", "time_ns,event\n1,x\n", -1),
                           tks_test_write("b.csv", "cycles,event\n1,y\n", -1), NULL};

    gui_drop_files(paths);
    gui_expect("fit_label", "“b” counts ticks at an unknown rate");
    g_assert_false(gtk_widget_get_sensitive(gui_find("accept_button")));
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/sources-need-a-rate", test_needs_a_rate);
    gui_add_with_chooser("/gui/add-a-recording", test_add_a_recording);
    return gui_run();
}
