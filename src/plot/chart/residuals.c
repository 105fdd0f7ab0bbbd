#include "plot/chart/residuals.h"

#include "plot/draw/draw.h"

#include <glib/gi18n.h>

enum {
    DOTS_PER_SYNC = 1500,
    LEFT = 84,
    MARGIN = 26,
};

typedef struct {
    TksTime time;
    double left;
    guint sync;
} Dot;

struct TksResiduals {
    GArray *dots; /* by `left` */
    TksTime first;
    TksTime last;
};

static int compare_dots(gconstpointer a, gconstpointer b)
{
    double x = ((const Dot *)a)->left;
    double y = ((const Dot *)b)->left;

    return (x > y) - (x < y);
}

TksResiduals *tks_residuals_new(const TksAlignment *alignment)
{
    TksResiduals *residuals = g_new(TksResiduals, 1);

    *residuals = (TksResiduals){g_array_new(FALSE, FALSE, sizeof(Dot)), G_MAXINT64, G_MININT64};
    for (guint i = 0; i < alignment->n_syncs; i++) {
        const TksAlignedSync *sync = &alignment->syncs[i];

        for (guint j = 0; j < sync->matches->len; j += sync->matches->len / DOTS_PER_SYNC + 1) {
            const TksSyncMatch *match = &g_array_index(sync->matches, TksSyncMatch, j);
            TksTime from = tks_clock_map_apply(alignment->sources[sync->from].map, match->from);
            TksTime to = tks_clock_map_apply(alignment->sources[sync->to].map, match->to);
            Dot dot = {from, (double)((TksWide)to - from), i};

            residuals->first = MIN(residuals->first, from);
            residuals->last = MAX(residuals->last, from);
            g_array_append_val(residuals->dots, dot);
        }
    }
    g_array_sort(residuals->dots, compare_dots);
    return residuals;
}

void tks_residuals_free(TksResiduals *residuals)
{
    g_array_unref(residuals->dots);
    g_free(residuals);
}

/* Takes the text. */
static void label(TksPainter *painter, char *text, double x, double y, double align)
{
    tks_draw_text(painter, text, x, y,
                  (TksPen){TKS_FONT_SMALL, painter->theme->dim_text, .align = align});
    g_free(text);
}

/* The scale leaves out the slowest twentieth, which would flatten the rest; they lie on its edge.
 */
void tks_residuals_paint(const TksResiduals *residuals, TksPainter *painter, cairo_t *cr,
                         double width, double height)
{
    const Dot *dots = (const Dot *)residuals->dots->data;
    const TksClock *clock = &TKS_CLOCK_NANOSECONDS;
    TksArea area = {LEFT, MARGIN + 6, width - LEFT - MARGIN, height - 2 * MARGIN - 6};
    double length = (double)MAX(tks_time_distance(residuals->first, residuals->last), 1);
    guint n = residuals->dots->len;
    double low, range;

    painter->cr = cr;
    tks_draw_fill(painter, (TksArea){0, 0, width, height}, painter->theme->background, 1);
    if (n == 0)
        return;
    low = dots[0].left;
    range = MAX(1.25 * (dots[n - 1 - n / 20].left - low), 4);
    label(painter, g_strdup(_("Left after the fit: level bands mean that the clocks are followed")),
          area.x, MARGIN / 2.0 + 2, 0);
    for (guint i = 0; i <= 2; i++) {
        double y = tks_area_bottom(area) - area.height * i / 2;
        TksWide time = residuals->first + (TksWide)(length * i / 2);

        tks_draw_line(painter, area.x, y, tks_area_right(area), y, painter->theme->grid);
        label(painter, tks_format_length(clock, round(low + range * i / 2)), area.x - 8, y, 1);
        label(painter, tks_format_time(clock, time), area.x + area.width * i / 2,
              height - MARGIN / 2.0, i / 2.0);
    }
    for (const Dot *dot = dots; dot < dots + n; dot++)
        tks_draw_dot(painter,
                     area.x + area.width * (double)tks_time_distance(residuals->first, dot->time) /
                                  length,
                     tks_area_bottom(area) - area.height * MIN((dot->left - low) / range, 1), 1.6,
                     tks_theme_colour(painter->theme, dot->sync));
}
