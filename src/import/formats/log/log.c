/* Logs with a well-known layout. */
#include "import/formats/log/line-times.h"
#include "import/formats/log/message.h"
#include "import/text/known-heads.h"
#include "import/text/lex.h"
#include "import/text/log-lines.h"
#include "import/trackers/threads.h"

enum {
    PROBED_LINES = 2000,
    MAX_LANES = 20000,
};

/* Finds what each line says, which for some layouts is in a heading above it. */
typedef struct {
    TksDialect dialect;
    GString *heading; /* empty if none applies */
    TksLogLine parsed_heading;
} Parser;

typedef enum {
    LINE_RECORD,
    LINE_HEADING,
    LINE_OTHER,
} LineKind;

typedef struct {
    TksImport *import;
    TksLogRuns *runs;
    TksLineTimes times;
    TksMessages *messages;
    TksThreads *threads;
    GString *fields;
    TksInterner *thread_ids; /* those that have a lane */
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

static gboolean has_line_of(TksText head, TksDialect dialect)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksLogLine parsed;
    TksText line;

    for (guint n = 0; n < PROBED_LINES && tks_text_next_line(&head, &line); n++)
        if (tks_log_line_parse(dialect, tks_log_clean(line, buffer), &parsed))
            return TRUE;
    return FALSE;
}

/* Only the dialect with the most lines fits, so they never tie. */
static TksFit probe_dialect(const TksProbe *probe, TksDialect wanted)
{
    guint counts[TKS_N_DIALECTS] = {0};
    guint n_lines = probe->is_text && has_line_of(probe->head, wanted)
                        ? count_dialects(probe->head, counts)
                        : 0;
    TksDialect best = 0;

    for (TksDialect dialect = 1; dialect < TKS_N_DIALECTS; dialect++)
        if (counts[dialect] > counts[best])
            best = dialect;
    /* Many other logs have a few lines of syslog's shape. */
    if (best == TKS_DIALECT_SYSLOG && 2 * (counts[best] + counts[TKS_DIALECT_DMESG]) <= n_lines)
        return TKS_FIT_NONE;
    return best == wanted && counts[best] > (n_lines > 4) ? TKS_FIT_GENERAL : TKS_FIT_NONE;
}

static LineKind parse_line(Parser *parser, TksText text, TksLogLine *line)
{
    const TksLogLayout *layout = tks_log_line_parse(parser->dialect, text, line);

    /* Zephyr can print its seconds as dmesg does, and then printk() has no level. */
    if (!layout && parser->dialect == TKS_DIALECT_ZEPHYR)
        layout = tks_log_line_parse(TKS_DIALECT_DMESG, text, line);
    if (layout && layout->is_heading) {
        g_string_append_len(g_string_truncate(parser->heading, 0), text.data, (gssize)text.length);
        tks_template_match(layout->template, tks_text(parser->heading->str),
                           &parser->parsed_heading);
        return LINE_HEADING;
    }
    /* With dashes, logcat says which of its buffers follows. */
    if (layout || tks_text_has_prefix(text, "--------- "))
        g_string_truncate(parser->heading, 0);
    if (parser->heading->len == 0)
        return layout ? LINE_RECORD : LINE_OTHER;
    *line = parser->parsed_heading;
    line->message = tks_text_trim(text);
    return LINE_RECORD;
}

/* A busy server starts a process for every few lines. */
static guint32 share_lane(Log *log, TksText thread)
{
    TksCatalog *catalog = log->import->catalog;

    tks_notes_count(log->import->notes, "many-lanes", log->runs->place,
                    _("There are over 20,000 threads. A further one is in the lane “(other)”, with "
                      "its id in the field “thread”, so pair its lines with --key thread."));
    tks_add_field_once(catalog, log->fields, tks_text("thread"), tks_value_parse(thread, '.'));
    return tks_catalog_add_lane(catalog, tks_text("(other)"));
}

