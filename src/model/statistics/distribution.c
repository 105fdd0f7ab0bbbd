#include "model/statistics/distribution.h"

#include "base/radix-sort.h"

enum {
    STRIDE = 128
};

/* Of values less their run's minimum, so that a large offset costs no precision. */
typedef struct {
    TksUnsignedWide sum;
    long double squares;
} Sums;

struct TksRun {
    gsize count;
    TksLength max;
    gsize n_samples;
    TksLength *samples; /* the first value of each stride */
    Sums *sums;         /* before each stride, and then of all */
    guint width;        /* of a stored value, less the minimum: 2, 4 or 8 bytes */
    guint8 *values;     /* NULL if they are in the scratch */
    const TksScratch *scratch;
    guint64 offset;
};

struct TksDistribution {
    GPtrArray *runs;
    guint64 count;
    TksLength min;
    TksLength max;
    gpointer owner;
    GDestroyNotify release;
};

static void add_sums(Sums *sums, const TksLength *values, gsize n, TksLength least)
{
    const TksLength narrow = (TksLength)1 << 28; /* a stride of such squares fits 64 bits */
    guint64 sum = 0, squares = 0;

    if (n > 0 && values[n - 1] - least < narrow) {
        for (gsize i = 0; i < n; i++) {
            sum += values[i] - least;
            squares += (values[i] - least) * (values[i] - least);
        }
        sums->sum += sum;
        sums->squares += squares;
        return;
    }
    for (gsize i = 0; i < n; i++) {
        long double value = values[i] - least;

        sums->sum += values[i] - least;
        sums->squares += value * value;
    }
}

static void clear_run(gpointer data)
{
    TksRun *run = data;

    g_free(run->samples);
    g_free(run->sums);
    g_free(run->values);
}

void tks_run_unref(TksRun *run)
{
    g_atomic_rc_box_release_full(run, clear_run);
}

static void narrow_down(const TksLength *lengths, gsize n, guint width, gpointer stored)
{
    for (gsize i = 0; width == 2 && i < n; i++)
        ((guint16 *)stored)[i] = (guint16)(lengths[i] - lengths[0]);
    for (gsize i = 0; width == 4 && i < n; i++)
        ((guint32 *)stored)[i] = (guint32)(lengths[i] - lengths[0]);
    for (gsize i = 0; width == 8 && i < n; i++)
        ((guint64 *)stored)[i] = lengths[i] - lengths[0];
}

TksRun *tks_run_new(TksLength *lengths, TksLength *spare, gsize n, TksScratch *scratch,
                    GError **error)
{
    g_autoptr(TksRun) run = g_atomic_rc_box_new0(TksRun);

    tks_radix_sort(lengths, spare, n);
    run->count = n;
    run->max = n ? lengths[n - 1] : 0;
    run->n_samples = (n + STRIDE - 1) / STRIDE;
    run->samples = g_new(TksLength, run->n_samples);
    run->sums = g_new0(Sums, run->n_samples + 1);
    for (gsize i = 0; i < run->n_samples; i++) {
        run->samples[i] = lengths[i * STRIDE];
        run->sums[i + 1] = run->sums[i];
        add_sums(&run->sums[i + 1], lengths + i * STRIDE, MIN(STRIDE, n - i * STRIDE), lengths[0]);
    }
    run->width = n == 0 || run->max - lengths[0] <= G_MAXUINT16 ? 2
                 : run->max - lengths[0] <= G_MAXUINT32         ? 4
                                                                : 8;
    if (!scratch) {
        run->values = g_malloc(n * run->width);
        narrow_down(lengths, n, run->width, run->values);
        return g_steal_pointer(&run);
    }
    run->scratch = scratch;
    run->offset = tks_scratch_size(scratch);
    narrow_down(lengths, n, run->width, spare);
    return tks_scratch_append(scratch, spare, n * run->width, error) ? g_steal_pointer(&run) : NULL;
}

/* How many of the ascending values are at most `limit`. */
static inline gsize count_sorted(const TksLength *values, gsize n, TksLength limit)
{
    const TksLength *base = values;

    if (n == 0)
        return 0;
    for (; n > 1; n -= n / 2)
        base += base[n / 2] <= limit ? n / 2 : 0;
    return (gsize)(base - values) + (*base <= limit);
}

