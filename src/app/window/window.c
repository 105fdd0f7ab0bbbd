#include <glib/gi18n.h>

#include "app/window/start-page.h"
#include "app/window/window-private.h"
#include "app/window/workspace.h"

#define HEADER_BAR_HEIGHT 47

G_DEFINE_FINAL_TYPE(TksWindow, tks_window, ADW_TYPE_APPLICATION_WINDOW)

static char *describe_recording(const TksDocument *document)
{
    const TksCatalog *catalog = document->recording->catalog;
    const TksClock *clock = &document->recording->clock;
    TksClock shown = tks_document_clock(document);
    guint64 n_records = catalog->counts[TKS_LOG_SOURCE];
    g_autofree char *count = tks_format_count(n_records);
    g_autofree char *length =
        tks_format_length(&shown, tks_time_distance(catalog->first, catalog->end));
    GString *text = g_string_new(NULL);

    g_string_printf(text, ngettext("%s record", "%s records", n_records), count);
    g_string_append_printf(text, " · %s", length);
    if (clock->kind != TKS_TICK_TIME && tks_clock_is_known(clock)) {
        g_autofree char *rate = tks_format_rate(tks_clock_hz(clock));

        g_string_append_printf(text, " · %s", rate);
    }
    if (document->setup_path) {
        g_autofree char *name = g_filename_display_basename(document->setup_path);

        g_string_append(text, " · ");
        g_string_append_printf(text, _("with %s"), name);
    }
    return g_string_free(text, FALSE);
}

static void show_title(TksWindow *self, TksChange changes)
{
    const TksDocument *document = self->document;
    g_autofree char *name = NULL;
    g_autofree char *title = NULL;
    g_autofree char *subtitle = NULL;

    if (!(changes & (TKS_CHANGE_FILE | TKS_CHANGE_UNITS | TKS_CHANGE_GROWN)))
        return;
    if (document) {
        name = tks_window_name_source(self->watch ? self->watch->source : document->path);
        title = g_strconcat(document->is_modified ? "• " : "", name, NULL);
        subtitle = describe_recording(document);
    }
    gtk_window_set_title(GTK_WINDOW(self), title ? title : "Tickscope");
    adw_window_title_set_title(self->title, title ? title : "Tickscope");
    adw_window_title_set_subtitle(self->title, subtitle ? subtitle : "");
}

static void close_document_now(TksWindow *self)
{
    tks_window_drop_watch(self);
    tks_window_set_document(self, NULL);
    tks_window_show_page(self);
}

static void close_document(TksWindow *self)
{
    tks_window_settle_changes(self, close_document_now);
}

static void show_shortcuts(TksWindow *self)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(TKS_RESOURCE("shortcuts.ui"));
    GtkWindow *shortcuts = GTK_WINDOW(gtk_builder_get_object(builder, "shortcuts"));

    gtk_window_set_transient_for(shortcuts, GTK_WINDOW(self));
    gtk_window_present(shortcuts);
}

static void show_about(TksWindow *self)
{
    tks_show_about(self);
}

static const struct {
    const char *name;
    TksWindowFunc activate;
    gboolean needs_document;
} actions[] = {
    {"win.open", tks_window_choose_and_open, FALSE},
    {"win.open-folder", tks_window_choose_folder_and_open, FALSE},
    {"win.add-recording", tks_window_choose_and_add, TRUE},
    {"win.watch", tks_window_choose_and_watch, FALSE},
    {"win.follow", tks_window_follow, TRUE},
    {"win.wall-clock", tks_window_toggle_wall_clock, TRUE},
    {"win.stop-watching", tks_window_stop_watching, TRUE},
    {"win.cancel", tks_window_cancel_loading, FALSE},
    {"win.shortcuts", show_shortcuts, FALSE},
    {"win.about", show_about, FALSE},
    {"win.save", tks_window_save, TRUE},
    {"win.save-as", tks_window_save_as, TRUE},
    {"win.save-setup", tks_window_save_setup, TRUE},
    {"win.reload", tks_window_reload, TRUE},
    {"win.settings", tks_window_edit_settings, TRUE},
    {"win.import-options", tks_window_edit_import_options, TRUE},
    {"win.close-document", close_document, TRUE},
};

