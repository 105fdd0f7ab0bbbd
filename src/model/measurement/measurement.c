#include "model/measurement/measurement.h"

#include "model/latency/group-view.h"

#include <math.h>

#define N_WORST 100

static void clear_measured(gpointer data)
{
    TksMeasuredPair *measured = data;

    g_clear_pointer(&measured->latency, tks_latency_unref);
    g_clear_pointer(&measured->check, tks_check_free);
    g_clear_pointer(&measured->groups, g_array_unref);
    g_clear_pointer(&measured->lanes, g_array_unref);
    g_clear_pointer(&measured->changes, tks_counter_changes_free);
    g_free(measured->budget_problem);
    g_free(measured->stage.sentence);
}

static gboolean split_up(TksMeasuredPair *measured, const TksJob *job, GError **error)
{
    TksLatency *latency = measured->latency;

    return (measured->lanes = tks_latency_lanes(latency, job, error)) &&
           (measured->changes = tks_counter_changes_new(latency, job, error)) &&
           (latency->plan->by == TKS_BY_NOTHING ||
            (measured->groups = tks_latency_groups(latency, job, error)));
}

static gboolean measure_pair(const TksMeasurement *measurement, TksMeasuredPair *measured,
                             const TksJob *job, GError **error)
{
    const TksPair *pair = measured->pair;
    g_autoptr(GError) problem = NULL;

    if (!(measured->latency = tks_latency_measure(pair->intervals, measurement->scope, job, error)))
        return FALSE;
    if (pair->rule->budget && !(measured->check = tks_check_new(measured->latency, NULL, &problem)))
        measured->budget_problem = g_strdup(problem->message);
    if (measurement->in_full)
        return split_up(measured, job, error);
    return !g_strv_contains((const char *const *)measurement->expanded, pair->rule->name) ||
           (measured->groups = tks_latency_groups(measured->latency, job, error));
}

static gboolean has_median(const TksMeasuredPair *measured)
{
    return measured->latency && measured->latency->statistics.count > 0;
}

/* What a pair's figures mean beside the others'. */
static void relate_pairs(TksMeasurement *measurement)
{
    g_autoptr(GPtrArray) latencies = g_ptr_array_new();
    g_autoptr(GArray) stages = NULL;
    TksLength fastest = G_MAXUINT64;

    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksMeasuredPair *measured = tks_measurement_pair(measurement, i);

        g_ptr_array_add(latencies, measured->latency);
        if (has_median(measured))
            fastest = MIN(fastest, measured->latency->statistics.p50);
    }
    stages = tks_find_stages(latencies);
    for (guint i = 0; i < stages->len; i++) {
        TksMeasuredPair *measured = tks_measurement_pair(measurement, i);
        TksStage *stage = &g_array_index(stages, TksStage, i);

        measured->stage = (TksStage){stage->share, g_steal_pointer(&stage->sentence)};
        measured->relative = has_median(measured) && fastest > 0
                                 ? (double)measured->latency->statistics.p50 / (double)fastest
                                 : NAN;
    }
}

static int compare_medians(gconstpointer a, gconstpointer b)
{
    const TksMeasuredPair *x = a;
    const TksMeasuredPair *y = b;

    if (!has_median(x) || !has_median(y))
        return has_median(y) - has_median(x);
    return (x->latency->statistics.p50 > y->latency->statistics.p50) -
           (x->latency->statistics.p50 < y->latency->statistics.p50);
}

void tks_measurement_rank(TksMeasurement *measurement)
{
    g_array_sort(measurement->measured, compare_medians);
}

static gboolean rank_chosen(TksMeasurement *measurement, const TksJob *job, GError **error)
{
    const TksMeasuredPair *chosen = measurement->chosen;

    for (guint i = 0; chosen->groups && i < chosen->groups->len; i++)
        if (g_strcmp0(g_array_index(chosen->groups, TksGroup, i).name, measurement->group_name) ==
            0)
            measurement->group = &g_array_index(chosen->groups, TksGroup, i);
    if (measurement->group) {
        measurement->latency = tks_group_view_new(chosen->latency, measurement->group, N_WORST,
                                                  &measurement->worst, job, error);
    } else {
        measurement->latency = tks_latency_ref(chosen->latency);
        measurement->worst =
            tks_intervals_worst(chosen->pair->intervals, measurement->scope, N_WORST, error);
    }
    return measurement->worst != NULL;
}

gboolean tks_measurement_run(gpointer data, const TksJob *job, GError **error)
{
    TksMeasurement *measurement = data;

    measurement->measured = g_array_new(FALSE, TRUE, sizeof(TksMeasuredPair));
    g_array_set_clear_func(measurement->measured, clear_measured);
    g_array_set_size(measurement->measured, measurement->pairs->len);
    for (guint i = 0; i < measurement->pairs->len; i++) {
        TksMeasuredPair *measured = &g_array_index(measurement->measured, TksMeasuredPair, i);

        measured->pair = measurement->pairs->pdata[i];
        if (measured->pair->intervals && !measure_pair(measurement, measured, job, error))
            return FALSE;
        if (g_strcmp0(measured->pair->rule->name, measurement->chosen_name) == 0)
            measurement->chosen = measured;
    }
    relate_pairs(measurement);
    return !measurement->chosen || !measurement->chosen->latency ||
           rank_chosen(measurement, job, error);
}

void tks_measurement_clear(gpointer data)
{
    TksMeasurement *measurement = data;

    g_clear_pointer(&measurement->worst, g_array_unref);
    g_clear_pointer(&measurement->latency, tks_latency_unref);
    g_clear_pointer(&measurement->measured, g_array_unref);
    g_clear_pointer(&measurement->pairs, g_ptr_array_unref);
    g_strfreev(measurement->expanded);
    g_free(measurement->chosen_name);
    g_free(measurement->group_name);
    *measurement = (TksMeasurement){0};
}
