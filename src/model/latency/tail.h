/* How many intervals are at least a given length. */
#pragma once

#include "model/latency/sample.h"

/* Exact. */
typedef struct {
    TksLength length; /* that some interval has */
    guint64 at_least;
    guint64 longer;
} TksTailPoint;

/* TksTailPoint from the shortest length to the longest. Between two points, the count falls by at
 * most 1 / `n_steps` of a logarithmic axis from 1 to all, so no outlier is passed over. */
GArray *tks_tail_of(const TksSample *sample, guint n_steps, const TksJob *job, GError **error);
