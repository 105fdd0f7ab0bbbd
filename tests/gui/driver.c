#include "gui/driver.h"

#include <glib/gstdio.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "app/application.h"
#include "app/core/resources.h"

static TksApplication *application;
static TksWindow *window;
static char *home;
static gint64 longest_stall;

void gui_init(int *argc, char ***argv)
{
    /* GLib's isolated folders would also hide the system's icons and schemas. */
    home = g_dir_make_tmp("tickscope-gui-XXXXXX", NULL);
    g_setenv("HOME", home, TRUE);
    g_unsetenv("XDG_CACHE_HOME");
    g_unsetenv("XDG_CONFIG_HOME");
    g_unsetenv("XDG_DATA_HOME");
    g_setenv("GDK_BACKEND", "x11", TRUE);
    g_setenv("GDK_DEBUG", "gl-disable", TRUE);
    g_setenv("GSK_RENDERER", "cairo", TRUE);
    g_setenv("GTK_A11Y", "test", TRUE);
    g_setenv("GIO_USE_VFS", "local", TRUE);
    g_setenv("GIO_USE_VOLUME_MONITOR", "unix", TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    g_test_init(argc, argv, NULL);

    application = tks_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
                 FALSE, "gtk-recent-files-enabled", FALSE, "gtk-double-click-time", 1,
                 "gtk-font-name", "Cantarell 11", NULL);
}

static void remove_contents(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_unlink(path) != 0) {
            remove_contents(path);
            g_rmdir(path);
        }
    }
}

static void run_test(gconstpointer test)
{
    TksDocument *document;

    g_settings_reset(tks_settings(), "recent-files");
    g_settings_reset(tks_settings(), "style");
    g_settings_reset(tks_settings(), "width");
    g_settings_reset(tks_settings(), "height");
    g_settings_reset(tks_settings(), "timeline-share");
    g_settings_reset(tks_settings(), "table-share");
    g_settings_reset(tks_settings(), "workspace-share");
    g_set_weak_pointer(&window, tks_window_new(GTK_APPLICATION(application)));
    gtk_window_present(GTK_WINDOW(window));
    gui_settle();
    longest_stall = 0;
    ((GTestFunc)test)();

    if ((document = window ? gui_document() : NULL))
        g_object_add_weak_pointer(G_OBJECT(document), (gpointer *)&document);
    if (window)
        gtk_window_destroy(GTK_WINDOW(window));
    GUI_WAIT(!window && !document && !tks_workers_are_busy());
}

void gui_add(const char *name, GTestFunc test)
{
    g_test_add_data_func(name, (gconstpointer)test, run_test);
}

static void run_test_with_chooser(gconstpointer test)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check(); /* only the first call counts, and replaces the one at exit */
#endif
    run_test(test);
}

void gui_add_with_chooser(const char *name, GTestFunc test)
{
    g_autofree char *path = g_strconcat("/with-chooser", name, NULL);

    g_test_add_data_func(path, (gconstpointer)test, run_test_with_chooser);
}

int gui_run(void)
{
    int status = g_test_run();

    remove_contents(home);
    g_rmdir(home);
    return status;
}

TksWindow *gui_window(void)
{
    return window;
}

TksDocument *gui_document(void)
{
    return tks_window_document(window);
}

GtkWindow *gui_top(void)
{
    GListModel *windows = gtk_window_get_toplevels();
    GtkWindow *top = GTK_WINDOW(window);

    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) other = g_list_model_get_item(windows, i);

        if (gtk_widget_get_visible(GTK_WIDGET(other)) && gtk_window_get_transient_for(other) == top)
            top = other;
    }
    return top;
}

static gint64 thread_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

gboolean gui_spin(void)
{
    gint64 start = thread_time();
    gboolean has_worked = g_main_context_iteration(NULL, FALSE);
    gint64 taken = thread_time() - start;

    longest_stall = MAX(longest_stall, taken);
    if (!has_worked)
        g_usleep(2000);
    return has_worked;
}

void gui_spin_until_change(void)
{
    for (guint idle_turns = 0; idle_turns < 50 && !gui_spin();)
        idle_turns++;
}

gint64 gui_longest_stall(void)
{
    return longest_stall;
}

gint64 gui_deadline(void)
{
    const char *seconds = g_getenv("TKS_TEST_PATIENCE");

    return g_get_monotonic_time() +
           (seconds ? g_ascii_strtoll(seconds, NULL, 10) : 120) * G_TIME_SPAN_SECOND;
}

static void wait_for_frame(void)
{
    g_autoptr(GtkWindow) top = window ? g_object_ref(gui_top()) : NULL;
    g_autoptr(GdkFrameClock) clock = NULL;
    gint64 frame;

    if (!top || !gtk_widget_get_frame_clock(GTK_WIDGET(top)))
        return;
    clock = g_object_ref(gtk_widget_get_frame_clock(GTK_WIDGET(top)));
    frame = gdk_frame_clock_get_frame_counter(clock);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    GUI_WAIT(gdk_frame_clock_get_frame_counter(clock) > frame ||
             !gtk_widget_get_mapped(GTK_WIDGET(top)));
}

/* A running board may leave the workers no pause at all. */
static gboolean has_watched_enough(gint64 since)
{
    return g_get_monotonic_time() - since > 2 * G_TIME_SPAN_SECOND && window &&
           gui_is_shown("watch_bar");
}

void gui_settle(void)
{
    gint64 start = g_get_monotonic_time();

    /* A frame may start work, whose result asks for another frame. */
    for (guint quiet_frames = 0; quiet_frames < 2 && !has_watched_enough(start);) {
        gdk_display_sync(gdk_display_get_default());
        GUI_WAIT((!tks_workers_are_busy() && !g_main_context_pending(NULL)) ||
                 has_watched_enough(start));
        wait_for_frame();
        quiet_frames = tks_workers_are_busy() ? 0 : quiet_frames + 1;
    }
}

static const char *copy_file(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *contents = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
    return tks_test_write(base, contents, (gssize)size);
}

const char *gui_copy_fixture(const char *name)
{
    return copy_file(tks_test_fixture(name));
}

const char *gui_example(const char *name)
{
    g_autofree char *folder = tks_examples_folder();
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return copy_file(path);
}

void gui_open(const char *path)
{
    tks_window_open(window, path, NULL, NULL);
    gui_settle();
}

static void save_picture(const char *folder, const char *name, const char *suffix)
{
    g_autofree char *path = g_strdup_printf("%s/%s%s.png", folder, name, suffix);
    g_autoptr(GdkTexture) picture = NULL;

    gui_point_at(GTK_WIDGET(gui_top()), 300, 4);
    gtk_window_set_focus_visible(gui_top(), FALSE);
    gui_settle();
    picture = gui_render(GTK_WIDGET(gui_top()));
    g_assert_true(gdk_texture_save_to_png(picture, path));
}

void gui_screenshot(const char *name)
{
    const char *folder = g_getenv("TKS_SCREENSHOTS");

    if (folder)
        save_picture(folder, name, "");
}

void gui_review(const char *name)
{
    const char *folder = g_getenv("TKS_REVIEW");

    if (!folder)
        return;
    g_settings_set_string(tks_settings(), "style", "dark");
    save_picture(folder, name, "-dark");
    g_settings_reset(tks_settings(), "style");
    save_picture(folder, name, "-light");
}
