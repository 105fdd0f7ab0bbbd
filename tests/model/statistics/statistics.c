/* The indexed statistics against sorting the range's intervals. */
#include "model/latency/groups.h"
#include "support/generated.h"

#include <math.h>

enum {
    DEADLINE = 40,
    N_WORST = 7,
};

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    TksLength x = *(const TksLength *)a;
    TksLength y = *(const TksLength *)b;

    return (x > y) - (x < y);
}

static TksMoments moments_of(const TksLength *sorted, guint n)
{
    TksMoments moments = {.count = n};
    long double offset;

    for (guint i = 0; i < n; i++)
        moments.total += sorted[i];
    moments.mean = (long double)moments.total / n;
    offset = (long double)(moments.total - (TksUnsignedWide)n * sorted[0]) / n;
    for (guint i = 0; i < n && n > 1; i++) {
        long double deviation = (long double)(sorted[i] - sorted[0]) - offset;

        moments.variance += deviation * deviation / (n - 1);
    }
    return moments;
}

static void assert_moments(const TksMoments *got, const TksMoments *wanted)
{
    g_assert_cmpuint(got->count, ==, wanted->count);
    g_assert_true(got->total == wanted->total);
    g_assert_true(fabsl(got->mean - wanted->mean) <= wanted->mean * 1e-15L);
    g_assert_true(fabsl(got->variance - wanted->variance) <= wanted->variance * 1e-9L);
}

static TksMoments steady_moments(const TksLength *sorted, guint n, guint64 resolution)
{
    guint kept = MAX((3 * n + 3) / 4, MIN(5, n));

    while (kept < n && sorted[kept] == sorted[kept - 1])
        kept++;
    for (;;) {
        TksMoments moments = moments_of(sorted, kept);
        long double limit = moments.mean + 4 * MAX(sqrtl(moments.variance), resolution);

        while (kept < n && sorted[kept] <= limit)
            kept++;
        if (kept == moments.count)
            return moments;
    }
}

static void check_order_figures(const TksTally *tally, const TksInterval *matched, guint n)
{
    const TksInterval *worst = matched;
    guint64 misses = 0, run = 0, longest_run = 0;

    for (guint i = 0; i < n; i++) {
        worst = matched[i].length > worst->length ? &matched[i] : worst;
        misses += matched[i].length > DEADLINE;
        run = matched[i].length > DEADLINE ? run + 1 : 0;
        longest_run = MAX(longest_run, run);
    }
    g_assert_cmpuint(tally->first, ==, matched[0].length);
    g_assert_cmpuint(tally->last, ==, matched[n - 1].length);
    g_assert_cmpmem(&tally->worst, sizeof *worst, worst, sizeof *worst);
    g_assert_cmpuint(tally->misses, ==, misses);
    g_assert_cmpuint(tally->longest_miss_run, ==, longest_run);
}

/* Returns the sorted lengths. */
static GArray *check_statistics(const TksStatistics *got, GArray *matched, guint64 resolution)
{
    GArray *lengths = g_array_new(FALSE, FALSE, sizeof(TksLength));
    guint64 n = matched->len;
    const TksLength *sorted;
    TksMoments moments;

    g_assert_cmpuint(got->count, ==, n);
    if (n == 0)
        return lengths;
    for (guint i = 0; i < n; i++)
        g_array_append_val(lengths, g_array_index(matched, TksInterval, i).length);
    g_array_sort(lengths, compare_lengths);
    sorted = &g_array_index(lengths, TksLength, 0);
    check_order_figures(&got->tally, &g_array_index(matched, TksInterval, 0), (guint)n);
    g_assert_cmpuint(got->tally.min, ==, sorted[0]);
    g_assert_cmpuint(got->max, ==, sorted[n - 1]);
    g_assert_cmpuint(got->percentiles[0], ==, sorted[(n + 999) / 1000 - 1]);
    g_assert_cmpuint(got->p50, ==, sorted[(n + 1) / 2 - 1]);
    g_assert_cmpuint(got->p90, ==, sorted[(9 * n + 9) / 10 - 1]);
    g_assert_cmpuint(got->p99, ==, sorted[(99 * n + 99) / 100 - 1]);
    g_assert_cmpuint(got->p99_9, ==, sorted[(999 * n + 999) / 1000 - 1]);
    moments = moments_of(sorted, (guint)n);
    assert_moments(&got->all, &moments);
    moments = steady_moments(sorted, (guint)n, resolution);
    assert_moments(&got->steady, &moments);
    return lengths;
}

