/* Starting and stopping a watch. */
#include <glib/gi18n.h>

#include "app/dialogs/form.h"
#include "app/document/files.h"
#include "app/document/growth.h"
#include "app/watch/watch-dialog.h"
#include "app/window/window-private.h"
#include "import/capture/leftovers.h"
#include "import/capture/simulated-board.h"

typedef struct {
    TksOpening opening;
    TksSession *session;
    GPtrArray *measured; /* nullable: the last snapshot's pairs */
    guint64 n_misses;
    TksRecording *recording;
    GArray *markers;
} Work;

static void clear_work(gpointer data)
{
    Work *work = data;

    tks_opening_clear(&work->opening);
    g_clear_pointer(&work->session, tks_session_unref);
    g_clear_pointer(&work->measured, g_ptr_array_unref);
    g_clear_pointer(&work->markers, g_array_unref);
    g_clear_pointer(&work->recording, tks_recording_unref);
}

char *tks_window_name_source(const char *source)
{
    if (g_str_equal(source, TKS_SIMULATED_SOURCE))
        return g_strdup(_("Simulated board"));
    return g_str_equal(source, "-") ? g_strdup(_("Standard input"))
                                    : g_filename_display_basename(source);
}

static void show_waiting(TksWindow *self, const char *source, const char *status)
{
    g_autofree char *name = tks_window_name_source(source);
    g_autofree char *title = g_strdup_printf(_("Watching “%s”"), name);

    gtk_label_set_text(self->loading_title, title);
    gtk_progress_bar_set_text(self->progress, status);
    gtk_progress_bar_pulse(self->progress);
}

void tks_window_drop_watch(TksWindow *self)
{
    if (!self->watch)
        return;
    g_signal_handlers_disconnect_by_data(self->watch, self);
    tks_watch_let_go(self->watch);
    if (self->watch->document)
        tks_recent_files_add(self->watch->document->path);
    g_clear_object(&self->watch);
    tks_watch_bar_show(self->watch_bar, NULL);
}

static gboolean finish(gpointer data, const TksJob *job, GError **error)
{
    Work *work = data;

    return (work->recording = tks_session_finish(work->session, work->opening.flags, job, error)) &&
           (work->markers = tks_watch_find_last_markers(
                work->session, work->recording, work->measured, work->n_misses, job, error));
}

static void show_finished(TksWindow *self, const Work *work)
{
    if (self->document) {
        tks_document_set_recording(self->document, work->recording);
    } else {
        g_autoptr(TksDocument) document =
            tks_document_new_for_file(tks_session_capture_path(work->session), work->recording);

        tks_window_set_document(self, document);
        tks_recent_files_add(document->path);
    }
    tks_document_add_found_markers(self->document, work->markers);
    self->document->is_modified |= self->document->markers->len > 0;
    tks_document_note_read(self->document);
}

/* Without the whole recording, the last snapshot stays. */
static void on_finished(gpointer owner, gpointer data, const GError *error)
{
    g_autofree char *message = error ? tks_text_printable(error->message) : NULL;

    if (error)
        tks_show_error(owner, _("Cannot Read the Capture"), message);
    else
        show_finished(owner, data);
    tks_window_cancel_loading(owner);
}

void tks_window_stop_watching(TksWindow *self)
{
    static const TksWork finishing = {finish, on_finished, clear_work,
                                      .show_progress = tks_window_show_progress};
    const TksWatch *watch = self->watch;
    Work work = {.session = tks_session_ref(watch->session),
                 .measured = watch->pairs ? g_ptr_array_ref(watch->pairs) : NULL,
                 .n_misses = watch->n_misses};

    tks_window_drop_watch(self);
    work.opening.flags =
        tks_setup_copy(self->document ? self->document->setup : tks_session_setup(work.session));
    tks_worker_restart(&self->loading, &finishing, self, g_memdup2(&work, sizeof work));
    gtk_label_set_text(self->loading_title, _("Reading What Has Arrived"));
    tks_window_show_progress(self, &(TksProgress){0});
    tks_window_show_page(self);
}

