/* What all charts have around their data. */
#include "base/error.h"
#include "plot/chart/contents.h"
#include "plot/draw/labels.h"
#include "plot/draw/latencies.h"

enum {
    TOP = 40,
    BOTTOM = 42,
    RIGHT = 14,
    LABEL_HEIGHT = 13,
    MAX_HEADROOM = 3, /* a budget beyond this many times the worst would squash the data */
};

TksArea tks_chart_inner(const TksChartView *view)
{
    double top = view->chart->kind == TKS_PLOT_OVER_TIME ? TOP - 12 : TOP;

    return (TksArea){0, top, 0, MAX(view->bounds.height - top - BOTTOM, 8)};
}

void tks_chart_make_room(const TksChartView *view, TksArea *inner, const GArray *upright_ticks)
{
    double widest = 24;

    for (guint i = 0; i < upright_ticks->len; i++)
        widest = MAX(widest, tks_text_measure(view->painter,
                                              g_array_index(upright_ticks, TksAxisTick, i).label,
                                              TKS_FONT_SMALL));
    inner->x = ceil(widest) + 16;
    inner->width = MAX(view->bounds.width - inner->x - RIGHT, 8);
}

gboolean tks_chart_shows_limit(const TksChart *chart)
{
    return chart->limit.exists && (chart->has_logarithmic_lengths || chart->is_cut ||
                                   chart->limit.length / MAX_HEADROOM <= chart->lengths.max);
}

TksAxis tks_chart_length_axis(const TksChart *chart, long double min, long double max, double from,
                              double to)
{
    TksAxis axis = {min, max, chart->has_logarithmic_lengths, (double)chart->shift, from, to};
    long double margin;

    if (tks_chart_shows_limit(chart)) {
        axis.min = MIN(min, chart->limit.length);
        axis.max = MAX(max, chart->limit.length);
    }
    if (axis.is_logarithmic) {
        margin = MAX(powl((axis.max + axis.shift) / (axis.min + axis.shift), 0.03L), 1.02L);
        axis.min = (axis.min + axis.shift) / margin - axis.shift;
        axis.max = (axis.max + axis.shift) * margin - axis.shift;
    } else {
        margin = MAX((axis.max - axis.min) * 0.03L, 1);
        axis.min -= margin;
        axis.max += margin;
    }
    return axis;
}

double tks_chart_length_spacing(const TksChartView *view, const TksAxis *axis)
{
    long double unit = tks_unit_choose(&view->clock, axis->max).ticks;
    double digits = (double)log10l(MAX(axis->max, 1) / MIN(unit, (axis->max - axis->min) / 10));

    return MAX(56, 16 + 9 * ceil(digits));
}

static char *title_of(TksAxisText text)
{
    if (text.symbol && text.note)
        return g_strdup_printf("%s (%s, %s)", text.name, text.symbol, text.note);
    if (text.symbol || text.note)
        return g_strdup_printf("%s (%s)", text.name, text.symbol ? text.symbol : text.note);
    return g_strdup(text.name);
}

/* Labels that would overlap are left out, working inwards from the longest length. */
static void draw_level_ticks(const TksChartView *view, TksArea inner, const GArray *ticks)
{
    TksPainter *painter = view->painter;
    double bottom = tks_area_bottom(inner);
    double free_until = view->bounds.width + 6;

    for (guint i = ticks->len; i-- > 0;) {
        const TksAxisTick *tick = &g_array_index(ticks, TksAxisTick, i);
        double width = tks_text_measure(painter, tick->label, TKS_FONT_SMALL);
        double x = CLAMP(tick->place - width / 2, 0, view->bounds.width - width - 2);

        if (x + width + 5 > free_until || fabs(x + width / 2 - tick->place) > RIGHT)
            continue;
        tks_draw_line(painter, tick->place - 0.5, bottom, tick->place - 0.5, bottom + 4,
                      painter->theme->neutral);
        tks_draw_text(painter, tick->label, x, bottom + 13,
                      (TksPen){.font = TKS_FONT_SMALL, .colour = painter->theme->dim_text});
        free_until = x;
    }
}

