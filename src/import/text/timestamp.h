#pragma once

#include "base/text.h"
#include "base/ticks.h"

/* Reads a date and time, or a time of day, as nanoseconds since 1970 or since midnight:
 * "2026-01-31T12:00:00.5+01:00", "2026/01/31 12:00:00", "31.01.2026 12:00:00,5",
 * "31 Jan 2026 12:00:00", "12:00:00.5", "1:00:00 PM", "2 days 00:00:01". Without a zone it is
 * taken as UTC. */
gboolean tks_timestamp_parse(TksText text, TksTime *time);

/* "01/02/2026": the day or the month could come first, so it is not read. */
gboolean tks_timestamp_has_doubtful_date(TksText text);

/* Takes an English month's name, full or short, off the text. January is 1. */
gboolean tks_timestamp_take_month(TksText *text, int *month);
