#include "app/watch/watch.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/growth.h"
#include "app/document/view.h"
#include "model/live/misses.h"

enum {
    POLL_MILLISECONDS = 25,
    FIGURES_MICROSECONDS = 400000,
    PAUSED_MICROSECONDS = 2 * G_USEC_PER_SEC,
    WALL_SLACK_MICROSECONDS = 250000, /* less than this is the link's jitter */
    MOST_MARKERS = 1000,
    FOLLOWED_SECONDS = 2,
    FOLLOWED_RECORDS = 200, /* at least */
};

G_DEFINE_FINAL_TYPE(TksWatch, tks_watch, G_TYPE_OBJECT)

typedef struct {
    TksSession *session;
    TksProfile *profile;
    TksSetup *setup;
    GPtrArray *earlier; /* nullable */
    guint room;         /* for markers */

    TksRecording *recording;
    GPtrArray *pairs;
    GArray *markers;
    guint64 n_misses;
} Measuring;

static guint room_after(guint64 n_misses)
{
    return MOST_MARKERS - (guint)MIN(n_misses, MOST_MARKERS);
}

static void clear_marker(gpointer marker)
{
    g_free((char *)((TksMarker *)marker)->name);
}

static GArray *new_markers(void)
{
    GArray *markers = g_array_new(FALSE, FALSE, sizeof(TksMarker));

    g_array_set_clear_func(markers, clear_marker);
    return markers;
}

static void clear_measuring(gpointer data)
{
    Measuring *measuring = data;

    tks_session_unref(measuring->session);
    tks_profile_unref(measuring->profile);
    tks_setup_free(measuring->setup);
    g_clear_pointer(&measuring->earlier, g_ptr_array_unref);
    g_clear_pointer(&measuring->recording, tks_recording_unref);
    g_clear_pointer(&measuring->pairs, g_ptr_array_unref);
    g_array_unref(measuring->markers);
}

static gboolean mark_misses(Measuring *measuring, const TksPair *pair, const TksJob *job,
                            GError **error)
{
    const TksClock *clock = &measuring->recording->clock;
    const TksPair *old = tks_pair_set_find(measuring->earlier, pair->rule->name);
    gboolean continues = old && old->intervals &&
                         tks_pair_plan_has_rule(tks_intervals_plan(old->intervals), pair->rule);
    guint64 count = 0;
    g_autoptr(GArray) misses =
        tks_find_new_misses(continues ? old->intervals : NULL, pair->intervals,
                            measuring->room - measuring->markers->len, &count, job, error);

    for (guint i = 0; misses && i < misses->len; i++) {
        const TksInterval *miss = &g_array_index(misses, TksInterval, i);
        g_autofree char *length = tks_format_length(clock, miss->length);
        g_autofree char *wall_time = NULL;
        gint64 microseconds = 0;
        TksMarker marker = {.time = miss->start};

        tks_session_wall_time(measuring->session, clock, miss->start, &microseconds);
        wall_time = tks_format_wall_time(microseconds);
        marker.name = g_strdup_printf(_("%s in %s at %s"), length, pair->rule->name, wall_time);
        g_array_append_val(measuring->markers, marker);
    }
    measuring->n_misses += count;
    return misses != NULL;
}

static gboolean measure(gpointer data, const TksJob *job, GError **error)
{
    Measuring *measuring = data;

    if (!(measuring->recording =
              tks_recording_new(measuring->profile, FALSE, measuring->setup, error)) ||
        !(measuring->pairs = tks_pair_set_new(measuring->recording, measuring->setup,
                                              measuring->earlier, NULL, job, error)))
        return FALSE;
    for (guint i = 0; i < measuring->pairs->len; i++) {
        const TksPair *pair = measuring->pairs->pdata[i];

        if (pair->intervals && !mark_misses(measuring, pair, job, error))
            return FALSE;
    }
    return TRUE;
}

GArray *tks_watch_find_last_markers(TksSession *session, TksRecording *recording,
                                    GPtrArray *earlier, guint64 n_earlier, const TksJob *job,
                                    GError **error)
{
    Measuring measuring = {tks_session_ref(session),
                           tks_profile_ref(recording->profile),
                           tks_setup_copy(recording->setup),
                           earlier ? g_ptr_array_ref(earlier) : NULL,
                           room_after(n_earlier),
                           .markers = new_markers()};
    GArray *markers = measure(&measuring, job, error) ? g_array_ref(measuring.markers) : NULL;

    clear_measuring(&measuring);
    return markers;
}

