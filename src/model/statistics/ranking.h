/* Keeps the longest intervals in order. Of equals, those that come first stay first. */
#pragma once

#include "model/pairing/interval.h"

typedef struct {
    GArray *worst;   /* TksInterval */
    guint limit;     /* at least 1 */
    TksLength floor; /* nothing shorter can be among them */
} TksRanking;

static inline gboolean tks_ranking_admits(const TksRanking *ranking, TksLength length)
{
    return length >= ranking->floor &&
           (ranking->worst->len < ranking->limit ||
            length > g_array_index(ranking->worst, TksInterval, ranking->limit - 1).length);
}

static inline void tks_ranking_offer(TksRanking *ranking, const TksInterval *entry)
{
    GArray *worst = ranking->worst;
    guint at = worst->len;

    if (entry->outcome != TKS_OUTCOME_MATCHED || !tks_ranking_admits(ranking, entry->length))
        return;
    while (at > 0 && g_array_index(worst, TksInterval, at - 1).length < entry->length)
        at--;
    g_array_insert_vals(worst, at, entry, 1);
    g_array_set_size(worst, MIN(worst->len, ranking->limit));
}
