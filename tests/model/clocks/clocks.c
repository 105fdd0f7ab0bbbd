/* The fit and the matching, against clocks whose truth is known. */
#include "model/clocks/clock-fit.h"
#include "model/clocks/sync-match.h"
#include "support/support.h"

#include <math.h>

#define MS 1e6
#define ROUNDS 150

typedef struct {
    double offset;
    double drift;
    double wander; /* how far the rate swings */
    double period;
    double phase;
    gint64 tick;
} Crystal;

static double log_uniform(GRand *rand, double low, double high)
{
    return low * pow(high / low, g_rand_double(rand));
}

static TksTime read_crystal(const Crystal *crystal, double time)
{
    double turn = 2 * G_PI / crystal->period;
    double own = crystal->offset + time * (1 + crystal->drift) +
                 crystal->wander / turn * sin(turn * time + crystal->phase);

    return (TksTime)floor(own / (double)crystal->tick) * crystal->tick;
}

typedef struct {
    Crystal crystal;
    double length;
    double least[2]; /* delays there and back */
    GArray *points;
} Rig;

static double draw_delay(GRand *rand, double least, double jitter)
{
    return least - jitter * log(1 - g_rand_double(rand)) +
           (g_rand_double(rand) < 0.01 ? 2 * MS : 0);
}

/* `kinds` has a bit for each TksSyncKind. The rate swings over at least 100 messages. */
static Rig make_rig(GRand *rand, guint kinds)
{
    double spacing = log_uniform(rand, 10 * MS, 1000 * MS);
    guint n = (guint)log_uniform(rand, 30, 1500);
    double jitter = log_uniform(rand, 1e3, 2e5);
    double loss = g_rand_double_range(rand, 0, 0.3);
    Rig rig = {{g_rand_double_range(rand, -1e12, 1e12), g_rand_double_range(rand, -2e-4, 2e-4),
                g_rand_boolean(rand) ? log_uniform(rand, 1e-7, 1e-5) : 0,
                spacing * log_uniform(rand, 100, 3000), g_rand_double_range(rand, 0, 7),
                (gint64)log_uniform(rand, 1, 30000)},
               n * spacing,
               {log_uniform(rand, 2e4, MS), log_uniform(rand, 2e4, MS)},
               g_array_new(FALSE, FALSE, sizeof(TksSyncPoint))};

    for (guint i = 0; i < n; i++) {
        double sent = (i + g_rand_double(rand) / 4) * spacing;
        double got = sent + draw_delay(rand, rig.least[0], jitter);
        double back = got + 5e4 + draw_delay(rand, rig.least[1], jitter);
        double seen = sent + g_rand_double_range(rand, -jitter, jitter) / 100;
        TksSyncPoint points[] = {
            {read_crystal(&rig.crystal, got), (TksTime)sent, TKS_SYNC_ARRIVAL},
            {read_crystal(&rig.crystal, got + 5e4), (TksTime)back, TKS_SYNC_DEPARTURE},
            {read_crystal(&rig.crystal, seen), (TksTime)sent, TKS_SYNC_INSTANT},
        };

        for (guint kind = 0; kind < G_N_ELEMENTS(points); kind++)
            if (kinds >> kind & 1 && g_rand_double(rand) >= loss)
                g_array_append_val(rig.points, points[kind]);
    }
    return rig;
}

/* Takes the rig's points. Returns the stated uncertainty. */
static double check_fit(Rig rig, TksTie tie)
{
    g_autoptr(GArray) points = rig.points;
    g_auto(TksClockFit) fit =
        tks_clock_fit(points, read_crystal(&rig.crystal, 0), read_crystal(&rig.crystal, rig.length),
                      (TksLength)rig.crystal.tick);
    TksTime before = G_MININT64;
    TksTime quickest = G_MAXINT64;

    g_assert_cmpint(fit.tie, ==, tie);
    for (guint i = 0; i <= 2000; i++) {
        double time = rig.length * i / 2000;
        TksTime mapped = tks_clock_map_apply(fit.map, read_crystal(&rig.crystal, time));

        g_assert_cmpint(mapped, >=, before);
        before = mapped;
        if (tie != TKS_TIE_ONE_WAY)
            g_assert_cmpfloat(fabs((double)mapped - time), <=, (double)fit.uncertainty);
    }
    for (guint i = 0; i < points->len; i++) {
        const TksSyncPoint *point = &g_array_index(points, TksSyncPoint, i);
        TksTime lead = tks_clock_map_apply(fit.map, point->own) - point->axis;

        if (point->kind != TKS_SYNC_INSTANT)
            quickest = MIN(quickest, point->kind == TKS_SYNC_ARRIVAL ? lead : -lead);
    }
    g_assert_cmpint(quickest, >=, 0);
    g_assert_true(tie != TKS_TIE_ONE_WAY || quickest == 0);
    return (double)fit.uncertainty;
}

