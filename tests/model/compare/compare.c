#include "model/compare/compare.h"
#include "model/statistics/significance.h"
#include "support/generated.h"
#include "support/random.h"

enum {
    RUNS = 100,
    INTERVALS = 1000,
};

typedef struct {
    const char *name;
    double (*draw)(GRand *rand);
} Shape;

static double draw_lognormal(GRand *rand)
{
    return 10000 * exp(0.5 * random_normal(rand));
}

static double draw_pareto(GRand *rand)
{
    return 10000 * random_pareto(rand, 2);
}

static double draw_spiky(GRand *rand)
{
    return 10000 + 500 * random_normal(rand) +
           (g_rand_double(rand) < 0.1 ? 3000 * random_pareto(rand, 1.5) : 0);
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static TksLatency *measure_lengths(const double *lengths, guint n)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(TksTestRecord));
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < n; i++) {
        TksTestRecord span = {{i, (gint64)lengths[i], .cpu = TKS_NO_CPU, .kind = TKS_KIND_SPAN},
                              .key = -1,
                              .size = -1};

        g_array_append_val(records, span);
    }
    recording = tks_test_store(records, NULL, NULL);
    return tks_test_measure(recording, "span = e0");
}

/* `tail` multiplies p95 and all above it, and nothing else. */
static TksLatency *draw_run(GRand *rand, const Shape *shape, double shift, double tail)
{
    double lengths[INTERVALS];

    for (guint i = 0; i < INTERVALS; i++)
        lengths[i] = shape->draw(rand) * shift;
    qsort(lengths, INTERVALS, sizeof *lengths, compare_doubles);
    for (guint i = INTERVALS * 95 / 100 - 1; i < INTERVALS; i++)
        lengths[i] *= tail;
    return measure_lengths(lengths, INTERVALS);
}

/* Takes `newer`. */
static TksVerdict judge(TksLatency *base, TksLatency *newer, double threshold)
{
    g_autoptr(TksComparison) comparison = tks_comparison_new(base, newer, threshold, NULL, NULL);

    tks_latency_unref(newer);
    return comparison->verdict;
}

static void test_rates(gconstpointer shape)
{
    g_autoptr(GRand) rand = tks_test_rand();
    guint alarms = 0, shifts = 0, tails = 0;

    for (guint i = 0; i < RUNS; i++) {
        g_autoptr(TksLatency) base = draw_run(rand, shape, 1, 1);

        alarms += judge(base, draw_run(rand, shape, 1, 1), 0.02) != TKS_VERDICT_SAME;
        shifts += judge(base, draw_run(rand, shape, 1.1, 1), 0.02) == TKS_VERDICT_SLOWER;
        tails += judge(base, draw_run(rand, shape, 1, 2), 0.02) == TKS_VERDICT_SLOWER;
    }
    g_test_message("Of %u: %u false alarms, %u shifts found, %u tails found", RUNS, alarms, shifts,
                   tails);
    g_assert_cmpuint(alarms, <=, RUNS * 5 / 100);
    g_assert_cmpuint(shifts, >=, RUNS * 90 / 100);
    g_assert_cmpuint(tails, >=, RUNS * 90 / 100);
}

/* `n_slow` of them take 5,000. */
static TksLatency *exact_run(guint n, double length, guint n_slow)
{
    g_autofree double *lengths = g_new(double, n);

    for (guint i = 0; i < n; i++)
        lengths[i] = i < n_slow ? 5000 : length;
    return measure_lengths(lengths, n);
}

