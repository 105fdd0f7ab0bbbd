#include "model/explain/classes.h"
#include "model/latency/groups.h"
#include "model/latency/latency-text.h"
#include "model/pairing/describe.h"
#include "plot/figure/plot.h"
#include "plot/report/report-parts.h"
#include "plot/report/step-bars.h"

#include <glib/gi18n.h>

enum {
    CHART_GAP = 12,
    OVER_TIME_HEIGHT = 190,
    DISTRIBUTION_HEIGHT = 240,
    MAX_PICTURE_HEIGHT = 560,
    LISTED_WORST = 5,
    LISTED_GROUPS = 20,
    LISTED_CLASSES = 10,
};

typedef struct {
    TksPages *pages;
    const TksTheme *theme;
    TksLatency *latency;
    TksClock clock;
    TksUnit unit;
    guint colour;
    const TksJob *job;
} Page;

static void add_figures(Page *page)
{
    const TksLatency *latency = page->latency;
    g_autofree char *rule = tks_pair_plan_describe(latency->plan);
    g_auto(GStrv) lines = tks_latency_describe_spread(latency, &page->clock);
    g_auto(TksSheet) sheet = tks_sheet_new(TKS_FIGURE_COLUMNS + 1);

    tks_pages_paragraph(page->pages, rule, TKS_FONT_SMALL, page->theme->dim_text);
    page->pages->y += 6;
    tks_sheet_take(&sheet, g_strdup(_("Unit")), page->theme->dim_text);
    tks_sheet_add_figure_headings(&sheet, page->theme);
    tks_sheet_take(&sheet, g_strdup(page->unit.symbol), page->theme->text);
    tks_sheet_add_figures(&sheet, &latency->statistics, &page->unit, page->theme);
    tks_pages_table(page->pages, &sheet);
    for (char **line = lines; *line; line++)
        tks_pages_paragraph(page->pages, *line, TKS_FONT_SMALL, page->theme->text);
    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++)
        if (latency->remarks[remark])
            tks_pages_paragraph(page->pages, latency->remarks[remark], TKS_FONT_SMALL,
                                remark <= TKS_REMARK_GAPS ? page->theme->warning
                                                          : page->theme->text);
}

static void add_findings(Page *page, const TksCheck *check)
{
    static const char *const marks[] = {"–", "✓", "✕"};

    for (guint i = 0; i < check->findings->len; i++) {
        const TksFinding *finding = &g_array_index(check->findings, TksFinding, i);
        g_autofree char *text = g_strdup_printf(_("%s Budget %s: %s"), marks[finding->standing],
                                                finding->name, finding->sentence);

        tks_pages_paragraph(page->pages, text, TKS_FONT_SMALL,
                            finding->standing == TKS_STANDING_FAILS ? page->theme->warning
                                                                    : page->theme->text);
    }
    if (check->findings->len > 0 && check->coverage)
        tks_pages_paragraph(page->pages, check->coverage, TKS_FONT_SMALL, page->theme->dim_text);
}

static gboolean add_chart(Page *page, TksPlotKind kind, TksArea area, GError **error)
{
    TksChartRequest request = {page->latency, .colour = page->colour};
    g_autoptr(TksChart) chart = tks_chart_new(kind, &request, area.width, page->job, error);
    cairo_t *cr = page->pages->painter->cr;

    if (!chart)
        return FALSE;
    cairo_save(cr);
    cairo_translate(cr, area.x, area.y);
    tks_chart_paint(chart, page->pages->painter, cr, area.width, area.height, NULL);
    cairo_restore(cr);
    return TRUE;
}

