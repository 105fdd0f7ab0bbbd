#include "model/explain/kernel-time.h"

#include "model/explain/kernel-events.h"

#include <glib/gi18n.h>

typedef struct {
    TksHandlerKind kind;
    gboolean is_own; /* it is what the interval measures */
    TksClaim claim;
} Handler;

/* As of a CPU's latest record. */
typedef struct {
    TksTime time;
    guint32 lane; /* TKS_NONE if it is not known who runs */
    guint64 stay; /* numbers that thread's turn */
    TksAct act;
    gboolean in_hardirq;
    gint64 timer_round; /* `now` of the timer that ran last; one interrupt's timers share it */
    guint next_phase;
    guint n_handlers;
    Handler handlers[TKS_N_HANDLER_KINDS];
} Cpu;

struct TksKernelTime {
    const TksPairPlan *plan;
    const TksCatalog *catalog;
    TksInterner *labels;
    TksKernelEvents *events;
    guint64 occurrences;

    TksInterval interval;
    GArray *phases;
    GArray *claims;
    GArray *cpus;
};

TksKernelTime *tks_kernel_time_new(const TksPairPlan *plan, TksInterner *labels)
{
    TksKernelTime *kernel = g_new0(TksKernelTime, 1);

    kernel->plan = plan;
    kernel->catalog = plan->recording->catalog;
    kernel->labels = labels;
    kernel->events = tks_kernel_events_new(plan->recording, labels);
    kernel->cpus = g_array_new(FALSE, FALSE, sizeof(Cpu));
    return kernel;
}

void tks_kernel_time_free(TksKernelTime *kernel)
{
    g_array_unref(kernel->cpus);
    tks_kernel_events_free(kernel->events);
    g_free(kernel);
}

static TksClaim new_claim(TksKernelTime *kernel, TksCauseKind kind, TksText label, guint32 lane)
{
    return (TksClaim){
        .factor = {tks_interner_add(kernel->labels, label), kind, .is_label = TRUE},
        .event = TKS_NONE,
        .lane = lane,
        .occurrence = ++kernel->occurrences,
    };
}

/* Threads of one name count together, since a pool's workers take turns. */
static TksClaim claim_for_thread(TksKernelTime *kernel, const Cpu *cpu, guint32 lane)
{
    const TksLane *thread = lane == TKS_NONE ? NULL : tks_catalog_lane(kernel->catalog, lane);
    TksText name = tks_text(!thread           ? _("another thread")
                            : thread->is_idle ? _("idle CPU")
                                              : thread->name);
    const char *dash = thread && !thread->is_idle ? strrchr(name.data, '-') : NULL;
    TksClaim claim;

    if (dash && g_ascii_isdigit(dash[1]))
        name.length = (gsize)(dash - name.data);
    claim = new_claim(kernel, thread && thread->is_idle ? TKS_CAUSE_IDLE : TKS_CAUSE_THREAD, name,
                      thread ? lane : kernel->interval.lane);
    claim.occurrence = cpu->stay;
    return claim;
}

static void add_claim(TksKernelTime *kernel, TksClaim claim, TksStretch stretch)
{
    claim.stretch = stretch;
    g_array_append_val(kernel->claims, claim);
}

/* Gives out a CPU's time since its last record. `lane` is the thread that was on it. */
static void pass_time(TksKernelTime *kernel, guint16 number, TksTime time, guint32 lane,
                      gboolean is_in_hardirq)
{
    Cpu *cpu = &g_array_index(kernel->cpus, Cpu, number);
    const Handler *top = cpu->n_handlers > 0 ? &cpu->handlers[cpu->n_handlers - 1] : NULL;

    for (; cpu->next_phase < kernel->phases->len; cpu->next_phase++) {
        const TksPhase *phase = &g_array_index(kernel->phases, TksPhase, cpu->next_phase);
        TksStretch stretch = tks_stretch_overlap(phase->stretch, (TksStretch){cpu->time, time});

        if (phase->cpu == number && phase->kind != TKS_PHASE_WAITING && stretch.from < stretch.to) {
            if (top && (top->kind != TKS_HANDLER_SOFTIRQ || !is_in_hardirq)) {
                if (!top->is_own)
                    add_claim(kernel, top->claim, stretch);
            } else if (is_in_hardirq) {
                add_claim(
                    kernel,
                    new_claim(kernel, TKS_CAUSE_INTERRUPT, tks_text(_("hard interrupt")), lane),
                    stretch);
            } else if (phase->kind == TKS_PHASE_RUNNABLE && lane != kernel->interval.lane) {
                add_claim(kernel, claim_for_thread(kernel, cpu, lane), stretch);
            }
        }
        if (phase->stretch.to > time)
            break;
    }
    cpu->time = time;
}

