#include "import/trackers/sched.h"

#include "import/reader/reader.h"
#include "import/trackers/spans.h"

#include <stdbool.h>

enum {
    MAX_NESTED_INTERRUPTS = 256
};

typedef enum {
    END_SEEN,
    END_MISSED, /* it came earlier, in a switch that the recording lacks */
    END_CUT,
    END_OPEN,
    END_UNSURE, /* open, though its thread was seen elsewhere since */
} Ending;

typedef struct {
    TksTime time;
    guint64 order;
} Start;

typedef struct {
    TksThreadState state;     /* never TKS_THREAD_READY: the wait stays here until the next run */
    TksThreadState announced; /* the wait that it will enter at its out */
    Start since;
    Start ready;
    gint64 waker;
    gint64 priority;
    GString *wait_fields;  /* nullable */
    GString *ready_fields; /* nullable */
    guint16 cpu;           /* while running */
    guint16 waker_cpu;
    bool is_ready;
    bool has_priority;
    bool is_exiting;
} Thread;

typedef struct {
    guint32 lane; /* that runs, or TKS_NONE */
    Start since;
    guint32 interrupts; /* their lane, or TKS_NONE */
} Cpu;

struct TksSched {
    TksSink *sink;
    TksCatalog *catalog;
    GArray *threads; /* by lane */
    GArray *cpus;
    TksSpans *interrupts;
    gboolean trusts_blocks;
    guint32 events[TKS_N_THREAD_STATES]; /* TKS_NONE until they are used */
    guint32 waker_field;
    GString *fields;
};

static void clear_thread(gpointer thread)
{
    if (((Thread *)thread)->wait_fields)
        g_string_free(((Thread *)thread)->wait_fields, TRUE);
    if (((Thread *)thread)->ready_fields)
        g_string_free(((Thread *)thread)->ready_fields, TRUE);
}

TksSched *tks_sched_new(TksSink *sink)
{
    TksSched *sched = g_new0(TksSched, 1);

    sched->sink = sink;
    sched->catalog = sink->import->catalog;
    sched->threads = g_array_new(FALSE, TRUE, sizeof(Thread));
    g_array_set_clear_func(sched->threads, clear_thread);
    sched->cpus = g_array_new(FALSE, FALSE, sizeof(Cpu));
    sched->interrupts = tks_spans_new(sink, TKS_LOG_DERIVED, MAX_NESTED_INTERRUPTS);
    sched->fields = g_string_new(NULL);
    sched->waker_field = TKS_NONE;
    for (guint i = 0; i < TKS_N_THREAD_STATES; i++)
        sched->events[i] = TKS_NONE;
    return sched;
}

void tks_sched_free(TksSched *sched)
{
    g_array_unref(sched->threads);
    g_array_unref(sched->cpus);
    tks_spans_free(sched->interrupts);
    g_string_free(sched->fields, TRUE);
    g_free(sched);
}

static inline Thread *thread_at(const TksSched *sched, guint32 lane)
{
    if (lane >= sched->threads->len)
        g_array_set_size(sched->threads, lane + 1);
    return &g_array_index(sched->threads, Thread, lane);
}

static inline Cpu *cpu_at(const TksSched *sched, guint16 cpu)
{
    while (cpu >= sched->cpus->len)
        g_array_append_vals(sched->cpus, &(Cpu){.lane = TKS_NONE, .interrupts = TKS_NONE}, 1);
    return &g_array_index(sched->cpus, Cpu, cpu);
}

guint32 tks_sched_running(const TksSched *sched, guint16 cpu)
{
    return cpu < sched->cpus->len ? cpu_at(sched, cpu)->lane : TKS_NONE;
}

TksThreadState tks_sched_state(const TksSched *sched, guint32 lane)
{
    return thread_at(sched, lane)->state;
}

static inline gboolean is_waiting(const Thread *thread)
{
    return thread->state == TKS_THREAD_BLOCKED || thread->state == TKS_THREAD_SLEEPING;
}

static inline gboolean runs_on(const Thread *thread, guint16 cpu)
{
    return thread->state == TKS_THREAD_RUNNING && thread->cpu == cpu;
}

/* Events and fields enter the catalog when a state starts, so that finishing adds none. */
static inline Start start(TksSched *sched, TksThreadState state, TksTime time)
{
    if (sched->events[state] == TKS_NONE)
        sched->events[state] = tks_catalog_add_event(sched->catalog, tks_text(TKS_TOPIC_SCHED),
                                                     tks_text(tks_thread_state_name(state)));
    if (state == TKS_THREAD_READY && sched->waker_field == TKS_NONE)
        sched->waker_field = tks_catalog_add_field(sched->catalog, tks_text("waker"));
    return (Start){time, tks_import_next_order(sched->sink->import)};
}

