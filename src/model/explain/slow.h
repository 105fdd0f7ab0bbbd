/* Which of a latency's intervals are slow, and which are usual. All keep to its range and group. */
#pragma once

#include "model/latency/latency.h"

/* Longer intervals are slow: the misses if the pair has a deadline, else the outliers. */
static inline TksLength tks_latency_slow_limit(const TksLatency *latency)
{
    return latency->plan->extras.has_deadline ? latency->plan->extras.deadline
                                              : latency->statistics.steady_limit;
}

static inline guint64 tks_latency_count_slow(const TksLatency *latency)
{
    const TksStatistics *statistics = &latency->statistics;

    return latency->plan->extras.has_deadline ? statistics->tally.misses
                                              : statistics->count - statistics->steady.count;
}

/* Up to `n` TksInterval, longest first and the earlier on a tie. */
GArray *tks_latency_worst(const TksLatency *latency, guint n, const TksJob *job, GError **error);

/* Up to `n` TksInterval that are no longer than the median, spread over the range and in order.
 * `except` is nullable. The choice is the same each time. */
GArray *tks_latency_usual(const TksLatency *latency, guint n, const TksInterval *except,
                          const TksJob *job, GError **error);

static inline gboolean tks_interval_is_same(const TksInterval *a, const TksInterval *b)
{
    return a->start == b->start && a->end == b->end && a->lane == b->lane;
}
