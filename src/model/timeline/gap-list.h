/* The gaps of a stretch of time, few enough to draw. */
#pragma once

#include "store/catalog.h"
#include "store/read/summary.h"

/* Gaps on the same source, CPU and lane that are less than a bin apart. */
typedef struct {
    TksGap gap; /* from the first to the last, with the sum of the known losses */
    guint count;
    gboolean is_counted; /* every loss is known */
    guint source;
    guint16 own_cpu; /* as that source numbers it */
} TksGapRun;

/* TksGapRun, by their start. */
GArray *tks_gap_runs_of(const TksCatalog *catalog, const TksGrid *grid);
