#include "app/tabs/chart-view.h"

#include <math.h>

#include "app/core/helpers.h"
#include "app/dialogs/plot-job.h"
#include "app/document/navigation.h"
#include "app/document/view.h"

#define DRAG_THRESHOLD 4

struct _TksChartView {
    AdwBin parent;
    GtkWidget *chart_canvas;
    GtkToggleButton *over_time_button;
    GtkToggleButton *tail_button;

    TksDocument *document;
    TksPainter *painter;
    TksWorker worker;
    TksChartRequest request; /* owns its latency and its name */
    TksChart *chart;         /* nullable */
    gboolean has_moved;
};

G_DEFINE_FINAL_TYPE(TksChartView, tks_chart_view, ADW_TYPE_BIN)

TksPlotKind tks_chart_view_kind(TksChartView *self)
{
    return gtk_toggle_button_get_active(self->over_time_button) ? TKS_PLOT_OVER_TIME
           : gtk_toggle_button_get_active(self->tail_button)    ? TKS_PLOT_TAIL
                                                                : TKS_PLOT_HISTOGRAM;
}

const TksChartRequest *tks_chart_view_request(TksChartView *self)
{
    return &self->request;
}

typedef struct {
    TksPlotKind kind;
    TksChartRequest request;
    double width;
    TksChart *chart;
} Charting;

static gboolean compute_chart(gpointer data, const TksJob *job, GError **error)
{
    Charting *charting = data;

    charting->chart =
        tks_chart_new(charting->kind, &charting->request, charting->width, job, error);
    return charting->chart != NULL;
}

static void take_chart(gpointer owner, gpointer data, const GError *error)
{
    TksChartView *self = owner;

    if (error)
        tks_toast(self, error->message);
    g_clear_pointer(&self->chart, tks_chart_unref);
    self->chart = g_steal_pointer(&((Charting *)data)->chart);
    gtk_widget_queue_draw(self->chart_canvas);
}

static void clear_charting(gpointer data)
{
    Charting *charting = data;

    tks_chart_request_clear(&charting->request);
    g_clear_pointer(&charting->chart, tks_chart_unref);
}

static void request_chart(TksChartView *self)
{
    static const TksWork work = {compute_chart, take_chart, .clear = clear_charting};
    Charting *charting;

    if (!self->request.latency) {
        tks_worker_cancel(&self->worker);
        g_clear_pointer(&self->chart, tks_chart_unref);
        gtk_widget_queue_draw(self->chart_canvas);
        return;
    }
    charting = g_new0(Charting, 1);
    charting->kind = tks_chart_view_kind(self);
    charting->request = tks_chart_request_copy(&self->request);
    charting->width = MAX(gtk_widget_get_width(self->chart_canvas), 200);
    tks_worker_follow(&self->worker, &work, self, charting);
}

void tks_chart_view_show(TksChartView *self, TksLatency *latency, const char *name)
{
    TksChartRequest old = self->request;
    TksChartRequest request = old;

    request.latency = latency;
    request.name = name;
    if (latency)
        request.colour = tks_document_pair_colour(self->document, latency->plan->rule->name);
    self->request = tks_chart_request_copy(&request);
    tks_chart_request_clear(&old);
    request_chart(self);
}

static void draw(GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
    TksChartView *self = data;
    const TksDocument *document = self->document;

    tks_screen_painter_update(self->painter, canvas, document->show_ticks);
    if (self->chart)
        tks_chart_paint(self->chart, self->painter, cr, width, height,
                        document->has_marked ? &document->marked.lengths : NULL);
}

static gboolean hit_point(TksChartView *self, double x, double y, TksChartHit *hit)
{
    return self->chart &&
           tks_chart_hit(self->chart, self->painter, gtk_widget_get_width(self->chart_canvas),
                         gtk_widget_get_height(self->chart_canvas), x, y, hit);
}

static gboolean on_tooltip(TksChartView *self, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
    g_auto(TksChartHit) hit = {0};

    return !by_key && hit_point(self, x, y, &hit) &&
           tks_tooltip_fill(tooltip, hit.title, hit.detail);
}

/* NULL marks nothing. */
static void mark(TksChartView *self, const TksLengthRange *lengths)
{
    tks_document_mark(self->document,
                      lengths ? &(TksSubset){*lengths, self->request.latency->group} : NULL);
}

