#include "simulator.h"

enum {
    MAX_THREADS = 12,
    N_OBJECTS = 4,
    NOBODY = -1,
    BY_TIMER = -2, /* in place of a waker */
    BY_DEVICE = -3,
    ON_CPU = -4,
    RUNNABLE = -5,
};

typedef struct {
    OpKind kind;
    int argument;
} Op;

typedef struct {
    const char *name;
    int priority;
    int cpu;
    GArray *program;
    guint next;
    gboolean is_waiting;
    guint waiting_since;
    gint8 *ticks; /* ON_CPU, RUNNABLE, or who ended the wait */
} Thread;

typedef struct {
    int tick;
    int length;
    const char *name; /* NULL for a timer */
    int wakes;
} Interrupt;

typedef struct {
    int current;
    GArray *pending; /* Interrupt, in order */
    Interrupt handler;
    gint8 *threads; /* these two are by tick */
    const char **handlers;
} Cpu;

struct Simulator {
    guint n_ticks;
    guint now;
    int n_threads;
    Thread threads[MAX_THREADS];
    Cpu cpus[N_CPUS];
    int owners[N_OBJECTS];
    int queued[N_OBJECTS];
    GString *trace;
};

Simulator *simulator_new(guint n_ticks)
{
    Simulator *simulator = g_new0(Simulator, 1);

    simulator->n_ticks = n_ticks;
    simulator->trace = g_string_new("# tracer: nop\n");
    for (int i = 0; i < N_OBJECTS; i++)
        simulator->owners[i] = NOBODY;
    for (int i = 0; i < N_CPUS; i++)
        simulator->cpus[i] =
            (Cpu){NOBODY, g_array_new(FALSE, FALSE, sizeof(Interrupt)),
                  .threads = g_new0(gint8, n_ticks), .handlers = g_new0(const char *, n_ticks)};
    return simulator;
}

void simulator_free(Simulator *simulator)
{
    for (int i = 0; i < simulator->n_threads; i++) {
        g_array_unref(simulator->threads[i].program);
        g_free(simulator->threads[i].ticks);
    }
    for (int i = 0; i < N_CPUS; i++) {
        g_array_unref(simulator->cpus[i].pending);
        g_free(simulator->cpus[i].threads);
        g_free(simulator->cpus[i].handlers);
    }
    g_string_free(simulator->trace, TRUE);
    g_free(simulator);
}

int simulator_add_thread(Simulator *simulator, const char *name, int priority, int cpu)
{
    g_assert_cmpint(simulator->n_threads, <, MAX_THREADS);
    simulator->threads[simulator->n_threads] =
        (Thread){name, priority, cpu, g_array_new(FALSE, FALSE, sizeof(Op)),
                 .ticks = g_new0(gint8, simulator->n_ticks)};
    return simulator->n_threads++;
}

void simulator_add_op(Simulator *simulator, int thread, OpKind kind, int argument)
{
    Op op = {kind, argument};

    g_array_append_val(simulator->threads[thread].program, op);
}

static void add_pending(Cpu *cpu, Interrupt interrupt)
{
    guint place = cpu->pending->len;

    while (place > 0 && g_array_index(cpu->pending, Interrupt, place - 1).tick > interrupt.tick)
        place--;
    g_array_insert_val(cpu->pending, place, interrupt);
}

void simulator_add_interrupt(Simulator *simulator, int cpu, int tick, int length, const char *name)
{
    add_pending(&simulator->cpus[cpu], (Interrupt){tick, length, name, NOBODY});
}

static const char *name_of(const Simulator *simulator, int thread)
{
    return thread == NOBODY ? "<idle>" : simulator->threads[thread].name;
}

static int pid_of(int thread)
{
    return thread == NOBODY ? 0 : 100 + thread;
}

static int prio_of(const Simulator *simulator, int thread)
{
    return thread == NOBODY ? 120 : 99 - simulator->threads[thread].priority;
}

