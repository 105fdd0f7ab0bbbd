#include "app/tabs/markers-tab.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/dialogs/prompts.h"
#include "app/document/edits.h"
#include "app/document/view.h"
#include "app/widgets/table.h"

struct _TksMarkersTab {
    AdwBin parent;
    TksTable *marker_table;
    GMenuModel *menu;

    TksDocument *document;
    TksTime naming; /* the marker whose name is being asked for */
};

G_DEFINE_FINAL_TYPE(TksMarkersTab, tks_markers_tab, ADW_TYPE_BIN)

static void take_name(gpointer owner, const char *name)
{
    TksMarkersTab *self = owner;

    tks_document_set_marker(self->document, self->naming, name);
}

void tks_markers_tab_name_marker(TksMarkersTab *self, TksTime time)
{
    char key[TKS_WIDE_TEXT_SIZE];
    const char *name =
        tks_setup_get(self->document->setup, TKS_SECTION_MARKERS, tks_wide_to_text(time, key));
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *place = tks_format_time(&clock, time);
    g_autofree char *body = g_strdup_printf(_("At %s"), place);
    g_autofree char *numbered = g_strdup_printf(_("Marker %u"), self->document->markers->len + 1);

    self->naming = time;
    tks_ask_text(self, name ? _("Rename Marker") : _("Add Marker"), body, name ? name : numbered,
                 name ? _("_Rename") : _("_Add"), take_name);
}

static void edit_chosen(GtkWidget *widget, const char *action, GVariant *argument)
{
    TksMarkersTab *self = TKS_MARKERS_TAB(widget);
    const TksRow *row = tks_table_chosen(self->marker_table);

    if (row && g_str_equal(action, "marker.rename")) {
        tks_markers_tab_name_marker(self, (TksTime)row->tag);
    } else if (row) {
        tks_document_set_marker(self->document, (TksTime)row->tag, NULL);
        tks_toast_with_undo(self, _("Marker deleted"));
    }
}

static void on_row_chosen(TksMarkersTab *self, const TksRow *row)
{
    tks_document_bring_into_view(self->document, (TksTime)row->tag);
}

static void on_row_activated(TksMarkersTab *self, const TksRow *row)
{
    tks_markers_tab_name_marker(self, (TksTime)row->tag);
}

static void on_document_changed(TksMarkersTab *self, TksChange changes)
{
    GArray *markers = self->document->markers;
    TksClock clock = tks_document_clock(self->document);
    GPtrArray *rows;

    if (!(changes & (TKS_CHANGE_MARKERS | TKS_CHANGE_UNITS)))
        return;
    rows = tks_rows_array_new();
    for (guint i = 0; i < markers->len; i++) {
        const TksMarker *marker = &g_array_index(markers, TksMarker, i);
        TksRow *row = tks_row_new(rows, NULL, marker->time);

        tks_row_add_time(row, &clock, marker->time);
        if (i == 0)
            tks_row_add_missing(row);
        else
            tks_row_add_length(row, &clock, tks_time_distance(marker[-1].time, marker->time));
        tks_row_add_text(row, marker->name);
    }
    tks_table_set_rows(self->marker_table, rows);
}

void tks_markers_tab_bind(TksMarkersTab *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_connect(self->marker_table, "chosen", on_row_chosen, self);
    tks_connect(self->marker_table, "activated", on_row_activated, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_markers_tab_dispose(GObject *object)
{
    TksMarkersTab *self = TKS_MARKERS_TAB(object);

    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_markers_tab_parent_class)->dispose(object);
}

static void tks_markers_tab_class_init(TksMarkersTabClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_markers_tab_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("markers-tab.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksMarkersTab, marker_table);
    gtk_widget_class_bind_template_child(widget_class, TksMarkersTab, menu);
    gtk_widget_class_install_action(widget_class, "marker.rename", NULL, edit_chosen);
    gtk_widget_class_install_action(widget_class, "marker.delete", NULL, edit_chosen);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "marker.delete", NULL);
}

static void tks_markers_tab_init(TksMarkersTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_table_add_column(self->marker_table, _("Time"), TKS_COLUMN_NUMBER, 14);
    tks_table_add_column(self->marker_table, _("Since the Previous"), TKS_COLUMN_NUMBER, 14);
    tks_table_add_column(self->marker_table, _("Name"), TKS_COLUMN_WIDE_TEXT, 10);
    tks_table_set_menu(self->marker_table, self->menu);
    tks_table_set_placeholder(self->marker_table,
                              _("Point at the timeline and press M to add a marker."));
}
