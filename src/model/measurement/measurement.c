#include "model/measurement/measurement.h"

#include "model/latency/group-view.h"

#define N_WORST 100

static void clear_measured(gpointer data)
{
    TksMeasuredPair *measured = data;

    g_clear_pointer(&measured->latency, tks_latency_unref);
    g_clear_pointer(&measured->check, tks_check_free);
    g_clear_pointer(&measured->groups, g_array_unref);
    g_free(measured->budget_problem);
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
    return !g_strv_contains((const char *const *)measurement->expanded, pair->rule->name) ||
           (measured->groups = tks_latency_groups(measured->latency, job, error));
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
