#include "cli/command.h"
#include "cli/counter-figures.h"
#include "cli/figures.h"
#include "cli/latency-table.h"
#include "cli/terminal.h"

typedef struct {
    gboolean relative;
} Options;

static const TksOption options_table[] = {
    {"relative", NULL, N_("Rank the pairs by their median, against the fastest"),
     G_STRUCT_OFFSET(Options, relative), FALSE},
    {0},
};

static void write_groups(TksJson *json, const char *key, GArray *groups,
                         const TksMeasuredPair *result)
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

static void write_json(const TksRecording *recording, const TksMeasurement *measurement,
                       gboolean with_relative)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_clock(json, &recording->clock);
    tks_json_open_array(json, "pairs");
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *result = tks_measurement_pair(measurement, i);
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
    TksPairRequest request = tks_invocation_request(invocation);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GPtrArray) rules = NULL;
    g_autofree char *left_out = NULL;
    g_auto(TksMeasurement) measurement = {.scope = TKS_RANGE_ALL, .in_full = TRUE};

    request.suggestions = invocation->json ? TKS_SUGGESTIONS_LISTED : TKS_SUGGESTIONS_SHOWN;
    request.left_out = &left_out;
    if (!(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !(rules = tks_pairs_resolve(recording, &request, invocation->job, error)) ||
        !tks_invocation_range(invocation, recording, &measurement.scope, error) ||
        !(measurement.pairs = tks_pair_set_match(recording, rules, invocation->job, error)) ||
        !tks_measurement_run(&measurement, invocation->job, error))
        return FALSE;
    for (guint i = 0; i < measurement.measured->len; i++)
        tks_print_remarks(tks_measurement_pair(&measurement, i)->latency);
    if (rules->len == 0)
        tks_print_message(_("note"), tks_no_pair_message());
    if (options->relative)
        tks_measurement_rank(&measurement);
    if (invocation->json)
        write_json(recording, &measurement, options->relative);
    else
        tks_print_latency_table(&measurement, options->relative);
    if (left_out)
        tks_print_message(_("note"), left_out);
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
