/* Turns a Linux kernel's own events into a schedule's handlers, wake-ups and system calls. */
#include "model/sched/linux-names.h"

typedef enum {
    ACT_OTHER,
    ACT_ENTRY, /* these two are of a handler */
    ACT_EXIT,
    ACT_WAKING,
    ACT_WAKEUP,
    ACT_NEW_THREAD,
    ACT_SWITCH,
    ACT_MIGRATE,
    ACT_SYSCALL_ENTRY,
    ACT_SYSCALL_EXIT,
    ACT_STACK,
    ACT_PART_OF_SPAN,
} Act;

/* Each interrupts those before it. */
typedef enum {
    CONTEXT_UNKNOWN,
    CONTEXT_TASK,
    CONTEXT_SOFTIRQ,
    CONTEXT_HARDIRQ,
} Context;

typedef struct {
    const char *prefix; /* the event's name; a call's goes on, as in sys_enter_read */
    guint8 act;
    guint8 handler;
    guint8 is_between_cpus; /* an inter-processor interrupt */
} Known;

static const Known known_events[] = {
    {"", ACT_OTHER, 0, FALSE},
    {"irq_handler_entry", ACT_ENTRY, TKS_HANDLER_IRQ, FALSE},
    {"irq_handler_exit", ACT_EXIT, TKS_HANDLER_IRQ, FALSE},
    {"hrtimer_expire_entry", ACT_ENTRY, TKS_HANDLER_TIMER, FALSE},
    {"hrtimer_expire_exit", ACT_EXIT, TKS_HANDLER_TIMER, FALSE},
    {"timer_expire_entry", ACT_ENTRY, TKS_HANDLER_TIMER, FALSE},
    {"timer_expire_exit", ACT_EXIT, TKS_HANDLER_TIMER, FALSE},
    {"softirq_entry", ACT_ENTRY, TKS_HANDLER_SOFTIRQ, FALSE},
    {"softirq_exit", ACT_EXIT, TKS_HANDLER_SOFTIRQ, FALSE},
    {"local_timer_entry", ACT_ENTRY, TKS_HANDLER_OTHER, FALSE},
    {"local_timer_exit", ACT_EXIT, TKS_HANDLER_OTHER, FALSE},
    {"irq_work_entry", ACT_ENTRY, TKS_HANDLER_OTHER, FALSE},
    {"irq_work_exit", ACT_EXIT, TKS_HANDLER_OTHER, FALSE},
    {"ipi_entry", ACT_ENTRY, TKS_HANDLER_OTHER, TRUE},
    {"ipi_exit", ACT_EXIT, TKS_HANDLER_OTHER, TRUE},
    {"reschedule_entry", ACT_ENTRY, TKS_HANDLER_OTHER, TRUE},
    {"reschedule_exit", ACT_EXIT, TKS_HANDLER_OTHER, TRUE},
    {"call_function_entry", ACT_ENTRY, TKS_HANDLER_OTHER, TRUE},
    {"call_function_exit", ACT_EXIT, TKS_HANDLER_OTHER, TRUE},
    {"call_function_single_entry", ACT_ENTRY, TKS_HANDLER_OTHER, TRUE},
    {"call_function_single_exit", ACT_EXIT, TKS_HANDLER_OTHER, TRUE},
    {"sched_waking", ACT_WAKING, 0, FALSE},
    {"sched_wakeup", ACT_WAKEUP, 0, FALSE},
    {"sched_wakeup_new", ACT_NEW_THREAD, 0, FALSE},
    {"sched_switch", ACT_SWITCH, 0, FALSE},
    {"sched_migrate_task", ACT_MIGRATE, 0, FALSE},
    {"sys_enter", ACT_SYSCALL_ENTRY, 0, FALSE},
    {"sys_exit", ACT_SYSCALL_EXIT, 0, FALSE},
    {"syscall_entry", ACT_SYSCALL_ENTRY, 0, FALSE},
    {"syscall_exit", ACT_SYSCALL_EXIT, 0, FALSE},
    {"kernel_stack", ACT_STACK, 0, FALSE},
    {"print", ACT_PART_OF_SPAN, 0, FALSE},
    {"tracing_mark_write", ACT_PART_OF_SPAN, 0, FALSE},
    {"funcgraph", ACT_PART_OF_SPAN, 0, FALSE},
    {"fgraph", ACT_PART_OF_SPAN, 0, FALSE},
};

