#include "model/calls/scope-summary.h"

#include "model/records/condition.h"
#include "store/read/cursor.h"
#include "store/read/summary.h"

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
    TksFieldReader *reader;
    const TksJob *job;
} Summing;

static TksWide end_of(const Summing *summing, TksTime start, gint64 extent)
{
    return extent == TKS_EXTENT_OPEN ? summing->filter->recording->catalog->end
                                     : (TksWide)start + extent;
}

static void nest_call(Summing *summing, const TksRecord *record, TksRange inside, guint depth,
                      gboolean is_counted)
{
    GArray **stack = (GArray **)&summing->callers->pdata[record->lane];
    Caller call = {record->event, depth, inside.to, inside.from};

    if (!*stack)
        *stack = g_array_new(FALSE, FALSE, sizeof(Caller));
    while ((*stack)->len > 0) {
        Caller *caller = &g_array_index(*stack, Caller, (*stack)->len - 1);

        if (caller->depth < depth && caller->end > inside.from) {
            TksWide covered_to = MAX(MIN(inside.to, caller->end), caller->free_from);

            summing->summary->events[caller->event].self -=
                MAX(covered_to - MAX(caller->free_from, inside.from), 0);
            caller->free_from = covered_to;
            break;
        }
        g_array_set_size(*stack, (*stack)->len - 1);
    }
    if (is_counted)
        g_array_append_val(*stack, call);
}

static gboolean is_chosen(Summing *summing, const TksRecord *record)
{
    const TksFilter *filter = summing->filter;

    return (!filter->events || filter->events[record->event]) &&
           (filter->conditions->len == 0 ||
            tks_conditions_hold(filter->conditions, summing->reader, record));
}

static void add_span(Summing *summing, const TksRecord *record, guint depth)
{
    TksScopeSummary *summary = summing->summary;
    TksEventSummary *event = &summary->events[record->event];
    TksWide end = end_of(summing, record->time,
                         record->kind == TKS_KIND_SPAN ? record->extent : TKS_EXTENT_OPEN);
    TksRange inside = {MAX(record->time, summary->range.from), MIN(end, summary->range.to)};
    gboolean is_counted;

    if (record->time < inside.from && end <= inside.from)
        return;
    /* An idle CPU runs nothing. */
    if (record->layer == TKS_SPAN_LAYER_STATE &&
        tks_catalog_lane(summing->filter->recording->catalog, record->lane)->is_idle)
        return;
    if ((is_counted = is_chosen(summing, record))) {
        event->spans++;
        event->total += inside.to - inside.from;
        event->self += inside.to - inside.from;
    }
    if (record->layer == TKS_SPAN_LAYER_CALLS)
        nest_call(summing, record, inside, depth, is_counted);
    else if (record->layer == TKS_SPAN_LAYER_STATE && record->cpu != TKS_NO_CPU)
        summary->running[record->lane] += inside.to - inside.from;
}

static gboolean add_records(Summing *summing, TksRange starts, GError **error)
{
    TksScan scan = tks_filter_scan(summing->filter, starts);
    gboolean is_inside = starts.from >= summing->summary->range.from;
    g_autoptr(TksCursor) cursor = NULL;

    /* A call's children count against it even if they are filtered out. */
    scan.events = NULL;
    scan.with_derived = TRUE;
    scan.stage = is_inside ? _("Counting") : NULL;
    cursor = tks_cursor_new(summing->filter->recording->profile, &scan, summing->job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        if (is_inside && tks_cursor_log(cursor) == TKS_LOG_SOURCE)
            summing->summary->events[record->event].records += is_chosen(summing, record);
        if (tks_kind_is_span(record->kind))
            add_span(summing, record, tks_cursor_depth(cursor));
    }
    return tks_cursor_check(cursor, error);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return (*(const TksTime *)a > *(const TksTime *)b) -
           (*(const TksTime *)a < *(const TksTime *)b);
}

/* When the spans began that are under way as the range begins, in order. Each track's summary
 * knows its last one. */
static GArray *find_earlier_starts(const Summing *summing, GError **error)
{
    const TksRecording *recording = summing->filter->recording;
    TksGrid grid = {.from = summing->summary->range.from, .n_bins = 1};
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GPtrArray) all_series = NULL;
    GArray *starts;

    for (guint32 i = 0; i < recording->catalog->tracks->len; i++) {
        TksTrackKind kind = g_array_index(recording->catalog->tracks, TksStoredTrack, i).kind;

        if (kind == TKS_TRACK_CALLS || kind == TKS_TRACK_ASYNC || kind == TKS_TRACK_STATE ||
            kind == TKS_TRACK_CPU)
            g_array_append_val(tracks, i);
    }
    if (!(all_series = tks_profile_summarise(recording->profile, &grid, (gpointer)tracks->data,
                                             tracks->len, summing->job, error)))
        return NULL;
    starts = g_array_new(FALSE, FALSE, sizeof(TksTime));
    for (guint i = 0; i < all_series->len; i++) {
        const TksCell *before = &((TksSeries *)all_series->pdata[i])->before;

        if (before->count > 0 && before->last_start < grid.from &&
            end_of(summing, before->last_start, before->last_extent) > grid.from)
            g_array_append_val(starts, before->last_start);
    }
    g_array_sort(starts, compare_times);
    return starts;
}

static gboolean share_chunks(const TksProfile *profile, TksTime a, TksTime b)
{
    for (TksLog log = 0; log < TKS_N_LOGS; log++)
        if (tks_profile_find_chunk(profile, log, a) != tks_profile_find_chunk(profile, log, b))
            return FALSE;
    return TRUE;
}

static gboolean add_earlier_spans(Summing *summing, GError **error)
{
    const TksProfile *profile = summing->filter->recording->profile;
    g_autoptr(GArray) starts = find_earlier_starts(summing, error);

    for (guint i = 0; starts && i < starts->len;) {
        TksTime first = g_array_index(starts, TksTime, i);
        TksTime last = first;

        while (i < starts->len && share_chunks(profile, first, g_array_index(starts, TksTime, i)))
            last = g_array_index(starts, TksTime, i++);
        if (!add_records(summing, (TksRange){first, (TksWide)last + 1}, error))
            return FALSE;
    }
    return starts != NULL;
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
    Summing summing = {filter, summary, callers, reader, job};

    summary->range.from = MAX(range.from, catalog->first);
    summary->range.to = MAX(MIN(range.to, (TksWide)catalog->end + 1), summary->range.from);
    summary->events = g_new0(TksEventSummary, catalog->events->len + 1);
    summary->running = g_new0(TksLength, catalog->lanes->len + 1);
    g_ptr_array_set_size(callers, (int)catalog->lanes->len);
    if (summary->range.from == summary->range.to)
        return g_steal_pointer(&summary);

    if (!add_earlier_spans(&summing, error) || !add_records(&summing, summary->range, error))
        return NULL;
    return g_steal_pointer(&summary);
}

void tks_scope_summary_free(TksScopeSummary *summary)
{
    g_free(summary->events);
    g_free(summary->running);
    g_free(summary);
}
