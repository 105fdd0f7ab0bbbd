/* Spans and counters from what programs write to trace_marker, in atrace's notation. */
#pragma once

#include "import/trackers/trackers.h"

typedef struct TksMarkers TksMarkers;

TksMarkers *tks_markers_new(TksTrackers *trackers);
void tks_markers_free(TksMarkers *markers);

/* Free text is passed over. */
void tks_markers_read(TksMarkers *markers, const TksMoment *at, TksText text);

/* Adds the spans that never closed. */
void tks_markers_finish(const TksMarkers *markers);