static void announce(TksWatch *self)
{
    g_signal_emit_by_name(self, "changed");
}

static void set_wall_clock(TksWatch *self)
{
    TksDocument *document = self->document;
    const TksClock *clock = &document->recording->clock;
    TksWallClock wall = {tks_viewport_range(document->view.viewport).to, 0};

    if (self->shows_wall_clock && tks_clock_is_known(clock))
        tks_session_wall_time(self->session, clock, wall.time, &wall.microseconds);
    if (!wall.microseconds || !document->wall_clock.microseconds ||
        ABS(tks_wall_clock_read(document->wall_clock, clock, wall.time) -
            (double)wall.microseconds) > WALL_SLACK_MICROSECONDS)
        document->wall_clock = wall;
}

/* What the user has picked or marked belongs to one snapshot, and must not change under them. */
static gboolean is_inspecting(const TksDocument *document)
{
    return document->pick.kind != TKS_PICK_NOTHING || document->view.has_selection ||
           document->has_marked || document->trail || tks_cause_marks_choose(&document->causes);
}

static void on_document_changed(TksWatch *self, TksChange changes)
{
    const TksView *view = &self->document->view;
    TksRange shown = tks_viewport_range(view->viewport);
    gboolean is_whole = shown.from <= view->bounds.from && shown.to >= view->bounds.to;

    set_wall_clock(self);
    if (self->is_changing)
        return;
    if (changes & (TKS_CHANGE_RECORDING | TKS_CHANGE_PAIRS)) {
        tks_worker_cancel(&self->measuring);
        self->is_outdated = TRUE;
    } else if (changes & TKS_CHANGE_VIEW && self->is_following) {
        self->is_following = is_whole;
        self->followed_length = is_whole ? G_MAXINT64 : self->followed_length;
    }
    self->is_following &= !is_inspecting(self->document);
    announce(self);
}

static TksRange choose_range(const TksWatch *self)
{
    const TksRecording *recording = self->recording;
    TksRange range = tks_timeline_bounds(recording->catalog);
    TksWide length = self->followed_length;

    if (length == 0 && tks_clock_is_known(&recording->clock))
        length = MAX((TksWide)(FOLLOWED_SECONDS * tks_clock_hz(&recording->clock)),
                     (range.to - range.from) * FOLLOWED_RECORDS /
                         recording->catalog->counts[TKS_LOG_SOURCE]);
    range.from = length > 0 ? MAX(range.from, range.to - length) : range.from;
    return range;
}

static void advance(TksWatch *self, gboolean with_figures)
{
    TksRange range = choose_range(self);

    self->is_changing = TRUE;
    tks_document_advance(self->document, self->recording, self->pairs,
                         self->is_following ? &range : NULL);
    tks_document_add_found_markers(self->document, self->unlisted);
    g_array_set_size(self->unlisted, 0);
    if (with_figures)
        tks_document_renew_figures(self->document);
    self->is_changing = FALSE;
    self->has_old_figures = !with_figures;
    if (with_figures)
        self->figures_due = g_get_monotonic_time() +
                            (self->is_following ? FIGURES_MICROSECONDS : PAUSED_MICROSECONDS);
}

/* The timeline gets every snapshot. The figures and the causes wait until the last are done, or a
 * slow one would never be. */
static void show_newest(TksWatch *self)
{
    gboolean is_new = self->document->recording != self->recording;
    gboolean is_due =
        g_get_monotonic_time() >= self->figures_due && !tks_workers_have_lasting_work();

    if (self->is_outdated || tks_worker_is_busy(&self->document->pairing) ||
        is_inspecting(self->document))
        return;
    if ((is_new && self->is_following) || (is_due && (is_new || self->has_old_figures)))
        advance(self, is_due);
}

