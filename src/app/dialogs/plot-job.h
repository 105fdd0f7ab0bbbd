/* A figure to be made on a worker, for a preview, the clipboard or a file. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"
#include "plot/figure/plot.h"
#include "plot/flame/flame.h"

/* A copy that owns its latencies, names and causes. */
TksChartRequest tks_chart_request_copy(const TksChartRequest *request);
void tks_chart_request_clear(TksChartRequest *request);

typedef struct {
    TksPlotRequest request; /* set its size and range as need be */
    char *title;            /* nullable */
    char *path;             /* nullable: where to save it, instead of making a picture */
    gboolean replace;
    int largest_picture; /* in pixels either way */

    GdkTexture *picture;
    int width; /* what the figure came to */
    int height;

    /* Private. */
    TksTrackList *tracks;
    GArray *markers;
    GStringChunk *marker_names;
    TksChartRequest chart;
} TksPlotJob;

TksPlotJob *tks_plot_job_new_timeline(const TksDocument *document, const char *const *track_ids);
TksPlotJob *tks_plot_job_new_why(const TksDocument *document, TksTrail *path);
TksPlotJob *tks_plot_job_new_chart(const TksDocument *document, TksPlotKind kind,
                                   const TksChartRequest *chart);
TksPlotJob *tks_plot_job_new_flame(const TksDocument *document, const TksFlame *flame);

/* The parts of a TksWork. */
gboolean tks_plot_job_run(gpointer data, const TksJob *job, GError **error);
void tks_plot_job_clear(gpointer data);

/* Takes the order. `widget` owns the worker, and reports the result. */
void tks_plot_job_copy_to_clipboard(TksPlotJob *plot_job, TksWorker *worker, gpointer widget);
