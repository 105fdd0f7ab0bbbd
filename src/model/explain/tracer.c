#include "model/explain/tracer.h"

#include "model/explain/bursts.h"
#include "model/recording/gaps.h"

enum {
    MAX_DEPTH = 32,
    STATES_TO_ARRIVAL = 8,
};

struct TksTracer {
    const TksPairPlan *plan;
    TksInterner *labels;
    TksSchedule *schedule;
    TksGapIndex *gaps;
    TksBurstFinder bursts;
    TksIntMap vias; /* by the nearer threads' number and the next name */
    gboolean measures_flows;
    TksInterval interval;
    TksPath *path;
};

/* One thread's part of the path. */
typedef struct {
    TksTracer *tracer;
    guint32 lane;
    guint32 hop;
    guint depth;
    TksBursts bursts;
} Walk;

TksTracer *tks_tracer_new(const TksPairPlan *plan, TksInterner *labels, const TksJob *job)
{
    TksTracer *tracer = g_new0(TksTracer, 1);

    tracer->plan = tracer->bursts.plan = plan;
    tracer->labels = labels;
    tracer->schedule = tks_schedule_new(plan->recording, labels, job);
    tracer->gaps = tks_gap_index_new(plan->recording->catalog,
                                     plan->recording->threads_migrate && !plan->key_is_cpu);
    for (guint32 i = 0; i < plan->recording->catalog->events->len; i++)
        tracer->measures_flows |=
            plan->event_roles[i] && plan->subject == TKS_SUBJECT_SPAN &&
            g_str_equal(tks_catalog_event(plan->recording->catalog, i)->topic, "flow");
    return tracer;
}

void tks_tracer_free(TksTracer *tracer)
{
    tks_schedule_free(tracer->schedule);
    tks_gap_index_free(tracer->gaps);
    tks_int_map_clear(&tracer->bursts.stream_of);
    tks_int_map_clear(&tracer->vias);
    g_free(tracer);
}

TksSchedule *tks_tracer_schedule(const TksTracer *tracer)
{
    return tracer->schedule;
}

/* A stretch that is named after the walk's own thread. */
static TksPathStretch own_stretch(const Walk *walk, TksPathKind kind, TksTime from, TksTime to)
{
    return (TksPathStretch){
        .stretch = {from, to},
        .kind = kind,
        .name = tks_schedule_thread_name(walk->tracer->schedule, walk->lane),
        .within = TKS_NONE,
        .hop = walk->hop,
        .lane = walk->lane,
        .event = TKS_NONE,
        .cpu = TKS_NO_CPU,
    };
}

static void add(const Walk *walk, const TksPathStretch *next)
{
    GArray *stretches = walk->tracer->path->stretches;
    TksPathStretch *last =
        stretches->len > 0 ? &g_array_index(stretches, TksPathStretch, stretches->len - 1) : NULL;

    if (next->stretch.from >= next->stretch.to)
        return;
    if (last && last->kind == next->kind && last->detail == next->detail &&
        last->name == next->name && last->within == next->within && last->hop == next->hop &&
        last->lane == next->lane && last->cpu == next->cpu)
        last->stretch.to = next->stretch.to;
    else
        g_array_append_vals(stretches, next, 1);
}

static void add_unknown(const Walk *walk, TksDetail why, TksTime from, TksTime to)
{
    TksPathStretch unknown = own_stretch(walk, TKS_PATH_UNKNOWN, from, to);

    unknown.detail = why;
    add(walk, &unknown);
}

static void add_absence(const Walk *walk, TksPart part, const TksFact *by, TksTime from, TksTime to)
{
    TksAbsence absence = {part, *by, {from, to}};

    if (walk->hop == 0 && from < to)
        g_array_append_val(walk->tracer->path->absences, absence);
}

static const TksFact *find_handler(const Walk *walk, guint16 cpu, TksTime time, TksTime *until)
{
    return cpu == TKS_NO_CPU
               ? NULL
               : tks_facts_at(tks_schedule_of_cpu(walk->tracer->schedule, cpu, TKS_CPU_HANDLERS),
                              time, until);
}

