/* A histogram, latency over time or tail curve of one pair. It is computed on a worker, never
 * changes, and can be painted at any size. */
#pragma once

#include "model/latency/latency.h"
#include "model/latency/length-range.h"
#include "plot/draw/painter.h"

typedef enum {
    TKS_PLOT_TIMELINE, /* not a chart */
    TKS_PLOT_HISTOGRAM,
    TKS_PLOT_OVER_TIME,
    TKS_PLOT_TAIL,
    TKS_PLOT_FLAME, /* nor are these two */
    TKS_PLOT_WHY,
    TKS_N_PLOT_KINDS,
} TksPlotKind;

typedef enum {
    TKS_SCALE_AUTOMATIC, /* logarithmic where a linear axis would hide most of the data */
    TKS_SCALE_LINEAR,
    TKS_SCALE_LOGARITHMIC,
} TksScale;

typedef struct {
    TksLatency *latency;
    TksLatency *base; /* nullable: an earlier run, laid over a histogram or a tail curve */
    const char *name; /* these two are nullable: what the legend calls the two runs */
    const char *base_name;
    guint colour; /* the pair's number */
    TksScale length_scale;
    TksScale count_scale; /* of a histogram */
    TksCauseMarks causes; /* they count only if they are of `latency` */
} TksChartRequest;

typedef struct TksChart TksChart;

/* `width` is about what it will be painted at, and decides how fine it is. */
TksChart *tks_chart_new(TksPlotKind kind, const TksChartRequest *request, double width,
                        const TksJob *job, GError **error);
void tks_chart_unref(TksChart *chart);

/* `marked` is nullable: the lengths that the user dragged over. */
void tks_chart_paint(const TksChart *chart, TksPainter *painter, cairo_t *cr, double width,
                     double height, const TksLengthRange *marked);

/* A click leads to the worst interval that starts in `range`, or marks `lengths`. */
typedef struct {
    guint64 count; /* of the intervals there */
    TksLengthRange lengths;
    TksRange range; /* narrower than the latency's own only over time */
    char *title;    /* these two make a tooltip: plain text, not markup */
    char *detail;
} TksChartHit;

/* FALSE if nothing is there. Clear `hit` afterwards in either case. */
gboolean tks_chart_hit(const TksChart *chart, TksPainter *painter, double width, double height,
                       double x, double y, TksChartHit *hit);

/* The histogram's bars that a drag between two x, in either order, touches. FALSE if none. */
gboolean tks_chart_hit_bars(const TksChart *chart, TksPainter *painter, double width, double height,
                            double x0, double x1, TksChartHit *hit);
void tks_chart_hit_clear(TksChartHit *hit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksChart, tks_chart_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksChartHit, tks_chart_hit_clear)
