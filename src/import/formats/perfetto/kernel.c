#include "import/formats/perfetto/kernel.h"

#include "import/formats/linux/deriver.h"
#include "import/formats/linux/text/events.h"
#include "import/formats/perfetto/ftrace-events.h"
#include "import/linux/fields.h"

/* Fields of FtraceEvent. */
enum {
    THREAD = 2,
    COMMON_FLAGS = 5,
    GENERIC = 327,
    FUNCGRAPH_ENTRY = 437,
    FUNCGRAPH_EXIT = 438,
};

/* The places of a switch's values. */
enum {
    PREV_COMM,
    PREV_PID,
    PREV_PRIO,
    PREV_STATE,
    NEXT_COMM,
    NEXT_PID,
    NEXT_PRIO,
};

enum {
    FLAG_HARDIRQ = 0x08,
    FLAG_SOFTIRQ = 0x10,
    FLAG_NMI = 0x40,
    NO_FLAGS = -1,
    NO_VALUE = TKS_FTRACE_MAX_FIELDS, /* the place of one that is always missing */
};

typedef TksValue Values[TKS_FTRACE_MAX_FIELDS + 1];

typedef struct {
    const TksFtraceKind *kind; /* NULL for events that we do not read */
    guint n_fields;
    guint32 event;
    guint32 fields[TKS_FTRACE_MAX_FIELDS];
    const TksKernelRule *rule;
    guint rule_places[TKS_MAX_RULE_FIELDS];
} Class;

/* What the last switch on a CPU said of the incoming thread, which a compact one leaves out. */
typedef struct {
    TksValue priority;
    gsize name_length;
    char name[32];
} Incoming;

typedef struct {
    TksTrackers *trackers;
    TksImport *import;
    TksDeriver *deriver;
    const TksSequences *sequences;
    GArray *classes;
    TksIntMap class_indexes;
    GArray *incoming; /* by CPU */
    guint32 context_field;
    GString *fields;
    GString *array;
    GArray *numbers;
} Kernel;

static Class describe_class(TksCatalog *catalog, const TksFtraceKind *kind)
{
    Class class = {
        .kind = kind,
        .n_fields = (guint)strlen(kind->types),
        .event = tks_catalog_add_event(catalog, tks_text(kind->system), tks_text(kind->name)),
        .rule = tks_kernel_rule_find(tks_text(kind->name)),
    };

    for (guint i = 0; i < TKS_MAX_RULE_FIELDS; i++)
        class.rule_places[i] = NO_VALUE;
    for (guint i = 0; i < class.n_fields; i++) {
        if (!kind->fields[i])
            continue;
        class.fields[i] = tks_catalog_add_field(catalog, tks_text(kind->fields[i]));
        for (guint j = 0; class.rule && j < TKS_MAX_RULE_FIELDS; j++)
            if (g_strcmp0(class.rule->fields[j], kind->fields[i]) == 0)
                class.rule_places[j] = i;
    }
    catalog->task_state_mask = TKS_USUAL_STATE_MASK;
    return class;
}

static inline const Class *class_of(Kernel *kernel, guint32 number)
{
    guint32 index = tks_int_map_get(&kernel->class_indexes, number);

    if (G_UNLIKELY(index == TKS_NONE)) {
        const TksFtraceKind *kind = tks_ftrace_kind_find(number);
        Class class = kind ? describe_class(kernel->import->catalog, kind) : (Class){0};

        tks_int_map_set(&kernel->class_indexes, number, index = kernel->classes->len);
        g_array_append_val(kernel->classes, class);
    }
    return &g_array_index(kernel->classes, Class, index);
}

static inline void append_context(Kernel *kernel, int flags)
{
    TksValue context = tks_value_text(flags & FLAG_NMI       ? tks_text("nmi")
                                      : flags & FLAG_HARDIRQ ? tks_text("hardirq")
                                      : flags & FLAG_SOFTIRQ ? tks_text("softirq")
                                                             : tks_text("task"));

    if (flags == NO_FLAGS)
        return;
    if (kernel->context_field == TKS_NONE)
        kernel->context_field =
            tks_catalog_add_field(kernel->import->catalog, tks_text(TKS_FIELD_IRQ_CONTEXT));
    tks_fields_append(kernel->fields, kernel->context_field, &context);
}

static inline gboolean add_record(Kernel *kernel, guint32 event, const TksMoment *at, int flags,
                                  TksRecord *record, GError **error)
{
    append_context(kernel, flags);
    *record = (TksRecord){.time = at->time, .event = event, .lane = at->lane, .cpu = at->cpu};
    tks_record_set_fields(record, kernel->fields);
    kernel->fields->len = 0;
    return tks_import_add_ordered(kernel->import, record, tks_import_take_order(kernel->import),
                                  kernel->trackers->sink.place, error);
}

static inline Incoming *incoming_on(const Kernel *kernel, guint16 cpu)
{
    if (cpu >= kernel->incoming->len)
        g_array_set_size(kernel->incoming, cpu + 1);
    return &g_array_index(kernel->incoming, Incoming, cpu);
}

