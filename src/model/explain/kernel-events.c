#include "model/explain/kernel-events.h"

#include "model/recording/field.h"

#include <glib/gi18n.h>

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
    TksIntMap lanes;          /* by thread id; any idle lane stands for them all */
    TksIntMap function_names; /* labels, by address */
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
    tks_int_map_clear(&events->function_names);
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

/* A trace.dat holds the function's address, and only the record's text has its name, where the
 * pattern finds it. The name is empty if it is not known, and lasts until a label is added. */
static TksText name_function(TksKernelEvents *events, const TksRecord *record, const char *field,
                             const char *pattern)
{
    TksValue function = get_field(events, record, field);
    guint32 label;

    if (!tks_value_is_number(&function))
        return function.type == TKS_VALUE_TEXT ? function.text : tks_text("");
    if ((label = tks_int_map_get(&events->function_names, function.large)) == TKS_NONE) {
        g_autofree char *text = tks_field_reader_describe(events->reader, record);
        g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);

        label = tks_interner_add(events->labels, tks_text(parts[0] && parts[1] ? parts[1] : ""));
        tks_int_map_set(&events->function_names, function.large, label);
    }
    return tks_interner_get(events->labels, label);
}

guint32 tks_kernel_events_label_call(TksKernelEvents *events, const TksRecord *record)
{
    const char *event = tks_catalog_event(events->catalog, record->event)->name;
    g_autofree char *name = NULL;
    g_autofree char *label = NULL;
    TksText function;

    if (!g_str_has_prefix(event, "funcgraph_") ||
        (function = name_function(events, record, "func", "^(?:-->|<--) (\\S+)")).length == 0)
        return TKS_NONE;
    name = g_strndup(function.data, function.length);
    label =
        g_str_has_suffix(event, "_exit") ? g_strdup_printf(_("end of %s"), name) : g_strdup(name);
    return tks_interner_add(events->labels, tks_text(label));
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
        value = tks_value_text(
            name_function(events, record, "function", "function=([[:alpha:]_][\\w.]*)"));
        return add_label(events, "timer", value);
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