static void test_cycle_exact(void)
{
    g_autoptr(TksLatency) base = exact_run(1000, 1000, 0);
    g_autoptr(TksLatency) mixed = exact_run(1000, 1000, 300);

    g_assert_cmpint(judge(base, exact_run(1000, 1000, 0), 0), ==, TKS_VERDICT_SAME);
    g_assert_cmpint(judge(base, exact_run(1000, 1019, 0), 0.02), ==, TKS_VERDICT_SAME);
    g_assert_cmpint(judge(base, exact_run(1000, 1019, 0), 0.01), ==, TKS_VERDICT_SLOWER);
    g_assert_cmpint(judge(base, exact_run(1000, 1020, 0), 0.02), ==, TKS_VERDICT_SLOWER);
    g_assert_cmpint(judge(base, exact_run(20, 900, 0), 0.02), ==, TKS_VERDICT_FASTER);
    g_assert_cmpint(judge(base, exact_run(7, 9000, 0), 0.02), ==, TKS_VERDICT_TOO_FEW);
    /* A slower tail outweighs a faster median. */
    g_assert_cmpint(judge(base, exact_run(1000, 900, 15), 0.02), ==, TKS_VERDICT_SLOWER);
    /* The slow path is taken more often, and no percentile that is shown moves. */
    g_assert_cmpint(judge(mixed, exact_run(1000, 1000, 450), 0.02), ==, TKS_VERDICT_SLOWER);
    g_assert_cmpint(judge(base, exact_run(150000, 1100, 0), 0.02), ==, TKS_VERDICT_SLOWER);
}

static void test_intervals_cover(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    const Shape shape = {"", draw_lognormal};
    guint covered[TKS_N_COMPARED] = {0};

    for (guint i = 0; i < RUNS; i++) {
        g_autoptr(TksLatency) base = draw_run(rand, &shape, 1, 1);
        g_autoptr(TksLatency) newer = draw_run(rand, &shape, 1, 1);
        g_autoptr(TksComparison) comparison = tks_comparison_new(base, newer, 0.02, NULL, NULL);

        for (TksCompared figure = 0; figure < TKS_N_COMPARED; figure++)
            covered[figure] += comparison->differences[figure].low <= 0 &&
                               comparison->differences[figure].high >= 0;
    }
    for (TksCompared figure = 0; figure < TKS_COMPARED_MAX; figure++)
        g_assert_cmpuint(covered[figure], >=, 87);
    g_assert_cmpuint(covered[TKS_COMPARED_MAX], ==, 0);
}

