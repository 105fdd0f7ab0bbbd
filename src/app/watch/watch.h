/* A session in the window. It measures each snapshot on a worker, and moves a document on to it
 * unless the user is looking into something. It emits "changed" when any of its members has. */
#pragma once

#include "app/document/document.h"
#include "model/live/session.h"

#define TKS_TYPE_WATCH (tks_watch_get_type())
G_DECLARE_FINAL_TYPE(TksWatch, tks_watch, TKS, WATCH, GObject)

struct _TksWatch {
    GObject parent;

    char *source;
    TksSession *session;
    TksSessionState state;
    TksDocument *document; /* NULL until there are records */
    char *problem;         /* nullable: why the newest snapshot cannot be shown */
    gboolean is_following;
    gboolean shows_wall_clock;
    guint64 n_misses;
    TksRecording *recording; /* these two are the newest that were measured, and nullable */
    GPtrArray *pairs;

    /* Private. */
    guint timer;
    TksWorker measuring;
    gboolean is_outdated; /* by an edit */
    gboolean is_changing; /* the document, itself */
    gboolean has_old_figures;
    gint64 figures_due;
    TksWide followed_length; /* in ticks; 0 to choose one */
    GArray *unlisted;        /* TksMarker: misses that the document does not have yet */
};

TksWatch *tks_watch_new(const char *source, TksSession *session);

/* Shows the newest records, and goes on doing so. */
void tks_watch_follow(TksWatch *self);
void tks_watch_show_wall_clock(TksWatch *self, gboolean shows);

/* It stops following the session, and leaves the document with all that it has measured. */
void tks_watch_let_go(TksWatch *self);

/* For a worker: a TksMarker for each miss of the finished session that the nullable `earlier` pairs
 * did not have among their `n_earlier`. */
GArray *tks_watch_find_last_markers(TksSession *session, TksRecording *recording,
                                    GPtrArray *earlier, guint64 n_earlier, const TksJob *job,
                                    GError **error);
