/* A pair's lengths along the time axis, for exactly the intervals of a measurement. */
#pragma once

#include "model/latency/latency.h"
#include "model/latency/length-range.h"

typedef struct {
    TksRange range; /* the measurement's, within the recording where they meet */
    TksGrid grid;
    TksSeries *series; /* with nothing before */
    GArray *gaps;      /* TksGapRun */
} TksOverTime;

TksOverTime *tks_over_time_new(const TksLatency *latency, guint max_bins, const TksJob *job,
                               GError **error);
void tks_over_time_free(TksOverTime *over_time);

/* Recounts the bins that `range` touches from the intervals of the subset that start in it. `range`
 * lies within the grid. */
gboolean tks_series_recount(TksSeries *series, const TksGrid *grid, const TksIntervals *intervals,
                            TksRange range, TksSubset subset, const TksJob *job, GError **error);

/* Moves the intervals of the outer bins that lie outside `range`, which the grid was made to
 * cover, to `before` and `after`. */
gboolean tks_series_trim(TksSeries *series, const TksGrid *grid, const TksIntervals *intervals,
                         TksRange range, const TksJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksOverTime, tks_over_time_free)
