/* The inside of a frame, for the painters. */
#pragma once

#include "model/timeline/frame.h"
#include "model/timeline/gap-list.h"
#include "model/timeline/strip.h"

/* Read-only. */
struct TksFrame {
    TksRecording *recording;
    TksViewport view;
    TksGrid grid;
    GPtrArray *strips;
    GArray *gaps;     /* TksGapRun */
    GArray *instants; /* TksTime, ascending. Unless the view is crowded, they are the starts and
                       * ends of its records, and cells that only count have their `last_start`. */
    GArray *messages; /* nullable: TksMessage, unless the view is crowded */
    gboolean has_times;
    TksInterner *labels; /* nullable */
    TksGrid overview_grid;
    TksSeries *overview; /* the count of all records */
    GArray *overview_gaps;
};

/* NULL if the frame does not have that row. */
const TksStrip *tks_frame_find(const TksFrame *frame, const TksTrackRow *row);
