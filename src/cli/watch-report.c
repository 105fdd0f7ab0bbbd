#include "cli/watch-report.h"

#include "cli/latency-json.h"
#include "cli/latency-table.h"
#include "cli/terminal.h"
#include "model/explain/explain.h"
#include "model/live/misses.h"

#include <glib/gi18n.h>

/* Misses may come faster than anyone reads, and than they can be explained. */
enum {
    MOST_MISSES = 100, /* for a pair in one update */
    EXPLAINING_MICROSECONDS = 3 * G_USEC_PER_SEC,
};

typedef struct {
    char *pair;
    TksInterval interval;
    char *cause;
} Miss;

static void clear_miss(gpointer data)
{
    g_free(((Miss *)data)->pair);
    g_free(((Miss *)data)->cause);
}

void tks_watch_report_init(TksWatchReport *report, TksSession *session, const char *source,
                           gboolean json)
{
    *report =
        (TksWatchReport){session, source, json, .misses = g_array_new(FALSE, FALSE, sizeof(Miss)),
                         .overdue = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_array_set_clear_func(report->misses, clear_miss);
}

void tks_watch_report_clear(TksWatchReport *report)
{
    g_clear_pointer(&report->misses, g_array_unref);
    g_clear_pointer(&report->overdue, g_hash_table_unref);
}

/* Takes the text. Standard output is JSON's, if that was asked for. */
static void print_line(TksWatchReport *report, const TksPairPlan *plan, TksTime time, char *text)
{
    g_autofree char *name = tks_text_printable(plan->rule->name);
    g_autofree char *wall_time = NULL;
    g_autofree char *line = NULL;
    gint64 microseconds;

    if (!tks_session_wall_time(report->session, &plan->recording->clock, time, &microseconds))
        microseconds = g_get_real_time();
    wall_time = tks_format_wall_time(microseconds);
    line = g_strdup_printf("%s %s: %s", wall_time, name, text);
    if (report->json)
        tks_print_message(_("miss"), line);
    else
        tks_print("%s: %s\n", _("miss"), line);
    tks_terminal_flush();
    g_free(text);
    if (!report->has_missed)
        report->first_miss_end = time;
    report->has_missed = TRUE;
}

static gboolean report_miss(TksWatchReport *report, TksLatency *latency,
                            const TksInterval *interval, const TksJob *job, GError **error)
{
    const TksClock *clock = &latency->plan->recording->clock;
    g_autoptr(TksExplanation) explanation =
        tks_explanation_new(latency, interval, NULL, job, error);
    g_autofree char *length = tks_format_length(clock, interval->length);
    g_autofree char *start = tks_format_time(clock, interval->start);
    g_autofree char *limit_text = NULL;
    TksLength limit;

    if (!explanation)
        return FALSE;
    tks_miss_limit(latency->plan, &limit);
    limit_text = tks_format_length(clock, limit);
    print_line(report, latency->plan, interval->end,
               g_strdup_printf(_("%s at %s, over %s. %s"), length, start, limit_text,
                               explanation->answer));
    if (report->json)
        g_array_append_vals(
            report->misses,
            &(Miss){g_strdup(latency->plan->rule->name), *interval, g_strdup(explanation->answer)},
            1);
    return TRUE;
}

/* An interval that never ends breaks a budget for the maximum too. */
static void report_overdue(TksWatchReport *report, const TksCheck *check)
{
    const TksPairPlan *plan = check->latency->plan;
    TksTime start = check->latency->statistics.tally.first_still_open;
    const TksTime *reported = g_hash_table_lookup(report->overdue, plan->rule->name);

    for (guint i = 0; i < check->findings->len && !(reported && *reported == start); i++) {
        const TksFinding *finding = &g_array_index(check->findings, TksFinding, i);
        g_autofree char *length = NULL;
        g_autofree char *start_text = NULL;

        if (!g_str_equal(finding->name, "still-open"))
            continue;
        length = tks_format_length(&plan->recording->clock, finding->value);
        start_text = tks_format_time(&plan->recording->clock, start);
        print_line(
            report, plan, plan->recording->catalog->end,
            g_strdup_printf(_("The start at %s has had no end for %s."), start_text, length));
        g_hash_table_insert(report->overdue, g_strdup(plan->rule->name),
                            g_memdup2(&start, sizeof start));
        return;
    }
}

static gboolean report_pair(TksWatchReport *report, TksLatency *latency, TksIntervals *earlier,
                            const TksJob *job, GError **error)
{
    gint64 until = g_get_monotonic_time() + EXPLAINING_MICROSECONDS;
    guint64 count = 0;
    g_autoptr(GArray) misses =
        tks_find_new_misses(earlier, latency->intervals, MOST_MISSES, &count, job, error);
    g_autofree char *more = NULL;

    for (guint i = 0; misses && i < misses->len && g_get_monotonic_time() < until; i++, count--)
        if (!report_miss(report, latency, &g_array_index(misses, TksInterval, i), job, error))
            return FALSE;
    more = tks_format_count(count);
    if (misses && count > 0)
        print_line(report, latency->plan, latency->plan->recording->catalog->last,
                   g_strdup_printf(ngettext("%s more miss.", "%s more misses.", count), more));
    return misses != NULL;
}

gboolean tks_watch_report_misses(TksWatchReport *report, const TksMeasurement *measurement,
                                 GPtrArray *earlier, const TksJob *job, GError **error)
{
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *measured = tks_measurement_pair(measurement, i);
        const TksPair *old = tks_pair_set_find(earlier, measured->pair->rule->name);

        if (measured->latency &&
            !report_pair(report, measured->latency, old ? old->intervals : NULL, job, error))
            return FALSE;
        if (measured->check)
            report_overdue(report, measured->check);
    }
    return TRUE;
}

void tks_watch_report_table(const TksWatchReport *report, const TksSessionState *state,
                            const TksRecording *recording, const TksMeasurement *measurement)
{
    g_autofree char *source = tks_text_printable(report->source);
    g_autofree char *status = tks_session_describe(state);

    tks_terminal_begin_panel();
    tks_print("\n%s: %s\n", source, status);
    if (state->problem) {
        g_autofree char *problem = tks_text_printable(state->problem);

        tks_print("%s\n", problem);
    }
    if (recording)
        tks_print_latency_rows(measurement);
    tks_print("%s\n", _("Ctrl+C stops, and keeps what has arrived."));
    tks_terminal_end_panel();
}

void tks_watch_report_json(TksWatchReport *report, const TksRecording *recording,
                           const TksMeasurement *measurement, gboolean is_final)
{
    TksJson *json = tks_json_begin_line();

    tks_json_latencies(json, recording ? &recording->clock : &(TksClock){0}, measurement, FALSE);
    tks_json_integer(json, "records", recording ? recording->catalog->counts[TKS_LOG_SOURCE] : 0);
    tks_json_boolean(json, "final", is_final);
    tks_json_open_array(json, "new_misses");
    for (guint i = 0; i < report->misses->len; i++) {
        const Miss *miss = &g_array_index(report->misses, Miss, i);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "pair", miss->pair);
        tks_json_integer(json, "start", miss->interval.start);
        tks_json_integer(json, "length", miss->interval.length);
        tks_json_string(json, "cause", miss->cause);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
    tks_json_end(json);
    tks_print("\n");
    tks_terminal_flush();
    g_array_set_size(report->misses, 0);
}