static void on_drag_update(TksChartView *self, double dx, double dy, GtkGestureDrag *gesture)
{
    g_auto(TksChartHit) hit = {0};
    gboolean has_bars;
    double x;

    if (!(self->has_moved |= fabs(dx) >= DRAG_THRESHOLD) || !self->chart)
        return;
    gtk_gesture_drag_get_start_point(gesture, &x, NULL);
    has_bars =
        tks_chart_hit_bars(self->chart, self->painter, gtk_widget_get_width(self->chart_canvas),
                           gtk_widget_get_height(self->chart_canvas), x, x + dx, &hit);
    mark(self, has_bars ? &hit.lengths : NULL);
}

static void on_drag_end(TksChartView *self, double dx, double dy, GtkGestureDrag *gesture)
{
    g_auto(TksChartHit) hit = {0};
    double x, y;

    if (self->has_moved) {
        self->has_moved = FALSE;
        return;
    }
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    if (!hit_point(self, x, y, &hit) || hit.count == 0)
        mark(self, NULL);
    else if (tks_chart_view_kind(self) == TKS_PLOT_OVER_TIME)
        tks_document_go_to_worst(self->document, self->request.latency->intervals,
                                 self->request.latency->group, hit.range);
    else
        mark(self, &hit.lengths);
}

static void on_document_changed(TksChartView *self, TksChange changes)
{
    if (changes & TKS_CHANGE_CAUSES) {
        tks_cause_marks_clear(&self->request.causes);
        self->request.causes = tks_cause_marks_copy(self->document->causes);
        request_chart(self);
    }
    if (changes & (TKS_CHANGE_MARKED | TKS_CHANGE_UNITS))
        gtk_widget_queue_draw(self->chart_canvas);
}

static void set_scale(GSimpleAction *action, GVariant *state, gpointer data)
{
    TksChartView *self = data;
    const char *name = g_variant_get_string(state, NULL);
    TksScale *scale = g_str_equal(g_action_get_name(G_ACTION(action)), "count-scale")
                          ? &self->request.count_scale
                          : &self->request.length_scale;

    *scale = g_str_equal(name, "linear")        ? TKS_SCALE_LINEAR
             : g_str_equal(name, "logarithmic") ? TKS_SCALE_LOGARITHMIC
                                                : TKS_SCALE_AUTOMATIC;
    g_simple_action_set_state(action, state);
    request_chart(self);
}

void tks_chart_view_bind(TksChartView *self, TksDocument *document)
{
    static const GActionEntry entries[] = {
        {"length-scale", .parameter_type = "s", .state = "'automatic'", .change_state = set_scale},
        {"count-scale", .parameter_type = "s", .state = "'automatic'", .change_state = set_scale},
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    GtkGesture *drag = tks_add_controller(self->chart_canvas, gtk_gesture_drag_new());

    self->document = g_object_ref(document);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "chart", G_ACTION_GROUP(actions));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->chart_canvas), draw, self, NULL);
    tks_connect(drag, "drag-update", on_drag_update, self);
    tks_connect(drag, "drag-end", on_drag_end, self);
    tks_connect(self->chart_canvas, "resize", request_chart, self);
    tks_connect(self->chart_canvas, "query-tooltip", on_tooltip, self);
    tks_connect(self->over_time_button, "toggled", request_chart, self);
    tks_connect(self->tail_button, "toggled", request_chart, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_chart_view_dispose(GObject *object)
{
    TksChartView *self = TKS_CHART_VIEW(object);

    tks_worker_cancel(&self->worker);
    tks_chart_request_clear(&self->request);
    g_clear_pointer(&self->chart, tks_chart_unref);
    g_clear_pointer(&self->painter, tks_painter_free);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_chart_view_parent_class)->dispose(object);
}

static void tks_chart_view_class_init(TksChartViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_chart_view_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("chart-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksChartView, chart_canvas);
    gtk_widget_class_bind_template_child(widget_class, TksChartView, over_time_button);
    gtk_widget_class_bind_template_child(widget_class, TksChartView, tail_button);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "doc.copy-chart",
                                        NULL);
}

static void tks_chart_view_init(TksChartView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->painter = tks_screen_painter_new(self->chart_canvas);
}
