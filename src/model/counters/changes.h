/* How much each counter changed during a pair's intervals.
 *
 * A counter takes part if it was read in an interval's lanes at the very times of both its ends.
 * Its change is missing for an interval without those readings, with a failed one, or with two
 * that differ at one time. Cycles and instructions belong to their thread or core, so they are
 * also missing for an interval that ends in another lane. */
#pragma once

#include "model/counters/counter-set.h"
#include "model/latency/latency.h"

typedef enum {
    TKS_SCOPE_PAIR,
    TKS_SCOPE_LANE,
    TKS_SCOPE_GROUP,
} TksScope;

typedef struct TksCounterChanges TksCounterChanges;

/* It takes no time if the recording has no counters, and otherwise reads every interval. */
TksCounterChanges *tks_counter_changes_new(const TksLatency *latency, const TksJob *job,
                                           GError **error);
void tks_counter_changes_free(TksCounterChanges *changes);

/* Never NULL. `number` is that of a TksGroup, and 0 for the whole pair. */
const TksCounterSet *tks_counter_changes_get(const TksCounterChanges *changes, TksScope scope,
                                             guint32 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCounterChanges, tks_counter_changes_free)
