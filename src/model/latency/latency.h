/* A pair measured over a range: its figures, and what a reader of them must be told. */
#pragma once

#include "model/latency/intervals.h"

typedef enum {
    TKS_REMARK_LOST_END, /* a warning about the maximum */
    TKS_REMARK_OVERRUN,
    TKS_REMARK_UNMATCHED,
    TKS_REMARK_GAPS,
    TKS_REMARK_CLAMPED,
    TKS_REMARK_CLOCKS, /* how well those of its two sources are known */
    TKS_REMARK_ACROSS_LANES,
    TKS_N_REMARKS,
} TksRemark;

/* Read-only; any thread may use it. */
typedef struct {
    TksIntervals *intervals;
    const TksPairPlan *plan;
    TksRange range;
    guint32 group; /* the one group or lane that is measured, or TKS_NONE for the whole pair */
    TksStatistics statistics;
    TksDistribution *lengths;
    char *remarks[TKS_N_REMARKS]; /* printable sentences, or NULL */
} TksLatency;

TksLatency *tks_latency_measure(TksIntervals *intervals, TksRange range, const TksJob *job,
                                GError **error);
TksLatency *tks_latency_ref(TksLatency *latency);
void tks_latency_unref(TksLatency *latency);

static inline gboolean tks_groups_are_lanes(const TksPairPlan *plan)
{
    return plan->by == TKS_BY_NOTHING || plan->by == TKS_BY_LANE;
}

/* Whether an entry is an interval of the pair's group with that number, or with TKS_NONE of any. */
static inline gboolean tks_group_holds(const TksPairPlan *plan, guint32 group,
                                       const TksInterval *entry)
{
    return entry->outcome == TKS_OUTCOME_MATCHED &&
           (group == TKS_NONE ||
            group == (tks_groups_are_lanes(plan) ? entry->lane : entry->group));
}

/* Whether an entry in its range is one of the intervals that it measures. */
static inline gboolean tks_latency_holds(const TksLatency *latency, const TksInterval *entry)
{
    return tks_group_holds(latency->plan, latency->group, entry);
}

/* Whether the start that an interval ignored came before the previous end, and not in place of a
 * lost one: from there on, as many ends as starts are left over. */
gboolean tks_latency_overran(const TksLatency *latency, const TksInterval *interval,
                             gboolean *overran, GError **error);

/* A stable, untranslated key. */
const char *tks_remark_key(TksRemark remark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLatency, tks_latency_unref)
