/* A pair's intervals over the whole recording, indexed so that any range of them is measured
 * without a scan. A range holds the intervals that start in it. It never changes, and any thread
 * may use it. */
#pragma once

#include "model/latency/interval-part.h"
#include "model/statistics/statistics.h"

typedef struct TksIntervals TksIntervals;

/* Reads the whole recording. `rule` comes from tks_pairs_resolve(). */
TksIntervals *tks_intervals_new(TksRecording *recording, const TksPairRule *rule, const TksJob *job,
                                GError **error);

/* The same, but if the nullable `earlier` are of an earlier snapshot, it reads what is new. */
TksIntervals *tks_intervals_advance(TksIntervals *earlier, TksRecording *recording,
                                    const TksPairRule *rule, const TksJob *job, GError **error);

/* The entries that start before this are the same in both. `earlier` is nullable. */
TksWide tks_intervals_agree_until(const TksIntervals *earlier, const TksIntervals *later);

/* Whether they are the same, or the same pair in two snapshots. */
gboolean tks_intervals_are_alike(const TksIntervals *a, const TksIntervals *b);

TksIntervals *tks_intervals_ref(TksIntervals *intervals);
void tks_intervals_unref(TksIntervals *intervals);

/* With the recording and the rule. */
const TksPairPlan *tks_intervals_plan(const TksIntervals *intervals);

/* Under --by a field or path. */
const TksInterner *tks_intervals_group_names(const TksIntervals *intervals);

/* Of the whole recording; it takes no time. */
const TksTally *tks_intervals_total(const TksIntervals *intervals);

gboolean tks_intervals_tally(const TksIntervals *intervals, TksRange range, TksTally *tally,
                             GError **error);

/* The lengths of the matched intervals. */
TksDistribution *tks_intervals_lengths(TksIntervals *intervals, TksRange range, GError **error);

/* Up to `n` matched TksInterval, longest first and the earlier on a tie. */
GArray *tks_intervals_worst(const TksIntervals *intervals, TksRange range, guint n, GError **error);

/* The matched intervals as a span track with no labels. Its spans may overlap. */
TksSeries *tks_intervals_summarise(const TksIntervals *intervals, const TksGrid *grid,
                                   const TksJob *job, GError **error);

gboolean tks_intervals_foreach(const TksIntervals *intervals, TksRange range, TksIntervalsFunc func,
                               gpointer data, const TksJob *job, GError **error);

/* The same pair under --match last, worked out on first use. Borrowed. */
TksIntervals *tks_intervals_with_match_last(TksIntervals *intervals, const TksJob *job,
                                            GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksIntervals, tks_intervals_unref)
