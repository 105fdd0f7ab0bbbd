#include "model/explain/samples.h"

#include <glib/gi18n.h>

enum {
    SLOW_SAMPLES = 32,
    USUAL_SAMPLES = 256,
    DEEPEST_RANK = 4096,
    /* Among more intervals than this, neighbours are sampled together, as they share a chunk. */
    SCATTERED_UP_TO = 20000,
    CLUSTERS = 32,
    /* Reading stops at this share of the recording's records, or at this many if that is more. */
    RECORD_SHARE = 32,
    RECORD_ALLOWANCE = 500000,
};

static gboolean is_same(const TksInterval *a, const TksInterval *b)
{
    return a->start == b->start && a->end == b->end && a->lane == b->lane;
}

/* The outliers, or with none the slowest tenth; for a lesser interval, its neighbours in rank. */
static GArray *choose_slow(const TksLatency *latency, const TksInterval *chosen, guint64 rank,
                           GError **error)
{
    const TksStatistics *statistics = &latency->statistics;
    guint64 outliers = statistics->count - statistics->steady.count;
    guint64 group = rank <= outliers ? outliers : MAX(statistics->count / 10, rank);
    guint64 end = MIN(MIN(group, DEEPEST_RANK), MAX(rank + SLOW_SAMPLES / 2, SLOW_SAMPLES));
    g_autoptr(GArray) worst =
        tks_intervals_worst(latency->intervals, latency->range, (guint)end, error);
    GArray *slow;

    if (!worst)
        return NULL;
    slow = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    for (guint i = MAX(worst->len, SLOW_SAMPLES) - SLOW_SAMPLES; i < worst->len; i++) {
        const TksInterval *other = &g_array_index(worst, TksInterval, i);

        /* A lost end makes an interval slow whatever it holds. */
        if (!is_same(other, chosen) && other->length > statistics->p50 &&
            slow->len + 1 < SLOW_SAMPLES &&
            (chosen->flags & TKS_INTERVAL_RESTARTED || !(other->flags & TKS_INTERVAL_RESTARTED)))
            g_array_append_val(slow, *other);
    }
    return slow;
}

typedef struct {
    const TksInterval *chosen;
    TksLength limit;
    GArray *usual;
    guint wanted;
    guint64 unseen; /* the candidates to choose from at random; 0 takes the first */
    GRand *rand;
} Choosing;

static gboolean take_usual(const TksInterval *entries, gsize n, gpointer data)
{
    Choosing *choosing = data;

    for (gsize i = 0; i < n && choosing->usual->len < choosing->wanted; i++) {
        if (entries[i].outcome != TKS_OUTCOME_MATCHED || entries[i].length > choosing->limit)
            continue;
        if ((choosing->unseen == 0 || g_rand_double(choosing->rand) * (double)choosing->unseen-- <
                                          choosing->wanted - choosing->usual->len) &&
            !is_same(&entries[i], choosing->chosen))
            g_array_append_val(choosing->usual, entries[i]);
    }
    return choosing->usual->len < choosing->wanted;
}

static GArray *choose_usual(const TksLatency *latency, const TksInterval *chosen, const TksJob *job,
                            GError **error)
{
    g_autoptr(GArray) usual = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Choosing choosing = {chosen, latency->statistics.p50, usual, .rand = rand};
    TksRange all = tks_recording_range(latency->plan->recording);
    TksRange range = {MAX(all.from, latency->range.from), MIN(all.to, latency->range.to)};
    guint clusters = latency->statistics.count > SCATTERED_UP_TO ? CLUSTERS : 1;

    if (clusters == 1 &&
        !tks_distribution_count_up_to(latency->lengths, choosing.limit, &choosing.unseen, error))
        return NULL;
    for (guint i = 0; i < clusters; i++) {
        TksRange part = clusters == 1 ? latency->range
                                      : (TksRange){tks_range_edge(range, i, clusters),
                                                   tks_range_edge(range, i + 1, clusters)};

        choosing.wanted = (i + 1) * USUAL_SAMPLES / clusters;
        if (!tks_intervals_foreach(latency->intervals, part, take_usual, &choosing, job, error))
            return NULL;
    }
    return g_steal_pointer(&usual);
}

/* Where the intervals are too full to read them all, it skips evenly. */
static gboolean read_group(TksSamples *samples, GArray *intervals, GPtrArray *readings,
                           const TksJob *job, GError **error)
{
    guint64 n_records = samples->latency->plan->recording->catalog->counts[TKS_LOG_SOURCE];
    guint64 allowance = MAX(n_records / RECORD_SHARE, RECORD_ALLOWANCE);
    guint64 used = readings == samples->slow ? samples->chosen->n_records : 0;

    for (guint i = 0; i < intervals->len; i++) {
        TksReading *reading;

        if (used * intervals->len > allowance * (i + 1))
            continue;
        if (!tks_job_step(job, _("Explaining"), (double)i / intervals->len, error) ||
            !(reading = tks_interval_reader_read(
                  samples->reader, &g_array_index(intervals, TksInterval, i), FALSE, job, error)))
            return FALSE;
        used += reading->n_records;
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
    samples->reader = tks_interval_reader_new(latency->plan, labels,
                                              (TksLength)MIN(interval->length, several_usual));
    samples->slow = g_ptr_array_new_with_free_func((GDestroyNotify)tks_reading_free);
    samples->usual = g_ptr_array_new_with_free_func((GDestroyNotify)tks_reading_free);
    if (!(samples->chosen = tks_interval_reader_read(samples->reader, interval, TRUE, job, error)))
        return NULL;
    g_ptr_array_add(samples->slow, samples->chosen);
    if (!(slow = choose_slow(latency, interval, rank, error)) ||
        !(usual = choose_usual(latency, interval, job, error)) ||
        !read_group(samples, slow, samples->slow, job, error) ||
        !read_group(samples, usual, samples->usual, job, error))
        return NULL;
    g_ptr_array_sort(samples->usual, compare_longest_first);
    return g_steal_pointer(&samples);
}

void tks_samples_free(TksSamples *samples)
{
    g_ptr_array_unref(samples->slow);
    g_ptr_array_unref(samples->usual);
    tks_interval_reader_free(samples->reader);
    g_free(samples);
}

TksLength tks_samples_excess(const TksSamples *samples, const TksReading *reading)
{
    TksLength length = reading->anatomy.interval.length;

    return length - MIN(length, samples->latency->statistics.p50);
}

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    return (*(const TksLength *)a > *(const TksLength *)b) -
           (*(const TksLength *)a < *(const TksLength *)b);
}

TksLength tks_lengths_median(GArray *lengths)
{
    g_array_sort(lengths, compare_lengths);
    return g_array_index(lengths, TksLength, (lengths->len - 1) / 2);
}
