/* Rows that count records: density far out, and single records close in. */
#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/row.h"

#define MIN_LABEL_ROOM 30

/* With this many pixels to each record, an event's row names their lanes. */
#define ROOM_FOR_LANES 80

static TksArea marks_area(TksArea row)
{
    return (TksArea){row.x, row.y + 4, row.width, row.height - 8};
}

static TksColour colour_of(const TksRowView *row, const TksLayer *layer, const TksCell *cell)
{
    const TksTheme *theme = row->band.painter->theme;

    if (layer->stored->kind == TKS_TRACK_EVENT)
        return tks_theme_colour(theme, row->strip->track->colour);
    if (cell->count > 1 || cell->last_label == TKS_NONE ||
        row->strip->track->drawing == TKS_DRAW_THREAD)
        return tks_colour_mix(theme->neutral, theme->dim_text, 0.6);
    return tks_theme_colour(theme, tks_event_colour(row->band.recording, cell->last_label));
}

void tks_row_add_counts(const TksRowView *row, const TksLayer *layer, TksArea area)
{
    const TksBand *band = &row->band;
    const TksCell *cells = layer->series->cells;
    double bottom = tks_area_bottom(area);
    guint64 peak = 1;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        peak = MAX(peak, cells[bin].count);
    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        double height = area.height * (double)cells[bin].count / (double)peak;
        TksColumn column;

        if (cells[bin].count == 0)
            continue;
        column = tks_band_column(band, bin);
        tks_bars_add(band->painter, column.x0, bottom - MAX(height, TKS_MIN_MARK + 1), column.x1,
                     bottom, colour_of(row, layer, &cells[bin]));
    }
}

/* A lane's records are named by their events, and an event's by their lanes. */
static void label_records(const TksRowView *row, gboolean by_event)
{
    const TksBand *band = &row->band;
    const TksCell *cells = row->strip->layers[0].series->cells;
    double next_x = tks_area_right(band->area);

    for (guint bin = band->end_bin; bin-- > band->first_bin;) {
        g_autofree char *label = NULL;
        TksColumn column;
        double room;

        if (cells[bin].count == 0)
            continue;
        column = tks_band_column(band, bin);
        room = next_x - column.x1 - 7;
        next_x = column.x0;
        if (room < MIN_LABEL_ROOM || cells[bin].count > 1 ||
            (bin > band->first_bin && band->bin_width <= TKS_MIN_MARK && cells[bin - 1].count > 0))
            continue;
        label =
            (by_event ? tks_label_event : tks_label_lane)(band->recording, cells[bin].last_label);
        if (by_event || tks_text_measure(band->painter, label, TKS_FONT_TINY) <= room)
            tks_draw_text(band->painter, label, column.x1 + 3, tks_area_middle(band->area),
                          by_event ? (TksPen){TKS_FONT_SMALL, band->painter->theme->text, 0, room}
                                   : (TksPen){TKS_FONT_TINY, band->painter->theme->dim_text, 0, 0});
    }
}

static void paint_marks(const TksRowView *row)
{
    tks_row_add_counts(row, &row->strip->layers[0], marks_area(row->band.area));
    tks_bars_flush(row->band.painter, row->band.area);
}

static void paint_event(const TksRowView *row, TksRowLegend *legend)
{
    const TksBand *band = &row->band;
    guint64 count = 0;

    paint_marks(row);
    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        count += row->strip->layers[0].series->cells[bin].count;
    if (row->has_times && (double)count * ROOM_FOR_LANES <= band->area.width &&
        band->recording->catalog->lanes->len > 1)
        label_records(row, FALSE);
}

static void paint_lane(const TksRowView *row, TksRowLegend *legend)
{
    paint_marks(row);
    label_records(row, TRUE);
}

void tks_row_hit_counts(const TksRowView *row, const TksLayer *layer, double x, TksHit *hit)
{
    const TksBand *band = &row->band;
    guint bin = tks_band_nearest(band, layer->series, x);
    const TksCell *cell;
    g_autofree char *where = NULL;
    g_autofree char *lane = NULL;

    if (bin == TKS_NONE)
        return;
    cell = &layer->series->cells[bin];
    hit->kind = TKS_HIT_RECORDS;
    hit->count = cell->count;
    hit->range = tks_band_bin_range(band, bin);
    if (cell->count == 1 && row->has_times)
        hit->range = (TksRange){cell->last_start, (TksWide)cell->last_start + 1};
    where = tks_label_range(&band->clock, hit->range);
    if (cell->count > 1) {
        hit->title = tks_label_records(cell->count);
        hit->detail = g_strdup_printf("%s\n%s", row->strip->track->name, where);
        return;
    }
    *(layer->stored->kind == TKS_TRACK_EVENT ? &hit->lane : &hit->event) = cell->last_label;
    lane = tks_label_lane(band->recording, hit->lane);
    hit->title = tks_label_event(band->recording, hit->event);
    hit->detail = g_strdup_printf("%s\n%s", lane, where);
}

static void hit_records(const TksRowView *row, double x, double y, TksHit *hit)
{
    tks_row_hit_counts(row, &row->strip->layers[0], x, hit);
}

const TksRowPainter tks_event_row = {paint_event, hit_records};
const TksRowPainter tks_lane_row = {paint_lane, hit_records};
