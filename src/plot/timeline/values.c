/* Rows of values. A counter or a waveform holds each until the next; a field has only points. */
#include "base/error.h"
#include "model/counters/counter-set.h"
#include "plot/draw/axis.h"
#include "plot/draw/labels.h"
#include "plot/timeline/row.h"

static gboolean has_values(const TksCell *cell)
{
    return cell->count > 0 && cell->min <= cell->max;
}

static gboolean ends_with_value(const TksCell *cell)
{
    return cell->count > 0 && cell->last_label == 0;
}

/* perf stat gives what was counted up to each time, which says nothing about what follows. */
static gboolean holds_values(const TksRowView *row)
{
    const TksTrack *track = row->strip->track;

    return track->drawing != TKS_DRAW_FIELD && (track->recording->catalog->is_end_to_end ||
                                                !tks_counters_are_amounts(track->recording));
}

/* The latest cell that is not empty, from those before `bin`; it may itself be empty. */
static const TksCell *cell_before(const TksSeries *series, guint bin)
{
    while (bin-- > 0)
        if (series->cells[bin].count > 0)
            return &series->cells[bin];
    return &series->before;
}

/* FALSE if no value is on view. */
static gboolean fit_axis(const TksRowView *row, TksAxis *axis, TksRowLegend *legend)
{
    const TksBand *band = &row->band;
    const TksSeries *series = row->strip->layers[0].series;
    const TksCell *carried = cell_before(series, band->first_bin);
    TksDrawing drawing = row->strip->track->drawing;
    gint64 min = G_MAXINT64, max = G_MININT64;

    if (holds_values(row) && ends_with_value(carried))
        min = max = carried->last_extent;
    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        if (has_values(&series->cells[bin])) {
            min = MIN(min, series->cells[bin].min);
            max = MAX(max, series->cells[bin].max);
        }
    }
    *axis = (TksAxis){.max = 1, .from = tks_area_bottom(band->area) - 7, .to = band->area.y + 7};
    if (min > max || drawing == TKS_DRAW_WAVEFORM)
        return min <= max;
    axis->min = tks_cell_real(min);
    axis->max = tks_cell_real(max);
    if (axis->min > 0 && axis->min < axis->max / 2)
        axis->min = 0;
    if (axis->min >= axis->max) {
        axis->min = MIN(axis->min, 0);
        axis->max = axis->max == 0 ? 1 : MAX(axis->max, 0);
    }
    legend->top = tks_label_compact((double)axis->max);
    legend->bottom = tks_label_compact((double)axis->min);
    return TRUE;
}

static void add_range(const TksRowView *row, const TksAxis *axis, TksColumn column, gint64 min,
                      gint64 max)
{
    TksPainter *painter = row->band.painter;

    tks_bars_add(painter, column.x0, tks_axis_place(axis, tks_cell_real(max)) - 1, column.x1,
                 tks_axis_place(axis, tks_cell_real(min)) + 1,
                 tks_theme_colour(painter->theme, row->strip->track->colour));
}

static void add_shade(const TksRowView *row, const TksAxis *axis, TksColumn column, gint64 value)
{
    TksPainter *painter = row->band.painter;

    tks_bars_add(
        painter, column.x0, tks_axis_place(axis, tks_cell_real(value)), column.x1, axis->from + 1,
        tks_colour_tint(painter, tks_theme_colour(painter->theme, row->strip->track->colour), 0.2));
}

/* Once for the shade below the line, and once for the line. */
static void add_steps(const TksRowView *row, const TksAxis *axis, gboolean shade)
{
    const TksBand *band = &row->band;
    const TksSeries *series = row->strip->layers[0].series;
    const TksCell *held = cell_before(series, band->first_bin);
    TksWide end = MIN(tks_timeline_bounds(band->recording->catalog).to,
                      tks_grid_edge(band->grid, band->grid->n_bins));
    double from = tks_band_x(band, band->grid->from);

    for (guint bin = band->first_bin; bin <= band->end_bin; bin++) {
        const TksCell *cell = bin < band->end_bin ? &series->cells[bin] : NULL;
        TksColumn column = {tks_band_x(band, end), 0};

        if (cell && cell->count == 0)
            continue;
        if (cell)
            column = tks_band_column(band, bin);
        if (ends_with_value(held) && shade)
            add_shade(row, axis, (TksColumn){from, column.x0}, held->last_extent);
        else if (ends_with_value(held))
            add_range(row, axis, (TksColumn){from, column.x0}, held->last_extent,
                      held->last_extent);
        if (!cell)
            break;
        if (!shade && has_values(cell))
            add_range(row, axis, column,
                      ends_with_value(held) ? MIN(cell->min, held->last_extent) : cell->min,
                      ends_with_value(held) ? MAX(cell->max, held->last_extent) : cell->max);
        held = cell;
        from = column.x0;
    }
    tks_bars_next_layer(band->painter);
}