static void add_handler(const Walk *walk, const TksFact *handler, TksTime from, TksTime to)
{
    TksPathStretch taken = own_stretch(walk, TKS_PATH_INTERRUPT, from, to);

    taken.detail = handler->kind == TKS_HANDLER_UNNAMED ? TKS_DETAIL_UNNAMED : TKS_DETAIL_NONE;
    taken.name = handler->name;
    taken.lane = handler->lane;
    taken.event = handler->event;
    taken.cpu = handler->cpu;
    add(walk, &taken);
    add_absence(walk, TKS_PART_INTERRUPTS, handler, from, to);
}

/* Whether the interval measures this very handler, or something inside it. */
static gboolean is_measured(const Walk *walk, const TksFact *handler)
{
    const TksTracer *tracer = walk->tracer;

    if (walk->hop != 0 || handler->stretch.from > tracer->interval.start)
        return FALSE;
    return handler->stretch.to >= tracer->interval.end ||
           (handler->stretch.from == tracer->interval.start && handler->event != TKS_NONE &&
            tracer->plan->event_roles[handler->event] & TKS_ROLE_OPENS &&
            tracer->plan->subject != TKS_SUBJECT_PERIOD);
}

/* Of a span and a system call, the one that began last is inside the other. */
static void set_within(const Walk *walk, TksPathStretch *ran)
{
    TksSchedule *schedule = walk->tracer->schedule;
    const TksFact *call = tks_facts_at(tks_schedule_of_lane(schedule, walk->lane, TKS_LANE_CALLS),
                                       ran->stretch.from, &ran->stretch.to);
    const TksFact *syscall =
        tks_facts_at(tks_schedule_of_lane(schedule, walk->lane, TKS_LANE_SYSCALLS),
                     ran->stretch.from, &ran->stretch.to);

    if (syscall && (!call || syscall->stretch.from >= call->stretch.from)) {
        ran->within = syscall->name;
        ran->detail = TKS_DETAIL_SYSCALL;
    } else if (call) {
        ran->within = call->name;
    }
}

static void walk_running(Walk *walk, guint16 cpu, TksTime time, TksTime end)
{
    while (time < end) {
        TksPathStretch ran = own_stretch(walk, TKS_PATH_RUNNING, time, end);
        const TksFact *handler = find_handler(walk, cpu, time, &ran.stretch.to);

        ran.cpu = cpu;
        if (handler && !is_measured(walk, handler)) {
            add_handler(walk, handler, time, ran.stretch.to);
        } else if (handler) {
            ran.name = handler->name;
            add(walk, &ran);
        } else {
            set_within(walk, &ran);
            tks_bursts_reach(&walk->bursts, &walk->tracer->bursts, time);
            if (walk->bursts.stretch.from <= time) {
                ran.kind = TKS_PATH_EVENT;
                ran.event = walk->bursts.event;
                ran.name = tks_schedule_event_name(walk->tracer->schedule, ran.event);
            }
            ran.stretch.to =
                MIN(ran.stretch.to, ran.kind == TKS_PATH_EVENT ? walk->bursts.stretch.to
                                                               : walk->bursts.stretch.from);
            add(walk, &ran);
        }
        time = ran.stretch.to;
    }
}

/* A lower thread that merely kept its CPU did not yield. If the CPU switched to it, the waiting
 * thread was held back; only Linux records the priority in effect, which that takes to tell. */
