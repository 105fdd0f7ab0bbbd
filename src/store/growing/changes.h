/* Where the records of each event changed from one snapshot to the next. Each snapshot holds its
 * own changes, and those hold the next one's, so the history lasts only while someone may ask. */
#pragma once

#include "base/int-map.h"
#include "base/ticks.h"

typedef struct TksChanges TksChanges;

/* `previous` is nullable. */
TksChanges *tks_changes_new(TksChanges *previous);
TksChanges *tks_changes_ref(TksChanges *changes);
void tks_changes_unref(TksChanges *changes);

/* Only until a snapshot has them. */
void tks_changes_add(TksChanges *changes, guint32 event, TksTime time);

/* The earliest change to the marked events, or with NULL to any, after `earlier` and up to `later`.
 * It lies past the end of time if there is none. FALSE unless the one leads to the other. */
gboolean tks_changes_find_first(const TksChanges *earlier, const TksChanges *later,
                                const guint8 *events, TksWide *time);
