/* The inside of a chart, and what each kind implements. */
#pragma once

#include "model/latency/histogram.h"
#include "model/timeline/length-limit.h"
#include "model/timeline/over-time.h"
#include "plot/chart/chart.h"
#include "plot/draw/axis.h"
#include "plot/draw/draw.h"

typedef struct {
    guint64 by_colour[TKS_N_CAUSE_COLOURS];
} TksCauseCounts;

struct TksChart {
    TksPlotKind kind;
    TksLatency *latencies[TKS_N_RUNS]; /* the second is nullable */
    char *names[TKS_N_RUNS];           /* printable */
    TksSample runs[TKS_N_RUNS];
    TksLengthRange lengths; /* of both runs */
    guint colour;
    TksLimit limit;
    gboolean has_logarithmic_lengths;
    TksLength shift; /* of a logarithmic axis */

    /* A histogram. */
    GArray *bars;
    TksLength step;  /* with a bar for each value: what divides their differences; else 0 */
    gboolean is_cut; /* long empty stretches are left out of its axis */
    gboolean has_logarithmic_counts;
    GArray *bar_causes; /* nullable: for each bar, TksCauseCounts */

    TksCauseMarks causes;
    TksCauseSeries cause_series; /* over time */
    GArray *tails[TKS_N_RUNS];
    TksOverTime *over_time;
};

/* A chart at one size. */
typedef struct {
    const TksChart *chart;
    TksPainter *painter;
    TksClock clock;
    TksArea bounds;
} TksChartView;

/* None of these is called for a chart with no intervals. */
typedef struct {
    gboolean (*compute)(TksChart *chart, const TksChartRequest *request, double width,
                        const TksJob *job, GError **error);
    void (*paint)(const TksChartView *view, const TksLengthRange *marked);
    gboolean (*hit)(const TksChartView *view, double x, double y, TksChartHit *hit);
} TksChartPainter;

extern const TksChartPainter tks_histogram_chart, tks_over_time_chart, tks_tail_chart;

gboolean tks_histogram_hit_bars(const TksChartView *view, double x0, double x1, TksChartHit *hit);

static inline gboolean tks_chart_compares(const TksChart *chart)
{
    return chart->latencies[1] != NULL;
}

static inline TksColour tks_chart_colour(const TksChartView *view)
{
    return tks_theme_colour(view->painter->theme, view->chart->colour);
}

/* The area within the axes, with only its height settled; the upright axis's ticks settle the
 * rest. */
TksArea tks_chart_inner(const TksChartView *view);
void tks_chart_make_room(const TksChartView *view, TksArea *inner, const GArray *upright_ticks);

/* Whether the budget is near enough to the data to belong on the axis. */
gboolean tks_chart_shows_limit(const TksChart *chart);

/* Over those lengths and the budget, with a margin. */
TksAxis tks_chart_length_axis(const TksChart *chart, long double min, long double max, double from,
                              double to);

/* The least distance between the labels of a level axis of lengths. */
double tks_chart_length_spacing(const TksChartView *view, const TksAxis *axis);

typedef struct {
    const GArray *ticks;
    const char *name;
    const char *symbol; /* these two are nullable */
    const char *note;
} TksAxisText;

/* The grid, both axes with their labels, the number of intervals, and the key to two runs. */
void tks_chart_draw_axes(const TksChartView *view, TksArea inner, TksAxisText level,
                         TksAxisText upright);

/* The key to the causes' colours, down from the top right of `inner`. */
void tks_chart_draw_cause_key(const TksChartView *view, TksArea inner);

/* Upright lines at p50, p99 and the budget; `place` gives a length's x. */
void tks_chart_draw_landmarks(const TksChartView *view, TksArea inner,
                              double (*place)(gconstpointer data, TksLength length),
                              gconstpointer data);