static void judge_priorities(const Walk *walk, const TksFact *state, const TksFact *other,
                             TksPathStretch *taken)
{
    const TksRecording *recording = walk->tracer->plan->recording;
    TksTime time = taken->stretch.from;
    TksPriority own = tks_schedule_priority(walk->tracer->schedule, walk->lane, time);
    TksPriority theirs = tks_schedule_priority(walk->tracer->schedule, other->lane, time);

    if (!tks_priority_is_real_time(recording, walk->lane, own) || theirs == TKS_NO_PRIORITY ||
        theirs >= own)
        return;
    if (other->stretch.from < state->stretch.from ||
        (other->stretch.from == state->stretch.from && state->kind == TKS_THREAD_READY))
        taken->detail = TKS_DETAIL_NO_YIELD;
    else if (tks_lane_is_linux(recording->catalog, walk->lane))
        taken->kind = TKS_PATH_THROTTLED;
}

/* Returns the end of the stretch that it adds. */
static TksTime add_other_thread(const Walk *walk, const TksFact *state, guint16 cpu, TksTime time,
                                TksTime end)
{
    TksSchedule *schedule = walk->tracer->schedule;
    TksFact other =
        cpu == TKS_NO_CPU ? tks_fact(time, end) : tks_schedule_on_cpu(schedule, cpu, time);
    TksPathStretch taken = own_stretch(walk, TKS_PATH_PREEMPTED, time, MIN(end, other.stretch.to));

    taken.cpu = cpu;
    if (other.lane == TKS_NONE || other.lane == walk->lane) {
        taken.kind = TKS_PATH_UNKNOWN;
        taken.detail = TKS_DETAIL_NO_SWITCH;
        other.lane = TKS_NONE;
    } else if (tks_schedule_is_idle(schedule, other.lane)) {
        taken.kind = TKS_PATH_THROTTLED;
        taken.detail = TKS_DETAIL_IDLE;
    } else {
        judge_priorities(walk, state, &other, &taken);
    }
    if (taken.kind == TKS_PATH_PREEMPTED) {
        taken.lane = other.lane;
        taken.name = tks_schedule_thread_name(schedule, other.lane);
    }
    add(walk, &taken);
    add_absence(walk, taken.detail == TKS_DETAIL_IDLE ? TKS_PART_IDLE : TKS_PART_PREEMPTION, &other,
                time, taken.stretch.to);
    return taken.stretch.to;
}

static void walk_runnable(const Walk *walk, const TksFact *state, TksTime time, TksTime end)
{
    while (time < end) {
        TksTime until = end;
        guint16 cpu =
            tks_schedule_awaited_cpu(walk->tracer->schedule, walk->lane, state, time, &until);
        const TksFact *handler = find_handler(walk, cpu, time, &until);

        if (handler)
            add_handler(walk, handler, time, until);
        else
            until = add_other_thread(walk, state, cpu, time, until);
        time = until;
    }
}

static void walk_lane(Walk *walk, TksTime time, TksTime end);

/* Gives a stretch of a wait to the path of the thread that ended it. */
static void follow(const Walk *walk, const TksWait *wait, TksTime from, TksTime to)
{
    TksTracer *tracer = walk->tracer;
    GArray *hops = tracer->path->hops;
    TksHop hop = {wait->waker_lane, walk->hop, TKS_NONE, {from, to}, *wait};
    guint64 key = (guint64)tks_path_hop(tracer->path, walk->hop)->via << 32 |
                  tks_schedule_thread_name(tracer->schedule, hop.lane);
    Walk inner = {tracer, hop.lane, hops->len, walk->depth + 1, {0}};
    gboolean is_cycle = inner.depth > MAX_DEPTH;

    if (from >= to)
        return;
    for (guint32 i = walk->hop; i != TKS_NONE; i = tks_path_hop(tracer->path, i)->parent)
        is_cycle |= tks_path_hop(tracer->path, i)->lane == hop.lane;
    if (is_cycle) {
        add_unknown(walk, TKS_DETAIL_CYCLE, from, to);
        return;
    }
    if ((hop.via = tks_int_map_get(&tracer->vias, key)) == TKS_NONE)
        tks_int_map_set(&tracer->vias, key, hop.via = tracer->vias.count + 1);
    g_array_append_val(hops, hop);
    walk_lane(&inner, from, to);
}