/* Starts a line of the trace. */
static GString *record(Simulator *simulator, int cpu, gboolean in_interrupt)
{
    int current = simulator->cpus[cpu].current;
    guint micro = simulator->now * (TICK_NS / 1000);

    g_string_append_printf(
        simulator->trace, "%s-%d [%03d] d.%c1. %u.%06u: ", name_of(simulator, current),
        pid_of(current), cpu, in_interrupt ? 'h' : '.', micro / 1000000, micro % 1000000);
    return simulator->trace;
}

static void wake(Simulator *simulator, int cpu, int woken, int waker)
{
    Thread *thread = &simulator->threads[woken];

    g_string_append_printf(record(simulator, cpu, waker < 0),
                           "sched_waking: comm=%s pid=%d prio=%d target_cpu=%03d\n", thread->name,
                           pid_of(woken), prio_of(simulator, woken), thread->cpu);
    memset(thread->ticks + thread->waiting_since, waker, simulator->now - thread->waiting_since);
    thread->is_waiting = FALSE;
}

/* It tries its operation again when it runs. */
static void wake_one(Simulator *simulator, int waker, OpKind kind, int object)
{
    for (int i = 0; i < simulator->n_threads; i++) {
        const Thread *thread = &simulator->threads[i];
        const Op *op = &g_array_index(thread->program, Op, thread->next);

        if (thread->is_waiting && thread->next < thread->program->len && op->kind == kind &&
            op->argument == object && thread->ticks[thread->waiting_since] == NOBODY) {
            wake(simulator, simulator->threads[waker].cpu, i, waker);
            return;
        }
    }
}

/* Until it is woken, the tick at which it began to wait says what for: NOBODY for a thread. */
static void wait_for(Simulator *simulator, Thread *thread, int what)
{
    thread->is_waiting = TRUE;
    thread->waiting_since = simulator->now;
    thread->ticks[simulator->now] = (gint8)what;
}

static void wait_until(Simulator *simulator, int number, int tick, const char *device)
{
    Thread *thread = &simulator->threads[number];

    if (tick <= (int)simulator->now)
        return;
    add_pending(&simulator->cpus[thread->cpu], (Interrupt){tick, 1, device, number});
    wait_for(simulator, thread, device ? BY_DEVICE : BY_TIMER);
}

/* Does one operation of the running thread. Returns whether that takes the tick. */
static gboolean step(Simulator *simulator, int number)
{
    Thread *thread = &simulator->threads[number];
    Op *op = &g_array_index(thread->program, Op, thread->next);
    int now = (int)simulator->now;

    if (thread->next == thread->program->len ||
        (op->kind == OP_LOCK && simulator->owners[op->argument] != NOBODY) ||
        (op->kind == OP_RECEIVE && simulator->queued[op->argument] == 0)) {
        wait_for(simulator, thread, NOBODY);
        return FALSE;
    }
    if (op->kind == OP_RUN && op->argument-- > 0)
        return TRUE;
    thread->next++;
    if (op->kind == OP_UNTIL || op->kind == OP_SLEEP || op->kind == OP_DEVICE) {
        wait_until(simulator, number, op->argument + (op->kind == OP_UNTIL ? 0 : now),
                   op->kind == OP_DEVICE ? "disk" : NULL);
    } else if (op->kind == OP_LOCK || op->kind == OP_UNLOCK) {
        simulator->owners[op->argument] = op->kind == OP_LOCK ? number : NOBODY;
        if (op->kind == OP_UNLOCK)
            wake_one(simulator, number, OP_LOCK, op->argument);
    } else if (op->kind == OP_SEND || op->kind == OP_RECEIVE) {
        simulator->queued[op->argument] += op->kind == OP_SEND ? 1 : -1;
        if (op->kind == OP_SEND)
            wake_one(simulator, number, OP_RECEIVE, op->argument);
    } else if (op->kind != OP_RUN) {
        g_string_append_printf(record(simulator, thread->cpu, FALSE),
                               "tracing_mark_write: %c|%d%s\n", op->kind == OP_BEGIN ? 'B' : 'E',
                               pid_of(number), op->kind == OP_BEGIN ? "|cycle" : "");
    }
    return FALSE;
}

