#pragma once

#include "base/text.h"
#include "base/ticks.h"

/* Reads a date and time, or a time of day, as nanoseconds since 1970 or since midnight:
 * "2026-01-31T12:00:00.5+01:00", "2026/01/31 12:00:00", "31.01.2026 12:00:00,5", "12:00:00.5".
 * Without a zone it is taken as UTC. Dates that could be day or month first are refused. */
gboolean tks_timestamp_parse(TksText text, TksTime *time);
