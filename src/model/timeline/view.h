/* Where the user is in a recording: what is on view, what the figures cover, and the way back. */
#pragma once

#include "model/recording/recording.h"
#include "model/timeline/viewport.h"

typedef enum {
    TKS_MOVE_GLIDE, /* a small step of a zoom or a pan; a run of them is one step back */
    TKS_MOVE_JUMP,
    TKS_MOVE_VISIT, /* to something that was found in the scope, which therefore stays */
} TksMove;

/* Read its members, and change them through the functions. */
typedef struct {
    TksRange bounds; /* of the recording */
    TksViewport viewport;
    TksRange scope;         /* what the figures cover */
    gboolean has_selection; /* which is then the scope */
    GArray *back;           /* the places that tks_view_retrace() leads to */
    GArray *forward;
    gint64 last_glide;
} TksView;

/* Starts where the view section of `setup` says, with no history. */
void tks_view_init(TksView *view, const TksRecording *recording, const TksSetup *setup);
/* It may be zeroed. */
void tks_view_clear(TksView *view);
void tks_view_store(const TksView *view, TksSetup *setup);

/* Each returns whether the scope has changed. */
gboolean tks_view_move(TksView *view, TksViewport viewport, TksMove move);
gboolean tks_view_retrace(TksView *view, gboolean forwards);
/* NULL clears the selection. */
gboolean tks_view_select(TksView *view, const TksRange *range);

/* "Selection: 14.708 s to 16.208 s". */
char *tks_view_describe_scope(const TksView *view, const TksClock *clock);
