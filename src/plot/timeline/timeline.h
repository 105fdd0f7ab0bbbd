/* Paints the timeline, and says what is at a point of it. From the top: the overview, the ruler,
 * and the tracks, which scroll. Nothing here reads the profile. */
#pragma once

#include "model/timeline/frame.h"
#include "model/timeline/trail.h"
#include "plot/draw/painter.h"
#include "plot/draw/time-axis.h"

#define TKS_OVERVIEW_HEIGHT 38
#define TKS_RULER_HEIGHT 28
#define TKS_HEADER_WIDTH 230
#define TKS_GUTTER_WIDTH 58 /* on the right, for the counts after the view */

typedef struct {
    TksTime time;
    const char *name;
} TksMarker;

/* Everything is borrowed; what is left zero is not drawn. */
typedef struct {
    const TksTrackList *tracks;
    const TksFrame *frame; /* nullable; it may be for an earlier view or other rows */
    TksViewport view;
    double width;
    double height;
    double header_width;
    double scroll;  /* how much of the list lies above the tracks' top */
    double stretch; /* of the rows' heights, to fill a figure; 0 leaves them as they are */
    gboolean has_overview;
    gboolean has_selection;
    TksRange selection;
    gboolean has_highlight;
    TksRange highlight;          /* an interval or a record: from its start to its end */
    const char *highlight_label; /* nullable */
    const TksTrail *trail;       /* nullable */
    const TksMarker *markers;
    guint n_markers;
    TksWallClock wall_clock; /* for the ruler */
    const char *focus_id;    /* nullable: the track or group that has the keyboard */
} TksTimeline;

/* The y at which the tracks begin. */
double tks_timeline_tracks_top(const TksTimeline *timeline);

/* The height of the pinned rows, which stay put while the others scroll beneath them. It is 0 if
 * they would take over half of the room, and then they scroll too. */
double tks_timeline_held_height(const TksTimeline *timeline);

/* The TksTrackRow of the tracks that are on screen, and not behind the pinned ones. */
GPtrArray *tks_timeline_list_shown(const TksTimeline *timeline);

/* The fraction of the view at `x`. In the overview it is the same fraction of
 * tks_viewport_of(tks_timeline_bounds()). */
double tks_timeline_fraction(const TksTimeline *timeline, double x);

/* For the rows on view and a few around them. */
TksFrameRequest *tks_timeline_request(const TksTimeline *timeline);

void tks_timeline_paint(const TksTimeline *timeline, TksPainter *painter, cairo_t *cr);

typedef enum {
    TKS_HIT_NOTHING,
    TKS_HIT_OVERVIEW, /* beside the handle; `time` is in the whole recording */
    TKS_HIT_HANDLE,
    TKS_HIT_HANDLE_START,
    TKS_HIT_HANDLE_END,
    TKS_HIT_RULER,
    TKS_HIT_MARKER,
    TKS_HIT_SELECTION_START,
    TKS_HIT_SELECTION_END,
    TKS_HIT_GROUP,  /* a heading */
    TKS_HIT_HEADER, /* a track's name */
    TKS_HIT_BEFORE, /* a count beside the view: it leads to tks_track_seek() from `time`, */
    TKS_HIT_AFTER,  /* backwards for the one before */
    TKS_HIT_TRACK,  /* an empty place in a track */
    TKS_HIT_GAP,
    TKS_HIT_RECORDS,   /* `count` records start in `range` */
    TKS_HIT_SPANS,     /* `count` spans cover `range`; for one, it is that span's start and end */
    TKS_HIT_INTERVALS, /* `count` of a pair's start in `range`; it leads to the worst there */
    TKS_HIT_VALUES,    /* `count` values of a counter, field or waveform were read in `range` */
    TKS_HIT_WAKING,    /* the track's thread was woken at the start of `range`, by `lane` */
} TksHitKind;

typedef struct {
    TksHitKind kind;
    TksWide time;               /* the tick under the pointer */
    const TksTrackGroup *group; /* these two are borrowed from the list, and nullable */
    TksTrack *track;
    guint depth;
    guint marker;
    TksRange range;
    guint64 count;
    guint32 event; /* these three are valid, or TKS_NONE where unknown or mixed */
    guint32 lane;
    guint32 cpu;
    gboolean is_wait; /* the one span is a thread's, which was blocked or asleep */
    char *title;      /* these two make a tooltip: plain printable text, not markup; nullable */
    char *detail;     /* may have several lines */
} TksHit;

/* Fills `hit`, which must be cleared afterwards. */
void tks_timeline_hit(const TksTimeline *timeline, TksPainter *painter, double x, double y,
                      TksHit *hit);
void tks_hit_clear(TksHit *hit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksHit, tks_hit_clear)
