/* The parts of the timeline around its rows. */
#pragma once

#include "plot/draw/time-axis.h"
#include "plot/timeline/row.h"

/* The part of a header, on its right, that holds the count before the view. */
#define TKS_BEFORE_WIDTH 62

/* Whether a track's first row comes straight after another of the same thread. */
static inline gboolean tks_row_continues(const TksTrackRow *row)
{
    return row->track->owner && row[-1].track && row[-1].track->lane == row->track->lane;
}

void tks_paint_heading(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row);

/* `view` is NULL while the row has no data. With `is_named`, it is the track's first row on view.
 */
void tks_paint_header(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row,
                      const TksRowView *view, const TksRowLegend *legend, gboolean is_named);

void tks_paint_overview(const TksTimeline *timeline, TksPainter *painter);
TksColumn tks_overview_handle(const TksTimeline *timeline);

void tks_paint_ruler(const TksTimeline *timeline, TksPainter *painter, const TksTimeAxis *axis);

/* Over a row that has been painted, if it should recede behind the trail. */
void tks_trail_fade_row(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row);
void tks_paint_trail(const TksTimeline *timeline, TksPainter *painter);

/* The selection, the highlight and the markers, over the ruler and the tracks. */
void tks_paint_messages(const TksTimeline *timeline, TksPainter *painter);
void tks_paint_overlays(const TksTimeline *timeline, TksPainter *painter);

/* Where the highlight's label is; without width if it is not on view. */
TksArea tks_highlight_pill(const TksTimeline *timeline, TksPainter *painter);

/* Whether they would hide part of a label there, and so make it read as another number. */
gboolean tks_overlays_cover_ruler(const TksTimeline *timeline, TksPainter *painter,
                                  TksColumn column);

/* Where a marker's flag is on the ruler; without width if it is not on view. */
TksArea tks_marker_flag(const TksTimeline *timeline, TksPainter *painter, guint marker);
