#include "app/dialogs/plot-job.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"

#define PICTURE_SCALE 2.0

TksChartRequest tks_chart_request_copy(const TksChartRequest *request)
{
    TksChartRequest copy = *request;

    copy.latency = request->latency ? tks_latency_ref(request->latency) : NULL;
    copy.base = request->base ? tks_latency_ref(request->base) : NULL;
    copy.name = g_strdup(request->name);
    copy.base_name = g_strdup(request->base_name);
    copy.causes = tks_cause_marks_copy(request->causes);
    return copy;
}

void tks_chart_request_clear(TksChartRequest *request)
{
    g_clear_pointer(&request->latency, tks_latency_unref);
    g_clear_pointer(&request->base, tks_latency_unref);
    tks_cause_marks_clear(&request->causes);
    g_free((char *)g_steal_pointer(&request->name));
    g_free((char *)g_steal_pointer(&request->base_name));
}

static TksPlotJob *new_order(const TksDocument *document, TksPlotKind kind)
{
    TksPlotJob *plot_job = g_new0(TksPlotJob, 1);

    plot_job->request.kind = kind;
    plot_job->request.show_ticks = document->show_ticks;
    plot_job->largest_picture = TKS_PLOT_MAX_SIZE;
    return plot_job;
}

TksPlotJob *tks_plot_job_new_timeline(const TksDocument *document, const char *const *track_ids)
{
    TksPlotJob *plot_job = new_order(document, TKS_PLOT_TIMELINE);

    plot_job->tracks = tks_track_list_copy(document->tracks, track_ids);
    plot_job->markers = g_array_copy(document->markers);
    plot_job->marker_names = g_string_chunk_new(256);
    for (guint i = 0; i < plot_job->markers->len; i++) {
        TksMarker *marker = &g_array_index(plot_job->markers, TksMarker, i);

        marker->name = g_string_chunk_insert(plot_job->marker_names, marker->name);
    }
    plot_job->request.tracks = plot_job->tracks;
    plot_job->request.trail = document->trail ? tks_trail_ref(document->trail) : NULL;
    plot_job->request.causes = tks_cause_marks_copy(document->causes);
    plot_job->request.range = tks_viewport_range(document->view.viewport);
    plot_job->request.markers = &g_array_index(plot_job->markers, TksMarker, 0);
    plot_job->request.n_markers = plot_job->markers->len;
    return plot_job;
}

TksPlotJob *tks_plot_job_new_why(const TksDocument *document, TksTrail *path)
{
    TksPlotJob *plot_job = tks_plot_job_new_timeline(document, (const char *const[]){NULL});

    plot_job->request.kind = TKS_PLOT_WHY;
    g_clear_pointer(&plot_job->request.trail, tks_trail_unref);
    plot_job->request.trail = tks_trail_ref(path);
    return plot_job;
}

TksPlotJob *tks_plot_job_new_chart(const TksDocument *document, TksPlotKind kind,
                                   const TksChartRequest *chart)
{
    TksPlotJob *plot_job = new_order(document, kind);

    plot_job->chart = tks_chart_request_copy(chart);
    plot_job->request.charts = &plot_job->chart;
    plot_job->request.n_charts = 1;
    return plot_job;
}

TksPlotJob *tks_plot_job_new_flame(const TksDocument *document, const TksFlame *flame)
{
    TksPlotJob *plot_job = new_order(document, TKS_PLOT_FLAME);

    plot_job->request.calls = tks_call_tree_ref(flame->tree);
    plot_job->request.focus = flame->focus;
    return plot_job;
}

static GdkTexture *take_surface(cairo_surface_t *surface)
{
    int height = cairo_image_surface_get_height(surface);
    gsize stride = cairo_image_surface_get_stride(surface);
    g_autoptr(GBytes) pixels =
        g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * height,
                                   (GDestroyNotify)cairo_surface_destroy, surface);

    return gdk_memory_texture_new(cairo_image_surface_get_width(surface), height,
                                  GDK_MEMORY_DEFAULT, pixels, stride);
}

static TksPlot *make_plot(TksPlotRequest request, const TksJob *job, GError **error)
{
    g_autoptr(TksExplanation) explanation = NULL;

    if (request.kind == TKS_PLOT_WHY) {
        TksClock clock = request.trail->latency->plan->recording->clock;

        if (request.show_ticks)
            clock.ticks = 0;
        request.explanation = explanation = tks_explanation_new(
            request.trail->latency, &request.trail->interval, &clock, job, error);
        if (!explanation)
            return NULL;
    }
    return tks_plot_new(&request, job, error);
}

gboolean tks_plot_job_run(gpointer data, const TksJob *job, GError **error)
{
    TksPlotJob *plot_job = data;
    g_autoptr(TksPlot) plot = NULL;
    double largest_scale;

    plot_job->request.title = plot_job->title;
    if (!(plot = make_plot(plot_job->request, job, error)))
        return FALSE;
    plot_job->width = tks_plot_width(plot);
    plot_job->height = tks_plot_height(plot);
    if (plot_job->path)
        return tks_plot_save(plot, plot_job->path, plot_job->replace, error);
    largest_scale = (double)plot_job->largest_picture / MAX(plot_job->width, plot_job->height);
    plot_job->picture = take_surface(tks_plot_render(plot, MIN(PICTURE_SCALE, largest_scale)));
    return TRUE;
}

void tks_plot_job_clear(gpointer data)
{
    TksPlotJob *plot_job = data;

    g_free(plot_job->title);
    g_free(plot_job->path);
    g_clear_object(&plot_job->picture);
    g_clear_pointer(&plot_job->tracks, tks_track_list_free);
    g_clear_pointer(&plot_job->markers, g_array_unref);
    g_clear_pointer(&plot_job->marker_names, g_string_chunk_free);
    g_clear_pointer(&plot_job->request.calls, tks_call_tree_unref);
    g_clear_pointer(&plot_job->request.trail, tks_trail_unref);
    tks_cause_marks_clear(&plot_job->request.causes);
    tks_chart_request_clear(&plot_job->chart);
}

static void put_on_clipboard(gpointer widget, gpointer data, const GError *error)
{
    if (!error)
        gdk_clipboard_set_texture(gtk_widget_get_clipboard(widget), ((TksPlotJob *)data)->picture);
    tks_toast(widget, error ? error->message : _("Image copied"));
}

void tks_plot_job_copy_to_clipboard(TksPlotJob *plot_job, TksWorker *worker, gpointer widget)
{
    static const TksWork work = {tks_plot_job_run, put_on_clipboard, .clear = tks_plot_job_clear};

    tks_worker_restart(worker, &work, widget, plot_job);
}