static inline void remember_incoming(const Kernel *kernel, guint16 cpu, const TksValue *values)
{
    Incoming *incoming = incoming_on(kernel, cpu);
    TksText name = values[NEXT_COMM].type == TKS_VALUE_TEXT ? values[NEXT_COMM].text : tks_text("");

    incoming->priority = values[NEXT_PRIO];
    incoming->name_length = MIN(name.length, sizeof incoming->name);
    memcpy(incoming->name, name.data, incoming->name_length);
}

static void follow_call(const Kernel *kernel, guint32 number, const TksMoment *at,
                        const TksValue *values)
{
    TksCalls *calls = kernel->deriver->calls;
    const TksValue *depth = &values[number == FUNCGRAPH_EXIT], *function = depth + 1;
    guint32 event = function->type == TKS_VALUE_TEXT
                        ? tks_calls_event(calls, function->text)
                        : tks_calls_event(calls, tks_text("(unnamed)"));

    if (number == FUNCGRAPH_ENTRY)
        tks_calls_enter(calls, at, depth->integer, event);
    else
        tks_calls_exit(calls, at, depth->integer, event, TKS_NO_DURATION);
}

static inline gboolean add_known(Kernel *kernel, const Class *class, const TksMoment *at, int flags,
                                 const TksValue *values, GError **error)
{
    guint32 number = class->kind->number;
    TksValue for_rule[TKS_MAX_RULE_FIELDS];
    TksRecord record;

    for (guint i = 0; i < class->n_fields; i++)
        tks_fields_append(kernel->fields, class->fields[i], &values[i]);
    if (!add_record(kernel, class->event, at, flags, &record, error))
        return FALSE;
    if (class->rule) {
        for (guint i = 0; i < TKS_MAX_RULE_FIELDS; i++)
            for_rule[i] = values[class->rule_places[i]];
        class->rule->follow(kernel->deriver, at, for_rule);
    }
    if (number == TKS_FTRACE_SWITCH)
        remember_incoming(kernel, at->cpu, values);
    else if (number == FUNCGRAPH_ENTRY || number == FUNCGRAPH_EXIT)
        follow_call(kernel, number, at, values);
    return tks_sink_check(&kernel->trackers->sink, error);
}

/* Assigning a whole value goes through a temporary, whose copy waits for its parts' stores. */
static inline void set_integer(TksValue *value, gint64 integer)
{
    value->type = TKS_VALUE_INT;
    value->spelling_length = 0;
    value->integer = integer;
}

static inline void set_text(TksValue *value, TksText text)
{
    value->type = TKS_VALUE_TEXT;
    value->spelling_length = 0;
    value->text = text;
}

static inline gboolean add_compact(Kernel *kernel, const TksBundledEvent *event, guint16 cpu,
                                   GError **error)
{
    TksMoment at = {event->time, tks_sched_running(kernel->trackers->sched, cpu), cpu};
    gboolean is_switch = event->form == TKS_BUNDLED_SWITCH;
    TksValue *thread;
    Values values;

    for (guint i = 0; i <= NO_VALUE; i++)
        values[i].type = TKS_VALUE_MISSING;
    thread = is_switch ? &values[NEXT_COMM] : &values[0];
    set_text(&thread[0], event->text);
    set_integer(&thread[1], event->thread);
    set_integer(&thread[2], event->priority);
    set_integer(&values[is_switch ? PREV_STATE : 4], event->state);
    if (at.lane == TKS_NONE) {
        at.lane = tks_threads_lane(kernel->trackers->threads, TKS_UNKNOWN_THREAD, cpu);
    } else if (is_switch) {
        const Incoming *last = incoming_on(kernel, cpu);

        set_text(&values[PREV_COMM], (TksText){last->name, last->name_length});
        set_integer(&values[PREV_PID],
                    tks_catalog_lane(kernel->import->catalog, at.lane)->thread_id);
        values[PREV_PRIO] = last->priority;
    }
    return add_known(kernel, class_of(kernel, is_switch ? TKS_FTRACE_SWITCH : TKS_FTRACE_WAKING),
                     &at, event->flags, values, error);
}

static TksValue read_array(const Kernel *kernel, const TksWire *field)
{
    kernel->numbers->len = 0;
    tks_wire_append_numbers(field, TKS_WIRE_VARINT, kernel->numbers);
    for (guint i = 0; i < kernel->numbers->len; i++)
        g_string_append_printf(kernel->array, "%s%" G_GINT64_MODIFIER "x",
                               kernel->array->len ? ", " : "",
                               g_array_index(kernel->numbers, guint64, i));
    return tks_value_text((TksText){kernel->array->str, kernel->array->len});
}

static inline TksValue read_value(const Kernel *kernel, char type, const TksWire *field,
                                  guint32 symbols)
{
    TksText text = field->bytes;

    if (type == 'a')
        return read_array(kernel, field);
    if (type == '-' || (type == 's') != (field->type == TKS_WIRE_BYTES))
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (type == 'f')
        text = tks_sequences_kernel_symbol(kernel->sequences, symbols, field->value);
    else if (text.length > 0 && text.data[text.length - 1] == '\n')
        text.length--;
    if (type == 's' || text.length > 0)
        return tks_value_text(text);
    return type == 'i' ? tks_value_int((gint64)field->value) : tks_value_uint(field->value);
}

