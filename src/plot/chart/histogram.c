#include "base/error.h"
#include "plot/chart/contents.h"
#include "plot/chart/histogram-layout.h"
#include "plot/draw/band.h"
#include "plot/draw/labels.h"

enum {
    BAR_PITCH = 7,   /* pixels to each bar, at least */
    VALUE_PITCH = 4, /* the same where each value has a bar */
    CUT_PITCH = 16,  /* and where the axis is cut to make that possible */
    MAX_BARS = 160,
    LINEAR_COUNT_RATIO = 60, /* beyond this, the lowest bar would be a sliver beside the highest */
};

static TksLength common_step(const GArray *bars)
{
    TksLength step = 0;

    for (guint i = 1; i < bars->len; i++) {
        TksLength other =
            g_array_index(bars, TksBar, i).lengths.min - g_array_index(bars, TksBar, 0).lengths.min;

        while (other != 0) {
            TksLength rest = step % other;

            step = other;
            other = rest;
        }
    }
    return MAX(step, 1);
}

/* Keeps a bar for each value where they fit side by side, or else where values repeat, as
 * cycle-exact ones do, and cutting the axis is allowed. */
static gboolean keep_values(TksChart *chart, TksScale scale, double width)
{
    TksLength step = common_step(chart->bars);
    TksLength max = tks_chart_shows_limit(chart) ? MAX(chart->lengths.max, chart->limit.length)
                                                 : chart->lengths.max;
    gboolean repeat =
        2 * (guint64)chart->bars->len <= MAX(chart->runs[0].count, chart->runs[1].count);
    gboolean fit = (double)(max - chart->lengths.min) / (double)step * VALUE_PITCH <= width;

    if (chart->bars->len == 0 || scale == TKS_SCALE_LOGARITHMIC ||
        !(fit || (repeat && scale == TKS_SCALE_AUTOMATIC && chart->bars->len * CUT_PITCH <= width)))
        return FALSE;
    chart->step = step;
    chart->is_cut = !fit;
    chart->has_logarithmic_lengths = FALSE;
    return TRUE;
}

static int compare_with_bar(const void *length, const void *bar)
{
    const TksLengthRange *lengths = &((const TksBar *)bar)->lengths;

    return (*(const TksLength *)length > lengths->max) -
           (*(const TksLength *)length < lengths->min);
}

static void count_causes(TksChart *chart)
{
    const GArray *all = chart->causes.classes->slow;
    const TksBar *bars = (const TksBar *)chart->bars->data;

    chart->bar_causes =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(TksCauseCounts)), chart->bars->len);
    for (guint i = 0; i < all->len; i++) {
        const TksClassed *slow = &g_array_index(all, TksClassed, i);
        guint32 colour = tks_cause_marks_colour(&chart->causes, slow->class);
        const TksBar *bar =
            bsearch(&slow->interval.length, bars, chart->bars->len, sizeof *bars, compare_with_bar);

        if (bar && colour != TKS_NONE)
            g_array_index(chart->bar_causes, TksCauseCounts, bar - bars).by_colour[colour]++;
    }
}

static gboolean compute(TksChart *chart, const TksChartRequest *request, double width,
                        const TksJob *job, GError **error)
{
    double room = MAX(width - 60, 60);
    TksHistogramRequest counting = {{chart->runs[0], chart->runs[1]},
                                    chart->lengths,
                                    chart->has_logarithmic_lengths,
                                    chart->shift,
                                    chart->limit.exists,
                                    chart->limit.length,
                                    (guint)MIN(room / BAR_PITCH, MAX_BARS),
                                    request->latency->plan->recording->catalog->resolution};
    double lowest, highest;

    if (!(chart->bars = tks_histogram_list(&counting, job, error)))
        return FALSE;
    if (!keep_values(chart, request->length_scale, room)) {
        double total = (double)MAX(chart->runs[0].count, chart->runs[1].count);

        g_array_unref(chart->bars);
        counting.max_bars = (guint)MIN(counting.max_bars, 24 + 4 * sqrt(total));
        if (!(chart->bars = tks_histogram_bin(&counting, job, error)))
            return FALSE;
    }
    if (chart->causes.classes)
        count_causes(chart);
    tks_histogram_heights(chart, &lowest, &highest);
    chart->has_logarithmic_counts = request->count_scale == TKS_SCALE_AUTOMATIC
                                        ? highest > LINEAR_COUNT_RATIO * lowest
                                        : request->count_scale == TKS_SCALE_LOGARITHMIC;
    return TRUE;
}

