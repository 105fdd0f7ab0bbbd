/* Joins begin and end events into source spans, as though they had been sorted by time.
 *
 * Calls nearly always come in order within their thread, so they are matched as they come. If one
 * does not, the file is read again and they are sorted, as async events always are. */
#pragma once

#include "import/trackers/spans.h"

typedef struct TksSpanEdges TksSpanEdges;

/* `reparse_flag` is a bit of the import's reparse flags that the reader leaves to this. */
TksSpanEdges *tks_span_edges_new(TksSink *sink, guint64 reparse_flag);
void tks_span_edges_free(TksSpanEdges *edges);

/* `record` is a begin if its kind is TKS_KIND_OPEN_SPAN, and otherwise an end, whose event is
 * unused. An end closes the span that tks_spans_find() gives for `key`. The event's `offset` in the
 * file is also its order. */
gboolean tks_span_edges_add(TksSpanEdges *edges, const TksRecord *record, TksText key,
                            guint64 offset, GError **error);

/* An end's field `clock` is replaced by the field `difference`: how far it is above the begin's. */
void tks_span_edges_subtract(TksSpanEdges *edges, const char *clock, const char *difference);

/* Adds whatever is left. No later end closes a begin from before this call. */
gboolean tks_span_edges_flush(TksSpanEdges *edges, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSpanEdges, tks_span_edges_free)
