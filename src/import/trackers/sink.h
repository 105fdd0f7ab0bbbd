/* Where the trackers put their records. It keeps spans from bridging gaps, and holds the first
 * error, so that no tracker has to return one. */
#pragma once

#include "import/reader/reader.h"

/* When and where something happened. */
typedef struct {
    TksTime time;
    guint32 lane;
    guint16 cpu;
} TksMoment;

typedef struct {
    TksImport *import;
    TksPlace place;  /* of the record at hand, for notes; the reader keeps it current */
    TksTime step;    /* the least that the source's times can differ by; 1 at first */
    GError *failure; /* the first; nothing is added after it */

    /* Private. */
    GPtrArray *losses;
} TksSink;

void tks_sink_init(TksSink *sink, TksImport *import);
void tks_sink_clear(TksSink *sink);

/* Adds it to the catalog too. A span that was written before this call is not cut by the gap. */
void tks_sink_add_gap(TksSink *sink, const TksGap *gap);

/* Ends a span at the first gap that it meets on its CPU or, having none, on any. It is left
 * reaching one step into the gap, so that a pair counts it as lost there and not as a short one.
 * Returns whether there was such a gap. */
gboolean tks_sink_cut_at_gap(const TksSink *sink, TksRecord *record);

void tks_sink_add(TksSink *sink, TksLog log, const TksRecord *record, guint64 order);

/* Fails if any addition has. */
static inline gboolean tks_sink_check(const TksSink *sink, GError **error)
{
    if (sink->failure)
        g_propagate_error(error, g_error_copy(sink->failure));
    return !sink->failure;
}

/* With no CPU and no fields. */
static inline TksRecord tks_open_span(TksTime time, guint32 event, guint32 lane, TksSpanLayer layer)
{
    TksRecord record = tks_checkpoint(time, event, lane);

    record.kind = TKS_KIND_OPEN_SPAN;
    record.layer = layer;
    return record;
}

static inline void tks_record_close(TksRecord *record, TksTime end)
{
    record->kind = TKS_KIND_SPAN;
    record->extent = (gint64)tks_time_distance(record->time, end);
}
