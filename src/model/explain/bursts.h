/* Finds where one event comes three or more times in a row in a lane, faster than it does
 * elsewhere. A steady tick is no burst, nor is a loop that stalls between two of its checkpoints.
 */
#pragma once

#include "model/pairing/plan.h"
#include "model/sched/facts.h"

typedef struct {
    const TksPairPlan *plan;
    TksIntMap stream_of; /* by lane and event; filled when it is first needed */
} TksBurstFinder;

/* Walks the marks of one lane. */
typedef struct {
    const TksFacts *marks;
    guint32 lane;
    guint32 next;
    TksTime end;
    TksStretch stretch; /* of the burst at hand; both are G_MAXINT64 after the last */
    guint32 event;
} TksBursts;

TksBursts tks_bursts_begin(const TksFacts *marks, guint32 lane, TksStretch within);

/* Moves on to the first burst that ends after `time`. */
void tks_bursts_reach(TksBursts *bursts, TksBurstFinder *finder, TksTime time);
