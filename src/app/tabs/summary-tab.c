#include "app/tabs/summary-tab.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/widgets/activity.h"
#include "app/widgets/table.h"
#include "model/calls/scope-summary.h"

struct _TksSummaryTab {
    AdwBin parent;
    TksTable *event_table;
    TksTable *span_table;
    TksTable *thread_table;
    GtkToggleButton *threads_button;
    GtkToggleButton *events_button;
    GtkWidget *view_bar;
    GtkLabel *lost_label;

    TksDocument *document;
    TksWorker worker;
    gboolean is_outdated;
};

G_DEFINE_FINAL_TYPE(TksSummaryTab, tks_summary_tab, ADW_TYPE_BIN)

static void add_share(TksRow *row, long double share)
{
    g_autofree char *percent = tks_format_decimal(100 * share, 1);

    tks_row_add_number(
        row, g_strconcat(share > 0 && share < 0.0005L ? "< 0.1" : percent, "%", NULL), share);
}

static TksRow *add_event_row(GPtrArray *rows, const TksRecording *recording, guint32 event)
{
    TksRow *row = tks_row_new(rows, NULL, event);

    tks_row_add_text(row, recording->event_names[event].full);
    return row;
}

static void show_events(TksSummaryTab *self, const TksScopeSummary *summary, const TksClock *clock)
{
    const TksRecording *recording = self->document->recording;
    GPtrArray *events = tks_rows_array_new();
    GPtrArray *spans = tks_rows_array_new();
    guint64 n_records = 0;

    for (guint32 i = 0; i < recording->catalog->events->len; i++)
        n_records += summary->events[i].records;
    for (guint32 i = 0; i < recording->catalog->events->len; i++) {
        const TksEventSummary *event = &summary->events[i];
        TksRow *row;

        if (event->records > 0) {
            tks_row_add_count(row = add_event_row(events, recording, i), event->records);
            add_share(row, (long double)event->records / n_records);
        }
        if (event->spans > 0) {
            tks_row_add_count(row = add_event_row(spans, recording, i), event->spans);
            tks_row_add_length(row, clock, (long double)event->total);
            tks_row_add_length(row, clock, (long double)event->self);
        }
    }
    gtk_widget_set_visible(GTK_WIDGET(self->span_table), spans->len > 0);
    tks_table_set_rows(self->event_table, events);
    tks_table_set_rows(self->span_table, spans);
}

static void add_time_or_none(TksRow *row, const TksClock *clock, TksLength time)
{
    if (time > 0)
        tks_row_add_length(row, clock, time);
    else
        tks_row_add_count(row, 0);
}

static void add_thread_row(GPtrArray *rows, const TksRecording *recording,
                           const TksScopeSummary *summary, guint32 lane, const TksClock *clock)
{
    const TksThreadSummary *thread = &summary->threads[lane];
    const TksLength *times = thread->times;
    TksLength off_cpu[] = {times[TKS_THREAD_READY], times[TKS_THREAD_PREEMPTED],
                           times[TKS_THREAD_BLOCKED] + times[TKS_THREAD_SLEEPING],
                           thread->longest_wait};
    const char *name = tks_recording_lane_name(recording, lane);
    gboolean is_idle = tks_catalog_lane(recording->catalog, lane)->is_idle;
    g_autofree char *idle_name = is_idle ? g_strdup_printf(_("Idle (%s)"), name) : NULL;
    TksRow *row = tks_row_new(rows, NULL, lane);
    long double share;

    tks_row_add_text(row, is_idle ? idle_name : name);
    if (tks_scope_summary_cpu_share(summary, lane, &share))
        add_share(row, share);
    else
        tks_row_add_missing(row);
    add_time_or_none(row, clock, times[TKS_THREAD_RUNNING]);
    for (guint i = 0; i < G_N_ELEMENTS(off_cpu); i++) {
        if (is_idle)
            tks_row_add_missing(row);
        else
            add_time_or_none(row, clock, off_cpu[i]);
    }
}

static void show_threads(TksSummaryTab *self, const TksScopeSummary *summary, const TksClock *clock)
{
    const TksRecording *recording = self->document->recording;
    const TksFilter *filter = self->document->filter;
    GPtrArray *threads = tks_rows_array_new();
    g_autofree char *lost = tks_format_length(clock, summary->lost);
    g_autofree char *note =
        g_strdup_printf(_("Data was lost for %s, which the shares of the CPU leave out."), lost);

    gtk_column_view_column_set_title(
        tks_table_column(self->thread_table, 0),
        filter->events || filter->conditions->len > 0 ? _("Thread (all events)") : _("Thread"));
    for (guint32 lane = 0; lane < recording->catalog->lanes->len; lane++)
        if (summary->threads[lane].has_states)
            add_thread_row(threads, recording, summary, lane, clock);
    tks_label_show(self->lost_label, summary->lost > 0 ? note : NULL);
    tks_table_set_rows(self->thread_table, threads);
}

static void show_nothing(TksSummaryTab *self, const char *reason)
{
    tks_table_set_placeholder(self->event_table, reason);
    tks_table_set_rows(self->event_table, tks_rows_array_new());
    gtk_widget_hide(GTK_WIDGET(self->span_table));
    tks_table_set_placeholder(self->thread_table, reason);
    tks_table_set_rows(self->thread_table, tks_rows_array_new());
    tks_label_show(self->lost_label, NULL);
    gtk_widget_remove_css_class(GTK_WIDGET(self), "outdated");
}

