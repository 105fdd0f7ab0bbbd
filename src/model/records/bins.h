/* Exact counts of a filter's records in equal bins with arbitrary edges. */
#pragma once

#include "model/records/filter.h"

#define TKS_MAX_BINS 1000000

typedef struct {
    guint n_bins;
    TksWide *edges; /* one more than there are bins */
    guint64 *counts;
    guint64 below;
    guint64 above;
} TksBins;

TksBins *tks_bins_count(TksFilter *filter, TksRange range, guint64 n_bins, const TksJob *job,
                        GError **error);
void tks_bins_free(TksBins *bins);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksBins, tks_bins_free)
