#include "plot/pixels.h"
#include "plot/timeline/row.h"
#include "support/support.h"

enum {
    WIDTH = TKS_HEADER_WIDTH + 1000 + TKS_GUTTER_WIDTH,
    HEIGHT = 500,
};

typedef struct {
    TksRecording *recording;
    TksTrackList *tracks;
    TksFrame *frame;
    TksPainter *painter;
    cairo_t *cr;
    TksTimeline timeline;
} Scene;

static void paint(Scene *scene, const TksTheme *theme, int scale)
{
    g_clear_pointer(&scene->cr, cairo_destroy);
    scene->cr = canvas_new(WIDTH, HEIGHT, scale);
    tks_painter_set_style(scene->painter, (TksStyle){theme, scale, FALSE});
    tks_timeline_paint(&scene->timeline, scene->painter, scene->cr);
}

static void show(Scene *scene, TksRange range)
{
    g_autoptr(TksFrameRequest) request = NULL;

    scene->timeline.view = tks_viewport_of(range);
    request = tks_timeline_request(&scene->timeline);
    g_clear_pointer(&scene->frame, tks_frame_unref);
    scene->timeline.frame = scene->frame = tks_frame_compute(request, NULL, NULL);
    paint(scene, tks_theme_get(FALSE, FALSE), 1);
}

/* `pair` is nullable. */
static Scene scene_of(const char *text, const char *setup, const char *pair)
{
    Scene scene = {.recording = tks_test_open_text(text, setup), .painter = tks_painter_new(NULL)};
    g_autoptr(TksIntervals) intervals = pair ? tks_test_pair(scene.recording, pair) : NULL;

    scene.tracks = tks_track_list_new(scene.recording);
    tks_track_list_set_pairs(scene.tracks, &intervals, pair != NULL);
    scene.timeline = (TksTimeline){.tracks = scene.tracks,
                                   .width = WIDTH,
                                   .height = HEIGHT,
                                   .header_width = TKS_HEADER_WIDTH,
                                   .has_overview = TRUE};
    show(&scene, tks_timeline_bounds(scene.recording->catalog));
    return scene;
}

