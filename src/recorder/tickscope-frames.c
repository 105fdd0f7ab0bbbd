/* Packs the recorder's records into frames, each of which can be read by itself. MIT licence. */
#include "tickscope-frames.h"

#ifndef TICKSCOPE_DISABLE

/* Bytes below 32 that terminals change or drop: NUL, LF, CR, XON and XOFF. */
#define FRAGILE_BYTES (1UL << 0 | 1UL << '\n' | 1UL << '\r' | 1UL << 0x11 | 1UL << 0x13)
#define CRC_32_POLYNOMIAL 0xedb88320U

enum {
    /* A record and the check, with every byte escaped, and the end. */
    LAST_BYTES = 2 * (21 + 4) + 1,
    FRAMES_PER_SECOND = 16,
    FRAME_TICKS_WITHOUT_RATE = 1 << 20,
    /* For a late reader of a quiet stream: in ages of a frame, so four seconds. */
    AGES_BETWEEN_DESCRIPTIONS = 4 * FRAMES_PER_SECOND
};

static struct {
    uint32_t size; /* 0 while no frame is open */
    uint32_t crc;
    uint64_t time; /* of its latest record */
    uint64_t opened;
    uint64_t described;
    TickscopeKnown known;
    uint8_t bytes[TICKSCOPE_FRAME_BYTES];
} frame;

static void put_byte(uint32_t byte)
{
    uint32_t crc = frame.crc ^ byte;
    uint8_t *at = frame.bytes + frame.size++;

    for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (CRC_32_POLYNOMIAL & (0U - (crc & 1)));
    frame.crc = crc;
    if (byte >= TICKSCOPE_FRAME_START || (byte < 32 && (FRAGILE_BYTES >> byte & 1))) {
        *at++ = TICKSCOPE_FRAME_ESCAPE;
        byte ^= TICKSCOPE_FRAME_FLIP;
        frame.size++;
    }
    *at = (uint8_t)byte;
}

static void put_number(uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        put_byte((uint32_t)(number & 0x7f) | 0x80);
    put_byte((uint32_t)number);
}

/* Small either way: 0, -1, 1, -2 become 0, 1, 2, 3. */
static void put_difference(uint32_t difference)
{
    put_number(difference << 1 ^ (0U - (difference >> 31)));
}

static void put_event(uint32_t tag, uint32_t value)
{
    TickscopeKnown *known = &frame.known;
    TickscopeEntry like;
    uint32_t parts;

    for (uint32_t i = 0; i < known->count && i < TICKSCOPE_FRAME_ENTRIES; i++) {
        if (known->entries[i].tag == tag && known->entries[i].value == value) {
            put_byte(TICKSCOPE_HEAD_KNOWN + i);
            return;
        }
    }
    like = tickscope_known_like(known, tag & 0xff);
    parts = ((tag ^ like.tag) & 0xff00 ? TICKSCOPE_HAS_TOPIC : 0U) |
            ((tag ^ like.tag) >> 16 ? TICKSCOPE_HAS_ID : 0U) |
            (value != like.value ? TICKSCOPE_HAS_VALUE : 0U);
    put_byte(TICKSCOPE_HEAD_NEW + 8 * (tag & 0xff) + parts);
    if (parts & TICKSCOPE_HAS_TOPIC)
        put_byte(tag >> 8 & 0xff);
    if (parts & TICKSCOPE_HAS_ID)
        put_difference((uint32_t)(int16_t)((tag >> 16) - (like.tag >> 16)));
    if (parts & TICKSCOPE_HAS_VALUE)
        put_difference(value - like.value);
    tickscope_known_add(known, tag, value);
}

static void put_record(TickscopeRecord *record)
{
    if ((record->tag & 0xff) < TICKSCOPE_KIND_CLOCK) {
        if (record->low <= tickscope_state.buffer->clock.low) {
            uint64_t time = tickscope_ticks(record->low, record->high);

            put_event(record->tag, record->value);
            put_number(time - frame.time);
            frame.time = time;
            return;
        }
        record->tag = TICKSCOPE_TAG(TICKSCOPE_KIND_LOSS, TICKSCOPE_LOSS_UNTIMED, 0);
        record->value = record->high = 0;
        record->low = 1;
    }
    put_byte(TICKSCOPE_HEAD_UNTIMED);
    put_number(record->tag);
    put_number(record->value);
    put_number(record->low);
    put_number(record->high);
}

static void open_frame(void)
{
    frame.bytes[0] = TICKSCOPE_FRAME_START;
    frame.size = 1;
    frame.crc = 0xffffffffU;
    frame.time = frame.known.count = 0;
    frame.opened = tickscope_now();
    put_byte(TICKSCOPE_VERSION);
    put_number(tickscope_state.sent);
}

static void send_frame(TickscopeWrite write, void *context)
{
    uint32_t crc = ~frame.crc;

    if (frame.size == 0)
        return;
    for (int i = 0; i < 4; i++, crc >>= 8)
        put_byte(crc & 0xff);
    frame.bytes[frame.size] = TICKSCOPE_FRAME_END;
    write(frame.bytes, frame.size + 1, context);
    frame.size = 0;
}

/* Returns 0 if there was no record. */
static int pack_next(TickscopeWrite write, void *context)
{
    TickscopeRecord records[2];
    int count = tickscope_take(records);

    /* The recorder was started again, and numbers its records from 0. */
    if (tickscope_state.sent == 0)
        send_frame(write, context);
    for (int i = 0; i < count; i++) {
        if (frame.size == 0)
            open_frame();
        if (records[i].tag == TICKSCOPE_MAGIC_TAG)
            frame.described = frame.opened;
        put_record(&records[i]);
        tickscope_state.sent++;
        if (frame.size > TICKSCOPE_FRAME_BYTES - LAST_BYTES)
            send_frame(write, context);
    }
    return count;
}

size_t tickscope_drain_frames(TickscopeWrite write, void *context, size_t limit)
{
    size_t done = 0;
    uint32_t age;
    uint64_t now;

    if (!tickscope_state.buffer)
        return 0;
    while (done < limit && pack_next(write, context))
        done++;
    age = tickscope_state.buffer->clock.value / FRAMES_PER_SECOND;
    age = age ? age : (uint32_t)FRAME_TICKS_WITHOUT_RATE;
    now = tickscope_now();
    if (now - frame.opened >= age)
        send_frame(write, context);
    if (now - frame.described >= (uint64_t)age * AGES_BETWEEN_DESCRIPTIONS &&
        tickscope_state.since_description > 0)
        tickscope_state.since_description = tickscope_state.described = 0;
    return done;
}

void tickscope_flush_frames(TickscopeWrite write, void *context)
{
    uint64_t now = tickscope_now();

    /* Records may come faster than they leave. */
    frame.time = frame.size ? frame.time : 0;
    while (pack_next(write, context) && frame.time <= now)
        continue;
    send_frame(write, context);
}

#endif
