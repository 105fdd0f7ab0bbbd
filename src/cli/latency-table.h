/* The readable form of `latency`. */
#pragma once

#include "model/measurement/measurement.h"

/* The measurement is `in_full`, and none of its pairs has a problem. */
void tks_print_latency_table(const TksMeasurement *measurement, gboolean with_relative);