static void take_measured(gpointer owner, gpointer data, const GError *error)
{
    TksWatch *self = owner;
    Measuring *measuring = data;

    tks_set_string(&self->problem, error ? error->message : NULL);
    if (error)
        return;
    g_clear_pointer(&self->recording, tks_recording_unref);
    g_clear_pointer(&self->pairs, g_ptr_array_unref);
    self->recording = g_steal_pointer(&measuring->recording);
    self->pairs = g_steal_pointer(&measuring->pairs);
    self->is_outdated = FALSE;
    self->n_misses += measuring->n_misses;
    g_array_append_vals(self->unlisted, measuring->markers->data, measuring->markers->len);
    g_array_set_clear_func(measuring->markers, NULL);
    if (!self->document) {
        self->document = tks_document_new_for_capture(tks_session_capture_path(self->session),
                                                      self->recording, self->pairs);
        tks_connect(self->document, "changed", on_document_changed, self);
    }
    show_newest(self);
    announce(self);
}

static gboolean poll_session(gpointer data)
{
    static const TksWork work = {measure, take_measured, .clear = clear_measuring};
    TksWatch *self = data;
    TksSessionState old = self->state;

    if (self->document)
        show_newest(self);
    if (tks_worker_is_busy(&self->measuring))
        return G_SOURCE_CONTINUE;
    tks_session_update(self->session, &self->state, 0);
    if (self->state.profile &&
        (self->state.serial != old.serial || (self->is_outdated && !self->problem))) {
        Measuring measuring = {
            tks_session_ref(self->session),
            tks_profile_ref(self->state.profile),
            tks_setup_copy(self->document ? self->document->setup
                                          : tks_session_setup(self->session)),
            self->pairs ? g_ptr_array_ref(self->pairs) : NULL,
            room_after(self->n_misses),
            .markers = new_markers(),
        };

        tks_worker_restart(&self->measuring, &work, self, g_memdup2(&measuring, sizeof measuring));
    }
    if (self->state.serial != old.serial || self->state.capture.n_bytes != old.capture.n_bytes ||
        self->state.capture.is_connected != old.capture.is_connected ||
        tks_session_is_over(&self->state))
        announce(self);
    return G_SOURCE_CONTINUE;
}

void tks_watch_follow(TksWatch *self)
{
    TksDocument *document = self->document;

    if (!document || self->is_following)
        return;
    self->is_changing = TRUE;
    tks_document_pick(document, NULL);
    tks_document_select(document, NULL);
    tks_document_mark(document, NULL);
    tks_document_choose_cause(document, TKS_NONE);
    self->is_changing = FALSE;
    self->is_following = TRUE;
    self->has_old_figures = TRUE;
    self->figures_due = 0;
    if (!self->is_outdated)
        advance(self, FALSE);
    announce(self);
}

void tks_watch_show_wall_clock(TksWatch *self, gboolean shows)
{
    self->shows_wall_clock = shows;
    if (self->document)
        tks_document_changed(self->document, TKS_CHANGE_UNITS);
}

void tks_watch_let_go(TksWatch *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    tks_worker_cancel(&self->measuring);
    if (!self->document)
        return;
    g_signal_handlers_disconnect_by_data(self->document, self);
    tks_document_add_found_markers(self->document, self->unlisted);
    g_array_set_size(self->unlisted, 0);
}

static void tks_watch_finalize(GObject *object)
{
    TksWatch *self = TKS_WATCH(object);

    g_clear_handle_id(&self->timer, g_source_remove);
    tks_worker_cancel(&self->measuring);
    g_clear_object(&self->document);
    g_clear_pointer(&self->recording, tks_recording_unref);
    g_clear_pointer(&self->pairs, g_ptr_array_unref);
    g_array_unref(self->unlisted);
    tks_session_state_clear(&self->state);
    tks_session_unref(self->session);
    g_free(self->problem);
    g_free(self->source);
    G_OBJECT_CLASS(tks_watch_parent_class)->finalize(object);
}

static void tks_watch_class_init(TksWatchClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tks_watch_finalize;
    tks_signal_new(klass, "changed", G_TYPE_NONE);
}

static void tks_watch_init(TksWatch *self)
{
    self->unlisted = new_markers();
    self->is_following = TRUE;
    self->measuring.is_continual = TRUE;
    self->timer = g_timeout_add(POLL_MILLISECONDS, poll_session, self);
}

TksWatch *tks_watch_new(const char *source, TksSession *session)
{
    TksWatch *self = g_object_new(TKS_TYPE_WATCH, NULL);

    self->source = g_strdup(source);
    self->session = tks_session_ref(session);
    tks_session_update(session, &self->state, 0);
    self->state.serial = 0;
    return self;
}
