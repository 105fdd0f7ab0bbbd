/* Finds the spans that began before a schedule's scan. A span is stored at its start, which may lie
 * any way back; its track's tiles know the last one before a time without a scan. */
#include "model/sched/schedule-private.h"

static void want_track(const TksSchedule *schedule, GArray *tracks, TksTrackKind kind,
                       guint32 owner, guint32 part)
{
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        guint32 track = tks_catalog_find_track(
            schedule->catalog, (TksStoredTrack){(guint8)kind, (guint8)log, owner, part, 0});

        if (track != TKS_NONE)
            g_array_append_val(tracks, track);
    }
}

static void want_calls(const TksSchedule *schedule, GArray *tracks, guint32 lane)
{
    for (guint depth = 0; depth <= TKS_MAX_DEPTH; depth++)
        want_track(schedule, tracks, TKS_TRACK_CALLS, lane, depth);
}

static void want_states(const TksSchedule *schedule, GArray *tracks, guint32 lane,
                        TksThreadState last)
{
    for (guint32 event = 0; event < schedule->catalog->events->len; event++)
        if (schedule->uses[event] <= last)
            want_track(schedule, tracks, TKS_TRACK_STATE, lane, event);
}

static int compare_outer_first(gconstpointer a, gconstpointer b)
{
    const TksStretch *x = &((const TksFact *)a)->stretch;
    const TksStretch *y = &((const TksFact *)b)->stretch;

    return x->from != y->from ? (x->from < y->from ? -1 : 1) : (x->to < y->to) - (x->to > y->to);
}

/* A TksFact with the lane, the event and the CPU of each track's last span, in order. */
static GArray *find_last_spans(TksSchedule *schedule, GArray *tracks)
{
    TksGrid grid = {.from = schedule->scan_start, .n_bins = 1};
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(TksFact));
    g_autoptr(GPtrArray) all_series = NULL;

    if (tracks->len == 0 || schedule->failure || schedule->scan_start <= schedule->catalog->first)
        return spans;
    all_series = tks_profile_summarise(schedule->recording->profile, &grid, (gpointer)tracks->data,
                                       tracks->len, schedule->job, &schedule->failure);
    for (guint i = 0; all_series && i < all_series->len; i++) {
        const TksCell *cell = &((const TksSeries *)all_series->pdata[i])->before;
        const TksStoredTrack *track = &g_array_index(schedule->catalog->tracks, TksStoredTrack,
                                                     g_array_index(tracks, guint32, i));
        TksWide end = (TksWide)cell->last_start + cell->last_extent;
        TksFact span = tks_fact(cell->last_start,
                                cell->last_extent < 0 ? G_MAXINT64 : (TksTime)MIN(end, G_MAXINT64));

        span.lane = track->kind == TKS_TRACK_CPU ? cell->last_label : track->owner;
        if (track->kind == TKS_TRACK_CALLS)
            span.event = cell->last_label;
        else if (track->kind == TKS_TRACK_STATE)
            span.event = track->part;
        if (track->kind != TKS_TRACK_CALLS)
            span.cpu = (guint16)(track->kind == TKS_TRACK_CPU ? track->owner : cell->last_label);
        /* The labels come from the file. */
        if (cell->count > 0 && span.lane < schedule->catalog->lanes->len &&
            (track->kind == TKS_TRACK_CPU || span.event < schedule->catalog->events->len))
            g_array_append_val(spans, span);
    }
    g_array_sort(spans, compare_outer_first);
    return spans;
}

typedef TksFact (*ReadFunc)(TksSchedule *schedule, const TksRecord *record);

/* Tiles have no fields, so this reads the span's own record. */
static void read_in_full(TksSchedule *schedule, TksFact *span, ReadFunc read)
{
    TksScan scan = {{span->stretch.from, (TksWide)span->stretch.from + 1},
                    .with_derived = TRUE,
                    .with_fields = TRUE};
    g_autoptr(TksCursor) cursor =
        tks_cursor_new(schedule->recording->profile, &scan, schedule->job);
    TksFact wanted = *span;

    for (const TksRecord *record; (record = tks_cursor_next(cursor));)
        if (record->lane == wanted.lane && record->event == wanted.event &&
            tks_kind_is_span(record->kind) && tks_span_end(record) == wanted.stretch.to)
            *span = read(schedule, record);
    if (!schedule->failure)
        tks_cursor_check(cursor, &schedule->failure);
}