enum {
    MAX_NESTING = 8,
    /* How soon a softirq follows the interrupt that it ends, in nanoseconds: after a handler's
     * exit, and after any other record in an interrupt. */
    SOFTIRQ_AFTER_EXIT = 20000,
    SOFTIRQ_AFTER_RECORD = 200000,
};

typedef struct {
    TksFact fact;
    Context context; /* of its entry */
    gint64 number;   /* of an IRQ */
    gboolean is_between_cpus;
    gboolean is_threads_own; /* a softirq that the thread ran itself */
} Handler;

/* As of a CPU's latest record. */
typedef struct {
    TksTime time;
    Act act;
    Context context;
    TksWide hardirq_until; /* a softirq that begins before this is the end of an interrupt */
    gint64 timer_round;    /* `now` of the timer that ran last; one interrupt's timers share it */
    guint n_open;
    Handler open[MAX_NESTING];
} Cpu;

struct TksLinuxEvents {
    TksSchedule *schedule;
    TksLinuxNames *names;
    guint8 *known; /* by event: its place in `known_events` */
    GArray *cpus;
    TksTraced traced[TKS_MAX_SOURCES];
    TksField context, pid, prio, target_cpu, prev_prio, next_pid, next_prio, orig_cpu, dest_cpu,
        now;
};

static guint8 find_known(const char *name)
{
    guint8 best = 0;

    for (gsize i = 1; i < G_N_ELEMENTS(known_events); i++) {
        const Known *known = &known_events[i];
        gsize length = strlen(known->prefix);
        gboolean has_suffix = known->act >= ACT_SYSCALL_ENTRY && known->act != ACT_STACK;

        if (strncmp(name, known->prefix, length) == 0 &&
            (name[length] == '\0' || (name[length] == '_' && has_suffix)))
            best = (guint8)i;
    }
    return best;
}

gboolean tks_event_enters_system_call(const TksRecording *recording, guint32 event)
{
    return recording->is_linux &&
           known_events[find_known(tks_catalog_event(recording->catalog, event)->name)].act ==
               ACT_SYSCALL_ENTRY;
}

TksLinuxEvents *tks_linux_events_new(TksSchedule *schedule)
{
    TksLinuxEvents *events = g_new0(TksLinuxEvents, 1);

    events->schedule = schedule;
    events->names = tks_linux_names_new(schedule);
    events->known = g_new0(guint8, schedule->catalog->events->len + 1);
    events->cpus = g_array_new(FALSE, FALSE, sizeof(Cpu));
    events->context = tks_schedule_find_field(schedule, "irq_context");
    events->pid = tks_schedule_find_field(schedule, "pid");
    events->prio = tks_schedule_find_field(schedule, "prio");
    events->target_cpu = tks_schedule_find_field(schedule, "target_cpu");
    events->prev_prio = tks_schedule_find_field(schedule, "prev_prio");
    events->next_pid = tks_schedule_find_field(schedule, "next_pid");
    events->next_prio = tks_schedule_find_field(schedule, "next_prio");
    events->orig_cpu = tks_schedule_find_field(schedule, "orig_cpu");
    events->dest_cpu = tks_schedule_find_field(schedule, "dest_cpu");
    events->now = tks_schedule_find_field(schedule, "now");
    for (guint i = 0; i < schedule->catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(schedule->catalog, i);
        TksTraced *traced = &events->traced[tks_source_of_event(schedule->catalog, i)];
        const Known *known;

        if (event->counts[TKS_LOG_SOURCE] > 0 &&
            tks_source_is_linux(schedule->catalog, tks_source_of_event(schedule->catalog, i)))
            events->known[i] = find_known(event->name);
        known = &known_events[events->known[i]];
        traced->waking |= known->act == ACT_WAKING;
        traced->wakeup |= known->act == ACT_WAKEUP;
        traced->handlers |= known->act == ACT_ENTRY && (known->handler == TKS_HANDLER_IRQ ||
                                                        known->handler == TKS_HANDLER_SOFTIRQ);
        traced->timers |= g_str_equal(known->prefix, "hrtimer_expire_entry") ||
                          g_str_equal(known->prefix, "local_timer_entry");
        schedule->traced.waking |= traced->waking;
        schedule->traced.wakeup |= traced->wakeup;
        schedule->traced.handlers |= traced->handlers;
        schedule->traced.timers |= traced->timers;
    }
    return events;
}

