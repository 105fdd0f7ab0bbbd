#include "import/formats/linux/dat/events.h"

#include "import/formats/linux/event-format.h"
#include "import/text/lex.h"

/* Each role's fields, as `roles` lists them. */
enum {
    THREAD = 0,
    NAME = 1,
    NEXT_THREAD = 2,
    NEXT_NAME = 3,
    STATE = 4,
    MARKER_TEXT = 0,
    FUNCTION = 0,
    DEPTH = 1,
    CALL_TIME = 2,
    RETURN_TIME = 3,
};

static const struct {
    const char *event;
    TksDatRole role;
    const char *fields[TKS_DAT_MAX_ROLE_FIELDS];
} roles[] = {
    {"sched_switch",
     TKS_DAT_ROLE_SWITCH,
     {"prev_pid", "prev_comm", "next_pid", "next_comm", "prev_state"}},
    {"sched_waking", TKS_DAT_ROLE_WAKE, {"pid", "comm"}},
    {"sched_wakeup", TKS_DAT_ROLE_WAKE, {"pid", "comm"}},
    {"sched_wakeup_new", TKS_DAT_ROLE_WAKE, {"pid", "comm"}},
    {"print", TKS_DAT_ROLE_MARKER, {"buf"}},
    {"funcgraph_entry", TKS_DAT_ROLE_ENTRY, {"func", "depth"}},
    {"funcgraph_exit", TKS_DAT_ROLE_EXIT, {"func", "depth", "calltime", "rettime"}},
};

TksDatEvents *tks_dat_events_new(TksDatFile *file, TksDeriver *deriver)
{
    TksDatEvents *events = g_new0(TksDatEvents, 1);

    events->used_formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    events->file = file;
    events->deriver = deriver;
    events->catalog = deriver->spans.import->catalog;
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
    g_clear_pointer(&events->symbols, tks_kernel_symbols_free);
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

static gboolean place_fields(const TksDatEvents *events, TksDatEvent *event,
                             const TksLayout *layout, const char *const *names)
{
    guint32 least_size = event->least_size;

    for (guint i = 0; i < TKS_DAT_MAX_ROLE_FIELDS && names[i]; i++) {
        const TksSlot *slot = find_slot(events, layout, names[i]);

        if (!slot || (slot->place != TKS_PLACE_FIXED && slot->place != TKS_PLACE_REST))
            return FALSE;
        event->fields[i].offset = slot->offset;
        event->fields[i].size = slot->size;
        least_size = MAX(least_size, slot->offset + slot->size);
    }
    event->least_size = least_size;
    return TRUE;
}

static void learn_states(TksDatEvents *events, TksText format)
{
    guint64 mask = tks_event_format_state_letters(format, events->state_letters);

    if (mask != 0)
        events->catalog->task_state_mask = mask;
    else
        strcpy(events->state_letters, TKS_USUAL_STATE_LETTERS);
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
    for (guint i = 0; i < G_N_ELEMENTS(roles); i++)
        if (tks_lex_is(name, roles[i].event) &&
            place_fields(events, event, layout, roles[i].fields))
            event->role = roles[i].role;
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

typedef struct {
    const TksDatEvent *event;
    const TksRecord *record;
    gboolean big_endian;
} Values;

static inline guint64 number_of(const Values *values, guint field)
{
    const guint8 *at = values->record->fields + values->event->fields[field].offset;

    switch (values->event->fields[field].size) {
    case 8:
        return tks_dat_load(at, 8, values->big_endian);
    case 4:
        return tks_dat_load(at, 4, values->big_endian);
    case 2:
        return tks_dat_load(at, 2, values->big_endian);
    default:
        return values->event->fields[field].size == 1 ? *at : 0;
    }
}

static inline TksText text_of(const Values *values, guint field)
{
    guint32 offset = values->event->fields[field].offset;
    guint32 size = values->event->fields[field].size;
    const char *text = (const char *)values->record->fields + offset;

    return (TksText){text, strnlen(text, size ? size : values->record->fields_size - offset)};
}

static inline guint32 lane_of(TksDatEvents *events, const Values *values, guint thread, guint name)
{
    return tks_threads_named_lane(events->deriver->threads, (gint32)number_of(values, thread),
                                  values->record->cpu, text_of(values, name));
}

static void derive_switch(TksDatEvents *events, const Values *values, const TksMoment *at,
                          guint instance)
{
    TksLeave leave =
        tks_leave_from_bits(events->catalog, number_of(values, STATE), events->state_letters);
    guint32 previous = lane_of(events, values, THREAD, NAME);
    guint32 next = lane_of(events, values, NEXT_THREAD, NEXT_NAME);
    guint *chosen = &events->switch_instances[at->cpu];

    if (*chosen == 0)
        *chosen = instance + 1;
    if (*chosen == instance + 1)
        tks_states_switch(events->deriver->states, at, previous, leave, next);
}

static guint32 function_event(TksDatEvents *events, guint64 address)
{
    guint32 event = tks_int_map_get(&events->functions, address);
    g_autofree char *number = NULL;
    guint64 start;
    TksText name;

    if (event != TKS_NONE)
        return event;
    if (!events->symbols)
        events->symbols = tks_kernel_symbols_new(events->file->symbols);
    if (!tks_kernel_symbols_find(events->symbols, address, &name, &start)) {
        number = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
        name = tks_text(number);
    }
    event = tks_calls_event(events->deriver->calls, name);
    tks_int_map_set(&events->functions, address, event);
    return event;
}

static void derive_call(TksDatEvents *events, const Values *values, const TksMoment *at)
{
    guint32 function = function_event(events, number_of(values, FUNCTION));
    gint32 depth = (gint32)number_of(values, DEPTH);
    gint64 duration = TKS_NO_DURATION;

    if (values->event->role == TKS_DAT_ROLE_ENTRY) {
        tks_calls_enter(events->deriver->calls, at, depth, function);
        return;
    }
    /* These two are nanoseconds whatever the trace's clock is. */
    if (events->catalog->clock.kind == TKS_TICK_TIME)
        duration = (gint64)(number_of(values, RETURN_TIME) - number_of(values, CALL_TIME));
    tks_calls_exit(events->deriver->calls, at, depth, function, duration);
}

void tks_dat_events_derive(TksDatEvents *events, const TksDatEvent *event, const TksRecord *record,
                           guint instance)
{
    Values values = {event, record, events->file->bytes.big_endian};
    TksMoment at = {record->time, record->lane, record->cpu};

    if (event->role == TKS_DAT_ROLE_SWITCH)
        derive_switch(events, &values, &at, instance);
    else if (event->role == TKS_DAT_ROLE_WAKE)
        tks_states_wake(events->deriver->states, &at, lane_of(events, &values, THREAD, NAME));
    else if (event->role == TKS_DAT_ROLE_MARKER)
        tks_markers_read(events->deriver->markers, &at, text_of(&values, MARKER_TEXT));
    else
        derive_call(events, &values, &at);
}
