#include "import/formats/linux/dat/events.h"

#include "import/formats/linux/event-format.h"
#include "import/text/lex.h"

/* The fields of a function graph's entries and exits. */
enum {
    FUNCTION,
    DEPTH,
    CALL_TIME,
    RETURN_TIME,
};

static const char *const call_fields[TKS_MAX_RULE_FIELDS] = {"func", "depth", "calltime",
                                                             "rettime"};

TksDatEvents *tks_dat_events_new(TksDatFile *file, TksDeriver *deriver)
{
    TksDatEvents *events = g_new0(TksDatEvents, 1);

    events->used_formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    events->file = file;
    events->deriver = deriver;
    deriver->symbol_table = file->symbols;
    events->catalog = deriver->trackers->sink.import->catalog;
    events->buffer = g_string_new(NULL);
    for (guint i = 0; i < file->formats->len; i++) {
        TksText format = tks_text_of_bytes(g_array_index(file->formats, TksDatFormat, i).text);
        TksText name;
        guint16 id;

        if (tks_event_format_identify(format, &name, &id))
            tks_int_map_set(&events->formats, id, i);
    }
    return events;
}

void tks_dat_events_free(TksDatEvents *events)
{
    for (guint id = 0; id < G_N_ELEMENTS(events->by_id); id++)
        g_free(events->by_id[id]);
    g_hash_table_unref(events->used_formats);
    tks_int_map_clear(&events->formats);
    tks_int_map_clear(&events->functions);
    g_string_free(events->buffer, TRUE);
    g_free(events);
}

static const TksSlot *find_slot(const TksDatEvents *events, const TksLayout *layout,
                                const char *name)
{
    guint32 wanted = tks_interner_find(events->catalog->field_names, tks_text(name));

    for (guint i = 0; i < layout->slots->len; i++)
        if (g_array_index(layout->slots, TksSlot, i).name == wanted)
            return &g_array_index(layout->slots, TksSlot, i);
    return NULL;
}

static void place_fields(const TksDatEvents *events, TksDatEvent *event, const TksLayout *layout,
                         const char *const *names)
{
    for (; event->n_fields < TKS_MAX_RULE_FIELDS && names[event->n_fields]; event->n_fields++) {
        const TksSlot *slot = find_slot(events, layout, names[event->n_fields]);

        event->fields[event->n_fields] = slot ? *slot : (TksSlot){.name = TKS_NONE};
        if (slot)
            event->least_size = MAX(event->least_size, slot->offset + slot->size);
    }
}

static void learn_states(TksDatEvents *events, TksText format)
{
    char letters[64];
    guint64 mask = tks_event_format_state_letters(format, letters);

    if (mask != 0) {
        events->catalog->task_state_mask = mask;
        memcpy(events->deriver->state_letters, letters, sizeof letters);
    }
}

static TksDatRole find_role(TksText name, const TksKernelRule *rule)
{
    if (rule)
        return tks_lex_is(name, "sched_switch") ? TKS_DAT_ROLE_SWITCH : TKS_DAT_ROLE_RULE;
    if (tks_lex_is(name, "funcgraph_entry") || tks_lex_is(name, "fgraph_retaddr_entry"))
        return TKS_DAT_ROLE_ENTRY;
    return tks_lex_is(name, "funcgraph_exit") ? TKS_DAT_ROLE_EXIT : TKS_DAT_ROLE_NONE;
}

const TksDatEvent *tks_dat_events_learn(TksDatEvents *events, guint16 id)
{
    guint32 index = tks_int_map_get(&events->formats, id);
    g_autoptr(TksLayout) layout = NULL;
    TksDatFormat *format;
    const TksSlot *thread;
    TksDatEvent *event;
    TksEvent *stored;
    TksText text, name;

    if (index == TKS_NONE)
        return NULL;
    tks_int_map_remove(&events->formats, id);
    format = &g_array_index(events->file->formats, TksDatFormat, index);
    text = tks_text_of_bytes(format->text);
    layout = tks_event_format_layout(text, events->file->bytes.big_endian, events->file->long_size,
                                     events->catalog);
    thread = find_slot(events, layout, "common_pid");
    if (!tks_event_format_identify(text, &name, &id) || !thread || thread->size != 4)
        return NULL;
    event = events->by_id[id] = g_new0(TksDatEvent, 1);
    event->event = tks_catalog_add_event(events->catalog, tks_text(format->system), name);
    event->pid_offset = thread->offset;
    event->least_size = thread->offset + 4;
    event->rule = tks_kernel_rule_find(name);
    event->role = find_role(name, event->rule);
    if (event->role != TKS_DAT_ROLE_NONE)
        place_fields(events, event, layout, event->rule ? event->rule->fields : call_fields);
    if (event->role == TKS_DAT_ROLE_SWITCH)
        learn_states(events, text);
    stored = tks_catalog_event(events->catalog, event->event);
    if (!stored->layout) {
        stored->layout = g_steal_pointer(&layout);
        g_hash_table_insert(events->used_formats,
                            g_strconcat(stored->topic, ":", stored->name, NULL), format->text);
    }
    return event;
}

