/* Opening and reloading. */
#include <glib/gi18n.h>

#include "app/dialogs/form.h"
#include "app/dialogs/import-dialog.h"
#include "app/dialogs/settings-dialog.h"
#include "app/document/edits.h"
#include "app/document/files.h"
#include "app/window/window-private.h"
#include "base/error.h"
#include "import/capture/serial.h"
#include "model/recording/recording-file.h"

void tks_opening_clear(TksOpening *opening)
{
    g_free(opening->path);
    g_free(opening->setup_path);
    g_free(opening->baud);
    g_clear_pointer(&opening->flags, tks_setup_free);
    *opening = (TksOpening){0};
}

TksOpening tks_opening_copy(TksOpening opening)
{
    opening.path = g_strdup(opening.path);
    opening.setup_path = g_strdup(opening.setup_path);
    opening.baud = g_strdup(opening.baud);
    opening.flags = opening.flags ? tks_setup_copy(opening.flags) : tks_setup_new();
    return opening;
}

static void set_opening(TksWindow *self, TksOpening opening)
{
    TksOpening copy = tks_opening_copy(opening);

    tks_opening_clear(&self->opening);
    self->opening = copy;
}

typedef struct {
    TksOpening opening;
    TksRecording *recording;
} Loading;

static gboolean load(gpointer data, const TksJob *job, GError **error)
{
    Loading *loading = data;
    TksOpenRequest request = {
        .path = loading->opening.path,
        .setup_path = loading->opening.setup_path,
        .flags = loading->opening.flags,
        .flags_are_all = loading->opening.is_reload,
    };

    return (loading->recording = tks_recording_open(&request, job, error)) != NULL;
}

static void clear_loading(gpointer data)
{
    Loading *loading = data;

    tks_opening_clear(&loading->opening);
    g_clear_pointer(&loading->recording, tks_recording_unref);
}

static void start_loading(TksWindow *self);

static void on_options_accepted(TksWindow *self, const TksSetup *setup)
{
    TksOpening opening = self->opening;

    opening.flags = (TksSetup *)setup;
    opening.is_edit = opening.is_reload;
    set_opening(self, opening);
    start_loading(self);
}

static TksImportDialog *ask_for_options(TksWindow *self, const char *failure)
{
    TksImportDialog *dialog =
        tks_import_dialog_new(self->opening.path, self->opening.flags, failure);

    tks_connect(dialog, "accepted", on_options_accepted, self);
    tks_dialog_present(dialog, self);
    return dialog;
}

