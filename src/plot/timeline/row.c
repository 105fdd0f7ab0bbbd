#include "plot/timeline/row.h"

const TksRowPainter *tks_row_painter(TksDrawing drawing)
{
    static const TksRowPainter *const painters[] = {
        [TKS_DRAW_PAIR] = &tks_pair_row,         [TKS_DRAW_EVENT] = &tks_event_row,
        [TKS_DRAW_LANE] = &tks_lane_row,         [TKS_DRAW_SPANS] = &tks_spans_row,
        [TKS_DRAW_COUNTER] = &tks_value_row,     [TKS_DRAW_FIELD] = &tks_value_row,
        [TKS_DRAW_WAVEFORM] = &tks_value_row,    [TKS_DRAW_CPU] = &tks_spans_row,
        [TKS_DRAW_THREAD] = &tks_spans_row,      [TKS_DRAW_SYSCALLS] = &tks_scheduled_row,
        [TKS_DRAW_HANDLER] = &tks_scheduled_row,
    };

    return painters[drawing];
}

static TksArea across(const TksTimeline *timeline, double y, double height)
{
    double width = timeline->width - timeline->header_width - TKS_GUTTER_WIDTH;

    return (TksArea){timeline->header_width, y, MAX(width, 16), MAX(height, 0)};
}

TksArea tks_timeline_overview_area(const TksTimeline *timeline)
{
    return across(timeline, 0, timeline->has_overview ? TKS_OVERVIEW_HEIGHT : 0);
}

TksArea tks_timeline_ruler_area(const TksTimeline *timeline)
{
    return across(timeline, tks_timeline_overview_area(timeline).height, TKS_RULER_HEIGHT);
}

double tks_timeline_tracks_top(const TksTimeline *timeline)
{
    return tks_area_bottom(tks_timeline_ruler_area(timeline));
}

TksArea tks_timeline_tracks_area(const TksTimeline *timeline)
{
    double top = tks_timeline_tracks_top(timeline);

    return across(timeline, top, timeline->height - top);
}

static double stretch_of(const TksTimeline *timeline)
{
    return timeline->stretch > 0 ? timeline->stretch : 1;
}

double tks_timeline_held_height(const TksTimeline *timeline)
{
    int height = tks_track_list_pinned_height(timeline->tracks);

    return timeline->stretch == 0 && 2 * height <= tks_timeline_tracks_area(timeline).height
               ? height
               : 0;
}

TksArea tks_timeline_row_area(const TksTimeline *timeline, const TksTrackRow *row)
{
    double scroll = row->y < tks_timeline_held_height(timeline) ? 0 : timeline->scroll;
    double top = round((row->y - scroll) * stretch_of(timeline));
    double bottom = round((row->y + row->height - scroll) * stretch_of(timeline));

    return across(timeline, tks_timeline_tracks_top(timeline) + top, bottom - top);
}

double tks_timeline_list_y(const TksTimeline *timeline, double y)
{
    double below_top = (y - tks_timeline_tracks_top(timeline)) / stretch_of(timeline);

    return below_top + (below_top < tks_timeline_held_height(timeline) ? 0 : timeline->scroll);
}

GPtrArray *tks_timeline_list_shown(const TksTimeline *timeline)
{
    GPtrArray *shown = g_ptr_array_new();
    double held = tks_timeline_held_height(timeline);
    double bottom = tks_timeline_list_y(timeline, timeline->height);
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(timeline->tracks, &n_rows);

    for (guint i = 0; i < n_rows && rows[i].y < bottom; i++)
        if (rows[i].track &&
            (rows[i].y < held || rows[i].y + rows[i].height / 2.0 >= timeline->scroll + held))
            g_ptr_array_add(shown, (gpointer)&rows[i]);
    return shown;
}

double tks_timeline_fraction(const TksTimeline *timeline, double x)
{
    TksArea area = tks_timeline_tracks_area(timeline);

    return (x - area.x) / area.width;
}

gboolean tks_row_view_init(TksRowView *view, const TksTimeline *timeline, TksPainter *painter,
                           const TksTrackRow *row)
{
    const TksFrame *frame = timeline->frame;
    const TksStrip *strip = frame ? tks_frame_find(frame, row) : NULL;

    if (strip)
        *view = (TksRowView){tks_band_of(painter, frame->recording,
                                         tks_timeline_row_area(timeline, row), timeline->view,
                                         &frame->grid),
                             strip, frame->has_times, frame->labels, timeline->trail};
    return strip != NULL;
}

TksGapOwner tks_row_gap_owner(const TksCatalog *catalog, const TksTrack *track)
{
    guint32 source = track->lane != TKS_NONE    ? tks_source_of_lane(catalog, track->lane)
                     : track->cpu != TKS_NONE   ? tks_source_of_cpu(catalog, (guint16)track->cpu)
                     : track->event != TKS_NONE ? tks_source_of_event(catalog, track->event)
                                                : TKS_NONE;

    return (TksGapOwner){track->lane, track->cpu, source};
}

void tks_row_count_outside(const TksRowView *row, guint64 *before, guint64 *after)
{
    *before = *after = 0;
    for (guint i = 0; i < row->strip->n_layers; i++) {
        const TksSeries *series = row->strip->layers[i].series;

        if (!row->strip->layers[i].is_counted)
            continue;
        *before += series->before.count;
        *after += series->after;
        for (guint bin = 0; bin < row->band.first_bin; bin++)
            *before += series->cells[bin].count;
        for (guint bin = row->band.end_bin; bin < row->band.grid->n_bins; bin++)
            *after += series->cells[bin].count;
    }
}
