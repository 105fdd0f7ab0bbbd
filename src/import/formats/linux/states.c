#include "import/formats/linux/states.h"

typedef enum {
    STATE_UNKNOWN,
    STATE_RUNNING,
    STATE_READY,
    STATE_PREEMPTED,
    STATE_BLOCKED,
    STATE_SLEEPING,
    N_STATES,
} State;

/* A thread's time off the CPUs, or a CPU's time with one thread. */
typedef struct {
    TksBegun begun;
    State state;
    guint16 cpu;  /* while running */
    gint64 waker; /* while ready */
} Stay;

struct TksStates {
    TksSpans *spans;
    TksCatalog *catalog;
    GArray *threads; /* Stay by lane */
    GArray *cpus;    /* Stay by CPU */
    guint32 events[N_STATES];
    guint32 waker_field;
    GString *fields;
};

TksLeave tks_leave_from_letters(TksText letters)
{
    switch (letters.length > 0 ? letters.data[0] : 'S') {
    case 'R':
        return TKS_LEAVE_RUNNABLE;
    case 'D':
        return TKS_LEAVE_BLOCKED;
    case 'X':
    case 'Z':
        return TKS_LEAVE_DEAD;
    default:
        return TKS_LEAVE_SLEEPING;
    }
}

TksLeave tks_leave_from_bits(const TksCatalog *catalog, guint64 state, const char *letters)
{
    guint64 named = state & catalog->task_state_mask;

    return named ? tks_leave_from_letters((TksText){&letters[__builtin_ctzll(named)], 1})
                 : TKS_LEAVE_RUNNABLE;
}

TksStates *tks_states_new(TksSpans *spans)
{
    TksStates *states = g_new0(TksStates, 1);

    states->spans = spans;
    states->catalog = spans->import->catalog;
    states->threads = g_array_new(FALSE, TRUE, sizeof(Stay));
    states->cpus = g_array_new(FALSE, TRUE, sizeof(Stay));
    states->waker_field = TKS_NONE;
    states->fields = g_string_new(NULL);
    for (guint i = 0; i < N_STATES; i++)
        states->events[i] = TKS_NONE;
    return states;
}

void tks_states_free(TksStates *states)
{
    g_array_unref(states->threads);
    g_array_unref(states->cpus);
    g_string_free(states->fields, TRUE);
    g_free(states);
}

static inline Stay *stay_at(GArray *stays, guint index)
{
    if (index >= stays->len)
        g_array_set_size(stays, index + 1);
    return &g_array_index(stays, Stay, index);
}

static inline void begin(TksStates *states, Stay *stay, State state, TksTime time, guint32 lane)
{
    static const char *const names[N_STATES] = {NULL,        "running", "ready",
                                                "preempted", "blocked", "sleeping"};

    if (states->events[state] == TKS_NONE)
        states->events[state] =
            tks_catalog_add_event(states->catalog, tks_text("sched"), tks_text(names[state]));
    stay->begun =
        tks_spans_begin(states->spans, &(TksMoment){time, lane, TKS_NO_CPU}, states->events[state]);
    stay->state = state;
}

static inline TksRecord record_of(TksStates *states, const Stay *stay)
{
    TksRecord record = tks_begun_record(&stay->begun, TKS_SPAN_LAYER_STATE);

    if (stay->state == STATE_RUNNING)
        record.cpu = stay->cpu;
    if (stay->state == STATE_READY) {
        TksValue waker = tks_value_int(stay->waker);

        if (states->waker_field == TKS_NONE)
            states->waker_field = tks_catalog_add_field(states->catalog, tks_text("waker"));
        tks_fields_append(g_string_truncate(states->fields, 0), states->waker_field, &waker);
        tks_record_set_fields(&record, states->fields);
    }
    return record;
}

/* Unless `is_seen`, it ended at some time before, in a switch that the trace lacks. */
static void end(TksStates *states, const Stay *stay, TksTime time, gboolean is_seen)
{
    TksRecord record = record_of(states, stay);

    tks_record_close(&record, time);
    if (tks_spans_cut_at_gap(states->spans, &record) || is_seen)
        tks_spans_add(states->spans, &record, stay->begun.order);
    else
        tks_notes_count(states->spans->import->notes, "missing-switch", states->spans->place,
                        _("A thread state was left out, because the switch that ended it is not "
                          "in the trace."));
}

static inline gboolean is_off_cpu(const Stay *thread)
{
    return thread->state > STATE_RUNNING;
}

static void switch_out(TksStates *states, const TksMoment *at, const Stay *cpu, guint32 lane,
                       TksLeave leave)
{
    static const State after[] = {STATE_PREEMPTED, STATE_BLOCKED, STATE_SLEEPING};
    Stay *thread = stay_at(states->threads, lane);
    gboolean was_here = cpu->state == STATE_RUNNING && cpu->begun.lane == lane;

    if (cpu->state == STATE_RUNNING)
        end(states, cpu, at->time, was_here);
    /* Within one tick of the clock, its switch in on another CPU may have come first. */
    if (was_here && thread->state == STATE_RUNNING && thread->cpu != at->cpu)
        return;
    if (is_off_cpu(thread) && !was_here)
        end(states, thread, at->time, FALSE);
    thread->state = STATE_UNKNOWN;
    if (leave != TKS_LEAVE_DEAD && !tks_catalog_lane(states->catalog, lane)->is_idle)
        begin(states, thread, after[leave], at->time, lane);
}

void tks_states_switch(TksStates *states, const TksMoment *at, guint32 previous, TksLeave leave,
                       guint32 next)
{
    Stay *cpu = stay_at(states->cpus, at->cpu);
    Stay *thread;

    switch_out(states, at, cpu, previous, leave);
    thread = stay_at(states->threads, next);
    if (is_off_cpu(thread))
        end(states, thread, at->time, TRUE);
    thread->state = STATE_RUNNING;
    thread->cpu = cpu->cpu = at->cpu;
    begin(states, cpu, STATE_RUNNING, at->time, next);
}

void tks_states_wake(TksStates *states, const TksMoment *at, guint32 woken)
{
    Stay *thread = stay_at(states->threads, woken);

    if (thread->state != STATE_BLOCKED && thread->state != STATE_SLEEPING)
        return;
    end(states, thread, at->time, TRUE);
    begin(states, thread, STATE_READY, at->time, woken);
    thread->waker = tks_catalog_lane(states->catalog, at->lane)->thread_id;
}

static void leave_open(TksStates *states, const Stay *stay, gboolean lasts)
{
    TksRecord record = record_of(states, stay);

    if (tks_spans_cut_at_gap(states->spans, &record) || lasts)
        tks_spans_add(states->spans, &record, stay->begun.order);
}

void tks_states_finish(TksStates *states)
{
    for (guint i = 0; i < states->cpus->len; i++) {
        const Stay *cpu = stay_at(states->cpus, i);
        const Stay *thread = stay_at(states->threads, cpu->begun.lane);

        if (cpu->state == STATE_RUNNING)
            leave_open(states, cpu, thread->state == STATE_RUNNING && thread->cpu == i);
    }
    for (guint i = 0; i < states->threads->len; i++)
        if (is_off_cpu(stay_at(states->threads, i)))
            leave_open(states, stay_at(states->threads, i), TRUE);
}