static gboolean read_values(const TksRun *run, gsize first, gsize n, TksLength *values,
                            GError **error)
{
    TksLength least = run->samples[0];

    for (gsize count; n > 0; n -= count, first += count, values += count) {
        union {
            guint16 narrow[4 * STRIDE];
            guint32 medium[4 * STRIDE];
            guint64 wide[4 * STRIDE];
        } stored;

        count = MIN(n, G_N_ELEMENTS(stored.wide));
        if (run->values)
            memcpy(&stored, run->values + first * run->width, count * run->width);
        else if (!tks_scratch_read(run->scratch, run->offset + first * run->width, &stored,
                                   count * run->width, error))
            return FALSE;
        for (gsize i = 0; i < count; i++)
            values[i] = least + (run->width == 2   ? stored.narrow[i]
                                 : run->width == 4 ? stored.medium[i]
                                                   : stored.wide[i]);
    }
    return TRUE;
}

/* `sums` is nullable. */
static gboolean measure_run(const TksRun *run, TksLength limit, gsize *count, Sums *sums,
                            GError **error)
{
    TksLength values[STRIDE];
    gsize stride, n;

    if (limit >= run->max || limit < run->samples[0]) {
        *count = limit >= run->max ? run->count : 0;
        if (sums)
            *sums = run->sums[limit >= run->max ? run->n_samples : 0];
        return TRUE;
    }
    stride = count_sorted(run->samples, run->n_samples, limit) - 1;
    n = MIN(STRIDE, run->count - stride * STRIDE);
    if (!read_values(run, stride * STRIDE, n, values, error))
        return FALSE;
    n = count_sorted(values, n, limit);
    *count = stride * STRIDE + n;
    if (sums) {
        *sums = run->sums[stride];
        add_sums(sums, values, n, run->samples[0]);
    }
    return TRUE;
}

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
    g_ptr_array_add(distribution->runs, g_atomic_rc_box_acquire(run));
    distribution->count += run->count;
    distribution->min = MIN(distribution->min, run->samples[0]);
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
    guint variety = 0;

    for (guint i = 0; i < distribution->runs->len; i++)
        if (!largest || ((const TksRun *)distribution->runs->pdata[i])->count > largest->count)
            largest = distribution->runs->pdata[i];
    for (gsize i = 0; largest && i < largest->n_samples; i++)
        variety += i == 0 || largest->samples[i] != largest->samples[i - 1];
    return variety;
}

gboolean tks_distribution_count_up_to(const TksDistribution *distribution, TksLength limit,
                                      guint64 *count, GError **error)
{
    *count = 0;
    for (guint i = 0; i < distribution->runs->len; i++) {
        gsize n = 0;

        if (!measure_run(distribution->runs->pdata[i], limit, &n, NULL, error))
            return FALSE;
        *count += n;
    }
    return TRUE;
}

gboolean tks_distribution_moments(const TksDistribution *distribution, TksLength limit,
                                  TksMoments *moments, GError **error)
{
    Sums all = {0};
    long double n, sum;

    *moments = (TksMoments){0};
    for (guint i = 0; i < distribution->runs->len; i++) {
        const TksRun *run = distribution->runs->pdata[i];
        TksLength shift = run->samples[0] - distribution->min;
        gsize count = 0;
        Sums sums = {0};

        if (!measure_run(run, limit, &count, &sums, error))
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

        for (guint i = 0; i < distribution->runs->len; i++) {
            const TksRun *run = distribution->runs->pdata[i];
            gsize strides =
                middle >= run->max ? 0 : count_sorted(run->samples, run->n_samples, middle);

            if (middle >= run->max)
                count += run->count;
            else if (strides > 0)
                count += at_most ? strides * STRIDE : (strides - 1) * STRIDE + 1;
        }
        if (count >= rank)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Appends the run's values in [low, high), and counts those below. */
static gboolean gather(const TksRun *run, TksLength low, TksLength high, GArray *values,
                       guint64 *below, GError **error)
{
    gsize from = low > 0 ? count_sorted(run->samples, run->n_samples, low - 1) : 0;
    gsize to = MIN(count_sorted(run->samples, run->n_samples, high - 1) * STRIDE, run->count);
    guint kept = values->len;
    TksLength *read;
    gsize skipped;

    from = (MAX(from, 1) - 1) * STRIDE;
    if (to <= from)
        return TRUE;
    read = &g_array_index(g_array_set_size(values, kept + (guint)(to - from)), TksLength, kept);
    if (!read_values(run, from, to - from, read, error))
        return FALSE;
    skipped = low > 0 ? count_sorted(read, to - from, low - 1) : 0;
    g_array_set_size(values, kept + (guint)count_sorted(read, to - from, high - 1));
    g_array_remove_range(values, kept, (guint)skipped);
    *below += from + skipped;
    return TRUE;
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
        if (!gather(distribution->runs->pdata[i], low, high, values, &below, error))
            return FALSE;
    if (rank - below > values->len)
        return TRUE;
    spare = g_new(TksLength, values->len);
    tks_radix_sort(&g_array_index(values, TksLength, 0), spare, values->len);
    *length = g_array_index(values, TksLength, rank - below - 1);
    return TRUE;
}