void tks_linux_events_free(TksLinuxEvents *events)
{
    tks_linux_names_free(events->names);
    g_array_unref(events->cpus);
    g_free(events->known);
    g_free(events);
}

void tks_linux_events_restart(TksLinuxEvents *events)
{
    g_array_set_size(events->cpus, 0);
}

static TksValue get(TksLinuxEvents *events, const TksRecord *record, TksField field)
{
    return tks_schedule_get(events->schedule, record, field);
}

static Context read_context(TksLinuxEvents *events, const TksRecord *record)
{
    TksValue context = get(events, record, events->context);

    if (context.type != TKS_VALUE_TEXT || context.text.length == 0)
        return CONTEXT_UNKNOWN;
    /* "task", "softirq", "hardirq" or "nmi". */
    return *context.text.data == 't'   ? CONTEXT_TASK
           : *context.text.data == 's' ? CONTEXT_SOFTIRQ
                                       : CONTEXT_HARDIRQ;
}

static TksFacts *handlers_of(TksLinuxEvents *events, guint16 cpu)
{
    return &tks_schedule_cpu(events->schedule, cpu)->lists[TKS_CPU_HANDLERS];
}

/* Ends all but the outer `keep` of a CPU's open handlers. */
static void close_handlers(TksLinuxEvents *events, guint16 number, guint keep, TksTime time)
{
    Cpu *cpu = &g_array_index(events->cpus, Cpu, number);
    TksFacts *handlers = handlers_of(events, number);

    for (guint32 i = handlers->count - 1; cpu->n_open > keep && i < handlers->count;
         i = handlers->items[i].parent) {
        if (handlers->items[i].stretch.to == G_MAXINT64) {
            handlers->items[i].stretch.to = time;
            cpu->n_open--;
        }
    }
}

static void add_handler(TksLinuxEvents *events, TksFact *handler)
{
    TksFacts *handlers = handlers_of(events, handler->cpu);

    handler->parent = handlers->count - 1;
    while (handler->parent != TKS_NONE && handlers->items[handler->parent].stretch.to != G_MAXINT64)
        handler->parent = handlers->items[handler->parent].parent;
    tks_facts_append(handlers, handler);
}

/* Two records in hard interrupt context may be of two interrupts, with the thread in between. */
static gboolean continues_hardirq(TksLinuxEvents *events, Cpu *cpu, const TksRecord *record,
                                  const Known *known)
{
    gboolean was_hard = cpu->context == CONTEXT_HARDIRQ;

    if (known->act == ACT_ENTRY && known->handler == TKS_HANDLER_TIMER) {
        TksValue now = get(events, record, events->now);
        gint64 previous = cpu->timer_round;

        cpu->timer_round = now.type == TKS_VALUE_INT ? now.integer : 0;
        return was_hard && previous != 0 && cpu->timer_round == previous;
    }
    /* An exit ends a handler that was entered before the scan. */
    if (known->act == ACT_EXIT && cpu->act != ACT_EXIT)
        return was_hard || cpu->time == events->schedule->scan_start;
    return was_hard && cpu->act != ACT_EXIT && cpu->act != ACT_WAKEUP && known->act != ACT_ENTRY &&
           known->act != ACT_WAKING;
}

