/* The recorder's compact stream, for a UART or RTT. Compile tickscope-frames.c with it.
 * MIT licence. */
#ifndef TICKSCOPE_FRAMES_H
#define TICKSCOPE_FRAMES_H

#include "tickscope-recorder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Packs up to `limit` records into frames, and returns how many: 0 when none is left. `write` gets
 * a whole frame, of at most TICKSCOPE_FRAME_BYTES, once that is full or a sixteenth of a second
 * old, so go on calling this while nothing happens. Drain from one place at a time. */
TICKSCOPE_API(size_t tickscope_drain_frames(TickscopeWrite write, void *context, size_t limit),
              (void)write;
              (void)context; (void)limit; return 0)

/* Sends all that was recorded up to now: before a line of text, a long sleep or a reset. */
TICKSCOPE_API(void tickscope_flush_frames(TickscopeWrite write, void *context), (void)write;
              (void)context)

#define TICKSCOPE_FRAME_BYTES 320

/* The rest is for readers too: see docs/formats/recorder-frames.md. */

enum {
    /* No text in UTF-8 has these. */
    TICKSCOPE_FRAME_START = 0xfc,
    TICKSCOPE_FRAME_END = 0xfd,
    TICKSCOPE_FRAME_ESCAPE = 0xfe,
    TICKSCOPE_FRAME_FLIP = 0x40, /* of the byte after an escape */

    /* A record's first byte. */
    TICKSCOPE_HEAD_UNTIMED = 0x1f,
    TICKSCOPE_HEAD_KNOWN = 0x20, /* plus its entry */
    TICKSCOPE_HEAD_NEW = 0x38,   /* plus 8 times its kind, plus what follows: */
    TICKSCOPE_HAS_TOPIC = 1,
    TICKSCOPE_HAS_ID = 2,
    TICKSCOPE_HAS_VALUE = 4,

    TICKSCOPE_FRAME_ENTRIES = 32
};

typedef struct {
    uint32_t tag;
    uint32_t value;
} TickscopeEntry;

/* The records that a frame has spelt out so far. The newest take the place of the oldest. */
typedef struct {
    uint32_t count;
    TickscopeEntry entries[TICKSCOPE_FRAME_ENTRIES];
} TickscopeKnown;

/* What a new record is told apart from: the last entry of its kind, else zeros. */
static inline TickscopeEntry tickscope_known_like(const TickscopeKnown *known, uint32_t kind)
{
    TickscopeEntry like = {0, 0};

    for (uint32_t i = 0; i < known->count && i < TICKSCOPE_FRAME_ENTRIES; i++)
        if ((known->entries[i].tag & 0xffU) == kind)
            like = known->entries[i];
    return like;
}

static inline void tickscope_known_add(TickscopeKnown *known, uint32_t tag, uint32_t value)
{
    TickscopeEntry *entry = &known->entries[known->count++ % TICKSCOPE_FRAME_ENTRIES];

    entry->tag = tag;
    entry->value = value;
}

#ifdef __cplusplus
}
#endif

#endif
