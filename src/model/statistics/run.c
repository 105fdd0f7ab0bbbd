#include "model/statistics/run.h"

#include "base/radix-sort.h"

enum {
    STRIDE = 256
};

static void add_sums(TksSums *sums, const TksLength *values, gsize n, TksLength least)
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
    g_free(run->bytes);
}

TksRun *tks_run_ref(TksRun *run)
{
    return g_atomic_rc_box_acquire(run);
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

static gsize sums_offset(const TksRun *run, gsize stride)
{
    return run->count * run->width + stride * sizeof(TksSums);
}

TksRun *tks_run_new(TksLength *lengths, TksLength *spare, gsize n, TksScratch *scratch,
                    GError **error)
{
    g_autoptr(TksRun) run = g_atomic_rc_box_new0(TksRun);
    g_autofree guint8 *bytes = NULL;
    gsize size;

    tks_radix_sort(lengths, spare, n);
    run->count = n;
    run->min = n ? lengths[0] : 0;
    run->max = n ? lengths[n - 1] : 0;
    run->width = run->max - run->min <= G_MAXUINT16   ? 2
                 : run->max - run->min <= G_MAXUINT32 ? 4
                                                      : 8;
    run->n_samples = (n + STRIDE - 1) / STRIDE;
    run->samples = g_new(TksLength, run->n_samples);
    size = sums_offset(run, run->n_samples);
    bytes = g_malloc(size);
    narrow_down(lengths, n, run->width, bytes);
    for (gsize i = 0; i < run->n_samples; i++) {
        run->samples[i] = lengths[i * STRIDE];
        memcpy(bytes + sums_offset(run, i), &run->total, sizeof run->total);
        add_sums(&run->total, lengths + i * STRIDE, MIN(STRIDE, n - i * STRIDE), run->min);
    }
    if (!scratch) {
        run->bytes = g_steal_pointer(&bytes);
        return g_steal_pointer(&run);
    }
    run->scratch = scratch;
    run->offset = tks_scratch_size(scratch);
    return tks_scratch_append(scratch, bytes, size, error) ? g_steal_pointer(&run) : NULL;
}

static gboolean read_bytes(const TksRun *run, gsize offset, gpointer bytes, gsize size,
                           GError **error)
{
    if (run->scratch)
        return tks_scratch_read(run->scratch, run->offset + offset, bytes, size, error);
    memcpy(bytes, run->bytes + offset, size);
    return TRUE;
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
    TksLength least = run->min;

    for (gsize count; n > 0; n -= count, first += count, values += count) {
        union {
            guint16 narrow[4 * STRIDE];
            guint32 medium[4 * STRIDE];
            guint64 wide[4 * STRIDE];
        } stored;

        count = MIN(n, G_N_ELEMENTS(stored.wide));
        if (!read_bytes(run, first * run->width, &stored, count * run->width, error))
            return FALSE;
        for (gsize i = 0; run->width == 2 && i < count; i++)
            values[i] = least + stored.narrow[i];
        for (gsize i = 0; run->width == 4 && i < count; i++)
            values[i] = least + stored.medium[i];
        for (gsize i = 0; run->width == 8 && i < count; i++)
            values[i] = least + stored.wide[i];
    }
    return TRUE;
}

gboolean tks_run_measure(const TksRun *run, TksLength limit, gsize *count, TksSums *sums,
                         GError **error)
{
    TksLength values[STRIDE];
    gsize stride, n;

    if (limit >= run->max || limit < run->min) {
        *count = limit >= run->max ? run->count : 0;
        if (sums)
            *sums = limit >= run->max ? run->total : (TksSums){0};
        return TRUE;
    }
    stride = count_sorted(run->samples, run->n_samples, limit) - 1;
    n = MIN(STRIDE, run->count - stride * STRIDE);
    if (!read_values(run, stride * STRIDE, n, values, error))
        return FALSE;
    n = count_sorted(values, n, limit);
    *count = stride * STRIDE + n;
    if (!sums)
        return TRUE;
    if (!read_bytes(run, sums_offset(run, stride), sums, sizeof *sums, error))
        return FALSE;
    add_sums(sums, values, n, run->min);
    return TRUE;
}

gsize tks_run_bound_count(const TksRun *run, TksLength limit, gboolean at_most)
{
    gsize strides;

    if (limit >= run->max)
        return run->count;
    strides = count_sorted(run->samples, run->n_samples, limit);
    return at_most || strides == 0 ? strides * STRIDE : (strides - 1) * STRIDE + 1;
}

guint tks_run_least_variety(const TksRun *run)
{
    guint variety = 1;

    for (gsize i = 1; i < run->n_samples; i++)
        variety += run->samples[i] != run->samples[i - 1];
    return variety;
}

gboolean tks_run_gather(const TksRun *run, TksLength low, TksLength high, GArray *values,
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
