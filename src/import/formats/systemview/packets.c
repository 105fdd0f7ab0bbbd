#include "import/formats/systemview/packets.h"

enum {
    FIRST_WITH_LENGTH = 24,
    LAST_ID = 16383,
    MAX_PAYLOAD = TKS_SYSVIEW_MAX_PACKET - 16,
    LONG_TEXT = 255,
    N_ZEROS = 10,
    USUAL_PACKET = 256, /* few are longer */
};

const TksSysviewKind tks_sysview_kinds[TKS_SYSVIEW_FIRST_CALL] = {
    [1] = {"overflow", "u", {"count"}, NULL},
    [2] = {"isr_enter", "u", {"irq"}, NULL},
    [3] = {"isr_exit", "", {NULL}, NULL},
    [4] = {"task_start_exec", "u", {"task"}, NULL},
    [5] = {"task_stop_exec", "", {NULL}, NULL},
    [6] = {"task_start_ready", "u", {"task"}, NULL},
    [7] = {"task_stop_ready", "uu", {"task", "cause"}, NULL},
    [8] = {"task_create", "u", {"task"}, NULL},
    [9] = {"task_info", "uus", {"task", "priority"}, "name"},
    [10] = {"trace_start", "", {NULL}, NULL},
    [11] = {"trace_stop", "", {NULL}, NULL},
    [12] = {"systime_cycles", "u", {"cycles"}, NULL},
    [13] = {"systime_us", "uu", {"low", "high"}, NULL},
    [14] = {"sysdesc", "s", {NULL}, "text"},
    [15] = {"mark_start", "u", {"marker"}, NULL},
    [16] = {"mark_stop", "u", {"marker"}, NULL},
    [17] = {"idle", "", {NULL}, NULL},
    [18] = {"isr_to_scheduler", "", {NULL}, NULL},
    [19] = {"timer_enter", "u", {"timer"}, NULL},
    [20] = {"timer_exit", "", {NULL}, NULL},
    [21] = {"stack_info", "uuuu", {"task", "base", "size", "usage"}, NULL},
    [22] = {"moduledesc", "uus", {"module", "first_id"}, "text"},
    [23] = {"data_sample", "uu", {"id", "value"}, NULL},
    [24] = {"init", "uu", {"sys_freq", "cpu_freq", "ram_base", "id_shift"}, NULL},
    [25] = {"name_resource", "us", {"id"}, "name"},
    [26] = {"print", "s", {"level", "n_arguments"}, "text"},
    [27] = {"nummodules", "u", {"count"}, NULL},
    [28] = {"end_call", "u", {"id", "result"}, NULL},
    [29] = {"task_terminate", "u", {"task"}, NULL},
    [31] = {"extended", "u", {"kind", "id"}, "name"},
};

/* After a failure, everything reads as 0. */
typedef struct {
    const guint8 *at;
    const guint8 *end;
    TksSysviewOutcome outcome;
} Cursor;

static inline gboolean has_bytes(Cursor *cursor, gsize count)
{
    if (cursor->outcome == TKS_SYSVIEW_WHOLE && count > (gsize)(cursor->end - cursor->at))
        cursor->outcome = TKS_SYSVIEW_CUT;
    return cursor->outcome == TKS_SYSVIEW_WHOLE;
}

static inline guint8 take_byte(Cursor *cursor)
{
    return has_bytes(cursor, 1) ? *cursor->at++ : 0;
}