static void on_watch_changed(TksWindow *self)
{
    g_autoptr(TksWatch) watch = g_object_ref(self->watch);
    const TksSessionState *state = &watch->state;
    const GError *failure = state->failure ? state->failure : state->capture.failure;
    const char *problem = watch->problem ? watch->problem : state->problem;
    g_autofree char *status = problem ? tks_text_printable(problem) : tks_session_describe(state);
    g_autofree char *message = failure ? tks_text_printable(failure->message) : NULL;

    if (!watch->document) {
        show_waiting(self, watch->source, status);
    } else if (self->document != watch->document) {
        tks_window_set_document(self, watch->document);
        tks_window_show_page(self);
    }
    tks_watch_bar_show(self->watch_bar, watch);
    if (!tks_session_is_over(state) || tks_worker_is_busy(&watch->measuring))
        return;
    if (state->failure || state->capture.n_bytes == 0) {
        tks_window_drop_watch(self);
        tks_window_show_page(self);
    } else {
        tks_window_stop_watching(self);
    }
    if (failure)
        tks_show_error(self, _("The Watch Has Ended"), message);
}

static gboolean connect_to_source(gpointer data, const TksJob *job, GError **error)
{
    Work *work = data;
    TksOpenRequest request = {work->opening.path, work->opening.setup_path,
                              .flags = work->opening.flags};

    return (work->session = tks_session_start(&request, work->opening.baud, job, error)) != NULL;
}

static void on_connected(gpointer owner, gpointer data, const GError *error)
{
    TksWindow *self = owner;
    const Work *work = data;
    g_autofree char *message = error ? tks_text_printable(error->message) : NULL;

    if (error) {
        tks_show_error(self, _("Cannot Watch the Source"), message);
    } else {
        tks_window_set_document(self, NULL);
        self->watch = tks_watch_new(work->opening.path, work->session);
        tks_connect(self->watch, "changed", on_watch_changed, self);
        on_watch_changed(self);
    }
    tks_worker_cancel(&self->loading);
    tks_window_show_page(self);
}

static void start_watching(TksWindow *self)
{
    static const TksWork connecting = {connect_to_source, on_connected, .clear = clear_work};
    Work work = {.opening = tks_opening_copy(self->opening)};

    tks_window_drop_watch(self);
    tks_worker_restart(&self->loading, &connecting, self, g_memdup2(&work, sizeof work));
    show_waiting(self, self->opening.path, _("connecting"));
    tks_window_show_page(self);
}

void tks_window_watch(TksWindow *self, const char *source, const char *baud, const char *setup_path,
                      const TksSetup *flags)
{
    TksOpening opening = tks_opening_copy(
        (TksOpening){(char *)source, (char *)setup_path, (TksSetup *)flags, .baud = (char *)baud});

    tks_window_cancel_loading(self);
    tks_opening_clear(&self->opening);
    self->opening = opening;
    tks_window_settle_changes(self, start_watching);
}

static void on_source_chosen(TksWindow *self, const TksWatchChoice *choice)
{
    g_autoptr(TksSetup) flags = tks_setup_new();

    flags->import.format = g_strdup(choice->format);
    tks_window_watch(self, choice->source, choice->baud, NULL, flags);
}

void tks_window_choose_and_watch(TksWindow *self)
{
    TksWatchDialog *dialog = tks_watch_dialog_new();

    tks_connect(dialog, "accepted", on_source_chosen, self);
    tks_dialog_present(dialog, self);
}

void tks_window_follow(TksWindow *self)
{
    tks_watch_follow(self->watch);
}

void tks_window_toggle_wall_clock(TksWindow *self)
{
    tks_watch_show_wall_clock(self->watch, !self->watch->shows_wall_clock);
}

void tks_window_offer_leftover(TksWindow *self)
{
    g_autofree char *path = tks_leftovers_take_newest();
    AdwToast *toast;

    if (!path)
        return;
    tks_recent_files_add(path);
    toast = adw_toast_new(_("A watch was cut off. What had arrived is safe."));
    adw_toast_set_timeout(toast, 0);
    adw_toast_set_button_label(toast, _("_Open Capture"));
    adw_toast_set_action_name(toast, "win.open-path");
    adw_toast_set_action_target_value(toast, g_variant_new_bytestring(path));
    adw_toast_overlay_add_toast(
        ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(GTK_WIDGET(self->pages), ADW_TYPE_TOAST_OVERLAY)),
        toast);
}
