#include "model/calls/range-walk.h"

typedef struct {
    const TksRecording *recording;
    const TksScan *scan;
    TksRangeFunc func;
    gpointer data;
    const TksJob *job;
} Walk;

static gboolean visit(const Walk *walk, TksRange starts, const char *stage, GError **error)
{
    TksWide from = walk->scan->range.from;
    TksScan scan = *walk->scan;
    g_autoptr(TksCursor) cursor = NULL;

    scan.range = starts;
    scan.stage = stage;
    cursor = tks_cursor_new(walk->recording->profile, &scan, walk->job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));)
        if (record->time >= from || (tks_kind_is_span(record->kind) &&
                                     tks_span_range(walk->recording->catalog, record).to > from))
            walk->func(record, cursor, walk->data);
    return tks_cursor_check(cursor, error);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return (*(const TksTime *)a > *(const TksTime *)b) -
           (*(const TksTime *)a < *(const TksTime *)b);
}

static gboolean is_wanted(const TksStoredTrack *track, const TksScan *scan)
{
    if (track->kind != TKS_TRACK_CALLS && track->kind != TKS_TRACK_ASYNC &&
        track->kind != TKS_TRACK_STATE)
        return FALSE;
    return (!scan->lanes || scan->lanes[track->owner]) &&
           (track->kind != TKS_TRACK_STATE || !scan->events || scan->events[track->part]);
}

/* When the spans began that are under way as the range begins, in order. Each track's summary knows
 * its last one. Only the deepest row holds spans that overlap, so where the one above it is taken,
 * `*unbroken_from` moves back to that span. */
static GArray *find_earlier_starts(const Walk *walk, TksWide *unbroken_from, GError **error)
{
    const TksCatalog *catalog = walk->recording->catalog;
    const TksStoredTrack *stored = (const TksStoredTrack *)catalog->tracks->data;
    TksGrid grid = {.from = walk->scan->range.from, .n_bins = 1};
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GPtrArray) all_series = NULL;
    GArray *starts;

    for (guint32 i = 0; i < catalog->tracks->len && grid.from > catalog->first; i++)
        if (is_wanted(&stored[i], walk->scan))
            g_array_append_val(tracks, i);
    if (tracks->len > 0 && !(all_series = tks_profile_summarise(walk->recording->profile, &grid,
                                                                (gpointer)tracks->data, tracks->len,
                                                                walk->job, error)))
        return NULL;
    starts = g_array_new(FALSE, FALSE, sizeof(TksTime));
    for (guint i = 0; i < tracks->len; i++) {
        const TksStoredTrack *track = &stored[g_array_index(tracks, guint32, i)];
        const TksCell *before = &((TksSeries *)all_series->pdata[i])->before;

        if (before->count == 0 || (before->last_extent != TKS_EXTENT_OPEN &&
                                   (TksWide)before->last_start + before->last_extent <= grid.from))
            continue;
        g_array_append_val(starts, before->last_start);
        if (track->kind != TKS_TRACK_STATE && track->part == TKS_MAX_DEPTH - 1)
            *unbroken_from = MIN(*unbroken_from, before->last_start);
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

gboolean tks_range_walk(const TksRecording *recording, const TksScan *scan, TksRangeFunc func,
                        gpointer data, const TksJob *job, GError **error)
{
    Walk walk = {recording, scan, func, data, job};
    TksRange unbroken = scan->range;
    g_autoptr(GArray) starts = NULL;
    const TksTime *times;
    gsize n;

    if (unbroken.from >= unbroken.to || unbroken.from > recording->catalog->end)
        return TRUE;
    if (!(starts = find_earlier_starts(&walk, &unbroken.from, error)))
        return FALSE;
    times = (const TksTime *)starts->data;
    n = tks_times_lower_bound(times, starts->len, unbroken.from);
    for (gsize first = 0, next = 0; first < n; first = next) {
        while (next < n && share_chunks(recording->profile, times[first], times[next]))
            next++;
        if (!visit(&walk, (TksRange){times[first], (TksWide)times[next - 1] + 1}, NULL, error))
            return FALSE;
    }
    return visit(&walk, unbroken, scan->stage, error);
}