static void add_number(const TksSched *sched, const char *name, gint64 number)
{
    TksValue value = tks_value_int(number);

    tks_fields_append(sched->fields, tks_catalog_add_field(sched->catalog, tks_text(name)), &value);
}

/* With the fields that have been gathered in `sched->fields`. */
static inline void write_state(const TksSched *sched, TksThreadState state, Start since,
                               const TksMoment *end, Ending ending)
{
    TksRecord record = {.time = since.time,
                        .event = sched->events[state],
                        .lane = end->lane,
                        .cpu = end->cpu,
                        .kind = TKS_KIND_OPEN_SPAN,
                        .layer = TKS_SPAN_LAYER_STATE};

    if (ending == END_CUT)
        add_number(sched, "cut", 1);
    if (ending < END_OPEN)
        tks_record_close(&record, MAX(end->time, since.time));
    tks_record_set_fields(&record, sched->fields);
    if (tks_sink_cut_at_gap(sched->sink, &record) || (ending != END_MISSED && ending != END_UNSURE))
        tks_sink_add(sched->sink, TKS_LOG_DERIVED, &record, since.order);
    else if (ending == END_MISSED)
        tks_notes_count(sched->sink->import->notes, "missing-switch", sched->sink->place,
                        _("A thread state was left out, because the switch that ended it is not "
                          "in the trace."));
    sched->fields->len = 0;
}

static inline void write_running(const TksSched *sched, guint16 index, TksTime time, Ending ending)
{
    const Cpu *cpu = cpu_at(sched, index);
    const Thread *thread = thread_at(sched, cpu->lane);

    if (thread->has_priority)
        add_number(sched, "priority", thread->priority);
    write_state(sched, TKS_THREAD_RUNNING, cpu->since, &(TksMoment){time, cpu->lane, index},
                ending);
}

/* All since the thread left its CPU: a preemption, or a wait and the time for which it was ready.
 */
static inline void write_off_cpu(const TksSched *sched, guint32 lane, TksTime time, Ending ending)
{
    const Thread *thread = thread_at(sched, lane);
    TksValue waker = tks_value_int(thread->waker);

    if (thread->state > TKS_THREAD_RUNNING) {
        if (thread->wait_fields && is_waiting(thread))
            g_string_append_len(sched->fields, thread->wait_fields->str,
                                (gssize)thread->wait_fields->len);
        write_state(sched, thread->state, thread->since,
                    &(TksMoment){thread->is_ready ? thread->ready.time : time, lane, TKS_NO_CPU},
                    thread->is_ready ? END_SEEN : ending);
    }
    if (!thread->is_ready)
        return;
    if (thread->ready_fields)
        g_string_append_len(sched->fields, thread->ready_fields->str,
                            (gssize)thread->ready_fields->len);
    if (thread->waker != TKS_NO_ID)
        tks_fields_append(sched->fields, sched->waker_field, &waker);
    if (thread->waker_cpu != TKS_NO_CPU)
        add_number(sched, "waker_cpu", thread->waker_cpu);
    write_state(sched, TKS_THREAD_READY, thread->ready, &(TksMoment){time, lane, TKS_NO_CPU},
                ending);
}

static inline void cancel_wait(Thread *thread)
{
    thread->announced = TKS_THREAD_UNKNOWN;
    if (thread->wait_fields)
        thread->wait_fields->len = 0;
}

static inline void end_off_cpu(TksSched *sched, guint32 lane, TksTime time, Ending ending)
{
    Thread *thread = thread_at(sched, lane);

    write_off_cpu(sched, lane, time, ending);
    if (thread->state > TKS_THREAD_RUNNING)
        cancel_wait(thread);
    thread->state = TKS_THREAD_UNKNOWN;
    thread->is_ready = false;
}

static inline void switch_out(TksSched *sched, const TksMoment *at, guint32 lane,
                              TksThreadState state)
{
    Cpu *cpu = cpu_at(sched, at->cpu);
    gboolean was_here = cpu->lane == lane;
    Thread *thread;

    if (cpu->lane != TKS_NONE)
        write_running(sched, at->cpu, at->time, was_here ? END_SEEN : END_MISSED);
    cpu->lane = TKS_NONE;
    if (lane == TKS_NONE)
        return;
    thread = thread_at(sched, lane);
    /* Within one tick of the clock, its switch in on another CPU may have come first. */
    if (was_here && thread->state == TKS_THREAD_RUNNING && thread->cpu != at->cpu)
        return;
    if (!was_here) {
        end_off_cpu(sched, lane, at->time, END_MISSED);
    } else if (thread->is_ready) {
        /* Likewise, it may have left that CPU and been woken. Only the wait is sure. */
        thread->is_ready = false;
        end_off_cpu(sched, lane, thread->ready.time, END_SEEN);
    }
    thread->state = TKS_THREAD_UNKNOWN;
    if (state != TKS_THREAD_UNKNOWN && !tks_catalog_lane(sched->catalog, lane)->is_idle) {
        thread->state = state;
        thread->since = start(sched, state, at->time);
    }
}

