#include "cli/command.h"
#include "cli/counter-figures.h"
#include "cli/figures.h"
#include "cli/latency-table.h"
#include "cli/terminal.h"

#include <math.h>

typedef struct {
    gboolean relative;
} Options;

static const TksOption options_table[] = {
    {"relative", NULL, N_("Rank the pairs by their median, against the fastest"),
     G_STRUCT_OFFSET(Options, relative), FALSE},
    {0},
};

static void clear_result(gpointer data)
{
    TksPairResult *result = data;

    g_clear_pointer(&result->lanes, g_array_unref);
    g_clear_pointer(&result->groups, g_array_unref);
    g_clear_pointer(&result->changes, tks_counter_changes_free);
}

static GArray *split_up(GPtrArray *latencies, const TksJob *job, GError **error)
{
    g_autoptr(GArray) results = g_array_new(FALSE, TRUE, sizeof(TksPairResult));

    g_array_set_clear_func(results, clear_result);
    g_array_set_size(results, latencies->len);
    for (guint i = 0; i < latencies->len; i++) {
        TksPairResult *result = &g_array_index(results, TksPairResult, i);

        result->latency = latencies->pdata[i];
        result->relative = NAN;
        if (!(result->lanes = tks_latency_lanes(result->latency, job, error)) ||
            !(result->changes = tks_counter_changes_new(result->latency, job, error)) ||
            (result->latency->plan->by != TKS_BY_NOTHING &&
             !(result->groups = tks_latency_groups(result->latency, job, error))))
            return NULL;
    }
    return g_steal_pointer(&results);
}

static int compare_medians(gconstpointer a, gconstpointer b)
{
    const TksStatistics *x = &((const TksPairResult *)a)->latency->statistics;
    const TksStatistics *y = &((const TksPairResult *)b)->latency->statistics;

    if (x->count == 0 || y->count == 0)
        return (x->count == 0) - (y->count == 0);
    return (x->p50 > y->p50) - (x->p50 < y->p50);
}

static void rank(GArray *results)
{
    g_array_sort(results, compare_medians);
    for (guint i = 0; i < results->len; i++) {
        TksPairResult *result = &g_array_index(results, TksPairResult, i);
        TksLength fastest = g_array_index(results, TksPairResult, 0).latency->statistics.p50;

        if (result->latency->statistics.count > 0 && fastest > 0)
            result->relative = (double)result->latency->statistics.p50 / (double)fastest;
    }
}

static void write_groups(TksJson *json, const char *key, GArray *groups,
                         const TksPairResult *result)
{
    const TksPairPlan *plan = result->latency->plan;
    TksScope scope =
        groups == result->lanes || plan->by == TKS_BY_LANE ? TKS_SCOPE_LANE : TKS_SCOPE_GROUP;

    tks_json_open_array(json, key);
    for (guint i = 0; i < groups->len; i++) {
        const TksGroup *group = &g_array_index(groups, TksGroup, i);

        tks_json_open_object(json, NULL);
        tks_json_string(json, "name", group->name);
        tks_json_statistics(json, &group->statistics, plan);
        tks_json_counters(json, tks_counter_changes_get(result->changes, scope, group->number),
                          plan->recording);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void write_remarks(TksJson *json, const TksLatency *latency)
{
    tks_json_open_array(json, "notes");
    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++) {
        if (!latency->remarks[remark])
            continue;
        tks_json_open_object(json, NULL);
        tks_json_string(json, "kind", tks_remark_key(remark));
        tks_json_string(json, "message", latency->remarks[remark]);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void write_json(const TksRecording *recording, GArray *results, gboolean with_relative)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_clock(json, &recording->clock);
    tks_json_open_array(json, "pairs");
    for (guint i = 0; i < results->len; i++) {
        const TksPairResult *result = &g_array_index(results, TksPairResult, i);
        const TksPairPlan *plan = result->latency->plan;

        tks_json_open_object(json, NULL);
        tks_json_string(json, "name", plan->rule->name);
        tks_json_statistics(json, &result->latency->statistics, plan);
        tks_json_counters(json, tks_counter_changes_get(result->changes, TKS_SCOPE_PAIR, 0),
                          recording);
        if (result->stage.sentence)
            tks_json_real(json, "share", result->stage.share);
        if (with_relative)
            tks_json_real(json, "relative", result->relative);
        write_remarks(json, result->latency);
        write_groups(json, "lanes", result->lanes, result);
        if (result->groups)
            write_groups(json, "groups", result->groups, result);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GPtrArray) rules = NULL;
    g_autoptr(GPtrArray) latencies = NULL;
    g_autoptr(GArray) results = NULL;
    g_autoptr(GArray) stages = NULL;

    if (!(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !(rules = tks_invocation_rules(invocation, recording, FALSE, error)) ||
        !(latencies = tks_invocation_measure(invocation, recording, rules, error)) ||
        !(results = split_up(latencies, invocation->job, error)))
        return FALSE;
    if (rules->len == 0)
        tks_print_message(_("note"), tks_no_pair_message());
    stages = tks_find_stages(latencies);
    for (guint i = 0; i < stages->len; i++)
        g_array_index(results, TksPairResult, i).stage = g_array_index(stages, TksStage, i);
    if (options->relative)
        rank(results);
    if (invocation->json)
        write_json(recording, results, options->relative);
    else
        tks_print_latency_table(results, options->relative);
    return TRUE;
}

const TksCommand tks_command_latency = {
    .name = "latency",
    .arguments = "FILE",
    .summary = N_("Measure pairs: those given, else the defined ones, else the suggested ones"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
