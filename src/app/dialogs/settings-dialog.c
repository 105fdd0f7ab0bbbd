#include "app/dialogs/settings-dialog.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/dialogs/form.h"
#include "app/document/edits.h"
#include "model/recording/selector.h"

#define MAX_NAMED_EVENTS 200
#define NAME_KEY "tks-name-key"

struct _TksSettingsDialog {
    AdwWindow parent;
    GtkWidget *accept_button;
    GtkLabel *problem;
    GtkEntry *option_clock;
    GtkEntry *option_overhead;
    GtkWidget *counter_section;
    GtkWidget *names_section;
    GtkGrid *names_grid;

    TksDocument *document;
    GPtrArray *name_entries;
};

G_DEFINE_FINAL_TYPE(TksSettingsDialog, tks_settings_dialog, ADW_TYPE_WINDOW)

static TksSetup *read_setup(TksSettingsDialog *self)
{
    TksSetup *setup = tks_setup_copy(self->document->setup);

    tks_form_store(self, tks_import_option_table, &setup->import);
    for (guint i = 0; i < self->name_entries->len; i++) {
        GtkEditable *entry = self->name_entries->pdata[i];
        g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(entry)));

        tks_setup_set(setup, TKS_SECTION_NAMES, g_object_get_data(G_OBJECT(entry), NAME_KEY),
                      *name ? name : NULL);
    }
    return setup;
}

static void on_changed(TksSettingsDialog *self)
{
    g_autoptr(TksSetup) setup = self->document ? read_setup(self) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(TksRecording) trial = NULL;

    if (!setup)
        return;
    trial = tks_recording_with_setup(self->document->recording, setup, &error);
    tks_label_show(self->problem, trial ? NULL : error->message);
    gtk_widget_set_sensitive(self->accept_button, trial != NULL);
}

static void accept(TksSettingsDialog *self)
{
    g_autoptr(TksSetup) setup = read_setup(self);

    tks_document_follow_names(self->document, setup);
    g_signal_emit_by_name(self, "accepted", setup);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void add_name_entry(TksSettingsDialog *self, const char *key, const char *title,
                           const char *source_label)
{
    const char *name = tks_setup_get(self->document->setup, TKS_SECTION_NAMES, key);
    g_autofree char *printable = tks_text_printable(title);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", name ? name : "", "placeholder-text",
                                    source_label, "hexpand", TRUE, "activates-default", TRUE, NULL);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", printable, "xalign", 1.0, "mnemonic-widget", entry,
                     "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 24, NULL);

    gtk_widget_add_css_class(label, "dim-label");
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, printable,
                                   -1);
    g_object_set_data_full(G_OBJECT(entry), NAME_KEY, g_strdup(key), g_free);
    gtk_grid_attach(self->names_grid, label, 0, (int)self->name_entries->len, 1, 1);
    gtk_grid_attach(self->names_grid, entry, 1, (int)self->name_entries->len, 1, 1);
    g_ptr_array_add(self->name_entries, entry);
}

static void add_names(TksSettingsDialog *self)
{
    const TksCatalog *catalog = self->document->recording->catalog;
    g_autoptr(GArray) events = tks_list_events(self->document->recording);
    g_autoptr(GHashTable) topics = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < events->len && self->name_entries->len < MAX_NAMED_EVENTS; i++) {
        const TksEvent *event = tks_catalog_event(catalog, g_array_index(events, guint32, i));
        g_autofree char *key = tks_event_source_name(catalog, g_array_index(events, guint32, i));
        g_autofree char *topic = g_strdup_printf(_("Topic %s"), event->topic);

        if (!g_ascii_isdigit(*event->name))
            continue;
        if (*event->topic && g_hash_table_add(topics, event->topic))
            add_name_entry(self, event->topic, topic, event->topic_label);
        add_name_entry(self, key, key, event->label);
    }
    gtk_widget_set_visible(self->names_section, self->name_entries->len > 0);
}

static void hint_clock(TksSettingsDialog *self)
{
    const TksClock *stated = &self->document->recording->catalog->clock;
    g_autofree char *rate = NULL;
    g_autofree char *hint = NULL;

    if (!tks_clock_is_known(stated))
        return;
    rate = tks_format_rate(tks_clock_hz(stated));
    hint = g_strdup_printf(_("%s, as the recording says"), rate);
    gtk_entry_set_placeholder_text(self->option_clock, hint);
}

/* "secure=0,non-secure=0" shows both the form and the present values. */
static void hint_overheads(TksSettingsDialog *self)
{
    const TksRecording *recording = self->document->recording;
    g_autoptr(GArray) lanes = tks_list_lanes(recording);
    g_autoptr(GString) hint = g_string_new(NULL);

    for (guint i = 0; i < MIN(lanes->len, 3); i++) {
        guint32 lane = g_array_index(lanes, guint32, i);

        g_string_append_printf(hint, "%s%s=%" G_GUINT64_FORMAT, i ? "," : "",
                               tks_recording_lane_name(recording, lane),
                               recording->overheads[lane]);
    }
    gtk_entry_set_placeholder_text(self->option_overhead, hint->str);
}

TksSettingsDialog *tks_settings_dialog_new(TksDocument *document)
{
    TksSettingsDialog *self = g_object_new(TKS_TYPE_SETTINGS_DIALOG, NULL);

    self->document = g_object_ref(document);
    self->name_entries = g_ptr_array_new();
    tks_form_load(self, tks_import_option_table, &document->setup->import);
    hint_clock(self);
    hint_overheads(self);
    add_names(self);
    /* A profile's records are fixed. */
    gtk_widget_set_visible(self->counter_section, !document->recording->is_profile);
    tks_form_watch(self, G_CALLBACK(on_changed));
    tks_connect(self->accept_button, "clicked", accept, self);
    return self;
}

static void tks_settings_dialog_dispose(GObject *object)
{
    TksSettingsDialog *self = TKS_SETTINGS_DIALOG(object);

    g_clear_object(&self->document);
    g_clear_pointer(&self->name_entries, g_ptr_array_unref);
    G_OBJECT_CLASS(tks_settings_dialog_parent_class)->dispose(object);
}

static void tks_settings_dialog_class_init(TksSettingsDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_settings_dialog_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("settings-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, accept_button);
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, problem);
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, option_clock);
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, option_overhead);
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, counter_section);
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, names_section);
    gtk_widget_class_bind_template_child(widget_class, TksSettingsDialog, names_grid);
    tks_signal_new(klass, "accepted", G_TYPE_POINTER);
}

static void tks_settings_dialog_init(TksSettingsDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