static gboolean add_charts(Page *page, GError **error)
{
    const double half = (TKS_PAGES_WIDTH - CHART_GAP) / 2.0;
    const double height = OVER_TIME_HEIGHT + DISTRIBUTION_HEIGHT + 2 * CHART_GAP;
    double top, middle;

    tks_pages_need(page->pages, height);
    top = page->pages->y + CHART_GAP;
    middle = top + OVER_TIME_HEIGHT + CHART_GAP;
    page->pages->y += height;
    return add_chart(page, TKS_PLOT_OVER_TIME, (TksArea){0, top, TKS_PAGES_WIDTH, OVER_TIME_HEIGHT},
                     error) &&
           add_chart(page, TKS_PLOT_HISTOGRAM, (TksArea){0, middle, half, DISTRIBUTION_HEIGHT},
                     error) &&
           add_chart(page, TKS_PLOT_TAIL,
                     (TksArea){half + CHART_GAP, middle, half, DISTRIBUTION_HEIGHT}, error);
}

static gboolean add_worst(Page *page, GError **error)
{
    const TksLatency *latency = page->latency;
    const char *headings[] = {_("Lane"), _("Start"), _("End"), _("Length")};
    g_autoptr(GArray) worst =
        tks_intervals_worst(latency->intervals, latency->range, LISTED_WORST, error);
    g_auto(TksSheet) sheet = tks_sheet_new(G_N_ELEMENTS(headings));
    TksColour ink = page->theme->text;

    if (!worst)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        tks_sheet_take(&sheet, g_strdup(headings[i]), page->theme->dim_text);
    for (guint i = 0; i < worst->len; i++) {
        const TksInterval *interval = &g_array_index(worst, TksInterval, i);

        tks_sheet_take(&sheet,
                       g_strdup(tks_recording_lane_name(latency->plan->recording, interval->lane)),
                       ink);
        tks_sheet_take(&sheet, tks_format_time(&page->clock, interval->start), ink);
        tks_sheet_take(&sheet, tks_format_time(&page->clock, interval->end), ink);
        tks_sheet_take(&sheet, tks_format_length(&page->clock, interval->length), ink);
    }
    tks_pages_heading(page->pages, _("Worst intervals"));
    tks_pages_table(page->pages, &sheet);
    return TRUE;
}

/* The path through the threads, or for a recording that has none the steps. */
static gboolean add_picture(Page *page, const TksExplanation *explanation, GError **error)
{
    TksPages *pages = page->pages;
    TksPlotRequest request = {TKS_PLOT_WHY, .title = "", .width = TKS_PAGES_WIDTH,
                              .show_ticks = !tks_clock_is_known(&page->clock),
                              .explanation = explanation};
    g_autoptr(TksPlot) plot = NULL;
    cairo_t *cr = pages->painter->cr;
    double height, scale;

    if (explanation->chain->len > 0 && !(plot = tks_plot_new(&request, page->job, error)))
        return FALSE;
    height = plot ? tks_plot_height(plot) : TKS_STEP_BARS_HEIGHT;
    scale = MIN(MAX_PICTURE_HEIGHT / height, 1);
    tks_pages_need(pages, height * scale + CHART_GAP);
    cairo_save(cr);
    cairo_translate(cr, 0, pages->y + CHART_GAP);
    cairo_scale(cr, scale, scale);
    if (plot)
        tks_plot_draw(plot, cr);
    else
        tks_step_bars_paint(explanation, pages->painter, cr, TKS_PAGES_WIDTH);
    cairo_restore(cr);
    pages->y += height * scale + 2 * CHART_GAP;
    return TRUE;
}

static gboolean add_explanation(Page *page, GError **error)
{
    TksPages *pages = page->pages;
    g_autoptr(TksExplanation) explanation =
        tks_explanation_new_for_rank(page->latency, 1, &page->clock, page->job, error);

    if (!explanation)
        return FALSE;
    /* The verdict stays with its picture. */
    if (explanation->chain->len > 0)
        tks_pages_need(pages, MAX_PICTURE_HEIGHT);
    tks_pages_heading(pages, explanation->question);
    tks_pages_paragraph(pages, explanation->answer, TKS_FONT_NORMAL, page->theme->text);
    if (explanation->evidence)
        tks_pages_paragraph(pages, explanation->evidence, TKS_FONT_SMALL, page->theme->dim_text);
    if (!add_picture(page, explanation, error))
        return FALSE;
    for (char **remark = explanation->remarks; *remark; remark++)
        tks_pages_paragraph(pages, *remark, TKS_FONT_SMALL, page->theme->text);
    return TRUE;
}

