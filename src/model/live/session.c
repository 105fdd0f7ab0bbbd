#include "model/live/session.h"

#include "base/error.h"
#include "base/output-file.h"
#include "import/capture/follow.h"
#include "import/capture/simulated-board.h"
#include "model/setup/setup-file.h"

enum {
    UPDATE_MICROSECONDS = 60000,
    ANCHOR_MICROSECONDS = G_USEC_PER_SEC,
};

/* The recording had reached `time` when these bytes arrived. */
typedef struct {
    TksTime time;
    gint64 arrival;
} Anchor;

struct TksSession {
    TksSetup *setup;
    char *output;
    gboolean replace;
    gboolean is_saved;
    TksCapture *capture;
    GThread *thread;
    TksJob job;

    GMutex lock; /* guards the rest */
    GCond changed;
    TksSessionState state;
    GError *failure;
    GArray *anchors;
};

static gboolean wait_for_capture(gpointer data, guint64 *size, gint64 until)
{
    TksSession *session = data;
    TksCaptureState state = tks_capture_wait(session->capture, *size, until);
    gboolean has_grown = state.file_size > *size;

    *size = state.file_size;
    return has_grown || until < G_MAXINT64;
}

/* About one a second is kept, and those on both sides of a silence. */
static void add_anchor(GArray *anchors, Anchor anchor)
{
    while (anchors->len > 0 && g_array_index(anchors, Anchor, anchors->len - 1).time > anchor.time)
        g_array_set_size(anchors, anchors->len - 1);
    if (anchors->len > 0 && g_array_index(anchors, Anchor, anchors->len - 1).time == anchor.time)
        return;
    if (anchors->len > 1 &&
        anchor.arrival - g_array_index(anchors, Anchor, anchors->len - 2).arrival <
            ANCHOR_MICROSECONDS)
        g_array_set_size(anchors, anchors->len - 1);
    g_array_append_val(anchors, anchor);
}

static void publish(gpointer data, const TksFollowUpdate *update)
{
    TksSession *session = data;
    TksProfile *replaced = NULL;

    g_mutex_lock(&session->lock);
    session->state.serial++;
    g_free(session->state.problem);
    session->state.problem = g_strdup(update->problem);
    if (update->profile) {
        replaced = session->state.profile;
        session->state.profile = tks_profile_ref(update->profile);
        add_anchor(session->anchors,
                   (Anchor){tks_profile_catalog(update->profile)->last, update->arrival});
    }
    g_cond_broadcast(&session->changed);
    g_mutex_unlock(&session->lock);
    g_clear_pointer(&replaced, tks_profile_unref);
}

static gpointer follow(gpointer data)
{
    TksSession *session = data;
    TksFollowRequest request = {tks_capture_path(session->capture),
                                &session->setup->import,
                                UPDATE_MICROSECONDS,
                                0,
                                wait_for_capture,
                                publish,
                                session};
    g_autoptr(GError) failure = NULL;

    tks_follow(&request, &session->job, &failure);
    g_mutex_lock(&session->lock);
    if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        session->failure = g_steal_pointer(&failure);
    g_cond_broadcast(&session->changed);
    g_mutex_unlock(&session->lock);
    return NULL;
}

/* What would fail at the end fails now. */
static gboolean check_output(const TksSession *session, GError **error)
{
    g_autoptr(TksOutputFile) output =
        session->output ? tks_output_file_new(session->output, session->replace, error) : NULL;

    return output || !session->output;
}

static TksSetup *choose_setup(const TksOpenRequest *request, GError **error)
{
    TksSetup *setup;

    if (request->setup_path || !g_str_equal(request->path, TKS_SIMULATED_SOURCE))
        return tks_open_request_setup(request, error);
    if ((setup = tks_setup_parse(TKS_SIMULATED_SETUP, error)) && request->flags)
        tks_setup_overlay(setup, request->flags);
    return setup;
}

TksSession *tks_session_start(const TksOpenRequest *request, const char *baud, const TksJob *job,
                              GError **error)
{
    g_autoptr(TksSession) session = g_atomic_rc_box_new0(TksSession);
    g_autofree char *path = request->output ? g_strconcat(request->output, ".capture", NULL) : NULL;
    g_autofree char *setup_text = NULL;
    TksLinkRequest link = {request->path, baud, FALSE};

    g_mutex_init(&session->lock);
    g_cond_init(&session->changed);
    session->anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    session->job.cancellable = g_cancellable_new();
    session->output = g_strdup(request->output);
    session->replace = request->replace;
    if (!(session->setup = choose_setup(request, error)) || !check_output(session, error))
        return NULL;
    link.is_systemview = session->setup->import.format &&
                         g_ascii_strcasecmp(session->setup->import.format, "systemview") == 0;
    setup_text = tks_setup_to_text(session->setup);
    if (!(session->capture =
              tks_capture_start(&link, path, setup_text, job ? job->cancellable : NULL, error)))
        return NULL;
    session->thread = g_thread_new("follow", follow, session);
    return g_steal_pointer(&session);
}

