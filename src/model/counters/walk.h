/* Walks the counter values of a profile, one time after another. */
#pragma once

#include "store/read/cursor.h"

typedef struct {
    guint64 key; /* the lane, then the event */
    TksValue value;
} TksCounterReading;

typedef struct {
    TksCursor *cursor;
    const TksRecord *next;
    gboolean has_time;
    TksTime time;
    GArray *readings; /* those at `time`, by key; missing where two differ */
    TksIntMap index_of;
} TksCounterWalk;

static inline guint64 tks_reading_key(guint32 lane, guint32 event)
{
    return (guint64)lane << 32 | event;
}

/* `walk` is zeroed, or was used before. */
void tks_counter_walk_start(TksCounterWalk *walk, TksProfile *profile, const TksScan *scan,
                            const TksJob *job);
void tks_counter_walk_clear(TksCounterWalk *walk);

/* Times must not go back. Follow the last call with tks_cursor_check(). */
void tks_counter_walk_to(TksCounterWalk *walk, TksTime time);

/* Both take readings in the order of their keys. */
guint tks_readings_count_below(GArray *readings, guint64 key);
const TksCounterReading *tks_readings_find(GArray *readings, guint64 key);