typedef struct {
    TksFilter *filter;
    TksRange range;
    TksScopeSummary *summary;
} Summing;

static gboolean sum_up(gpointer data, const TksJob *job, GError **error)
{
    Summing *summing = data;

    summing->summary = tks_scope_summary_new(summing->filter, summing->range, job, error);
    return summing->summary != NULL;
}

static void take_summary(gpointer owner, gpointer data, const GError *error)
{
    TksSummaryTab *self = owner;
    TksClock clock = tks_document_clock(self->document);

    if (error) {
        self->is_outdated = TRUE;
        show_nothing(self, error->message);
        return;
    }
    tks_table_set_placeholder(self->event_table,
                              _("No record starts in this range. Zoom out, or remove a filter."));
    tks_table_set_placeholder(self->thread_table, _("No thread’s state is known in this range."));
    show_events(self, ((Summing *)data)->summary, &clock);
    show_threads(self, ((Summing *)data)->summary, &clock);
    gtk_widget_remove_css_class(GTK_WIDGET(self), "outdated");
}

static void clear_summing(gpointer data)
{
    Summing *summing = data;

    tks_filter_unref(summing->filter);
    g_clear_pointer(&summing->summary, tks_scope_summary_free);
}

/* It reads every record of the scope, so it waits until it is looked at. */
static void refresh(TksSummaryTab *self)
{
    static const TksWork work = {sum_up, take_summary, clear_summing, tks_activity_show,
                                 N_("Summing up…")};
    Summing summing = {.range = self->document->view.scope};

    if (!self->is_outdated || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->is_outdated = FALSE;
    summing.filter = tks_filter_ref(self->document->filter);
    tks_worker_restart(&self->worker, &work, self, g_memdup2(&summing, sizeof summing));
}

static void offer_threads(TksSummaryTab *self, gboolean has_threads)
{
    if (has_threads == gtk_widget_get_visible(self->view_bar))
        return;
    gtk_widget_set_visible(self->view_bar, has_threads);
    gtk_toggle_button_set_active(has_threads ? self->threads_button : self->events_button, TRUE);
}

static void on_document_changed(TksSummaryTab *self, TksChange changes)
{
    if (!(changes & (TKS_CHANGE_SCOPE | TKS_CHANGE_FILTER | TKS_CHANGE_UNITS)))
        return;
    tks_worker_cancel(&self->worker);
    if (changes & TKS_CHANGE_RECORDING) {
        show_nothing(self, "");
        offer_threads(self, self->document->recording->has_thread_states);
    }
    self->is_outdated = TRUE;
    gtk_widget_add_css_class(GTK_WIDGET(self), "outdated");
    refresh(self);
}

static void filter_to_event(TksSummaryTab *self, const TksRow *row)
{
    TksDocument *document = self->document;

    tks_document_filter(document, document->recording->event_names[row->tag].full,
                        document->filter_lane, NULL);
}

static void filter_to_thread(TksSummaryTab *self, const TksRow *row)
{
    TksDocument *document = self->document;

    tks_document_filter(document, document->filter_event,
                        tks_recording_lane_name(document->recording, row->tag), NULL);
}

void tks_summary_tab_bind(TksSummaryTab *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    tks_connect(self->event_table, "activated", filter_to_event, self);
    tks_connect(self->span_table, "activated", filter_to_event, self);
    tks_connect(self->thread_table, "activated", filter_to_thread, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_summary_tab_dispose(GObject *object)
{
    TksSummaryTab *self = TKS_SUMMARY_TAB(object);

    tks_worker_cancel(&self->worker);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_summary_tab_parent_class)->dispose(object);
}

static void tks_summary_tab_class_init(TksSummaryTabClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_summary_tab_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("summary-tab.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, event_table);
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, span_table);
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, thread_table);
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, threads_button);
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, view_bar);
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, events_button);
    gtk_widget_class_bind_template_child(widget_class, TksSummaryTab, lost_label);
}

static void tks_summary_tab_init(TksSummaryTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_table_add_column(self->event_table, _("Event"), TKS_COLUMN_WIDE_TEXT, 10);
    tks_table_add_column(self->event_table, _("Records"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->event_table, _("Share"), TKS_COLUMN_NUMBER, 6);
    tks_table_make_sortable(self->event_table, 1);
    tks_table_add_column(self->span_table, _("Span"), TKS_COLUMN_WIDE_TEXT, 10);
    tks_table_add_column(self->span_table, _("Count"), TKS_COLUMN_NUMBER, 5);
    tks_table_add_column(self->span_table, _("Total"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->span_table, _("Self"), TKS_COLUMN_NUMBER, 7);
    tks_table_make_sortable(self->span_table, 2);
    tks_table_add_column(self->thread_table, _("Thread"), TKS_COLUMN_WIDE_TEXT, 10);
    tks_table_add_column(self->thread_table, _("Of one CPU"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->thread_table, _("Running"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->thread_table, _("Ready"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->thread_table, _("Preempted"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->thread_table, _("Waiting"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->thread_table, _("Longest Wait"), TKS_COLUMN_NUMBER, 7);
    tks_table_make_sortable(self->thread_table, 2);
}