TksSession *tks_session_ref(TksSession *session)
{
    return g_atomic_rc_box_acquire(session);
}

void tks_session_stop(TksSession *session)
{
    g_cancellable_cancel(session->job.cancellable);
    if (session->capture)
        tks_capture_stop(session->capture);
    g_clear_pointer(&session->thread, g_thread_join);
}

static void clear_session(gpointer data)
{
    TksSession *session = data;

    tks_session_stop(session);
    g_clear_pointer(&session->capture, tks_capture_free);
    g_clear_pointer(&session->setup, tks_setup_free);
    tks_session_state_clear(&session->state);
    g_clear_error(&session->failure);
    g_object_unref(session->job.cancellable);
    g_array_unref(session->anchors);
    g_free(session->output);
    g_mutex_clear(&session->lock);
    g_cond_clear(&session->changed);
}

void tks_session_unref(TksSession *session)
{
    g_atomic_rc_box_release_full(session, clear_session);
}

const TksSetup *tks_session_setup(const TksSession *session)
{
    return session->setup;
}

const char *tks_session_capture_path(const TksSession *session)
{
    return session->is_saved ? NULL : tks_capture_path(session->capture);
}

void tks_session_state_clear(TksSessionState *state)
{
    g_clear_pointer(&state->profile, tks_profile_unref);
    g_clear_pointer(&state->problem, g_free);
}

void tks_session_update(TksSession *session, TksSessionState *state, gint64 until)
{
    g_auto(TksSessionState) old = *state;

    g_mutex_lock(&session->lock);
    while (session->state.serial == old.serial && !session->failure &&
           g_cond_wait_until(&session->changed, &session->lock, until))
        continue;
    *state = (TksSessionState){
        .serial = session->state.serial,
        .profile = session->state.profile ? tks_profile_ref(session->state.profile) : NULL,
        .problem = g_strdup(session->state.problem),
        .capture = tks_capture_state(session->capture),
        .failure = session->failure,
    };
    g_mutex_unlock(&session->lock);
}

char *tks_session_describe(const TksSessionState *state)
{
    guint64 n = state->profile ? tks_profile_catalog(state->profile)->counts[TKS_LOG_SOURCE] : 0;
    g_autofree char *count = tks_format_count(n);
    g_autofree char *size = g_format_size(state->capture.n_bytes);

    if (!state->capture.is_connected)
        return g_strdup(_("lost, and waiting for it to come back"));
    if (state->profile)
        return g_strdup_printf(ngettext("%s record, %s", "%s records, %s", n), count, size);
    return state->capture.n_bytes > 0 ? g_strdup_printf(_("%s, but no record yet"), size)
                                      : g_strdup(_("waiting for data"));
}

gboolean tks_session_wall_time(TksSession *session, const TksClock *clock, TksWide time,
                               gint64 *microseconds)
{
    const GArray *anchors = session->anchors;
    gboolean has_anchor;
    guint low = 0;

    g_mutex_lock(&session->lock);
    has_anchor = anchors->len > 0;
    for (guint high = anchors->len - 1; has_anchor && low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(anchors, Anchor, middle).time < time)
            low = middle + 1;
        else
            high = middle;
    }
    if (has_anchor) {
        Anchor anchor = g_array_index(anchors, Anchor, low);
        double early =
            tks_clock_is_known(clock) ? (double)(anchor.time - time) / tks_clock_hz(clock) : 0;

        *microseconds = anchor.arrival - (gint64)CLAMP(early * G_USEC_PER_SEC, -1e15, 1e15);
        /* A replay runs faster than time does. */
        if (low > 0)
            *microseconds = MAX(*microseconds, g_array_index(anchors, Anchor, low - 1).arrival);
    }
    g_mutex_unlock(&session->lock);
    return has_anchor;
}

TksRecording *tks_session_finish(TksSession *session, const TksSetup *setup, const TksJob *job,
                                 GError **error)
{
    TksOpenRequest request = {tks_capture_path(session->capture), .flags = setup,
                              .flags_are_all = TRUE, .output = session->output,
                              .replace = session->replace};
    g_autoptr(TksRecording) recording = NULL;

    tks_session_stop(session);
    if (!(recording = tks_recording_open(&request, job, error)))
        return NULL;
    session->is_saved = session->output != NULL;
    tks_capture_close(session->capture, !session->is_saved);
    return tks_follow_check_format(recording->catalog->format, error) ? g_steal_pointer(&recording)
                                                                      : NULL;
}