static void activate_action(GtkWidget *widget, const char *name, GVariant *unused)
{
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        if (g_str_equal(name, actions[i].name))
            actions[i].activate(TKS_WINDOW(widget));
}

static void open_path(GtkWidget *widget, const char *name, GVariant *path)
{
    tks_window_open(TKS_WINDOW(widget), g_variant_get_bytestring(path), NULL, NULL);
}

static void edit_option(GtkWidget *widget, const char *name, GVariant *option)
{
    tks_window_edit_option(
        TKS_WINDOW(widget),
        tks_option_find(tks_import_option_table, g_variant_get_string(option, NULL), NULL));
}

void tks_window_show_page(TksWindow *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkWidget *workspace = adw_bin_get_child(self->workspace_slot);
    gboolean is_loading = tks_worker_is_busy(&self->loading) || (self->watch && !self->document);
    gboolean is_working = self->document && !is_loading;

    gtk_stack_set_visible_child_name(self->pages, is_loading   ? "loading"
                                                  : is_working ? "workspace"
                                                               : "start");
    gtk_widget_set_visible(self->view_buttons, is_working);
    gtk_widget_set_visible(self->document_buttons, is_working);
    gtk_widget_insert_action_group(
        widget, "doc", is_working ? tks_workspace_actions(TKS_WORKSPACE(workspace)) : NULL);
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_action_set_enabled(widget, actions[i].name,
                                      is_working || !actions[i].needs_document);
    gtk_widget_action_set_enabled(widget, "win.import-options",
                                  is_working && !self->document->recording->is_profile);
    gtk_widget_action_set_enabled(widget, "win.follow", is_working && self->watch);
    gtk_widget_action_set_enabled(widget, "win.wall-clock", is_working && self->watch);
    gtk_widget_action_set_enabled(widget, "win.stop-watching", is_working && self->watch);
    if (is_working)
        gtk_widget_activate_action(widget, "doc.focus-timeline", NULL);
}

void tks_window_set_document(TksWindow *self, TksDocument *document)
{
    int width = gtk_widget_get_width(GTK_WIDGET(self));
    int height = gtk_widget_get_height(GTK_WIDGET(self));

    if (width == 0)
        gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "doc", NULL);
    adw_bin_set_child(self->workspace_slot, NULL);
    g_set_object(&self->document, document);
    if (!document) {
        show_title(self, TKS_CHANGE_ALL);
        return;
    }
    adw_bin_set_child(self->workspace_slot,
                      GTK_WIDGET(tks_workspace_new(document, width, height - HEADER_BAR_HEIGHT)));
    tks_document_watch(document, show_title, self);
}

TksDocument *tks_window_document(TksWindow *self)
{
    return self->document;
}

static gboolean on_drop(TksWindow *self, const GValue *value)
{
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    g_autofree const char **paths = g_new0(const char *, g_slist_length(files) + 1);
    guint n = 0;

    for (const GSList *file = files; file; file = file->next)
        if (!(paths[n++] = g_file_peek_path(file->data)))
            return FALSE;
    if (n > 0)
        tks_window_open_all(self, paths);
    return n > 0;
}

static void destroy(TksWindow *self)
{
    tks_worker_cancel(&self->loading);
    gtk_window_destroy(GTK_WINDOW(self));
}

static gboolean close_request(GtkWindow *window)
{
    tks_window_settle_changes(TKS_WINDOW(window), destroy);
    return TRUE;
}

static void tks_window_dispose(GObject *object)
{
    TksWindow *self = TKS_WINDOW(object);

    tks_worker_cancel(&self->loading);
    tks_worker_cancel(&self->saving);
    tks_window_drop_watch(self);
    tks_opening_clear(&self->opening);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_window_parent_class)->dispose(object);
}