static TksWait wait_for_link(const TksFact *arrival)
{
    return (TksWait){TKS_WAKER_THREAD, arrival->value, arrival->lane, TKS_NO_CPU,
                     TKS_NONE,         TKS_NONE,       TKS_NONE,      TKS_NONE,
                     TKS_NONE,         TKS_NONE,       FALSE};
}

static gboolean is_wait(const TksFact *state)
{
    return state->kind == TKS_THREAD_BLOCKED || state->kind == TKS_THREAD_SLEEPING;
}

/* The link that a thread receives on waking, if it left during the wait. */
static const TksFact *find_arrival(const Walk *walk, TksTime from, TksTime woken_at)
{
    TksSchedule *schedule = walk->tracer->schedule;
    const TksFacts *links = tks_schedule_of_lane(schedule, walk->lane, TKS_LANE_LINKS);
    guint32 next = tks_facts_after(links, from);
    const TksFact *link = next < links->count ? &links->items[next] : NULL;
    TksTime time = woken_at;

    if (!link || link->lane == TKS_NONE || link->value <= from || link->value > woken_at)
        return NULL;
    for (guint i = 0; i < STATES_TO_ARRIVAL && time < link->stretch.from; i++) {
        TksFact state = tks_schedule_state_at(schedule, walk->lane, time);

        if (is_wait(&state))
            return NULL;
        time = state.stretch.to;
    }
    return time >= link->stretch.from ? link : NULL;
}

static void add_wait(const Walk *walk, const TksWait *wait, TksTime from, TksTime to)
{
    TksPathStretch waited = own_stretch(walk, TKS_PATH_UNKNOWN, from, to);

    waited.within = wait->object != TKS_NONE     ? wait->object
                    : wait->call != TKS_NONE     ? wait->call
                    : wait->function != TKS_NONE ? wait->function
                                                 : wait->object_kind;
    if (wait->waker == TKS_WAKER_TIMER) {
        waited.kind = TKS_PATH_TIMER;
    } else if (wait->waker == TKS_WAKER_DEVICE) {
        waited.kind = TKS_PATH_DEVICE;
        waited.name = wait->handler;
    } else {
        waited.detail = wait->waker == TKS_WAKER_UNNAMED ? TKS_DETAIL_UNNAMED : TKS_DETAIL_NO_WAKER;
    }
    add(walk, &waited);
}

static void walk_wait(const Walk *walk, const TksFact *state, TksTime time, TksTime end)
{
    TksWait wait = tks_schedule_wait(walk->tracer->schedule, walk->lane, state);
    TksTime woken = CLAMP(wait.woken_at, time, end);
    TksFact ready = tks_fact(wait.woken_at, state->stretch.to);
    const TksFact *arrival = wait.waker == TKS_WAKER_THREAD || wait.waker == TKS_WAKER_TIMER
                                 ? NULL
                                 : find_arrival(walk, time, wait.woken_at);

    add_absence(walk, TKS_PART_BLOCKING, state, time, woken);
    if (arrival) {
        TksWait for_link = wait_for_link(arrival);

        follow(walk, &for_link, time, MIN(arrival->value, woken));
        time = MIN(arrival->value, woken);
    }
    if (wait.waker == TKS_WAKER_THREAD)
        follow(walk, &wait, time, woken);
    else
        add_wait(walk, &wait, time, woken);
    ready.kind = TKS_THREAD_READY;
    walk_runnable(walk, &ready, woken, end);
}

/* Since when a lane with no states has waited for a link: from the last edge of one of its spans
 * before the link left. It has not waited if a span that was under way then ends before it arrives.
 */
static TksTime find_wait_start(const Walk *walk, const TksFact *arrival, TksTime time)
{
    const TksFacts *calls =
        tks_schedule_of_lane(walk->tracer->schedule, walk->lane, TKS_LANE_CALLS);

    while (time < arrival->value) {
        TksTime until = G_MAXINT64;
        const TksFact *call = tks_facts_at(calls, time, &until);

        if (until >= arrival->value)
            return call && call->stretch.to < arrival->stretch.from ? arrival->value : time;
        time = until;
    }
    return time;
}

