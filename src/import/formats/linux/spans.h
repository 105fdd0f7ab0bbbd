/* Adds the spans that a kernel trace implies, and keeps them from bridging its gaps. */
#pragma once

#include "import/reader/reader.h"

/* Where and when a record was logged. */
typedef struct {
    TksTime time;
    guint32 lane;
    guint16 cpu;
} TksMoment;

/* A span whose end is still to come. */
typedef struct {
    TksTime time;
    guint64 order;
    guint32 event;
    guint32 lane;
} TksBegun;

typedef struct {
    TksImport *import;
    TksPlace place;  /* of the record at hand; the reader keeps it current */
    TksTime step;    /* the least that the source's times can differ by */
    GError *failure; /* the first; nothing is added after it */

    /* Private. */
    GPtrArray *losses; /* by CPU + 1, and at 0 for all */
} TksSpans;

void tks_spans_init(TksSpans *spans, TksImport *import);
void tks_spans_clear(TksSpans *spans);

/* Adds it to the catalog too. Gaps come in the order of `from`, and before any later record. */
void tks_spans_add_gap(TksSpans *spans, const TksGap *gap);

static inline TksBegun tks_spans_begin(const TksSpans *spans, const TksMoment *at, guint32 event)
{
    return (TksBegun){at->time, tks_import_next_order(spans->import), event, at->lane};
}

/* An open span with no CPU and no fields. */
static inline TksRecord tks_begun_record(const TksBegun *begun, TksSpanLayer layer)
{
    TksRecord record = tks_checkpoint(begun->time, begun->event, begun->lane);

    record.kind = TKS_KIND_OPEN_SPAN;
    record.layer = layer;
    return record;
}

static inline void tks_record_close(TksRecord *record, TksTime end)
{
    record->kind = TKS_KIND_SPAN;
    record->extent = (gint64)tks_time_distance(record->time, end);
}

/* Ends a span at the first gap that it meets on its CPU or, having none, on any. It is left
 * reaching one step into the gap, so that a pair counts it as lost there and not as a short one.
 * Returns whether there was such a gap. */
gboolean tks_spans_cut_at_gap(const TksSpans *spans, TksRecord *record);

void tks_spans_add(TksSpans *spans, const TksRecord *record, guint64 order);