/* These act after the focused widget has passed, so that letters can still be typed in entries. */
static void add_shortcuts(GtkWidgetClass *widget_class)
{
    static const struct {
        const char *trigger;
        const char *action;
        int argument; /* 0 for none */
    } shortcuts[] = {
        {"<Control>o", "win.open", 0},
        {"<Control><Shift>o", "win.open-folder", 0},
        {"<Control>l", "win.watch", 0},
        {"l", "win.follow", 0},
        {"<Control>s", "win.save", 0},
        {"<Control><Shift>s", "win.save-as", 0},
        {"F5|<Control>r", "win.reload", 0},
        {"<Control>comma", "win.settings", 0},
        {"<Control>w", "win.close-document", 0},
        {"<Control>q", "window.close", 0},
        {"<Control>question", "win.shortcuts", 0},
        {"<Control>e", "doc.export", 0},
        {"<Control>f", "doc.search", 0},
        {"<Control>t", "doc.find-track", 0},
        {"<Control>g", "doc.go-to-time", 0},
        {"<Control>n", "doc.new-pair", 0},
        {"F2", "doc.edit-pair", 0},
        {"<Control>z", "doc.undo", 0},
        {"<Control><Shift>z", "doc.redo", 0},
        {"w|plus|equal|KP_Add|<Control>plus|<Control>equal", "doc.zoom", 1},
        {"s|minus|KP_Subtract|<Control>minus", "doc.zoom", -1},
        {"a", "doc.pan", -1},
        {"d", "doc.pan", 1},
        {"f", "doc.zoom-to-selection", 0},
        {"<Control>0|<Control>KP_0", "doc.zoom-to-all", 0},
        {"<Alt>Left|Back", "doc.back", 0},
        {"<Alt>Right|Forward", "doc.forward", 0},
        {"comma", "doc.step-record", -1},
        {"period", "doc.step-record", 1},
        {"n", "doc.step-worst", 1},
        {"<Shift>n", "doc.step-worst", -1},
        {"m", "doc.add-marker", 0},
        {"k", "doc.step-trail", 1},
        {"<Shift>k", "doc.step-trail", -1},
        {"F9", "doc.toggle-why", 0},
        {"t", "doc.show-ticks", 0},
        {"bracketleft", "doc.start-pair", 0},
        {"bracketright", "doc.end-pair", 0},
        {"Escape", "doc.clear", 0},
        {"<Alt>0", "doc.focus-timeline", 0},
        {"<Alt>1", "doc.show-tab", 1},
        {"<Alt>2", "doc.show-tab", 2},
        {"<Alt>3", "doc.show-tab", 3},
        {"<Alt>4", "doc.show-tab", 4},
        {"<Alt>5", "doc.show-tab", 5},
    };

    for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        g_auto(GStrv) triggers = g_strsplit(shortcuts[i].trigger, "|", -1);

        for (char **trigger = triggers; *trigger; trigger++) {
            GdkModifierType modifiers;
            guint key;

            gtk_accelerator_parse(*trigger, &key, &modifiers);
            gtk_widget_class_add_binding_action(widget_class, key, modifiers, shortcuts[i].action,
                                                shortcuts[i].argument ? "i" : NULL,
                                                shortcuts[i].argument);
        }
    }
}

static void tks_window_class_init(TksWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_window_dispose;
    GTK_WINDOW_CLASS(klass)->close_request = close_request;
    g_type_ensure(TKS_TYPE_START_PAGE);
    g_type_ensure(TKS_TYPE_WATCH_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("window.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksWindow, title);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, view_buttons);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, document_buttons);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, export_button);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, workspace_slot);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, loading_title);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, TksWindow, watch_bar);
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i].name, NULL, activate_action);
    gtk_widget_class_install_action(widget_class, "win.open-path", "ay", open_path);
    gtk_widget_class_install_action(widget_class, "win.edit-option", "s", edit_option);
    add_shortcuts(widget_class);
}

static void tks_window_init(TksWindow *self)
{
    GtkDropTarget *drop;

    gtk_widget_init_template(GTK_WIDGET(self));
    /* libadwaita gives a split button's arrow no name. */
    gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_widget_get_last_child(self->export_button)),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, _("Other exports"), -1);
    drop =
        tks_add_controller(self->pages, gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY));
    tks_connect(drop, "drop", on_drop, self);
    g_settings_bind(tks_settings(), "width", self, "default-width", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(tks_settings(), "height", self, "default-height", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(tks_settings(), "maximized", self, "maximized", G_SETTINGS_BIND_DEFAULT);
    tks_window_show_page(self);
}

TksWindow *tks_window_new(GtkApplication *application)
{
    return g_object_new(TKS_TYPE_WINDOW, "application", application, NULL);
}
