#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/parts.h"

#define EDGE_REACH 4

void tks_hit_clear(TksHit *hit)
{
    g_clear_pointer(&hit->title, g_free);
    g_clear_pointer(&hit->detail, g_free);
}

static void hit_overview(const TksTimeline *timeline, double x, TksHit *hit)
{
    TksRange bounds = tks_timeline_bounds(tks_track_list_recording(timeline->tracks)->catalog);
    TksColumn handle = tks_overview_handle(timeline);
    double inside = MIN(EDGE_REACH, (handle.x1 - handle.x0 - 6) / 3);

    hit->time = tks_viewport_tick_at(tks_viewport_of(bounds),
                                     CLAMP(tks_timeline_fraction(timeline, x), 0, 1));
    if (x < handle.x0 - EDGE_REACH || x > handle.x1 + EDGE_REACH)
        hit->kind = TKS_HIT_OVERVIEW;
    else if (x < handle.x0 + inside)
        hit->kind = TKS_HIT_HANDLE_START;
    else
        hit->kind = x > handle.x1 - inside ? TKS_HIT_HANDLE_END : TKS_HIT_HANDLE;
}

static gboolean hit_selection(const TksTimeline *timeline, double x, TksHit *hit)
{
    TksArea area = tks_timeline_tracks_area(timeline);
    double to_start = fabs(x - tks_time_x(timeline->view, area, timeline->selection.from));
    double to_end = fabs(x - tks_time_x(timeline->view, area, timeline->selection.to));

    if (!timeline->has_selection || MIN(to_start, to_end) > EDGE_REACH)
        return FALSE;
    hit->kind = to_start < to_end ? TKS_HIT_SELECTION_START : TKS_HIT_SELECTION_END;
    hit->range = timeline->selection;
    return TRUE;
}

static void hit_ruler(const TksTimeline *timeline, TksPainter *painter, double x, TksHit *hit)
{
    TksClock clock = tks_painter_clock(painter, tks_track_list_recording(timeline->tracks));

    if (hit_selection(timeline, x, hit))
        return;
    for (guint i = timeline->n_markers; i-- > 0;) {
        TksArea flag = tks_marker_flag(timeline, painter, i);

        if (flag.width > 0 && x >= flag.x - EDGE_REACH && x <= tks_area_right(flag)) {
            hit->kind = TKS_HIT_MARKER;
            hit->marker = i;
            hit->title = tks_text_printable(timeline->markers[i].name);
            hit->detail = tks_format_time(&clock, timeline->markers[i].time);
            return;
        }
    }
    hit->kind = TKS_HIT_RULER;
    hit->title = tks_format_time(&clock, hit->time);
}

/* FALSE if nothing lies on that side. */
static gboolean hit_outside(const TksRowView *view, gboolean is_before, TksHit *hit)
{
    g_autofree char *count = NULL;
    guint64 before, after;

    tks_row_count_outside(view, &before, &after);
    if ((hit->count = is_before ? before : after) == 0)
        return FALSE;
    count = view->strip->track->intervals ? tks_label_intervals(hit->count)
                                          : tks_label_records(hit->count);
    hit->kind = is_before ? TKS_HIT_BEFORE : TKS_HIT_AFTER;
    hit->time =
        tks_grid_edge(view->band.grid, is_before ? view->band.first_bin : view->band.end_bin);
    if (view->strip->track->intervals && view->band.grid->shift > 0)
        hit->time = is_before ? tks_viewport_range(view->band.view).from
                              : tks_viewport_range(view->band.view).to;
    hit->title =
        g_strdup_printf(is_before ? _("%s before the view") : _("%s after the view"), count);
    hit->detail = g_strdup(_("Click to go to the nearest"));
    return TRUE;
}

static void hit_gap(const TksRowView *view, const TksFrame *frame, double x, TksHit *hit)
{
    const TksGapRun *run =
        tks_band_find_gap(&view->band, frame->gaps,
                          tks_row_gap_owner(frame->recording->catalog, view->strip->track), x);
    g_autofree char *label = NULL;

    if (!run)
        return;
    label = tks_gap_run_label(run, TRUE);
    hit->kind = TKS_HIT_GAP;
    hit->count = run->count;
    hit->range = (TksRange){run->gap.from, run->gap.to};
    hit->title = g_strdup_printf(_("Missing data · %s"), label);
    hit->detail = tks_label_range(&view->band.clock, hit->range);
}

static void hit_track(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row,
                      double x, double y, TksHit *hit)
{
    TksArea area = tks_timeline_row_area(timeline, row);
    TksRowView view;
    gboolean has_data = tks_row_view_init(&view, timeline, painter, row);

    hit->track = row->track;
    hit->depth = row->depth;
    hit->event = row->track->event;
    hit->lane = row->track->lane;
    hit->cpu = row->track->cpu;
    if (x < area.x) {
        if (has_data && x >= area.x - TKS_BEFORE_WIDTH && hit_outside(&view, TRUE, hit))
            return;
        hit->kind = TKS_HIT_HEADER;
        hit->title = g_strdup(row->track->name);
        hit->detail = g_strdup(row->track->detail);
    } else if (x > tks_area_right(area) + EDGE_REACH) {
        if (has_data)
            hit_outside(&view, FALSE, hit);
    } else if (!hit_selection(timeline, x, hit)) {
        hit->kind = TKS_HIT_TRACK;
        /* A frame from before a reload numbers its events and lanes differently. */
        if (!has_data || timeline->frame->recording->profile != row->track->recording->profile)
            return;
        tks_row_painter(row->track->drawing)->hit(&view, x, y, hit);
        if (hit->kind == TKS_HIT_TRACK)
            hit_gap(&view, timeline->frame, x, hit);
    }
}

void tks_timeline_hit(const TksTimeline *timeline, TksPainter *painter, double x, double y,
                      TksHit *hit)
{
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(timeline->tracks, &n_rows);
    guint index = tks_track_list_row_at(timeline->tracks, tks_timeline_list_y(timeline, y));
    gboolean is_on_axis = x >= timeline->header_width;

    *hit = (TksHit){.event = TKS_NONE, .lane = TKS_NONE, .cpu = TKS_NONE};
    hit->time =
        tks_viewport_tick_at(timeline->view, CLAMP(tks_timeline_fraction(timeline, x), 0, 1));
    if (x < 0 || y < 0 || x >= timeline->width || y >= timeline->height)
        return;
    if (y < tks_timeline_ruler_area(timeline).y) {
        if (is_on_axis)
            hit_overview(timeline, x, hit);
    } else if (y < tks_timeline_tracks_top(timeline)) {
        if (is_on_axis)
            hit_ruler(timeline, painter, x, hit);
    } else if (index == n_rows) {
        if (is_on_axis)
            hit_selection(timeline, x, hit);
    } else {
        hit->group = rows[index].group;
        if (rows[index].track)
            hit_track(timeline, painter, &rows[index], x, y, hit);
        else
            hit->kind = TKS_HIT_GROUP;
    }
}
