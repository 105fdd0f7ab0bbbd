#include "cli/latency-json.h"

#include "cli/counter-figures.h"
#include "cli/figures.h"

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

void tks_json_latencies(TksJson *json, const TksClock *clock, const TksMeasurement *measurement,
                        gboolean with_relative)
{
    tks_json_clock(json, clock);
    tks_json_open_array(json, "pairs");
    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *result = tks_measurement_pair(measurement, i);
        const TksPairPlan *plan = result->latency ? result->latency->plan : NULL;

        tks_json_open_object(json, NULL);
        tks_json_string(json, "name", result->pair->rule->name);
        if (!plan) {
            tks_json_integer(json, "count", 0);
            tks_json_string(json, "waiting", result->pair->problem);
            tks_json_close_object(json);
            continue;
        }
        tks_json_statistics(json, &result->latency->statistics, plan);
        tks_json_counters(json, tks_counter_changes_get(result->changes, TKS_SCOPE_PAIR, 0),
                          plan->recording);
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