static void append_generic_field(const Kernel *kernel, TksWire field)
{
    TksValue value = {.type = TKS_VALUE_MISSING};
    TksText name = tks_text("");

    while (tks_wire_next(&field)) {
        if (field.number == 1)
            name = field.bytes;
        else if (field.number >= 3 && field.number <= 5)
            value = read_value(kernel, "siu"[field.number - 3], &field, 0);
    }
    tks_fields_append(kernel->fields, tks_catalog_add_field(kernel->import->catalog, name), &value);
}

/* An event that Perfetto has no message for carries its own names. */
static gboolean add_generic(Kernel *kernel, TksWire wire, const TksMoment *at, int flags,
                            GError **error)
{
    TksText name = tks_text("(unnamed)");
    TksRecord record;

    while (tks_wire_next(&wire)) {
        if (wire.number == 1 && wire.bytes.length > 0)
            name = wire.bytes;
        else if (wire.number == 2)
            append_generic_field(kernel, tks_wire_enter(&wire));
    }
    if (!add_record(kernel,
                    tks_catalog_add_event(kernel->import->catalog,
                                          tks_text(tks_text_event_system(name)), name),
                    at, flags, &record, error))
        return FALSE;
    tks_deriver_add(kernel->deriver, &record);
    return TRUE;
}

static gboolean add_message(Kernel *kernel, TksWire wire, TksTime time,
                            const TksBundleOrigin *origin, GError **error)
{
    gint32 thread = TKS_UNKNOWN_THREAD;
    TksMoment at = {time, TKS_NONE, origin->cpu};
    TksWire payload = wire;
    guint32 number = 0;
    int flags = NO_FLAGS;
    const Class *class;
    Values values = {0};

    while (tks_wire_next(&wire)) {
        if (wire.number == THREAD) {
            thread = MAX((gint32)wire.value, TKS_UNKNOWN_THREAD);
        } else if (wire.number == COMMON_FLAGS) {
            flags = (guint8)wire.value;
        } else if (wire.type == TKS_WIRE_BYTES) {
            number = wire.number;
            payload = tks_wire_enter(&wire);
        }
    }
    class = class_of(kernel, number);
    if (!class->kind && number != GENERIC) {
        tks_notes_count(kernel->import->notes, "other-kernel-event", origin->place,
                        _("A kernel event of a kind that Tickscope does not read from Perfetto was "
                          "skipped."));
        return TRUE;
    }
    at.lane = tks_threads_lane(kernel->trackers->threads, thread, at.cpu);
    if (number == GENERIC)
        return add_generic(kernel, payload, &at, flags, error);
    kernel->array->len = 0;
    while (tks_wire_next(&payload))
        if (payload.number <= class->n_fields)
            values[payload.number - 1] = read_value(kernel, class->kind->types[payload.number - 1],
                                                    &payload, origin->symbols);
    return add_known(kernel, class, &at, flags, values, error);
}

static gboolean add_event(gpointer data, const TksBundledEvent *event,
                          const TksBundleOrigin *origin, GError **error)
{
    Kernel *kernel = data;
    gboolean is_damaged = FALSE;

    kernel->trackers->sink.place = origin->place;
    if (event->follows_loss)
        tks_sched_cut(kernel->trackers->sched, origin->cpu, event->time);
    if (event->form != TKS_BUNDLED_MESSAGE)
        return add_compact(kernel, event, origin->cpu, error);
    if (!add_message(kernel, tks_wire(event->text, &is_damaged), event->time, origin, error))
        return FALSE;
    if (is_damaged)
        tks_notes_count(kernel->import->notes, "damaged-record", origin->place,
                        _("A packet is damaged inside. What could be read of it was kept."));
    return TRUE;
}

gboolean tks_perfetto_add_kernel_events(TksTrackers *trackers, TksBundles *bundles,
                                        TksPerfettoClocks *clocks, const TksSequences *sequences,
                                        GError **error)
{
    g_autoptr(TksDeriver) deriver = tks_deriver_new(trackers);
    g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(Class));
    g_autoptr(GArray) incoming = g_array_new(FALSE, TRUE, sizeof(Incoming));
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GString) array = g_string_new(NULL);
    Kernel kernel = {
        .trackers = trackers,
        .import = trackers->sink.import,
        .deriver = deriver,
        .sequences = sequences,
        .classes = classes,
        .incoming = incoming,
        .context_field = TKS_NONE,
        .fields = fields,
        .array = array,
        .numbers = numbers,
    };
    gboolean was_merged = tks_bundles_merge(bundles, clocks, add_event, &kernel, error);

    tks_int_map_clear(&kernel.class_indexes);
    if (was_merged)
        tks_deriver_finish(deriver);
    return was_merged;
}
