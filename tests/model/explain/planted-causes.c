/* How often `explain` finds a cause among decoys, and how often it invents one. */
#include "model/explain/explain.h"
#include "support/random.h"
#include "support/support.h"

enum {
    RUNS = 100,
    USUAL = 1000,
};

typedef enum {
    PLANT_CHECKPOINT,
    PLANT_ELSEWHERE,
    PLANT_BURST, /* of an event that every interval holds once */
    PLANT_SPAN,
    PLANT_INTERRUPT,
    N_PLANTS,
    PLANT_NOTHING = N_PLANTS,
} Plant;

typedef struct {
    GRand *rand;
    GString *csv;
    Plant plant;
    double spread;
    double cost;
} Run;

static void add(Run *run, double time, const char *cells, double duration)
{
    g_string_append_printf(run->csv, duration > 0 ? "%.0f,%s,%.0f\n" : "%.0f,%s,\n", floor(time),
                           cells, duration);
}

static double between(Run *run, double low, double high)
{
    return g_rand_double_range(run->rand, low, high);
}

/* Without a plant, the slow intervals are just as slow, and nothing marks them. */
static double add_interval(Run *run, double start, gboolean is_hit)
{
    static const char *const plants[N_PLANTS] = {",culprit,main", ",culprit,other", ",culprit,main",
                                                 ",culprit,main", "irq,culprit,interrupts"};
    double own = USUAL * exp(run->spread * random_normal(run->rand));
    double delay = is_hit ? run->cost * between(run, 0.7, 1.3) : 0;
    double length = own + delay;

    add(run, start, ",start,main", 0);
    add(run, start + own * 0.01, ",always,main", 0);
    if (is_hit && run->plant != PLANT_NOTHING)
        add(run, start + between(run, 1, run->plant < PLANT_SPAN ? length - 1 : own - 1),
            plants[run->plant], run->plant < PLANT_SPAN ? 0 : delay);
    for (guint i = 0; run->plant == PLANT_BURST && i <= delay / USUAL * 8; i++)
        add(run, start + between(run, 1, length - 1), plants[PLANT_BURST], 0);
    if (between(run, 0, 1) < 0.3)
        add(run, start + between(run, 1, length - 1), ",common,main", 0);
    if (between(run, 0, 1) < 0.02)
        add(run, start + between(run, 1, length - 1), ",rare,main", 0);
    if (between(run, 0, 1) < 0.2)
        add(run, start + between(run, 1, own * 0.9), ",helper,main", own * 0.05);
    add(run, start + length, ",end,main", 0);
    return length;
}

static void add_background(Run *run, double end, double period)
{
    double fast = USUAL * between(run, 0.2, 1.5);

    for (guint i = 0; i * fast < end; i++)
        add(run, i * fast + 7, ",fast_tick,main", 0);
    for (guint i = 0; i * period < end; i++) {
        add(run, i * period, ",slow_tick,main", 0);
        add(run, i * period + 3, "irq,systick,interrupts", 20);
    }
    for (guint i = 0; i < 200; i++) {
        add(run, between(run, 0, end), ",random,other", 0);
        add(run, between(run, 0, end), ",work,other", between(run, 100, 2000));
    }
}

/* In half the runs the slow tick starts each interval, so only those that overrun hold it. */
static TksExplanation *explain_run(GRand *rand, Plant plant)
{
    g_autoptr(GString) csv = g_string_new("cycles,topic,event,lane,duration\n");
    Run run = {rand, csv, plant, g_rand_double_range(rand, 0.01, 0.2),
               USUAL * g_rand_double_range(rand, 1.5, 20)};
    double period = USUAL * between(&run, 2, 10);
    double hit_share = between(&run, 0.01, 0.08);
    gboolean is_locked = g_rand_boolean(rand);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;
    double time = 10;

    for (int i = g_rand_int_range(rand, 400, 1200); i > 0; i--) {
        time += add_interval(&run, time, between(&run, 0, 1) < hit_share);
        time = is_locked ? ceil(time / period) * period + 50 : time + between(&run, 50, 2000);
    }
    add_background(&run, time, period);
    recording = tks_test_open_text(csv->str, "format = csv");
    latency = tks_test_measure(recording, "start = start\nend = end");
    return tks_explanation_new_for_rank(latency, 1, NULL, NULL, NULL);
}

static const char *first_cause(const TksExplanation *explanation)
{
    return explanation->causes->len ? g_array_index(explanation->causes, TksCause, 0).name : "";
}

static void test_planted(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    guint found = 0;

    for (guint i = 0; i < RUNS; i++) {
        g_autoptr(TksExplanation) explanation = explain_run(rand, i % N_PLANTS);

        if (g_str_equal(first_cause(explanation), "culprit"))
            found++;
        else
            g_test_message("Missed plant %u: %s", i % N_PLANTS, explanation->answer);
    }
    g_test_message("Ranked first in %u of %u", found, RUNS);
    g_assert_cmpuint(found, >=, RUNS * 95 / 100);
}

static void test_none_planted(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    guint named = 0;

    for (guint i = 0; i < RUNS; i++) {
        g_autoptr(TksExplanation) explanation = explain_run(rand, PLANT_NOTHING);

        if (*first_cause(explanation)) {
            g_test_message("Invented: %s", explanation->answer);
            named++;
        }
    }
    g_test_message("Named one in %u of %u", named, RUNS);
    g_assert_cmpuint(named, <=, RUNS * 5 / 100);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/planted-causes/planted", test_planted);
    g_test_add_func("/planted-causes/none-planted", test_none_planted);
    return g_test_run();
}
