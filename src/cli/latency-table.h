/* The readable form of `latency`. */
#pragma once

#include "model/groups.h"

typedef struct {
    TksLatency *latency;
    GArray *lanes;   /* TksGroup */
    GArray *groups;  /* TksGroup; NULL without --by */
    double relative; /* its p50 over the smallest; NAN if there is none */
} TksPairResult;

void tks_print_latency_table(GArray *results, gboolean with_relative);