static void test_known_chances(void)
{
    const double a[] = {1, 2, 3, 4, 5};
    const double b[] = {6, 7, 8, 9, 10};

    g_assert_cmpfloat_with_epsilon(tks_fisher_tail(3, 4, 1, 4), 17.0 / 70, 1e-12);
    g_assert_cmpfloat_with_epsilon(tks_fisher_tail(0, 4, 4, 4), 1, 1e-12);
    g_assert_cmpfloat_with_epsilon(tks_fisher_tail(10, 10000000, 900000, 10000000), 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(tks_binomial_tail(9, 10, 0.5), 11.0 / 1024, 1e-12);
    g_assert_cmpfloat_with_epsilon(tks_rank_sum_score(a, 5, b, 5), 12 / sqrt(275.0 / 12), 1e-12);
}

static const char *write_spans(const char *name, const char *unit, const char *const *events,
                               guint length)
{
    g_autoptr(GString) csv = g_string_new(NULL);

    g_string_printf(csv, "%s,event,duration\n", unit);
    for (guint i = 0; i < 20; i++)
        for (const char *const *event = events; *event; event++)
            g_string_append_printf(csv, "%u,%s,%u\n", i * 1000, *event, length);
    return tks_test_write(name, csv->str, -1);
}

static void test_command(void)
{
    const char *cycles = write_spans("a.csv", "cycles", (const char *[]){"a|b", "old", NULL}, 500);
    const char *micro = write_spans("b.csv", "time_us", (const char *[]){"a|b", "new", NULL}, 10);
    g_autoptr(TksTestRun) refused = tks_test_cli("compare", cycles, micro, NULL);
    g_autoptr(TksTestRun) equal =
        tks_test_cli("compare", cycles, micro, "--clock", "50MHz", "--json", NULL);
    g_autoptr(TksTestRun) table =
        tks_test_cli("compare", cycles, micro, "--clock", "100MHz", "--markdown", NULL);
    g_autoptr(TksTestRun) misspelt = tks_test_cli("compare", micro, micro, "--span", "nwe", NULL);

    g_assert_cmpint(refused->status, ==, 2);
    tks_assert_matches(refused->err, "--clock");
    g_assert_cmpstr(tks_test_json(equal, "pairs.0.verdict"), ==, "same");
    g_assert_cmpstr(tks_test_json(equal, "pairs.0.base.max"), ==, "500");
    g_assert_cmpstr(tks_test_json(equal, "pairs.0.new.max"), ==, "10000");
    g_assert_cmpstr(tks_test_json(equal, "only_in_base.0"), ==, "old");
    g_assert_cmpstr(tks_test_json(equal, "only_in_new.0"), ==, "new");
    tks_assert_matches(table->out,
                       "\\| a\\\\\\|b \\| \\*\\*slower.* 5.000 → 10.00 µs \\| \\+100.0%");
    g_assert_cmpint(misspelt->status, ==, 2);
}

static const char *write_run(const char *name, guint misses, const char *more)
{
    g_autoptr(GString) csv = g_string_new("time,event,duration\n");

    for (guint i = 0; i < 2000; i++)
        g_string_append_printf(csv, "%u,step,%u\n%s", 1000 * i, i < misses ? 900 : 100 + i % 50,
                               i == 7 ? more : "");
    return tks_test_write(name, csv->str, -1);
}

static void test_misses(void)
{
    static const struct {
        guint base, newer;
        const char *verdict;
    } cases[] = {{0, 5, "slower"}, {5, 0, "faster"}, {0, 4, "same"}, {3, 6, "same"}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *base = g_strdup_printf("base%u.csv", i);
        g_autofree char *newer = g_strdup_printf("new%u.csv", i);
        g_autoptr(TksTestRun) run =
            tks_test_cli("compare", write_run(base, cases[i].base, ""),
                         write_run(newer, cases[i].newer, ""), "--deadline", "500", "--json", NULL);

        g_assert_cmpstr(tks_test_json(run, "pairs.0.verdict"), ==, cases[i].verdict);
    }
}

static void test_tables_show_misses_and_losses(void)
{
    const char *base = write_run("base.csv", 0, "");
    const char *newer = write_run("new.csv", 5, "7?00,step,900\n");
    g_autoptr(TksTestRun) table =
        tks_test_cli("compare", base, newer, "--deadline", "500", "--budget", "max <= 500", NULL);
    g_autoptr(TksTestRun) markdown = tks_test_cli("compare", base, newer, "--deadline", "500",
                                                  "--budget", "max <= 500", "--markdown", NULL);

    tks_assert_matches(table->out,
                       "new run lost at least 1 record.*misses +0 +5.*budget +holds +fails");
    tks_assert_matches(markdown->out, "Misses \\| Budget.*\\| 0 → 5 \\| holds → fails \\|");
}

/* One huge interval makes the base's mean so uncertain that the plain bound is under -100%. */
static void test_no_length_falls_below_zero(void)
{
    double lengths[40];
    g_autoptr(TksLatency) base = NULL;
    g_autoptr(TksLatency) newer = NULL;
    g_autoptr(TksComparison) comparison = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++)
        lengths[i] = 100;
    newer = measure_lengths(lengths, G_N_ELEMENTS(lengths));
    lengths[0] = 1e6;
    base = measure_lengths(lengths, G_N_ELEMENTS(lengths));
    comparison = tks_comparison_new(base, newer, TKS_DEFAULT_THRESHOLD, NULL, NULL);
    g_assert_cmpfloat(comparison->differences[TKS_COMPARED_MEAN].low, ==,
                      -comparison->differences[TKS_COMPARED_MEAN].base);
}

int main(int argc, char **argv)
{
    static const Shape shapes[] = {{"/compare/rates/lognormal", draw_lognormal},
                                   {"/compare/rates/pareto", draw_pareto},
                                   {"/compare/rates/spiky", draw_spiky}};

    tks_test_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(shapes); i++)
        g_test_add_data_func(shapes[i].name, &shapes[i], test_rates);
    g_test_add_func("/compare/cycle-exact", test_cycle_exact);
    g_test_add_func("/compare/intervals-cover", test_intervals_cover);
    g_test_add_func("/compare/known-chances", test_known_chances);
    g_test_add_func("/compare/command", test_command);
    g_test_add_func("/compare/misses", test_misses);
    g_test_add_func("/compare/tables-show-misses-and-losses", test_tables_show_misses_and_losses);
    g_test_add_func("/compare/no-length-falls-below-zero", test_no_length_falls_below_zero);
    return g_test_run();
}
