/* Watches a running source. One thread captures its bytes and another turns them into snapshots.
 * Whoever shows them takes the newest, and so holds up neither. Any thread may use a session, but
 * only one may stop or finish it. */
#pragma once

#include "import/capture/capture.h"
#include "model/recording/recording-file.h"

typedef struct TksSession TksSession;

/* The request's `path` is the source. `baud` is nullable. */
TksSession *tks_session_start(const TksOpenRequest *request, const char *baud, const TksJob *job,
                              GError **error);
TksSession *tks_session_ref(TksSession *session);

/* The last reference stops it. A capture that has data is kept, unless a profile holds it. */
void tks_session_unref(TksSession *session);

const TksSetup *tks_session_setup(const TksSession *session);

/* NULL once a profile has taken its place. */
const char *tks_session_capture_path(const TksSession *session);

typedef struct {
    guint64 serial;      /* it rises with each snapshot or problem */
    TksProfile *profile; /* nullable: the newest snapshot */
    char *problem;       /* nullable: why the latest bytes gave none */
    TksCaptureState capture;
    const GError *failure; /* nullable: why there will be no more. It lasts as the session does */
} TksSessionState;

/* Replaces `state`, which starts zeroed, once there is a newer snapshot or the monotonic time is
 * `until`. */
void tks_session_update(TksSession *session, TksSessionState *state, gint64 until);
void tks_session_state_clear(TksSessionState *state);

static inline gboolean tks_session_is_over(const TksSessionState *state)
{
    return state->capture.has_ended || state->failure;
}

/* "12,345 records", or what it waits for. Translated. */
char *tks_session_describe(const TksSessionState *state);

/* When a time of the recording was, in microseconds since 1970, going by when its bytes arrived.
 * FALSE before the first snapshot. */
gboolean tks_session_wall_time(TksSession *session, const TksClock *clock, TksWide time,
                               gint64 *microseconds);

/* Ends the capture and the snapshots. */
void tks_session_stop(TksSession *session);

/* Stops, and imports the capture in the ordinary way, into the request's output if it had one. */
TksRecording *tks_session_finish(TksSession *session, const TksSetup *setup, const TksJob *job,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSession, tks_session_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksSessionState, tks_session_state_clear)
