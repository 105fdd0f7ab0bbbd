#include "plot/draw/latencies.h"

#include "base/error.h"
#include "plot/draw/labels.h"

#define ROOM_FOR_SHAPE 14 /* pixels to each interval, on average */

TksCell tks_latencies_on_view(const TksBand *band, const TksSeries *series)
{
    TksCell all = {0};

    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        if (series->cells[bin].count > 0)
            tks_cell_merge(&all, &series->cells[bin]);
    return all;
}

static double end_x(const TksBand *band, const TksCell *cell)
{
    return tks_band_x(band, (TksWide)cell->last_start + cell->last_extent);
}

gboolean tks_latencies_carry_in(const TksBand *band, const TksSeries *series)
{
    return series->before.count > 0 && end_x(band, &series->before) > band->area.x;
}

static gboolean is_over(const TksLatencies *latencies, gint64 length)
{
    return tks_limit_is_passed(&latencies->limit, (TksLength)length);
}

static TksColour colour_of(const TksBand *band, const TksLatencies *latencies, gint64 length)
{
    TksColour colour =
        is_over(latencies, length) ? band->painter->theme->warning : latencies->colour;

    return latencies->marked || latencies->causes->is_choice
               ? tks_colour_tint(band->painter, colour, 0.45)
               : colour;
}

static void add_range(const TksBand *band, const TksAxis *axis, TksColumn column, long double min,
                      long double max, TksColour colour)
{
    tks_bars_add(band->painter, column.x0, tks_axis_place(axis, max) - TKS_MIN_MARK / 2.0,
                 column.x1, tks_axis_place(axis, min) + TKS_MIN_MARK / 2.0, colour);
}

/* A pale stem up to the shortest, which leads the eye to a lone interval. */
static void add_stems(const TksBand *band, const TksLatencies *latencies, gboolean is_sparse)
{
    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        const TksCell *cell = &latencies->series->cells[bin];
        TksColumn column;

        if (cell->count == 0)
            continue;
        column = tks_band_column(band, bin);
        if (is_sparse)
            column = (TksColumn){column.x0 + 0.5, column.x0 + 1.5};
        tks_bars_add(band->painter, column.x0, tks_axis_place(&latencies->axis, cell->min),
                     column.x1, latencies->axis.from,
                     tks_colour_tint(band->painter, colour_of(band, latencies, cell->min),
                                     is_sparse ? 0.45 : 0.3));
    }
}

/* A level line for as long as an interval lasts that starts with the cell's last. */
static void add_extent(const TksBand *band, const TksLatencies *latencies, const TksCell *cell,
                       gint64 length)
{
    TksColumn line = {tks_band_x(band, cell->last_start),
                      tks_band_x(band, (TksWide)cell->last_start + length)};

    if (line.x1 - line.x0 >= 2 * TKS_MIN_MARK)
        add_range(band, &latencies->axis, line, length, length,
                  tks_colour_tint(band->painter, colour_of(band, latencies, length), 0.6));
}

static void add_ranges(const TksBand *band, const TksLatencies *latencies, gboolean over)
{
    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        const TksCell *cell = &latencies->series->cells[bin];
        TksLength min = (TksLength)cell->min;
        TksLength max = (TksLength)cell->max;

        if (cell->count == 0 || is_over(latencies, over ? cell->max : cell->min) != over)
            continue;
        if (over)
            min = MAX(min, latencies->limit.length);
        else if (latencies->limit.exists)
            max = MIN(max, latencies->limit.length);
        add_range(band, &latencies->axis, tks_band_column(band, bin), min, max,
                  colour_of(band, latencies, over ? cell->max : cell->min));
    }
    tks_bars_next_layer(band->painter);
}

static void add_marked(const TksBand *band, const TksLatencies *latencies)
{
    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        const TksCell *cell = &latencies->marked->cells[bin];
        TksColumn column = tks_band_column(band, bin);

        if (cell->count == 0)
            continue;
        add_range(band, &latencies->axis, column, cell->min, cell->max, band->painter->theme->mark);
        tks_bars_add(band->painter, column.x0, tks_area_bottom(band->area) - 5, column.x1,
                     tks_area_bottom(band->area), band->painter->theme->mark);
    }
}

static void draw_dots(const TksBand *band, const TksLatencies *latencies, const TksSeries *series)
{
    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        const TksCell *cell = &series->cells[bin];

        if (cell->count > 0)
            tks_draw_dot(band->painter, tks_band_column(band, bin).x0 + 1,
                         tks_axis_place(&latencies->axis, cell->max), 2.4,
                         series == latencies->marked ? band->painter->theme->mark
                                                     : colour_of(band, latencies, cell->max));
    }
}

/* Each cause has a shape as well as a colour. */
static void draw_causes(const TksBand *band, const TksLatencies *latencies, guint number)
{
    const TksSeries *series = latencies->causes->series[number];
    TksColour colour = band->painter->theme->causes[number];
    gboolean has_room =
        (double)tks_latencies_on_view(band, series).count * ROOM_FOR_SHAPE <= band->area.width;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++)
        if (series->cells[bin].count > 0)
            add_range(band, &latencies->axis, tks_band_column(band, bin), series->cells[bin].min,
                      series->cells[bin].max, colour);
    tks_bars_flush(band->painter, band->area);
    for (guint bin = band->first_bin; has_room && bin < band->end_bin; bin++)
        if (series->cells[bin].count > 0)
            tks_draw_cause_mark(band->painter, tks_band_column(band, bin).x0 + 1,
                                tks_axis_place(&latencies->axis, series->cells[bin].max), number);
}

