/* What the hooks for an RTOS must remember. MIT licence. */
#include "tickscope-rtos.h"

#ifndef TICKSCOPE_DISABLE

#ifdef __has_include
#if __has_include("tickscope-port.h")
#include "tickscope-port.h"
#endif
#endif
#ifndef TICKSCOPE_PORT_H
uint32_t tickscope_port_lock(void);
void tickscope_port_unlock(uint32_t state);
#endif

enum {
    MOST_NESTED_IRQS = 16
};

typedef struct {
    const char *name; /* NULL if the entry is free */
    uint32_t kind;
    uint32_t subject;
} KeptName;

volatile int tickscope_latest_irq = TICKSCOPE_NO_IRQ;

static struct {
    uint32_t running;
    uint32_t priority;
    uint32_t latest_number;
    uint32_t lacks_names;
    uint32_t n_irqs;
    int16_t irqs[MOST_NESTED_IRQS]; /* those that were entered, the innermost last */
    KeptName names[TICKSCOPE_KEPT_NAMES];
} rtos;

static void tell_of_the_past(void)
{
    for (const KeptName *kept = rtos.names; kept < rtos.names + TICKSCOPE_KEPT_NAMES; kept++)
        if (kept->name)
            tickscope_name(kept->kind, kept->subject, kept->name);
    if (rtos.lacks_names)
        tickscope_name(TICKSCOPE_KIND_NAMES_FULL, 0, "?");
    if (rtos.running)
        TICKSCOPE_LOG(TASK_RUN_AT, 0, rtos.priority, rtos.running);
}

/* Frees the subject's entry. Returns a free one, or NULL. */
static KeptName *release(uint32_t kind, uint32_t subject)
{
    KeptName *unused = NULL;

    for (KeptName *kept = rtos.names; kept < rtos.names + TICKSCOPE_KEPT_NAMES; kept++) {
        if (kept->kind == kind && kept->subject == subject)
            kept->name = NULL;
        if (!kept->name && !unused)
            unused = kept;
    }
    return unused;
}

void tickscope_keep_name(uint32_t kind, uint32_t subject, const char *name)
{
    uint32_t state = tickscope_port_lock();
    KeptName *kept = release(kind, subject);

    if (kept) {
        kept->name = name;
        kept->kind = kind;
        kept->subject = subject;
    } else {
        rtos.lacks_names = 1;
    }
    tickscope_state.on_start = tell_of_the_past;
    if (name)
        tickscope_name(kind, subject, name);
    tickscope_port_unlock(state);
}

/* The name moves in among the records, where it lasts as long as those that need it, and its
 * slots are free for another. It stays if the buffer takes no records. */
static void retire_name(TickscopeBuffer *buffer, uint32_t kind, uint32_t subject)
{
    TickscopeRecord *slots = (TickscopeRecord *)(buffer + 1);
    TickscopeRecord *names = slots + buffer->capacity;
    uint32_t n_names = 0;

    for (uint32_t i = 0; i < buffer->n_names; i++) {
        TickscopeRecord *from = &names[i], *to = &slots[buffer->next];

        if ((from->tag & 0xff) == kind && from->value == subject && buffer->next != buffer->limit) {
            if (kind == TICKSCOPE_KIND_TASK_NAME)
                from->tag += TICKSCOPE_KIND_LAST_TASK_NAME - TICKSCOPE_KIND_TASK_NAME;
            tickscope_record(from->tag, from->value);
            if (tickscope_state.described > 2 + n_names)
                tickscope_state.described--;
        } else {
            to = &names[n_names++];
        }
        to->tag = from->tag;
        to->value = from->value;
        to->low = from->low;
        to->high = from->high;
    }
    buffer->n_names = n_names;
}

void tickscope_delete(uint32_t kind, uint32_t subject)
{
    uint32_t state = tickscope_port_lock();

    release(kind, subject);
    if (tickscope_state.buffer)
        retire_name(tickscope_state.buffer, kind, subject);
    if (kind == TICKSCOPE_KIND_TASK_NAME)
        TICKSCOPE_LOG(TASK_DELETE, 0, 0, subject);
    tickscope_port_unlock(state);
}

void tickscope_task_run(uint32_t task, uint32_t priority)
{
    rtos.running = task;
    rtos.priority = priority;
    TICKSCOPE_LOG(TASK_RUN_AT, 0, priority, task);
}

uint32_t tickscope_new_number(void)
{
    uint32_t state = tickscope_port_lock();
    uint32_t number = ++rtos.latest_number;

    tickscope_port_unlock(state);
    return number;
}

static int is_innermost(int number)
{
    return rtos.n_irqs > 0 && rtos.irqs[rtos.n_irqs - 1] == number;
}

void tickscope_irq_enter(int number)
{
    uint32_t state = tickscope_port_lock();

    if (!is_innermost(number) && rtos.n_irqs < MOST_NESTED_IRQS)
        rtos.irqs[rtos.n_irqs++] = (int16_t)number;
    TICKSCOPE_IRQ_ENTER(number);
    tickscope_port_unlock(state);
}

void tickscope_irq_exit(int number)
{
    uint32_t state = tickscope_port_lock();

    for (uint32_t i = 0; i < rtos.n_irqs; i++) {
        if (rtos.irqs[i] == number) {
            rtos.n_irqs = i;
            TICKSCOPE_IRQ_EXIT(number);
        }
    }
    tickscope_port_unlock(state);
}

#endif
