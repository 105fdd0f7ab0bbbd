#include "app/watch/watch-dialog.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "base/text.h"
#include "import/capture/serial.h"
#include "import/capture/simulated-board.h"

#define SOURCE_KEY "source"

struct _TksWatchDialog {
    AdwWindow parent;
    GtkListBox *port_list;
    GtkWidget *no_ports;
    GtkEditable *source_entry;
    GtkEditable *baud_entry;
    GtkCheckButton *systemview_check;
    GtkWidget *watch_button;
};

G_DEFINE_FINAL_TYPE(TksWatchDialog, tks_watch_dialog, ADW_TYPE_WINDOW)

static void watch_source(TksWatchDialog *self, const char *source)
{
    gboolean is_systemview = gtk_check_button_get_active(self->systemview_check) &&
                             !g_str_equal(source, TKS_SIMULATED_SOURCE);
    TksWatchChoice choice = {source, gtk_editable_get_text(self->baud_entry),
                             is_systemview ? "systemview" : NULL};

    g_signal_emit_by_name(self, "accepted", &choice);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void on_row_activated(TksWatchDialog *self, GObject *row)
{
    watch_source(self, g_object_get_data(row, SOURCE_KEY));
}

static void on_clicked(TksWatchDialog *self)
{
    g_autofree char *source = g_strdup(gtk_editable_get_text(self->source_entry));

    watch_source(self, g_strstrip(source));
}

static void on_edited(TksWatchDialog *self)
{
    gtk_widget_set_sensitive(self->watch_button,
                             *gtk_editable_get_text(self->source_entry) != '\0');
}

static void add_row(TksWatchDialog *self, const char *source, const char *title,
                    const char *subtitle)
{
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                  "title-lines", 1, NULL);

    g_object_set(row, "title", title, "subtitle", subtitle, NULL);
    g_object_set_data_full(G_OBJECT(row), SOURCE_KEY, g_strdup(source), g_free);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    gtk_list_box_append(self->port_list, row);
}

static void tks_watch_dialog_class_init(TksWatchDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    tks_signal_new(klass, "accepted", G_TYPE_POINTER);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("watch-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksWatchDialog, port_list);
    gtk_widget_class_bind_template_child(widget_class, TksWatchDialog, no_ports);
    gtk_widget_class_bind_template_child(widget_class, TksWatchDialog, source_entry);
    gtk_widget_class_bind_template_child(widget_class, TksWatchDialog, baud_entry);
    gtk_widget_class_bind_template_child(widget_class, TksWatchDialog, systemview_check);
    gtk_widget_class_bind_template_child(widget_class, TksWatchDialog, watch_button);
}

static void tks_watch_dialog_init(TksWatchDialog *self)
{
    g_auto(GStrv) ports = tks_serial_list_ports();

    gtk_widget_init_template(GTK_WIDGET(self));
    for (char **port = ports; *port; port++) {
        g_autofree char *name = g_filename_display_basename(*port);

        add_row(self, *port, name, _("Serial port"));
    }
    add_row(self, TKS_SIMULATED_SOURCE, _("Simulated board"),
            _("A motor’s control loop that is late every few seconds"));
    gtk_widget_set_visible(self->no_ports, *ports == NULL);
    gtk_editable_set_text(self->baud_entry, TKS_USUAL_BAUD);
    tks_connect(self->port_list, "row-activated", on_row_activated, self);
    tks_connect(self->source_entry, "changed", on_edited, self);
    tks_connect(self->watch_button, "clicked", on_clicked, self);
    on_edited(self);
}

TksWatchDialog *tks_watch_dialog_new(void)
{
    return g_object_new(TKS_TYPE_WATCH_DIALOG, NULL);
}
