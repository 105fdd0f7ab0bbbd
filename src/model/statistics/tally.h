/* What can be said of consecutive outcomes without sorting them. Tallies of neighbouring stretches
 * merge into the tally of both. A zeroed one is empty. */
#pragma once

#include "model/pairing/interval.h"

typedef struct {
    guint64 outcomes[TKS_N_OUTCOMES];
    guint64 clamped;
    guint64 restarted;
    /* These four need a matched interval. */
    TksLength first;
    TksLength last;
    TksLength min;
    TksInterval worst; /* the earliest on a tie */

    guint64 misses;
    guint64 leading_misses;
    guint64 trailing_misses;
    guint64 longest_miss_run;

    guint64 still_open; /* starts that were open when the recording ended */
    TksTime first_still_open;
} TksTally;

static inline void tks_tally_add(TksTally *tally, const TksInterval *entry, TksLength deadline)
{
    guint64 earlier = tally->outcomes[entry->outcome]++;

    if (entry->outcome != TKS_OUTCOME_MATCHED) {
        if (entry->flags & TKS_INTERVAL_STILL_OPEN && tally->still_open++ == 0)
            tally->first_still_open = entry->start;
        return;
    }
    if (earlier == 0)
        tally->first = tally->min = entry->length;
    if (earlier == 0 || entry->length > tally->worst.length)
        tally->worst = *entry;
    tally->last = entry->length;
    tally->min = MIN(tally->min, entry->length);
    tally->clamped += (entry->flags & TKS_INTERVAL_CLAMPED) != 0;
    tally->restarted += (entry->flags & TKS_INTERVAL_RESTARTED) != 0;
    if (entry->length <= deadline) {
        tally->trailing_misses = 0;
        return;
    }
    tally->leading_misses += tally->misses++ == earlier;
    tally->trailing_misses++;
    tally->longest_miss_run = MAX(tally->longest_miss_run, tally->trailing_misses);
}

void tks_tally_merge(TksTally *tally, const TksTally *later);
