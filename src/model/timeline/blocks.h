/* What the cells of a span track say about its spans, which never overlap. A span that never
 * closes lasts until `end`. */
#pragma once

#include "store/read/summary.h"

/* One span, or a run of several that are each too short to draw. */
typedef struct {
    TksRange range; /* exact for one span */
    guint64 count;
    guint32 label; /* of the longest span, or TKS_NONE if that is unknown */
    gboolean is_short;
    gboolean is_open;
} TksBlock;

/* TksBlock in order. Spans shorter than `min_length` ticks fold into runs. */
GArray *tks_blocks_of(const TksSeries *series, const TksGrid *grid, TksWide end, double min_length);

/* For each bin, the ticks that the spans cover. */
TksLength *tks_busy_of(const TksSeries *series, const TksGrid *grid, TksWide end);
