/* Tells the trackers of Zephyr's threads and interrupts. Events go by name: their ids vary. */
#pragma once

#include "import/formats/ctf/events.h"
#include "import/trackers/trackers.h"

typedef struct TksZephyr TksZephyr;

TksZephyr *tks_zephyr_new(TksTrackers *trackers);
void tks_zephyr_free(TksZephyr *zephyr);

/* Returns the event's lane. */
guint32 tks_zephyr_follow(TksZephyr *zephyr, const TksCtfEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksZephyr, tks_zephyr_free)
