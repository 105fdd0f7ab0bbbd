#include "import/formats/log/line-times.h"

#include "import/text/lex.h"
#include "import/text/log-lines.h"

#define SECOND G_GINT64_CONSTANT(1000000000)
#define HOUR (3600 * SECOND)
#define DAY (24 * HOUR)

enum {
    REPARSE_LEAP_YEAR = 1, /* shifted by the number of new years before it, modulo 4 */
    MAX_BOOT_LINES = 300,
};

gboolean tks_line_times_accept(TksLineTimes *times, const TksLogLine *line)
{
    TksImport *import = times->runs->import;

    if (times->has_started)
        return times->is_in_ticks == (line->kind == TKS_STAMP_TICKS);
    times->is_in_ticks = line->kind == TKS_STAMP_TICKS;
    if (times->is_in_ticks) {
        tks_timebase_set_rule(&import->timebase, TKS_TIMES_BARE, 1);
        return TRUE;
    }
    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    times->runs->second = SECOND;
    tks_timebase_set_rule(&import->timebase, TKS_TIMES_TABLE,
                          times->dialect == TKS_DIALECT_ESP_IDF ? 1000000 : 1000);
    return TRUE;
}

static guint64 leap_year_flag(const TksLineTimes *times)
{
    return (guint64)REPARSE_LEAP_YEAR << (times->new_years & 3);
}

static gboolean is_leap_year(const TksLineTimes *times)
{
    return (times->runs->import->reparse_flags & leap_year_flag(times)) != 0;
}

static gint64 count_days_since(GDateYear first_year, GDateYear year, const TksLogLine *line)
{
    GDate first, date;

    g_date_clear(&first, 1);
    g_date_clear(&date, 1);
    g_date_set_dmy(&first, 1, G_DATE_JANUARY, first_year);
    g_date_set_dmy(&date, (GDateDay)line->day, (GDateMonth)line->month, year);
    return g_date_days_between(&first, &date);
}

/* For a line that has a year, or no date at all. */
static TksWide add_date(const TksLogLine *line)
{
    return line->time +
           (line->year ? (TksWide)count_days_since(1970, (GDateYear)line->year, line) * DAY : 0);
}

/* Days since the log's first January. FALSE if the year has turned out to be a leap year. */
static gboolean count_days(TksLineTimes *times, const TksLogLine *line, gint64 *days)
{
    GDateYear year;

    if (line->month == 1 && times->month == 12) {
        times->first_day += 365 + is_leap_year(times);
        times->new_years++;
    } else if (line->month == 12 && times->month == 1 &&
               (times->new_years > 0 || line->day == 31)) {
        times->new_years--;
        times->first_day -= 365 + is_leap_year(times);
    }
    times->month = line->month;
    if (line->month == 2 && line->day == 29 && !is_leap_year(times)) {
        times->runs->import->reparse_flags |= leap_year_flag(times);
        return FALSE;
    }
    year = is_leap_year(times) ? 1972 : 1970;
    *days = times->first_day + count_days_since(year, year, line);
    return TRUE;
}

static gint64 count_midnights(TksLineTimes *times, const TksLogLine *line)
{
    TksWide before = times->previous - (TksWide)times->first_day * DAY;

    if (times->has_system_time && before >= 23 * HOUR && line->time < HOUR && !times->is_booting &&
        !times->runs->interlude.has_banner)
        times->first_day++;
    return times->first_day;
}

/* Sets the offset by which the last of the boot's lines has the first system time that follows. */
static gboolean look_for_system_time(TksLineTimes *times, TksTime uptime)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksImport *import = times->runs->import;
    /* A running board is not waited for. */
    TksText ahead =
        tks_input_peek(import->input, tks_source_capture(import->source) ? 0 : TKS_PROBE_BYTES);
    TksLogLine line;
    TksText text;

    for (guint n = 0; n < MAX_BOOT_LINES && tks_text_next_line(&ahead, &text); n++) {
        if (!tks_log_line_parse(times->dialect, tks_log_clean(text, buffer), &line))
            continue;
        if (line.kind != TKS_STAMP_UPTIME) {
            times->offset = add_date(&line) + (TksWide)times->first_day * DAY - uptime;
            return TRUE;
        }
        uptime = MAX(uptime, line.time);
    }
    return FALSE;
}

/* Where ESP-IDF logs the system's time, its boot loader and Wi-Fi driver still log the uptime. No
 * line says how the two differ, so the least offset is used that keeps the lines in their order. */
static TksWide place_uptime(TksLineTimes *times, TksTime uptime)
{
    gboolean has_booted = times->has_system_time && uptime < times->uptime / 2;

    times->uptime = uptime;
    if (!times->has_started || has_booted ||
        (times->has_system_time && times->runs->interlude.has_banner && !times->is_booting)) {
        times->is_booting = times->has_offset = look_for_system_time(times, uptime);
        times->has_system_time |= times->is_booting;
        times->runs->interlude.has_boot |= times->has_system_time;
    }
    if (!times->has_system_time)
        return uptime;
    if (!times->is_booting && (!times->has_offset || uptime + times->offset < times->previous))
        times->offset = (TksWide)times->previous - uptime;
    times->has_offset = TRUE;
    tks_notes_count(times->runs->import->notes, "second-clock", times->runs->place,
                    _("A line has the time since the boot, where others have the system’s time. It "
                      "was placed by the lines around it, so its time is an estimate."));
    return uptime + times->offset;
}

static void follow_system_time(TksLineTimes *times, TksWide time)
{
    if (times->is_booting || time < (TksWide)times->previous - SECOND)
        times->has_offset = times->is_booting = FALSE;
    times->has_system_time = TRUE;
}

/* ESP-IDF's second core has no clock yet when it announces itself. */
static gboolean is_before_its_clock(const TksLineTimes *times, const TksLogLine *line)
{
    return line->time == 0 && times->previous > 0 && tks_lex_is(line->topic, "cpu_start") &&
           !times->runs->interlude.has_banner;
}

/* `dmesg -T -d` has whole seconds, and the exact distance from the line before. */
static TksWide refine(const TksLineTimes *times, const TksLogLine *line, TksWide time)
{
    TksWide exact = (TksWide)times->previous + line->delta;

    return line->year && line->delta >= 0 && times->has_started && ABS(exact - time) < SECOND
               ? exact
               : time;
}

gboolean tks_line_times_find(TksLineTimes *times, const TksLogLine *line, TksTime *time,
                             GError **error)
{
    gint64 days = 0;
    TksWide found;

    if (is_before_its_clock(times, line)) {
        found = times->previous;
        tks_notes_count(times->runs->import->notes, "no-clock", times->runs->place,
                        _("A core that had no clock yet logged the time 0. Its line was given the "
                          "time of the one before."));
    } else if (line->kind == TKS_STAMP_UPTIME) {
        found = place_uptime(times, line->time);
    } else {
        if (line->kind == TKS_STAMP_TIME_OF_DAY)
            days = count_midnights(times, line);
        else if (line->month && !line->year && !count_days(times, line, &days))
            return tks_import_read_again(error);
        found = refine(times, line, add_date(line) + (TksWide)days * DAY);
        follow_system_time(times, found);
    }
    times->has_started = TRUE;
    times->previous = *time = (TksTime)found;
    return found == *time || tks_fail_at(error, times->runs->place,
                                         _("The date does not fit 64 bits of nanoseconds."));
}