static void switch_to_highest(Simulator *simulator, int cpu)
{
    int current = simulator->cpus[cpu].current;
    int next = NOBODY;

    for (int i = 0; i < simulator->n_threads; i++)
        if (simulator->threads[i].cpu == cpu && !simulator->threads[i].is_waiting &&
            prio_of(simulator, i) < prio_of(simulator, next))
            next = i;
    if (next == current)
        return;
    g_string_append_printf(
        record(simulator, cpu, FALSE),
        "sched_switch: prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%c ==> next_comm=%s "
        "next_pid=%d next_prio=%d\n",
        name_of(simulator, current), pid_of(current), prio_of(simulator, current),
        current != NOBODY && simulator->threads[current].is_waiting ? 'S' : 'R',
        name_of(simulator, next), pid_of(next), prio_of(simulator, next));
    simulator->cpus[cpu].current = next;
}

/* Returns whether a handler has the tick. */
static gboolean run_handlers(Simulator *simulator, int number)
{
    Cpu *cpu = &simulator->cpus[number];
    Interrupt *handler = &cpu->handler;

    if (handler->length > 0 && --handler->length == 0) {
        if (handler->wakes != NOBODY)
            wake(simulator, number, handler->wakes, handler->name ? BY_DEVICE : BY_TIMER);
        g_string_append(record(simulator, number, TRUE),
                        handler->name ? "irq_handler_exit: irq=5 ret=handled\n"
                                      : "hrtimer_expire_exit: hrtimer=0x1\n");
    }
    if (handler->length == 0 && cpu->pending->len > 0 &&
        g_array_index(cpu->pending, Interrupt, 0).tick <= (int)simulator->now) {
        *handler = g_array_index(cpu->pending, Interrupt, 0);
        g_array_remove_index(cpu->pending, 0);
        record(simulator, number, TRUE);
        if (handler->name)
            g_string_append_printf(simulator->trace, "irq_handler_entry: irq=5 name=%s\n",
                                   handler->name);
        else
            g_string_append_printf(simulator->trace,
                                   "hrtimer_expire_entry: hrtimer=0x1 function=alarm now=%u\n",
                                   simulator->now);
    }
    if (handler->length > 0)
        cpu->handlers[simulator->now] = handler->name ? handler->name : "alarm";
    return handler->length > 0;
}

const char *simulator_run(Simulator *simulator)
{
    for (; simulator->now < simulator->n_ticks; simulator->now++) {
        for (int i = 0; i < N_CPUS; i++) {
            Cpu *cpu = &simulator->cpus[i];

            if (!run_handlers(simulator, i)) {
                do
                    switch_to_highest(simulator, i);
                while (cpu->current != NOBODY && !step(simulator, cpu->current));
            }
            cpu->threads[simulator->now] = (gint8)cpu->current;
        }
        for (int i = 0; i < simulator->n_threads; i++) {
            Thread *thread = &simulator->threads[i];

            if (!thread->is_waiting)
                thread->ticks[simulator->now] =
                    simulator->cpus[thread->cpu].current == i ? ON_CPU : RUNNABLE;
        }
    }
    return simulator->trace->str;
}

char *simulator_tell(const Simulator *simulator, int thread, guint tick)
{
    g_autoptr(GString) via = g_string_new(NULL);
    const Cpu *cpu;
    int state;

    while ((state = (int)simulator->threads[thread].ticks[tick]) >= 0)
        g_string_append_printf(via, " %s", name_of(simulator, thread = state));
    cpu = &simulator->cpus[simulator->threads[thread].cpu];
    if (state == BY_DEVICE)
        return g_strdup_printf("device disk%s", via->str);
    if (state != BY_TIMER && cpu->handlers[tick])
        return g_strdup_printf("interrupt %s%s", cpu->handlers[tick], via->str);
    if (state == RUNNABLE && cpu->threads[tick] != NOBODY)
        return g_strdup_printf("preempted %s%s", name_of(simulator, cpu->threads[tick]), via->str);
    return g_strdup_printf("%s %s%s",
                           state == BY_TIMER ? "timer"
                           : state == ON_CPU ? "running"
                                             : "throttled",
                           name_of(simulator, thread), via->str);
}