static const Handler *innermost(const Cpu *cpu)
{
    return cpu->n_open > 0 ? &cpu->open[cpu->n_open - 1] : NULL;
}

static gboolean is_hard(const Handler *handler)
{
    return handler && handler->fact.kind != TKS_HANDLER_SOFTIRQ &&
           handler->context != CONTEXT_SOFTIRQ;
}

static void add_untraced_hardirq(TksLinuxEvents *events, const Cpu *cpu, const TksRecord *record)
{
    TksFact handler = tks_fact(cpu->time, record->time);

    handler.kind = TKS_HANDLER_UNNAMED;
    handler.cpu = record->cpu;
    handler.lane = record->lane;
    handler.name = handler.detail =
        tks_interner_add(events->schedule->labels, tks_text(TKS_UNNAMED_HANDLER));
    add_handler(events, &handler);
}

/* How many open handlers lie outside the one that a record enters or leaves. IRQs and timers nest
 * in their own kind, as on a GPIO bank, but never in themselves. */
static guint find_same(const Cpu *cpu, const Known *known, gint64 number, Context context)
{
    for (guint i = cpu->n_open; i-- > 0;) {
        const Handler *open = &cpu->open[i];

        if (open->fact.kind == known->handler && open->number == number &&
            (known->handler != TKS_HANDLER_TIMER || known->act == ACT_EXIT ||
             open->context == context))
            return i;
    }
    return cpu->n_open;
}

static void follow_handler(TksLinuxEvents *events, Cpu *cpu, const TksRecord *record,
                           const Known *known, Context context)
{
    TksSchedule *schedule = events->schedule;
    TksValue irq = get(events, record, schedule->fields.irq);
    gint64 number =
        known->handler == TKS_HANDLER_IRQ && irq.type == TKS_VALUE_INT ? irq.integer : 0;
    guint outside = find_same(cpu, known, number, context);
    Handler handler = {tks_fact(record->time, G_MAXINT64), context, number, known->is_between_cpus,
                       FALSE};

    if (known->act == ACT_EXIT) {
        const Handler *ended = outside < cpu->n_open ? &cpu->open[outside] : NULL;
        TksLength length = ended ? tks_time_distance(ended->fact.stretch.from, record->time) : 0;
        gboolean interrupted = known->handler == TKS_HANDLER_SOFTIRQ
                                   ? ended && !ended->is_threads_own
                                   : context != CONTEXT_SOFTIRQ;

        /* A slow machine takes longer over the handler, and over what follows it. */
        cpu->hardirq_until = interrupted ? (TksWide)record->time + CLAMP(length, SOFTIRQ_AFTER_EXIT,
                                                                         SOFTIRQ_AFTER_RECORD)
                                         : G_MININT64;
        close_handlers(events, record->cpu, outside, record->time);
        return;
    }
    close_handlers(events, record->cpu, MIN(outside, MAX_NESTING - 1), cpu->time);
    handler.fact.kind = known->handler;
    handler.fact.cpu = record->cpu;
    handler.fact.lane = record->lane;
    handler.fact.event = record->event;
    tks_linux_name_handler(events->names, record, &handler.fact);
    handler.is_between_cpus |=
        g_str_equal(tks_interner_get(schedule->labels, handler.fact.name).data, "IPI");
    handler.is_threads_own = known->handler == TKS_HANDLER_SOFTIRQ &&
                             record->time >= cpu->hardirq_until &&
                             !tks_schedule_is_idle(schedule, record->lane);
    add_handler(events, &handler.fact);
    cpu->open[cpu->n_open++] = handler;
}

/* A switch, or a record from outside an open handler's context, shows that its exit was lost. */
static void close_lost_handlers(TksLinuxEvents *events, Cpu *cpu, const TksRecord *record, Act act,
                                Context context)
{
    guint keep = act == ACT_SWITCH ? 0 : cpu->n_open;

    while (keep > 0 && act != ACT_EXIT && context != CONTEXT_UNKNOWN &&
           cpu->open[keep - 1].context > context)
        keep--;
    if (keep < cpu->n_open)
        close_handlers(events, record->cpu, keep, cpu->time);
}

