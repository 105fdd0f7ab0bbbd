/* The intervals that one is set against: some slow ones and some usual ones, read. */
#pragma once

#include "model/explain/reading.h"
#include "model/explain/root.h"

typedef struct {
    const TksLatency *latency;
    TksTracer *tracer; /* it traced the chosen interval last */
    TksBaseline *baseline;
    TksIntervalReader *reader;
    TksReading *chosen; /* with its claims; it is the first of the slow ones */
    GPtrArray *slow;    /* TksReading */
    GPtrArray *usual;   /* TksReading: others no longer than the median, longest first */
} TksSamples;

/* `rank` is that of the interval. `labels` is for the reader. */
TksSamples *tks_samples_new(const TksLatency *latency, const TksInterval *interval, guint64 rank,
                            TksInterner *labels, const TksJob *job, GError **error);
void tks_samples_free(TksSamples *samples);

/* By how much a reading's interval exceeds the median. */
TksLength tks_samples_excess(const TksSamples *samples, const TksReading *reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSamples, tks_samples_free)
