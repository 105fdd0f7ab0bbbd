/* What there is to say about one span. Each function reads the profile, so call it on a worker. */
#pragma once

#include "model/recording/recording.h"

typedef struct {
    TksRange range;
    guint32 event; /* TKS_NONE for a moment that lies in no span */
    guint32 lane;
    guint32 depth; /* its row among the lane's calls, or TKS_NONE */
} TksSpan;

typedef struct {
    gboolean leaves; /* else it arrives */
    TksTime left_at;
    TksTime arrived_at;
    TksSpan other; /* the innermost span at its other end */
} TksSpanLink;

typedef struct {
    TksSpan span;
    TksSpanLayer layer;
    gboolean is_open;
    TksLength self; /* these two are for calls; the parent's event may be TKS_NONE */
    TksSpan parent;
    char *fields;  /* printable, a line each */
    char *wait;    /* nullable: what the thread waited in, and who ended that */
    GArray *links; /* TksSpanLink: the first few that leave it or arrive in it */
    guint64 n_links;
} TksSpanDetails;

/* Of the span in that lane that starts with `range` and has its length. An `event` or a `lane`
 * of TKS_NONE is any. Fails with TKS_ERROR_NO_MATCH if there is none. */
TksSpanDetails *tks_span_details_new(TksRecording *recording, guint32 event, guint32 lane,
                                     TksRange range, const TksJob *job, GError **error);
void tks_span_details_free(TksSpanDetails *details);

/* Replaces `span` by the innermost call in its lane's first `n_depths` rows that holds all of it,
 * if there is one. */
gboolean tks_span_find_around(TksRecording *recording, TksSpan *span, guint n_depths,
                              const TksJob *job, GError **error);

/* Its place, from 1 for the longest, among the closed spans of its event; for a thread's state,
 * among those of its lane. This reads them all. */
gboolean tks_span_rank(TksRecording *recording, const TksSpan *span, gboolean within_lane,
                       guint64 *rank, guint64 *count, const TksJob *job, GError **error);

/* What a thread that was blocked or asleep in `range` waited in, and who ended that. It is empty if
 * the recording does not say. */
char *tks_wait_explain(TksRecording *recording, guint32 lane, TksRange range, const TksJob *job,
                       GError **error);

/* Its event's name, or for a moment its lane's; printable. */
char *tks_span_describe(const TksSpan *span, const TksRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSpanDetails, tks_span_details_free)