static void test_both_ways(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    guint n_tight = 0;

    for (guint round = 0; round < ROUNDS; round++) {
        Rig rig = make_rig(rand, 1 << TKS_SYNC_ARRIVAL | 1 << TKS_SYNC_DEPARTURE);

        n_tight += check_fit(rig, TKS_TIE_BOTH_WAYS) < 1.5 * (rig.least[0] + rig.least[1]) / 2;
    }
    g_assert_cmpuint(n_tight, >, ROUNDS * 2 / 3);
}

static void test_one_way(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < ROUNDS; round++)
        check_fit(make_rig(rand, 1u << round % 2), TKS_TIE_ONE_WAY);
}

static void test_instants(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < ROUNDS; round++)
        check_fit(make_rig(rand, 1 << TKS_SYNC_INSTANT), TKS_TIE_SAME_INSTANT);
}

/* A time in which messages are slow must not be put down to the clock. */
static void test_congestion(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint n_kinds = 1; n_kinds <= 2; n_kinds++) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TksSyncPoint));
        g_auto(TksClockFit) fit = {0};

        for (TksTime i = 0; i < 1000; i++) {
            TksTime got = i * 10000000 + g_rand_int_range(rand, 200000, 220000) +
                          (i > 400 && i < 700 ? 3000000 : 0);
            TksSyncPoint both[] = {
                {got, i * 10000000, TKS_SYNC_ARRIVAL},
                {got + 1000, got + g_rand_int_range(rand, 201000, 221000), TKS_SYNC_DEPARTURE}};

            g_array_append_vals(points, both, n_kinds);
        }
        fit = tks_clock_fit(points, 0, 10000000000, 1);
        g_assert_cmpfloat_with_epsilon((double)tks_clock_map_apply(fit.map, 5500000000),
                                       5.5e9 - (n_kinds == 1 ? 2e5 : 0), 5000);
    }
}

/* A mark's lane is its message's number. */
static TksSyncOutcome match_traffic(GRand *rand, double unevenness, guint n_keys, double *share)
{
    g_autoptr(GArray) from = g_array_new(FALSE, FALSE, sizeof(TksSyncMark));
    g_autoptr(GArray) to = g_array_new(FALSE, FALSE, sizeof(TksSyncMark));
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(TksSyncMatch));
    guint late = (guint)g_rand_int_range(rand, 0, 200);
    guint early = (guint)g_rand_int_range(rand, 300, 500);
    double rate = 1 + g_rand_double_range(rand, -1e-3, 1e-3);
    double time = 0;
    guint n_shared = 0;
    TksSyncOutcome outcome;

    for (guint i = 0; i < 500; i++) {
        double sent = time += 50 * MS * (1 + unevenness * g_rand_double_range(rand, -1, 1));
        TksSyncMark mark = {(TksTime)sent, n_keys ? i % n_keys : 0, i};
        gboolean has_from = i < early && g_rand_double(rand) > 0.05;
        gboolean has_to = i >= late && g_rand_double(rand) > 0.1;

        if (has_from)
            g_array_append_val(from, mark);
        mark.time = (TksTime)((sent + draw_delay(rand, 2e5, 1e4)) * rate - 7e9);
        if (has_to)
            g_array_append_val(to, mark);
        n_shared += has_from && has_to;
    }
    outcome = tks_sync_match(&(TksSyncMarks){from, to, n_keys, FALSE, 1}, NULL, matches);
    *share = 0;
    for (guint i = 0; i < matches->len; i++) {
        const TksSyncMatch *match = &g_array_index(matches, TksSyncMatch, i);

        /* Any other would be a message that arrives before it left. */
        g_assert_cmpuint(match->from_lane, <=, match->to_lane);
        *share += (match->from_lane == match->to_lane ? 1.0 : -1.0) / n_shared;
    }
    return outcome;
}

static void test_matching(void)
{
    static const guint key_counts[] = {0, 16, 64, 500};
    g_autoptr(GRand) rand = tks_test_rand();
    double share;

    for (guint round = 0; round < 40; round++) {
        g_assert_cmpint(match_traffic(rand, 0.4, key_counts[round % 4], &share), ==,
                        TKS_SYNC_MATCHED);
        g_assert_cmpfloat(share, >, 0.93);
    }
    for (guint round = 0; round < 10; round++)
        g_assert_cmpint(match_traffic(rand, 0, 0, &share), ==, TKS_SYNC_FITS_TWICE);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/clocks/both-ways", test_both_ways);
    g_test_add_func("/clocks/one-way", test_one_way);
    g_test_add_func("/clocks/instants", test_instants);
    g_test_add_func("/clocks/congestion", test_congestion);
    g_test_add_func("/clocks/matching", test_matching);
    return g_test_run();
}