void tks_schedule_add_earlier_handlers(TksSchedule *schedule)
{
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) spans = NULL;

    for (guint32 lane = 0; lane < schedule->catalog->lanes->len; lane++)
        if (schedule->lane_flags[lane] & TKS_LANE_HAS_HANDLERS)
            want_calls(schedule, tracks, lane);
    spans = find_last_spans(schedule, tracks);
    for (guint i = 0; i < spans->len; i++) {
        TksFact span = g_array_index(spans, TksFact, i);

        if (schedule->uses[span.event] != TKS_USE_HANDLER || span.stretch.to < schedule->scan_start)
            continue;
        read_in_full(schedule, &span, tks_schedule_read_handler);
        if (span.name != TKS_NONE)
            tks_facts_nest(&tks_schedule_cpu(schedule, span.cpu)->lists[TKS_CPU_HANDLERS], &span);
    }
}

/* The last of each state, since a wait for a CPU is for the one that the thread last ran on. */
static void add_earlier_states(TksSchedule *schedule, guint32 lane, TksFacts *states)
{
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) spans = NULL;

    want_states(schedule, tracks, lane, TKS_N_THREAD_STATES - 1);
    spans = find_last_spans(schedule, tracks);
    for (guint i = 0; i < spans->len; i++) {
        TksFact *span = &g_array_index(spans, TksFact, i);

        span->kind = schedule->uses[span->event];
        span->value = span->kind == TKS_THREAD_RUNNING
                          ? TKS_NO_PRIORITY
                          : tks_lane_first_cpu(schedule->catalog, lane);
        if (schedule->has_state_fields && (i + 1 == spans->len || span->kind == TKS_THREAD_RUNNING))
            read_in_full(schedule, span, tks_schedule_read_state);
        else
            span->lane = TKS_NONE;
        if (span->kind == TKS_THREAD_RUNNING && span->value != TKS_NO_PRIORITY)
            tks_facts_prepend(tks_schedule_list(schedule, lane, TKS_LANE_PRIORITIES), span, 1,
                              FALSE);
    }
    tks_facts_prepend(states, (gpointer)spans->data, spans->len, FALSE);
}

static void add_earlier_calls(TksSchedule *schedule, guint32 lane, TksFacts *calls)
{
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) spans = NULL;
    guint n = 0;

    want_calls(schedule, tracks, lane);
    spans = find_last_spans(schedule, tracks);
    for (guint i = 0; i < spans->len; i++) {
        TksFact span = g_array_index(spans, TksFact, i);

        span.name = tks_schedule_event_name(schedule, span.event);
        if (schedule->uses[span.event] == TKS_USE_OWN && span.stretch.to > schedule->scan_start)
            g_array_index(spans, TksFact, n++) = span;
    }
    tks_facts_prepend(calls, (gpointer)spans->data, n, TRUE);
}

/* Whether a list of spans that follow one another covers all that can be asked about. */
static gboolean reaches_back(const TksSchedule *schedule, const TksFacts *facts)
{
    return facts->count > 0 && facts->items[0].stretch.from < schedule->asked_from;
}

const TksFacts *tks_schedule_of_lane(TksSchedule *schedule, guint32 lane, TksLaneList list)
{
    TksLaneFacts *facts = tks_schedule_lane(schedule, lane);

    if (list == TKS_LANE_STATES && !facts->has_earlier_states &&
        !reaches_back(schedule, &facts->lists[list]) && tks_schedule_has_states(schedule, lane)) {
        facts->has_earlier_states = TRUE;
        add_earlier_states(schedule, lane, &facts->lists[list]);
    }
    if (list == TKS_LANE_CALLS && !facts->has_earlier_calls &&
        schedule->lane_flags[lane] & TKS_LANE_HAS_CALLS) {
        facts->has_earlier_calls = TRUE;
        add_earlier_calls(schedule, lane, &facts->lists[list]);
    }
    return &facts->lists[list];
}

/* A CPU's track leaves out its idle thread. */
static void add_earlier_thread(TksSchedule *schedule, guint16 cpu, TksFacts *threads)
{
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) spans = NULL;

    want_track(schedule, tracks, TKS_TRACK_CPU, cpu, 0);
    for (guint32 lane = 0; lane < schedule->catalog->lanes->len; lane++)
        if (tks_catalog_lane(schedule->catalog, lane)->is_idle)
            want_states(schedule, tracks, lane, TKS_THREAD_RUNNING);
    spans = find_last_spans(schedule, tracks);
    for (guint i = spans->len; i-- > 0;) {
        if (g_array_index(spans, TksFact, i).cpu == cpu) {
            tks_facts_prepend(threads, &g_array_index(spans, TksFact, i), 1, FALSE);
            return;
        }
    }
}

const TksFacts *tks_schedule_of_cpu(TksSchedule *schedule, guint16 cpu, TksCpuList list)
{
    TksCpuFacts *facts = tks_schedule_cpu(schedule, cpu);

    if (list == TKS_CPU_THREADS && !facts->has_earlier_threads &&
        !reaches_back(schedule, &facts->lists[list])) {
        facts->has_earlier_threads = TRUE;
        add_earlier_thread(schedule, cpu, &facts->lists[list]);
    }
    return &facts->lists[list];
}
