/* What the timeline outlines and joins with arrows: the path of an interval, or a span with those
 * that it is linked to. It never changes, so any thread may use it. */
#pragma once

#include "model/explain/explain.h"
#include "model/timeline/span-details.h"
#include "model/timeline/track-list.h"

/* Where something is drawn: in a lane's rows, or in those of an interrupt handler. */
typedef struct {
    guint32 lane;  /* TKS_NONE for a handler */
    guint32 depth; /* of one of the lane's spans; TKS_NONE for its states, else all of its spans */
    guint32 handler; /* an event, or TKS_NONE. One that has no row is drawn on its CPU. */
    guint32 cpu;
} TksRowPlace;

typedef struct {
    TksRowPlace place;
    TksRange range;
    gboolean is_root;
    char *label; /* printable */
} TksLeg;

typedef struct {
    TksRowPlace from;
    TksRowPlace to;
    TksTime left_at;
    TksTime arrived_at;
} TksArrow;

/* Words for a thread's state while the path runs elsewhere: "waiting for logger". */
typedef struct {
    guint32 lane;
    TksRange range;
    char *text;
} TksCaption;

typedef struct {
    gboolean is_path;
    TksRange range;
    TksLatency *latency; /* these two only for a path */
    TksInterval interval;
    GArray *places;   /* TksRowPlace: those to bring into view, in order */
    GArray *legs;     /* TksLeg, in order; what is too short to see is left out */
    GArray *arrows;   /* TksArrow */
    GArray *captions; /* TksCaption */
} TksTrail;

/* It may read the profile, so call it on a worker. */
TksTrail *tks_trail_of_path(const TksExplanation *explanation, const TksClock *clock);
/* NULL if the span has no links. */
TksTrail *tks_trail_of_links(const TksSpanDetails *details, const TksRecording *recording);
TksTrail *tks_trail_ref(TksTrail *trail);
void tks_trail_unref(TksTrail *trail);

/* Its place in `places`, which has those of all legs and arrows; else their count. */
guint tks_trail_place_number(const TksTrail *trail, const TksRowPlace *place);

/* The track in which a place is outlined; borrowed and nullable. */
TksTrack *tks_row_place_find(const TksRowPlace *place, const TksTrackList *list);

/* Gathers the tracks of a path's places, and no others. */
void tks_trail_gather(const TksTrail *trail, TksTrackList *list);

/* The caption that covers most of `range` in that lane, or NULL. */
const TksCaption *tks_trail_caption(const TksTrail *trail, guint32 lane, TksRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTrail, tks_trail_unref)
