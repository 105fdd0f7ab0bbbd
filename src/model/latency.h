/* A pair measured over a range: its figures, and what a reader of them must be told. */
#pragma once

#include "model/intervals.h"

typedef enum {
    TKS_REMARK_LOST_END, /* a warning about the maximum */
    TKS_REMARK_UNMATCHED,
    TKS_REMARK_GAPS,
    TKS_REMARK_CLAMPED,
    TKS_REMARK_ACROSS_LANES,
    TKS_N_REMARKS,
} TksRemark;

/* Read-only; any thread may use it. */
typedef struct {
    TksIntervals *intervals;
    const TksPairPlan *plan;
    TksRange range;
    gboolean is_one_group; /* of the pair's groups or lanes, which is then number `group` */
    guint32 group;
    TksStatistics statistics;
    TksDistribution *lengths;
    char *remarks[TKS_N_REMARKS]; /* printable sentences, or NULL */
} TksLatency;

TksLatency *tks_latency_measure(TksIntervals *intervals, TksRange range, const TksJob *job,
                                GError **error);
TksLatency *tks_latency_ref(TksLatency *latency);
void tks_latency_unref(TksLatency *latency);

/* Whether an entry in its range is one of the intervals that it measures. */
static inline gboolean tks_latency_holds(const TksLatency *latency, const TksInterval *entry)
{
    gboolean is_lane = latency->plan->by == TKS_BY_NOTHING || latency->plan->by == TKS_BY_LANE;

    return entry->outcome == TKS_OUTCOME_MATCHED &&
           (!latency->is_one_group || (is_lane ? entry->lane : entry->group) == latency->group);
}

/* A stable, untranslated key. */
const char *tks_remark_key(TksRemark remark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLatency, tks_latency_unref)
