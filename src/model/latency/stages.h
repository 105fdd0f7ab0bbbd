/* Each stage's part in a pipeline, as --chain measures it. */
#pragma once

#include "model/latency/latency.h"

typedef struct {
    double share;   /* its mean over the sum of the stages' means; NAN if it is no stage, or if a
                       stage has no interval */
    char *sentence; /* "53% of rx -> tx · 1 dropped"; printable; NULL if it is no stage */
} TksStage;

/* A TksStage for each TksLatency, which may be NULL. They are in the order of tks_pairs_resolve(),
 * where stages follow the whole chain. */
GArray *tks_find_stages(GPtrArray *latencies);
