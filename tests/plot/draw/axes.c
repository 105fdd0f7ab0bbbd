#include "plot/draw/labels.h"
#include "plot/draw/time-axis.h"
#include "support/support.h"

static const TksClock cycles = {.kind = TKS_TICK_CYCLE};

static void assert_labels(const GArray *ticks, const char *prefix, const char *expected)
{
    g_autoptr(GString) text = g_string_new(prefix);

    for (guint i = 0; i < ticks->len; i++)
        g_string_append_printf(text, "|%s", g_array_index(ticks, TksAxisTick, i).label);
    g_assert_cmpstr(text->str, ==, expected);
}

static void assert_ruler(TksClock clock, TksWide from, TksWide length, const char *expected)
{
    g_auto(TksTimeAxis) axis = {0};

    tks_time_axis_init(&axis, tks_viewport_of((TksRange){from, from + length}), &clock, 300);
    assert_labels(axis.ticks, axis.offset, expected);
}

static void test_ruler_labels(void)
{
    assert_ruler(TKS_CLOCK_NANOSECONDS, 0, 1500000000, "|0.0 s|0.5 s|1.0 s|1.5 s");
    assert_ruler(TKS_CLOCK_NANOSECONDS, -2500, 5000, "|−2 µs|0 µs|2 µs");
    assert_ruler(TKS_CLOCK_NANOSECONDS, 1700000000123456789, 2,
                 "1,700,000,000.123456 s +|789 ns|790 ns|791 ns");
    assert_ruler((TksClock){TKS_TICK_CYCLE, 25000000, 1}, 350000000, 750,
                 "14.000 s +|0 µs|10 µs|20 µs|30 µs");
    assert_ruler(cycles, G_MAXINT64, 1, "9,223,372,036,854,775,807 +|0|1");
    assert_ruler(cycles, G_MININT64, 2, "−9,223,372,036,854,776,000 +|192|193|194");
}

/* Read back, the offset and a label give the time at the tick's place. */
static void test_ruler_is_exact(void)
{
    static const TksClock clocks[] = {{TKS_TICK_TIME, 1000000000, 1},
                                      {TKS_TICK_CYCLE, 32768, 1},
                                      {TKS_TICK_CYCLE, 168000001, 10},
                                      {TKS_TICK_TIME, 1000000000000000, 1},
                                      {TKS_TICK_CYCLE, 0, 0}};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < 3000; i++) {
        const TksClock *clock = &clocks[i % G_N_ELEMENTS(clocks)];
        TksTime from = (TksTime)((guint64)g_rand_int(rand) << 32 | g_rand_int(rand)) >>
                       g_rand_int_range(rand, 1, 64);
        TksWide length = (TksWide)g_rand_int_range(rand, 1, 1000) << g_rand_int_range(rand, 0, 52);
        TksViewport view = tks_viewport_of((TksRange){from, from + length});
        g_auto(TksTimeAxis) axis = {0};

        tks_time_axis_init(&axis, view, clock, 1000);
        g_assert_cmpuint(axis.ticks->len, <=, 13);
        g_assert_true(axis.ticks->len >= 2 || length < 10);
        for (guint t = 0; t < axis.ticks->len; t++) {
            const TksAxisTick *tick = &g_array_index(axis.ticks, TksAxisTick, t);
            const char *parts[] = {axis.offset ? axis.offset : "0", tick->label};
            TksWide error = -tks_viewport_edge_at(view, tick->place / 1000);

            for (guint p = 0; p < G_N_ELEMENTS(parts); p++) {
                g_autoptr(GString) text = g_string_new(parts[p]);
                TksWide ticks;

                g_string_replace(text, ",", "", 0);
                g_string_replace(text, "+", "", 0);
                g_string_replace(text, "−", "-", 0);
                g_assert_true(tks_ticks_parse(text->str, clock, &ticks, NULL));
                error += ticks;
            }
            g_assert_true(ABS(error) <= 1 + (length >> 48));
        }
    }
}

static void test_value_ticks(void)
{
    const char *symbol;
    g_autoptr(GArray) few =
        tks_axis_length_ticks(&(TksAxis){22, 25, FALSE, 0, 0, 900}, &cycles, 50, &symbol);
    g_autoptr(GArray) wide = tks_axis_length_ticks(&(TksAxis){-1, 2e6, TRUE, 5000, 0, 300},
                                                   &TKS_CLOCK_NANOSECONDS, 60, &symbol);
    g_autoptr(GArray) shares = tks_axis_share_ticks(&(TksAxis){0.0005, 1, TRUE, 0, 150, 0}, 32);

    assert_labels(few, NULL, "|22|23|24|25");
    assert_labels(wide, NULL, "|0|10 µs|100 µs|1 ms");
    assert_labels(shares, NULL, "|0.1%|1%|10%|100%");
}

static void assert_label(char *taken, const char *expected)
{
    g_assert_cmpstr(taken, ==, expected);
    g_free(taken);
}

static void test_labels_do_not_mislead(void)
{
    assert_label(tks_label_share(1e-6), "0.0001%");
    assert_label(tks_label_share(0.99998), "99.998%");
    assert_label(tks_label_share(1), "100%");
    assert_label(tks_label_compact(140002), "140,002");
    assert_label(tks_label_compact(999999999), "1G");
    assert_label(tks_label_lengths(&TKS_CLOCK_NANOSECONDS, 900, 71400), "900 ns to 71.40 µs");
    assert_label(tks_label_round_length(&TKS_CLOCK_NANOSECONDS, 2500000), "2.5 ms");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/axes/ruler-labels", test_ruler_labels);
    g_test_add_func("/axes/ruler-is-exact", test_ruler_is_exact);
    g_test_add_func("/axes/value-ticks", test_value_ticks);
    g_test_add_func("/axes/labels-do-not-mislead", test_labels_do_not_mislead);
    return g_test_run();
}
