#include "import/formats/perfetto/track-event.h"

#include <math.h>

/* Fields of TrackEvent. */
enum {
    MICROSECONDS_LATER = 1,
    CATEGORY_IDS = 3,
    ANNOTATION = 4,
    LEGACY_EVENT = 6,
    TYPE = 9,
    NAME_ID = 10,
    TRACK = 11,
    COUNTER_VALUES = 12,
    MICROSECONDS = 16,
    CATEGORY = 22,
    NAME = 23,
    COUNTER = 30,
    COUNTER_TRACKS = 31,
    OLDER_FLOWS = 36,
    OLDER_ENDING_FLOWS = 42,
    REAL_COUNTER = 44,
    REAL_COUNTER_TRACKS = 45,
    REAL_COUNTER_VALUES = 46,
    FLOWS = 47,
    ENDING_FLOWS = 48,
};

/* Fields of LegacyEvent. */
enum {
    LEGACY_NAME_ID = 1,
    PHASE = 2,
    DURATION = 3,
    UNSCOPED_ID = 6,
    ID_SCOPE = 7,
    BIND_ID = 8,
    LOCAL_ID = 10,
    GLOBAL_ID = 11,
    FLOW_DIRECTION = 13,
    OTHER_PROCESS = 18,
    OTHER_THREAD = 19,
};

void tks_track_event_init(TksTrackEvent *event, TksCatalog *catalog, TksInterner *strings)
{
    for (guint i = 0; i < TKS_N_LISTS; i++)
        event->lists[i] = g_array_new(FALSE, FALSE, sizeof(guint64));
    tks_perfetto_arguments_init(&event->arguments, catalog, strings);
    event->categories = g_string_new(NULL);
}

void tks_track_event_clear(TksTrackEvent *event)
{
    for (guint i = 0; i < TKS_N_LISTS; i++)
        g_array_unref(event->lists[i]);
    tks_perfetto_arguments_clear(&event->arguments);
    g_string_free(event->categories, TRUE);
}

static void read_legacy(TksTrackEvent *event, const TksSequence *sequence, TksWire wire)
{
    TksLegacyEvent *legacy = &event->legacy;

    while (tks_wire_next(&wire)) {
        switch (wire.number) {
        case LEGACY_NAME_ID:
            event->name = tks_sequence_look_up(sequence, TKS_INTERNED_NAME, wire.value);
            break;
        case PHASE:
            legacy->phase = (char)MIN(wire.value, 127);
            break;
        case DURATION:
            legacy->has_duration = TRUE;
            legacy->microseconds = (gint64)wire.value;
            break;
        case UNSCOPED_ID:
        case LOCAL_ID:
        case GLOBAL_ID:
            legacy->has_id = TRUE;
            legacy->is_id_local = wire.number == LOCAL_ID;
            legacy->id = wire.value;
            break;
        case ID_SCOPE:
            legacy->scope = wire.bytes;
            break;
        case BIND_ID:
            legacy->bind_id = wire.value;
            break;
        case FLOW_DIRECTION:
            legacy->flow_direction = wire.value & 3;
            break;
        case OTHER_PROCESS:
            legacy->has_process = TRUE;
            legacy->process = (gint32)wire.value;
            break;
        case OTHER_THREAD:
            legacy->has_thread = TRUE;
            legacy->thread = (gint32)wire.value;
            break;
        default:
            break;
        }
    }
}

static void join_category(TksTrackEvent *event, guint32 category)
{
    TksInterner *strings = event->arguments.strings;

    if (event->category == TKS_NONE || category == TKS_NONE) {
        event->category = MIN(event->category, category);
    } else if (tks_interner_get(strings, event->category).length < 1024) {
        g_string_printf(event->categories, "%s,%s", tks_interner_get(strings, event->category).data,
                        tks_interner_get(strings, category).data);
        event->category = tks_interner_add(strings, tks_text(event->categories->str));
    }
}

