/* Logs with a well-known time prefix. */
#include "import/formats/log/message.h"
#include "import/formats/log/prefixes.h"
#include "import/reader/fields.h"
#include "import/text/lex.h"
#include "import/text/log-lines.h"
#include "import/trackers/threads.h"

#define SECOND G_GINT64_CONSTANT(1000000000)

enum {
    REPARSE_LEAP_YEAR = 1, /* shifted by the number of new years before it, modulo 4 */
    PROBED_LINES = 2000,
};

typedef struct {
    TksImport *import;
    TksLogRuns runs;
    TksThreads *threads;
    GString *name;
    GString *fields;
    gint64 new_years; /* -1 for a late line of the year before the first */
    gint64 month;
    gint64 year_start; /* in days */
} Log;

/* Counts each line for the first dialect that reads it. Returns the number of lines. */
static guint count_dialects(TksText head, guint counts[TKS_N_DIALECTS])
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    guint n_lines = 0;
    TksLogLine parsed;
    TksText line;

    for (; n_lines < PROBED_LINES && tks_text_next_line(&head, &line); n_lines++) {
        TksDialect dialect = 0;

        line = tks_log_clean(line, buffer);
        while (dialect < TKS_N_DIALECTS && !tks_log_line_parse(dialect, line, &parsed))
            dialect++;
        if (dialect < TKS_N_DIALECTS)
            counts[dialect]++;
    }
    return n_lines;
}

/* Only the dialect with the most lines fits, so they never tie. */
static TksFit probe_dialect(const TksProbe *probe, TksDialect wanted)
{
    guint counts[TKS_N_DIALECTS] = {0};
    guint n_lines = probe->is_text ? count_dialects(probe->head, counts) : 0;
    TksDialect best = 0;

    for (TksDialect dialect = 1; dialect < TKS_N_DIALECTS; dialect++)
        if (counts[dialect] > counts[best])
            best = dialect;
    /* Many other logs have a few lines of syslog's shape. */
    if (best == TKS_DIALECT_SYSLOG && 2 * (counts[best] + counts[TKS_DIALECT_DMESG]) <= n_lines)
        return TKS_FIT_NONE;
    return best == wanted && counts[best] > (n_lines > 4) ? TKS_FIT_GENERAL : TKS_FIT_NONE;
}

static gboolean is_leap_year(const Log *log)
{
    return (log->import->reparse_flags & (guint64)REPARSE_LEAP_YEAR << (log->new_years & 3)) != 0;
}

/* Days since 1970 or, without a year, since the first January of the log. FALSE if the year has
 * turned out to be a leap year. */
static gboolean count_days(Log *log, const TksLogLine *line, gint64 *days)
{
    GDate date, epoch;

    if (line->month == 1 && log->month == 12) {
        log->year_start += 365 + is_leap_year(log);
        log->new_years++;
    } else if (line->month == 12 && log->month == 1 && (log->new_years > 0 || line->day == 31)) {
        log->new_years--;
        log->year_start -= 365 + is_leap_year(log);
    }
    log->month = line->month;
    if (!line->year && line->month == 2 && line->day == 29 && !is_leap_year(log)) {
        log->import->reparse_flags |= (guint64)REPARSE_LEAP_YEAR << (log->new_years & 3);
        return FALSE;
    }
    g_date_clear(&date, 1);
    g_date_clear(&epoch, 1);
    g_date_set_dmy(&epoch, 1, G_DATE_JANUARY, line->year || !is_leap_year(log) ? 1970 : 1972);
    g_date_set_dmy(&date, (GDateDay)line->day, (GDateMonth)line->month,
                   line->year ? (GDateYear)line->year : g_date_get_year(&epoch));
    *days = g_date_days_between(&epoch, &date) + (line->year ? 0 : log->year_start);
    return TRUE;
}

