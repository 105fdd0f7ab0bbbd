/* Any text, read line by line with --pattern. */
#include "import/formats/log/message.h"
#include "import/formats/log/pattern.h"
#include "import/formats/log/runs.h"
#include "import/text/log-lines.h"
#include "import/text/row-rules.h"

typedef struct {
    TksImport *import;
    const TksPattern *pattern;
    TksRowRules rules;
    TksLogRuns *runs;
    TksMessages *messages;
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

static gboolean read_names(Log *log, TksRecord *record, GError **error)
{
    static const char *const roles[] = {"time",     "event", "topic", "lane",
                                        "duration", "value", NULL};
    TksCatalog *catalog = log->import->catalog;
    TksText event = group(log, "event");
    TksText lane = group(log, "lane");

    for (char **name = log->pattern->groups; *name; name++) {
        TksText text = g_strv_contains(roles, *name) ? tks_text("") : group(log, *name);

        tks_add_field_once(catalog, log->fields, tks_text(*name),
                           tks_value_spell(tks_value_parse(text, '.'), text));
    }
    if (event.length > 0)
        record->event = tks_catalog_add_event(catalog, group(log, "topic"), event);
    else if (!tks_messages_split(log->messages, group(log, "topic"), tks_text_trim(log->line),
                                 &record->event, log->fields, error))
        return FALSE;
    record->lane = tks_catalog_add_lane(catalog, lane.length ? lane : tks_text("main"));
    tks_record_set_fields(record, log->fields);
    return TRUE;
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
        tks_log_runs_skip(log->runs, _("A line that the pattern does not match was skipped."));
        return !failure || tks_fail_at(error, log->place, "--pattern: %s.", failure->message) ||
               tks_error_set_option(error, "pattern");
    }
    log->match = match;
    is_record = read_record(log, &record);
    if (tks_time_columns_have_learnt(&log->rules.times))
        return tks_import_read_again(error);
    return !is_record ||
           (read_names(log, &record, error) && tks_log_runs_add(log->runs, &record, error));
}

static void survey_messages(Log *log)
{
    g_autoptr(GString) buffer = g_string_new(NULL);

    tks_source_stop_following(log->import->source);
    while (tks_input_next_line(log->import->input, &log->line)) {
        g_autoptr(GMatchInfo) match = NULL;

        log->line = tks_log_clean(log->line, buffer);
        if (!g_regex_match_full(log->pattern->regex, log->line.data, (gssize)log->line.length, 0, 0,
                                &match, NULL))
            continue;
        log->match = match;
        if (group(log, "event").length == 0)
            tks_messages_survey(log->messages, group(log, "topic"), tks_text_trim(log->line));
    }
    tks_messages_end_survey(log->messages);
}

static gboolean finish_times(gpointer times, GError **error)
{
    return tks_time_columns_finish(times, error);
}

static gboolean read_log(TksImport *import, GError **error)
{
    g_autoptr(TksPattern) pattern = NULL;
    g_autoptr(TksMessages) messages = tks_messages_new(import);
    g_autoptr(GString) fields = g_string_new(NULL);
    g_auto(TksLogRuns) runs = {0};
    Log log = {.import = import, .runs = &runs, .messages = messages, .fields = fields};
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
    if (tks_messages_need_survey(messages))
        survey_messages(&log);
    tks_log_runs_init(&runs, import, finish_times, &log.rules.times);
    runs.second = log.rules.times.time.kind == TKS_SCALE_SECONDS ? 1000000000 : 0;
    while (tks_log_runs_next_line(&runs, &log.line)) {
        log.place = runs.place;
        if (!read_line(&log, error))
            return FALSE;
    }
    return tks_log_runs_finish(&runs, error);
}

const TksFormat tks_format_pattern = {"pattern", FALSE, probe, read_log};
