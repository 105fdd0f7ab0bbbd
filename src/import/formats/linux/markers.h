/* Spans and counters from what programs write to trace_marker, in atrace's notation. */
#pragma once

#include "import/formats/linux/spans.h"
#include "import/formats/linux/threads.h"

typedef struct TksMarkers TksMarkers;

TksMarkers *tks_markers_new(TksSpans *spans, TksThreads *threads);
void tks_markers_free(TksMarkers *markers);

/* Free text is passed over. */
void tks_markers_read(TksMarkers *markers, const TksMoment *at, TksText text);

/* Adds the spans that never closed. */
void tks_markers_finish(TksMarkers *markers);
