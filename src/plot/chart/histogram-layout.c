#include "plot/chart/histogram-layout.h"

#include "base/error.h"
#include "plot/draw/band.h"

enum {
    MAX_VALUE_WIDTH = 36,
    CUT_SLOTS = 3, /* what a cut takes, and the longest stretch that is not cut */
    LABEL_HEIGHT = 14,
};

/* A length that has a place on a cut axis. */
typedef struct {
    TksLength length;
    double slot;
    gboolean follows_cut;
} Stop;

static double height_of(const TksChart *chart, const TksBar *bar, guint run)
{
    return (double)bar->counts[run] /
           (tks_chart_compares(chart) ? (double)MAX(chart->runs[run].count, 1) : 1);
}

void tks_histogram_heights(const TksChart *chart, double *lowest, double *highest)
{
    *lowest = G_MAXDOUBLE;
    *highest = 0;
    for (guint i = 0; i < chart->bars->len * TKS_N_RUNS; i++) {
        double height =
            height_of(chart, &g_array_index(chart->bars, TksBar, i / TKS_N_RUNS), i % TKS_N_RUNS);

        *lowest = height > 0 ? MIN(*lowest, height) : *lowest;
        *highest = MAX(*highest, height);
    }
}

static void add_stop(GArray *stops, TksLength length, TksLength step)
{
    Stop stop = {.length = length};

    if (stops->len > 0) {
        const Stop *last = &g_array_index(stops, Stop, stops->len - 1);
        double slots = (double)(length - last->length) / (double)step;

        stop.slot = last->slot + MIN(slots, CUT_SLOTS);
        stop.follows_cut = slots > CUT_SLOTS;
    }
    g_array_append_val(stops, stop);
}

static void cut_axis(TksHistogramLayout *layout)
{
    const TksChart *chart = layout->view->chart;
    gboolean limit_is_due = chart->limit.exists;

    layout->stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    for (guint i = 0; i < chart->bars->len; i++) {
        TksLength length = g_array_index(chart->bars, TksBar, i).lengths.min;

        if (limit_is_due && chart->limit.length < length)
            add_stop(layout->stops, chart->limit.length, chart->step);
        limit_is_due &= chart->limit.length > length;
        add_stop(layout->stops, length, chart->step);
    }
    if (limit_is_due)
        add_stop(layout->stops, chart->limit.length, chart->step);
    layout->lengths =
        (TksAxis){.min = -1.5,
                  .max = g_array_index(layout->stops, Stop, layout->stops->len - 1).slot + 1.5,
                  .from = layout->inner.x,
                  .to = tks_area_right(layout->inner)};
}

void tks_histogram_layout_init(TksHistogramLayout *layout, const TksChartView *view)
{
    const TksChart *chart = view->chart;
    TksLength min = g_array_index(chart->bars, TksBar, 0).lengths.min;
    TksLength max = g_array_index(chart->bars, TksBar, chart->bars->len - 1).lengths.max;
    long double half = MAX(chart->step, 1) / 2.0L;
    double lowest, highest;

    *layout = (TksHistogramLayout){.view = view, .inner = tks_chart_inner(view)};
    tks_histogram_heights(chart, &lowest, &highest);
    layout->heights = (TksAxis){
        0,
        highest,
        chart->has_logarithmic_counts,
        0,
        tks_area_bottom(layout->inner),
        layout->inner.y + MIN(chart->step > 0 ? LABEL_HEIGHT : 4, layout->inner.height / 2)};
    if (chart->has_logarithmic_counts)
        layout->heights.min = (tks_chart_compares(chart) ? lowest : 1) / 2;
    layout->height_ticks = (tks_chart_compares(chart) ? tks_axis_share_ticks
                                                      : tks_axis_count_ticks)(&layout->heights, 32);
    tks_chart_make_room(view, &layout->inner, layout->height_ticks);
    if (chart->is_cut)
        cut_axis(layout);
    else
        layout->lengths = tks_chart_length_axis(chart, min - half, max + half, layout->inner.x,
                                                tks_area_right(layout->inner));
}

void tks_histogram_layout_clear(TksHistogramLayout *layout)
{
    g_clear_pointer(&layout->height_ticks, g_array_unref);
    g_clear_pointer(&layout->stops, g_array_unref);
}