static void scene_clear(Scene *scene)
{
    cairo_destroy(scene->cr);
    tks_painter_free(scene->painter);
    tks_frame_unref(scene->frame);
    tks_track_list_free(scene->tracks);
    tks_recording_unref(scene->recording);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Of the first row whose track's id begins so. */
static TksArea area_of(Scene *scene, const char *id, TksColour *colour)
{
    guint n;
    const TksTrackRow *row = tks_track_list_rows(scene->tracks, &n);

    for (; n > 0 && !(row->track && g_str_has_prefix(row->track->id, id)); n--)
        row++;
    g_assert_cmpuint(n, >, 0);
    *colour = tks_theme_colour(scene->painter->theme, row->track->colour);
    return tks_timeline_row_area(&scene->timeline, row);
}

static TksArea between(TksArea row, double from, double to)
{
    return (TksArea){row.x + from, row.y, to - from, row.height};
}

static void assert_hit(Scene *scene, double x, double y, TksHitKind kind, const char *title)
{
    g_auto(TksHit) hit = {0};

    tks_timeline_hit(&scene->timeline, scene->painter, x, y, &hit);
    g_assert_cmpint(hit.kind, ==, kind);
    g_assert_cmpstr(hit.title, ==, title);
}

/* A crowd in the first tenth, with one long span in it, and one more at the very end. */
static char *crowd_and_one(void)
{
    GString *table = g_string_new("cycles,event,duration\n");

    for (int i = 0; i < 100000; i++)
        g_string_append_printf(table, "%d,s,%d\n", i * 1000, i == 77777 ? 900 : 100);
    g_string_append(table, "1000000000,s,0\n");
    return g_string_free(table, FALSE);
}

static void test_one_among_many_is_visible(void)
{
    g_autofree char *table = crowd_and_one();
    g_auto(Scene) scene = scene_of(table, NULL, "span = s\ndeadline = 500");

    tks_track_list_reveal(scene.tracks, "event/:s");
    show(&scene, tks_timeline_bounds(scene.recording->catalog));
    for (int style = 0; style < 8; style++) {
        int scale = 1 + style / 4;
        const TksTheme *theme = tks_theme_get(style & 1, style & 2);
        TksColour colour;
        TksArea row;

        paint(&scene, theme, scale);
        row = area_of(&scene, "event/", &colour);
        g_assert_cmpuint(count_pixels(scene.cr, between(row, 995, 1000), colour), >=,
                         4 * scale * scale);
        g_assert_cmpuint(count_pixels(scene.cr, between(row, 105, 995), colour), ==, 0);
        row = area_of(&scene, "spans/", &colour);
        colour = tks_theme_colour(theme, tks_event_colour(scene.recording, 0));
        g_assert_cmpuint(count_pixels(scene.cr, between(row, 995, 1000), colour), >=,
                         2 * scale * scale);
        row = area_of(&scene, "pair/", &colour);
        row.height /= 3;
        g_assert_cmpuint(count_pixels(scene.cr, between(row, 76, 80), theme->warning), >=,
                         4 * scale * scale);
        g_assert_cmpuint(count_pixels(scene.cr, between(row, 0, 70), theme->warning), ==, 0);
    }
}

static void test_cpu_shows_its_share(void)
{
    g_autoptr(GString) trace = g_string_new("# tracer: nop\n");
    g_auto(Scene) scene = {0};
    TksColour colour;
    TksArea row;
    g_auto(TksHit) hit = {0};

    for (int i = 0; i < 40000; i++)
        g_string_append_printf(
            trace,
            " t-%d [000] d..3 1.%06d: sched_switch: prev_comm=t prev_pid=%d prev_prio=120 "
            "prev_state=S ==> next_comm=t next_pid=%d next_prio=120\n",
            i % 2, i / 2 * 20 + i % 2 * 5, i % 2, !(i % 2));
    scene = scene_of(trace->str, NULL, NULL);
    row = area_of(&scene, "cpu/0", &colour);
    colour = tks_theme_colour(scene.painter->theme, 1);
    g_assert_cmpfloat_with_epsilon(
        count_pixels(scene.cr, row, colour) / (row.width * (row.height - 13)), 0.25, 0.04);
    tks_timeline_hit(&scene.timeline, scene.painter, row.x + 500, tks_area_middle(row), &hit);
    tks_assert_matches(hit.title, "^CPU 0 · 2[45]\\.\\d% busy$");
    show(&scene, (TksRange){1000000000, 1000100000});
    assert_hit(&scene, row.x + 225, tks_area_middle(row), TKS_HIT_SPANS, "t-1 · 5.000 µs");
    assert_hit(&scene, row.x + 330, tks_area_middle(row), TKS_HIT_TRACK, NULL);
}

static void test_missing_values_break_the_line(void)
{
    g_auto(Scene) scene = scene_of(
        "time_s,event,value\n1,cycles,5\n2,cycles,NaN\n3,cycles,9\n4,cycles,9\n", NULL, NULL);
    TksColour colour;
    TksArea row = area_of(&scene, "counter/", &colour);

    g_assert_cmpuint(count_pixels(scene.cr, between(row, 10, 320), colour), ==, 2 * 310);
    g_assert_cmpuint(count_pixels(scene.cr, between(row, 340, 660), colour), ==, 0);
    g_assert_cmpuint(count_pixels(scene.cr, between(row, 680, 990), colour), ==, 2 * 310);
    assert_hit(&scene, row.x + 200, row.y + 9, TKS_HIT_VALUES, "cycles · 5");
    assert_hit(&scene, row.x + 500, row.y + 9, TKS_HIT_VALUES, "cycles · missing");
}

static void test_amounts_do_not_hold(void)
{
    g_auto(Scene) scene =
        scene_of("     1.000000000,5,,cycles,1,100.00,,\n     2.000000000,7,,cycles,1,100.00,,\n"
                 "     3.000000000,9,,cycles,1,100.00,,\n",
                 NULL, NULL);
    TksColour colour;
    TksArea row = area_of(&scene, "counter/", &colour);

    g_assert_cmpuint(count_pixels(scene.cr, between(row, 10, 480), colour), ==, 0);
    g_assert_cmpuint(count_pixels(scene.cr, between(row, 480, 520), colour), >, 0);
    assert_hit(&scene, row.x + 500, row.y + 9, TKS_HIT_VALUES, "cycles · 7");
}

static void test_gaps_are_hatched_at_every_zoom(void)
{
    g_auto(Scene) scene = scene_of(
        "# tracer: nop\n t-1 [000] .... 1.000000: a: x=1\n t-1 [000] .... 500.000000: b: x=1\n"
        "CPU:0 [LOST 212 EVENTS]\n t-1 [000] .... 500.000001: b: x=1\n t-1 [000] .... 999.000000: "
        "a: x=1\n",
        NULL, NULL);
    const TksRange views[] = {tks_timeline_bounds(scene.recording->catalog),
                              {500000000400, 500000000401}};

    for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
        TksColour colour;
        TksArea row = between(area_of(&scene, "event/ftrace:a", &colour), 498, 502);

        show(&scene, views[i]);
        g_assert_cmpuint(count_pixels(scene.cr, row, scene.painter->theme->background), <,
                         row.height * 3);
        assert_hit(&scene, row.x + 2, row.y + 9, TKS_HIT_GAP, "Missing data · 212 lost on CPU 0");
    }
}

