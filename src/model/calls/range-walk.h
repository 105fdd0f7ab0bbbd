/* Visits the records of a range, after the spans that began earlier and are still under way. */
#pragma once

#include "model/recording/recording.h"
#include "store/read/cursor.h"

/* The cursor tells the record's log and depth. */
typedef void (*TksRangeFunc)(const TksRecord *record, const TksCursor *cursor, gpointer data);

/* In the order of their starts. It reads only those chunks before the range in which such a span
 * begins, however long ago that was. */
gboolean tks_range_walk(const TksRecording *recording, const TksScan *scan, TksRangeFunc func,
                        gpointer data, const TksJob *job, GError **error);

/* A span that was never closed lasts until the recording ends. */
static inline TksRange tks_span_range(const TksCatalog *catalog, const TksRecord *span)
{
    return (TksRange){span->time, span->kind == TKS_KIND_OPEN_SPAN
                                      ? catalog->end
                                      : (TksWide)span->time + span->extent};
}
