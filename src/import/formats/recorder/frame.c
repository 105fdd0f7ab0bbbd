#include "import/formats/recorder/frame.h"

#include <zlib.h>

enum {
    CHECK_BYTES = 4,
    CHECK_RESIDUE = 0x2144df1c, /* the CRC-32 of anything that ends in its own */
};

typedef struct {
    const guint8 *at;
    const guint8 *end;
    gboolean is_bad; /* something was cut short or out of range */
    guint64 time;
    TickscopeKnown known;
} Unpacking;

static guint32 take_byte(Unpacking *unpacking)
{
    unpacking->is_bad |= unpacking->at == unpacking->end;
    return unpacking->is_bad ? 0 : *unpacking->at++;
}

static guint64 take_number(Unpacking *unpacking)
{
    guint64 number = 0;

    for (guint shift = 0; shift < 64; shift += 7) {
        guint64 byte = take_byte(unpacking);

        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    unpacking->is_bad = TRUE;
    return 0;
}

static guint32 take_word(Unpacking *unpacking)
{
    guint64 number = take_number(unpacking);

    unpacking->is_bad |= number > G_MAXUINT32;
    return (guint32)number;
}

static guint32 take_difference(Unpacking *unpacking)
{
    guint32 word = take_word(unpacking);

    return word >> 1 ^ (0U - (word & 1));
}

static TickscopeEntry take_new_event(Unpacking *unpacking, guint32 kind, guint32 parts)
{
    TickscopeEntry event = tickscope_known_like(&unpacking->known, kind);
    guint32 topic = parts & TICKSCOPE_HAS_TOPIC ? take_byte(unpacking) : event.tag >> 8;
    guint32 id = (event.tag >> 16) + (parts & TICKSCOPE_HAS_ID ? take_difference(unpacking) : 0);

    event.tag = TICKSCOPE_TAG(kind, topic, id);
    if (parts & TICKSCOPE_HAS_VALUE)
        event.value += take_difference(unpacking);
    tickscope_known_add(&unpacking->known, event.tag, event.value);
    return event;
}

static void take_record(Unpacking *unpacking, TickscopeRecord *record)
{
    guint32 head = take_byte(unpacking);
    TickscopeEntry event = {0};

    if (head == TICKSCOPE_HEAD_UNTIMED) {
        record->tag = take_word(unpacking);
        record->value = take_word(unpacking);
        record->low = take_word(unpacking);
        record->high = take_word(unpacking);
        unpacking->is_bad |= (record->tag & 0xff) < TICKSCOPE_KIND_CLOCK;
        return;
    }
    if (head >= TICKSCOPE_HEAD_KNOWN + TICKSCOPE_FRAME_ENTRIES)
        event = take_new_event(unpacking, (head - TICKSCOPE_HEAD_NEW) / 8, head % 8);
    else if (head >= TICKSCOPE_HEAD_KNOWN && head - TICKSCOPE_HEAD_KNOWN < unpacking->known.count)
        event = unpacking->known.entries[head - TICKSCOPE_HEAD_KNOWN];
    else
        unpacking->is_bad = TRUE;
    unpacking->time += take_number(unpacking);
    *record = (TickscopeRecord){event.tag, event.value, (guint32)unpacking->time,
                                (guint32)(unpacking->time >> 32)};
}

gboolean tks_recorder_frame_unpack(TksText body, TksRecorderFrame *frame)
{
    guint8 bytes[TICKSCOPE_FRAME_BYTES];
    Unpacking unpacking = {.at = bytes};
    guint size = 0;

    if (body.length > sizeof bytes)
        return FALSE;
    for (gsize i = 0; i < body.length; i++) {
        guint8 byte = (guint8)body.data[i];

        if (byte == TICKSCOPE_FRAME_ESCAPE && i + 1 < body.length)
            byte = (guint8)body.data[++i] ^ TICKSCOPE_FRAME_FLIP;
        bytes[size++] = byte;
    }
    if (size <= CHECK_BYTES || crc32(0, bytes, size) != CHECK_RESIDUE)
        return FALSE;
    unpacking.end = bytes + size - CHECK_BYTES;
    frame->version = take_byte(&unpacking);
    frame->n_records = 0;
    if (frame->version > TICKSCOPE_VERSION)
        return TRUE;
    frame->number = take_word(&unpacking);
    /* Each takes two bytes or more, so they fit. */
    while (unpacking.at < unpacking.end && !unpacking.is_bad)
        take_record(&unpacking, &frame->records[frame->n_records++]);
    return !unpacking.is_bad;
}
