#include "plot/chart/chart.h"
#include "plot/draw/latencies.h"
#include "plot/pixels.h"
#include "support/support.h"

enum {
    WIDTH = 500,
    HEIGHT = 300,
};

/* `lengths` are words such as "23*200", for 200 spans of 23 cycles. */
static TksLatency *measure(const char *lengths, const char *options)
{
    g_auto(GStrv) words = g_strsplit(lengths, " ", -1);
    g_autoptr(GString) table = g_string_new("cycles,event,duration\n");
    g_autofree char *pair = g_strconcat("span = s\n", options, NULL);
    g_autoptr(TksRecording) recording = NULL;
    gint64 time = 0;

    for (char **word = words; *word; word++) {
        char *end;
        gint64 length = g_ascii_strtoll(*word, &end, 10);

        for (gint64 n = *end ? g_ascii_strtoll(end + 1, NULL, 10) : 1; n > 0;
             n--, time += length + 1)
            g_string_append_printf(table, "%" G_GINT64_FORMAT ",s,%" G_GINT64_FORMAT "\n", time,
                                   length);
    }
    recording = tks_test_open_text(table->str, NULL);
    return tks_test_measure(recording, pair);
}

/* The distinct tooltips from left to right. */
static char *sweep(const TksChart *chart, TksPainter *painter)
{
    GString *text = g_string_new(NULL);

    for (int x = 0; x < WIDTH; x++) {
        g_auto(TksChartHit) hit = {0};
        g_autofree char *line = NULL;

        if (!tks_chart_hit(chart, painter, WIDTH, HEIGHT, x, 100, &hit))
            continue;
        line = g_strdup_printf("%s: %s\n", hit.title, hit.detail);
        if (!g_str_has_suffix(text->str, line))
            g_string_append(text, line);
    }
    return g_string_free(text, FALSE);
}

static void test_each_value_gets_a_bar(void)
{
    g_autoptr(TksLatency) latency = measure("1000*900 1001*90 1002*9 4000000", "deadline = 2000");
    g_autoptr(TksChart) chart = tks_chart_new(
        TKS_PLOT_HISTOGRAM, &(TksChartRequest){.latency = latency}, WIDTH, NULL, NULL);
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_autoptr(cairo_t) cr = canvas_new(WIDTH, HEIGHT, 1);
    g_autofree char *bars = sweep(chart, painter);
    const TksArea right = {WIDTH - 90, 60, 90, HEIGHT - 60};
    g_auto(TksChartHit) tail = {0};

    g_assert_cmpstr(bars, ==,
                    "1,000 cycles: 900 intervals · 90.0%\n1,001 cycles: 90 intervals · 9.0%\n"
                    "1,002 cycles: 9 intervals · 0.9%\n4,000,000 cycles: 1 interval · 0.1%\n");
    tks_chart_paint(chart, painter, cr, WIDTH, HEIGHT, NULL);
    g_assert_cmpuint(count_pixels(cr, right, painter->theme->warning), >, 50);

    g_assert_true(tks_chart_hit_bars(chart, painter, WIDTH, HEIGHT, WIDTH, 180, &tail));
    g_assert_cmpuint(tail.count, ==, 10);
    g_assert_true(tail.lengths.min == 1002 && tail.lengths.max == 4000000);
    tks_chart_paint(chart, painter, cr, WIDTH, HEIGHT, &tail.lengths);
    g_assert_cmpuint(count_pixels(cr, right, painter->theme->mark), >, 50);
}

static void test_compares_two_runs(void)
{
    g_autoptr(TksLatency) base = measure("10*3 12", "");
    g_autoptr(TksLatency) latency = measure("12*10", "");
    g_autoptr(TksChart) chart =
        tks_chart_new(TKS_PLOT_HISTOGRAM, &(TksChartRequest){.latency = latency, .base = base},
                      WIDTH, NULL, NULL);
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_autofree char *bars = sweep(chart, painter);

    g_assert_cmpstr(bars, ==,
                    "10 cycles: new: 0 intervals · 0%\nbase: 3 intervals · 75.0%\n"
                    "12 cycles: new: 10 intervals · 100%\nbase: 1 interval · 25.0%\n");
}

