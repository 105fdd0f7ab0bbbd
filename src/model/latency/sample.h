/* One run's lengths in the ticks of the run that it is shown with. */
#pragma once

#include "model/latency/latency.h"

typedef struct {
    const TksDistribution *lengths; /* borrowed */
    guint64 count;
    long double scale; /* 1 unless the two runs have different clock rates */
} TksSample;

/* An empty one if `latency` is NULL. */
TksSample tks_sample_of(const TksLatency *latency, const TksClock *shown_in);

/* One of the run's own lengths, as it is shown. */
TksLength tks_sample_convert(const TksSample *sample, TksLength length);

/* As for a distribution. */
gboolean tks_sample_count_up_to(const TksSample *sample, TksLength limit, guint64 *count,
                                GError **error);
gboolean tks_sample_select(const TksSample *sample, guint64 rank, TksLength *length,
                           GError **error);
