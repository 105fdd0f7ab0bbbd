#include <glib/gi18n.h>

#include "app/tabs/records-private.h"
#include "app/widgets/activity.h"

#define WHEEL_ROWS 3

G_DEFINE_FINAL_TYPE(TksRecordsTab, tks_records_tab, ADW_TYPE_BIN)

typedef struct {
    TksFilter *filter;
    TksRows *rows;
} Indexing;

static gboolean index_rows(gpointer data, const TksJob *job, GError **error)
{
    Indexing *indexing = data;

    return (indexing->rows = tks_rows_new(indexing->filter, job, error)) != NULL;
}

static void take_rows(gpointer owner, gpointer data, const GError *error)
{
    TksRecordsTab *self = owner;

    tks_table_set_placeholder(self->record_table,
                              error ? error->message
                                    : _("No record passes the filters. Remove one above."));
    self->rows = g_steal_pointer(&((Indexing *)data)->rows);
    tks_records_tab_follow_timeline(self);
    tks_records_tab_search_again(self);
}

static void clear_indexing(gpointer data)
{
    Indexing *indexing = data;

    tks_filter_unref(indexing->filter);
    g_clear_pointer(&indexing->rows, tks_rows_unref);
}

static void drop_rows(TksRecordsTab *self)
{
    tks_worker_cancel(&self->indexing);
    tks_worker_cancel(&self->paging);
    tks_worker_cancel(&self->searching);
    g_clear_pointer(&self->rows, tks_rows_unref);
    g_clear_pointer(&self->page, g_array_unref);
    g_clear_pointer(&self->matches, tks_matches_free);
}

static void on_document_changed(TksRecordsTab *self, TksChange changes)
{
    static const TksWork work = {index_rows, take_rows, clear_indexing, tks_activity_show,
                                 N_("Filtering…")};

    if (self->is_leading)
        return;
    if (changes & (TKS_CHANGE_FILTER | TKS_CHANGE_PICK)) {
        self->chosen = TKS_NO_ROW;
        tks_records_tab_show_details(self, NULL);
    }
    if (changes & TKS_CHANGE_FILTER) {
        Indexing indexing = {.filter = tks_filter_ref(self->document->filter)};

        drop_rows(self);
        tks_table_set_placeholder(self->record_table, "");
        tks_table_set_rows(self->record_table, tks_rows_array_new());
        tks_worker_restart(&self->indexing, &work, self, g_memdup2(&indexing, sizeof indexing));
        tks_records_tab_show_count(self);
    } else if (changes & TKS_CHANGE_PICK ||
               (changes & TKS_CHANGE_VIEW && gtk_widget_get_mapped(GTK_WIDGET(self)))) {
        tks_records_tab_follow_timeline(self);
    } else if (changes & TKS_CHANGE_UNITS) {
        tks_records_tab_show_page(self);
    }
}

static void on_resized(TksRecordsTab *self)
{
    guint page_size = tks_table_rows_that_fit(self->record_table);

    if (page_size != self->page_size) {
        self->page_size = page_size;
        tks_records_tab_follow_timeline(self);
    }
}

static void on_row_activated(TksRecordsTab *self)
{
    TksRange range = self->document->pick.range;

    if (range.from < range.to)
        tks_document_visit_range(self->document, range);
}

static gboolean on_wheel(TksRecordsTab *self, double dx, double dy,
                         GtkEventControllerScroll *controller)
{
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) +
                                               (is_wheel ? dy * WHEEL_ROWS : dy / 10));
    return dy != 0;
}

static gboolean on_key(TksRecordsTab *self, guint key)
{
    gint64 distance = key == GDK_KEY_Up || key == GDK_KEY_Down             ? 1
                      : key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down ? self->page_size
                      : key == GDK_KEY_Home || key == GDK_KEY_End          ? G_MAXINT64 / 2
                                                                           : 0;
    gboolean is_back = key == GDK_KEY_Up || key == GDK_KEY_Page_Up || key == GDK_KEY_Home;

    if (distance > 0)
        tks_records_tab_step(self, is_back ? -distance : distance);
    return distance > 0;
}

void tks_records_tab_bind(TksRecordsTab *self, TksDocument *document)
{
    GtkWidget *list = gtk_widget_get_first_child(GTK_WIDGET(self->record_table));
    GtkEventController *keys = tks_add_controller(list, gtk_event_controller_key_new());
    GtkEventController *wheel = tks_add_controller(
        list, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL));

    self->document = g_object_ref(document);
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_event_controller_set_propagation_phase(wheel, GTK_PHASE_CAPTURE);
    tks_connect(keys, "key-pressed", on_key, self);
    tks_connect(wheel, "scroll", on_wheel, self);
    tks_connect(self, "map", tks_records_tab_follow_timeline, self);
    tks_connect(self->scroll, "value-changed", tks_records_tab_follow_scroll, self);
    tks_connect(self->record_table, "resized", on_resized, self);
    tks_connect(self->record_table, "chosen", tks_records_tab_choose, self);
    tks_connect(self->record_table, "activated", on_row_activated, self);
    tks_records_tab_add_search(self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_records_tab_dispose(GObject *object)
{
    TksRecordsTab *self = TKS_RECORDS_TAB(object);

    drop_rows(self);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_records_tab_parent_class)->dispose(object);
}

static void tks_records_tab_class_init(TksRecordsTabClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_records_tab_dispose;
    g_type_ensure(TKS_TYPE_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("records-tab.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_table);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, scroll);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_search);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, previous_button);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, next_button);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, match_count);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_title);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_fields);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, menu);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, field_menu);
}

static void tks_records_tab_init(TksRecordsTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->page_size = 1;
    tks_record_rows_add_columns(self->record_table);
    tks_table_make_paged(self->record_table);
    tks_table_set_menu(self->record_table, self->menu);
}
