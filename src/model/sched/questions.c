/* Answers a schedule's questions from its facts. */
#include "model/sched/schedule-private.h"

static gboolean is_wait(guint state)
{
    return state == TKS_THREAD_BLOCKED || state == TKS_THREAD_SLEEPING;
}

static TksFact infer_state(TksThreadState state, TksTime from, TksTime to)
{
    TksFact fact = tks_fact(from, to);

    fact.kind = (guint8)state;
    return fact;
}

/* An RTOS that names no CPU has one. */
static guint16 sole_cpu(const TksSchedule *schedule, guint32 lane)
{
    return tks_lane_is_linux(schedule->catalog, lane) ? TKS_NO_CPU
                                                      : tks_lane_first_cpu(schedule->catalog, lane);
}

static gboolean has_one_cpu(const TksSchedule *schedule, guint32 lane)
{
    guint next = tks_lane_first_cpu(schedule->catalog, lane) + 1u;

    return next >= schedule->cpus->len || tks_source_of_cpu(schedule->catalog, (guint16)next) !=
                                              tks_source_of_lane(schedule->catalog, lane);
}

/* It runs where its records are logged. */
static TksFact infer_running(TksSchedule *schedule, guint32 lane, TksStretch stretch, TksTime time)
{
    const TksFacts *cpus = tks_schedule_list(schedule, lane, TKS_LANE_CPUS);
    guint32 next = MAX(tks_facts_after(cpus, time), 1);
    TksFact state = infer_state(TKS_THREAD_RUNNING, stretch.from, stretch.to);

    if (next < cpus->count)
        state.stretch.to = MIN(state.stretch.to, cpus->items[next].stretch.from);
    state.cpu = cpus->count > 0 ? cpus->items[next - 1].cpu : sole_cpu(schedule, lane);
    return state;
}

/* Where no span gives the state, between `before` and `after`; either may be NULL. */
static TksFact infer_between(TksSchedule *schedule, guint32 lane, const TksFact *before,
                             const TksFact *after, TksTime time)
{
    TksStretch hole = {before ? before->stretch.to : G_MININT64,
                       after ? after->stretch.from : G_MAXINT64};
    const TksFact *wake;

    if (!before && (!after || after->kind == TKS_THREAD_PREEMPTED || is_wait(after->kind)))
        return infer_running(schedule, lane, hole, time);
    if (!before && after->kind == TKS_THREAD_READY)
        return infer_state(TKS_THREAD_SLEEPING, hole.from, hole.to);
    wake = tks_facts_latest(tks_schedule_list(schedule, lane, TKS_LANE_WAKES), hole.to);
    if (!after || after->kind != TKS_THREAD_RUNNING || !wake || wake->stretch.from < hole.from)
        return infer_state(TKS_THREAD_UNKNOWN, hole.from, hole.to);
    if (time >= wake->stretch.from)
        return infer_state(TKS_THREAD_READY, wake->stretch.from, hole.to);
    return infer_state(before ? TKS_THREAD_UNKNOWN : TKS_THREAD_SLEEPING, hole.from,
                       wake->stretch.from);
}

TksFact tks_schedule_state_at(TksSchedule *schedule, guint32 lane, TksTime time)
{
    const TksFacts *states = tks_schedule_of_lane(schedule, lane, TKS_LANE_STATES);
    guint32 next = tks_facts_after(states, time);
    const TksFact *before = next > 0 ? &states->items[next - 1] : NULL;
    const TksFact *after = next < states->count ? &states->items[next] : NULL;
    TksFact state;

    if (!before || before->stretch.to <= time)
        return infer_between(schedule, lane, before, after, time);
    state = *before;
    if (after)
        state.stretch.to = MIN(state.stretch.to, after->stretch.from);
    return state;
}

TksFact tks_schedule_on_cpu(TksSchedule *schedule, guint16 cpu, TksTime time)
{
    const TksFacts *threads = tks_schedule_of_cpu(schedule, cpu, TKS_CPU_THREADS);
    TksFact unknown = tks_fact(G_MININT64, G_MAXINT64);
    const TksFact *thread = tks_facts_at(threads, time, &unknown.stretch.to);

    if (thread)
        return *thread;
    /* Until its first switch, a CPU has the thread of its records. */
    if (!tks_facts_latest(threads, time))
        unknown.lane = tks_schedule_cpu(schedule, cpu)->first_lane;
    return unknown;
}