static void find_waker(const TksLinuxEvents *events, const Cpu *cpu, Context context, TksFact *wake)
{
    const TksTraced *traced =
        &events->traced[tks_source_of_lane(events->schedule->catalog, wake->lane)];
    const Handler *handler = innermost(cpu);

    if (context == CONTEXT_HARDIRQ && !is_hard(handler)) {
        wake->kind = TKS_WAKER_UNNAMED;
        wake->flags = traced->waking && traced->handlers && !traced->timers ? TKS_FACT_IS_TICK : 0;
    } else if (!handler) {
        wake->kind =
            context == CONTEXT_SOFTIRQ || tks_schedule_is_idle(events->schedule, wake->lane)
                ? TKS_WAKER_UNNAMED
                : TKS_WAKER_THREAD;
    } else if (handler->is_between_cpus && !traced->waking) {
        wake->kind = TKS_WAKER_UNNAMED;
    } else if (handler->is_threads_own && !(handler->fact.flags & TKS_FACT_IS_TICK)) {
        wake->kind = TKS_WAKER_THREAD;
    } else {
        wake->kind = handler->fact.flags & TKS_FACT_IS_TICK ? TKS_WAKER_TIMER : TKS_WAKER_DEVICE;
        wake->name = handler->fact.name;
    }
}

static void add_queue(TksLinuxEvents *events, const TksRecord *record, guint32 lane, TksField from,
                      TksField to)
{
    guint16 old = tks_schedule_cpu_in(events->schedule, record, get(events, record, from));
    guint16 new = tks_schedule_cpu_in(events->schedule, record, get(events, record, to));
    TksFact queue = tks_fact(record->time, record->time);

    if (lane == TKS_NONE || old == TKS_NO_CPU || new == TKS_NO_CPU)
        return;
    queue.value = old;
    queue.cpu = new;
    tks_facts_append(tks_schedule_list(events->schedule, lane, TKS_LANE_QUEUES), &queue);
}

static void set_priority(TksLinuxEvents *events, const TksRecord *record, guint32 lane,
                         TksField field)
{
    TksValue prio = get(events, record, field);

    tks_schedule_set_priority(events->schedule, lane, record->time, tks_priority_of_linux(&prio));
}

/* sched_wakeup may run on the woken thread's CPU, so it tells the waker only for want of better. */
static void add_wake(TksLinuxEvents *events, const Cpu *cpu, const TksRecord *record, Act act,
                     Context context)
{
    guint32 lane = tks_schedule_lane_in(events->schedule, record, events->pid);
    TksFact wake = tks_fact(record->time, record->time);

    if (lane == TKS_NONE)
        return;
    set_priority(events, record, lane, events->prio);
    if (act != ACT_WAKING)
        add_queue(events, record, lane, events->target_cpu, events->target_cpu);
    if (act == ACT_WAKEUP &&
        events->traced[tks_source_of_lane(events->schedule->catalog, lane)].waking)
        return;
    wake.event = record->event;
    wake.lane = record->lane;
    wake.cpu = record->cpu;
    find_waker(events, cpu, context, &wake);
    tks_facts_append(tks_schedule_list(events->schedule, lane, TKS_LANE_WAKES), &wake);
}

/* A thread's first exit ends a call that was entered before the scan. */
static void add_syscall(TksLinuxEvents *events, const TksRecord *record, gboolean is_exit)
{
    TksFacts *calls = tks_schedule_list(events->schedule, record->lane, TKS_LANE_SYSCALLS);
    TksFact *last = tks_facts_last(calls);
    TksFact call = tks_fact(record->time, G_MAXINT64);

    if (last && last->stretch.to == G_MAXINT64)
        last->stretch.to = is_exit ? record->time : last->stretch.from;
    if (is_exit && last)
        return;
    if (is_exit)
        call.stretch = (TksStretch){events->schedule->scan_start, record->time};
    tks_linux_name_syscall(events->names, record, &call);
    tks_facts_append(calls, &call);
}

