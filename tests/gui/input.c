/* Pointer and key events, sent through the X server. */
#include <gdk/x11/gdkx.h>

#include "gui/driver.h"

G_GNUC_PRINTF(1, 2) static void xdotool(const char *format, ...)
{
    g_autofree char *arguments = NULL;
    g_autofree char *command = NULL;
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    va_list list;

    va_start(list, format);
    arguments = g_strdup_vprintf(format, list);
    va_end(list);
    command = g_strconcat("xdotool ", arguments, NULL);
    g_assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    g_spawn_sync(NULL, words, NULL, TKS_TEST_SPAWN, NULL, NULL, NULL, NULL, &status, &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
    gui_settle();
}

static gulong window_id(gpointer native)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(native));
}

/* With no window manager, nothing else hands the focus to a dialog and back. */
#define FOCUS_TOP "windowfocus %lu "

void gui_keys(const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);

    gui_settle();
    for (char **name = names; *name; name++)
        xdotool(FOCUS_TOP "key --delay 0 %s", window_id(gui_top()), *name);
}

void gui_rush(const char *script)
{
    g_autofree char *command =
        g_strdup_printf("xdotool " FOCUS_TOP "%s", window_id(gui_top()), script);
    g_auto(GStrv) arguments = g_strsplit(g_strchomp(command), " ", -1);
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)arguments, G_SUBPROCESS_FLAGS_INHERIT_FDS, NULL);

    g_assert_nonnull(process);
    GUI_WAIT(!g_subprocess_get_identifier(process));
    gdk_display_sync(gdk_display_get_default());
    GUI_WAIT(!g_main_context_pending(NULL));
}

void gui_type(const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);

    xdotool(FOCUS_TOP "type --delay 0 -- %s", window_id(gui_top()), quoted);
}

void gui_accept(void)
{
    g_autoptr(GtkWindow) dialog = g_object_ref(gui_top());

    gui_keys("Return");
    GUI_WAIT(gui_top() != dialog);
    gui_settle();
}

void gui_point_at(GtkWidget *widget, double x, double y)
{
    GtkNative *native = gtk_widget_get_native(widget);
    double left, top;

    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y);
    gtk_native_get_surface_transform(native, &left, &top);
    xdotool("mousemove --window %lu %d %d", window_id(native), (int)(left + x + 0.5),
            (int)(top + y));
}

void gui_click_at(GtkWidget *widget, double x, double y, int button)
{
    gui_point_at(widget, x, y);
    xdotool("mousedown %d mouseup %d", button, button);
}

static void click_middle(GtkWidget *widget)
{
    gui_click_at(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0,
                 1);
}

void gui_click(const char *id)
{
    gui_settle();
    click_middle(gui_find(id));
}

void gui_click_label(const char *text)
{
    gui_settle();
    click_middle(gui_find_label(text));
}

void gui_fill(const char *id, const char *text)
{
    gui_click(id);
    gui_keys("ctrl+a");
    gui_type(text);
}

void gui_drag(GtkWidget *widget, double from_x, double to_x, double y, int button)
{
    gui_point_at(widget, from_x, y);
    xdotool("mousedown %d", button);
    gui_point_at(widget, (from_x + to_x) / 2, y);
    gui_point_at(widget, to_x, y);
    xdotool("mouseup %d", button);
}

static GBytes *list_uris(const char *const *paths)
{
    GString *list = g_string_new(NULL);

    for (; *paths; paths++) {
        g_autofree char *uri = g_filename_to_uri(*paths, NULL, NULL);

        g_string_append_printf(list, "%s\r\n", uri);
    }
    return g_string_free_to_bytes(list);
}

void gui_drop_files(const char *const *paths)
{
    g_autoptr(GBytes) list = list_uris(paths);
    g_autoptr(GdkContentProvider) content =
        gdk_content_provider_new_for_bytes("text/uri-list", list);
    GtkWidget *origin = g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 120,
                                     "default-height", 120, NULL);

    gtk_widget_add_controller(origin, g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
    gtk_window_present(GTK_WINDOW(origin));
    GUI_WAIT(gtk_widget_get_width(origin) > 0);
    gui_point_at(origin, 20, 20);
    xdotool("mousedown 1");
    /* GTK takes a press that moves at once for a click. */
    g_usleep(G_USEC_PER_SEC / 5);
    for (int step = 1; step <= 6; step++)
        gui_point_at(GTK_WIDGET(gui_window()), 20 + 60 * step, 20 + 50 * step);
    xdotool("mouseup 1");
    GUI_WAIT(gui_document() || gui_top() != GTK_WINDOW(gui_window()));
    gtk_window_destroy(GTK_WINDOW(origin));
}

void gui_ctrl_wheel(int n_clicks_up)
{
    xdotool("keydown ctrl click --delay 1 --repeat %d 4 keyup ctrl", n_clicks_up);
}

void gui_choose(const char *drop_down_id, const char *item)
{
    GtkDropDown *drop_down = GTK_DROP_DOWN(gui_find(drop_down_id));
    GtkStringList *items = GTK_STRING_LIST(gtk_drop_down_get_model(drop_down));
    guint position = 0;

    gui_settle();
    for (; g_strcmp0(gtk_string_list_get_string(items, position), item) != 0; position++)
        g_assert_cmpuint(position, <, g_list_model_get_n_items(G_LIST_MODEL(items)));
    gtk_drop_down_set_selected(drop_down, position);
    gui_settle();
}

void gui_choose_pair(const char *name)
{
    g_autofree char *table = gui_read(gui_find("pair_table"));
    const char *folded = strstr(table, "\nShow ");

    if (folded)
        gui_click_label(folded + 1);
    gui_click_label(name);
}

void gui_choose_file(const char *path)
{
    GUI_WAIT(GTK_IS_FILE_CHOOSER(gui_top()));
    if (gtk_file_chooser_get_action(GTK_FILE_CHOOSER(gui_top())) == GTK_FILE_CHOOSER_ACTION_OPEN)
        gui_keys("ctrl+l");
    gui_settle();
    gtk_editable_set_text(GTK_EDITABLE(gtk_window_get_focus(gui_top())), path);
    GUI_WAIT(gtk_widget_is_sensitive(
        gtk_dialog_get_widget_for_response(GTK_DIALOG(gui_top()), GTK_RESPONSE_ACCEPT)));
    gui_accept();
}
