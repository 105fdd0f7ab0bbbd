/* The figures of a recording's counters, over all the chosen lanes. */
#pragma once

#include "model/counters/counter-set.h"
#include "model/records/filter.h"

/* Every counter that the filter chooses, in the source's order. The levels of waveforms count only
 * if the filter names events.
 *
 * Instructions per cycle comes from the values that share a lane and a time. If neither ever falls
 * in a lane, they are running totals and their growth counts, unless the source gives amounts. */
TksCounterSet *tks_counters_measure(const TksFilter *filter, TksRange range, const TksJob *job,
                                    GError **error);
