#include "app/tabs/filter-bar.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"

/* Other chips are the conditions, from 0. */
enum {
    CHIP_EVENT = -2,
    CHIP_LANE = -1
};

struct _TksFilterBar {
    AdwBin parent;
    GtkBox *chips;
    GtkEditable *filter_entry;

    TksDocument *document;
};

G_DEFINE_FINAL_TYPE(TksFilterBar, tks_filter_bar, ADW_TYPE_BIN)

static void remove_chip(GtkWidget *widget, const char *action, GVariant *argument)
{
    TksDocument *document = TKS_FILTER_BAR(widget)->document;
    int chip = g_variant_get_int32(argument);

    gtk_widget_activate_action(widget, "doc.focus-timeline", NULL);
    if (chip >= 0)
        tks_document_remove_condition(document, chip);
    else
        tks_document_filter(document, chip == CHIP_EVENT ? NULL : document->filter_event,
                            chip == CHIP_LANE ? NULL : document->filter_lane, NULL);
}

static void add_chip(TksFilterBar *self, const char *text, int chip)
{
    g_autofree char *printable = tks_text_printable(text);
    g_autofree char *hint = g_strdup_printf(_("Remove the filter “%s”"), printable);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", box, "tooltip-text", hint, "valign",
                                     GTK_ALIGN_CENTER, NULL);

    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", printable, "ellipsize",
                                              PANGO_ELLIPSIZE_END, "max-width-chars", 28, NULL));
    gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name("window-close-symbolic"));
    gtk_widget_add_css_class(button, "chip");
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, hint, -1);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "i", chip);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "filter.remove");
    gtk_box_append(self->chips, button);
}

static void on_document_changed(TksFilterBar *self, TksChange changes)
{
    const TksDocument *document = self->document;

    if (!(changes & TKS_CHANGE_FILTER))
        return;
    for (GtkWidget *chip; (chip = gtk_widget_get_first_child(GTK_WIDGET(self->chips)));)
        gtk_box_remove(self->chips, chip);
    if (document->filter_event)
        add_chip(self, document->filter_event, CHIP_EVENT);
    if (document->filter_lane)
        add_chip(self, document->filter_lane, CHIP_LANE);
    for (guint i = 0; i < document->filter_conditions->len; i++)
        add_chip(self, document->filter_conditions->pdata[i], (int)i);
}

static void on_entered(TksFilterBar *self)
{
    TksDocument *document = self->document;
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->filter_entry)));
    g_autoptr(GError) error = NULL;
    gboolean is_added;

    if (!*text)
        return;
    if (strpbrk(text, "=<>~"))
        is_added = tks_document_add_condition(document, text, &error);
    else
        is_added = tks_document_filter(document, text, document->filter_lane, &error) ||
                   tks_document_filter(document, document->filter_event, text, NULL);
    if (is_added)
        gtk_editable_set_text(self->filter_entry, "");
    else
        tks_toast(self, error->message);
}

void tks_filter_bar_bind(TksFilterBar *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_connect(self->filter_entry, "activate", on_entered, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_filter_bar_dispose(GObject *object)
{
    TksFilterBar *self = TKS_FILTER_BAR(object);

    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_filter_bar_parent_class)->dispose(object);
}

static void tks_filter_bar_class_init(TksFilterBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_filter_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("filter-bar.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksFilterBar, chips);
    gtk_widget_class_bind_template_child(widget_class, TksFilterBar, filter_entry);
    gtk_widget_class_install_action(widget_class, "filter.remove", "i", remove_chip);
}

static void tks_filter_bar_init(TksFilterBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
