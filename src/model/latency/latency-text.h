/* The figures that do not fit a table's columns, as short lines. */
#pragma once

#include "model/latency/latency.h"

/* Printable lines, such as "2 starts had no end". `clock` decides between cycles and time. */
GStrv tks_latency_describe(const TksLatency *latency, const TksClock *clock);

/* The same without the line on the worst interval, for where that is shown already. */
GStrv tks_latency_describe_spread(const TksLatency *latency, const TksClock *clock);
