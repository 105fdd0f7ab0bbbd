#include "base/error.h"

#include "plot/chart/contents.h"

/* Lengths go on a logarithmic axis when the worst is this many times the usual. */
#define LINEAR_LENGTH_RATIO 25

static const TksChartPainter *painter_of(const TksChart *chart)
{
    if (chart->kind == TKS_PLOT_OVER_TIME)
        return &tks_over_time_chart;
    return chart->kind == TKS_PLOT_TAIL ? &tks_tail_chart : &tks_histogram_chart;
}

static gboolean is_empty(const TksChart *chart)
{
    return chart->runs[0].count == 0 && chart->runs[1].count == 0;
}

static void add_run(TksChart *chart, guint run, TksLatency *latency, const char *name)
{
    const TksLatency *first = run == 0 ? latency : chart->latencies[0];

    chart->runs[run] = tks_sample_of(latency, &first->plan->recording->clock);
    if (!latency)
        return;
    chart->latencies[run] = tks_latency_ref(latency);
    chart->names[run] = tks_text_printable(name);
    if (latency->statistics.count > 0) {
        TksLength min = tks_sample_convert(&chart->runs[run], latency->statistics.tally.min);
        TksLength max = tks_sample_convert(&chart->runs[run], latency->statistics.max);

        chart->lengths =
            (TksLengthRange){MIN(chart->lengths.min, min), MAX(chart->lengths.max, max)};
    }
}

/* Puts a length of 0 just beside the shortest other one, rather than many decades away. */
static gboolean choose_shift(TksChart *chart, GError **error)
{
    TksLength shortest = MAX(chart->lengths.max, 1);

    for (guint run = 0; chart->lengths.min == 0 && run < TKS_N_RUNS; run++) {
        const TksSample *sample = &chart->runs[run];
        TksLength length = shortest;
        guint64 zeros;

        if (!tks_sample_count_up_to(sample, 0, &zeros, error) ||
            (zeros < sample->count && !tks_sample_select(sample, zeros + 1, &length, error)))
            return FALSE;
        shortest = MIN(shortest, length);
    }
    chart->shift = chart->lengths.min == 0 ? shortest : 1;
    return TRUE;
}

TksChart *tks_chart_new(TksPlotKind kind, const TksChartRequest *request, double width,
                        const TksJob *job, GError **error)
{
    g_autoptr(TksChart) chart = g_atomic_rc_box_new0(TksChart);
    TksLatency *base = kind == TKS_PLOT_OVER_TIME ? NULL : request->base;
    const TksStatistics *figures = &request->latency->statistics;
    const char *name = base ? _("new") : request->latency->plan->rule->name;

    chart->kind = kind;
    chart->colour = request->colour;
    if (!base && request->causes.classes && request->causes.classes->latency == request->latency)
        chart->causes = tks_cause_marks_copy(request->causes);
    chart->lengths = (TksLengthRange){G_MAXUINT64, 0};
    chart->limit = tks_limit_of(request->latency->plan);
    add_run(chart, 0, request->latency, base && request->name ? request->name : name);
    add_run(chart, 1, base, request->base_name ? request->base_name : _("base"));
    chart->has_logarithmic_lengths =
        request->length_scale == TKS_SCALE_AUTOMATIC
            ? figures->count > 0 && chart->lengths.max / LINEAR_LENGTH_RATIO > figures->p50
            : request->length_scale == TKS_SCALE_LOGARITHMIC;
    if (!is_empty(chart) && !(choose_shift(chart, error) &&
                              painter_of(chart)->compute(chart, request, width, job, error)))
        return NULL;
    return g_steal_pointer(&chart);
}

static void clear(gpointer data)
{
    TksChart *chart = data;

    for (guint run = 0; run < TKS_N_RUNS; run++) {
        g_clear_pointer(&chart->latencies[run], tks_latency_unref);
        g_clear_pointer(&chart->tails[run], g_array_unref);
        g_free(chart->names[run]);
    }
    g_clear_pointer(&chart->bars, g_array_unref);
    g_clear_pointer(&chart->bar_causes, g_array_unref);
    tks_cause_marks_clear(&chart->causes);
    tks_cause_series_clear(&chart->cause_series);
    g_clear_pointer(&chart->over_time, tks_over_time_free);
}

void tks_chart_unref(TksChart *chart)
{
    g_atomic_rc_box_release_full(chart, clear);
}

static TksChartView view_of(const TksChart *chart, TksPainter *painter, double width, double height)
{
    return (TksChartView){chart,
                          painter,
                          tks_painter_clock(painter, chart->latencies[0]->plan->recording),
                          {0, 0, width, height}};
}

void tks_chart_paint(const TksChart *chart, TksPainter *painter, cairo_t *cr, double width,
                     double height, const TksLengthRange *marked)
{
    TksChartView view = view_of(chart, painter, width, height);

    painter->cr = cr;
    tks_draw_clip(painter, view.bounds);
    tks_draw_fill(painter, view.bounds, painter->theme->background, 1);
    if (is_empty(chart))
        tks_draw_text(painter, _("No interval starts in this range."), width / 2, height / 2,
                      (TksPen){TKS_FONT_NORMAL, painter->theme->dim_text, 0.5, width});
    else
        painter_of(chart)->paint(&view, marked);
    cairo_restore(cr);
}

gboolean tks_chart_hit(const TksChart *chart, TksPainter *painter, double width, double height,
                       double x, double y, TksChartHit *hit)
{
    TksChartView view = view_of(chart, painter, width, height);

    *hit = (TksChartHit){.range = chart->latencies[0]->range};
    return !is_empty(chart) && painter_of(chart)->hit(&view, x, y, hit);
}

gboolean tks_chart_hit_bars(const TksChart *chart, TksPainter *painter, double width, double height,
                            double x0, double x1, TksChartHit *hit)
{
    TksChartView view = view_of(chart, painter, width, height);

    *hit = (TksChartHit){.range = chart->latencies[0]->range};
    return chart->bars && tks_histogram_hit_bars(&view, MIN(x0, x1), MAX(x0, x1), hit);
}

void tks_chart_hit_clear(TksChartHit *hit)
{
    g_clear_pointer(&hit->title, g_free);
    g_clear_pointer(&hit->detail, g_free);
}
