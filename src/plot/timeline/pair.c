/* A pair's row: latency over time, on a scale that fits what is on view. */
#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/draw/latencies.h"
#include "plot/timeline/row.h"

/* A budget more than this many times the worst would flatten the data, and is left off the scale.
 */
#define MAX_HEADROOM 5

static TksLatencies latencies_of(const TksRowView *row, const TksCell *on_view)
{
    const TksBand *band = &row->band;
    const TksStrip *strip = row->strip;
    const TksSeries *series = strip->layers[0].series;
    long double top = on_view->max;

    if (tks_latencies_carry_in(band, series))
        top = MAX(top, series->before.last_extent);
    if (top == 0)
        top = tks_intervals_total(strip->track->intervals)->worst.length;
    if (strip->limit.exists && strip->limit.length <= MAX_HEADROOM * top)
        top = MAX(top, strip->limit.length);
    return (TksLatencies){
        .series = series,
        .marked = strip->marked,
        .axis = {.max = tks_round_length_up(&band->clock, top),
                 .from = tks_area_bottom(band->area) - 5,
                 .to = band->area.y + 7},
        .colour = tks_theme_colour(band->painter->theme, strip->track->colour),
        .limit = strip->limit,
        .causes = &strip->causes,
    };
}

static void draw_limit(const TksBand *band, const TksLatencies *latencies)
{
    TksPainter *painter = band->painter;
    g_autofree char *label = tks_label_limit(&band->clock, &latencies->limit);
    double right = tks_area_right(band->area);
    double y = band->area.y;
    TksArea patch = {0, 0, tks_text_measure(painter, label, TKS_FONT_TINY) + 6, 12};

    if (latencies->limit.length <= latencies->axis.max * (1 + 1e-9L)) {
        y = tks_axis_place(&latencies->axis, latencies->limit.length);
        tks_draw_dashes(painter, band->area.x, y, right, y, painter->theme->warning);
    } else {
        right -= 10;
        tks_draw_arrow(painter, right + 3, y + 8, 0, -1, painter->theme->warning);
    }
    patch.x = right - patch.width;
    patch.y = y - band->area.y > patch.height + 1 ? y - patch.height - 1 : y + 2;
    tks_draw_fill(painter, patch, painter->theme->background, 0.7);
    tks_draw_text(painter, label, patch.x + 3, tks_area_middle(patch),
                  (TksPen){.font = TKS_FONT_TINY, .colour = painter->theme->warning});
}

static void paint(const TksRowView *row, TksRowLegend *legend)
{
    const TksBand *band = &row->band;
    TksCell on_view = tks_latencies_on_view(band, row->strip->layers[0].series);
    TksLatencies latencies = latencies_of(row, &on_view);
    g_autofree char *max = tks_format_length(&band->clock, on_view.max);
    g_autofree char *count = tks_format_count(on_view.count);

    if (latencies.limit.exists)
        draw_limit(band, &latencies);
    tks_latencies_draw(band, &latencies);
    legend->summary = on_view.count > 0 ? g_strdup_printf(_("max %s of %s"), max, count)
                                        : g_strdup(_("none starts here"));
    legend->top = tks_label_round_length(&band->clock, latencies.axis.max);
    legend->bottom = g_strdup("0");
}

static void hit_intervals(const TksRowView *row, double x, double y, TksHit *hit)
{
    TksCell on_view = tks_latencies_on_view(&row->band, row->strip->layers[0].series);
    TksLatencies latencies = latencies_of(row, &on_view);
    guint bin = tks_latencies_find(&row->band, &latencies, x, y);

    if (bin == TKS_NONE)
        return;
    hit->kind = TKS_HIT_INTERVALS;
    hit->count = latencies.series->cells[bin].count;
    hit->range = tks_latencies_describe(&row->band, &latencies, bin, row->strip->track->name,
                                        &hit->title, &hit->detail);
}

const TksRowPainter tks_pair_row = {paint, hit_intervals};
