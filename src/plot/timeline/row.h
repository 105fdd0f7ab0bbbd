/* One row of the timeline, and what each way of drawing one implements. */
#pragma once

#include "model/timeline/frame-contents.h"
#include "plot/draw/band.h"
#include "plot/timeline/timeline.h"

typedef struct {
    TksBand band;
    const TksStrip *strip;
    gboolean has_times;        /* cells that only count have their `last_start` */
    const TksInterner *labels; /* of the strip's `scheduled` */
    const TksTrail *trail;     /* nullable */
} TksRowView;

/* What a row tells its header. Each is nullable. */
typedef struct {
    char *summary; /* of what is on view */
    char *top;     /* the two ends of its scale */
    char *bottom;
} TksRowLegend;

typedef struct {
    void (*paint)(const TksRowView *row, TksRowLegend *legend);
    /* Leaves `hit` alone if there is no mark at the point. */
    void (*hit)(const TksRowView *row, double x, double y, TksHit *hit);
} TksRowPainter;

extern const TksRowPainter tks_pair_row, tks_event_row, tks_lane_row, tks_spans_row, tks_value_row,
    tks_scheduled_row;

const TksRowPainter *tks_row_painter(TksDrawing drawing);

/* The parts of the timeline. Each is as wide as the time axis. */
TksArea tks_timeline_overview_area(const TksTimeline *timeline);
TksArea tks_timeline_ruler_area(const TksTimeline *timeline);
TksArea tks_timeline_tracks_area(const TksTimeline *timeline);
TksArea tks_timeline_row_area(const TksTimeline *timeline, const TksTrackRow *row);

/* From a y of the timeline to one of its list. */
double tks_timeline_list_y(const TksTimeline *timeline, double y);

/* FALSE if the frame has nothing for the row. */
gboolean tks_row_view_init(TksRowView *view, const TksTimeline *timeline, TksPainter *painter,
                           const TksTrackRow *row);

TksGapOwner tks_row_gap_owner(const TksCatalog *catalog, const TksTrack *track);

/* How many of the row's records start before and after the view. */
void tks_row_count_outside(const TksRowView *row, guint64 *before, guint64 *after);

/* A layer that only counts, as bars in `area`; a thread shows its records so. */
void tks_row_add_counts(const TksRowView *row, const TksLayer *layer, TksArea area);
void tks_row_hit_counts(const TksRowView *row, const TksLayer *layer, double x, TksHit *hit);

/* Translated. */
const char *tks_state_name(TksThreadState state);
