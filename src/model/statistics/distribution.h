/* A multiset of lengths that answers rank and sum queries exactly, without holding them in memory.
 * It is a list of sorted runs, which distributions share. It never changes once built, and may be
 * used from any thread. */
#pragma once

#include "model/statistics/run.h"

typedef struct TksDistribution TksDistribution;

/* `owner` is nullable; it is released when the distribution is, and keeps the scratch alive. */
TksDistribution *tks_distribution_new(gpointer owner, GDestroyNotify release);
void tks_distribution_add(TksDistribution *distribution, TksRun *run);
TksDistribution *tks_distribution_ref(TksDistribution *distribution);
void tks_distribution_unref(TksDistribution *distribution);

guint64 tks_distribution_count(const TksDistribution *distribution);

/* At least this many of the lengths are different. It reads nothing. */
guint tks_distribution_least_variety(const TksDistribution *distribution);

/* How many lengths are at most `limit`. */
gboolean tks_distribution_count_up_to(const TksDistribution *distribution, TksLength limit,
                                      guint64 *count, GError **error);

/* Sorted value number `rank`, from 1 to the count. */
gboolean tks_distribution_select(const TksDistribution *distribution, guint64 rank,
                                 TksLength *length, GError **error);

typedef struct {
    guint64 count;
    TksUnsignedWide total;
    long double mean;     /* if there is a value */
    long double variance; /* of a sample, if there are two */
} TksMoments;

/* Of the lengths that are at most `limit`. */
gboolean tks_distribution_moments(const TksDistribution *distribution, TksLength limit,
                                  TksMoments *moments, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDistribution, tks_distribution_unref)