static GArray *choose(GArray *all, TksRange range, guint32 lane)
{
    GArray *matched = g_array_new(FALSE, FALSE, sizeof(TksInterval));

    for (guint i = 0; i < all->len; i++) {
        const TksInterval *entry = &g_array_index(all, TksInterval, i);

        if (entry->outcome == TKS_OUTCOME_MATCHED && tks_range_contains(range, entry->start) &&
            (lane == TKS_NONE || entry->lane == lane))
            g_array_append_vals(matched, entry, 1);
    }
    return matched;
}

static void check_lanes(const TksLatency *latency, GArray *all)
{
    g_autoptr(GArray) lanes = tks_latency_lanes(latency, NULL, NULL);
    guint64 total = 0;

    for (guint i = 0; i < lanes->len; i++) {
        const TksGroup *lane = &g_array_index(lanes, TksGroup, i);
        g_autoptr(GArray) matched = choose(all, latency->range, lane->number);

        g_array_unref(check_statistics(&lane->statistics, matched,
                                       latency->plan->recording->catalog->resolution));
        total += matched->len;
    }
    g_assert_cmpuint(total, ==, latency->statistics.count);
}

static void check_worst(const TksLatency *latency, GArray *sorted)
{
    g_autoptr(GArray) worst =
        tks_intervals_worst(latency->intervals, latency->range, N_WORST, NULL);

    g_assert_cmpuint(worst->len, ==, MIN(N_WORST, sorted->len));
    for (guint i = 0; i < worst->len; i++) {
        const TksInterval *entry = &g_array_index(worst, TksInterval, i);

        g_assert_cmpuint(entry->length, ==, g_array_index(sorted, TksLength, sorted->len - 1 - i));
        g_assert_true(tks_range_contains(latency->range, entry->start));
        g_assert_true(i == 0 ? entry->start == latency->statistics.tally.worst.start
                             : entry->length < entry[-1].length || entry->start >= entry[-1].start);
    }
}

static void check_over_time(GRand *rand, const TksLatency *latency, GArray *all)
{
    TksGrid grid = tks_grid_cover(latency->range, (guint)g_rand_int_range(rand, 1, 2000));
    g_autofree TksSeries *series = tks_intervals_summarise(latency->intervals, &grid, NULL, NULL);
    g_autofree TksCell *cells = g_new0(TksCell, grid.n_bins);
    g_autoptr(GArray) shown =
        choose(all, (TksRange){grid.from, tks_grid_edge(&grid, grid.n_bins)}, TKS_NONE);

    for (guint i = 0; i < shown->len; i++) {
        const TksInterval *entry = &g_array_index(shown, TksInterval, i);
        TksCell *cell = &cells[(entry->start - grid.from) >> grid.shift];

        cell->count++;
        cell->max = MAX(cell->max, (gint64)MIN(entry->length, G_MAXINT64));
    }
    for (guint bin = 0; bin < grid.n_bins; bin++) {
        g_assert_cmpuint(series->cells[bin].count, ==, cells[bin].count);
        g_assert_cmpint(series->cells[bin].max, ==, cells[bin].max);
    }
}

static gboolean collect(const TksInterval *entries, gsize n, gpointer all)
{
    g_array_append_vals(all, entries, (guint)n);
    return TRUE;
}

static void check_recording(GRand *rand, guint size, TksTestPace pace, const char *subject,
                            guint n_ranges)
{
    g_autoptr(GArray) records = tks_test_generate(rand, size, pace, 2, 3);
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    g_autofree char *options =
        g_strdup_printf("%s\ndeadline = %d\npercentile = 0.1", subject, DEADLINE);
    g_autoptr(TksIntervals) intervals = tks_test_pair(recording, options);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TksInterval));

    g_assert_true(tks_intervals_foreach(intervals, TKS_RANGE_ALL, collect, all, NULL, NULL));
    for (guint round = 0; round < n_ranges; round++) {
        TksRange range = round ? tks_test_random_range(rand, records) : TKS_RANGE_ALL;
        g_autoptr(TksLatency) latency = tks_latency_measure(intervals, range, NULL, NULL);
        g_autoptr(GArray) matched = choose(all, range, TKS_NONE);
        g_autoptr(GArray) sorted =
            check_statistics(&latency->statistics, matched, recording->catalog->resolution);

        check_worst(latency, sorted);
        check_over_time(rand, latency, all);
        if (round < 2 || size < 1000)
            check_lanes(latency, all);
    }
}

static void test_small_recordings(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 60; round++)
        check_recording(rand, (guint)g_rand_int_range(rand, 6, round < 30 ? 40 : 900),
                        round % TKS_TEST_N_PACES,
                        round % 3 ? "start = e0\nend = e1" : "period = e*", 12);
}

