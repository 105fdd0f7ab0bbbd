/* The readable form of `latency`, and the counters that it shares with `counters`. */
#pragma once

#include "cli/json.h"
#include "model/answers/stages.h"
#include "model/counters/changes.h"
#include "model/groups.h"

typedef struct {
    TksLatency *latency;
    GArray *lanes;  /* TksGroup */
    GArray *groups; /* TksGroup; NULL without --by */
    TksCounterChanges *changes;
    double relative; /* its p50 over the smallest; NAN if there is none */
    TksStage stage;  /* its sentence is borrowed */
} TksPairResult;

void tks_print_latency_table(GArray *results, gboolean with_relative);

/* Prints nothing for an empty set. */
void tks_print_counter_table(const TksCounterSet *set, const TksRecording *recording,
                             const char *title, const char *indent);

/* Adds `counters` and `instructions_per_cycle` to the open object. */
void tks_json_counters(TksJson *json, const TksCounterSet *set, const TksRecording *recording);