/* ESP-IDF's second core has no clock yet when it announces itself. */
static gboolean is_before_its_clock(const Log *log, const TksLogLine *line)
{
    return line->time == 0 && log->import->timebase.raw > 0 &&
           tks_lex_is(line->topic, "cpu_start") && !log->runs.is_after_banner;
}

static gboolean add_line(Log *log, TksLogLine *line, TksPlace place, GError **error)
{
    TksCatalog *catalog = log->import->catalog;
    TksRecord record = tks_checkpoint(line->time, 0, 0);
    gint64 days = 0;

    if (line->month && !count_days(log, line, &days))
        return tks_import_read_again(error);
    if (__builtin_add_overflow(line->time, (TksWide)days * 86400 * SECOND, &record.time))
        return tks_fail_at(error, place, _("The date does not fit 64 bits of nanoseconds."));
    if (is_before_its_clock(log, line)) {
        record.time = log->import->timebase.raw;
        tks_notes_count(log->import->notes, "no-clock", place,
                        _("A core that had no clock yet logged the time 0. Its line was given the "
                          "time of the one before."));
    }
    g_string_truncate(log->fields, 0);
    tks_add_field_once(catalog, log->fields, tks_text("level"), tks_value_text(line->level));
    tks_add_field_once(catalog, log->fields, tks_text("text"), tks_value_text(line->message));
    tks_log_message_split(line->message, catalog, log->name, log->fields);
    tks_record_set_fields(&record, log->fields);
    record.event = tks_catalog_add_event(catalog, line->topic,
                                         tks_text(log->name->len ? log->name->str : "(empty)"));
    record.lane = tks_threads_lane_in(log->threads, line->process, line->thread);
    return tks_log_runs_add(&log->runs, &record, line->message, place, error);
}

static gboolean read_dialect(TksImport *import, TksDialect dialect, GError **error)
{
    g_autoptr(TksThreads) threads = tks_threads_new(import->catalog);
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    Log log = {import, {.import = import, .second = SECOND}, threads, name, .fields = fields};
    TksLogLine parsed;
    TksText line;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    tks_timebase_set_rule(&import->timebase, TKS_TIMES_TABLE,
                          dialect == TKS_DIALECT_ESP_IDF ? 1000000 : 1000);
    while (tks_input_next_line(import->input, &line)) {
        TksPlace place = TKS_LINE(import->input->line);

        line = tks_log_clean(line, buffer);
        /* Zephyr can print its seconds as dmesg does, and then printk() has no level. */
        if (!tks_log_line_parse(dialect, line, &parsed) &&
            (dialect != TKS_DIALECT_ZEPHYR ||
             !tks_log_line_parse(TKS_DIALECT_DMESG, line, &parsed)))
            tks_log_runs_skip(&log.runs, line, place);
        else if (!add_line(&log, &parsed, place, error))
            return FALSE;
    }
    tks_threads_finish(threads);
    return TRUE;
}

#define DEFINE_FORMAT(symbol, name, dialect)                                                       \
    static TksFit probe_##symbol(const TksProbe *probe)                                            \
    {                                                                                              \
        return probe_dialect(probe, dialect);                                                      \
    }                                                                                              \
    static gboolean read_##symbol(TksImport *import, GError **error)                               \
    {                                                                                              \
        return read_dialect(import, dialect, error);                                               \
    }                                                                                              \
    const TksFormat tks_format_##symbol = {name, FALSE, probe_##symbol, read_##symbol}

DEFINE_FORMAT(zephyr, "zephyr", TKS_DIALECT_ZEPHYR);
DEFINE_FORMAT(esp_idf, "esp-idf", TKS_DIALECT_ESP_IDF);
DEFINE_FORMAT(dmesg, "dmesg", TKS_DIALECT_DMESG);
DEFINE_FORMAT(logcat, "logcat", TKS_DIALECT_LOGCAT);
DEFINE_FORMAT(syslog, "syslog", TKS_DIALECT_SYSLOG);