static void test_across_blocks_and_runs(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (TksTestPace pace = 0; pace < TKS_TEST_N_PACES; pace++)
        check_recording(rand, 60000, pace, "start = e0\nend = e1", 10);
    check_recording(rand, 2600000, TKS_TEST_STEADY, "period = e*", 5);
    check_recording(rand, 1200000, TKS_TEST_BURSTS, "start = e0\nend = e1\nmatch = fifo", 4);
}

static void test_lanes_larger_than_memory(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records = tks_test_generate(rand, 2500000, TKS_TEST_STEADY, 1, 40);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;

    for (guint i = 1000; i < records->len; i++)
        if (i % 10)
            g_array_index(records, TksRecord, i).lane = 20;
    recording = tks_test_store(records, NULL, NULL);
    latency = tks_test_measure(recording, "period = e0\ndeadline = 40\npercentile = 0.1");
    g_assert_true(
        tks_intervals_foreach(latency->intervals, TKS_RANGE_ALL, collect, all, NULL, NULL));
    check_lanes(latency, all);
}

/* So many are open at once that most wait in scratch space. */
static void test_millions_of_open_starts(void)
{
    const guint64 n = 1400000;
    g_autoptr(GString) text = g_string_new("ticks,event\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) nested = NULL;
    g_autoptr(TksLatency) fifo = NULL;

    for (guint64 i = 0; i < 2 * n; i++)
        g_string_append_printf(text, "%" G_GUINT64_FORMAT ",%c\n", i, i < n ? 'a' : 'b');
    recording = tks_test_open_text(text->str, NULL);
    nested = tks_test_measure(recording, "start = a\nend = b\nmatch = nested");
    fifo = tks_test_measure(recording, "start = a\nend = b\nmatch = fifo");
    g_assert_cmpuint(nested->statistics.count, ==, n);
    g_assert_cmpuint(nested->statistics.p50, ==, n - 1);
    g_assert_cmpuint(nested->statistics.max, ==, 2 * n - 1);
    g_assert_cmpuint(fifo->statistics.count, ==, n);
    g_assert_cmpuint(fifo->statistics.tally.min, ==, n);
    g_assert_cmpuint(fifo->statistics.max, ==, n);
}

/* Far more keys pass than are remembered. Every thousandth start waits to the end. */
static void test_keys_are_forgotten_only_once_closed(void)
{
    const guint64 n = 300000;
    g_autoptr(GString) text = g_string_new("ticks,event,id\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;

    for (guint i = 0; i < n; i++) {
        g_string_append_printf(text, "%u,a,%s%u\n", 2 * i, i % 3 ? "r" : "", i);
        if (i % 1000)
            g_string_append_printf(text, "%u,b,%s%u\n", 2 * i + 1, i % 3 ? "r" : "", i);
    }
    for (guint i = 0; i < n; i += 1000)
        g_string_append_printf(text, "%u,b,%s%u\n", 2 * i + 1000000, i % 3 ? "r" : "", i);
    recording = tks_test_open_text(text->str, NULL);
    latency = tks_test_measure(recording, "start = a\nend = b\nkey = id");
    g_assert_cmpuint(latency->statistics.count, ==, n);
    g_assert_cmpuint(latency->statistics.max, ==, 1000000);
    g_assert_true(latency->statistics.all.total == n - n / 1000 + n / 1000 * 1000000);
}

static void test_longer_than_int64(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open_text("ticks,event,lane\n-9223372036854775808,a,x\n-9223372036854775808,a,y\n"
                           "9223372036854775805,b,y\n9223372036854775807,b,x\n",
                           NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = a\nend = b");

    g_assert_cmpuint(latency->statistics.max, ==, G_MAXUINT64);
    g_assert_true(latency->statistics.all.total == (TksUnsignedWide)G_MAXUINT64 * 2 - 2);
    g_assert_cmpfloat((double)latency->statistics.all.variance, ==, 2);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/statistics/small-recordings", test_small_recordings);
    g_test_add_func("/statistics/across-blocks-and-runs", test_across_blocks_and_runs);
    g_test_add_func("/statistics/lanes-larger-than-memory", test_lanes_larger_than_memory);
    g_test_add_func("/statistics/millions-of-open-starts", test_millions_of_open_starts);
    g_test_add_func("/statistics/keys-are-forgotten-only-once-closed",
                    test_keys_are_forgotten_only_once_closed);
    g_test_add_func("/statistics/longer-than-int64", test_longer_than_int64);
    return g_test_run();
}
