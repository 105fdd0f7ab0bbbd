#include "model/latency/histogram.h"
#include "model/latency/tail.h"
#include "support/support.h"

typedef struct {
    GArray *lengths;
    TksDistribution *distribution;
    TksSample sample;
} Run;

static void run_init(Run *run, GRand *rand, guint n, TksLength floor, guint bits, long double scale)
{
    g_autofree TksLength *values = g_new(TksLength, 2 * n);
    g_autoptr(TksRun) sorted = NULL;

    *run = (Run){g_array_new(FALSE, FALSE, sizeof(TksLength)),
                 tks_distribution_new(NULL, NULL),
                 {NULL, n, scale}};
    for (guint i = 0; i < n; i++) {
        TksLength random = (TksLength)g_rand_int(rand) << 32 | g_rand_int(rand);
        TksLength shown;

        values[i] = floor + (random >> (64 - g_rand_int_range(rand, 1, (int)bits + 1)));
        shown = tks_sample_convert(&run->sample, values[i]);
        g_array_append_val(run->lengths, shown);
    }
    sorted = tks_run_new(values, values + n, n, NULL, NULL);
    tks_distribution_add(run->distribution, sorted);
    run->sample.lengths = run->distribution;
}

static void run_clear(Run *run)
{
    g_array_unref(run->lengths);
    tks_distribution_unref(run->distribution);
}

static guint64 count_in(const Run *run, TksLength min, TksLength max)
{
    guint64 count = 0;

    for (guint i = 0; i < run->lengths->len; i++)
        count += g_array_index(run->lengths, TksLength, i) >= min &&
                 g_array_index(run->lengths, TksLength, i) <= max;
    return count;
}

static void check_bars(const GArray *bars, const Run *runs, const TksHistogramRequest *request)
{
    guint64 totals[TKS_N_RUNS] = {0};

    g_assert_cmpuint(bars->len, <=, request->max_bars + 1);
    for (guint i = 0; i < bars->len; i++) {
        const TksBar *bar = &g_array_index(bars, TksBar, i);

        g_assert_true(i == 0 || bar[-1].lengths.max < bar->lengths.min);
        g_assert_false(bar->lengths.min <= request->split && bar->lengths.max > request->split);
        g_assert_cmpuint(bar->counts[0] + bar->counts[1], >, 0);
        for (guint run = 0; run < TKS_N_RUNS; run++) {
            g_assert_cmpuint(bar->counts[run], ==,
                             count_in(&runs[run], bar->lengths.min, bar->lengths.max));
            totals[run] += bar->counts[run];
        }
    }
    g_assert_cmpuint(totals[0], ==, runs[0].lengths->len);
    g_assert_cmpuint(totals[1], ==, runs[1].lengths->len);
}

static void check_histograms(GRand *rand, const Run *runs)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) binned = NULL;
    g_autoptr(GArray) listed = NULL;
    TksHistogramRequest request = {
        .runs = {runs[0].sample, runs[1].sample},
        .lengths = {G_MAXUINT64, 0},
        .is_logarithmic = g_rand_boolean(rand),
        .shift = 1,
        .has_split = TRUE,
        .split = g_array_index(runs[0].lengths, TksLength, 0),
        .max_bars = (guint)g_rand_int_range(rand, 4, 90),
        .quantum = g_rand_boolean(rand) ? 1 : 40,
    };

    for (guint run = 0; run < TKS_N_RUNS; run++) {
        for (guint i = 0; i < runs[run].lengths->len; i++) {
            TksLength *length = &g_array_index(runs[run].lengths, TksLength, i);

            request.lengths = (TksLengthRange){MIN(request.lengths.min, *length),
                                               MAX(request.lengths.max, *length)};
            g_hash_table_add(distinct, length);
        }
    }
    binned = tks_histogram_bin(&request, NULL, NULL);
    check_bars(binned, runs, &request);
    listed = tks_histogram_list(&request, NULL, NULL);
    g_assert_cmpuint(listed->len, ==,
                     g_hash_table_size(distinct) <= request.max_bars ? g_hash_table_size(distinct)
                                                                     : 0);
    if (listed->len > 0)
        check_bars(listed, runs, &request);
}

static void check_tail(const Run *run)
{
    g_autoptr(GArray) points = tks_tail_of(&run->sample, 50, NULL, NULL);
    guint64 remaining = run->lengths->len;

    g_assert_cmpuint(points->len, <=, 52);
    for (guint i = 0; i < points->len; i++) {
        const TksTailPoint *point = &g_array_index(points, TksTailPoint, i);

        g_assert_cmpuint(point->at_least, ==, count_in(run, point->length, G_MAXUINT64));
        g_assert_cmpuint(point->at_least - point->longer, ==,
                         count_in(run, point->length, point->length));
        g_assert_true(point->at_least == remaining || (i > 0 && remaining > 5));
        remaining = point->longer;
    }
    g_assert_cmpuint(remaining, ==, 0);
}

static void test_against_brute_force(void)
{
    static const struct {
        TksLength floor;
        guint bits;
    } shapes[] = {
        {0, 1}, {0, 5}, {1000, 4}, {0, 30}, {0, 64}, {1000000000000, 9}, {G_MAXUINT64 - 255, 8}};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < 280; i++) {
        Run runs[TKS_N_RUNS];

        for (guint run = 0; run < TKS_N_RUNS; run++)
            run_init(&runs[run], rand, i % 10 == 0 ? 1 : (guint)g_rand_int_range(rand, 1, 600),
                     shapes[i % G_N_ELEMENTS(shapes)].floor, shapes[i % G_N_ELEMENTS(shapes)].bits,
                     run == 1 && i % 3 == 0 ? g_rand_double_range(rand, 0.2, 5) : 1);
        check_histograms(rand, runs);
        for (guint run = 0; run < TKS_N_RUNS; run++) {
            check_tail(&runs[run]);
            run_clear(&runs[run]);
        }
    }
}

static void test_runs_meet_in_one_clock(void)
{
    g_autoptr(TksRecording) slow =
        tks_test_open_text("cycles,event\n0,a\n100,b\n", "clock = 25MHz");
    g_autoptr(TksLatency) latency = tks_test_measure(slow, "start = a\nend = b");
    TksSample sample = tks_sample_of(latency, &TKS_CLOCK_NANOSECONDS);
    TksLength length;

    g_assert_true(tks_sample_select(&sample, 1, &length, NULL));
    g_assert_cmpuint(length, ==, 4000);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/histogram/against-brute-force", test_against_brute_force);
    g_test_add_func("/histogram/runs-meet-in-one-clock", test_runs_meet_in_one_clock);
    return g_test_run();
}