static inline void switch_in(TksSched *sched, const TksMoment *at, guint32 lane)
{
    Cpu *cpu = cpu_at(sched, at->cpu);
    Thread *thread = thread_at(sched, lane);

    end_off_cpu(sched, lane, at->time, END_SEEN);
    cancel_wait(thread);
    thread->state = TKS_THREAD_RUNNING;
    thread->cpu = at->cpu;
    thread->is_exiting = false;
    cpu->lane = lane;
    cpu->since = start(sched, TKS_THREAD_RUNNING, at->time);
}

static inline void make_ready(TksSched *sched, Thread *thread, TksTime time, guint32 waker,
                              guint16 waker_cpu)
{
    thread->is_ready = true;
    thread->ready = start(sched, TKS_THREAD_READY, time);
    thread->waker =
        waker == TKS_NONE ? TKS_NO_ID : tks_catalog_lane(sched->catalog, waker)->thread_id;
    thread->waker_cpu = waker_cpu;
    if (thread->ready_fields)
        thread->ready_fields->len = 0;
}

void tks_sched_switch(TksSched *sched, const TksMoment *at, guint32 previous, TksThreadState state,
                      guint32 next)
{
    switch_out(sched, at, previous, state);
    switch_in(sched, at, next);
}

void tks_sched_wake(TksSched *sched, const TksMoment *at, guint32 woken)
{
    Thread *thread = thread_at(sched, woken);

    if (is_waiting(thread) && !thread->is_ready)
        make_ready(sched, thread, at->time, at->lane, TKS_NO_CPU);
}

void tks_sched_describe_wait(TksSched *sched, guint32 lane, const char *name, TksValue value)
{
    Thread *thread = thread_at(sched, lane);

    if (!thread->wait_fields)
        thread->wait_fields = g_string_new(NULL);
    tks_add_field_once(sched->catalog, thread->wait_fields, tks_text(name), value);
}

void tks_sched_exit(TksSched *sched, guint32 lane, TksTime time)
{
    Thread *thread = thread_at(sched, lane);

    thread->is_exiting = true;
    if (thread->state == TKS_THREAD_RUNNING)
        return;
    thread->is_ready = false; /* it never ran, so this is no latency */
    end_off_cpu(sched, lane, time, END_SEEN);
}

void tks_sched_trust_blocks(TksSched *sched)
{
    sched->trusts_blocks = TRUE;
}

void tks_sched_out(TksSched *sched, const TksMoment *at)
{
    guint32 running = tks_sched_running(sched, at->cpu);
    guint32 lane = running != TKS_NONE ? running : at->lane;
    const Thread *thread;

    if (lane == TKS_NONE)
        return;
    thread = thread_at(sched, lane);
    if (running == TKS_NONE && thread->state != TKS_THREAD_UNKNOWN)
        return;
    switch_out(sched, at, lane,
               thread->is_exiting  ? TKS_THREAD_UNKNOWN
               : thread->announced ? thread->announced
                                   : TKS_THREAD_PREEMPTED);
}

void tks_sched_in(TksSched *sched, const TksMoment *at)
{
    if (tks_sched_running(sched, at->cpu) == at->lane)
        return;
    tks_sched_out(sched, &(TksMoment){at->time, TKS_NONE, at->cpu});
    switch_in(sched, at, at->lane);
}

static void take_for_sleeping(TksSched *sched, Thread *thread)
{
    start(sched, TKS_THREAD_SLEEPING, thread->since.time);
    thread->state = TKS_THREAD_SLEEPING;
}

/* FALSE if it is no wake-up. */
static gboolean wake_task(TksSched *sched, const TksMoment *at, guint32 waker)
{
    Thread *thread = thread_at(sched, at->lane);

    if (thread->state <= TKS_THREAD_RUNNING)
        cancel_wait(thread);
    if (thread->state == TKS_THREAD_RUNNING ||
        tks_catalog_lane(sched->catalog, at->lane)->is_idle ||
        (sched->trusts_blocks && (thread->is_ready || thread->state == TKS_THREAD_PREEMPTED)))
        return FALSE;
    if (thread->state == TKS_THREAD_PREEMPTED)
        take_for_sleeping(sched, thread);
    make_ready(sched, thread, at->time, waker, at->cpu);
    return TRUE;
}

void tks_sched_ready(TksSched *sched, const TksMoment *at)
{
    wake_task(sched, at, tks_sched_running(sched, at->cpu));
}

