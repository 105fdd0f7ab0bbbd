#include "app/dialogs/pair-trial.h"

#include <glib/gi18n.h>

#include "model/budgets/budget.h"
#include "model/latency/latency-text.h"
#include "model/pairing/pairs.h"
#include "model/recording/selector.h"

static GStrv list_fields(const TksRecording *recording, const char *event, const TksJob *job)
{
    g_autofree guint8 *events = *event ? tks_select_events(recording, event, NULL) : NULL;
    GStrv fields = events ? tks_list_fields(recording, events, job, NULL) : NULL;

    return fields ? fields : g_new0(char *, 1);
}

static void describe(TksPairTrial *trial, const TksLatency *latency)
{
    guint64 count = latency->statistics.count;
    g_autofree char *number = tks_format_count(count);
    g_auto(GStrv) lines = tks_latency_describe(latency, &trial->clock);
    g_autofree char *joined = g_strjoinv("\n", lines);
    GString *details = g_string_new(joined);

    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++)
        if (latency->remarks[remark])
            g_string_append_printf(details, "\n%s", latency->remarks[remark]);
    trial->name = g_strdup(latency->plan->rule->name);
    trial->headline = g_strdup_printf(ngettext("%s interval", "%s intervals", count), number);
    trial->details = g_string_free(details, FALSE);
}

static gboolean check_budgets(const TksRecording *recording, const TksPairRule *rule,
                              GError **error)
{
    g_autoptr(GArray) budgets = tks_budgets_parse(recording, rule, error);

    return budgets != NULL;
}

gboolean tks_pair_trial_run(gpointer data, const TksJob *job, GError **error)
{
    TksPairTrial *trial = data;
    const TksPairRule *rule = trial->rule;
    const char *single = rule->span ? rule->span : rule->period ? rule->period : "";
    g_autoptr(GPtrArray) rules = NULL;
    g_autoptr(TksIntervals) intervals = NULL;
    g_autoptr(TksLatency) latency = NULL;

    trial->start = rule->start ? rule->start : single;
    trial->end = rule->end ? rule->end : single;
    trial->start_fields = list_fields(trial->recording, trial->start, job);
    trial->end_fields = list_fields(trial->recording, trial->end, job);
    if (!rule->chain && !(*trial->start && *trial->end))
        return TRUE;
    if (!(rules = tks_pairs_resolve(trial->recording, &(TksPairRequest){.options = rule}, job,
                                    error)) ||
        !check_budgets(trial->recording, rules->pdata[0], error) ||
        !(intervals = tks_intervals_new(trial->recording, rules->pdata[0], job, error)) ||
        !(latency = tks_latency_measure(intervals, TKS_RANGE_ALL, job, error)))
        return FALSE;
    describe(trial, latency);
    return TRUE;
}

void tks_pair_trial_clear(gpointer data)
{
    TksPairTrial *trial = data;

    tks_recording_unref(trial->recording);
    tks_pair_rule_free(trial->rule);
    g_strfreev(trial->start_fields);
    g_strfreev(trial->end_fields);
    g_free(trial->name);
    g_free(trial->headline);
    g_free(trial->details);
}
