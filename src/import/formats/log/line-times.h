/* Turns the stamps of a log's lines into raw times on one clock: counts the days of dates that have
 * no year, passes midnight, and places lines that are stamped by a second clock.
 *
 * It keeps which years are leap years in the low four of the import's reparse flags. */
#pragma once

#include "import/formats/log/layouts.h"
#include "import/formats/log/runs.h"

typedef struct {
    TksLogRuns *runs;
    TksDialect dialect;

    /* Private. */
    gboolean has_started;
    gboolean is_in_ticks;
    TksTime previous;
    gint64 new_years; /* -1 for a late line of the year before the first */
    gint32 month;
    gint64 first_day; /* of the year; or without dates, the midnights so far */

    gboolean has_system_time; /* besides the uptime */
    TksTime uptime;           /* the latest */
    gboolean has_offset;
    gboolean is_booting; /* no system time has been logged since the boot */
    TksWide offset;      /* from uptime to system time */
} TksLineTimes;

/* FALSE if the line is in ticks and the first was not, or the reverse. */
gboolean tks_line_times_accept(TksLineTimes *times, const TksLogLine *line);

/* It may read ahead, after which the line's texts are no longer valid. */
gboolean tks_line_times_find(TksLineTimes *times, const TksLogLine *line, TksTime *time,
                             GError **error);