static void test_every_mark_leads_somewhere(void)
{
    g_auto(Scene) scene =
        scene_of("cycles,event,lane\n0,a,x\n10,b,x\n1500,a,x\n1750,b,x\n4000,a,x\n4001,a,x\n",
                 "clock = 1MHz", "start = a\nend = b");
    TksMarker marker = {1100, "<b>here</b>\n"};
    TksColour colour;
    TksArea pair = area_of(&scene, "pair/", &colour);
    TksArea event = area_of(&scene, "event/:a", &colour);
    g_auto(TksHit) hit = {0};

    scene.timeline.markers = &marker;
    scene.timeline.n_markers = 1;
    scene.timeline.has_selection = TRUE;
    scene.timeline.selection = (TksRange){1300, 1900};
    show(&scene, (TksRange){1000, 2000});
    assert_hit(&scene, event.x + 501, event.y + 9, TKS_HIT_RECORDS, "a");
    assert_hit(&scene, event.x - 9, event.y + 9, TKS_HIT_BEFORE, "1 record before the view");
    assert_hit(&scene, WIDTH - 9, event.y + 9, TKS_HIT_AFTER, "2 records after the view");
    assert_hit(&scene, 40, event.y + 9, TKS_HIT_HEADER, "a");
    assert_hit(&scene, 40, event.y - 9, TKS_HIT_GROUP, NULL);
    assert_hit(&scene, event.x + 302, event.y + 9, TKS_HIT_SELECTION_START, NULL);
    assert_hit(&scene, event.x + 105, TKS_OVERVIEW_HEIGHT + 9, TKS_HIT_MARKER, "<b>here</b>\\n");
    assert_hit(&scene, event.x + 700, TKS_OVERVIEW_HEIGHT + 9, TKS_HIT_RULER, "0.001700 s");
    assert_hit(&scene, event.x + 380, 9, TKS_HIT_HANDLE, NULL);
    assert_hit(&scene, event.x + 800, 9, TKS_HIT_OVERVIEW, NULL);
    tks_timeline_hit(&scene.timeline, scene.painter, pair.x + 700, pair.y + 8, &hit);
    g_assert_cmpint(hit.kind, ==, TKS_HIT_INTERVALS);
    tks_assert_matches(hit.title, "250 µs \\(250 cycles\\)$");
    g_assert_true(hit.range.from == 1500 && hit.range.to == 1501);
}

static void test_old_frame_follows_the_view(void)
{
    g_auto(Scene) scene =
        scene_of("cycles,event,duration\n0,a,\n250,b,\n600,s,200\n999,a,\n", NULL, "span = s");
    const TksRange views[] = {
        {G_MININT64, G_MAXINT64}, {G_MAXINT64, (TksWide)G_MAXINT64 + 1}, {700, 701}, {200, 300}};
    TksColour colour;
    TksArea row;

    tks_track_list_reveal(scene.tracks, "event/:b");
    show(&scene, (TksRange){0, 1000});
    for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
        scene.timeline.view = tks_viewport_of(views[i]);
        paint(&scene, scene.painter->theme, 1);
        g_assert_cmpint(cairo_status(scene.cr), ==, CAIRO_STATUS_SUCCESS);
    }
    row = area_of(&scene, "event/:b", &colour);
    g_assert_cmpuint(count_pixels(scene.cr, between(row, 500, 502), colour), >, 0);
    g_assert_cmpuint(count_pixels(scene.cr, between(row, 0, 499), colour), ==, 0);
}

static void test_pinned_rows_stay_put(void)
{
    g_autoptr(GString) table = g_string_new("cycles,event\n");
    g_auto(Scene) scene = {0};
    TksColour colour;
    TksArea row;

    for (int i = 0; i < 100; i++)
        g_string_append_printf(table, "%d,e%d\n", i, i);
    scene = scene_of(table->str, NULL, NULL);
    tks_track_list_set_flag(scene.tracks, "event/:e7", TKS_FLAG_PINNED, TRUE);
    row = area_of(&scene, "event/:e7", &colour);
    scene.timeline.scroll = 1000;
    show(&scene, (TksRange){0, 100});
    g_assert_cmpuint(count_pixels(scene.cr, row, colour), ==, 2 * (row.height - 8));
    assert_hit(&scene, row.x + 71, row.y + 9, TKS_HIT_RECORDS, "e7");
    assert_hit(&scene, 40, tks_area_bottom(row) + 9, TKS_HIT_HEADER, "e42");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/timeline/one-among-many-is-visible", test_one_among_many_is_visible);
    g_test_add_func("/timeline/cpu-shows-its-share", test_cpu_shows_its_share);
    g_test_add_func("/timeline/missing-values-break-the-line", test_missing_values_break_the_line);
    g_test_add_func("/timeline/amounts-do-not-hold", test_amounts_do_not_hold);
    g_test_add_func("/timeline/gaps-are-hatched-at-every-zoom",
                    test_gaps_are_hatched_at_every_zoom);
    g_test_add_func("/timeline/every-mark-leads-somewhere", test_every_mark_leads_somewhere);
    g_test_add_func("/timeline/old-frame-follows-the-view", test_old_frame_follows_the_view);
    g_test_add_func("/timeline/pinned-rows-stay-put", test_pinned_rows_stay_put);
    return g_test_run();
}
