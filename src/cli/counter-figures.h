/* Counters as `counters` and `latency` print them. */
#pragma once

#include "cli/json.h"
#include "model/counters/counter-set.h"

/* Prints nothing for an empty set. */
void tks_print_counter_table(const TksCounterSet *set, const TksRecording *recording,
                             const char *title, const char *indent);

/* Adds `counters` and `instructions_per_cycle` to the open object. */
void tks_json_counters(TksJson *json, const TksCounterSet *set, const TksRecording *recording);
