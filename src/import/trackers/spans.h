/* The spans that have begun and not yet ended. Begins and ends come in time order; for a source in
 * which they may not, see span-edges.h.
 *
 * Spans on the layer of calls form a stack in each lane, and a key holds within that lane. On other
 * layers, a span needs a key, which holds across lanes. */
#pragma once

#include "import/trackers/sink.h"

typedef struct TksOpenSpan {
    TksRecord record;
    guint64 order;
    gint64 depth; /* for the reader's own use */

    /* Private. */
    TksPlace place;
    TksText key;
    struct TksOpenSpan *older; /* with the same key */
    struct TksOpenSpan *newer;
    struct TksOpenSpan *below; /* on the lane's stack */
    struct TksOpenSpan *above;
} TksOpenSpan;

typedef struct TksSpans TksSpans;

/* When a stack grows beyond `max_depth`, its oldest span is taken never to end. 0 is no limit. */
TksSpans *tks_spans_new(TksSink *sink, TksLog log, guint max_depth);
void tks_spans_free(TksSpans *spans);

/* Copies the record, its fields and the key. The result lasts until the next call that changes
 * `spans`. */
TksOpenSpan *tks_spans_begin(TksSpans *spans, const TksRecord *record, TksText key, guint64 order);

/* The newest open span with that key, or NULL. Among calls, an empty key finds the innermost. */
TksOpenSpan *tks_spans_find(TksSpans *spans, TksSpanLayer layer, guint32 lane, TksText key);

/* What tks_spans_find() would give for `key` if `span` had ended. */
static inline TksOpenSpan *tks_spans_find_older(const TksOpenSpan *span, TksText key)
{
    return key.length == 0 && span->record.layer == TKS_SPAN_LAYER_CALLS ? span->below
                                                                         : span->older;
}

static inline TksOpenSpan *tks_spans_innermost(TksSpans *spans, guint32 lane)
{
    return tks_spans_find(spans, TKS_SPAN_LAYER_CALLS, lane, tks_text(""));
}

/* Writes the span, cut at any gap of the sink. Only the time and the fields of `end` are used; its
 * fields replace those of the same name. */
void tks_spans_end(TksSpans *spans, TksOpenSpan *span, const TksRecord *end);

/* Forgets the span without writing it. */
void tks_spans_drop(TksSpans *spans, TksOpenSpan *span);

/* Records were lost: ends the calls of a lane, or with TKS_NONE of all, at a time within the gap.
 * They get the field `cut`, and source records a note too. */
void tks_spans_cut(TksSpans *spans, guint32 lane, TksTime time);

/* Writes the open spans as such. It changes nothing, so more records may follow. */
void tks_spans_finish(const TksSpans *spans);

/* The same, but no later end can close them. */
void tks_spans_abandon(TksSpans *spans);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSpans, tks_spans_free)
