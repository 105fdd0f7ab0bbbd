/* The figures that do not fit a table's columns, as short lines. */
#pragma once

#include "model/latency/latency.h"

/* Printable lines, such as "2 starts had no end". The first says where the worst interval is, if
 * there is one. `clock` decides between cycles and time. */
GStrv tks_latency_describe(const TksLatency *latency, const TksClock *clock);
