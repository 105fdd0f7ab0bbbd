#include "app/calls/flame-view.h"

#include "app/core/helpers.h"

#define LEGEND_HEIGHT 20

struct _TksFlameView {
    AdwBin parent;
    GtkWidget *flame_canvas;
    GtkWidget *scrollbar;
    GtkAdjustment *scroll;

    TksPainter *painter;
    TksCallTree *tree; /* nullable */
    gboolean show_ticks;
    guint32 focus;
    guint32 chosen;
    guint fitting; /* an idle source */
};

G_DEFINE_FINAL_TYPE(TksFlameView, tks_flame_view, ADW_TYPE_BIN)

TksFlame tks_flame_view_describe(TksFlameView *self)
{
    gboolean has_legend = self->tree && tks_call_tree_compares(self->tree);

    return (TksFlame){
        .tree = self->tree,
        .focus = self->focus,
        .chosen = self->chosen,
        .width = gtk_widget_get_width(self->flame_canvas),
        .height = MAX(gtk_widget_get_height(self->flame_canvas) - has_legend * LEGEND_HEIGHT, 0),
        .row_height = TKS_FLAME_ROW_HEIGHT,
        .scroll = (int)gtk_adjustment_get_value(self->scroll),
    };
}

static void fit_scrollbar(TksFlameView *self)
{
    TksFlame flame = tks_flame_view_describe(self);
    double whole = self->tree ? tks_flame_count_rows(&flame) * flame.row_height : 0;

    gtk_adjustment_configure(self->scroll, flame.scroll, 0, MAX(whole, flame.height),
                             flame.row_height, flame.height, flame.height);
    gtk_widget_set_visible(self->scrollbar, whole > flame.height);
    gtk_widget_queue_draw(self->flame_canvas);
}

static void fit_when_idle(gpointer data)
{
    ((TksFlameView *)data)->fitting = 0;
    fit_scrollbar(data);
}

/* The size is learnt during the layout, which is no time to show a widget. */
static void on_resize(TksFlameView *self)
{
    if (!self->fitting)
        self->fitting = g_idle_add_once(fit_when_idle, self);
}

void tks_flame_view_show(TksFlameView *self, TksCallTree *tree, gboolean show_ticks)
{
    g_autoptr(TksCallTree) old = self->tree;

    self->tree = tree ? tks_call_tree_ref(tree) : NULL;
    self->show_ticks = show_ticks;
    self->focus = tree && old ? tks_call_find_like(tree, old, self->focus) : 0;
    self->chosen = tree && old ? tks_call_find_like(tree, old, self->chosen) : 0;
    /* A frame that weighs nothing has no width to zoom to. */
    while (self->focus > 0 && tks_call_weight(tree, tree->nodes[self->focus].figures) == 0)
        self->focus = tree->nodes[self->focus].parent;
    fit_scrollbar(self);
}

void tks_flame_view_choose(TksFlameView *self, guint32 node)
{
    const TksCall *nodes = self->tree->nodes;
    double top = nodes[node].depth * TKS_FLAME_ROW_HEIGHT;

    self->chosen = node;
    while (node < self->focus ? nodes[node].end <= self->focus : node >= nodes[self->focus].end)
        self->focus = nodes[self->focus].parent;
    fit_scrollbar(self);
    gtk_adjustment_clamp_page(self->scroll, top, top + TKS_FLAME_ROW_HEIGHT);
}

void tks_flame_view_zoom(TksFlameView *self, guint32 node)
{
    if (tks_call_weight(self->tree, self->tree->nodes[node].figures) > 0)
        self->focus = node;
    tks_flame_view_choose(self, node);
}

static void draw(GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
    TksFlameView *self = data;
    TksFlame flame = tks_flame_view_describe(self);

    tks_screen_painter_update(self->painter, canvas, self->show_ticks);
    if (!self->tree)
        return;
    tks_flame_paint(&flame, self->painter, cr);
    tks_flame_paint_legend(self->tree, self->painter, cr, width - 6, height - LEGEND_HEIGHT / 2.0);
}

static gboolean hit_point(TksFlameView *self, double x, double y, TksFlameHit *hit)
{
    TksFlame flame = tks_flame_view_describe(self);

    return self->tree && y < flame.height && tks_flame_hit(&flame, self->painter, x, y, hit);
}

static gboolean on_tooltip(TksFlameView *self, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
    g_auto(TksFlameHit) hit = {0};

    return !by_key && hit_point(self, x, y, &hit) &&
           tks_tooltip_fill(tooltip, hit.title, hit.detail);
}

static void on_released(TksFlameView *self, int n_presses, double x, double y)
{
    g_auto(TksFlameHit) hit = {0};

    /* The first click has moved the frames, so a second would hit another. */
    if (!self->tree || n_presses > 1)
        return;
    hit_point(self, x, y, &hit);
    tks_flame_view_zoom(self, hit.node);
    g_signal_emit_by_name(self, "chosen", hit.node);
}

static gboolean on_scroll(TksFlameView *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) +
                                               dy * (is_wheel ? 2 * TKS_FLAME_ROW_HEIGHT : 1));
    return TRUE;
}

static void tks_flame_view_dispose(GObject *object)
{
    TksFlameView *self = TKS_FLAME_VIEW(object);

    g_clear_handle_id(&self->fitting, g_source_remove);
    g_clear_pointer(&self->tree, tks_call_tree_unref);
    g_clear_pointer(&self->painter, tks_painter_free);
    G_OBJECT_CLASS(tks_flame_view_parent_class)->dispose(object);
}

static void tks_flame_view_class_init(TksFlameViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_flame_view_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("flame-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksFlameView, flame_canvas);
    gtk_widget_class_bind_template_child(widget_class, TksFlameView, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, TksFlameView, scroll);
    tks_signal_new(klass, "chosen", G_TYPE_UINT);
}

static void tks_flame_view_init(TksFlameView *self)
{
    GtkWidget *canvas;

    gtk_widget_init_template(GTK_WIDGET(self));
    canvas = self->flame_canvas;
    self->painter = tks_screen_painter_new(canvas);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(canvas), draw, self, NULL);
    tks_connect(canvas, "resize", on_resize, self);
    tks_connect(canvas, "query-tooltip", on_tooltip, self);
    tks_connect(self->scroll, "value-changed", gtk_widget_queue_draw, canvas);
    tks_connect(tks_add_controller(canvas, gtk_gesture_click_new()), "released", on_released, self);
    tks_connect(tks_add_controller(
                    canvas, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)),
                "scroll", on_scroll, self);
}