static inline void read_category_ids(TksTrackEvent *event, const TksSequence *sequence,
                                     const TksWire *wire)
{
    TksWire packed = tks_wire_enter(wire);

    if (wire->type != TKS_WIRE_BYTES)
        join_category(event, tks_sequence_look_up(sequence, TKS_INTERNED_CATEGORY, wire->value));
    for (guint64 id; packed.at < packed.end && tks_wire_take_varint(&packed, &id);)
        join_category(event, tks_sequence_look_up(sequence, TKS_INTERNED_CATEGORY, id));
}

/* FALSE if the current field is no list. */
static gboolean read_list(const TksTrackEvent *event, const TksWire *wire)
{
    static const struct {
        guint32 number;
        TksTrackEventList list;
        TksWireType type;
    } lists[] = {
        {COUNTER_VALUES, TKS_LIST_COUNTER_VALUES, TKS_WIRE_VARINT},
        {COUNTER_TRACKS, TKS_LIST_COUNTER_TRACKS, TKS_WIRE_VARINT},
        {REAL_COUNTER_TRACKS, TKS_LIST_REAL_COUNTER_TRACKS, TKS_WIRE_VARINT},
        {REAL_COUNTER_VALUES, TKS_LIST_REAL_COUNTER_VALUES, TKS_WIRE_FIXED64},
        {FLOWS, TKS_LIST_FLOWS, TKS_WIRE_FIXED64},
        {ENDING_FLOWS, TKS_LIST_ENDING_FLOWS, TKS_WIRE_FIXED64},
        {OLDER_FLOWS, TKS_LIST_FLOWS, TKS_WIRE_VARINT},
        {OLDER_ENDING_FLOWS, TKS_LIST_ENDING_FLOWS, TKS_WIRE_VARINT},
    };

    for (guint i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (wire->number == lists[i].number) {
            tks_wire_append_numbers(wire, lists[i].type, event->lists[lists[i].list]);
            return TRUE;
        }
    }
    return FALSE;
}

void tks_track_event_read(TksTrackEvent *event, TksSequence *sequence, TksText message,
                          gboolean *is_damaged)
{
    static const TksTrackEvent blank = {.category = TKS_NONE, .name = TKS_NONE};
    TksWire wire = tks_wire(message, is_damaged);

    memcpy(event, &blank, G_STRUCT_OFFSET(TksTrackEvent, lists));
    event->arguments.fields->len = 0;
    for (guint i = 0; i < TKS_N_LISTS; i++)
        event->lists[i]->len = 0;
    while (tks_wire_next(&wire)) {
        switch (wire.number) {
        case TYPE:
            event->type = (guint)MIN(wire.value, G_MAXUINT8);
            break;
        case TRACK:
            event->has_track = TRUE;
            event->track = wire.value;
            break;
        case NAME_ID:
            event->name = tks_sequence_look_up(sequence, TKS_INTERNED_NAME, wire.value);
            break;
        case NAME:
            event->name = tks_interner_add(event->arguments.strings, wire.bytes);
            break;
        case CATEGORY_IDS:
            read_category_ids(event, sequence, &wire);
            break;
        case CATEGORY:
            join_category(event, tks_interner_add(event->arguments.strings, wire.bytes));
            break;
        case ANNOTATION:
            tks_perfetto_arguments_add(&event->arguments, sequence, tks_wire_enter(&wire));
            break;
        case LEGACY_EVENT:
            read_legacy(event, sequence, tks_wire_enter(&wire));
            break;
        case COUNTER:
            event->counter = tks_value_int((gint64)wire.value);
            break;
        case REAL_COUNTER:
            event->counter = tks_track_event_real(wire.value);
            break;
        case MICROSECONDS_LATER:
            event->has_own_time = TRUE;
            event->microseconds = sequence->microseconds += wire.value;
            break;
        case MICROSECONDS:
            event->has_own_time = TRUE;
            event->microseconds = wire.value;
            break;
        default:
            event->has_typed_arguments |= !read_list(event, &wire) && wire.type == TKS_WIRE_BYTES;
        }
    }
}

TksValue tks_track_event_real(guint64 bits)
{
    double real = tks_wire_double(bits);

    return isfinite(real) ? tks_value_real(real) : (TksValue){.type = TKS_VALUE_MISSING};
}
