#include "model/explain/thread-states.h"

#include "store/read/cursor.h"

static TksPhase *phase_at(GArray *phases, guint index)
{
    return &g_array_index(phases, TksPhase, index);
}

static TksPhase phase_of(const TksCatalog *catalog, const TksRecord *record)
{
    const char *name = tks_catalog_event(catalog, record->event)->name;
    TksPhaseKind kind = record->cpu != TKS_NO_CPU ? TKS_PHASE_RUNNING
                        : g_str_equal(name, "ready") || g_str_equal(name, "preempted")
                            ? TKS_PHASE_RUNNABLE
                            : TKS_PHASE_WAITING;

    return (TksPhase){{record->time, tks_span_end(record)}, kind, record->event, record->cpu};
}

/* A state is stored at its start, so the one that is under way lies some way back. */
static TksTime look_back(const TksProfile *profile, TksTime start)
{
    GArray *chunks = tks_profile_catalog(profile)->chunks[TKS_LOG_DERIVED];
    guint number = tks_profile_find_chunk(profile, TKS_LOG_DERIVED, start);

    if (chunks->len == 0)
        return start;
    return MIN(start, g_array_index(chunks, TksChunkBounds, MAX(number, 1) - 1).first);
}

static GArray *read_states(const TksRecording *recording, const TksInterval *interval,
                           const TksJob *job, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autofree guint8 *lanes = g_new0(guint8, catalog->lanes->len);
    g_autofree guint8 *events = g_new0(guint8, catalog->events->len);
    TksRange range = {look_back(recording->profile, interval->start), (TksWide)interval->end + 1};
    TksScan scan = {range, events, lanes, .with_derived = TRUE};
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(TksPhase));
    g_autoptr(TksCursor) cursor = NULL;

    lanes[interval->lane] = 1;
    for (guint i = 0; i < catalog->events->len; i++)
        events[i] = tks_catalog_event(catalog, i)->counts[TKS_LOG_DERIVED] > 0;
    cursor = tks_cursor_new(recording->profile, &scan, job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        TksPhase phase;

        if (!tks_kind_is_span(record->kind) || record->layer != TKS_SPAN_LAYER_STATE ||
            tks_span_end(record) < interval->start)
            continue;
        phase = phase_of(catalog, record);
        g_array_append_val(states, phase);
    }
    return tks_cursor_check(cursor, error) ? g_steal_pointer(&states) : NULL;
}

/* A preempted thread waits for the CPU that it lost, and a woken one for the CPU that it gets. */
static guint16 find_awaited_cpu(GArray *states, guint index, const TksInterval *interval)
{
    if (index > 0 && phase_at(states, index - 1)->kind == TKS_PHASE_RUNNING)
        return phase_at(states, index - 1)->cpu;
    if (index + 1 < states->len && phase_at(states, index + 1)->kind == TKS_PHASE_RUNNING)
        return phase_at(states, index + 1)->cpu;
    return interval->cpu;
}

static void add_phase(GArray *phases, TksPhase phase, TksTime from, TksTime to)
{
    phase.stretch = (TksStretch){from, to};
    if (from < to)
        g_array_append_val(phases, phase);
}

GArray *tks_read_phases(const TksPairPlan *plan, const TksInterval *interval, const TksJob *job,
                        GError **error)
{
    g_autoptr(GArray) states = read_states(plan->recording, interval, job, error);
    TksPhase unknown = {
        .kind = plan->ends_at_switch_in ? TKS_PHASE_RUNNABLE : TKS_PHASE_RUNNING,
        .event = TKS_NONE,
        .cpu = interval->cpu,
    };
    TksTime now = interval->start;
    GArray *phases;

    if (!states)
        return NULL;
    phases = g_array_new(FALSE, FALSE, sizeof(TksPhase));
    for (guint i = 0; i < states->len; i++) {
        TksPhase phase = *phase_at(states, i);
        TksStretch inside = tks_stretch_overlap(phase.stretch, (TksStretch){now, interval->end});
        TksPhase before = unknown;

        if (inside.from > inside.to)
            continue;
        if (phase.kind == TKS_PHASE_RUNNABLE)
            phase.cpu = find_awaited_cpu(states, i, interval);
        /* Only a thread that waited is woken, however long ago it began to wait. */
        if (phase.kind == TKS_PHASE_RUNNABLE &&
            g_str_equal(tks_catalog_event(plan->recording->catalog, phase.event)->name, "ready"))
            before.kind = TKS_PHASE_WAITING;
        add_phase(phases, before, now, inside.from);
        add_phase(phases, phase, inside.from, inside.to);
        now = inside.to;
    }
    add_phase(phases, unknown, now, interval->end);
    return phases;
}
