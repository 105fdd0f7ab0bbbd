#include "base/error.h"
#include "plot/chart/contents.h"
#include "plot/draw/latencies.h"
#include "plot/draw/time-axis.h"

typedef struct {
    TksBand band;
    TksLatencies latencies;
    const char *symbol;
} Layout;

static gboolean compute(TksChart *chart, const TksChartRequest *request, double width,
                        const TksJob *job, GError **error)
{
    chart->over_time = tks_over_time_new(request->latency, (guint)MAX(width - 60, 16), job, error);
    if (chart->over_time)
        tks_cause_series_init(&chart->cause_series, &chart->causes, &chart->over_time->grid,
                              chart->over_time->range);
    return chart->over_time != NULL;
}

/* Returns the ticks of the lengths. A linear axis starts at 0, so that heights can be compared. */
static GArray *lay_out(const TksChartView *view, Layout *layout)
{
    const TksChart *chart = view->chart;
    TksArea inner = tks_chart_inner(view);
    TksAxis axis = tks_chart_length_axis(chart, chart->lengths.min, chart->lengths.max,
                                         tks_area_bottom(inner), inner.y + 4);
    GArray *ticks;

    if (!axis.is_logarithmic) {
        axis.min = 0;
        axis.max = tks_round_length_up(&view->clock, axis.max);
    }
    ticks = tks_axis_length_ticks(&axis, &view->clock, 32, &layout->symbol);
    tks_chart_make_room(view, &inner, ticks);
    layout->band = tks_band_of(view->painter, chart->latencies[0]->plan->recording, inner,
                               tks_viewport_of(chart->over_time->range), &chart->over_time->grid);
    layout->latencies =
        (TksLatencies){chart->over_time->series, NULL,         axis,
                       tks_chart_colour(view),   chart->limit, &chart->cause_series};
    return ticks;
}

static void draw_limit(const TksChartView *view, const Layout *layout)
{
    TksPainter *painter = view->painter;
    TksArea inner = layout->band.area;
    gboolean is_shown = tks_chart_shows_limit(view->chart);
    g_autofree char *limit = tks_label_limit(&view->clock, &view->chart->limit);
    g_autofree char *label = g_strconcat(limit, is_shown ? NULL : " ↑", NULL);
    double y = tks_axis_place(&layout->latencies.axis, view->chart->limit.length);
    double x = tks_area_right(inner);

    x -= tks_draw_text(painter, label, x, 11,
                       (TksPen){TKS_FONT_SMALL, painter->theme->warning, 1, inner.width / 2});
    if (is_shown) {
        tks_draw_dashes(painter, x - 27, 11, x - 6, 11, painter->theme->warning);
        tks_draw_dashes(painter, inner.x, y, tks_area_right(inner), y, painter->theme->warning);
    }
}

static void paint(const TksChartView *view, const TksLengthRange *marked)
{
    Layout layout;
    g_autoptr(GArray) length_ticks = lay_out(view, &layout);
    const TksAxis *lengths = &layout.latencies.axis;
    TksArea inner = layout.band.area;
    g_auto(TksTimeAxis) times = {0};
    g_autofree char *name = NULL;

    tks_time_axis_init(&times, layout.band.view, &view->clock, inner.width);
    for (guint i = 0; i < times.ticks->len; i++)
        g_array_index(times.ticks, TksAxisTick, i).place += inner.x;
    name = times.offset ? g_strdup_printf(_("Start: %s time shown"), times.offset)
                        : g_strdup(_("Start"));
    tks_chart_draw_axes(
        view, inner,
        (TksAxisText){times.ticks, name, times.symbol,
                      layout.band.recording->catalog->is_end_to_end ? _("laid end to end") : NULL},
        (TksAxisText){length_ticks, _("Latency"), layout.symbol,
                      lengths->is_logarithmic ? _("logarithmic") : NULL});
    tks_band_draw_gaps(&layout.band, view->chart->over_time->gaps,
                       (TksGapOwner){TKS_NONE, TKS_NONE, TKS_NONE}, TRUE);
    tks_latencies_draw(&layout.band, &layout.latencies);
    tks_chart_draw_cause_key(view, (TksArea){inner.x, tks_area_middle(inner) - 20, inner.width, 0});
    if (marked) {
        double y0 = MAX(tks_axis_place(lengths, marked->max) - 2, inner.y);
        double y1 = MIN(tks_axis_place(lengths, marked->min) + 2, tks_area_bottom(inner));

        tks_draw_fill(view->painter, (TksArea){inner.x, y0, inner.width, y1 - y0},
                      view->painter->theme->mark, 0.15);
    }
    if (view->chart->limit.exists)
        draw_limit(view, &layout);
}

static gboolean hit_intervals(const TksChartView *view, double x, double y, TksChartHit *hit)
{
    Layout layout;
    const TksCell *cell;
    guint bin;

    g_array_unref(lay_out(view, &layout));
    if ((bin = tks_latencies_find(&layout.band, &layout.latencies, x, y)) == TKS_NONE)
        return FALSE;
    cell = &layout.latencies.series->cells[bin];
    hit->count = cell->count;
    hit->lengths = (TksLengthRange){(TksLength)cell->min, (TksLength)cell->max};
    hit->range = tks_latencies_describe(&layout.band, &layout.latencies, bin, view->chart->names[0],
                                        &hit->title, &hit->detail);
    return TRUE;
}

const TksChartPainter tks_over_time_chart = {compute, paint, hit_intervals};
