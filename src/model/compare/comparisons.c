/* Finds the pairs of two recordings, and compares those that both have. */
#include "model/compare/compare.h"

#include "base/error.h"

typedef struct {
    TksSide sides[2];
    GPtrArray *rules[2];
    const TksJob *job;
    TksComparisons *result;
} Comparing;

/* What one side lacks is no error; what both lack is. Clears the causes. */
static gboolean excuse_absence(GError *causes[2], GError **error)
{
    GError **fatal = causes[0] && causes[1] ? &causes[1] : NULL;

    for (guint side = 0; side < 2; side++)
        if (causes[side] && !g_error_matches(causes[side], TKS_ERROR, TKS_ERROR_NO_MATCH))
            fatal = &causes[side];
    if (fatal)
        g_propagate_error(error, g_steal_pointer(fatal));
    g_clear_error(&causes[0]);
    g_clear_error(&causes[1]);
    return !fatal;
}

static const TksPairRule *find_rule(GPtrArray *rules, const char *name)
{
    for (guint i = 0; rules && i < rules->len; i++)
        if (g_str_equal(((const TksPairRule *)rules->pdata[i])->name, name))
            return rules->pdata[i];
    return NULL;
}

static TksLatency *measure(const Comparing *comparing, guint side, const TksPairRule *rule,
                           GError **error)
{
    const TksPairRule *own = find_rule(comparing->rules[side], rule->name);
    g_autoptr(TksIntervals) intervals = tks_intervals_new(comparing->sides[side].recording,
                                                          own ? own : rule, comparing->job, error);

    if (!intervals)
        return NULL;
    return tks_latency_measure(intervals, comparing->sides[side].range, comparing->job, error);
}

static gboolean compare_rule(Comparing *comparing, const TksPairRule *rule, GError **error)
{
    TksComparisons *result = comparing->result;
    GError *causes[2] = {NULL, NULL};
    g_autoptr(TksLatency) base = measure(comparing, 0, rule, &causes[0]);
    g_autoptr(TksLatency) newer = measure(comparing, 1, rule, &causes[1]);
    TksComparison *comparison;

    if (!excuse_absence(causes, error)) {
        g_prefix_error(error, _("Pair “%s”: "), rule->name);
        return FALSE;
    }
    if (!base || !newer) {
        g_ptr_array_add(base ? result->only_in_base : result->only_in_new, g_strdup(rule->name));
        return TRUE;
    }
    if ((comparison = tks_comparison_new(base, newer, result->threshold, comparing->job, error)))
        g_ptr_array_add(result->pairs, comparison);
    return comparison != NULL;
}

static gboolean compare_rules(Comparing *comparing, GError **error)
{
    GPtrArray *base = comparing->rules[0];
    GPtrArray *newer = comparing->rules[1];

    for (guint i = 0; newer && i < newer->len; i++)
        if (!compare_rule(comparing, newer->pdata[i], error))
            return FALSE;
    for (guint i = 0; base && i < base->len; i++)
        if (!find_rule(newer, ((const TksPairRule *)base->pdata[i])->name) &&
            !compare_rule(comparing, base->pdata[i], error))
            return FALSE;
    return (base && base->len > 0) || (newer && newer->len > 0) ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("Neither recording has a defined or suggested pair. Give --start and --end, "
                      "--period or --span."));
}

static GPtrArray *find_rules(const TksRecording *recording, const TksPairRequest *request,
                             const TksJob *job, GError **error)
{
    TksPairRequest all = request ? *request : (TksPairRequest){0};

    all.suggestions = TKS_SUGGESTIONS_ALL;
    return tks_pairs_resolve(recording, &all, job, error);
}

TksComparisons *tks_comparisons_new(TksSide base, TksSide newer, const TksPairRequest *request,
                                    double threshold, const TksJob *job, GError **error)
{
    g_autoptr(TksComparisons) result = g_new(TksComparisons, 1);
    GError *causes[2] = {NULL, NULL};
    g_autoptr(GPtrArray) base_rules = find_rules(base.recording, request, job, &causes[0]);
    g_autoptr(GPtrArray) new_rules = find_rules(newer.recording, request, job, &causes[1]);
    Comparing comparing = {{base, newer}, {base_rules, new_rules}, job, result};

    *result = (TksComparisons){
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_comparison_free),
        g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free),
        threshold,
    };
    if (!excuse_absence(causes, error) || !compare_rules(&comparing, error))
        return NULL;
    return g_steal_pointer(&result);
}

void tks_comparisons_free(TksComparisons *comparisons)
{
    g_ptr_array_unref(comparisons->pairs);
    g_ptr_array_unref(comparisons->only_in_base);
    g_ptr_array_unref(comparisons->only_in_new);
    g_free(comparisons);
}
