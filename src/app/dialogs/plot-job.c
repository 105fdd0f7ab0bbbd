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
    return copy;
}

void tks_chart_request_clear(TksChartRequest *request)
{
    g_clear_pointer(&request->latency, tks_latency_unref);
    g_clear_pointer(&request->base, tks_latency_unref);
    g_free((char *)g_steal_pointer(&request->name));
    g_free((char *)g_steal_pointer(&request->base_name));
}

static TksPlotOrder *new_order(const TksDocument *document, TksPlotKind kind)
{
    TksPlotOrder *order = g_new0(TksPlotOrder, 1);

    order->request.kind = kind;
    order->request.show_ticks = document->show_ticks;
    order->largest_picture = TKS_PLOT_MAX_SIZE;
    return order;
}

TksPlotOrder *tks_plot_order_new_timeline(const TksDocument *document, const char *const *track_ids)
{
    TksPlotOrder *order = new_order(document, TKS_PLOT_TIMELINE);

    order->tracks = tks_track_list_copy(document->tracks, track_ids);
    order->markers = g_array_copy(document->markers);
    order->marker_names = g_string_chunk_new(256);
    for (guint i = 0; i < order->markers->len; i++) {
        TksMarker *marker = &g_array_index(order->markers, TksMarker, i);

        marker->name = g_string_chunk_insert(order->marker_names, marker->name);
    }
    order->request.tracks = order->tracks;
    order->request.range = tks_viewport_range(document->view);
    order->request.markers = &g_array_index(order->markers, TksMarker, 0);
    order->request.n_markers = order->markers->len;
    return order;
}

TksPlotOrder *tks_plot_order_new_chart(const TksDocument *document, TksPlotKind kind,
                                       const TksChartRequest *chart)
{
    TksPlotOrder *order = new_order(document, kind);

    order->chart = tks_chart_request_copy(chart);
    order->request.charts = &order->chart;
    order->request.n_charts = 1;
    return order;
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

gboolean tks_plot_order_run(gpointer data, const TksJob *job, GError **error)
{
    TksPlotOrder *order = data;
    g_autoptr(TksPlot) plot = NULL;
    double largest_scale;

    order->request.title = order->title;
    if (!(plot = tks_plot_new(&order->request, job, error)))
        return FALSE;
    order->width = tks_plot_width(plot);
    order->height = tks_plot_height(plot);
    if (order->path)
        return tks_plot_save(plot, order->path, order->replace, error);
    largest_scale = (double)order->largest_picture / MAX(order->width, order->height);
    order->picture = take_surface(tks_plot_render(plot, MIN(PICTURE_SCALE, largest_scale)));
    return TRUE;
}

void tks_plot_order_clear(gpointer data)
{
    TksPlotOrder *order = data;

    g_free(order->title);
    g_free(order->path);
    g_clear_object(&order->picture);
    g_clear_pointer(&order->tracks, tks_track_list_free);
    g_clear_pointer(&order->markers, g_array_unref);
    g_clear_pointer(&order->marker_names, g_string_chunk_free);
    tks_chart_request_clear(&order->chart);
}

static void put_on_clipboard(gpointer widget, gpointer data, const GError *error)
{
    if (!error)
        gdk_clipboard_set_texture(gtk_widget_get_clipboard(widget),
                                  ((TksPlotOrder *)data)->picture);
    tks_toast(widget, error ? error->message : _("Image copied"));
}

void tks_plot_order_copy_to_clipboard(TksPlotOrder *order, TksWorker *worker, gpointer widget)
{
    static const TksWork work = {tks_plot_order_run, put_on_clipboard,
                                 .clear = tks_plot_order_clear};

    tks_worker_restart(worker, &work, widget, order);
}
