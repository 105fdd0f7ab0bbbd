#include "model/answers/explain/kernel-events.h"

#include "model/field.h"

typedef struct {
    const char *name;
    TksAct act;
    TksHandlerKind handler;
} Known;

static const Known known_events[] = {
    {"", TKS_ACT_NONE, 0},
    {"irq_handler_entry", TKS_ACT_ENTRY, TKS_HANDLER_IRQ},
    {"irq_handler_exit", TKS_ACT_EXIT, TKS_HANDLER_IRQ},
    {"hrtimer_expire_entry", TKS_ACT_ENTRY, TKS_HANDLER_TIMER},
    {"hrtimer_expire_exit", TKS_ACT_EXIT, TKS_HANDLER_TIMER},
    {"softirq_entry", TKS_ACT_ENTRY, TKS_HANDLER_SOFTIRQ},
    {"softirq_exit", TKS_ACT_EXIT, TKS_HANDLER_SOFTIRQ},
    {"local_timer_entry", TKS_ACT_ENTRY, TKS_HANDLER_OTHER},
    {"local_timer_exit", TKS_ACT_EXIT, TKS_HANDLER_OTHER},
    {"ipi_entry", TKS_ACT_ENTRY, TKS_HANDLER_OTHER},
    {"ipi_exit", TKS_ACT_EXIT, TKS_HANDLER_OTHER},
    {"sched_waking", TKS_ACT_WAKING, 0},
    {"sched_wakeup", TKS_ACT_WAKEUP, 0},
    {"sched_wakeup_new", TKS_ACT_WAKEUP, 0},
    {"sched_switch", TKS_ACT_SWITCH, 0},
};

struct TksKernelEvents {
    const TksCatalog *catalog;
    TksInterner *labels;
    TksFieldReader *reader;
    guint8 *known; /* by event: its place in `known_events` */
    TksField context;
    TksField next_thread;
    TksIntMap lanes;        /* by thread id; any idle lane stands for them all */
    TksIntMap timer_labels; /* by the function's address */
};

static TksField find_field(const TksKernelEvents *events, const char *name)
{
    return (TksField){.name = tks_interner_find(events->catalog->field_names, tks_text(name))};
}

TksKernelEvents *tks_kernel_events_new(const TksRecording *recording, TksInterner *labels)
{
    TksKernelEvents *events = g_new0(TksKernelEvents, 1);
    const TksCatalog *catalog = recording->catalog;

    events->catalog = catalog;
    events->labels = labels;
    events->reader = tks_field_reader_new(recording);
    events->known = g_new0(guint8, catalog->events->len);
    events->context = find_field(events, "irq_context");
    events->next_thread = find_field(events, "next_pid");
    for (guint lane = 0; lane < catalog->lanes->len; lane++)
        tks_int_map_set(&events->lanes, (guint64)tks_catalog_lane(catalog, lane)->thread_id, lane);
    for (guint event = 0; event < catalog->events->len; event++)
        for (gsize i = 0; i < G_N_ELEMENTS(known_events); i++)
            if (g_str_equal(tks_catalog_event(catalog, event)->name, known_events[i].name))
                events->known[event] = (guint8)i;
    return events;
}

void tks_kernel_events_free(TksKernelEvents *events)
{
    tks_int_map_clear(&events->lanes);
    tks_int_map_clear(&events->timer_labels);
    tks_field_reader_free(events->reader);
    g_free(events->known);
    g_free(events);
}

static TksValue get_field(TksKernelEvents *events, const TksRecord *record, const char *name)
{
    return tks_field_reader_get(events->reader, record, find_field(events, name));
}

static guint32 add_label(TksKernelEvents *events, const char *kind, TksValue name)
{
    g_autofree char *text = tks_value_to_string(&name);
    g_autofree char *label = g_strconcat(kind, *text ? " " : "", text, NULL);

    return tks_interner_add(events->labels, tks_text(label));
}

/* A trace.dat holds the function's address, and only the record's text has its name. */
static guint32 label_timer(TksKernelEvents *events, const TksRecord *record)
{
    TksValue function = get_field(events, record, "function");
    g_autofree char *text = NULL;
    g_auto(GStrv) parts = NULL;
    guint32 label;

    if (!tks_value_is_number(&function))
        return add_label(events, "timer", function);
    if ((label = tks_int_map_get(&events->timer_labels, function.large)) != TKS_NONE)
        return label;
    text = tks_field_reader_describe(events->reader, record);
    parts = g_regex_split_simple("function=([[:alpha:]_][\\w.]*)", text, 0, 0);
    label =
        add_label(events, "timer", tks_value_text(tks_text(parts[0] && parts[1] ? parts[1] : "")));
    tks_int_map_set(&events->timer_labels, function.large, label);
    return label;
}

static guint32 label_handler(TksKernelEvents *events, const TksRecord *record, const Known *known)
{
    static const char *const vectors[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    TksValue value;

    switch (known->handler) {
    case TKS_HANDLER_IRQ:
        value = get_field(events, record, "name");
        return add_label(events, "irq",
                         value.type == TKS_VALUE_MISSING ? get_field(events, record, "irq")
                                                         : value);
    case TKS_HANDLER_TIMER:
        return label_timer(events, record);
    case TKS_HANDLER_SOFTIRQ:
        value = get_field(events, record, "vec");
        if (value.type == TKS_VALUE_INT && value.large < G_N_ELEMENTS(vectors))
            value = tks_value_text(tks_text(vectors[value.large]));
        return add_label(events, "softirq", value);
    default:
        return tks_interner_add(events->labels,
                                (TksText){known->name, strlen(known->name) - strlen("_entry")});
    }
}

static gboolean is_text(const TksValue *value, const char *text)
{
    return value->type == TKS_VALUE_TEXT && tks_text_equal(value->text, tks_text(text));
}

TksKernelEvent tks_kernel_events_read(TksKernelEvents *events, const TksRecord *record)
{
    const Known *known = &known_events[events->known[record->event]];
    TksValue context = tks_field_reader_get(events->reader, record, events->context);
    TksKernelEvent event = {
        .act = known->act,
        .handler = known->handler,
        .running = record->lane,
        .in_hardirq = is_text(&context, "hardirq") || is_text(&context, "nmi"),
        .in_softirq = is_text(&context, "softirq"),
    };

    if (known->act == TKS_ACT_SWITCH) {
        TksValue next = tks_field_reader_get(events->reader, record, events->next_thread);

        event.running =
            next.type == TKS_VALUE_INT ? tks_int_map_get(&events->lanes, next.large) : TKS_NONE;
    }
    if (known->act == TKS_ACT_ENTRY)
        event.label = label_handler(events, record, known);
    if (known->act == TKS_ACT_ENTRY && known->handler == TKS_HANDLER_TIMER) {
        TksValue now = get_field(events, record, "now");

        event.timer_round = now.type == TKS_VALUE_INT ? now.integer : 0;
    }
    return event;
}