static void add_stack(TksLinuxEvents *events, const TksRecord *record)
{
    TksFact stack = tks_fact(record->time, record->time);

    if ((stack.name = tks_linux_name_stack(events->names, record)) != TKS_NONE)
        tks_facts_append(tks_schedule_list(events->schedule, record->lane, TKS_LANE_STACKS),
                         &stack);
}

static void add_scheduling(TksLinuxEvents *events, const Cpu *cpu, const TksRecord *record, Act act,
                           Context context)
{
    TksSchedule *schedule = events->schedule;

    if (act == ACT_SWITCH) {
        set_priority(events, record, record->lane, events->prev_prio);
        set_priority(events, record, tks_schedule_lane_in(schedule, record, events->next_pid),
                     events->next_prio);
    } else if (act == ACT_WAKING || act == ACT_WAKEUP || act == ACT_NEW_THREAD) {
        add_wake(events, cpu, record, act, context);
    } else if (act == ACT_MIGRATE) {
        add_queue(events, record, tks_schedule_lane_in(schedule, record, events->pid),
                  events->orig_cpu, events->dest_cpu);
    } else if (act == ACT_SYSCALL_ENTRY || act == ACT_SYSCALL_EXIT) {
        add_syscall(events, record, act == ACT_SYSCALL_EXIT);
    } else if (act == ACT_STACK && cpu->act == ACT_SWITCH) {
        add_stack(events, record);
    }
}

static Cpu *find_cpu(TksLinuxEvents *events, const TksRecord *record)
{
    TksCpuFacts *facts = tks_schedule_cpu(events->schedule, record->cpu);

    while (events->cpus->len <= record->cpu) {
        Cpu cpu = {.time = events->schedule->scan_start, .hardirq_until = G_MININT64};

        g_array_append_val(events->cpus, cpu);
    }
    if (facts->first_lane == TKS_NONE)
        facts->first_lane = record->lane;
    return &g_array_index(events->cpus, Cpu, record->cpu);
}

gboolean tks_linux_events_add(TksLinuxEvents *events, const TksRecord *record)
{
    const Known *known = &known_events[events->known[record->event]];
    Act act = known->act;
    Context context;
    Cpu *cpu;

    if (record->cpu == TKS_NO_CPU)
        return act == ACT_OTHER;
    cpu = find_cpu(events, record);
    context = act == ACT_SWITCH ? CONTEXT_TASK : read_context(events, record);
    close_lost_handlers(events, cpu, record, act, context);
    if (continues_hardirq(events, cpu, record, known) && context == CONTEXT_HARDIRQ &&
        !is_hard(innermost(cpu)) && cpu->time < record->time)
        add_untraced_hardirq(events, cpu, record);
    if (act == ACT_ENTRY || act == ACT_EXIT)
        follow_handler(events, cpu, record, known, context);
    else
        add_scheduling(events, cpu, record, act, context);
    if (act != ACT_EXIT)
        cpu->hardirq_until =
            context == CONTEXT_HARDIRQ ? (TksWide)record->time + SOFTIRQ_AFTER_RECORD : G_MININT64;
    cpu->time = record->time;
    cpu->act = act;
    cpu->context = context;
    return act == ACT_OTHER && context <= CONTEXT_TASK && cpu->n_open == 0;
}

gboolean tks_linux_events_is_mark(TksLinuxEvents *events, const TksRecord *record)
{
    return known_events[events->known[record->event]].act == ACT_OTHER &&
           read_context(events, record) <= CONTEXT_TASK;
}

guint32 tks_linux_events_name(TksLinuxEvents *events, const TksRecord *record)
{
    Act act = known_events[events->known[record->event]].act;

    if (act == ACT_SYSCALL_ENTRY || act == ACT_SYSCALL_EXIT)
        return tks_linux_name_syscall_end(events->names, record, act == ACT_SYSCALL_EXIT);
    return act == ACT_PART_OF_SPAN ? tks_linux_name_span_end(events->names, record) : TKS_NONE;
}