void tks_sched_ready_by(TksSched *sched, const TksMoment *at, const char *name, TksValue value)
{
    Thread *thread = thread_at(sched, at->lane);

    if (!wake_task(sched, at, TKS_NONE))
        return;
    if (!thread->ready_fields)
        thread->ready_fields = g_string_new(NULL);
    tks_add_field_once(sched->catalog, thread->ready_fields, tks_text(name), value);
}

void tks_sched_block(TksSched *sched, const TksMoment *at, TksThreadState wait)
{
    Thread *thread = thread_at(sched, at->lane);

    thread->is_ready = false;
    if (thread->state <= TKS_THREAD_RUNNING) {
        thread->announced = wait;
    } else if (thread->state == TKS_THREAD_PREEMPTED && !sched->trusts_blocks) {
        take_for_sleeping(sched, thread);
    } else if (thread->state == TKS_THREAD_PREEMPTED) {
        write_off_cpu(sched, at->lane, at->time, END_SEEN);
        thread->state = wait;
        thread->since = start(sched, wait, at->time);
    }
}

void tks_sched_set_priority(TksSched *sched, guint32 lane, gint64 priority)
{
    thread_at(sched, lane)->has_priority = true;
    thread_at(sched, lane)->priority = priority;
}

void tks_sched_enter_irq(TksSched *sched, TksTime time, guint16 cpu, gint64 number, TksText name)
{
    guint32 *lane = &cpu_at(sched, cpu)->interrupts;
    char digits[TKS_WIDE_TEXT_SIZE];
    TksRecord record;

    if (*lane == TKS_NONE) {
        g_autofree char *key = g_strdup_printf("interrupts (cpu %u)", cpu);

        *lane = tks_catalog_add_lane(sched->catalog, tks_text(cpu == 0 ? "interrupts" : key));
    }
    if (number != TKS_NO_ID)
        add_number(sched, "irq", number);
    if (name.length > 0)
        tks_add_field_once(sched->catalog, sched->fields, tks_text("name"), tks_value_text(name));
    else
        name = tks_text(number != TKS_NO_ID ? tks_wide_to_text(number, digits) : "handler");
    record = tks_open_span(time, tks_catalog_add_event(sched->catalog, tks_text("irq"), name),
                           *lane, TKS_SPAN_LAYER_CALLS);
    record.cpu = cpu;
    tks_record_set_fields(&record, sched->fields);
    tks_spans_begin(sched->interrupts, &record, tks_text(""),
                    tks_import_next_order(sched->sink->import));
    sched->fields->len = 0;
}

void tks_sched_exit_irq(TksSched *sched, TksTime time, guint16 cpu)
{
    guint32 lane = cpu_at(sched, cpu)->interrupts;
    TksOpenSpan *span = lane == TKS_NONE ? NULL : tks_spans_innermost(sched->interrupts, lane);

    if (span)
        tks_spans_end(sched->interrupts, span, &(TksRecord){.time = time});
    else
        tks_notes_count(sched->sink->import->notes, "unmatched-end", sched->sink->place,
                        _("An interrupt ends whose start is not in the recording."));
}

gboolean tks_sched_is_in_irq(const TksSched *sched, guint16 cpu)
{
    guint32 lane = cpu_at(sched, cpu)->interrupts;

    return lane != TKS_NONE && tks_spans_innermost(sched->interrupts, lane);
}

void tks_sched_cut(TksSched *sched, guint16 cpu, TksTime time)
{
    for (guint i = 0; i < sched->cpus->len; i++) {
        Cpu *lost = cpu_at(sched, (guint16)i);

        if (cpu != TKS_NO_CPU && cpu != i)
            continue;
        if (lost->lane != TKS_NONE)
            write_running(sched, (guint16)i, time, END_CUT);
        if (lost->interrupts != TKS_NONE)
            tks_spans_cut(sched->interrupts, lost->interrupts, time);
        lost->lane = TKS_NONE;
    }
    for (guint32 lane = 0; lane < sched->threads->len; lane++) {
        Thread *thread = thread_at(sched, lane);

        if (thread->state == TKS_THREAD_RUNNING && tks_sched_running(sched, thread->cpu) == lane)
            continue;
        end_off_cpu(sched, lane, time, END_CUT);
        cancel_wait(thread);
    }
}

void tks_sched_finish(const TksSched *sched)
{
    for (guint i = 0; i < sched->cpus->len; i++) {
        guint32 lane = tks_sched_running(sched, (guint16)i);

        if (lane != TKS_NONE)
            write_running(sched, (guint16)i, 0,
                          runs_on(thread_at(sched, lane), (guint16)i) ? END_OPEN : END_UNSURE);
    }
    for (guint32 lane = 0; lane < sched->threads->len; lane++)
        write_off_cpu(sched, lane, 0, END_OPEN);
    tks_spans_finish(sched->interrupts);
}
