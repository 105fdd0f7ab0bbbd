/* One group of a pair, looked at as if it were the whole pair. */
#pragma once

#include "model/latency/groups.h"

/* The group's statistics and lengths, with no remarks. Its `intervals` are still the whole pair's.
 * `*worst` gets up to `n_worst` TksInterval, longest first and the earlier on a tie. */
TksLatency *tks_group_view_new(const TksLatency *latency, const TksGroup *group, guint n_worst,
                               GArray **worst, const TksJob *job, GError **error);

/* The longest TksInterval that starts in `range`, or none. A `group` of TKS_NONE is the whole pair.
 */
GArray *tks_group_find_worst(const TksIntervals *intervals, guint32 group, TksRange range,
                             const TksJob *job, GError **error);
