/* Reads the records that a sync names. */
#pragma once

#include "model/recording/alignment.h"

/* Fills in a sync that has its rule: its sources and its matches. Errors name the remedy. */
gboolean tks_sync_find_matches(const TksAlignment *alignment, TksAlignedSync *sync,
                               const TksJob *job, GError **error);

/* The coarser tick of two sources, in nanoseconds. */
TksLength tks_aligned_resolution(const TksAlignedSource *a, const TksAlignedSource *b);