static guint16 cpu_of_running(const TksFact *state)
{
    return state && state->kind == TKS_THREAD_RUNNING ? state->cpu : TKS_NO_CPU;
}

static gboolean idles(TksSchedule *schedule, guint16 cpu, TksTime time, TksTime *until)
{
    TksFact thread = tks_schedule_on_cpu(schedule, cpu, time);

    *until = MIN(*until, thread.stretch.to);
    return thread.lane != TKS_NONE && tks_schedule_is_idle(schedule, thread.lane);
}

/* A preempted thread waits for the CPU that it lost, and a woken one for the CPU that it gets,
 * unless the kernel's events say on which it is queued. */
guint16 tks_schedule_awaited_cpu(TksSchedule *schedule, guint32 lane, const TksFact *state,
                                 TksTime time, TksTime *until)
{
    const TksFacts *states = tks_schedule_of_lane(schedule, lane, TKS_LANE_STATES);
    const TksFacts *queues = tks_schedule_list(schedule, lane, TKS_LANE_QUEUES);
    guint32 next = tks_facts_after(queues, time);
    guint16 gets = cpu_of_running(tks_facts_latest(states, state->stretch.to));
    guint16 cpu = TKS_NO_CPU;

    if (next < queues->count && queues->items[next].stretch.from <= state->stretch.to) {
        *until = MIN(*until, queues->items[next].stretch.from);
        cpu = (guint16)queues->items[next].value;
    }
    if (next > 0 && queues->items[next - 1].stretch.from >= state->stretch.from)
        cpu = queues->items[next - 1].cpu;
    if (cpu == TKS_NO_CPU && state->kind == TKS_THREAD_PREEMPTED) {
        TksFact last =
            tks_schedule_state_at(schedule, lane, MAX(state->stretch.from, G_MININT64 + 1) - 1);

        cpu = cpu_of_running(&last);
    }
    if (cpu == TKS_NO_CPU)
        return gets == TKS_NO_CPU && has_one_cpu(schedule, lane) ? sole_cpu(schedule, lane) : gets;
    /* It has moved on, in a migration that was not recorded. */
    return gets != TKS_NO_CPU && gets != cpu && idles(schedule, cpu, time, until) ? gets : cpu;
}

guint32 tks_schedule_link_target(const TksSchedule *schedule, guint32 lane, TksStretch stretch)
{
    const TksFacts *arrivals = &schedule->arrivals;

    for (guint32 i = tks_facts_after(arrivals, stretch.to);
         i-- > 0 && arrivals->items[i].stretch.from == stretch.to;)
        if (arrivals->items[i].lane == lane && arrivals->items[i].value == stretch.from)
            return arrivals->items[i].detail;
    return TKS_NONE;
}

TksPriority tks_schedule_priority(TksSchedule *schedule, guint32 lane, TksTime time)
{
    const TksFacts *priorities = tks_schedule_list(schedule, lane, TKS_LANE_PRIORITIES);

    if (priorities->count == 0)
        tks_schedule_of_lane(schedule, lane, TKS_LANE_STATES);
    return priorities->count > 0
               ? (TksPriority)priorities->items[MAX(tks_facts_after(priorities, time), 1) - 1].value
               : TKS_NO_PRIORITY;
}

static const TksFact *span_at(const TksFacts *facts, TksTime time)
{
    TksTime until = G_MAXINT64;

    return tks_facts_at(facts, time, &until);
}

/* A wake-up at the very tick at which a handler ends is the handler's. */
void tks_schedule_find_waker(TksSchedule *schedule, guint32 lane, const TksFact *ready,
                             TksWait *wait)
{
    TksTime just_before = MAX(wait->woken_at, G_MININT64 + 1) - 1;
    guint16 cpu = (guint16)ready->value;
    const TksFacts *handlers = tks_schedule_of_cpu(schedule, cpu, TKS_CPU_HANDLERS);
    const TksFact *handler = span_at(handlers, just_before);

    if (!handler)
        handler = span_at(handlers, wait->woken_at);
    wait->waker = TKS_WAKER_UNRECORDED;
    wait->waker_cpu = cpu;
    wait->waker_lane = ready->lane;
    if (ready->lane == TKS_NONE && (schedule->fields.waker.name == TKS_NONE || handler))
        wait->waker_lane = tks_schedule_on_cpu(schedule, cpu, just_before).lane;
    if (ready->flags & TKS_FACT_IS_TICK || ready->name != TKS_NONE)
        handler = ready;
    if (handler) {
        wait->handler = handler->name;
        wait->waker = handler->flags & TKS_FACT_IS_TICK                          ? TKS_WAKER_TIMER
                      : handler != ready && handler->kind == TKS_HANDLER_UNNAMED ? TKS_WAKER_UNNAMED
                                                                                 : TKS_WAKER_DEVICE;
    } else if (wait->waker_lane != TKS_NONE && wait->waker_lane != lane) {
        wait->waker =
            tks_schedule_is_idle(schedule, wait->waker_lane) ? TKS_WAKER_UNNAMED : TKS_WAKER_THREAD;
    }
}

