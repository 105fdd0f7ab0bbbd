/* A finished figure on white, with its title: for a file, a preview, the clipboard or a page. It is
 * computed on a worker and never changes, so any thread may draw it. */
#pragma once

#include "model/calls/call-tree.h"
#include "plot/chart/chart.h"
#include "plot/timeline/timeline.h"

/* In logical pixels. A PNG has as many pixels, and a PDF as many points. */
#define TKS_PLOT_MIN_WIDTH 320
#define TKS_PLOT_MIN_HEIGHT 200
#define TKS_PLOT_MAX_SIZE 8000

/* Everything is borrowed only for the call. */
typedef struct {
    TksPlotKind kind;
    const char *title;   /* NULL for one that says what it shows; "" for none */
    const char *caption; /* nullable: a sentence under the title */
    int width;           /* each 0 for what suits the content */
    int height;
    gboolean show_ticks;

    /* A timeline. Tracks that do not fit the height are left out, and the figure says how many. */
    const TksTrackList *tracks;
    TksRange range; /* an edge as in TKS_RANGE_ALL is the recording's own */
    const TksMarker *markers;
    guint n_markers;
    TksTrail *trail; /* nullable */
    TksCauseMarks causes;

    /* An interval's path. It takes the markers too. */
    const TksExplanation *explanation;

    /* A flame graph. */
    TksCallTree *calls;
    guint32 focus; /* the node that fills the width */

    /* The other kinds: a panel for each. */
    const TksChartRequest *charts;
    guint n_charts;
} TksPlotRequest;

typedef struct TksPlot TksPlot;

/* Fails if the size is beyond the limits, or too small for the panels. */
TksPlot *tks_plot_new(const TksPlotRequest *request, const TksJob *job, GError **error);
void tks_plot_unref(TksPlot *plot);

int tks_plot_width(const TksPlot *plot);
int tks_plot_height(const TksPlot *plot);

/* As paths, at the origin and under the current transformation. */
void tks_plot_draw(const TksPlot *plot, cairo_t *cr);

/* An image surface in CAIRO_FORMAT_ARGB32, with `scale` pixels to a logical one. */
cairo_surface_t *tks_plot_render(const TksPlot *plot, double scale);

/* Fails unless `path` ends in .svg, .pdf or .png. */
gboolean tks_plot_check_path(const char *path, GError **error);

/* Whole or not at all, in the format that the name calls for. */
gboolean tks_plot_save(const TksPlot *plot, const char *path, gboolean replace, GError **error);

/* "timeline", "histogram", "over-time", "tail", "flame" or "why". */
gboolean tks_plot_kind_parse(const char *text, TksPlotKind *kind, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPlot, tks_plot_unref)
