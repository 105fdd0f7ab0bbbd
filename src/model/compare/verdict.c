#include "model/compare/verdict.h"

#include "model/statistics/significance.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    FEWEST_INTERVALS = 8,
    FEWEST_NEW_MISSES = 5,
    SAMPLED_LENGTHS = 100000,
};

/* One test of the bulk and seven of the tail each way: together at most 4.3% of false alarms,
 * without the test of the misses. */
#define BULK_LEVEL 0.015
#define TAIL_LEVEL 0.002
static const double tail_shares[] = {0.1, 0.05, 0.035, 0.025, 0.015, 0.0075, 0.001};

typedef struct {
    const TksLatency *latency;
    double scale;
    GArray *lengths; /* double: scaled and ascending; a random choice of them if there are many */
    guint64 unseen;
    GRand *rand;
} Sample;

static void sample_clear(Sample *sample)
{
    g_clear_pointer(&sample->lengths, g_array_unref);
    g_clear_pointer(&sample->rand, g_rand_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static inline const double *values_of(const Sample *sample)
{
    return (const double *)(gconstpointer)sample->lengths->data;
}

static gboolean choose_lengths(const TksInterval *entries, gsize n, gpointer data)
{
    Sample *sample = data;

    for (gsize i = 0; i < n; i++) {
        double length = (double)entries[i].length * sample->scale;

        if (entries[i].outcome == TKS_OUTCOME_MATCHED &&
            g_rand_double(sample->rand) * (double)sample->unseen-- <
                SAMPLED_LENGTHS - sample->lengths->len)
            g_array_append_val(sample->lengths, length);
    }
    return TRUE;
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gboolean take_sample(Sample *sample, const TksLatency *latency, double scale,
                            const TksJob *job, GError **error)
{
    *sample = (Sample){latency, scale, g_array_new(FALSE, FALSE, sizeof(double)),
                       latency->statistics.count, g_rand_new_with_seed(1)};
    if (!tks_intervals_foreach(latency->intervals, latency->range, choose_lengths, sample, job,
                               error))
        return FALSE;
    g_array_sort(sample->lengths, compare_doubles);
    return TRUE;
}

/* Without the lowest and the highest tenth. */
static double trimmed_mean(const Sample *sample)
{
    guint cut = sample->lengths->len / 10;
    double sum = 0;

    for (guint i = cut; i < sample->lengths->len - cut; i++)
        sum += values_of(sample)[i];
    return sum / (sample->lengths->len - 2 * cut);
}

/* Whether `heavy` has more long intervals than `light` would have if it were `margin` times as
 * long. */
typedef struct {
    double p_value;
    double cut; /* the length from which they count as long */
} Tail;

/* A length with about `share` of both samples above it. It never splits a tie. */
static double find_cut(const Sample *heavy, const Sample *light, double margin, double share)
{
    guint i = heavy->lengths->len;
    guint j = light->lengths->len;
    double wanted = share * (i + j);
    double last = INFINITY;

    for (guint above = 0; i > 0 || j > 0; above++) {
        double from_heavy = i > 0 ? values_of(heavy)[i - 1] : -1;
        double from_light = j > 0 ? values_of(light)[j - 1] * margin : -1;
        double next = MAX(from_heavy, from_light);

        if (above >= wanted && next < last)
            return next;
        last = next;
        *(from_heavy > from_light ? &i : &j) -= 1;
    }
    return last;
}

static gboolean count_above(const Sample *sample, double length, guint64 *count, GError **error)
{
    /* The factor undoes the rounding of a length that was scaled and is now scaled back. */
    double ticks = length / sample->scale * (1 + 1e-15);

    if (!tks_distribution_count_up_to(sample->latency->lengths,
                                      ticks < 0x1p64 ? (TksLength)ticks : G_MAXUINT64, count,
                                      error))
        return FALSE;
    *count = sample->latency->statistics.count - *count;
    return TRUE;
}

static gboolean test_tail(const Sample *heavy, const Sample *light, double margin, Tail *best,
                          GError **error)
{
    *best = (Tail){.p_value = 1};
    for (guint i = 0; i < G_N_ELEMENTS(tail_shares); i++) {
        Tail tail = {.cut = find_cut(heavy, light, margin, tail_shares[i])};
        guint64 heavy_count, light_count;

        if (!count_above(heavy, tail.cut, &heavy_count, error) ||
            !count_above(light, tail.cut / margin, &light_count, error))
            return FALSE;
        tail.p_value = tks_fisher_tail(heavy_count, heavy->latency->statistics.count, light_count,
                                       light->latency->statistics.count);
        if (tail.p_value < best->p_value)
            *best = tail;
    }
    return TRUE;
}

static char *format_chance(double p_value)
{
    return p_value < 0.001 ? g_strdup("p < 0.001") : g_strdup_printf("p = %.3f", p_value);
}

static char *format_share(guint64 count, const TksLatency *latency)
{
    g_autofree char *part = tks_format_count(count);
    g_autofree char *whole = tks_format_count(latency->statistics.count);

    return g_strdup_printf(_("%s of %s"), part, whole);
}

static gboolean decide_by_tail(TksComparison *comparison, TksVerdict verdict, const Tail *tail,
                               const Sample *base, const Sample *newer, GError **error)
{
    g_autofree char *cut = tks_format_length(&comparison->clock, floor(tail->cut));
    g_autofree char *chance = format_chance(tail->p_value);
    g_autofree char *before = NULL;
    g_autofree char *now = NULL;
    guint64 in_base, in_new;

    if (!count_above(base, tail->cut, &in_base, error) ||
        !count_above(newer, tail->cut, &in_new, error))
        return FALSE;
    before = format_share(in_base, base->latency);
    now = format_share(in_new, newer->latency);
    comparison->verdict = verdict;
    comparison->p_value = tail->p_value;
    g_free(comparison->sentence);
    comparison->sentence = g_strdup_printf(
        verdict == TKS_VERDICT_SLOWER
            ? _("The tail is slower: %s intervals take over %s, against %s before (%s).")
            : _("The tail is faster: %s intervals take over %s, against %s before (%s)."),
        now, cut, before, chance);
    return TRUE;
}

static void decide_by_bulk(TksComparison *comparison, const Sample *base, const Sample *newer,
                           double threshold)
{
    double score = tks_rank_sum_score(values_of(base), base->lengths->len, values_of(newer),
                                      newer->lengths->len);
    TksDifference typical = {.base = trimmed_mean(base), .newer = trimmed_mean(newer)};
    double change = typical.newer - typical.base;
    double p_value = erfc(fabs(score) / G_SQRT2);
    g_autofree char *chance = format_chance(p_value);
    g_autofree char *amount = typical.base > 0 || change == 0
                                  ? tks_difference_format_change(&typical)
                                  : tks_format_length(&comparison->clock, change);

    comparison->p_value = p_value;
    comparison->verdict = TKS_VERDICT_SAME;
    if (p_value >= BULK_LEVEL || change * score <= 0) {
        comparison->sentence = g_strdup_printf(
            _("Typical intervals differ by %s, which chance can explain (%s)."), amount, chance);
    } else if (fabs(change) < threshold * typical.base * (1 - 1e-9)) {
        comparison->sentence =
            g_strdup_printf(_("Typical intervals differ by %s, which is under the threshold (%s)."),
                            amount, chance);
    } else {
        comparison->verdict = change > 0 ? TKS_VERDICT_SLOWER : TKS_VERDICT_FASTER;
        comparison->sentence =
            g_strdup_printf(_("Typical intervals changed by %s (%s)."), amount, chance);
    }
}

/* The deadline is one more cut, and it needs no margin: the user has said that it matters. Misses
 * where there were none count from fewer than the test would need. */
static gboolean has_more_misses(const TksStatistics *heavy, const TksStatistics *light,
                                double *p_value)
{
    *p_value =
        tks_fisher_tail(heavy->tally.misses, heavy->count, light->tally.misses, light->count);
    return *p_value < TAIL_LEVEL ||
           (heavy->tally.misses >= FEWEST_NEW_MISSES && light->tally.misses == 0);
}

/* Only where both sides have the same deadline, to a tick. */
static gboolean decide_by_misses(TksComparison *comparison, TksVerdict verdict)
{
    const TksLatency *base = comparison->base;
    const TksLatency *newer = comparison->newer;
    gboolean is_slower = verdict == TKS_VERDICT_SLOWER;
    double deadline = (double)newer->plan->extras.deadline;
    g_autofree char *limit = tks_format_length(&comparison->clock, deadline);
    g_autofree char *before = format_share(base->statistics.tally.misses, base);
    g_autofree char *now = format_share(newer->statistics.tally.misses, newer);
    double p_value;

    if (!tks_comparison_has_deadlines(comparison) ||
        fabs((double)base->plan->extras.deadline * comparison->scale - deadline) >
            (comparison->scale == 1 ? 0 : MAX(comparison->scale, 1)) ||
        !has_more_misses(&(is_slower ? newer : base)->statistics,
                         &(is_slower ? base : newer)->statistics, &p_value))
        return FALSE;
    comparison->verdict = verdict;
    comparison->p_value = p_value;
    g_free(comparison->sentence);
    comparison->sentence = g_strdup_printf(
        _("%s intervals miss the deadline of %s, against %s before."), now, limit, before);
    return TRUE;
}

gboolean tks_comparison_judge(TksComparison *comparison, double threshold, const TksJob *job,
                              GError **error)
{
    g_auto(Sample) base = {0};
    g_auto(Sample) newer = {0};
    Tail slower, faster;

    if (MIN(comparison->base->statistics.count, comparison->newer->statistics.count) <
        FEWEST_INTERVALS) {
        comparison->verdict = TKS_VERDICT_TOO_FEW;
        comparison->p_value = NAN;
        comparison->sentence =
            g_strdup_printf(_("A verdict needs %d intervals on each side."), FEWEST_INTERVALS);
        return TRUE;
    }
    if (!take_sample(&base, comparison->base, comparison->scale, job, error) ||
        !take_sample(&newer, comparison->newer, 1, job, error) ||
        !test_tail(&newer, &base, 1 + threshold, &slower, error) ||
        !test_tail(&base, &newer, 1 + threshold, &faster, error))
        return FALSE;
    decide_by_bulk(comparison, &base, &newer, threshold);
    if (comparison->verdict != TKS_VERDICT_SLOWER &&
        decide_by_misses(comparison, TKS_VERDICT_SLOWER))
        return TRUE;
    if (comparison->verdict != TKS_VERDICT_SLOWER && slower.p_value < TAIL_LEVEL)
        return decide_by_tail(comparison, TKS_VERDICT_SLOWER, &slower, &base, &newer, error);
    if (comparison->verdict == TKS_VERDICT_SAME && faster.p_value < TAIL_LEVEL)
        return decide_by_tail(comparison, TKS_VERDICT_FASTER, &faster, &base, &newer, error);
    if (comparison->verdict == TKS_VERDICT_SAME)
        decide_by_misses(comparison, TKS_VERDICT_FASTER);
    return TRUE;
}
