/* Joins begin and end events into spans, as though they had been sorted by time.
 *
 * Calls nearly always come in order within their thread, so they are matched as they come. If one
 * does not, the file is read again and they are sorted, as async events always are. */
#pragma once

#include "import/reader/reader.h"

typedef struct TksChromeSpans TksChromeSpans;

TksChromeSpans *tks_chrome_spans_new(TksImport *import);
void tks_chrome_spans_free(TksChromeSpans *spans);

/* `record` is a begin if its kind is TKS_KIND_OPEN_SPAN, and otherwise an end, whose event is
 * unused. An end closes the newest open begin with the same `key`: for a call, within its lane,
 * and with any key if its own is empty. */
gboolean tks_chrome_spans_add(TksChromeSpans *spans, const TksRecord *record, TksText key,
                              guint64 offset, GError **error);

/* Adds whatever is left. No later end closes a begin from before this call. */
gboolean tks_chrome_spans_flush(TksChromeSpans *spans, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksChromeSpans, tks_chrome_spans_free)