double tks_histogram_place(const TksHistogramLayout *layout, TksLength length)
{
    guint i = 0;

    if (!layout->stops)
        return tks_axis_place(&layout->lengths, length);
    while (i + 1 < layout->stops->len && g_array_index(layout->stops, Stop, i).length < length)
        i++;
    return tks_axis_place(&layout->lengths, g_array_index(layout->stops, Stop, i).slot);
}

TksArea tks_histogram_box(const TksHistogramLayout *layout, guint bar, guint run)
{
    const TksChart *chart = layout->view->chart;
    const TksBar *counted = &g_array_index(chart->bars, TksBar, bar);
    const TksAxis *axis = &layout->lengths;
    double bottom = tks_area_bottom(layout->inner);
    double height = bottom - tks_axis_place(&layout->heights, height_of(chart, counted, run));
    double middle, width;

    if (chart->step > 0) {
        width = (axis->to - axis->from) *
                (double)((chart->is_cut ? 1 : chart->step) / (axis->max - axis->min));
        width = MIN(0.85 * width, MAX_VALUE_WIDTH);
        middle = tks_histogram_place(layout, counted->lengths.min);
    } else {
        double x0 = tks_axis_place(axis, counted->lengths.min - 0.5L);

        width = tks_axis_place(axis, counted->lengths.max + 0.5L) - x0;
        middle = x0 + width / 2;
        width -= width > 4 ? 1 : 0;
    }
    width = MAX(width, TKS_MIN_MARK);
    height = counted->counts[run] > 0 ? MAX(height, TKS_MIN_MARK + 1) : 0;
    return (TksArea){middle - width / 2, bottom - height, width, height};
}

/* With enough decimals to tell neighbours apart. */
static GArray *value_ticks(const TksHistogramLayout *layout, const char **symbol)
{
    const TksChart *chart = layout->view->chart;
    TksUnit unit = tks_unit_choose(&layout->view->clock, chart->lengths.max);
    GArray *ticks = tks_axis_ticks_new();
    long double finest = MIN(chart->step / unit.ticks, 0.1L);
    int decimals = unit.counts_ticks ? 0 : (int)CLAMP(ceill(-log10l(finest)), 0, 12);

    *symbol = unit.symbol;
    for (guint i = 0; i < chart->bars->len; i++) {
        TksLength length = g_array_index(chart->bars, TksBar, i).lengths.min;
        TksAxisTick tick = {tks_histogram_place(layout, length),
                            tks_format_decimal(length / unit.ticks, decimals)};

        g_array_append_val(ticks, tick);
    }
    return ticks;
}

static void draw_cuts(const TksHistogramLayout *layout)
{
    TksPainter *painter = layout->view->painter;
    double y = round(tks_area_bottom(layout->inner)) + 0.5;

    for (guint i = 0; i < layout->stops->len; i++) {
        const Stop *stop = &g_array_index(layout->stops, Stop, i);
        double x = tks_axis_place(&layout->lengths, stop->slot - CUT_SLOTS / 2.0);

        if (!stop->follows_cut)
            continue;
        tks_draw_fill(painter, (TksArea){x - 2, y - 2, 4, 4}, painter->theme->background, 1);
        for (int side = -2; side <= 2; side += 4) {
            cairo_move_to(painter->cr, x + side - 2, y + 4);
            cairo_rel_line_to(painter->cr, 4, -8);
        }
        tks_draw_set_colour(painter, painter->theme->dim_text, 1);
        cairo_set_line_width(painter->cr, 1);
        cairo_stroke(painter->cr);
    }
}

void tks_histogram_draw_axes(const TksHistogramLayout *layout)
{
    const TksChartView *view = layout->view;
    const TksChart *chart = view->chart;
    const char *symbol;
    g_autoptr(GArray) ticks =
        chart->is_cut || (chart->step > 0 && chart->bars->len <= 4)
            ? value_ticks(layout, &symbol)
            : tks_axis_length_ticks(&layout->lengths, &view->clock,
                                    tks_chart_length_spacing(view, &layout->lengths), &symbol);
    const char *note = chart->is_cut                    ? _("axis cut")
                       : chart->has_logarithmic_lengths ? _("logarithmic")
                                                        : NULL;

    tks_chart_draw_axes(
        view, layout->inner, (TksAxisText){ticks, _("Latency"), symbol, note},
        (TksAxisText){layout->height_ticks,
                      tks_chart_compares(chart) ? _("Share of intervals") : _("Intervals"), NULL,
                      chart->has_logarithmic_counts ? _("logarithmic") : NULL});
    if (chart->is_cut)
        draw_cuts(layout);
}