static TksColour colour_of(const TksChartView *view, const TksBar *bar,
                           const TksLengthRange *marked)
{
    const TksChart *chart = view->chart;
    TksColour colour = tks_limit_is_passed(&chart->limit, bar->lengths.min)
                           ? view->painter->theme->warning
                           : tks_chart_colour(view);

    if (!marked && tks_cause_marks_choose(&chart->causes))
        return tks_colour_tint(view->painter, colour, 0.45);
    if (!marked)
        return tks_chart_compares(chart) ? tks_colour_tint(view->painter, colour, 0.7) : colour;
    return bar->lengths.max >= marked->min && bar->lengths.min <= marked->max
               ? view->painter->theme->mark
               : tks_colour_tint(view->painter, colour, 0.45);
}

/* Each cause takes its share of the bar, from the top, whatever the scale. */
static void add_causes(const TksChartView *view, guint bar, TksArea box)
{
    const TksCauseCounts *counts = &g_array_index(view->chart->bar_causes, TksCauseCounts, bar);
    double count = (double)g_array_index(view->chart->bars, TksBar, bar).counts[0];
    double y = box.y;

    for (guint colour = 0; colour < TKS_N_CAUSE_COLOURS; colour++) {
        double bottom =
            MIN(y + MAX(box.height * (double)counts->by_colour[colour] / count, TKS_MIN_MARK),
                tks_area_bottom(box));

        if (counts->by_colour[colour] == 0)
            continue;
        tks_bars_add(view->painter, box.x, y, tks_area_right(box), bottom,
                     view->painter->theme->causes[colour]);
        y = bottom;
    }
}

