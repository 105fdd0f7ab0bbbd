/* The share of intervals that take at least each length, on a logarithmic axis down to one. */
#include "model/latency/tail.h"
#include "base/error.h"
#include "plot/chart/contents.h"
#include "plot/draw/labels.h"

enum {
    N_STEPS = 300,
    N_DOTS = 10, /* this many of the worst get a dot each */
};

typedef struct {
    TksArea inner;
    TksAxis lengths;
    TksAxis shares;
} Layout;

static gboolean compute(TksChart *chart, const TksChartRequest *request, double width,
                        const TksJob *job, GError **error)
{
    for (guint run = 0; run < TKS_N_RUNS; run++)
        if (!(chart->tails[run] = tks_tail_of(&chart->runs[run], N_STEPS, job, error)))
            return FALSE;
    return TRUE;
}

/* Returns the ticks of the shares. */
static GArray *lay_out(const TksChartView *view, Layout *layout)
{
    const TksChart *chart = view->chart;
    guint64 count = MAX(MAX(chart->runs[0].count, chart->runs[1].count), 2);
    GArray *ticks;

    layout->inner = tks_chart_inner(view);
    layout->shares =
        (TksAxis){0.5L / count, 1, TRUE, 0, tks_area_bottom(layout->inner), layout->inner.y + 4};
    ticks = tks_axis_share_ticks(&layout->shares, 32);
    tks_chart_make_room(view, &layout->inner, ticks);
    layout->lengths = tks_chart_length_axis(chart, chart->lengths.min, chart->lengths.max,
                                            layout->inner.x, tks_area_right(layout->inner));
    return ticks;
}

static double share_y(const Layout *layout, guint64 count, const TksSample *run)
{
    return tks_axis_place(&layout->shares, (long double)count / run->count);
}

static void draw_curve(const TksChartView *view, const Layout *layout, guint run)
{
    const TksChart *chart = view->chart;
    const TksSample *sample = &chart->runs[run];
    const GArray *points = chart->tails[run];
    TksColour colour = run == 0 ? tks_chart_colour(view) : view->painter->theme->text;
    cairo_t *cr = view->painter->cr;

    if (points->len == 0)
        return;
    cairo_move_to(cr, layout->inner.x, layout->shares.to);
    for (guint i = 0; i < points->len; i++) {
        const TksTailPoint *point = &g_array_index(points, TksTailPoint, i);
        double x = tks_axis_place(&layout->lengths, point->length);

        cairo_line_to(cr, x, share_y(layout, point->at_least, sample));
        cairo_line_to(cr, x, share_y(layout, point->longer, sample));
    }
    tks_draw_set_colour(view->painter, colour, 1);
    cairo_set_line_width(cr, run == 0 ? 2 : 1);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(cr);
    for (guint i = points->len - MIN(points->len, N_DOTS); i < points->len; i++) {
        const TksTailPoint *point = &g_array_index(points, TksTailPoint, i);
        gboolean is_over = run == 0 && tks_limit_is_passed(&chart->limit, point->length);

        if (point->longer >= N_DOTS)
            continue;

        tks_draw_dot(view->painter, tks_axis_place(&layout->lengths, point->length),
                     share_y(layout, point->at_least, sample), run == 0 ? 3 : 2,
                     is_over ? view->painter->theme->warning : colour);
    }
}

static double place_length(gconstpointer axis, TksLength length)
{
    return tks_axis_place(axis, length);
}

static void paint(const TksChartView *view, const TksLengthRange *marked)
{
    Layout layout;
    g_autoptr(GArray) share_ticks = lay_out(view, &layout);
    const char *symbol;
    g_autoptr(GArray) length_ticks = tks_axis_length_ticks(
        &layout.lengths, &view->clock, tks_chart_length_spacing(view, &layout.lengths), &symbol);

    tks_chart_draw_axes(view, layout.inner,
                        (TksAxisText){length_ticks, _("Latency"), symbol,
                                      layout.lengths.is_logarithmic ? _("logarithmic") : NULL},
                        (TksAxisText){share_ticks, _("Intervals at least this long"), NULL, NULL});
    if (marked) {
        double x0 = MAX(tks_axis_place(&layout.lengths, marked->min) - 2, layout.inner.x);
        double x1 =
            MIN(tks_axis_place(&layout.lengths, marked->max) + 2, tks_area_right(layout.inner));

        tks_draw_fill(view->painter, (TksArea){x0, layout.inner.y, x1 - x0, layout.inner.height},
                      view->painter->theme->mark, 0.15);
    }
    tks_chart_draw_landmarks(view, layout.inner, place_length, &layout.lengths);
    draw_curve(view, &layout, 0);
    draw_curve(view, &layout, 1);
}

static gboolean hit_point(const TksChartView *view, double x, double y, TksChartHit *hit)
{
    const TksChart *chart = view->chart;
    const TksTailPoint *nearest = NULL;
    double least = 24;
    Layout layout;
    g_autofree char *length = NULL;
    g_autofree char *count = NULL;
    g_autofree char *share = NULL;

    g_array_unref(lay_out(view, &layout));
    for (guint i = 0; i < chart->tails[0]->len; i++) {
        const TksTailPoint *point = &g_array_index(chart->tails[0], TksTailPoint, i);
        double distance = hypot(tks_axis_place(&layout.lengths, point->length) - x,
                                (share_y(&layout, point->at_least, &chart->runs[0]) - y) / 16);

        if (distance < least) {
            least = distance;
            nearest = point;
        }
    }
    if (!nearest)
        return FALSE;
    length = tks_label_length(&view->clock, nearest->length);
    count = tks_label_intervals(nearest->at_least);
    share = tks_label_share((double)nearest->at_least / (double)chart->runs[0].count);
    hit->count = nearest->at_least;
    hit->lengths = (TksLengthRange){nearest->length, chart->latencies[0]->statistics.max};
    hit->title = g_strdup_printf(_("At least %s"), length);
    hit->detail = g_strdup_printf("%s · %s", count, share);
    return TRUE;
}

const TksChartPainter tks_tail_chart = {compute, paint, hit_point};
