/* Random input with animations on. It fails on a crash, a critical or a stalled main thread.
 * $TKS_MONKEY_SECONDS makes it run longer, and $TKS_TEST_SEED differently. */
#include "gui/driver.h"

#define USUAL_SECONDS 4
#define N_EVENT_NAMES 200000

#ifdef __SANITIZE_ADDRESS__
#define STALL (4 * G_TIME_SPAN_SECOND)
#else
#define STALL G_TIME_SPAN_SECOND
#endif

/* None of these leaves the recording or writes a file. */
static const char *const keys[] = {
    "n",
    "n",
    "n",
    "shift+n",
    "k",
    "k",
    "shift+k",
    "w",
    "s",
    "a",
    "d",
    "f",
    "t",
    "m",
    "p",
    "h",
    "shift+h",
    "comma",
    "period",
    "bracketleft",
    "bracketright",
    "Escape",
    "Return",
    "Delete",
    "Tab",
    "shift+Tab",
    "Up",
    "Down",
    "Left",
    "Right",
    "shift+Right",
    "Home",
    "End",
    "Page_Down",
    "F2",
    "F5",
    "F9",
    "Menu",
    "alt+0",
    "alt+1",
    "alt+2",
    "alt+3",
    "alt+4",
    "alt+5",
    "alt+Left",
    "alt+Right",
    "ctrl+0",
    "ctrl+c",
    "ctrl+z",
    "ctrl+shift+z",
    "ctrl+n",
    "ctrl+e",
    "ctrl+f",
    "ctrl+t",
    "ctrl+g",
    "ctrl+comma",
};

static void enable_animations(void)
{
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, "gtk-double-click-time",
                 400, NULL);
}

/* Below the header bar, whose buttons would close the window. */
static void append_place(GString *script, GRand *rand)
{
    GtkWidget *top = GTK_WIDGET(gui_top());

    g_string_append_printf(script, "mousemove %d %d ",
                           g_rand_int_range(rand, 8, MAX(gtk_widget_get_width(top) - 8, 9)),
                           g_rand_int_range(rand, 60, MAX(gtk_widget_get_height(top) - 8, 61)));
}

static void append_action(GString *script, GRand *rand)
{
    const char *key = keys[g_rand_int_range(rand, 0, G_N_ELEMENTS(keys))];
    int choice = g_rand_int_range(rand, 0, 20);
    int button = g_rand_int_range(rand, 1, 3);

    if (choice < 9) {
        g_string_append_printf(script, "key %s ", key);
        return;
    }
    if (choice < 12) {
        g_string_append_printf(script, "key --repeat %d --repeat-delay 20 %s ",
                               g_rand_int_range(rand, 3, 15), key);
        return;
    }
    append_place(script, rand);
    if (choice < 16) {
        g_string_append_printf(script, "click --delay 20 --repeat %d 1 ", button);
    } else if (choice == 16) {
        g_string_append(script, "click --delay 0 3 ");
    } else if (choice == 17) {
        g_string_append_printf(script, "keydown ctrl click --delay 5 --repeat 8 %d keyup ctrl ",
                               3 + button);
    } else {
        g_string_append_printf(script, "mousedown %d ", button);
        append_place(script, rand);
        g_string_append_printf(script, "mouseup %d ", button);
    }
}

static void close_dialogs(void)
{
    while (gui_top() != GTK_WINDOW(gui_window())) {
        g_autoptr(GtkWindow) dialog = g_object_ref(gui_top());

        gtk_window_close(dialog);
        GUI_WAIT(gui_top() != dialog);
    }
}

static void play(GRand *rand, gint64 duration)
{
    for (gint64 end = g_get_monotonic_time() + duration; g_get_monotonic_time() < end;) {
        g_autoptr(GString) script = g_string_new(NULL);

        for (int i = 0; i < 3; i++)
            append_action(script, rand);
        g_test_message("%s", script->str);
        gui_rush(script->str);
        g_assert_cmpint(gui_longest_stall(), <, STALL);
        if (GTK_IS_FILE_CHOOSER(gui_top()) || g_rand_boolean(rand))
            close_dialogs();
    }
    close_dialogs();
}

static void test_monkey(void)
{
    static const char *const recordings[] = {"causes/mixed.dat.zst",
                                             "causes/inversion.recorder.bin.zst",
                                             "tfm/psa-wrap.bin", "chrome/uftrace.json.gz"};
    const char *wanted = g_getenv("TKS_MONKEY_SECONDS");
    gint64 seconds = wanted ? g_ascii_strtoll(wanted, NULL, 10) : USUAL_SECONDS;
    g_autoptr(GRand) rand = tks_test_rand();

    enable_animations();
    for (guint i = 0; i < G_N_ELEMENTS(recordings); i++) {
        if (gui_document())
            gui_document()->is_modified = FALSE;
        gui_open(gui_copy_fixture(recordings[i]));
        play(rand, seconds * G_TIME_SPAN_SECOND / (gint64)G_N_ELEMENTS(recordings));
        gui_settle();
        g_assert_nonnull(gui_document());
    }
}

static void test_toasts_in_a_row(void)
{
    enable_animations();
    gui_open(tks_test_write("lone.csv", "ticks,event\n0,a\n5,b\n", -1));
    gui_rush("key --repeat 30 --repeat-delay 25 n sleep 0.6");
    gui_expect(NULL, "There is no interval to go to here");
    gui_keys("alt+4");
    gui_open(tks_test_fixture("tfm/psa-wrap.bin"));
    gui_click_label("0:2 -> 0:3");
    gui_rush("key --repeat 15 --repeat-delay 25 ctrl+c key Delete ctrl+z Delete ctrl+z ctrl+c "
             "sleep 0.6");
    gui_expect(NULL, "Table copied");
}

static void test_many_event_names(void)
{
    g_autoptr(GString) text = g_string_new("ticks,event\n");

    for (int i = 0; i < N_EVENT_NAMES; i++)
        g_string_append_printf(text, "%d,word%x\n", i, i * 7919);
    gui_open(tks_test_write("names.csv", text->str, -1));
    gui_keys("End ctrl+t w Escape alt+2 ctrl+n Escape ctrl+e Escape ctrl+comma Escape");
    g_test_message("The longest turn took %" G_GINT64_FORMAT " µs", gui_longest_stall());
    g_assert_cmpint(gui_longest_stall(), <, STALL);
    g_assert_cmpstr(
        ((TksTrackGroup *)tks_track_list_groups(gui_document()->tracks)->pdata[0])->name, ==,
        "Events: the 5,000 most frequent of 200,000");
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/many-event-names", test_many_event_names);
    gui_add("/gui/toasts-in-a-row", test_toasts_in_a_row);
    gui_add_with_chooser("/gui/monkey", test_monkey);
    return gui_run();
}
