#include "model/explain/samples.h"

#include "model/explain/slow.h"

#include <glib/gi18n.h>

enum {
    SLOW_SAMPLES = 32,
    DEEPEST_RANK = 4096,
    /* Reading stops at this share of the recording's records, or at this many if that is more. */
    RECORD_SHARE = 32,
    RECORD_ALLOWANCE = 500000,
};

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return (((const TksInterval *)a)->start > ((const TksInterval *)b)->start) -
           (((const TksInterval *)a)->start < ((const TksInterval *)b)->start);
}

/* The outliers, or with none the slowest tenth; for a lesser interval, its neighbours in rank. */
static GArray *choose_slow(const TksLatency *latency, const TksInterval *chosen, guint64 rank,
                           const TksJob *job, GError **error)
{
    const TksStatistics *statistics = &latency->statistics;
    guint64 outliers = statistics->count - statistics->steady.count;
    guint64 group = rank <= outliers ? outliers : MAX(statistics->count / 10, rank);
    guint64 end = MIN(MIN(group, DEEPEST_RANK), MAX(rank + SLOW_SAMPLES / 2, SLOW_SAMPLES));
    g_autoptr(GArray) worst = tks_latency_worst(latency, (guint)end, job, error);
    GArray *slow;

    if (!worst)
        return NULL;
    slow = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    for (guint i = MAX(worst->len, SLOW_SAMPLES) - SLOW_SAMPLES; i < worst->len; i++) {
        const TksInterval *other = &g_array_index(worst, TksInterval, i);

        /* A lost end makes an interval slow whatever it holds. */
        if (!tks_interval_is_same(other, chosen) && other->length > statistics->p50 &&
            slow->len + 1 < SLOW_SAMPLES &&
            (chosen->flags & TKS_INTERVAL_RESTARTED || !(other->flags & TKS_INTERVAL_RESTARTED)))
            g_array_append_val(slow, *other);
    }
    g_array_sort(slow, compare_starts);
    return slow;
}

/* Where the intervals are too full to read them all, it skips evenly. */
static gboolean read_group(TksSamples *samples, GArray *intervals, GPtrArray *readings,
                           const TksJob *job, GError **error)
{
    guint64 n_records = samples->latency->plan->recording->catalog->counts[TKS_LOG_SOURCE];
    guint64 allowance = MAX(n_records / RECORD_SHARE, RECORD_ALLOWANCE);
    guint64 used = 0;

    for (guint i = 0; i < intervals->len; i++) {
        TksReading *reading;

        if (used * intervals->len > allowance * (i + 1))
            continue;
        if (!tks_job_step(job, _("Explaining"), (double)i / intervals->len, error) ||
            !(reading = tks_interval_reader_read(
                  samples->reader, &g_array_index(intervals, TksInterval, i), FALSE, job, error)))
            return FALSE;
        used += reading->n_records;
        if (readings == samples->usual) {
            tks_baseline_add(samples->baseline, &reading->anatomy.interval, reading->path);
            g_clear_pointer(&reading->path, tks_path_free);
        }
        g_ptr_array_add(readings, reading);
    }
    return TRUE;
}

static int compare_longest_first(gconstpointer a, gconstpointer b)
{
    TksLength one = (*(TksReading *const *)a)->anatomy.interval.length;
    TksLength other = (*(TksReading *const *)b)->anatomy.interval.length;

    return (one < other) - (one > other);
}

TksSamples *tks_samples_new(const TksLatency *latency, const TksInterval *interval, guint64 rank,
                            TksInterner *labels, const TksJob *job, GError **error)
{
    g_autoptr(TksSamples) samples = g_new0(TksSamples, 1);
    TksUnsignedWide several_usual = (TksUnsignedWide)latency->statistics.p50 * 8;
    g_autoptr(GArray) slow = NULL;
    g_autoptr(GArray) usual = NULL;

    samples->latency = latency;
    samples->tracer = tks_tracer_new(latency->plan, labels, job);
    samples->baseline = tks_baseline_new(latency, samples->tracer);
    samples->reader = tks_interval_reader_new(latency->plan, samples->tracer, labels,
                                              (TksLength)MIN(interval->length, several_usual));
    samples->slow = g_ptr_array_new_with_free_func((GDestroyNotify)tks_reading_free);
    samples->usual = g_ptr_array_new_with_free_func((GDestroyNotify)tks_reading_free);
    if (!(slow = choose_slow(latency, interval, rank, job, error)) ||
        !(usual = tks_latency_usual(latency, TKS_USUAL_SAMPLES, interval, job, error)) ||
        !read_group(samples, usual, samples->usual, job, error) ||
        !read_group(samples, slow, samples->slow, job, error) ||
        !(samples->chosen = tks_interval_reader_read(samples->reader, interval, TRUE, job, error)))
        return NULL;
    g_ptr_array_insert(samples->slow, 0, samples->chosen);
    g_ptr_array_sort(samples->usual, compare_longest_first);
    return g_steal_pointer(&samples);
}

void tks_samples_free(TksSamples *samples)
{
    g_ptr_array_unref(samples->slow);
    g_ptr_array_unref(samples->usual);
    tks_interval_reader_free(samples->reader);
    tks_baseline_free(samples->baseline);
    tks_tracer_free(samples->tracer);
    g_free(samples);
}

TksLength tks_samples_excess(const TksSamples *samples, const TksReading *reading)
{
    return tks_excess(samples->latency, &reading->anatomy.interval);
}
