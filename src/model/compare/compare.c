#include "model/compare/compare.h"

#include "base/error.h"
#include "model/compare/verdict.h"
#include "model/pairing/describe.h"

#include <math.h>

#define SCORE_95 1.959964

enum {
    FEWEST_FOR_MEAN = 30
};

static const struct {
    const char *key;
    guint percent;
} compared[TKS_N_COMPARED] = {{"p50", 50}, {"mean", 0}, {"p90", 90},
                              {"p95", 95}, {"p99", 99}, {"max", 100}};

/* A figure, and how far its confidence interval reaches on either side. */
typedef struct {
    double value;
    double below;
    double above;
} Estimate;

/* The interval lies between two order statistics, so it assumes no distribution. */
static gboolean estimate_percentile(const TksLatency *latency, guint percent, Estimate *estimate,
                                    GError **error)
{
    double n = (double)latency->statistics.count;
    double share = percent / 100.0;
    double reach = SCORE_95 * sqrt(n * share * (1 - share));
    double low_rank = floor(n * share - reach + 0.5);
    double high_rank = ceil(n * share + reach + 0.5);
    TksLength value, low, high;

    if (!tks_distribution_select(
            latency->lengths, tks_percentile_rank(percent * TKS_PERCENT, latency->statistics.count),
            &value, error))
        return FALSE;
    estimate->value = (double)value;
    if (low_rank < 1 || high_rank > n)
        return TRUE;
    if (!tks_distribution_select(latency->lengths, (guint64)low_rank, &low, error) ||
        !tks_distribution_select(latency->lengths, (guint64)high_rank, &high, error))
        return FALSE;
    estimate->below = (double)(value - low);
    estimate->above = (double)(high - value);
    return TRUE;
}

static gboolean estimate_figure(const TksLatency *latency, TksCompared figure, Estimate *estimate,
                                GError **error)
{
    const TksMoments *all = &latency->statistics.all;

    *estimate = (Estimate){NAN, NAN, NAN};
    if (latency->statistics.count == 0)
        return TRUE;
    if (figure != TKS_COMPARED_MEAN)
        return estimate_percentile(latency, compared[figure].percent, estimate, error);
    estimate->value = (double)all->mean;
    if (all->count >= FEWEST_FOR_MEAN)
        estimate->below = estimate->above = SCORE_95 * (double)sqrtl(all->variance / all->count);
    return TRUE;
}

static gboolean find_differences(TksComparison *comparison, GError **error)
{
    double scale = comparison->scale;

    for (TksCompared figure = 0; figure < TKS_N_COMPARED; figure++) {
        Estimate base, newer;
        double change, low;

        if (!estimate_figure(comparison->base, figure, &base, error) ||
            !estimate_figure(comparison->newer, figure, &newer, error))
            return FALSE;
        change = newer.value - base.value * scale;
        low = change - hypot(newer.below, base.above * scale);
        /* No length falls below 0. A NAN stays. */
        if (low < -base.value * scale)
            low = -base.value * scale;
        comparison->differences[figure] = (TksDifference){
            compared[figure].key,
            base.value * scale,
            newer.value,
            low,
            change + hypot(newer.above, base.below * scale),
        };
    }
    return TRUE;
}

static void add_loss(GString *caveat, const TksLatency *latency, gboolean is_base)
{
    g_autofree char *count = tks_format_count(latency->statistics.lost);
    guint64 lost = latency->statistics.lost;

    if (lost == 0)
        return;
    g_string_append(caveat, caveat->len > 0 ? " " : "");
    g_string_append_printf(
        caveat,
        is_base
            ? ngettext("The base lost at least %s record, so slow intervals may be missing.",
                       "The base lost at least %s records, so slow intervals may be missing.", lost)
            : ngettext("The new run lost at least %s record, so slow intervals may be missing.",
                       "The new run lost at least %s records, so slow intervals may be missing.",
                       lost),
        count);
}

static char *find_caveat(const TksLatency *base, const TksLatency *newer)
{
    g_autofree char *before = tks_pair_plan_describe(base->plan);
    g_autofree char *now = tks_pair_plan_describe(newer->plan);
    GString *caveat = g_string_new(NULL);

    if (!g_str_equal(before, now))
        g_string_printf(caveat, _("The base was measured as “%s”, and the new run as “%s”."),
                        before, now);
    add_loss(caveat, base, TRUE);
    add_loss(caveat, newer, FALSE);
    return g_string_free(caveat, caveat->len == 0);
}

/* A budget that cannot be read is for `check` to complain about. */
static TksStanding find_standing(TksLatency *latency, const TksLatency *baseline)
{
    g_autoptr(TksCheck) check = tks_check_new(latency, baseline, NULL);

    return check ? check->standing : TKS_STANDING_UNTESTED;
}

TksComparison *tks_comparison_new(TksLatency *base, TksLatency *newer, double threshold,
                                  const TksJob *job, GError **error)
{
    g_autoptr(TksComparison) comparison = g_new0(TksComparison, 1);
    const TksClock *base_clock = &base->plan->recording->clock;
    long double scale;

    comparison->base = tks_latency_ref(base);
    comparison->newer = tks_latency_ref(newer);
    comparison->clock = newer->plan->recording->clock;
    if (!tks_clocks_ratio(base_clock, &comparison->clock, &scale, error))
        return NULL;
    if (!tks_clock_is_known(base_clock))
        comparison->clock.ticks = 0;
    comparison->scale = (double)scale;
    comparison->caveat = find_caveat(base, newer);
    comparison->standings[0] = find_standing(base, NULL);
    comparison->standings[1] = find_standing(newer, base);
    if (!find_differences(comparison, error) ||
        !tks_comparison_judge(comparison, threshold, job, error))
        return NULL;
    return g_steal_pointer(&comparison);
}

void tks_comparison_free(TksComparison *comparison)
{
    tks_latency_unref(comparison->base);
    tks_latency_unref(comparison->newer);
    g_free(comparison->sentence);
    g_free(comparison->caveat);
    g_free(comparison);
}

gboolean tks_threshold_parse(const char *text, double *threshold, GError **error)
{
    g_autofree char *digits = g_strstrip(g_strdup(text));
    gboolean has_sign = g_str_has_suffix(digits, "%");
    TksText number_text = tks_text_trim((TksText){digits, strlen(digits) - (gsize)has_sign});
    TksNumber number;
    double percent = -1;

    if (tks_number_parse(number_text.data, number_text.length, '.', &number))
        percent = tks_number_to_double(&number);
    /* A bare 0.05 could be meant as 5%. */
    if (percent < 0 || percent > 1e6 || (!has_sign && percent > 0 && percent < 1))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The threshold is a percentage, such as 2%% or 0.5%%, not “%s”."), text);
    *threshold = percent / 100;
    return TRUE;
}
