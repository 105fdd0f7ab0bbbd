#include "plot/flame/flame.h"

#include "plot/draw/draw.h"
#include "plot/draw/labels.h"

#include <glib/gi18n.h>

enum {
    PADDING = 5,
    MIN_LABEL_WIDTH = 24,
    MIN_LABEL_HEIGHT = 13,
    MAX_TITLE_CHARACTERS = 300,
};

/* Painting and hit testing share one layout, which hands them each frame. */
typedef void (*FrameFunc)(const TksFlame *flame, guint32 node, TksArea area, gpointer data);

static long double weight_of(const TksCallTree *tree, guint32 node)
{
    return (long double)tks_call_weight(tree, tree->nodes[node].figures);
}

static TksArea area_of(const TksFlame *flame, guint32 node, double x, double width)
{
    return (TksArea){x, flame->tree->nodes[node].depth * flame->row_height - flame->scroll, width,
                     flame->row_height};
}

/* Of the frames that are thinner than a pixel, the first in each pixel stands for all. */
static void visit_below(const TksFlame *flame, guint32 node, TksArea area, FrameFunc func,
                        gpointer data)
{
    const TksCallTree *tree = flame->tree;
    const TksCall *nodes = tree->nodes;
    long double sum = 0, before = 0;
    double taken_to = -1;

    for (guint32 child = node + 1; child < nodes[node].end; child = nodes[child].end)
        sum += weight_of(tree, child);
    /* Children that overlap in time can outweigh their parent. */
    sum = MAX(sum, weight_of(tree, node));
    for (guint32 child = node + 1; child < nodes[node].end && sum > 0; child = nodes[child].end) {
        TksArea frame = area_of(flame, child, area.x + (double)(before / sum) * area.width,
                                (double)(weight_of(tree, child) / sum) * area.width);

        before += weight_of(tree, child);
        if (frame.width >= 1) {
            func(flame, child, frame, data);
            visit_below(flame, child, frame, func, data);
        } else if (frame.width > 0 && frame.x >= taken_to) {
            func(flame, child, (TksArea){frame.x, frame.y, 1, frame.height}, data);
            taken_to = frame.x + 1;
        }
    }
}

static void visit(const TksFlame *flame, FrameFunc func, gpointer data)
{
    for (guint32 node = flame->focus; node != TKS_NONE; node = flame->tree->nodes[node].parent)
        func(flame, node, area_of(flame, node, 0, flame->width), data);
    visit_below(flame, flame->focus, area_of(flame, flame->focus, 0, flame->width), func, data);
}

static void count_row(const TksFlame *flame, guint32 node, TksArea area, gpointer n_rows)
{
    *(guint *)n_rows = MAX(*(guint *)n_rows, flame->tree->nodes[node].depth + 1U);
}

guint tks_flame_count_rows(const TksFlame *flame)
{
    guint n_rows = 0;

    visit(flame, count_row, &n_rows);
    return n_rows;
}

static TksColour usual_colour(const TksPainter *painter)
{
    return tks_colour_tint(painter, painter->theme->neutral, 0.5);
}

static TksColour excess_colour(const TksPainter *painter)
{
    return tks_colour_tint(painter, painter->theme->warning, 0.55);
}

/* The fills are tints, so that the theme's text can be read on all of them. */
static TksColour colour_of(const TksFlame *flame, guint32 node, const TksPainter *painter)
{
    const TksCall *nodes = flame->tree->nodes;

    if (node == 0 || nodes[node].depth < nodes[flame->focus].depth)
        return painter->theme->band;
    if (tks_call_tree_compares(flame->tree))
        return usual_colour(painter);
    return tks_colour_tint(painter, tks_theme_colour(painter->theme, nodes[node].colour), 0.45);
}

static gboolean is_in_view(const TksFlame *flame, TksArea area)
{
    return tks_area_bottom(area) > 0 && area.y < flame->height;
}

static void add_bar(const TksFlame *flame, guint32 node, TksArea area, gpointer painter)
{
    const TksCallTree *tree = flame->tree;
    TksWide excess = tks_call_tree_compares(tree) ? tks_call_excess(tree, node) : 0;
    double right = tks_area_right(area) - (area.width > 4 ? 1 : 0);
    double bottom = tks_area_bottom(area) - (area.height > 4 ? 1 : 0);
    double split = right;

    if (!is_in_view(flame, area))
        return;
    if (excess > 0 && tree->nodes[node].depth >= tree->nodes[flame->focus].depth)
        split -= (right - area.x) * (double)((long double)excess / weight_of(tree, node));
    if (split - area.x >= 0.5 || right - split < 0.5)
        tks_bars_add(painter, area.x, area.y, split, bottom, colour_of(flame, node, painter));
    if (right - split >= 0.5)
        tks_bars_add(painter, split, area.y, right, bottom, excess_colour(painter));
}

static char *name_of(const TksCallTree *tree, guint32 node)
{
    g_autofree char *start = NULL;
    const char *name = tks_call_name(tree, node);

    if (node == 0)
        return g_strdup(_("All"));
    start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_TITLE_CHARACTERS));
    return tks_text_printable(start);
}