static void test_tail_and_time_lead_to_the_worst(void)
{
    g_autoptr(TksLatency) latency = measure("10*500 90 10*499", "");
    g_autoptr(TksChart) tail =
        tks_chart_new(TKS_PLOT_TAIL, &(TksChartRequest){.latency = latency}, WIDTH, NULL, NULL);
    g_autoptr(TksChart) over_time = tks_chart_new(
        TKS_PLOT_OVER_TIME, &(TksChartRequest){.latency = latency}, WIDTH, NULL, NULL);
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_autofree char *points = sweep(tail, painter);
    g_auto(TksChartHit) hit = {0};

    g_assert_cmpstr(
        points, ==,
        "At least 10 cycles: 1,000 intervals · 100%\nAt least 90 cycles: 1 interval · 0.1%\n");
    g_assert_true(tks_chart_hit(over_time, painter, WIDTH, HEIGHT, 262, 55, &hit));
    g_assert_cmpuint(hit.lengths.max, ==, 90);
    g_assert_true(tks_range_contains(hit.range, latency->statistics.tally.worst.start));
}

/* Whatever the lengths and scales, some of the pair's colour is there to see. */
static void test_odd_lengths(void)
{
    static const char *const shapes[] = {"0",
                                         "0*50",
                                         "7",
                                         "0 1",
                                         "0*9 9000000000000000000",
                                         "5*2 6*2",
                                         "1000000000000000 1000000000000001",
                                         "1 20 300 4000 50000 600000"};
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(shapes) * 2; i++) {
        g_autoptr(TksLatency) latency =
            measure(shapes[i / 2], i % 2 ? "deadline = 9000000000000000000" : "");

        for (guint choice = 0; choice < 3 * 3 * 3; choice++) {
            TksChartRequest request = {
                .latency = latency, .length_scale = choice / 3 % 3, .count_scale = choice / 9};
            g_autoptr(TksChart) chart =
                tks_chart_new(TKS_PLOT_HISTOGRAM + choice % 3, &request, WIDTH, NULL, NULL);
            g_autoptr(cairo_t) cr = canvas_new(WIDTH, HEIGHT, 1);

            tks_chart_paint(chart, painter, cr, 1, 1, NULL);
            tks_chart_paint(chart, painter, cr, WIDTH, HEIGHT, NULL);
            if (count_pixels(cr, (TksArea){0, 0, WIDTH, HEIGHT}, painter->theme->series[0]) < 3)
                g_test_fail_printf("Nothing shows for “%s” under choice %u", shapes[i / 2], choice);
        }
    }
}

static void test_chooses_the_line(void)
{
    static const char *const cases[][2] = {
        {"deadline = 7\nbudget = max <= 9", "deadline 7 cycles"},
        {"budget = p99 <= 900; max <= 80; max < 51; count >= 1", "budget 50 cycles"},
        {"budget = p50 <= 20; p99 <= 45; max <= baseline", "p99 budget 45 cycles"},
        {"budget = count >= 1", NULL},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TksLatency) latency = measure("5", cases[i][0]);
        TksLimit limit = tks_limit_of(latency->plan);
        g_autofree char *label =
            limit.exists ? tks_label_limit(&latency->plan->recording->clock, &limit) : NULL;

        g_assert_cmpstr(label, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/chart/each-value-gets-a-bar", test_each_value_gets_a_bar);
    g_test_add_func("/chart/compares-two-runs", test_compares_two_runs);
    g_test_add_func("/chart/tail-and-time-lead-to-the-worst", test_tail_and_time_lead_to_the_worst);
    g_test_add_func("/chart/odd-lengths", test_odd_lengths);
    g_test_add_func("/chart/chooses-the-line", test_chooses_the_line);
    return g_test_run();
}