static guint32 find_lane(Log *log, const TksLogLine *line)
{
    TksCatalog *catalog = log->import->catalog;
    TksText thread = line->thread.length ? line->thread : line->process;
    gint32 cpu;

    if (line->lane.data)
        return tks_catalog_add_lane(catalog,
                                    line->lane.length ? line->lane : tks_text("(unnamed)"));
    if (tks_lex_id(&(TksText){line->cpu.data, line->cpu.length}, &cpu) && cpu < TKS_NO_CPU)
        return tks_threads_cpu_lane(log->threads, (guint16)cpu);
    if (thread.length == 0)
        return tks_catalog_add_lane(catalog, tks_text("main"));
    if (tks_interner_count(log->thread_ids) < MAX_LANES)
        tks_interner_add(log->thread_ids, thread);
    else if (tks_interner_find(log->thread_ids, thread) == TKS_NONE)
        return share_lane(log, thread);
    return tks_threads_lane_in(log->threads, line->process, line->thread);
}

static gboolean add_line(Log *log, const TksLogLine *line, GError **error)
{
    TksCatalog *catalog = log->import->catalog;
    TksRecord record = tks_checkpoint(0, 0, 0);

    if (!tks_line_times_accept(&log->times, line)) {
        tks_notes_count(log->import->notes, "bad-time", log->runs->place,
                        _("A line was skipped because some lines are stamped in ticks, and others "
                          "with a time."));
        return TRUE;
    }
    g_string_truncate(log->fields, 0);
    tks_add_field_once(catalog, log->fields, tks_text("level"), tks_value_text(line->level));
    tks_add_field_once(catalog, log->fields, tks_text("text"), tks_value_text(line->message));
    if (!tks_messages_split(log->messages, line->topic, line->message, &record.event, log->fields,
                            error))
        return FALSE;
    record.lane = find_lane(log, line);
    tks_record_set_fields(&record, log->fields);
    return tks_line_times_find(&log->times, line, &record.time, error) &&
           tks_log_runs_add(log->runs, &record, error);
}

static void survey_messages(Log *log, Parser *parser)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    TksLogLine line;
    TksText text;

    tks_source_stop_following(log->import->source);
    while (tks_input_next_line(log->import->input, &text))
        if ((text = tks_log_clean(text, buffer)).length > 0 &&
            parse_line(parser, text, &line) == LINE_RECORD)
            tks_messages_survey(log->messages, line.topic, line.message);
    tks_messages_end_survey(log->messages);
    g_string_truncate(parser->heading, 0);
}

static gboolean name_lanes(gpointer threads, GError **error)
{
    tks_threads_finish(threads);
    return TRUE;
}

static gboolean read_dialect(TksImport *import, TksDialect dialect, GError **error)
{
    g_autoptr(TksThreads) threads = tks_threads_new(import->catalog);
    g_autoptr(TksMessages) messages = tks_messages_new(import);
    g_autoptr(GString) heading = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(TksInterner) thread_ids = tks_interner_new();
    g_auto(TksLogRuns) runs = {0};
    Log log = {import, &runs,     {.runs = &runs, .dialect = dialect}, messages, threads,
               fields, thread_ids};
    Parser parser = {.dialect = dialect, .heading = heading};
    TksKnownHeads heads = {0};
    TksLogLine line;
    TksText text;

    if (tks_messages_need_survey(messages))
        survey_messages(&log, &parser);
    tks_log_runs_init(&runs, import, name_lanes, threads);
    while (tks_log_runs_next_line(&runs, &text)) {
        LineKind kind = parse_line(&parser, text, &line);

        if (kind == LINE_RECORD && heading->len == 0)
            tks_known_heads_add(&heads, text, line.message.data);
        if (kind == LINE_OTHER && !runs.is_announcement && tks_known_heads_resemble(&heads, text))
            tks_note_garbled_line(import->notes, runs.place);
        else if (kind == LINE_OTHER)
            tks_log_runs_skip(&runs, _("A line without a time was skipped."));
        else if (kind == LINE_RECORD && !add_line(&log, &line, error))
            return FALSE;
    }
    return tks_log_runs_finish(&runs, error);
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