/* From the right; returns where it begins. */
static double draw_key(const TksChartView *view, double right)
{
    TksPainter *painter = view->painter;
    const double y = 11;

    for (guint run = 0; run < TKS_N_RUNS; run++) {
        g_autofree char *count = tks_format_count(view->chart->runs[run].count);
        g_autofree char *label = g_strdup_printf("%s (%s)", view->chart->names[run], count);

        right -= tks_draw_text(
                     painter, label, right, y,
                     (TksPen){TKS_FONT_SMALL, painter->theme->text, 1, view->bounds.width / 3}) +
                 19;
        if (run == 0)
            tks_draw_fill(painter, (TksArea){right, y - 4, 14, 8}, tks_chart_colour(view),
                          view->chart->bars ? 0.7 : 1);
        else
            tks_draw_line(painter, right, y, right + 14, y, painter->theme->text);
        right -= 12;
    }
    return right;
}

void tks_chart_draw_axes(const TksChartView *view, TksArea inner, TksAxisText level,
                         TksAxisText upright)
{
    TksPainter *painter = view->painter;
    const TksTheme *theme = painter->theme;
    double right = tks_area_right(inner);
    double bottom = tks_area_bottom(inner);
    g_autofree char *upright_title = title_of(upright);
    g_autofree char *level_title = title_of(level);
    g_autofree char *count = tks_label_intervals(view->chart->runs[0].count);
    g_autofree char *caption =
        g_strconcat(level_title, tks_chart_compares(view->chart) ? NULL : " · ", count, NULL);
    double free_until = bottom + 1;
    double room = tks_chart_compares(view->chart) ? draw_key(view, right) : right;

    for (guint i = 0; i < upright.ticks->len; i++) {
        const TksAxisTick *tick = &g_array_index(upright.ticks, TksAxisTick, i);

        if (tick->place > free_until)
            continue;
        free_until = tick->place - LABEL_HEIGHT;
        tks_draw_line(painter, inner.x, tick->place, right, tick->place, theme->grid);
        tks_draw_text(painter, tick->label, inner.x - 7, tick->place,
                      (TksPen){TKS_FONT_SMALL, theme->dim_text, 1, 0});
    }
    tks_draw_line(painter, inner.x, bottom, right, bottom, theme->neutral);
    draw_level_ticks(view, inner, level.ticks);
    tks_draw_text(painter, upright_title, 8, 11,
                  (TksPen){TKS_FONT_SMALL, theme->dim_text, 0, MAX(room - 8, 1)});
    tks_draw_text(painter, caption, view->bounds.width / 2, bottom + 31,
                  (TksPen){TKS_FONT_SMALL, theme->dim_text, 0.5, view->bounds.width - 4});
}

typedef struct {
    double x;
    char *label;
    TksColour colour;
    gboolean has_line;
    double label_x;
    double width;
} Landmark;

static int compare_landmarks(gconstpointer a, gconstpointer b)
{
    return (((const Landmark *)a)->x > ((const Landmark *)b)->x) -
           (((const Landmark *)a)->x < ((const Landmark *)b)->x);
}

/* Centres each label on its line, as far as its neighbours and the edges allow. */
static void spread_labels(const TksChartView *view, Landmark *marks, guint n)
{
    const double gap = 12;
    double edge = 2;

    qsort(marks, n, sizeof *marks, compare_landmarks);
    for (guint i = 0; i < n; i++) {
        marks[i].width = tks_text_measure(view->painter, marks[i].label, TKS_FONT_SMALL);
        marks[i].label_x = marks[i].x - marks[i].width / 2;
    }
    for (guint i = 0; i + 1 < n; i++)
        marks[i].label_x -=
            MAX(marks[i].label_x + marks[i].width + gap - marks[i + 1].label_x, 0) / 2;
    for (guint i = 0; i < n; i++) {
        marks[i].label_x = MAX(marks[i].label_x, edge);
        edge = marks[i].label_x + marks[i].width + gap;
    }
    edge = view->bounds.width - 8;
    for (guint i = n; i-- > 0;) {
        marks[i].label_x = MIN(marks[i].label_x, edge - marks[i].width);
        edge = marks[i].label_x - gap;
    }
}

static char *percentile_label(const TksChartView *view, const char *name, TksLength length)
{
    g_autofree char *value = tks_format_length(&view->clock, length);

    return g_strconcat(name, view->bounds.width < 440 ? NULL : " ", value, NULL);
}

