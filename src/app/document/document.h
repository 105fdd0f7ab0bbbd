/* An open recording with everything that the user has done to it. Widgets read its members, change
 * them only through functions, and follow its "changed" (TksChange) signal.
 *
 * It also emits "message" (const char *) with something to tell the user, and "progress"
 * (const TksProgress *) for its long work. */
#pragma once

#include "app/core/worker.h"
#include "model/latency/pair-set.h"
#include "model/records/filter.h"
#include "model/timeline/view.h"
#include "plot/timeline/timeline.h"

#include <gio/gio.h>

#define TKS_TYPE_DOCUMENT (tks_document_get_type())
G_DECLARE_FINAL_TYPE(TksDocument, tks_document, TKS, DOCUMENT, GObject)

typedef enum {
    TKS_CHANGE_RECORDING = 1 << 0, /* comes with all the others */
    TKS_CHANGE_FILE = 1 << 1,      /* saved, modified, or changed on disk */
    TKS_CHANGE_PAIRS = 1 << 2,
    TKS_CHANGE_MARKERS = 1 << 3,
    TKS_CHANGE_TRACKS = 1 << 4,
    TKS_CHANGE_VIEW = 1 << 5,
    TKS_CHANGE_SCOPE = 1 << 6, /* also the selection */
    TKS_CHANGE_UNITS = 1 << 7,
    TKS_CHANGE_CHOSEN_PAIR = 1 << 8,
    TKS_CHANGE_MARKED = 1 << 9,
    TKS_CHANGE_PICK = 1 << 10,
    TKS_CHANGE_FILTER = 1 << 11,
    TKS_CHANGE_TRAIL = 1 << 12,
    TKS_CHANGE_CAUSES = 1 << 13,
    TKS_CHANGE_CHOSEN_CAUSE = 1 << 14, /* by the user; it comes with the one before */
    TKS_CHANGE_GROWN = 1 << 15,        /* the recording is a later snapshot of the same */
    TKS_CHANGE_ALL = (1 << 16) - 1,
} TksChange;

typedef enum {
    TKS_PICK_NOTHING,
    TKS_PICK_RECORD,
    TKS_PICK_INTERVAL, /* of the chosen pair */
} TksPickKind;

/* The record or interval that the user is looking at. */
typedef struct {
    TksPickKind kind;
    TksRange range; /* from its start to its end */
    guint32 event;  /* of its first record; these four may be TKS_NONE */
    guint32 lane;
    guint32 end_lane;
    guint32 cpu;
    TksInterval interval;  /* if it is one */
    gboolean wants_tracks; /* the timeline should bring its tracks into view */
    gboolean wants_fields; /* the Records tab should come forward */
    char *label;           /* nullable */
} TksPick;

struct _TksDocument {
    GObject parent;

    char *path;         /* what was opened */
    char *profile_path; /* where it is saved; nullable */
    char *setup_path;   /* nullable: the setup file that it started from */
    gboolean is_modified;
    gboolean is_stale;                  /* `path` has changed on disk */
    gboolean profile_is_of_earlier_run; /* it was saved before other records were loaded */
    TksRecording *recording;
    TksSetup *setup;      /* newer than the recording's in its pairs, markers and view */
    GPtrArray *pairs;     /* TksPair; NULL until they are first matched */
    GArray *markers;      /* TksMarker, by time */
    char *left_out;       /* nullable: a sentence on the suggestions that are not among the pairs */
    TksTrackList *tracks; /* widgets arrange these, then report TKS_CHANGE_TRACKS */

    TksView view;
    gboolean show_ticks;
    TksWallClock wall_clock;
    char *chosen_pair; /* nullable */
    gboolean has_marked;
    TksSubset marked; /* these intervals of the chosen pair stand out */
    TksPick pick;
    TksTrail *trail;      /* nullable */
    TksCauseMarks causes; /* of the chosen pair */

    TksFilter *filter;
    char *filter_event; /* these two are nullable */
    char *filter_lane;
    GPtrArray *filter_conditions; /* strings */

    /* Private. */
    GPtrArray *undo; /* TksSetup */
    GPtrArray *redo;
    GFileMonitor *monitor;
    char *stamp;
    TksWorker pairing;
    TksWorker plotting_fields;
    TksWorker navigating;
};

TksDocument *tks_document_new_for_file(const char *path, TksRecording *recording);
/* Calls `handler(widget, changes)` now and on each change, for as long as the widget lives. */
#define tks_document_watch(document, handler, widget)                                              \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_signal_connect_object((document), "changed", G_CALLBACK(handler), (widget),              \
                                G_CONNECT_SWAPPED);                                                \
        handler((widget), TKS_CHANGE_ALL);                                                         \
    }                                                                                              \
    G_STMT_END
void tks_document_changed(TksDocument *self, TksChange changes);
/* For a TksWork that the document owns. */
void tks_document_report(gpointer self, const TksProgress *progress);

/* Puts other records or other names under the same pairs, markers and view. */
void tks_document_set_recording(TksDocument *self, TksRecording *recording);

/* The setup with the present view in it. */
TksSetup *tks_document_copy_setup(TksDocument *self);

/* The recording's clock, without its rate while ticks are shown. */
TksClock tks_document_clock(const TksDocument *self);
/* Nullable. */
const TksPair *tks_document_chosen_pair(const TksDocument *self);
/* The colour number of the pair's track. */
guint tks_document_pair_colour(const TksDocument *self, const char *name);
