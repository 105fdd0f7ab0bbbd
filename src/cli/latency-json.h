/* The form of `latency --json`. */
#pragma once

#include "cli/json.h"
#include "model/measurement/measurement.h"

/* The members "clock_hz" and "pairs". The measurement is `in_full`. A pair with a problem has only
 * its name, a count of 0 and "waiting". */
void tks_json_latencies(TksJson *json, const TksClock *clock, const TksMeasurement *measurement,
                        gboolean with_relative);
