#include "plot/flame/flame.h"
#include "plot/pixels.h"
#include "support/support.h"

#define ROW TKS_FLAME_ROW_HEIGHT

static TksCallTree *tree_of(const char *table, const char *pair)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(table, NULL);
    g_autoptr(TksLatency) latency = pair ? tks_test_measure(recording, pair) : NULL;

    return tks_call_tree_new(
        &(TksCallRequest){recording, TKS_CALLS_OF_SPANS, NULL, TKS_RANGE_ALL, latency, FALSE}, NULL,
        NULL);
}

static void assert_hit(const TksFlame *flame, double x, guint row, const char *name)
{
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_auto(TksFlameHit) hit = {0};

    tks_flame_hit(flame, painter, x, row * ROW + 5, &hit);
    g_assert_cmpstr(hit.title, ==, name);
}

static void test_frames(void)
{
    g_autoptr(TksCallTree) tree =
        tree_of("ticks,event,duration\n0,main,1000000\n0,small,250000\n0,tiny,1\n"
                "400000,large,500000\n",
                NULL);
    TksFlame flame = {tree, .width = 400, .height = 100, .row_height = ROW};
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_autoptr(cairo_t) cr = canvas_new(400, 100, 1);
    g_auto(TksFlameHit) hit = {0};

    assert_hit(&flame, 399, 1, "main");
    assert_hit(&flame, 199, 2, "large");
    assert_hit(&flame, 201, 2, "small");
    assert_hit(&flame, 301, 2, NULL);
    assert_hit(&flame, 200.5, 3, "tiny");
    g_assert_cmpuint(tks_flame_count_rows(&flame), ==, 4);

    /* What is painted is what is hit, and one tick in a million shows. */
    tks_flame_paint(&flame, painter, cr);
    g_assert_cmpuint(count_pixels(cr, (TksArea){0, 2 * ROW, 400, 1}, 0), ==, 102);
    g_assert_cmpuint(count_pixels(cr, (TksArea){0, 3 * ROW, 400, 1}, 0), ==, 399);

    g_assert_true(tks_flame_hit(&flame, painter, 250, 2 * ROW, &hit));
    tks_assert_matches(hit.detail, "^25.0% · total 250,000 \\w+ · self 249,999 \\w+ · 1 call$");
    flame.focus = hit.node;
    assert_hit(&flame, 399, 2, "small");
    assert_hit(&flame, 399, 1, "main");
    flame.scroll = ROW;
    assert_hit(&flame, 0.5, 2, "tiny");
}

static void test_beyond_usual(void)
{
    g_autoptr(TksCallTree) tree =
        tree_of("ticks,event,duration\n0,job,100\n1000,job,400\n", "span = job\ndeadline = 200");
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_autoptr(cairo_t) cr = canvas_new(401, 60, 1);
    TksColour beyond = tks_colour_tint(painter, painter->theme->warning, 0.55);

    tks_flame_paint(&(TksFlame){tree, .width = 401, .height = 60, .row_height = ROW}, painter, cr);
    g_assert_cmpuint(count_pixels(cr, (TksArea){0, ROW, 100, 1}, beyond), ==, 0);
    g_assert_cmpuint(count_pixels(cr, (TksArea){100, ROW, 301, 1}, beyond), ==, 300);
}

static void test_export(void)
{
    const char *path = tks_test_path("flame.pdf");
    g_autoptr(TksTestRun) run = tks_test_cli("plot", tks_test_fixture("perf/call-chains.txt"),
                                             "--kind", "flame", "-o", path, NULL);
    const char *command[] = {"pdftotext", "-layout", path, "-", NULL};
    g_autofree char *text = NULL;

    g_assert_cmpint(run->status, ==, 0);
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text,
                               NULL, NULL, NULL));
    tks_assert_matches(text, "Flame graph\n.*1 sample of cycles:u.*main +250.*draw\\(int, char\\)");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/flame/frames", test_frames);
    g_test_add_func("/flame/beyond-usual", test_beyond_usual);
    g_test_add_func("/flame/export", test_export);
    return g_test_run();
}
