/* Charts side by side, each under its pair's name, figures and warnings. */
#include "base/error.h"
#include "plot/chart/contents.h"
#include "plot/draw/labels.h"
#include "plot/figure/contents.h"

enum {
    MIN_PANEL_WIDTH = 360,
    MIN_PANEL_HEIGHT = 220,
    LINE_HEIGHT = 16,
    COLUMN_GAP = 14,
};

#define MIN_ZOOM 0.4

struct TksPanels {
    GPtrArray *charts;
    guint n_columns;
    double width; /* of one */
    double height;
    gboolean are_named;
};

static guint rows_for(guint n_panels, guint n_columns)
{
    return (n_panels + n_columns - 1) / n_columns;
}

/* Charts over time are stacked, so that their axes line up. */
static guint usual_columns(const TksPlotRequest *request)
{
    if (request->n_charts == 1 || request->kind == TKS_PLOT_OVER_TIME)
        return 1;
    return request->n_charts <= 8 ? 2 : 3;
}

static double zoom_for(const TksPage *page, guint n_panels, guint n_columns)
{
    return MIN(MIN(page->width / (double)(n_columns * MIN_PANEL_WIDTH + TKS_PLOT_MARGIN), 1),
               page->height / (page->top + rows_for(n_panels, n_columns) * MIN_PANEL_HEIGHT));
}

static gboolean settle(TksPanels *panels, const TksPlotRequest *request, TksPage *page,
                       GError **error)
{
    guint n = request->n_charts;

    panels->n_columns = usual_columns(request);
    if (!page->width)
        page->width = n == 1 ? 900 : 600 * (int)MAX(panels->n_columns, 2);
    if (!page->height)
        page->height = (int)MIN(page->top + (n == 1 ? 460 : 310 * rows_for(n, panels->n_columns)),
                                TKS_PLOT_MAX_SIZE);
    for (guint columns = 1; columns <= n; columns++)
        if (zoom_for(page, n, columns) > zoom_for(page, n, panels->n_columns))
            panels->n_columns = columns;
    page->zoom = zoom_for(page, n, panels->n_columns);
    panels->width = floor((page->width / page->zoom - TKS_PLOT_MARGIN) / panels->n_columns);
    panels->height =
        floor((page->height / page->zoom - page->top) / rows_for(n, panels->n_columns));
    return page->zoom >= MIN_ZOOM ||
           tks_fail(
               error, TKS_ERROR_LIMIT,
               _("%u pairs do not fit a plot of %d by %d pixels. Make it larger, or choose fewer."),
               n, page->width, page->height);
}

TksPanels *tks_panels_new(const TksPlotRequest *request, TksPage *page, const TksJob *job,
                          GError **error)
{
    TksPanels *panels = g_new0(TksPanels, 1);
    gboolean done = settle(panels, request, page, error);

    panels->charts = g_ptr_array_new_with_free_func((GDestroyNotify)tks_chart_unref);
    panels->are_named = request->n_charts > 1 || request->title;
    for (guint i = 0; done && i < request->n_charts; i++) {
        TksChart *chart =
            tks_chart_new(request->kind, &request->charts[i], panels->width, job, error);

        if ((done = chart != NULL))
            g_ptr_array_add(panels->charts, chart);
    }
    if (!done)
        g_clear_pointer(&panels, tks_panels_free);
    return panels;
}

void tks_panels_free(TksPanels *panels)
{
    g_ptr_array_unref(panels->charts);
    g_free(panels);
}

static char *figures_of(const TksLatency *latency, const TksClock *clock)
{
    const TksStatistics *figures = &latency->statistics;
    g_autofree char *min = tks_format_length(clock, figures->tally.min);
    g_autofree char *mean = tks_format_length(clock, figures->all.mean);
    g_autofree char *max = tks_format_length(clock, figures->max);

    return g_strdup_printf(_("min %s · mean %s · max %s"), min, mean, max);
}

/* Returns the height that it takes. */
static double draw_heading(const TksPanels *panels, const TksLatency *latency, TksPainter *painter)
{
    const TksTheme *theme = painter->theme;
    TksClock clock = tks_painter_clock(painter, latency->plan->recording);
    g_autofree char *name = tks_text_printable(latency->plan->rule->name);
    g_autofree char *figures =
        latency->statistics.count > 0 ? figures_of(latency, &clock) : g_strdup("");
    const double left = 8;
    double room = panels->width - 2 * left;
    double x = left;
    double y = 12;

    if (panels->are_named)
        x += tks_draw_text(painter, name, x, y, (TksPen){TKS_FONT_BOLD, theme->text, 0, room}) + 12;
    if (x > left && x + tks_text_measure(painter, figures, TKS_FONT_SMALL) > left + room) {
        x = left;
        y += LINE_HEIGHT;
    }
    tks_draw_text(painter, figures, x, y + 0.5, (TksPen){TKS_FONT_SMALL, theme->text, 0, room});
    for (TksRemark remark = 0; remark <= TKS_REMARK_GAPS; remark++)
        if (latency->remarks[remark] && y + LINE_HEIGHT < panels->height / 4)
            y += LINE_HEIGHT *
                 tks_draw_paragraph(
                     painter, latency->remarks[remark], left, y + LINE_HEIGHT, LINE_HEIGHT,
                     (TksPen){TKS_FONT_SMALL,
                              remark == TKS_REMARK_LOST_END ? theme->warning : theme->dim_text, 0,
                              room});
    return y + 9;
}

void tks_panels_draw(const TksPanels *panels, TksPainter *painter)
{
    for (guint i = 0; i < panels->charts->len; i++) {
        const TksChart *chart = panels->charts->pdata[i];
        guint row = i / panels->n_columns;
        double heading;

        cairo_save(painter->cr);
        tks_figure_translate(painter, TKS_PLOT_MARGIN - 8 + i % panels->n_columns * panels->width,
                             row * panels->height);
        heading = draw_heading(panels, chart->latencies[0], painter);
        tks_figure_translate(painter, 0, heading);
        tks_chart_paint(chart, painter, painter->cr,
                        panels->width - (panels->n_columns > 1 ? COLUMN_GAP : 0),
                        panels->height - heading - 8, NULL);
        cairo_restore(painter->cr);
    }
}