void tks_chart_draw_landmarks(const TksChartView *view, TksArea inner,
                              double (*place)(gconstpointer data, TksLength length),
                              gconstpointer data)
{
    const TksChart *chart = view->chart;
    const TksStatistics *figures = &chart->latencies[0]->statistics;
    const TksTheme *theme = view->painter->theme;
    gboolean coincide = figures->p50 == figures->p99;
    Landmark marks[3];
    guint n = 0;

    if (figures->count > 0 && !coincide)
        marks[n++] = (Landmark){place(data, figures->p50),
                                percentile_label(view, "p50", figures->p50),
                                theme->text,
                                TRUE,
                                0,
                                0};
    if (figures->count > 0)
        marks[n++] =
            (Landmark){place(data, figures->p99),
                       percentile_label(view, coincide ? "p50 = p99" : "p99", figures->p99),
                       theme->text,
                       TRUE,
                       0,
                       0};
    if (chart->limit.exists) {
        gboolean is_shown = tks_chart_shows_limit(chart);
        g_autofree char *label = tks_label_limit(&view->clock, &chart->limit);

        marks[n++] = (Landmark){is_shown ? place(data, chart->limit.length) : view->bounds.width,
                                g_strconcat(label, is_shown ? NULL : " →", NULL),
                                theme->warning,
                                is_shown,
                                0,
                                0};
    }
    spread_labels(view, marks, n);
    for (guint i = 0; i < n; i++) {
        if (marks[i].has_line)
            tks_draw_dashes(view->painter, marks[i].x - 0.5, inner.y - 4, marks[i].x - 0.5,
                            tks_area_bottom(inner), marks[i].colour);
        tks_draw_text(view->painter, marks[i].label, marks[i].label_x, inner.y - 12,
                      (TksPen){.font = TKS_FONT_SMALL, .colour = marks[i].colour});
        g_free(marks[i].label);
    }
}

/* Fills a line for each colour that is in use, and returns the width of the longest. */
static double word_causes(const TksChartView *view, char *lines[TKS_N_CAUSE_COLOURS],
                          guint *n_lines)
{
    const TksCauseMarks *causes = &view->chart->causes;
    double width = 0;

    for (guint32 i = 0; causes->classes && i < causes->classes->classes->len; i++) {
        const TksClass *class = tks_classes_get(causes->classes, i);
        guint32 colour = tks_cause_marks_colour(causes, i);
        g_autofree char *count = NULL;

        if (colour == TKS_NONE)
            continue;
        *n_lines += !lines[colour];
        count = tks_format_count(class->count);
        if (lines[colour]) {
            g_free(lines[colour]);
            lines[colour] = g_strdup(_("other causes"));
            return MAX(width, tks_text_measure(view->painter, lines[colour], TKS_FONT_TINY));
        }
        lines[colour] = g_strconcat(class->label, " · ", count, NULL);
        width = MAX(width, tks_text_measure(view->painter, lines[colour], TKS_FONT_TINY));
    }
    return width;
}

void tks_chart_draw_cause_key(const TksChartView *view, TksArea inner)
{
    const double pitch = 14, indent = 20;
    TksPainter *painter = view->painter;
    char *lines[TKS_N_CAUSE_COLOURS] = {0};
    guint n_lines = 0;
    double width = word_causes(view, lines, &n_lines);
    TksArea box = {0, round(inner.y) + 2.5, round(MIN(width, inner.width / 2)) + indent + 6,
                   n_lines * pitch + 4};
    double y = box.y + 2 + pitch / 2;

    if (n_lines == 0)
        return;
    box.x = round(tks_area_right(inner)) - box.width - 0.5;
    tks_draw_round_path(painter, box, 3);
    tks_draw_set_colour(painter, painter->theme->background, 1);
    cairo_fill_preserve(painter->cr);
    tks_draw_set_colour(painter, painter->theme->border, 1);
    cairo_set_line_width(painter->cr, 1);
    cairo_stroke(painter->cr);
    for (guint colour = 0; colour < TKS_N_CAUSE_COLOURS; colour++) {
        if (!lines[colour])
            continue;
        tks_draw_cause_mark(painter, box.x + indent / 2, y, colour);
        tks_draw_text(painter, lines[colour], box.x + indent, y,
                      (TksPen){TKS_FONT_TINY, painter->theme->text, 0, box.width - indent - 4});
        g_free(lines[colour]);
        y += pitch;
    }
}
