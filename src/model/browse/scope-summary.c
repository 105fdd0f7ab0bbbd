#include "model/browse/scope-summary.h"

#include "model/condition.h"
#include "store/cursor.h"
#include "store/summary.h"

#include <glib/gi18n.h>

/* A counted call that later spans of its lane may lie inside. */
typedef struct {
    guint32 event;
    guint depth;
    TksWide end;
    TksWide free_from; /* the end of its last child */
} Caller;

typedef struct {
    const TksFilter *filter;
    TksScopeSummary *summary;
    GPtrArray *callers; /* by lane: NULL, or a stack of Caller */
    TksWide last_end;   /* of any counted call */
} Summing;

static void add_running(Summing *summing, guint32 lane, TksWide start, gint64 extent)
{
    const TksFilter *filter = summing->filter;
    TksRange range = summing->summary->range;
    TksWide end = extent == TKS_EXTENT_OPEN ? filter->recording->catalog->end : start + extent;

    if (!tks_catalog_lane(filter->recording->catalog, lane)->is_idle &&
        (!filter->lanes || filter->lanes[lane]))
        summing->summary->running[lane] += MAX(MIN(end, range.to) - MAX(start, range.from), 0);
}

/* Each CPU's summary knows the thread that was running when the range began. */
static gboolean add_running_at_start(Summing *summing, const TksJob *job, GError **error)
{
    const TksRecording *recording = summing->filter->recording;
    GArray *tracks = recording->catalog->tracks;
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GPtrArray) all_series = NULL;
    TksGrid grid = {.from = summing->summary->range.from, .n_bins = 1};

    for (guint32 i = 0; i < tracks->len; i++)
        if (g_array_index(tracks, TksStoredTrack, i).kind == TKS_TRACK_CPU)
            g_array_append_val(cpus, i);
    if (cpus->len == 0)
        return TRUE;
    all_series = tks_profile_summarise(recording->profile, &grid, &g_array_index(cpus, guint32, 0),
                                       cpus->len, job, error);
    for (guint i = 0; all_series && i < all_series->len; i++) {
        const TksCell *before = &((TksSeries *)all_series->pdata[i])->before;

        if (before->count > 0)
            add_running(summing, before->last_label, before->last_start, before->last_extent);
    }
    return all_series != NULL;
}

static void nest_call(Summing *summing, const TksRecord *record, guint depth, gboolean is_counted)
{
    GArray **stack = (GArray **)&summing->callers->pdata[record->lane];
    TksWide end =
        record->kind == TKS_KIND_SPAN ? (TksWide)record->time + record->extent : TKS_RANGE_ALL.to;
    Caller call = {record->event, depth, end, record->time};

    if (!*stack)
        *stack = g_array_new(FALSE, FALSE, sizeof(Caller));
    while ((*stack)->len > 0) {
        Caller *caller = &g_array_index(*stack, Caller, (*stack)->len - 1);

        if (caller->depth < depth && caller->end > record->time) {
            TksWide covered_to = MAX(MIN(end, caller->end), caller->free_from);

            summing->summary->events[caller->event].self -=
                MAX(covered_to - MAX(caller->free_from, record->time), 0);
            caller->free_from = covered_to;
            break;
        }
        g_array_set_size(*stack, (*stack)->len - 1);
    }
    if (is_counted) {
        g_array_append_val(*stack, call);
        summing->last_end = MAX(summing->last_end, end);
    }
}

static void add_record(Summing *summing, TksCursor *cursor, TksFieldReader *reader,
                       const TksRecord *record)
{
    const TksFilter *filter = summing->filter;
    TksEventSummary *event = &summing->summary->events[record->event];
    gboolean is_chosen =
        record->time < summing->summary->range.to &&
        (!filter->events || filter->events[record->event]) &&
        (filter->conditions->len == 0 || tks_conditions_hold(filter->conditions, reader, record));
    gboolean is_counted_span = is_chosen && record->kind == TKS_KIND_SPAN;

    event->records += is_chosen && tks_cursor_log(cursor) == TKS_LOG_SOURCE;
    if (is_counted_span) {
        event->spans++;
        event->total += record->extent;
        event->self += record->extent;
    }
    if (!tks_kind_is_span(record->kind))
        return;
    if (record->shelf == TKS_SHELF_CALLS)
        nest_call(summing, record, tks_cursor_depth(cursor), is_counted_span);
    else if (record->shelf == TKS_SHELF_STATE && record->cpu != TKS_NO_CPU)
        add_running(summing, record->lane, record->time,
                    record->kind == TKS_KIND_SPAN ? record->extent : TKS_EXTENT_OPEN);
}

static gboolean add_records(Summing *summing, TksCursor *cursor, TksFieldReader *reader,
                            const TksJob *job, GError **error)
{
    TksRange range = summing->summary->range;
    const TksRecord *record;

    for (guint64 n = 0; (record = tks_cursor_next(cursor)) && record->time < summing->last_end;
         n++) {
        if (n % TKS_CHUNK_RECORDS == 0 &&
            !tks_job_step(job, _("Counting"),
                          (double)(record->time - range.from) / (double)(range.to - range.from),
                          error))
            return FALSE;
        add_record(summing, cursor, reader, record);
    }
    return tks_cursor_check(cursor, error);
}

static void free_stack(gpointer stack)
{
    if (stack)
        g_array_unref(stack);
}

TksScopeSummary *tks_scope_summary_new(const TksFilter *filter, TksRange range, const TksJob *job,
                                       GError **error)
{
    const TksCatalog *catalog = filter->recording->catalog;
    g_autoptr(TksScopeSummary) summary = g_new0(TksScopeSummary, 1);
    g_autoptr(GPtrArray) callers = g_ptr_array_new_with_free_func(free_stack);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(filter->recording);
    g_autoptr(TksCursor) cursor = NULL;
    TksScan scan = tks_filter_scan(filter, (TksRange){range.from, TKS_RANGE_ALL.to});
    Summing summing = {filter, summary, callers, range.to};

    summary->range.from = MAX(range.from, catalog->first);
    summary->range.to = MAX(MIN(range.to, (TksWide)catalog->end + 1), summary->range.from);
    summary->events = g_new0(TksEventSummary, catalog->events->len + 1);
    summary->running = g_new0(TksLength, catalog->lanes->len + 1);
    g_ptr_array_set_size(callers, (int)catalog->lanes->len);
    if (summary->range.from == summary->range.to)
        return g_steal_pointer(&summary);

    /* A call's children count against it even if they are filtered out or start after the range. */
    scan.events = NULL;
    scan.with_derived = TRUE;
    cursor = tks_cursor_new(filter->recording->profile, &scan, job);
    if (!add_records(&summing, cursor, reader, job, error) ||
        !add_running_at_start(&summing, job, error))
        return NULL;
    return g_steal_pointer(&summary);
}

void tks_scope_summary_free(TksScopeSummary *summary)
{
    g_free(summary->events);
    g_free(summary->running);
    g_free(summary);
}