static gboolean add_classes(Page *page, GError **error)
{
    g_auto(GStrv) headings = tks_class_headings();
    g_autoptr(TksClasses) classes = tks_classes_new(page->latency, &page->clock, page->job, error);
    g_auto(TksSheet) sheet = tks_sheet_new(g_strv_length(headings));
    g_autofree char *heading = NULL;
    g_autofree char *summary = NULL;
    TksColour ink = page->theme->text;

    if (!classes || classes->n_slow == 0)
        return classes != NULL;
    for (guint i = 0; headings[i]; i++)
        tks_sheet_take(&sheet, g_strdup(headings[i]), page->theme->dim_text);
    for (guint i = 0; i < MIN(classes->classes->len, LISTED_CLASSES); i++) {
        g_auto(GStrv) cells = tks_class_cells(tks_classes_get(classes, i), &page->clock);

        for (char **cell = cells; *cell; cell++)
            tks_sheet_take(&sheet, g_strdup(*cell), ink);
    }
    heading = classes->classes->len > LISTED_CLASSES
                  ? g_strdup_printf(_("Slow intervals by cause: the %d slowest of %u"),
                                    LISTED_CLASSES, classes->classes->len)
                  : g_strdup(_("Slow intervals by cause"));
    summary = tks_classes_summarise(classes, &page->clock);
    tks_pages_heading(page->pages, heading);
    tks_pages_paragraph(page->pages, summary, TKS_FONT_SMALL, ink);
    tks_pages_table(page->pages, &sheet);
    return TRUE;
}

static gboolean add_groups(Page *page, GError **error)
{
    g_autoptr(GArray) groups = tks_latency_groups(page->latency, page->job, error);
    g_auto(TksSheet) sheet = tks_sheet_new(TKS_FIGURE_COLUMNS + 1);
    g_autofree char *heading = NULL;
    const char *by = page->latency->plan->rule->by;

    if (!groups)
        return FALSE;
    heading = groups->len > LISTED_GROUPS ? g_strdup_printf(_("By %s: the %d slowest of %u"), by,
                                                            LISTED_GROUPS, groups->len)
                                          : g_strdup_printf(_("By %s"), by);
    tks_sheet_take(&sheet, g_strdup_printf("%s (%s)", _("Group"), page->unit.symbol),
                   page->theme->dim_text);
    tks_sheet_add_figure_headings(&sheet, page->theme);
    for (guint i = 0; i < MIN(groups->len, LISTED_GROUPS); i++) {
        const TksGroup *group = &g_array_index(groups, TksGroup, i);

        tks_sheet_take(&sheet, tks_group_label(group->name), page->theme->text);
        tks_sheet_add_figures(&sheet, &group->statistics, &page->unit, page->theme);
    }
    tks_pages_heading(page->pages, heading);
    tks_pages_table(page->pages, &sheet);
    return TRUE;
}

gboolean tks_report_pair(TksPages *pages, const TksCheck *check, guint colour, const TksJob *job,
                         GError **error)
{
    TksLatency *latency = check->latency;
    TksClock clock = tks_painter_clock(pages->painter, latency->plan->recording);
    Page page = {
        pages,  pages->theme, latency, clock, tks_unit_choose(&clock, latency->statistics.p50),
        colour, job};

    tks_pages_chapter(pages, check->name);
    add_figures(&page);
    add_findings(&page, check);
    if (latency->statistics.count == 0)
        return TRUE;
    return add_charts(&page, error) && add_worst(&page, error) && add_explanation(&page, error) &&
           add_classes(&page, error) &&
           (latency->plan->by == TKS_BY_NOTHING || add_groups(&page, error));
}