static void walk_without_states(Walk *walk, guint16 cpu, TksTime time, TksTime end)
{
    const TksFacts *links =
        tks_schedule_of_lane(walk->tracer->schedule, walk->lane, TKS_LANE_LINKS);
    TksTime busy_until = time;

    for (guint32 i = tks_facts_after(links, time);
         i < links->count && links->items[i].stretch.from <= end; i++) {
        const TksFact *link = &links->items[i];

        if (link->lane != TKS_NONE && link->lane != walk->lane && link->value > busy_until) {
            TksFact waiting = tks_fact(find_wait_start(walk, link, busy_until), link->value);
            TksWait wait = wait_for_link(link);

            waiting.kind = TKS_THREAD_SLEEPING;
            walk_running(walk, cpu, time, waiting.stretch.from);
            add_absence(walk, TKS_PART_BLOCKING, &waiting, waiting.stretch.from, link->value);
            follow(walk, &wait, waiting.stretch.from, link->value);
            time = link->value;
        }
        busy_until = link->flags & TKS_FACT_ARRIVES ? MAX(time, busy_until) : link->stretch.from;
    }
    walk_running(walk, cpu, time, end);
}

static void walk_lane(Walk *walk, TksTime time, TksTime end)
{
    TksSchedule *schedule = walk->tracer->schedule;

    walk->bursts = tks_bursts_begin(tks_schedule_of_lane(schedule, walk->lane, TKS_LANE_MARKS),
                                    walk->lane, (TksStretch){time, end});
    while (time < end) {
        TksFact state = tks_schedule_state_at(schedule, walk->lane, time);
        TksTime until = MIN(state.stretch.to, end);

        if (tks_gap_index_overlaps(walk->tracer->gaps, time, until, walk->lane, state.cpu))
            add_unknown(walk, TKS_DETAIL_GAP, time, until);
        else if (!tks_schedule_has_states(schedule, walk->lane) && state.kind == TKS_THREAD_RUNNING)
            walk_without_states(walk, state.cpu, time, until);
        else if (state.kind == TKS_THREAD_RUNNING)
            walk_running(walk, state.cpu, time, until);
        else if (is_wait(&state))
            walk_wait(walk, &state, time, until);
        else if (state.kind != TKS_THREAD_UNKNOWN)
            walk_runnable(walk, &state, time, until);
        else
            add_unknown(walk, TKS_DETAIL_NO_SWITCH, time, until);
        time = until;
    }
}

/* A flow's span is in the lane that it leaves. */
static guint32 find_end_lane(const TksTracer *tracer, const TksInterval *interval)
{
    guint32 target = tracer->measures_flows
                         ? tks_schedule_link_target(tracer->schedule, interval->lane,
                                                    (TksStretch){interval->start, interval->end})
                         : TKS_NONE;

    return target == TKS_NONE ? interval->lane : target;
}

gboolean tks_tracer_trace(TksTracer *tracer, const TksInterval *interval, TksPath *path,
                          GError **error)
{
    TksStretch loaded = {interval->start, interval->end};
    TksHop own = {interval->lane, TKS_NONE, 0, loaded, {0}};
    Walk walk = {tracer, interval->lane, 0, 0, {0}};

    tracer->interval = *interval;
    tracer->path = path;
    g_array_set_size(path->stretches, 0);
    g_array_set_size(path->absences, 0);
    g_array_set_size(path->hops, 0);
    if (!tks_schedule_load(tracer->schedule, &loaded, error))
        return FALSE;
    own.lane = walk.lane = find_end_lane(tracer, interval);
    g_array_append_val(path->hops, own);
    walk_lane(&walk, loaded.from, loaded.to);
    add_unknown(&walk, TKS_DETAIL_TOO_FULL, loaded.to, interval->end);
    return tks_schedule_check(tracer->schedule, error);
}
