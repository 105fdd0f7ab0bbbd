/* Adds up a path's stretches, sets the sums against the usual ones, and finds the root. */
#pragma once

#include "model/explain/explain.h"
#include "model/explain/tracer.h"

#define TKS_USUAL_SAMPLES 256

/* The stretches of one kind and name that were reached through the same threads. */
typedef struct {
    guint64 key;
    TksLength time;
    TksLength usual;
    guint longest; /* a place in the path */
} TksSum;

/* The key of the sum that a stretch belongs to. */
guint64 tks_sum_key(const TksPath *path, const TksPathStretch *stretch);

/* The sums' medians over a pair's usual intervals. Its paths all come from one tracer. */
typedef struct TksBaseline TksBaseline;

/* Both arguments must outlive it. */
TksBaseline *tks_baseline_new(const TksLatency *latency, TksTracer *tracer);
void tks_baseline_free(TksBaseline *baseline);

/* The interval is the one that was traced last. Add all usual ones before any other call. */
void tks_baseline_add(TksBaseline *baseline, const TksInterval *interval, const TksPath *path);

/* TksSum, valid until the next call. */
GArray *tks_baseline_sums(TksBaseline *baseline, const TksPath *path);

/* A start that the pair ignored in the interval that was traced last, as a root; its time is 0 if
 * there is none that matters. */
gboolean tks_find_further_start(TksBaseline *baseline, const TksInterval *interval, TksRoot *root,
                                const TksJob *job, GError **error);

/* FALSE if the interval has no root. `further` is from tks_find_further_start(). */
gboolean tks_find_root(TksBaseline *baseline, const TksInterval *interval, const TksPath *path,
                       const TksRoot *further, TksRoot *root);

/* Whether it says no more than that the interval's own thread ran longer. */
gboolean tks_root_only_ran(const TksRoot *root, const TksPath *path);

/* By how much an interval exceeds the median. */
static inline TksLength tks_excess(const TksLatency *latency, const TksInterval *interval)
{
    return interval->length - MIN(interval->length, latency->statistics.p50);
}

/* Of an array of TksLength that is not empty, which it sorts. */
TksLength tks_lengths_median(GArray *lengths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksBaseline, tks_baseline_free)