/* Plain numbers and names are read here, since there are several in most records. `value` starts
 * out missing, and is filled in place: copying a struct just after writing its parts stalls. */
static inline void read_value(TksDatEvents *events, const TksRecord *record, const TksSlot *slot,
                              TksValue *value)
{
    gboolean big_endian = events->file->bytes.big_endian;
    gboolean is_plain = slot->place == TKS_PLACE_FIXED && slot->type != TKS_SLOT_ARRAY;
    const guint8 *at = record->fields + slot->offset;

    if (slot->name == TKS_NONE)
        return;
    if (is_plain && slot->type == TKS_SLOT_CHARS) {
        value->type = TKS_VALUE_TEXT;
        value->text = (TksText){(const char *)at, strnlen((const char *)at, slot->size)};
    } else if (is_plain && slot->size == 4) {
        value->type = TKS_VALUE_INT;
        value->integer = slot->type == TKS_SLOT_SIGNED ? (gint32)tks_dat_load(at, 4, big_endian)
                                                       : (gint64)tks_dat_load(at, 4, big_endian);
    } else if (is_plain && slot->size == 8) {
        value->large = tks_dat_load(at, 8, big_endian);
        value->type = tks_value_uint(value->large).type;
    } else {
        TksFields fields = tks_catalog_fields(events->catalog, record);

        *value = tks_fields_get(&fields, slot->name, events->buffer);
    }
}

/* Several instances may record the same switch. A CPU's states come from the first to show one. */
static inline gboolean is_chosen(TksDatEvents *events, guint16 cpu, guint instance)
{
    if (events->switch_instances[cpu] == 0)
        events->switch_instances[cpu] = instance + 1;
    return events->switch_instances[cpu] == instance + 1;
}

static guint32 function_event(TksDatEvents *events, guint64 address)
{
    guint32 event = tks_int_map_get(&events->functions, address);

    if (event != TKS_NONE)
        return event;
    event =
        tks_calls_event(events->deriver->calls, tks_deriver_function_at(events->deriver, address));
    tks_int_map_set(&events->functions, address, event);
    return event;
}

static void derive_call(TksDatEvents *events, TksDatRole role, const TksValue *values,
                        const TksMoment *at)
{
    gint32 depth = (gint32)values[DEPTH].integer;
    gint64 duration = TKS_NO_DURATION;
    guint32 function;

    if (!tks_value_is_number(&values[FUNCTION]) || !tks_value_is_number(&values[DEPTH]))
        return;
    function = function_event(events, values[FUNCTION].large);
    if (role == TKS_DAT_ROLE_ENTRY) {
        tks_calls_enter(events->deriver->calls, at, depth, function);
        return;
    }
    /* A call's own times are nanoseconds, whatever the trace's clock is. */
    if (events->catalog->clock.kind == TKS_TICK_TIME && tks_value_is_number(&values[CALL_TIME]) &&
        tks_value_is_number(&values[RETURN_TIME]))
        duration = (gint64)(values[RETURN_TIME].large - values[CALL_TIME].large);
    tks_calls_exit(events->deriver->calls, at, depth, function, duration);
}

void tks_dat_events_derive(TksDatEvents *events, const TksDatEvent *event, const TksRecord *record,
                           guint instance)
{
    TksMoment at = {record->time, record->lane, record->cpu};
    TksValue values[TKS_MAX_RULE_FIELDS];

    if (event->role == TKS_DAT_ROLE_SWITCH && !is_chosen(events, at.cpu, instance))
        return;
    /* An initialiser would clear them with a slow instruction. */
    for (guint i = 0; i < TKS_MAX_RULE_FIELDS; i++)
        values[i] = (TksValue){.type = TKS_VALUE_MISSING};
    for (guint i = 0; i < event->n_fields; i++)
        read_value(events, record, &event->fields[i], &values[i]);
    if (event->rule)
        event->rule->follow(events->deriver, &at, values);
    else
        derive_call(events, event->role, values, &at);
}
