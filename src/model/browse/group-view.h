/* One group of a pair, looked at as if it were the whole pair. */
#pragma once

#include "model/groups.h"

/* The group's statistics and lengths, with no remarks. Its `intervals` are still the whole pair's.
 * `*worst` gets up to `n_worst` TksInterval, longest first and the earlier on a tie. */
TksLatency *tks_group_view_new(const TksLatency *latency, const TksGroup *group, guint n_worst,
                               GArray **worst, const TksJob *job, GError **error);