/* A break can be narrower than a pixel, so a notch along the foot marks every failed read. */
static void add_missing(const TksRowView *row)
{
    const TksBand *band = &row->band;
    double bottom = tks_area_bottom(band->area) - 1;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        TksColumn column = tks_band_column(band, bin);

        if (row->strip->layers[0].series->cells[bin].sum > 0)
            tks_bars_add(band->painter, column.x0, bottom - 4, column.x1, bottom,
                         band->painter->theme->dim_text);
    }
}

static const char *unit_of(const TksRowView *row)
{
    const TksTrack *track = row->strip->track;

    return track->drawing == TKS_DRAW_COUNTER
               ? tks_catalog_event(track->recording->catalog, track->event)->unit
               : NULL;
}

static void add_points(const TksRowView *row, const TksAxis *axis)
{
    const TksBand *band = &row->band;
    const TksCell *cells = row->strip->layers[0].series->cells;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        if (has_values(&cells[bin]))
            add_shade(row, axis, tks_band_column(band, bin), cells[bin].min);
    tks_bars_next_layer(band->painter);
    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        if (has_values(&cells[bin]))
            add_range(row, axis, tks_band_column(band, bin), cells[bin].min, cells[bin].max);
}

/* Where there is room, since a lone point is easy to miss. */
static void draw_dots(const TksRowView *row, const TksAxis *axis)
{
    const TksBand *band = &row->band;
    const TksCell *cells = row->strip->layers[0].series->cells;

    if (!tks_band_has_room_for_dots(band, row->strip->layers[0].series))
        return;
    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        if (has_values(&cells[bin]))
            tks_draw_dot(band->painter, tks_band_column(band, bin).x0 + 1,
                         tks_axis_place(axis, tks_cell_real(cells[bin].max)), 2.4,
                         tks_theme_colour(band->painter->theme, row->strip->track->colour));
}

static void paint_values(const TksRowView *row, TksRowLegend *legend)
{
    TksAxis axis;

    if (!fit_axis(row, &axis, legend)) {
        const TksCell *last = cell_before(row->strip->layers[0].series, row->band.end_bin);

        if (last->count > 0 && !ends_with_value(last))
            legend->summary = g_strdup(_("missing"));
    } else if (holds_values(row)) {
        add_steps(row, &axis, TRUE);
        add_steps(row, &axis, FALSE);
    } else {
        add_points(row, &axis);
        tks_bars_flush(row->band.painter, row->band.area);
        draw_dots(row, &axis);
    }
    add_missing(row);
    tks_bars_flush(row->band.painter, row->band.area);
    if (!legend->summary && unit_of(row) && *unit_of(row))
        legend->summary = tks_text_printable(unit_of(row));
}

static char *describe_values(const TksRowView *row, const TksCell *cell)
{
    g_autofree char *min = NULL;
    g_autofree char *max = NULL;
    g_autofree char *range = NULL;
    g_autofree char *unit = tks_text_printable(unit_of(row) ? unit_of(row) : "");

    if (!has_values(cell))
        return g_strdup_printf(_("%s · missing"), row->strip->track->name);
    min = tks_label_value(tks_cell_real(cell->min));
    max = tks_label_value(tks_cell_real(cell->max));
    range = cell->min == cell->max ? g_strdup(min) : g_strdup_printf(_("%s to %s"), min, max);
    return g_strchomp(g_strdup_printf("%s · %s %s", row->strip->track->name, range, unit));
}

/* The last value of a cell, as a cell of its own. */
static TksCell last_of(const TksCell *cell)
{
    if (!ends_with_value(cell))
        return (TksCell){.count = cell->count > 0, .min = 1, .last_start = cell->last_start};
    return (TksCell){.count = 1,
                     .min = cell->last_extent,
                     .max = cell->last_extent,
                     .last_start = cell->last_start};
}

static void hit_values(const TksRowView *row, double x, double y, TksHit *hit)
{
    const TksBand *band = &row->band;
    const TksSeries *series = row->strip->layers[0].series;
    guint bin = tks_band_nearest(band, series, x);
    double under = CLAMP((x - band->grid_x) / band->bin_width + 1, 0, band->grid->n_bins);
    TksCell cell =
        bin == TKS_NONE ? last_of(cell_before(series, (guint)under)) : series->cells[bin];
    g_autofree char *where = NULL;
    g_autofree char *count = tks_format_count(cell.count);
    g_autofree char *missing = tks_format_count(cell.sum);

    if (cell.count == 0 || (bin == TKS_NONE && !holds_values(row)))
        return;
    hit->kind = TKS_HIT_VALUES;
    hit->count = cell.count;
    hit->range = (TksRange){cell.count == 1 ? cell.last_start : tks_grid_edge(band->grid, bin),
                            (TksWide)cell.last_start + 1};
    hit->title = describe_values(row, &cell);
    where = tks_label_range(&band->clock, hit->range);
    if (cell.count == 1)
        hit->detail = g_steal_pointer(&where);
    else if (cell.sum == 0)
        hit->detail = g_strdup_printf(_("Values: %s\n%s"), count, where);
    else
        hit->detail =
            g_strdup_printf(_("Values: %s, of which missing: %s\n%s"), count, missing, where);
}

const TksRowPainter tks_value_row = {paint_values, hit_values};
