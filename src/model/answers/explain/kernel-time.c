#include "model/answers/explain/kernel-time.h"

#include <glib/gi18n.h>

enum {
    MAX_NESTING = 4
};

typedef enum {
    ROLE_NONE,
    ROLE_ENTRY,
    ROLE_EXIT,
    ROLE_WAKING,
    ROLE_WAKEUP,
    ROLE_SWITCH,
} Role;

typedef enum {
    HANDLER_IRQ,
    HANDLER_TIMER,
    HANDLER_SOFTIRQ,
    HANDLER_OTHER,
} HandlerKind;

typedef struct {
    const char *event;
    Role role;
    HandlerKind handler;
    const char *fields[2]; /* that name the handler, the better one first */
} Known;

static const Known known_events[] = {
    {"irq_handler_entry", ROLE_ENTRY, HANDLER_IRQ, {"name", "irq"}},
    {"irq_handler_exit", ROLE_EXIT, HANDLER_IRQ, {NULL}},
    {"hrtimer_expire_entry", ROLE_ENTRY, HANDLER_TIMER, {"function"}},
    {"hrtimer_expire_exit", ROLE_EXIT, HANDLER_TIMER, {NULL}},
    {"softirq_entry", ROLE_ENTRY, HANDLER_SOFTIRQ, {"vec"}},
    {"softirq_exit", ROLE_EXIT, HANDLER_SOFTIRQ, {NULL}},
    {"local_timer_entry", ROLE_ENTRY, HANDLER_OTHER, {NULL}},
    {"local_timer_exit", ROLE_EXIT, HANDLER_OTHER, {NULL}},
    {"ipi_entry", ROLE_ENTRY, HANDLER_OTHER, {NULL}},
    {"ipi_exit", ROLE_EXIT, HANDLER_OTHER, {NULL}},
    {"sched_waking", ROLE_WAKING, 0, {NULL}},
    {"sched_wakeup", ROLE_WAKEUP, 0, {NULL}},
    {"sched_wakeup_new", ROLE_WAKEUP, 0, {NULL}},
    {"sched_switch", ROLE_SWITCH, 0, {NULL}},
};
static const Known unknown_event = {0};

typedef struct {
    HandlerKind kind;
    gboolean is_own; /* it is what the interval measures */
    TksClaim claim;
} Handler;

/* As of a CPU's latest record. */
typedef struct {
    TksTime time;
    guint32 lane; /* TKS_NONE if it is not known who runs */
    guint64 stay; /* numbers that thread's turn */
    Role role;
    gboolean in_hardirq;
    gint64 timer_round; /* `now` of the timer that ran last; one interrupt's timers share it */
    guint next_phase;
    guint n_handlers;
    Handler handlers[MAX_NESTING];
} Cpu;

struct TksKernelTime {
    const TksPairPlan *plan;
    const TksCatalog *catalog;
    TksInterner *labels;
    const Known **known; /* by event */
    guint32 context_field;
    GString *buffer;
    guint64 occurrences;

    TksInterval interval;
    GArray *phases;
    GArray *claims;
    GArray *cpus;
};

static guint32 find_field(const TksKernelTime *kernel, const char *name)
{
    return name ? tks_interner_find(kernel->catalog->field_names, tks_text(name)) : TKS_NONE;
}

TksKernelTime *tks_kernel_time_new(const TksPairPlan *plan, TksInterner *labels)
{
    TksKernelTime *kernel = g_new0(TksKernelTime, 1);
    const TksCatalog *catalog = plan->recording->catalog;

    kernel->plan = plan;
    kernel->catalog = catalog;
    kernel->labels = labels;
    kernel->known = g_new(const Known *, catalog->events->len);
    kernel->context_field = find_field(kernel, "irq_context");
    kernel->buffer = g_string_new(NULL);
    kernel->cpus = g_array_new(FALSE, FALSE, sizeof(Cpu));
    for (guint event = 0; event < catalog->events->len; event++) {
        kernel->known[event] = &unknown_event;
        for (guint i = 0; i < G_N_ELEMENTS(known_events); i++)
            if (g_str_equal(tks_catalog_event(catalog, event)->name, known_events[i].event))
                kernel->known[event] = &known_events[i];
    }
    return kernel;
}

void tks_kernel_time_free(TksKernelTime *kernel)
{
    g_array_unref(kernel->cpus);
    g_string_free(kernel->buffer, TRUE);
    g_free(kernel->known);
    g_free(kernel);
}

