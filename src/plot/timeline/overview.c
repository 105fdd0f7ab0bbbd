/* The whole recording's density with the view's handle, and the ruler below it. */
#include "base/error.h"
#include "plot/timeline/parts.h"

#define MIN_HANDLE_WIDTH 6

static TksViewport whole_of(const TksTimeline *timeline)
{
    return tks_viewport_of(
        tks_timeline_bounds(tks_track_list_recording(timeline->tracks)->catalog));
}

TksColumn tks_overview_handle(const TksTimeline *timeline)
{
    TksArea area = tks_timeline_overview_area(timeline);
    TksViewport whole = whole_of(timeline);
    double scale = area.width / (double)(whole.to - whole.from);
    double x0 = (double)(MAX(timeline->view.from, whole.from) - whole.from) * scale;
    double x1 = (double)(MIN(timeline->view.to, whole.to) - whole.from) * scale;
    double width = MAX(x1 - x0, MIN_HANDLE_WIDTH);

    x0 = area.x + CLAMP((x0 + x1 - width) / 2, 0, area.width - width);
    return (TksColumn){x0, x0 + width};
}

static void draw_density(const TksTimeline *timeline, TksPainter *painter, TksArea area)
{
    const TksFrame *frame = timeline->frame;
    TksBand band =
        tks_band_of(painter, frame->recording, area, whole_of(timeline), &frame->overview_grid);
    const TksCell *cells = frame->overview->cells;
    guint64 peak = 1;

    for (guint bin = band.first_bin; bin < band.end_bin; bin++)
        peak = MAX(peak, cells[bin].count);
    for (guint bin = band.first_bin; bin < band.end_bin; bin++) {
        TksColumn column = tks_band_column(&band, bin);
        double height = area.height * (double)cells[bin].count / (double)peak;

        if (cells[bin].count > 0)
            tks_bars_add(painter, column.x0, tks_area_bottom(area) - MAX(height, TKS_MIN_MARK),
                         column.x1, tks_area_bottom(area), painter->theme->neutral);
    }
    tks_bars_flush(painter, area);
    tks_band_draw_gaps(&band, frame->overview_gaps, (TksGapOwner){TKS_NONE, TKS_NONE, TKS_NONE},
                       FALSE);
}

static void draw_places(const TksTimeline *timeline, TksPainter *painter, TksArea area)
{
    TksViewport whole = whole_of(timeline);

    if (timeline->has_selection) {
        double x0 = tks_time_x(whole, area, timeline->selection.from);
        double x1 = tks_time_x(whole, area, timeline->selection.to);

        tks_draw_fill(painter,
                      (TksArea){x0, tks_area_bottom(area) - 4, MAX(x1 - x0, TKS_MIN_MARK), 3},
                      painter->theme->accent, 1);
    }
    for (guint i = 0; i < timeline->n_markers; i++)
        if (tks_range_contains(tks_viewport_range(whole), timeline->markers[i].time))
            tks_draw_arrow(painter, tks_time_x(whole, area, timeline->markers[i].time), area.y + 4,
                           0, 1, painter->theme->mark);
}

void tks_paint_overview(const TksTimeline *timeline, TksPainter *painter)
{
    const TksTheme *theme = painter->theme;
    TksArea area = tks_timeline_overview_area(timeline);
    TksColumn handle = tks_overview_handle(timeline);
    double bottom = tks_area_bottom(area) - 1;

    tks_draw_fill(painter, (TksArea){0, area.y, timeline->width, area.height}, theme->panel, 1);
    tks_draw_text(painter, _("Whole recording"), 12, tks_area_middle(area),
                  (TksPen){TKS_FONT_SMALL, theme->dim_text, 0, area.x - 20});
    if (timeline->frame)
        draw_density(timeline, painter,
                     (TksArea){area.x, area.y + 6, area.width, area.height - 10});
    tks_draw_round_path(painter,
                        (TksArea){round(handle.x0) + 0.5, area.y + 2.5,
                                  round(handle.x1 - handle.x0) - 1, area.height - 6},
                        3);
    tks_draw_set_colour(painter, theme->accent, 0.14);
    cairo_fill_preserve(painter->cr);
    tks_draw_set_colour(painter, theme->accent, 1);
    cairo_set_line_width(painter->cr, 1);
    cairo_stroke(painter->cr);
    draw_places(timeline, painter, area);
    tks_draw_line(painter, 0, bottom, timeline->width, bottom, theme->border);
}

void tks_paint_ruler(const TksTimeline *timeline, TksPainter *painter, const TksTimeAxis *axis)
{
    const TksTheme *theme = painter->theme;
    TksArea area = tks_timeline_ruler_area(timeline);
    double y = tks_area_middle(area) + 2;
    double bottom = tks_area_bottom(area) - 1;
    gboolean is_end_to_end = tks_track_list_recording(timeline->tracks)->catalog->is_end_to_end;
    g_autofree char *unit =
        axis->symbol ? g_strdup_printf(_("Time in %s"), axis->symbol) : g_strdup(_("Time"));
    const char *name = is_end_to_end ? _("Laid end to end") : unit;
    double room = area.x - 18;

    if (axis->offset)
        room -= tks_draw_text(painter, axis->offset, area.x - 6, y,
                              (TksPen){TKS_FONT_SMALL, theme->text, 1, room + 8}) +
                8;
    if (axis->symbol && tks_text_measure(painter, name, TKS_FONT_SMALL) > room)
        name = axis->symbol;
    tks_draw_text(painter, name, 12, y, (TksPen){TKS_FONT_SMALL, theme->dim_text, 0, MAX(room, 1)});
    for (guint i = 0; i < axis->ticks->len; i++) {
        const TksAxisTick *tick = &g_array_index(axis->ticks, TksAxisTick, i);
        double x = area.x + tick->place;
        TksColumn label = {x + 4, x + 4 + tks_text_measure(painter, tick->label, TKS_FONT_SMALL)};

        tks_draw_line(painter, x, y - 5, x, bottom, theme->border);
        if (label.x1 < timeline->width && !tks_overlays_cover_ruler(timeline, painter, label))
            tks_draw_text(painter, tick->label, label.x0, y,
                          (TksPen){.font = TKS_FONT_SMALL, .colour = theme->dim_text});
    }
    tks_draw_line(painter, 0, bottom, timeline->width, bottom, theme->border);
}
