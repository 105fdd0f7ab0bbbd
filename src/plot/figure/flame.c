/* A flame graph under a line that says what it shows, and above its remarks. */
#include "plot/flame/flame.h"
#include "plot/figure/contents.h"

#include <glib/gi18n.h>

enum {
    USUAL_WIDTH = 1200,
    HEADING_HEIGHT = 26,
    LINE_HEIGHT = 16,
    MIN_ROW_HEIGHT = 2,
};

struct TksFlameFigure {
    TksCallTree *tree;
    TksFlame flame;
    char *notice; /* nullable: why it shows nothing, or not everything */
};

TksFlameFigure *tks_flame_figure_new(const TksPlotRequest *request, TksPage *page)
{
    TksFlameFigure *figure = g_new0(TksFlameFigure, 1);
    TksFlame *flame = &figure->flame;
    double around = page->top + HEADING_HEIGHT + TKS_PLOT_MARGIN +
                    (request->calls->remarks->len + 1) * LINE_HEIGHT;
    guint n_rows;

    figure->tree = tks_call_tree_ref(request->calls);
    page->width = page->width ? page->width : USUAL_WIDTH;
    *flame = (TksFlame){figure->tree, request->focus, .width = page->width - 2 * TKS_PLOT_MARGIN};
    n_rows = tks_flame_count_rows(flame);
    if (!page->height)
        page->height = (int)CLAMP(around + n_rows * TKS_FLAME_ROW_HEIGHT, TKS_PLOT_MIN_HEIGHT,
                                  TKS_PLOT_MAX_SIZE);
    flame->height = MAX(page->height - around, 0);
    flame->row_height = CLAMP(floor(flame->height / n_rows), MIN_ROW_HEIGHT, TKS_FLAME_ROW_HEIGHT);
    if (figure->tree->n_nodes == 1) {
        figure->notice = tks_call_tree_why_empty(figure->tree);
        n_rows = 0;
    } else if (n_rows * flame->row_height > flame->height) {
        figure->notice = g_strdup_printf(_("Only %u of %u levels fit. Make the plot higher."),
                                         (guint)(flame->height / flame->row_height), n_rows);
    }
    flame->height = MIN(flame->height, n_rows * flame->row_height);
    return figure;
}

void tks_flame_figure_free(TksFlameFigure *figure)
{
    tks_call_tree_unref(figure->tree);
    g_free(figure->notice);
    g_free(figure);
}

void tks_flame_figure_draw(const TksFlameFigure *figure, TksPainter *painter)
{
    const TksCallTree *tree = figure->tree;
    const TksFlame *flame = &figure->flame;
    TksClock clock = tks_painter_clock(painter, tree->recording);
    g_autofree char *what = tks_call_tree_describe(tree);
    g_autofree char *verdict = tks_call_tree_verdict(tree, &clock);
    g_autofree char *heading = g_strconcat(what, verdict ? " · " : NULL, verdict, NULL);
    TksPen pen = {TKS_FONT_SMALL, painter->theme->text, 0, flame->width};
    double y = flame->height - 4;

    tks_figure_translate(painter, TKS_PLOT_MARGIN, 0);
    pen.max_width -= tks_flame_paint_legend(tree, painter, painter->cr, flame->width, 12);
    tks_draw_text(painter, heading, 0, 12, pen);
    tks_figure_translate(painter, 0, HEADING_HEIGHT);
    tks_flame_paint(flame, painter, painter->cr);
    pen = (TksPen){TKS_FONT_SMALL, painter->theme->dim_text, 0, flame->width};
    if (figure->notice)
        tks_draw_text(painter, figure->notice, 0, y += LINE_HEIGHT, pen);
    for (guint i = 0; i < tree->remarks->len; i++)
        tks_draw_text(painter, tree->remarks->pdata[i], 0, y += LINE_HEIGHT, pen);
}
