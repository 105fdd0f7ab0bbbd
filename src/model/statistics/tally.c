#include "model/statistics/tally.h"

static void merge_matched(TksTally *tally, const TksTally *later)
{
    guint64 count = tally->outcomes[TKS_OUTCOME_MATCHED];
    guint64 joined_misses = tally->trailing_misses + later->leading_misses;

    if (count == 0)
        tally->first = tally->min = later->first;
    if (count == 0 || later->worst.length > tally->worst.length)
        tally->worst = later->worst;
    tally->last = later->last;
    tally->min = MIN(tally->min, later->min);
    tally->clamped += later->clamped;
    tally->restarted += later->restarted;
    tally->longest_miss_run =
        MAX(MAX(tally->longest_miss_run, later->longest_miss_run), joined_misses);
    if (tally->misses == count)
        tally->leading_misses = joined_misses;
    tally->trailing_misses = later->misses == later->outcomes[TKS_OUTCOME_MATCHED]
                                 ? joined_misses
                                 : later->trailing_misses;
    tally->misses += later->misses;
}

void tks_tally_merge(TksTally *tally, const TksTally *later)
{
    if (later->outcomes[TKS_OUTCOME_MATCHED] > 0)
        merge_matched(tally, later);
    if (tally->still_open == 0)
        tally->first_still_open = later->first_still_open;
    tally->still_open += later->still_open;
    for (guint outcome = 0; outcome < TKS_N_OUTCOMES; outcome++)
        tally->outcomes[outcome] += later->outcomes[outcome];
}
