#include "base/error.h"
#include "plot/timeline/parts.h"
#include "plot/timeline/wakings.h"

/* Rows this far above and below are computed too, so that a short scroll shows no blanks. */
#define SCROLL_MARGIN 120

TksFrameRequest *tks_timeline_request(const TksTimeline *timeline)
{
    return tks_frame_request_new(
        timeline->tracks, timeline->view, tks_timeline_tracks_area(timeline).width,
        tks_timeline_held_height(timeline), timeline->scroll - SCROLL_MARGIN,
        tks_timeline_list_y(timeline, timeline->height) + SCROLL_MARGIN);
}

static void paint_ground(const TksTimeline *timeline, TksPainter *painter, const TksTimeAxis *axis)
{
    const TksTheme *theme = painter->theme;
    TksArea area = tks_timeline_tracks_area(timeline);
    double right = tks_area_right(area);

    tks_draw_fill(painter, (TksArea){0, area.y, area.x, area.height}, theme->panel, 1);
    tks_draw_fill(painter, (TksArea){right, area.y, TKS_GUTTER_WIDTH, area.height}, theme->panel,
                  1);
    for (guint i = 0; i < axis->ticks->len; i++) {
        double x = area.x + g_array_index(axis->ticks, TksAxisTick, i).place;

        tks_draw_line(painter, x, area.y, x, timeline->height, theme->grid);
    }
    tks_draw_line(painter, area.x - 1, area.y, area.x - 1, timeline->height, theme->border);
    tks_draw_line(painter, right, area.y, right, timeline->height, theme->border);
}

/* With `labels_gaps`, it is the first row of the timeline that could. */
static void paint_row(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row,
                      gboolean is_named, gboolean labels_gaps)
{
    TksRowLegend legend = {0};
    TksRowView view;
    gboolean has_data = tks_row_view_init(&view, timeline, painter, row);

    if (has_data) {
        tks_band_draw_gaps(&view.band, timeline->frame->gaps,
                           tks_row_gap_owner(timeline->frame->recording->catalog, row->track),
                           labels_gaps || row->track->drawing == TKS_DRAW_CPU);
        tks_row_painter(row->track->drawing)->paint(&view, &legend);
        tks_trail_fade_row(timeline, painter, row);
    }
    tks_paint_header(timeline, painter, row, has_data ? &view : NULL, &legend, is_named);
    g_free(legend.summary);
    g_free(legend.top);
    g_free(legend.bottom);
}

/* Those between two y of the timeline. A track of spans keeps its name while any row is on view. */
static void paint_rows(const TksTimeline *timeline, TksPainter *painter, double top, double bottom)
{
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(timeline->tracks, &n_rows);
    guint first = tks_track_list_row_at(timeline->tracks, tks_timeline_list_y(timeline, top));
    double end = tks_timeline_list_y(timeline, bottom - 1);
    guint n_painted = 0;

    tks_draw_clip(painter, (TksArea){0, top, timeline->width, bottom - top});
    for (guint i = first; i < n_rows && rows[i].y <= end; i++) {
        double foot = tks_area_bottom(tks_timeline_row_area(timeline, &rows[i])) - 1;

        if (!rows[i].track) {
            tks_paint_heading(timeline, painter, &rows[i]);
            continue;
        }
        if (i + 1 == n_rows ||
            (rows[i + 1].track && rows[i + 1].depth == 0 && !tks_row_continues(&rows[i + 1])))
            tks_draw_line(painter, 0, foot, timeline->width, foot, painter->theme->grid);
        paint_row(timeline, painter, &rows[i],
                  rows[i].depth == 0 || (i == first + 1 && rows[first].depth > 0),
                  n_painted++ == 0);
    }
    cairo_restore(painter->cr);
}

static void paint_tracks(const TksTimeline *timeline, TksPainter *painter)
{
    TksArea area = tks_timeline_tracks_area(timeline);
    double fold = area.y + tks_timeline_held_height(timeline);

    paint_rows(timeline, painter, fold, timeline->height);
    if (fold > area.y) {
        paint_rows(timeline, painter, area.y, fold);
        tks_draw_line(painter, 0, fold - 1, timeline->width, fold - 1, painter->theme->neutral);
    }
    if (tks_track_list_height(timeline->tracks) == 0)
        tks_draw_text(painter, _("No track is shown. Clear the search, or show the hidden tracks."),
                      area.x + area.width / 2, area.y + MIN(area.height / 2, 60),
                      (TksPen){TKS_FONT_NORMAL, painter->theme->dim_text, 0.5, area.width});
}

void tks_timeline_paint(const TksTimeline *timeline, TksPainter *painter, cairo_t *cr)
{
    TksClock clock = tks_painter_clock(painter, tks_track_list_recording(timeline->tracks));
    TksArea tracks = tks_timeline_tracks_area(timeline);
    TksArea all = {0, 0, timeline->width, timeline->height};
    g_auto(TksTimeAxis) axis = {0};

    painter->cr = cr;
    if (timeline->wall_clock.microseconds && tks_clock_is_known(&clock))
        tks_time_axis_init_by_wall(&axis, timeline->view, &clock, timeline->wall_clock,
                                   tracks.width);
    else
        tks_time_axis_init(&axis, timeline->view, &clock, tracks.width);
    tks_draw_clip(painter, all);
    tks_draw_fill(painter, all, painter->theme->background, 1);
    if (timeline->has_overview)
        tks_paint_overview(timeline, painter);
    tks_paint_ruler(timeline, painter, &axis);
    paint_ground(timeline, painter, &axis);
    paint_tracks(timeline, painter);
    tks_paint_overlays(timeline, painter);
    tks_paint_messages(timeline, painter);
    tks_wakings_paint_arrows(timeline, painter);
    if (timeline->trail)
        tks_paint_trail(timeline, painter);
    cairo_restore(cr);
}
