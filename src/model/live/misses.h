/* The intervals that broke a deadline or a budget for the maximum, as they come. */
#pragma once

#include "model/latency/latency.h"

/* The longest that the pair allows. FALSE if it sets no such limit. */
gboolean tks_miss_limit(const TksPairPlan *plan, TksLength *limit);

/* The first `most` TksInterval that are misses in `later` and are not in the nullable `earlier`,
 * which is the same pair in an earlier snapshot. `count` gets the number of all of them. */
GArray *tks_find_new_misses(TksIntervals *earlier, TksIntervals *later, guint most, guint64 *count,
                            const TksJob *job, GError **error);

/* "02:13:07.412", in local time. */
char *tks_format_wall_time(gint64 microseconds);
