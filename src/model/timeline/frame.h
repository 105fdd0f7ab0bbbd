/* The summaries of the visible rows for one view. A request is made where the track list lives and
 * computed on a worker. The frame never changes, and can be painted under any later view. */
#pragma once

#include "model/latency/length-range.h"
#include "model/timeline/cause-marks.h"
#include "model/timeline/track-list.h"
#include "model/timeline/viewport.h"

typedef struct TksFrameRequest TksFrameRequest;
typedef struct TksFrame TksFrame;

/* For the rows above `held`, which is 0 or the edge of one, and those between `top` and `bottom` of
 * the list, drawn `width` logical pixels wide. It is quick, and does not refer to the list
 * afterwards. */
TksFrameRequest *tks_frame_request_new(const TksTrackList *list, TksViewport view, double width,
                                       double held, double top, double bottom);
void tks_frame_request_free(TksFrameRequest *request);

/* Picks out those intervals in a pair's track. */
void tks_frame_request_mark(TksFrameRequest *request, const char *track_id, TksSubset subset);

/* Colours the slow intervals in the track of their pair. */
void tks_frame_request_mark_causes(TksFrameRequest *request, TksCauseMarks causes);

TksFrame *tks_frame_compute(const TksFrameRequest *request, const TksJob *job, GError **error);
void tks_frame_unref(TksFrame *frame);

/* Moves `time` to the nearest start or end of a record within `reach` ticks, if the frame knows of
 * one. It knows them all unless the view is crowded. */
gboolean tks_frame_snap(const TksFrame *frame, TksWide *time, double reach);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksFrameRequest, tks_frame_request_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksFrame, tks_frame_unref)
