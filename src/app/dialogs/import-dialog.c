#include "app/dialogs/import-dialog.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/core/worker.h"
#include "app/dialogs/form.h"
#include "app/widgets/record-rows.h"
#include "model/records/preview.h"

static const char *const role_names[TKS_N_ROLES] = {
    [TKS_ROLE_TIME] = "time",   [TKS_ROLE_EVENT] = "event", [TKS_ROLE_TAG] = "tag",
    [TKS_ROLE_TOPIC] = "topic", [TKS_ROLE_LANE] = "lane",   [TKS_ROLE_DURATION] = "duration",
    [TKS_ROLE_VALUE] = "value",
};

struct _TksImportDialog {
    AdwWindow parent;
    GtkWidget *accept_button;
    GtkLabel *failure;
    GtkWidget *columns_section;
    GtkDropDown *roles[TKS_N_ROLES];
    GtkLabel *file_text;
    TksTable *preview_table;
    GtkLabel *command_line;

    char *path;
    TksSetup *setup;
    TksWorker worker;
    GStrv headings; /* nullable: those on offer */
    gboolean is_filling;
};

G_DEFINE_FINAL_TYPE(TksImportDialog, tks_import_dialog, ADW_TYPE_WINDOW)

static void load_columns(TksImportDialog *self)
{
    g_auto(GStrv) items = tks_option_split(self->setup->import.columns, ",");

    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, "=", 2);

        for (TksRole role = 0; parts[1] && role < TKS_N_ROLES; role++)
            if (g_ascii_strcasecmp(g_strstrip(parts[0]), role_names[role]) == 0)
                tks_choice_set(self->roles[role], g_strstrip(parts[1]));
    }
}

static void read_options(TksImportDialog *self)
{
    g_autoptr(GString) columns = g_string_new(NULL);

    tks_form_store(self, tks_import_option_table, &self->setup->import);
    for (TksRole role = 0; role < TKS_N_ROLES; role++)
        if (tks_choice_get(self->roles[role]))
            g_string_append_printf(columns, "%s%s=%s", columns->len ? "," : "", role_names[role],
                                   tks_choice_get(self->roles[role]));
    tks_set_string(&self->setup->import.columns, columns->len ? columns->str : NULL);
}

static void show_command_line(TksImportDialog *self)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (const TksOption *option = tks_import_option_table; option->name; option++) {
        const char *value = tks_option_get(option, &self->setup->import);
        g_autofree char *quoted = value ? g_shell_quote(value) : NULL;

        if (value)
            g_string_append_printf(line, "%s--%s", line->len ? " " : "", option->name);
        if (value && option->argument)
            g_string_append_printf(line, " %s", quoted);
    }
    gtk_label_set_text(self->command_line, line->str);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->command_line)), line->len > 0);
}

static void offer_headings(TksImportDialog *self, GStrv names)
{
    gtk_widget_set_visible(self->columns_section, names != NULL);
    if (!names || (self->headings &&
                   g_strv_equal((const char *const *)names, (const char *const *)self->headings)))
        return;
    g_strfreev(self->headings);
    self->headings = g_strdupv(names);
    self->is_filling = TRUE;
    for (TksRole role = 0; role < TKS_N_ROLES; role++)
        tks_choice_offer(self->roles[role], (const char *const *)names);
    self->is_filling = FALSE;
}

typedef struct {
    char *path;
    TksSetup *setup;
    TksPreview *preview;
} Previewing;

static gboolean make_preview(gpointer data, const TksJob *job, GError **error)
{
    Previewing *previewing = data;

    previewing->preview = tks_preview_new(previewing->path, previewing->setup, job, error);
    return previewing->preview != NULL;
}

static void take_preview(gpointer owner, gpointer data, const GError *error)
{
    TksImportDialog *self = owner;
    const TksPreview *preview = ((Previewing *)data)->preview;

    if (preview) {
        gtk_label_set_text(self->file_text, preview->text);
        offer_headings(self, preview->heading.names);
    }
    if (preview && preview->records) {
        tks_table_set_placeholder(self->preview_table, _("The file’s beginning has no records."));
        tks_record_rows_show(self->preview_table, preview->records, preview->recording,
                             &preview->recording->clock, NULL);
    } else {
        tks_table_set_placeholder(self->preview_table, preview ? preview->problem : error->message);
        tks_table_set_rows(self->preview_table, tks_rows_array_new());
    }
}

static void clear_previewing(gpointer data)
{
    Previewing *previewing = data;

    g_free(previewing->path);
    tks_setup_free(previewing->setup);
    g_clear_pointer(&previewing->preview, tks_preview_free);
}

static void refresh(TksImportDialog *self)
{
    static const TksWork work = {make_preview, take_preview, .clear = clear_previewing};
    Previewing previewing = {g_strdup(self->path), tks_setup_copy(self->setup), NULL};

    show_command_line(self);
    tks_worker_follow(&self->worker, &work, self, g_memdup2(&previewing, sizeof previewing));
}

static void on_changed(TksImportDialog *self)
{
    if (self->is_filling || !self->setup)
        return;
    /* Hiding it would move the choices from under the pointer. */
    gtk_widget_add_css_class(GTK_WIDGET(self->failure), "outdated");
    read_options(self);
    refresh(self);
}

static void accept(TksImportDialog *self)
{
    g_signal_emit_by_name(self, "accepted", self->setup);
    gtk_window_destroy(GTK_WINDOW(self));
}

TksImportDialog *tks_import_dialog_new(const char *path, const TksSetup *setup, const char *failure)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *title = g_strdup_printf(_("How to Read “%s”"), name);
    TksImportDialog *self = g_object_new(TKS_TYPE_IMPORT_DIALOG, "title", title, NULL);

    self->path = g_strdup(path);
    self->setup = tks_setup_copy(setup);
    tks_label_show(self->failure, failure);
    tks_form_load(self, tks_import_option_table, &setup->import);
    load_columns(self);
    tks_form_watch(self, G_CALLBACK(on_changed));
    tks_connect(self->accept_button, "clicked", accept, self);
    refresh(self);
    return self;
}

static void tks_import_dialog_dispose(GObject *object)
{
    TksImportDialog *self = TKS_IMPORT_DIALOG(object);

    tks_worker_cancel(&self->worker);
    g_clear_pointer(&self->path, g_free);
    g_clear_pointer(&self->setup, tks_setup_free);
    g_clear_pointer(&self->headings, g_strfreev);
    G_OBJECT_CLASS(tks_import_dialog_parent_class)->dispose(object);
}

static void tks_import_dialog_class_init(TksImportDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_import_dialog_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("import-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksImportDialog, accept_button);
    gtk_widget_class_bind_template_child(widget_class, TksImportDialog, failure);
    gtk_widget_class_bind_template_child(widget_class, TksImportDialog, columns_section);
    gtk_widget_class_bind_template_child(widget_class, TksImportDialog, file_text);
    gtk_widget_class_bind_template_child(widget_class, TksImportDialog, preview_table);
    gtk_widget_class_bind_template_child(widget_class, TksImportDialog, command_line);
    for (TksRole role = 0; role < TKS_N_ROLES; role++)
        gtk_widget_class_bind_template_child_full(widget_class, role_names[role], FALSE,
                                                  G_STRUCT_OFFSET(TksImportDialog, roles) +
                                                      role * sizeof(gpointer));
    tks_signal_new(klass, "accepted", G_TYPE_POINTER);
    g_type_ensure(TKS_TYPE_TABLE);
}

static void tks_import_dialog_init(TksImportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_record_rows_add_columns(self->preview_table);
}
