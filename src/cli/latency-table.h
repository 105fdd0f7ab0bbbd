/* The readable form of `latency`. */
#pragma once

#include "model/counters/changes.h"
#include "model/latency/groups.h"
#include "model/latency/stages.h"

typedef struct {
    TksLatency *latency;
    GArray *lanes;  /* TksGroup */
    GArray *groups; /* TksGroup; NULL without --by */
    TksCounterChanges *changes;
    double relative; /* its p50 over the smallest; NAN if there is none */
    TksStage stage;  /* its sentence is borrowed */
} TksPairResult;

void tks_print_latency_table(GArray *results, gboolean with_relative);