static TksValue get_field(TksKernelTime *kernel, const TksRecord *record, guint32 name)
{
    TksFields fields = tks_catalog_fields(kernel->catalog, record);

    return name == TKS_NONE ? (TksValue){0} : tks_fields_get(&fields, name, kernel->buffer);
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

/* A bare address says nothing, and differs from one boot to the next. */
static char *name_handler(TksKernelTime *kernel, const TksRecord *record, const Known *known)
{
    static const char *const prefixes[] = {"irq", "timer", "softirq"};
    static const char *const vectors[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    TksValue value = get_field(kernel, record, find_field(kernel, known->fields[0]));
    g_autofree char *text = NULL;

    if (known->handler == HANDLER_OTHER)
        return g_strndup(known->event, strlen(known->event) - strlen("_entry"));
    if (value.type == TKS_VALUE_MISSING)
        value = get_field(kernel, record, find_field(kernel, known->fields[1]));
    if (known->handler == HANDLER_SOFTIRQ && value.type == TKS_VALUE_INT &&
        value.large < G_N_ELEMENTS(vectors))
        value = tks_value_text(tks_text(vectors[value.large]));
    if (known->handler == HANDLER_TIMER && value.type != TKS_VALUE_TEXT)
        return g_strdup(_("timer interrupt"));
    text = tks_value_to_string(&value);
    return g_strchomp(g_strconcat(prefixes[known->handler], " ", text, NULL));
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
            if (top && (top->kind != HANDLER_SOFTIRQ || !is_in_hardirq)) {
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
static gboolean continues_hardirq(TksKernelTime *kernel, Cpu *cpu, const TksRecord *record)
{
    const Known *known = kernel->known[record->event];
    gint64 previous_round = cpu->timer_round;

    if (known->role == ROLE_ENTRY && known->handler == HANDLER_TIMER) {
        TksValue now = get_field(kernel, record, find_field(kernel, "now"));

        cpu->timer_round = now.type == TKS_VALUE_INT ? now.integer : 0;
        return cpu->in_hardirq && previous_round != 0 && cpu->timer_round == previous_round;
    }
    /* An exit ends a handler that was entered before the records that were read. */
    if (known->role == ROLE_EXIT && cpu->role != ROLE_EXIT)
        return cpu->in_hardirq || cpu->time == G_MININT64;
    return cpu->in_hardirq && cpu->role != ROLE_EXIT && cpu->role != ROLE_WAKEUP &&
           known->role != ROLE_ENTRY && known->role != ROLE_WAKING;
}

static void follow_handlers(TksKernelTime *kernel, Cpu *cpu, const TksRecord *record)
{
    const Known *known = kernel->known[record->event];

    /* A handler never nests in one of its own kind, so a lost exit does no lasting harm. */
    for (guint i = 0; i < cpu->n_handlers; i++)
        if (cpu->handlers[i].kind == known->handler)
            cpu->n_handlers = i;
    if (known->role == ROLE_ENTRY) {
        g_autofree char *name = name_handler(kernel, record, known);
        Handler *handler = &cpu->handlers[cpu->n_handlers++];

        handler->kind = known->handler;
        handler->is_own = record->time == kernel->interval.start &&
                          kernel->plan->event_roles[record->event] & TKS_ROLE_OPENS &&
                          kernel->plan->subject != TKS_SUBJECT_PERIOD;
        handler->claim = new_claim(kernel, TKS_CAUSE_INTERRUPT, tks_text(name), record->lane);
        handler->claim.event = record->event;
    }
}

static gboolean is_text(const TksValue *value, const char *text)
{
    return value->type == TKS_VALUE_TEXT && tks_text_equal(value->text, tks_text(text));
}

gboolean tks_kernel_time_see(TksKernelTime *kernel, const TksRecord *record)
{
    Role role = kernel->known[record->event]->role;
    TksValue context;
    gboolean in_hardirq, in_softirq;
    Cpu *cpu;

    if (record->cpu == TKS_NO_CPU)
        return role == ROLE_NONE;
    context = get_field(kernel, record, kernel->context_field);
    in_hardirq = is_text(&context, "hardirq") || is_text(&context, "nmi");
    in_softirq = is_text(&context, "softirq");
    cpu = find_cpu(kernel, record->cpu);
    /* Whatever was open has lost its exit. */
    if (role == ROLE_SWITCH)
        cpu->n_handlers = 0;
    pass_time(kernel, record->cpu, record->time, record->lane,
              continues_hardirq(kernel, cpu, record) && in_hardirq);
    if (role == ROLE_ENTRY || role == ROLE_EXIT)
        follow_handlers(kernel, cpu, record);
    if (role == ROLE_SWITCH)
        cpu->stay = ++kernel->occurrences;
    cpu->lane = role == ROLE_SWITCH ? TKS_NONE : record->lane;
    cpu->role = role;
    cpu->in_hardirq = in_hardirq;
    return role == ROLE_NONE && !in_hardirq && !in_softirq;
}

void tks_kernel_time_end(TksKernelTime *kernel, TksTime end)
{
    for (guint i = 0; i < kernel->cpus->len; i++)
        pass_time(kernel, (guint16)i, end, g_array_index(kernel->cpus, Cpu, i).lane, FALSE);
}