static gboolean can_read_again(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

static void report_failure(TksWindow *self, const GError *error)
{
    const char *option = tks_error_option(error);
    gboolean options_may_help = g_error_matches(error, TKS_ERROR, TKS_ERROR_COLUMNS) ||
                                g_error_matches(error, TKS_ERROR, TKS_ERROR_UNKNOWN) ||
                                (option && tks_option_find(tks_import_option_table, option, NULL));
    g_autofree char *message = tks_text_printable(error->message);

    if (options_may_help && can_read_again(self->opening.path))
        ask_for_options(self, message);
    else
        tks_show_error(self, _("Cannot Open the File"), message);
}

static void on_loaded(gpointer owner, gpointer data, const GError *error)
{
    TksWindow *self = owner;
    const Loading *loading = data;
    const TksOpening *opening = &loading->opening;

    if (error) {
        report_failure(self, error);
    } else if (opening->is_reload) {
        if (opening->is_edit)
            tks_document_reconfigure(self->document, loading->recording);
        else
            tks_document_set_recording(self->document, loading->recording);
        tks_document_note_reloaded(self->document);
    } else {
        g_autoptr(TksDocument) document =
            tks_document_new_for_file(opening->path, loading->recording);

        tks_window_drop_watch(self);
        tks_window_set_document(self, document);
        if (can_read_again(opening->path))
            tks_recent_files_add(opening->path);
    }
    tks_window_cancel_loading(self);
}

void tks_window_show_progress(gpointer owner, const TksProgress *progress)
{
    TksWindow *self = owner;

    gtk_progress_bar_set_fraction(self->progress, progress->fraction);
    gtk_progress_bar_set_text(self->progress, progress->stage ? progress->stage : "");
}

static void start_loading(TksWindow *self)
{
    static const TksWork work = {load, on_loaded, clear_loading,
                                 .show_progress = tks_window_show_progress};
    Loading loading = {.opening = tks_opening_copy(self->opening)};
    g_autofree char *name = g_filename_display_basename(self->opening.path);
    g_autofree char *title = g_strdup_printf(_("Opening “%s”"), name);

    tks_worker_restart(&self->loading, &work, self, g_memdup2(&loading, sizeof loading));
    gtk_label_set_text(self->loading_title, title);
    tks_window_show_progress(self, &(TksProgress){0});
    tks_window_show_page(self);
}

void tks_window_cancel_loading(TksWindow *self)
{
    tks_worker_cancel(&self->loading);
    if (self->watch && !self->watch->document)
        tks_window_drop_watch(self);
    tks_window_show_page(self);
}

void tks_window_open(TksWindow *self, const char *path, const char *setup_path,
                     const TksSetup *flags)
{
    /* A serial port has no end to read to. */
    if (tks_serial_is_port(path)) {
        tks_window_watch(self, path, NULL, setup_path, flags);
        return;
    }
    tks_window_cancel_loading(self);
    set_opening(self, (TksOpening){(char *)path, (char *)setup_path, .flags = (TksSetup *)flags});
    tks_window_settle_changes(self, start_loading);
}

static void open_chosen(gpointer owner, const char *path)
{
    tks_window_open(owner, path, NULL, NULL);
}

static void open_all_chosen(gpointer owner, const char *const *paths)
{
    tks_window_open_all(owner, paths);
}

void tks_window_choose_and_open(TksWindow *self)
{
    tks_choose_inputs(self, _("Open Recording"), self->document ? self->document->path : NULL,
                      open_all_chosen);
}

void tks_window_choose_folder_and_open(TksWindow *self)
{
    tks_choose_folder(self, _("Open a Trace’s Folder"),
                      self->document ? self->document->path : NULL, open_chosen);
}

static gboolean prepare_reload(TksWindow *self, const TksSetup *setup)
{
    if (self->watch) {
        tks_show_error(self, _("Cannot Read the Recording Again"), _("Stop watching first."));
        return FALSE;
    }
    if (!can_read_again(self->document->path)) {
        tks_show_error(self, _("Cannot Read the Recording Again"),
                       _("Its file is gone, or it came through a pipe."));
        return FALSE;
    }
    set_opening(self, (TksOpening){self->document->path, .flags = (TksSetup *)setup,
                                   .is_reload = TRUE, .is_edit = setup != self->document->setup});
    return TRUE;
}

void tks_window_reload(TksWindow *self)
{
    if (prepare_reload(self, self->document->setup))
        start_loading(self);
}

void tks_window_edit_import_options(TksWindow *self)
{
    if (prepare_reload(self, self->document->setup))
        ask_for_options(self, NULL);
}

static void on_settings_accepted(TksWindow *self, const TksSetup *setup)
{
    g_autoptr(TksRecording) recording = NULL;

    for (const TksOption *option = tks_import_option_table; option->name; option++) {
        if (tks_import_option_shapes_records(option) &&
            g_strcmp0(tks_option_get(option, &setup->import),
                      tks_option_get(option, &self->document->setup->import)) != 0) {
            if (prepare_reload(self, setup))
                start_loading(self);
            return;
        }
    }
    /* The dialog has tried this already. */
    if ((recording = tks_recording_with_setup(self->document->recording, setup, NULL)))
        tks_document_reconfigure(self->document, recording);
}

static TksSettingsDialog *ask_for_settings(TksWindow *self)
{
    TksSettingsDialog *dialog = tks_settings_dialog_new(self->document);

    tks_connect(dialog, "accepted", on_settings_accepted, self);
    tks_dialog_present(dialog, self);
    return dialog;
}

void tks_window_edit_settings(TksWindow *self)
{
    ask_for_settings(self);
}

void tks_window_edit_option(TksWindow *self, const TksOption *option)
{
    gboolean shapes_records = tks_import_option_shapes_records(option);

    if (shapes_records && self->document->recording->is_profile)
        tks_show_error(self, _("A Profile’s Records Are Fixed"),
                       _("Open the recording itself to read it in another way."));
    else if (!shapes_records || g_str_has_prefix(option->name, "counter-"))
        tks_form_focus(ask_for_settings(self), tks_import_option_table, option);
    else if (prepare_reload(self, self->document->setup))
        tks_form_focus(ask_for_options(self, NULL), tks_import_option_table, option);
}