static void ring_worst(const TksBand *band, const TksLatencies *latencies, gint64 max)
{
    cairo_t *cr = band->painter->cr;
    guint bin = band->first_bin;

    while (latencies->series->cells[bin].count == 0 || latencies->series->cells[bin].max != max)
        bin++;
    cairo_new_sub_path(cr);
    cairo_arc(cr, tks_band_column(band, bin).x0 + 1, tks_axis_place(&latencies->axis, max), 5.5, 0,
              2 * G_PI);
    tks_draw_set_colour(
        band->painter,
        is_over(latencies, max) ? band->painter->theme->warning : band->painter->theme->text, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

void tks_latencies_draw(const TksBand *band, const TksLatencies *latencies)
{
    TksCell all = tks_latencies_on_view(band, latencies->series);
    gboolean is_sparse = tks_band_has_room_for_dots(band, latencies->series);

    add_stems(band, latencies, is_sparse);
    tks_bars_next_layer(band->painter);
    if (tks_latencies_carry_in(band, latencies->series))
        add_extent(band, latencies, &latencies->series->before,
                   latencies->series->before.last_extent);
    for (guint bin = 0; bin < band->end_bin; bin++) {
        const TksCell *cell = &latencies->series->cells[bin];

        if (cell->count > 0)
            add_extent(band, latencies, cell, cell->last_extent);
        if (cell->count > 1 && bin >= band->first_bin)
            add_extent(band, latencies, cell, cell->max);
    }
    tks_bars_next_layer(band->painter);
    add_ranges(band, latencies, FALSE);
    add_ranges(band, latencies, TRUE);
    if (latencies->marked)
        add_marked(band, latencies);
    tks_bars_flush(band->painter, band->area);
    if (is_sparse)
        draw_dots(band, latencies, latencies->series);
    if (latencies->marked && tks_band_has_room_for_dots(band, latencies->marked))
        draw_dots(band, latencies, latencies->marked);
    for (guint number = TKS_N_CAUSE_COLOURS; !latencies->marked && number-- > 0;)
        if (latencies->causes->series[number])
            draw_causes(band, latencies, number);
    if (all.max > all.min)
        ring_worst(band, latencies, all.max);
}

static double distance_to(double place, double low, double high)
{
    return MAX(MAX(low - place, place - high), 0);
}

guint tks_latencies_find(const TksBand *band, const TksLatencies *latencies, double x, double y)
{
    guint nearest = TKS_NONE;
    double least = G_MAXDOUBLE;

    for (guint bin = band->first_bin; bin < band->end_bin; bin++) {
        const TksCell *cell = &latencies->series->cells[bin];
        TksColumn column = tks_band_column(band, bin);
        double dx = distance_to(x, column.x0, column.x1);
        double dy, along;

        if (cell->count == 0)
            continue;
        dy = distance_to(y, tks_axis_place(&latencies->axis, cell->max),
                         tks_axis_place(&latencies->axis, cell->min));
        along = fabs(y - tks_axis_place(&latencies->axis, cell->last_extent));
        if (x > column.x1 && x < end_x(band, cell) && along <= TKS_REACH && along + 1 < least) {
            least = along + 1;
            nearest = bin;
        }
        if (dx <= TKS_REACH && hypot(dx, dy) < least) {
            least = hypot(dx, dy);
            nearest = bin;
        }
    }
    return nearest;
}

TksRange tks_latencies_describe(const TksBand *band, const TksLatencies *latencies, guint bin,
                                const char *name, char **title, char **detail)
{
    const TksCell *cell = &latencies->series->cells[bin];
    TksRange range = {
        cell->count == 1 ? cell->last_start
                         : MAX(tks_grid_edge(band->grid, bin), tks_viewport_range(band->view).from),
        (TksWide)cell->last_start + 1};
    g_autofree char *worst = tks_label_length(&band->clock, cell->max);
    g_autofree char *count = tks_label_intervals(cell->count);
    g_autofree char *shortest = tks_format_length(&band->clock, cell->min);
    g_autofree char *where = tks_label_range(&band->clock, range);
    g_autofree char *excess =
        tks_format_length(&band->clock, (TksLength)cell->max - latencies->limit.length);
    g_autofree char *limit = tks_label_limit(&band->clock, &latencies->limit);
    GString *lines = g_string_new(NULL);

    *title = g_strdup_printf("%s · %s", name, worst);
    if (cell->count > 1)
        g_string_printf(lines, _("The worst of %s; the shortest took %s\n"), count, shortest);
    g_string_append(lines, where);
    if (is_over(latencies, cell->max))
        g_string_append_printf(lines, _("\n%s above the line: %s"), excess, limit);
    *detail = g_string_free(lines, FALSE);
    return range;
}

char *tks_label_limit(const TksClock *clock, const TksLimit *limit)
{
    g_autofree char *length = tks_label_round_length(clock, limit->length);

    if (!*limit->statistic)
        return g_strdup_printf(_("deadline %s"), length);
    if (g_str_equal(limit->statistic, "max"))
        return g_strdup_printf(_("budget %s"), length);
    return g_strdup_printf(_("%s budget %s"), limit->statistic, length);
}
