#include "model/timeline/viewport.h"
#include "support/support.h"

static const TksRange all_bounds[] = {
    {0, 1},
    {-5, 7},
    {1700000000000000000, 1700000042000000000},
    {G_MININT64, G_MININT64 + 1000},
    {G_MAXINT64 - 1000, (TksWide)G_MAXINT64 + 1},
    {G_MININT64, (TksWide)G_MAXINT64 + 1},
};

static void assert_within(TksViewport view, TksRange bounds)
{
    TksRange range = tks_viewport_range(view);

    g_assert_true(range.from >= bounds.from && range.to <= bounds.to);
    g_assert_true(view.to - view.from >= TKS_SUBTICKS);
}

static void test_stays_within_bounds(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint b = 0; b < G_N_ELEMENTS(all_bounds); b++) {
        TksRange bounds = all_bounds[b];
        TksViewport view = tks_viewport_of(bounds);

        for (int i = 0; i < 3000; i++) {
            double factor = g_rand_double_range(rand, 0.01, 30);
            TksViewport zoomed =
                tks_viewport_zoom(view, i % 2 ? factor : 1 / factor, g_rand_double(rand), bounds);

            assert_within(zoomed, bounds);
            view = tks_viewport_pan(zoomed, g_rand_double_range(rand, -2, 2), bounds);
            assert_within(view, bounds);
            g_assert_true(view.to - view.from == zoomed.to - zoomed.from);
        }
        g_assert_true(tks_viewport_equal(tks_viewport_zoom(view, 1e-300, 0.5, bounds),
                                         tks_viewport_of(bounds)));
        assert_within(tks_viewport_pan(view, 1e300, bounds), bounds);
    }
}

static void test_zooms_to_the_tick_under_the_pointer(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < 100 * G_N_ELEMENTS(all_bounds); i++) {
        TksRange bounds = all_bounds[i % G_N_ELEMENTS(all_bounds)];
        TksViewport view = tks_viewport_of(bounds);
        double anchor = g_rand_double(rand);
        TksWide tick = tks_viewport_tick_at(view, anchor);

        for (int step = 0; step < 200; step++) {
            view = tks_viewport_zoom(view, 1.3, anchor, bounds);
            g_assert_true(tks_viewport_tick_at(view, anchor) == tick);
        }
        g_assert_cmpfloat(tks_viewport_length(view), ==, 1);
    }
}

static void test_places_every_tick_exactly(void)
{
    for (guint b = 2; b < G_N_ELEMENTS(all_bounds); b++) {
        TksWide from = all_bounds[b].to - 64;
        TksViewport view = tks_viewport_of((TksRange){from, from + 64});

        for (int i = 0; i < 64; i++) {
            g_assert_cmpfloat(tks_viewport_fraction(view, from + i), ==, i / 64.0);
            g_assert_true(tks_viewport_tick_at(view, (i + 0.9) / 64) == from + i);
            g_assert_true(tks_viewport_edge_at(view, (i + 0.9) / 64) == from + i + 1);
        }
    }
}

static void test_goes_to_a_place(void)
{
    const TksRange bounds = {0, 1000};
    TksRange around = tks_viewport_range(tks_viewport_around((TksRange){500, 520}, 0.5, bounds));
    TksRange centred =
        tks_viewport_range(tks_viewport_centre(tks_viewport_of((TksRange){0, 100}), 990, bounds));
    TksRange single =
        tks_viewport_range(tks_viewport_centre(tks_viewport_of((TksRange){0, 1}), 7, bounds));

    g_assert_true(around.from == 490 && around.to == 530);
    g_assert_true(centred.from == 900 && centred.to == 1000);
    g_assert_true(single.from == 7 && single.to == 8);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/viewport/stays-within-bounds", test_stays_within_bounds);
    g_test_add_func("/viewport/zooms-to-the-tick-under-the-pointer",
                    test_zooms_to_the_tick_under_the_pointer);
    g_test_add_func("/viewport/places-every-tick-exactly", test_places_every_tick_exactly);
    g_test_add_func("/viewport/goes-to-a-place", test_goes_to_a_place);
    return g_test_run();
}
