/* Any text, read line by line with --pattern. */
#include "import/formats/log/message.h"
#include "import/formats/log/pattern.h"
#include "import/reader/fields.h"
#include "import/text/log-lines.h"
#include "import/text/row-rules.h"

typedef struct {
    TksImport *import;
    const TksPattern *pattern;
    TksRowRules rules;
    TksLogRuns runs;
    GString *name;
    GString *fields;
    TksText line;
    TksPlace place;
    const GMatchInfo *match;
} Log;

static TksFit probe(const TksProbe *probe)
{
    return probe->options->pattern ? TKS_FIT_MAGIC : TKS_FIT_NONE;
}

static TksText group(const Log *log, const char *name)
{
    return tks_pattern_fetch(log->match, log->line, name);
}

static gboolean skip_for_group(const Log *log, const char *kind, const char *name)
{
    g_autofree char *text = tks_text_excerpt(group(log, name));

    tks_notes_count(log->import->notes, kind, log->place,
                    _("A line was skipped because its “%s” cannot be read: “%s”."), name, text);
    return FALSE;
}

static void check_digits(Log *log, TksTimeColumn column, TksText text)
{
    tks_row_rules_check_digits(&log->rules, column, text,
                               text.data + text.length == log->line.data + log->line.length,
                               log->place);
}

static void read_names(Log *log, TksRecord *record)
{
    static const char *const roles[] = {"time",     "event", "topic", "lane",
                                        "duration", "value", NULL};
    TksCatalog *catalog = log->import->catalog;
    TksText event = group(log, "event");
    TksText lane = group(log, "lane");

    for (char **name = log->pattern->groups; *name; name++)
        if (!g_strv_contains(roles, *name))
            tks_add_field_once(catalog, log->fields, tks_text(*name),
                               tks_value_parse(group(log, *name), '.'));
    if (event.length == 0) {
        tks_log_message_split(tks_text_trim(log->line), catalog, log->name, log->fields);
        event = tks_text(log->name->str);
    }
    record->event = tks_catalog_add_event(catalog, group(log, "topic"), event);
    record->lane = tks_catalog_add_lane(catalog, lane.length ? lane : tks_text("main"));
}

/* FALSE if the line is skipped. */
static gboolean read_record(Log *log, TksRecord *record)
{
    gboolean has_times = !log->import->catalog->is_end_to_end;
    TksText time = group(log, "time");
    TksText duration = group(log, "duration");
    TksText value = group(log, "value");

    *record = tks_checkpoint(log->rules.end, 0, 0);
    if (has_times &&
        !tks_time_columns_parse_time(&log->rules.times, time, log->place, &record->time))
        return skip_for_group(log, "bad-time", "time");
    if ((duration.length > 0 || !has_times) &&
        !tks_row_rules_read_duration(&log->rules, duration, log->place, record))
        return skip_for_group(log, "bad-duration", "duration");
    check_digits(log, TKS_COLUMN_TIME, time);
    check_digits(log, TKS_COLUMN_DURATION, duration);
    g_string_truncate(log->fields, 0);
    if (value.length > 0)
        tks_row_rules_read_value(&log->rules, value, log->place, record, log->fields);
    read_names(log, record);
    tks_record_set_fields(record, log->fields);
    return TRUE;
}

static gboolean read_line(Log *log, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) failure = NULL;
    gboolean is_record;
    TksRecord record;

    if (!g_regex_match_full(log->pattern->regex, log->line.data, (gssize)log->line.length, 0, 0,
                            &match, &failure)) {
        tks_log_runs_skip(&log->runs, log->line, log->place);
        return !failure || tks_fail_at(error, log->place, "--pattern: %s.", failure->message);
    }
    log->match = match;
    is_record = read_record(log, &record);
    if (tks_time_columns_have_learnt(&log->rules.times))
        return tks_import_read_again(error);
    return !is_record || tks_log_runs_add(&log->runs, &record, log->line, log->place, error);
}

static gboolean read_log(TksImport *import, GError **error)
{
    g_autoptr(TksPattern) pattern = NULL;
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    Log log = {.import = import, .runs.import = import, .name = name, .fields = fields};
    const TksScale unstated = {0};
    gboolean has_times;

    if (!(log.pattern = pattern = tks_pattern_new(
              tks_import_use(import, pattern) ? import->options->pattern : "", error)))
        return FALSE;
    has_times = g_strv_contains((const char *const *)pattern->groups, "time");
    import->catalog->is_end_to_end = !has_times;
    if (!tks_time_columns_init(&log.rules.times, import, has_times ? &unstated : NULL, unstated,
                               '.', error))
        return FALSE;
    log.runs.second = log.rules.times.time.kind == TKS_SCALE_SECONDS ? 1000000000 : 0;
    while (tks_input_next_line(import->input, &log.line)) {
        log.line = tks_log_clean(log.line, buffer);
        log.place = TKS_LINE(import->input->line);
        if (log.line.length > 0 && !read_line(&log, error))
            return FALSE;
    }
    return tks_time_columns_finish(&log.rules.times, error);
}

const TksFormat tks_format_pattern = {"pattern", FALSE, probe, read_log};
