/* The inside of a plot: a title above a timeline, a flame graph or panels of charts. */
#pragma once

#include "plot/draw/draw.h"
#include "plot/figure/plot.h"

#define TKS_PLOT_MARGIN 14

typedef struct TksTimelineFigure TksTimelineFigure;
typedef struct TksFlameFigure TksFlameFigure;
typedef struct TksPanels TksPanels;

/* A small figure is drawn as a larger one, shrunk by `zoom`. */
typedef struct {
    int width; /* each 0 until it is settled */
    int height;
    double zoom;
    double top; /* what the title takes, before shrinking */
} TksPage;

struct TksPlot {
    TksPage page;
    gboolean show_ticks;
    char *title; /* printable; empty for none */
    char *subtitle;
    char *caption;               /* nullable */
    TksTimelineFigure *timeline; /* one of these */
    TksFlameFigure *flame;
    TksPanels *panels;
};

/* Each settles the page. */
TksTimelineFigure *tks_timeline_figure_new(const TksPlotRequest *request, TksRange range,
                                           TksPage *page, const TksJob *job, GError **error);
TksFlameFigure *tks_flame_figure_new(const TksPlotRequest *request, TksPage *page);
TksPanels *tks_panels_new(const TksPlotRequest *request, TksPage *page, const TksJob *job,
                          GError **error);

void tks_timeline_figure_free(TksTimelineFigure *figure);
void tks_flame_figure_free(TksFlameFigure *figure);
void tks_panels_free(TksPanels *panels);

/* From the origin, which is below the title. */
void tks_timeline_figure_draw(const TksTimelineFigure *figure, TksPainter *painter);
void tks_flame_figure_draw(const TksFlameFigure *figure, TksPainter *painter);
void tks_panels_draw(const TksPanels *panels, TksPainter *painter);

TksPlot *tks_why_plot_new(const TksPlotRequest *request, const TksJob *job, GError **error);

/* Moves the origin by about that much, keeping it on a device pixel. */
void tks_figure_translate(TksPainter *painter, double x, double y);
