#include "model/statistics/distribution.h"

#include "base/radix-sort.h"

struct TksDistribution {
    GPtrArray *runs;
    guint64 count;
    TksLength min;
    TksLength max;
    gpointer owner;
    GDestroyNotify release;
};

TksDistribution *tks_distribution_new(gpointer owner, GDestroyNotify release)
{
    TksDistribution *distribution = g_atomic_rc_box_new0(TksDistribution);

    distribution->runs = g_ptr_array_new_with_free_func((GDestroyNotify)tks_run_unref);
    distribution->min = G_MAXUINT64;
    distribution->owner = owner;
    distribution->release = release;
    return distribution;
}

void tks_distribution_add(TksDistribution *distribution, TksRun *run)
{
    if (run->count == 0)
        return;
    g_ptr_array_add(distribution->runs, tks_run_ref(run));
    distribution->count += run->count;
    distribution->min = MIN(distribution->min, run->min);
    distribution->max = MAX(distribution->max, run->max);
}

TksDistribution *tks_distribution_ref(TksDistribution *distribution)
{
    return g_atomic_rc_box_acquire(distribution);
}

static void clear_distribution(gpointer data)
{
    TksDistribution *distribution = data;

    g_ptr_array_unref(distribution->runs);
    if (distribution->owner)
        distribution->release(distribution->owner);
}

void tks_distribution_unref(TksDistribution *distribution)
{
    g_atomic_rc_box_release_full(distribution, clear_distribution);
}

guint64 tks_distribution_count(const TksDistribution *distribution)
{
    return distribution->count;
}

guint tks_distribution_least_variety(const TksDistribution *distribution)
{
    const TksRun *largest = NULL;

    for (guint i = 0; i < distribution->runs->len; i++)
        if (!largest || ((const TksRun *)distribution->runs->pdata[i])->count > largest->count)
            largest = distribution->runs->pdata[i];
    return largest ? tks_run_least_variety(largest) : 0;
}

gboolean tks_distribution_count_up_to(const TksDistribution *distribution, TksLength limit,
                                      guint64 *count, GError **error)
{
    *count = 0;
    for (guint i = 0; i < distribution->runs->len; i++) {
        gsize n = 0;

        if (!tks_run_measure(distribution->runs->pdata[i], limit, &n, NULL, error))
            return FALSE;
        *count += n;
    }
    return TRUE;
}

gboolean tks_distribution_moments(const TksDistribution *distribution, TksLength limit,
                                  TksMoments *moments, GError **error)
{
    TksSums all = {0};
    long double n, sum;

    *moments = (TksMoments){0};
    for (guint i = 0; i < distribution->runs->len; i++) {
        const TksRun *run = distribution->runs->pdata[i];
        TksLength shift = run->min - distribution->min;
        gsize count = 0;
        TksSums sums = {0};

        if (!tks_run_measure(run, limit, &count, &sums, error))
            return FALSE;
        all.squares +=
            sums.squares + (2 * (long double)sums.sum + (long double)count * shift) * shift;
        all.sum += sums.sum + (TksUnsignedWide)count * shift;
        moments->count += count;
    }
    n = moments->count;
    sum = (long double)all.sum;
    moments->total = all.sum + (TksUnsignedWide)moments->count * distribution->min;
    moments->mean = moments->count > 0 ? (long double)moments->total / n : 0;
    moments->variance =
        moments->count > 1 ? MAX(n * all.squares - sum * sum, 0) / (n * (n - 1)) : 0;
    return TRUE;
}

/* The least limit up to which, going by the samples, there are certainly `rank` values, or with
 * `at_most` there may be. */
static TksLength bound_by_samples(const TksDistribution *distribution, guint64 rank,
                                  gboolean at_most)
{
    TksLength low = distribution->min;

    for (TksLength high = distribution->max; low < high;) {
        TksLength middle = low + (high - low) / 2;
        guint64 count = 0;

        for (guint i = 0; i < distribution->runs->len; i++)
            count += tks_run_bound_count(distribution->runs->pdata[i], middle, at_most);
        if (count >= rank)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The samples leave a few strides of each run in doubt, and only those are read. */
gboolean tks_distribution_select(const TksDistribution *distribution, guint64 rank,
                                 TksLength *length, GError **error)
{
    TksLength low = bound_by_samples(distribution, rank, TRUE);
    TksLength high = bound_by_samples(distribution, rank, FALSE);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(TksLength));
    g_autofree TksLength *spare = NULL;
    guint64 below = 0;

    *length = high;
    if (low == high)
        return TRUE;
    for (guint i = 0; i < distribution->runs->len; i++)
        if (!tks_run_gather(distribution->runs->pdata[i], low, high, values, &below, error))
            return FALSE;
    if (rank - below > values->len)
        return TRUE;
    spare = g_new(TksLength, values->len);
    tks_radix_sort(&g_array_index(values, TksLength, 0), spare, values->len);
    *length = g_array_index(values, TksLength, rank - below - 1);
    return TRUE;
}