static void add_label(const TksFlame *flame, guint32 node, TksArea area, gpointer data)
{
    const TksCallTree *tree = flame->tree;
    TksPainter *painter = data;
    TksClock clock = tks_painter_clock(painter, tree->recording);
    TksPen pen = {TKS_FONT_SMALL, painter->theme->text, 0, area.width - 2 * PADDING};
    double middle = tks_area_middle(area) - 0.5;
    g_autofree char *name = NULL;
    g_autofree char *figure = NULL;

    if (!is_in_view(flame, area))
        return;
    if (node == flame->chosen && node != 0) {
        tks_draw_round_path(painter,
                            (TksArea){round(area.x) + 1, area.y + 1, MAX(round(area.width) - 3, 1),
                                      area.height - 3},
                            1);
        tks_draw_set_colour(painter, painter->theme->text, 1);
        cairo_set_line_width(painter->cr, 2);
        cairo_stroke(painter->cr);
    }
    if (area.width < MIN_LABEL_WIDTH || area.height < MIN_LABEL_HEIGHT)
        return;
    name = name_of(tree, node);
    figure = tks_call_tree_compares(tree)
                 ? tks_call_format_excess(tree, &clock, tks_call_excess(tree, node))
                 : tks_call_format_weight(
                       tree, &clock, (TksWide)tks_call_weight(tree, tree->nodes[node].figures));
    tks_draw_text(painter, name, area.x + PADDING, middle, pen);
    pen.max_width -= tks_text_measure(painter, name, pen.font) + 3 * PADDING;
    pen.align = 1;
    if (tks_text_measure(painter, figure, pen.font) <= pen.max_width)
        tks_draw_text(painter, figure, tks_area_right(area) - PADDING - 1, middle, pen);
}

void tks_flame_paint(const TksFlame *flame, TksPainter *painter, cairo_t *cr)
{
    TksArea whole = {0, 0, flame->width, flame->height};

    painter->cr = cr;
    tks_draw_clip(painter, whole);
    visit(flame, add_bar, painter);
    tks_bars_flush(painter, whole);
    visit(flame, add_label, painter);
    cairo_restore(cr);
}

double tks_flame_paint_legend(const TksCallTree *tree, TksPainter *painter, cairo_t *cr,
                              double right, double middle)
{
    const char *const labels[] = {_("beyond usual"), _("as usual")};
    TksColour colours[] = {excess_colour(painter), usual_colour(painter)};
    double x = right;

    painter->cr = cr;
    for (guint i = 0; i < G_N_ELEMENTS(labels) && tks_call_tree_compares(tree); i++) {
        x -= tks_draw_text(painter, labels[i], x, middle,
                           (TksPen){TKS_FONT_SMALL, painter->theme->dim_text, 1, 0});
        tks_draw_fill(painter, (TksArea){x - 15, middle - 5, 10, 10}, colours[i], 1);
        x -= 27;
    }
    return right - x;
}

typedef struct {
    double x;
    double y;
    guint32 node;
} Search;

static void test_frame(const TksFlame *flame, guint32 node, TksArea area, gpointer data)
{
    Search *search = data;

    if (search->x >= area.x && search->x < tks_area_right(area) && search->y >= area.y &&
        search->y < tks_area_bottom(area))
        search->node = node;
}

static void append_figures(GString *text, const TksCallTree *tree, const TksClock *clock,
                           TksCallFigures figures)
{
    g_autofree char *total = tks_call_format_weight(tree, clock, (TksWide)figures.total);
    g_autofree char *self = tks_call_format_weight(tree, clock, (TksWide)figures.self);
    g_autofree char *count = tks_format_count(figures.count);

    g_string_append_printf(text, _("total %s · self %s"), total, self);
    g_string_append(text, " · ");
    g_string_append_printf(text,
                           tree->source == TKS_CALLS_OF_SPANS
                               ? ngettext("%s call", "%s calls", tks_plural(figures.count))
                               : ngettext("%s sample", "%s samples", tks_plural(figures.count)),
                           count);
}

gboolean tks_flame_hit(const TksFlame *flame, TksPainter *painter, double x, double y,
                       TksFlameHit *hit)
{
    const TksCallTree *tree = flame->tree;
    TksClock clock = tks_painter_clock(painter, tree->recording);
    Search search = {x, y, TKS_NONE};
    GString *detail;

    visit(flame, test_frame, &search);
    if (search.node == TKS_NONE)
        return FALSE;
    detail = g_string_new(NULL);
    if (weight_of(tree, 0) > 0) {
        g_autofree char *share =
            tks_label_share((double)(weight_of(tree, search.node) / weight_of(tree, 0)));

        g_string_append_printf(detail, "%s · ", share);
    }
    append_figures(detail, tree, &clock, tree->nodes[search.node].figures);
    if (tks_call_tree_compares(tree)) {
        g_string_append_printf(detail, "\n%s ", _("In as many usual intervals:"));
        append_figures(detail, tree, &clock, tks_call_usual(tree, search.node));
    }
    *hit = (TksFlameHit){search.node, name_of(tree, search.node), g_string_free(detail, FALSE)};
    return TRUE;
}

void tks_flame_hit_clear(TksFlameHit *hit)
{
    g_free(hit->title);
    g_free(hit->detail);
}
