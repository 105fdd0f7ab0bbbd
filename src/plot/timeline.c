#include "base/error.h"
#include "plot/timeline/parts.h"

/* Rows this far above and below are computed too, so that a short scroll shows no blanks. */
#define SCROLL_MARGIN 120

TksFrameRequest *tks_timeline_request(const TksTimeline *timeline)
{
    return tks_frame_request_new(timeline->tracks, timeline->view,
                                 tks_timeline_tracks_area(timeline).width,
                                 timeline->scroll - SCROLL_MARGIN,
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
        tks_band_draw_gaps(&view.band, timeline->frame->gaps, tks_row_gap_owner(row->track),
                           labels_gaps || row->track->drawing == TKS_DRAW_CPU);
        tks_row_painter(row->track->drawing)->paint(&view, &legend);
    }
    tks_paint_header(timeline, painter, row, has_data ? &view : NULL, &legend, is_named);
    g_free(legend.summary);
    g_free(legend.top);
    g_free(legend.bottom);
}

static void paint_rows(const TksTimeline *timeline, TksPainter *painter)
{
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(timeline->tracks, &n_rows);
    guint first = tks_track_list_row_at(timeline->tracks, timeline->scroll);
    guint n_painted = 0;

    for (guint i = first; i < n_rows; i++) {
        TksArea area = tks_timeline_row_area(timeline, &rows[i]);
        double bottom = tks_area_bottom(area) - 1;

        if (area.y >= timeline->height)
            break;
        if (!rows[i].track) {
            tks_paint_heading(timeline, painter, &rows[i]);
            continue;
        }
        if (i + 1 == n_rows || (rows[i + 1].track && rows[i + 1].depth == 0))
            tks_draw_line(painter, 0, bottom, timeline->width, bottom, painter->theme->grid);
        paint_row(timeline, painter, &rows[i],
                  rows[i].depth == 0 ||
                      (i == first + 1 && rows[i].y - timeline->scroll < rows[i].height &&
                       rows[first].depth > 0),
                  n_painted++ == 0);
    }
}

void tks_timeline_paint(const TksTimeline *timeline, TksPainter *painter, cairo_t *cr)
{
    TksClock clock = tks_painter_clock(painter, tks_track_list_recording(timeline->tracks));
    TksArea tracks = tks_timeline_tracks_area(timeline);
    TksArea all = {0, 0, timeline->width, timeline->height};
    g_auto(TksTimeAxis) axis = {0};

    painter->cr = cr;
    tks_time_axis_init(&axis, timeline->view, &clock, tracks.width);
    tks_draw_clip(painter, all);
    tks_draw_fill(painter, all, painter->theme->background, 1);
    if (timeline->has_overview)
        tks_paint_overview(timeline, painter);
    tks_paint_ruler(timeline, painter, &axis);

    tks_draw_clip(painter, (TksArea){0, tracks.y, timeline->width, tracks.height});
    paint_ground(timeline, painter, &axis);
    paint_rows(timeline, painter);
    if (tks_track_list_height(timeline->tracks) == 0)
        tks_draw_text(painter, _("No track is shown. Clear the search, or show the hidden tracks."),
                      tracks.x + tracks.width / 2, tracks.y + MIN(tracks.height / 2, 60),
                      (TksPen){TKS_FONT_NORMAL, painter->theme->dim_text, 0.5, tracks.width});
    cairo_restore(cr);

    tks_paint_overlays(timeline, painter);
    cairo_restore(cr);
}