/* The earlier run is an outline, so that both can be read where they overlap. */
static void outline_base(const TksChartView *view, const TksHistogramLayout *layout)
{
    const GArray *bars = view->chart->bars;
    const TksBar *bar = (const TksBar *)bars->data;
    gboolean is_joined = FALSE;
    cairo_t *cr = view->painter->cr;
    double bottom = tks_area_bottom(layout->inner);

    for (guint i = 0; i < bars->len; i++) {
        TksArea box = tks_histogram_box(layout, i, 1);
        double left = round(box.x) - 0.5;
        double right = round(tks_area_right(box)) + 0.5;
        gboolean joins_next = view->chart->step == 0 && i + 1 < bars->len &&
                              bar[i + 1].counts[1] > 0 &&
                              bar[i + 1].lengths.min == bar[i].lengths.max + 1;

        if (box.height == 0)
            continue;
        if (!is_joined)
            cairo_move_to(cr, left, bottom);
        if (joins_next)
            right = round(tks_histogram_box(layout, i + 1, 1).x) - 0.5;
        cairo_line_to(cr, left, round(box.y) + 0.5);
        cairo_line_to(cr, right, round(box.y) + 0.5);
        if (!joins_next)
            cairo_line_to(cr, right, bottom);
        is_joined = joins_next;
    }
    tks_draw_set_colour(view->painter, view->painter->theme->text, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

/* Only if every bar has room for its own. */
static void label_counts(const TksChartView *view, const TksHistogramLayout *layout)
{
    const GArray *bars = view->chart->bars;
    TksPainter *painter = view->painter;

    for (guint pass = 0; pass < 2; pass++) {
        double free_from = 0;

        for (guint i = 0; i < bars->len; i++) {
            g_autofree char *label = tks_format_count(g_array_index(bars, TksBar, i).counts[0]);
            TksArea box = tks_histogram_box(layout, i, 0);
            double width = tks_text_measure(painter, label, TKS_FONT_TINY);
            TksArea patch = {box.x + (box.width - width) / 2 - 1, box.y - 13, width + 2, 12};

            if (patch.x < free_from)
                return;
            free_from = tks_area_right(patch);
            if (pass == 0)
                continue;
            tks_draw_fill(painter, patch, painter->theme->background, 1);
            tks_draw_text(painter, label, patch.x + 1, tks_area_middle(patch),
                          (TksPen){.font = TKS_FONT_TINY, .colour = painter->theme->text});
        }
    }
}

static double place_length(gconstpointer layout, TksLength length)
{
    return tks_histogram_place(layout, length);
}

static void paint(const TksChartView *view, const TksLengthRange *marked)
{
    const TksChart *chart = view->chart;
    g_auto(TksHistogramLayout) layout = {0};

    tks_histogram_layout_init(&layout, view);
    tks_histogram_draw_axes(&layout);
    for (guint i = 0; i < chart->bars->len; i++) {
        TksArea box = tks_histogram_box(&layout, i, 0);

        if (box.height > 0)
            tks_bars_add(view->painter, box.x, box.y, tks_area_right(box), tks_area_bottom(box),
                         colour_of(view, &g_array_index(chart->bars, TksBar, i), marked));
    }
    tks_bars_next_layer(view->painter);
    for (guint i = 0; !marked && chart->bar_causes && i < chart->bars->len; i++)
        add_causes(view, i, tks_histogram_box(&layout, i, 0));
    tks_bars_flush(view->painter, view->bounds);
    if (tks_chart_compares(chart))
        outline_base(view, &layout);
    tks_chart_draw_landmarks(view, layout.inner, place_length, &layout);
    tks_chart_draw_cause_key(view, layout.inner);
    if (chart->step > 0 && !tks_chart_compares(chart))
        label_counts(view, &layout);
}

static void describe(const TksChartView *view, const TksBar *all, TksChartHit *hit)
{
    const TksChart *chart = view->chart;
    GString *lines = g_string_new(NULL);

    hit->count = all->counts[0];
    hit->lengths = all->lengths;
    hit->title = tks_label_lengths(&view->clock, all->lengths.min, all->lengths.max);
    for (guint run = 0; run < TKS_N_RUNS && chart->latencies[run]; run++) {
        g_autofree char *count = tks_label_intervals(all->counts[run]);
        g_autofree char *share =
            tks_label_share((double)all->counts[run] / (double)MAX(chart->runs[run].count, 1));

        if (tks_chart_compares(chart))
            g_string_append_printf(lines, "%s%s: ", run > 0 ? "\n" : "", chart->names[run]);
        g_string_append_printf(lines, "%s · %s", count, share);
    }
    hit->detail = g_string_free(lines, FALSE);
}

gboolean tks_histogram_hit_bars(const TksChartView *view, double x0, double x1, TksChartHit *hit)
{
    const GArray *bars = view->chart->bars;
    g_auto(TksHistogramLayout) layout = {0};
    TksBar all = {.lengths = {G_MAXUINT64, 0}};

    tks_histogram_layout_init(&layout, view);
    for (guint i = 0; i < bars->len; i++) {
        const TksBar *bar = &g_array_index(bars, TksBar, i);
        TksArea box = tks_histogram_box(&layout, i, 0);

        if (box.x > x1 || tks_area_right(box) < x0)
            continue;
        all.lengths = (TksLengthRange){MIN(all.lengths.min, bar->lengths.min), bar->lengths.max};
        all.counts[0] += bar->counts[0];
        all.counts[1] += bar->counts[1];
    }
    if (all.lengths.min > all.lengths.max)
        return FALSE;
    describe(view, &all, hit);
    return TRUE;
}

static gboolean hit_bar(const TksChartView *view, double x, double y, TksChartHit *hit)
{
    const GArray *bars = view->chart->bars;
    g_auto(TksHistogramLayout) layout = {0};
    const TksBar *nearest = NULL;
    double least = TKS_REACH;

    tks_histogram_layout_init(&layout, view);
    for (guint i = 0; i < bars->len; i++) {
        TksArea box = tks_histogram_box(&layout, i, 0);
        double distance = MAX(box.x - x, x - tks_area_right(box));

        if (distance < least) {
            least = distance;
            nearest = &g_array_index(bars, TksBar, i);
        }
    }
    if (nearest)
        describe(view, nearest, hit);
    return nearest != NULL;
}

const TksChartPainter tks_histogram_chart = {compute, paint, hit_bar};
