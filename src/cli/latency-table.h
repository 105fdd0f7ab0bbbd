/* The readable form of `latency`. */
#pragma once

#include "model/measurement/measurement.h"

/* The measurement is `in_full`. A pair with a problem is said to be waiting. */
void tks_print_latency_table(const TksMeasurement *measurement, gboolean with_relative);

/* Only the table and the waiting pairs, of any measurement. */
void tks_print_latency_rows(const TksMeasurement *measurement);