/* On Linux a thread can be woken before it has left its CPU. It is then ready soon after. */
static void find_linux_waker(TksSchedule *schedule, guint32 lane, const TksFact *state,
                             gboolean ends_ready, TksWait *wait)
{
    const TksFact *wake =
        tks_facts_latest(tks_schedule_list(schedule, lane, TKS_LANE_WAKES), state->stretch.to);

    if (!wake)
        return;
    if (wake->stretch.from < state->stretch.from &&
        (!ends_ready ||
         wake->stretch.from <
             tks_schedule_state_at(schedule, lane, state->stretch.from - 1).stretch.from))
        return;
    wait->waker = wake->kind;
    wait->woken_at = MAX(wake->stretch.from, state->stretch.from);
    wait->waker_lane = wake->lane;
    wait->waker_cpu = wake->cpu;
    wait->handler = wake->name;
    /* Devices' handlers are traced and timers' are not, so it was a timer. */
    if (wake->kind == TKS_WAKER_UNNAMED && wake->flags & TKS_FACT_IS_TICK &&
        state->kind == TKS_THREAD_SLEEPING)
        wait->waker = TKS_WAKER_TIMER;
}

TksWait tks_schedule_wait(TksSchedule *schedule, guint32 lane, const TksFact *state)
{
    TksTime end = state->stretch.to;
    TksTime inside = MAX(state->stretch.from, MIN(schedule->asked_from, end - 1));
    const TksFacts *states = tks_schedule_of_lane(schedule, lane, TKS_LANE_STATES);
    const TksFact *ready = NULL;
    const TksFact *call = span_at(tks_schedule_list(schedule, lane, TKS_LANE_SYSCALLS), inside);
    const TksFact *stack =
        tks_facts_latest(tks_schedule_list(schedule, lane, TKS_LANE_STACKS), end);
    gboolean in_syscall = call != NULL;
    gboolean only_sleeps = (state->flags | (call ? call->flags : 0)) & TKS_FACT_ONLY_SLEEPS;
    TksWait wait = {
        TKS_WAKER_UNRECORDED, end,      TKS_NONE,    TKS_NO_CPU, TKS_NONE, TKS_NONE, TKS_NONE,
        state->name,          TKS_NONE, state->lane, FALSE};

    for (guint32 i = tks_facts_after(states, end); i-- > 0 && states->items[i].stretch.from == end;)
        if (states->items[i].kind == TKS_THREAD_READY)
            ready = &states->items[i];
    if (!call)
        call = span_at(tks_schedule_of_lane(schedule, lane, TKS_LANE_CALLS), inside);
    wait.call = call ? call->name : TKS_NONE;
    *(state->name == TKS_NONE ? &wait.function : &wait.object) = state->detail;
    if (stack && stack->stretch.from >= state->stretch.from)
        wait.function = stack->name;
    if (schedule->linux_events && tks_schedule_list(schedule, lane, TKS_LANE_WAKES)->count > 0)
        find_linux_waker(schedule, lane, state, ready != NULL, &wait);
    else if (ready &&
             !tks_source_is_ftrace(schedule->catalog, tks_source_of_lane(schedule->catalog, lane)))
        tks_schedule_find_waker(schedule, lane, ready, &wait);
    wait.timed_out = wait.waker == TKS_WAKER_TIMER && !only_sleeps &&
                     (in_syscall || wait.object_kind != TKS_NONE);
    if (only_sleeps)
        wait.waker = TKS_WAKER_TIMER;
    return wait;
}