static inline guint32 take_number(Cursor *cursor)
{
    guint32 number = 0;

    for (guint shift = 0;; shift += 7) {
        guint8 byte = take_byte(cursor);

        if (shift == 28 && byte > 0x0f) {
            cursor->outcome = TKS_SYSVIEW_DAMAGED;
            return 0;
        }
        number |= (guint32)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static TksText take_text(Cursor *cursor)
{
    gsize length = take_byte(cursor);

    if (length == LONG_TEXT) {
        length = (gsize)take_byte(cursor) << 8;
        length |= take_byte(cursor);
    }
    if (length > MAX_PAYLOAD - 16)
        cursor->outcome = TKS_SYSVIEW_DAMAGED;
    if (!has_bytes(cursor, length))
        return (TksText){0};
    cursor->at += length;
    return (TksText){(const char *)cursor->at - length, length};
}

static inline void take_form(Cursor *cursor, const char *form, TksSysviewPacket *packet)
{
    for (; *form; form++) {
        if (*form == 's')
            packet->text = take_text(cursor);
        else
            packet->numbers[packet->n_numbers++] = take_number(cursor);
    }
}

/* What follows the known form is numbers as a rule, but only the firmware's author can tell. */
static void take_payload(Cursor *cursor, TksSysviewPacket *packet)
{
    gsize length = take_number(cursor);
    Cursor payload;

    if (length > MAX_PAYLOAD)
        cursor->outcome = TKS_SYSVIEW_DAMAGED;
    if (!has_bytes(cursor, length))
        return;
    payload = (Cursor){cursor->at, cursor->at + length, TKS_SYSVIEW_WHOLE};
    cursor->at += length;
    if (packet->id < TKS_SYSVIEW_FIRST_CALL)
        take_form(&payload, tks_sysview_kinds[packet->id].form, packet);
    if (packet->id == TKS_SYSVIEW_EXTENDED && packet->numbers[0] == TKS_SYSVIEW_MARKER_NAME)
        take_form(&payload, "us", packet);
    if (payload.outcome != TKS_SYSVIEW_WHOLE)
        cursor->outcome = TKS_SYSVIEW_DAMAGED;
    while (packet->n_numbers < TKS_SYSVIEW_MAX_NUMBERS) {
        guint32 number = take_number(&payload);

        if (payload.outcome != TKS_SYSVIEW_WHOLE)
            break;
        packet->numbers[packet->n_numbers++] = number;
    }
}

TksSysviewOutcome tks_sysview_parse(TksText bytes, TksSysviewPacket *packet)
{
    const guint8 *start = (const guint8 *)bytes.data;
    Cursor cursor = {start, start + bytes.length, TKS_SYSVIEW_WHOLE};

    *packet = (TksSysviewPacket){.id = take_number(&cursor), .size = 1};
    if (cursor.outcome != TKS_SYSVIEW_WHOLE || *start == 0)
        return cursor.outcome;
    if (packet->id > LAST_ID ||
        (packet->id < TKS_SYSVIEW_FIRST_CALL && !tks_sysview_kinds[packet->id].name))
        return TKS_SYSVIEW_DAMAGED;
    if (packet->id < FIRST_WITH_LENGTH)
        take_form(&cursor, tks_sysview_kinds[packet->id].form, packet);
    else
        take_payload(&cursor, packet);
    packet->delta = take_number(&cursor);
    packet->size = (gsize)(cursor.at - start);
    return cursor.outcome;
}

/* An interrupt may get its packets in between the start and the init packet. */
static gboolean starts_recording(TksText bytes)
{
    TksSysviewPacket packet;
    gboolean has_start = FALSE;

    for (guint i = 0; i < 16 && tks_sysview_parse(bytes, &packet) == TKS_SYSVIEW_WHOLE; i++) {
        if (packet.id == 0)
            return FALSE;
        if (packet.id == TKS_SYSVIEW_INIT)
            return has_start;
        has_start |= packet.id == TKS_SYSVIEW_TRACE_START;
        bytes = (TksText){bytes.data + packet.size, bytes.length - packet.size};
    }
    return FALSE;
}

gssize tks_sysview_find_start(TksText bytes)
{
    gsize n_zeros = 0;

    for (gsize i = 0; i < bytes.length; i++) {
        if (bytes.data[i] != 0 && n_zeros >= N_ZEROS &&
            starts_recording((TksText){bytes.data + i, bytes.length - i}))
            return (gssize)(i - N_ZEROS);
        n_zeros = bytes.data[i] == 0 ? n_zeros + 1 : 0;
    }
    return -1;
}

/* Follows a reading from each of the first bytes. Wrong ones soon break, or join the right one. */
gssize tks_sysview_find_packet(TksText bytes)
{
    gboolean is_reached[2 * USUAL_PACKET] = {0}; /* a ring */
    guint n_readings = 0;

    for (gsize i = 0; i < bytes.length; i++) {
        gboolean *here = &is_reached[i % G_N_ELEMENTS(is_reached)];
        TksSysviewPacket packet;

        if (i >= USUAL_PACKET && n_readings == (guint)*here)
            return *here ? (gssize)i : -1;
        if (i >= USUAL_PACKET && !*here)
            continue;
        n_readings -= *here;
        *here = FALSE;
        if (tks_sysview_parse((TksText){bytes.data + i, bytes.length - i}, &packet) ==
                TKS_SYSVIEW_WHOLE &&
            packet.size <= USUAL_PACKET) {
            gboolean *next = &is_reached[(i + packet.size) % G_N_ELEMENTS(is_reached)];

            n_readings += !*next;
            *next = TRUE;
        }
    }
    return -1;
}
