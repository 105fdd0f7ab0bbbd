/* Matches a pair in a snapshot of a growing recording, by going on from an earlier snapshot. */
#pragma once

#include "model/latency/interval-part.h"
#include "model/pairing/plan.h"

/* A pair's outcomes, and what it takes to go on from them. */
typedef struct {
    TksPairPlan *plan;
    TksInterner *groups;
    GPtrArray *parts;     /* TksIntervalPart */
    GPtrArray *bookmarks; /* TksBookmark, by time; only a snapshot has any */
} TksMatched;

/* Takes the plan. Clear `matched` after a failure too. `earlier` is nullable, and is passed over if
 * it is of no use. */
gboolean tks_matched_init(TksMatched *matched, TksPairPlan *plan, const TksMatched *earlier,
                          const TksJob *job, GError **error);
void tks_matched_clear(TksMatched *matched);
