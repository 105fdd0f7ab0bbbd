#include "app/window/notes-bar.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/widgets/option-links.h"
#include "import/io/notes.h"

struct _TksNotesBar {
    AdwBin parent;
    GtkLabel *notes_summary;
    GtkMenuButton *notes_button;
    GtkLabel *notes_list;
    GtkWidget *dismiss_button;

    TksDocument *document;
};

G_DEFINE_FINAL_TYPE(TksNotesBar, tks_notes_bar, ADW_TYPE_BIN)

/* Those that leave a gap have one of these words in their kind. */
static gboolean tells_of_loss(const TksNote *note, const TksCatalog *catalog)
{
    return tks_note_is_loss(catalog->format, note->kind) ||
           g_regex_match_simple("lost|dropped|suppressed|damaged|overwritten|buffer-full|hole",
                                note->kind, 0, 0);
}

static int compare_notes(gconstpointer a, gconstpointer b, gpointer catalog)
{
    return tells_of_loss(*(TksNote *const *)b, catalog) -
           tells_of_loss(*(TksNote *const *)a, catalog);
}

/* Lost data first, since the bar has room for little. */
static GPtrArray *order_notes(const TksRecording *recording)
{
    GPtrArray *notes = g_ptr_array_new();

    for (guint i = 0; i < recording->notes->len; i++)
        g_ptr_array_add(notes, &g_array_index(recording->notes, TksNote, i));
    g_ptr_array_sort_with_data(notes, compare_notes, (gpointer)recording->catalog);
    return notes;
}

static void on_document_changed(TksNotesBar *self, TksChange changes)
{
    g_autoptr(GPtrArray) notes = NULL;
    g_autoptr(GString) summary = NULL;
    g_autoptr(GString) list = NULL;
    g_autofree char *label = NULL;

    if (!(changes & (TKS_CHANGE_RECORDING | TKS_CHANGE_GROWN)))
        return;
    notes = order_notes(self->document->recording);
    summary = g_string_new(NULL);
    list = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++) {
        g_autofree char *message = tks_text_printable(((const TksNote *)notes->pdata[i])->message);

        g_string_append_printf(summary, "%s%s", i ? " " : "", message);
        g_string_append_printf(list, "%s%s", i ? "\n\n" : "", message);
    }
    label = g_strdup_printf(ngettext("Show %u Note", "Show %u Notes", notes->len), notes->len);
    gtk_label_set_text(self->notes_summary, summary->str);
    tks_label_show_with_options(self->notes_list, list->str, tks_import_option_table);
    gtk_menu_button_set_label(self->notes_button, label);
    gtk_widget_set_visible(GTK_WIDGET(self), notes->len > 0);
}

static gboolean edit_option(TksNotesBar *self, const char *name)
{
    gtk_menu_button_popdown(self->notes_button);
    return gtk_widget_activate_action(GTK_WIDGET(self), "win.edit-option", "s", name);
}

void tks_notes_bar_bind(TksNotesBar *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_connect(self->dismiss_button, "clicked", gtk_widget_hide, self);
    tks_connect(self->notes_list, "activate-link", edit_option, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_notes_bar_dispose(GObject *object)
{
    TksNotesBar *self = TKS_NOTES_BAR(object);

    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_notes_bar_parent_class)->dispose(object);
}

static void tks_notes_bar_class_init(TksNotesBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_notes_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("notes-bar.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksNotesBar, notes_summary);
    gtk_widget_class_bind_template_child(widget_class, TksNotesBar, notes_button);
    gtk_widget_class_bind_template_child(widget_class, TksNotesBar, notes_list);
    gtk_widget_class_bind_template_child(widget_class, TksNotesBar, dismiss_button);
}

static void tks_notes_bar_init(TksNotesBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
