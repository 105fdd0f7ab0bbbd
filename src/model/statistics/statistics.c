#include "model/statistics/statistics.h"

#include <math.h>

enum {
    STEADY_SEED_RANK = 5,
    STEADY_DEVIATIONS = 4,
};

guint64 tks_percentile_rank(guint32 percentile, guint64 count)
{
    const guint64 whole = 100 * TKS_PERCENT;

    return (guint64)(((TksUnsignedWide)count * percentile + whole - 1) / whole);
}

static gboolean find_percentile(const TksDistribution *lengths, guint32 percentile,
                                TksLength *length, GError **error)
{
    return tks_distribution_select(
        lengths, tks_percentile_rank(percentile, tks_distribution_count(lengths)), length, error);
}

/* Grows from the bottom, so that similar outliers cannot hide each other. */
static gboolean find_steady(TksStatistics *statistics, const TksDistribution *lengths,
                            guint64 resolution, GError **error)
{
    guint64 rank = MAX(tks_percentile_rank(75 * TKS_PERCENT, statistics->count),
                       MIN(STEADY_SEED_RANK, statistics->count));
    TksMoments *steady = &statistics->steady;
    TksLength limit = 0;

    if (!tks_distribution_select(lengths, rank, &limit, error))
        return FALSE;
    for (guint64 count = 0;; count = steady->count) {
        long double reach;

        statistics->steady_limit = limit;
        if (!tks_distribution_moments(lengths, limit, steady, error))
            return FALSE;
        reach = steady->mean + STEADY_DEVIATIONS * MAX(sqrtl(steady->variance), resolution);
        if (steady->count == count || reach < (long double)limit + 1)
            return TRUE;
        limit = reach >= 0x1p64L ? G_MAXUINT64 : (TksLength)reach;
    }
}

gboolean tks_statistics_compute(TksStatistics *statistics, const TksTally *tally,
                                const TksDistribution *lengths, const TksPairPlan *plan,
                                GError **error)
{
    *statistics = (TksStatistics){
        .count = tally->outcomes[TKS_OUTCOME_MATCHED],
        .tally = *tally,
        .max = tally->worst.length,
    };
    if (statistics->count == 0)
        return TRUE;
    for (guint i = 0; i < plan->extras.n_percentiles; i++)
        if (!find_percentile(lengths, plan->extras.percentiles[i], &statistics->percentiles[i],
                             error))
            return FALSE;
    return find_percentile(lengths, 50 * TKS_PERCENT, &statistics->p50, error) &&
           find_percentile(lengths, 90 * TKS_PERCENT, &statistics->p90, error) &&
           find_percentile(lengths, 99 * TKS_PERCENT, &statistics->p99, error) &&
           find_percentile(lengths, 999 * TKS_PERCENT / 10, &statistics->p99_9, error) &&
           tks_distribution_moments(lengths, G_MAXUINT64, &statistics->all, error) &&
           find_steady(statistics, lengths, plan->recording->catalog->resolution, error);
}

static void add_figure(GArray *figures, const char *key, TksFigure figure)
{
    g_strlcpy(figure.key, key, sizeof figure.key);
    if (!tks_figures_find(figures, key))
        g_array_append_val(figures, figure);
}

static TksFigure count(guint64 value)
{
    return (TksFigure){.kind = TKS_FIGURE_COUNT, .whole = value, .real = value};
}

static TksFigure ticks(TksWide value, gboolean exists)
{
    return (TksFigure){"", TKS_FIGURE_TICKS, !exists, value, (long double)value};
}

static TksFigure real_ticks(long double value, gboolean exists)
{
    return (TksFigure){"", TKS_FIGURE_REAL_TICKS, !exists, 0, value};
}

/* "p95", "p99_99". */
static char *percentile_key(guint32 percentile)
{
    char *key = g_strdup_printf("p%u_%06u", percentile / TKS_PERCENT, percentile % TKS_PERCENT);
    char *end = key + strlen(key);

    while (end[-1] == '0')
        end--;
    *(end - (end[-1] == '_')) = '\0';
    return key;
}

static void add_extras(GArray *figures, const TksStatistics *statistics, const TksExtras *extras)
{
    gboolean any = statistics->count > 0;
    TksWide nominal = extras->nominal;

    for (guint i = 0; i < extras->n_percentiles; i++) {
        g_autofree char *key = percentile_key(extras->percentiles[i]);

        add_figure(figures, key, ticks(statistics->percentiles[i], any));
    }
    if (extras->has_deadline) {
        add_figure(figures, "misses", count(statistics->tally.misses));
        add_figure(figures, "longest_miss_run", count(statistics->tally.longest_miss_run));
    }
    if (extras->has_nominal) {
        add_figure(figures, "jitter_min", ticks(statistics->tally.min - nominal, any));
        add_figure(figures, "jitter_max", ticks(statistics->max - nominal, any));
        add_figure(figures, "drift",
                   ticks((TksWide)statistics->all.total - statistics->count * nominal, any));
    }
}

GArray *tks_statistics_figures(const TksStatistics *statistics, const TksPairPlan *plan)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(TksFigure));
    const TksClock *clock = &plan->recording->clock;
    const TksTally *tally = &statistics->tally;
    const TksMoments *all = &statistics->all;
    const TksMoments *steady = &statistics->steady;
    gboolean any = statistics->count > 0;
    gboolean has_rate = tks_clock_is_known(clock) && all->total > 0;

    add_figure(figures, "count", count(statistics->count));
    add_figure(figures, "first", ticks(tally->first, any));
    add_figure(figures, "last", ticks(tally->last, any));
    add_figure(figures, "min", ticks(tally->min, any));
    add_figure(figures, "max", ticks(statistics->max, any));
    add_figure(figures, "total", ticks((TksWide)all->total, any));
    add_figure(figures, "mean", real_ticks(all->mean, any));
    add_figure(figures, "stddev", real_ticks(sqrtl(all->variance), all->count > 1));
    add_figure(figures, "p50", ticks(statistics->p50, any));
    add_figure(figures, "p90", ticks(statistics->p90, any));
    add_figure(figures, "p99", ticks(statistics->p99, any));
    add_figure(figures, "p99_9", ticks(statistics->p99_9, any));
    add_figure(figures, "steady_mean", real_ticks(steady->mean, any));
    add_figure(figures, "steady_stddev", real_ticks(sqrtl(steady->variance), steady->count > 1));
    add_figure(figures, "outliers", count(all->count - steady->count));
    add_figure(figures, "rate_hz",
               (TksFigure){"", TKS_FIGURE_HERTZ, !has_rate, 0,
                           has_rate ? tks_clock_hz(clock) / all->mean : 0});
    add_figure(figures, "unmatched_starts", count(tally->outcomes[TKS_OUTCOME_UNMATCHED_START]));
    add_figure(figures, "unmatched_ends", count(tally->outcomes[TKS_OUTCOME_UNMATCHED_END]));
    add_figure(figures, "across_gaps", count(tally->outcomes[TKS_OUTCOME_ACROSS_GAP]));
    add_figure(figures, "lost", count(statistics->lost));
    add_figure(figures, "clamped", count(tally->clamped));
    add_figure(figures, "restarted", count(tally->restarted));
    add_extras(figures, statistics, &plan->extras);
    return figures;
}

const TksFigure *tks_figures_find(GArray *figures, const char *key)
{
    for (guint i = 0; i < figures->len; i++)
        if (g_str_equal(g_array_index(figures, TksFigure, i).key, key))
            return &g_array_index(figures, TksFigure, i);
    return NULL;
}