static Cpu *find_cpu(TksKernelTime *kernel, guint16 number)
{
    while (kernel->cpus->len <= number) {
        Cpu cpu = {.time = G_MININT64, .lane = TKS_NONE, .stay = ++kernel->occurrences};

        g_array_append_val(kernel->cpus, cpu);
    }
    return &g_array_index(kernel->cpus, Cpu, number);
}

void tks_kernel_time_begin(TksKernelTime *kernel, const TksInterval *interval, GArray *phases,
                           GArray *claims)
{
    kernel->interval = *interval;
    kernel->phases = phases;
    kernel->claims = claims;
    g_array_set_size(kernel->cpus, 0);
    for (guint i = 0; i < phases->len; i++) {
        const TksPhase *phase = &g_array_index(phases, TksPhase, i);
        const char *state = phase->event == TKS_NONE
                                ? "sleeping"
                                : tks_catalog_event(kernel->catalog, phase->event)->name;

        if (phase->kind == TKS_PHASE_WAITING)
            add_claim(kernel,
                      new_claim(kernel, TKS_CAUSE_BLOCKING, tks_text(state), interval->lane),
                      phase->stretch);
        else if (phase->cpu != TKS_NO_CPU)
            find_cpu(kernel, phase->cpu);
        else if (phase->kind == TKS_PHASE_RUNNABLE)
            add_claim(kernel, claim_for_thread(kernel, find_cpu(kernel, 0), TKS_NONE),
                      phase->stretch);
    }
}

/* Two records in hard interrupt context may be of two interrupts, with the thread in between. */
static gboolean continues_hardirq(Cpu *cpu, const TksKernelEvent *known)
{
    gint64 previous_round = cpu->timer_round;

    if (known->act == TKS_ACT_ENTRY && known->handler == TKS_HANDLER_TIMER) {
        cpu->timer_round = known->timer_round;
        return cpu->in_hardirq && previous_round != 0 && cpu->timer_round == previous_round;
    }
    /* An exit ends a handler that was entered before the records that were read. */
    if (known->act == TKS_ACT_EXIT && cpu->act != TKS_ACT_EXIT)
        return cpu->in_hardirq || cpu->time == G_MININT64;
    return cpu->in_hardirq && cpu->act != TKS_ACT_EXIT && cpu->act != TKS_ACT_WAKEUP &&
           known->act != TKS_ACT_ENTRY && known->act != TKS_ACT_WAKING;
}

static void follow_handlers(TksKernelTime *kernel, Cpu *cpu, const TksRecord *record,
                            const TksKernelEvent *known)
{
    /* A handler never nests in one of its own kind, so a lost exit does no lasting harm. */
    for (guint i = 0; i < cpu->n_handlers; i++)
        if (cpu->handlers[i].kind == known->handler)
            cpu->n_handlers = i;
    if (known->act == TKS_ACT_ENTRY) {
        Handler *handler = &cpu->handlers[cpu->n_handlers++];

        handler->kind = known->handler;
        handler->is_own = record->time == kernel->interval.start &&
                          kernel->plan->event_roles[record->event] & TKS_ROLE_OPENS &&
                          kernel->plan->subject != TKS_SUBJECT_PERIOD;
        handler->claim = new_claim(kernel, TKS_CAUSE_INTERRUPT,
                                   tks_interner_get(kernel->labels, known->label), record->lane);
        handler->claim.event = record->event;
    }
}

gboolean tks_kernel_time_see(TksKernelTime *kernel, const TksRecord *record)
{
    TksKernelEvent known = tks_kernel_events_read(kernel->events, record);
    TksAct act = known.act;
    Cpu *cpu;

    if (record->cpu == TKS_NO_CPU)
        return act == TKS_ACT_NONE;
    cpu = find_cpu(kernel, record->cpu);
    /* Whatever was open has lost its exit. */
    if (act == TKS_ACT_SWITCH)
        cpu->n_handlers = 0;
    pass_time(kernel, record->cpu, record->time, record->lane,
              continues_hardirq(cpu, &known) && known.in_hardirq);
    if (act == TKS_ACT_ENTRY || act == TKS_ACT_EXIT)
        follow_handlers(kernel, cpu, record, &known);
    if (act == TKS_ACT_SWITCH)
        cpu->stay = ++kernel->occurrences;
    cpu->lane = known.running;
    cpu->act = act;
    cpu->in_hardirq = known.in_hardirq;
    return act == TKS_ACT_NONE && !known.in_hardirq && !known.in_softirq;
}

guint32 tks_kernel_time_label_call(TksKernelTime *kernel, const TksRecord *record)
{
    return tks_kernel_events_label_call(kernel->events, record);
}

void tks_kernel_time_end(TksKernelTime *kernel, TksTime end)
{
    for (guint i = 0; i < kernel->cpus->len; i++)
        pass_time(kernel, (guint16)i, end, g_array_index(kernel->cpus, Cpu, i).lane, FALSE);
}
