/* Saving a profile or a setup file, and asking to do so. */
#include <glib/gi18n.h>

#include "app/document/files.h"
#include "app/widgets/activity.h"
#include "app/window/window-private.h"
#include "model/recording/recording-file.h"
#include "model/setup/setup-file.h"

#define PROFILE_EXTENSION ".tks"

typedef struct {
    TksDocument *document; /* only for the main thread */
    TksRecording *recording;
    TksSetup *setup;
    char *path;
    gboolean is_profile;
    gboolean replace;
} Saving;

static gboolean write_file(gpointer data, const TksJob *job, GError **error)
{
    const Saving *saving = data;

    if (!saving->is_profile)
        return tks_setup_save(saving->setup, saving->path, error);
    return tks_recording_save(saving->recording, saving->setup, saving->path, saving->replace, job,
                              error);
}

static void on_saved(gpointer owner, gpointer data, const GError *error)
{
    TksWindow *self = owner;
    const Saving *saving = data;
    TksWindowFunc then = self->after_saving;
    g_autofree char *name = g_filename_display_basename(saving->path);
    g_autofree char *message = g_strdup_printf(_("Saved “%s”"), name);

    self->after_saving = NULL;
    if (tks_error_is_cancellation(error)) {
        tks_toast(self->pages, _("Cancelled. Nothing was written."));
        return;
    }
    if (error) {
        tks_show_error(self, _("Cannot Save"), error->message);
        return;
    }
    tks_document_note_saved(saving->document, saving->setup,
                            saving->is_profile ? saving->path : NULL);
    if (saving->is_profile)
        tks_recent_files_add(saving->path);
    tks_toast(self->pages, message);
    if (then)
        tks_window_settle_changes(self, then);
}

static void clear_saving(gpointer data)
{
    Saving *saving = data;

    g_object_unref(saving->document);
    tks_recording_unref(saving->recording);
    tks_setup_free(saving->setup);
    g_free(saving->path);
}

static void start_saving(TksWindow *self, const char *path, gboolean is_profile, gboolean replace)
{
    static const TksWork work = {write_file, on_saved, clear_saving, tks_activity_show,
                                 N_("Saving…")};
    g_autoptr(GError) error = NULL;
    Saving saving = {.is_profile = is_profile, .replace = replace};

    if (!tks_document_check_output(self->document, path,
                                   is_profile ? TKS_OUTPUT_PROFILE : TKS_OUTPUT_SETUP, &error)) {
        tks_show_error(self, _("Cannot Save"), error->message);
        return;
    }
    saving.document = g_object_ref(self->document);
    saving.recording = tks_recording_ref(self->document->recording);
    saving.setup = tks_document_copy_setup(self->document);
    saving.path = g_strdup(path);
    tks_worker_follow(&self->saving, &work, self, g_memdup2(&saving, sizeof saving));
}

static void save_profile_to(gpointer owner, const char *path)
{
    gboolean is_complete = g_str_has_suffix(path, PROFILE_EXTENSION);
    g_autofree char *full = g_strconcat(path, is_complete ? "" : PROFILE_EXTENSION, NULL);

    start_saving(owner, full, TRUE, is_complete);
}

static void choose_profile(TksWindow *self)
{
    g_autofree char *name = tks_document_suggest_name(self->document, PROFILE_EXTENSION);

    tks_choose_output(self, _("Save Profile"), self->document->path, name, save_profile_to);
}

static void save_profile(TksWindow *self)
{
    const TksDocument *document = self->document;

    /* A profile of an earlier run, or one that something else has rewritten, is not replaced
     * unasked. */
    if (document->profile_path && !document->profile_is_of_earlier_run &&
        !(document->is_stale && g_str_equal(document->profile_path, document->path)))
        start_saving(self, document->profile_path, TRUE, TRUE);
    else
        choose_profile(self);
}

void tks_window_save(TksWindow *self)
{
    self->after_saving = NULL;
    save_profile(self);
}

void tks_window_save_as(TksWindow *self)
{
    self->after_saving = NULL;
    choose_profile(self);
}

static void save_setup_to(gpointer owner, const char *path)
{
    start_saving(owner, path, FALSE, TRUE);
}

void tks_window_save_setup(TksWindow *self)
{
    self->after_saving = NULL;
    tks_choose_output(self, _("Write Setup File"), self->document->path, TKS_SETUP_FILE_NAME,
                      save_setup_to);
}

static void on_answer(gpointer owner, const char *answer)
{
    TksWindow *self = owner;
    TksWindowFunc then = self->after_saving;

    if (g_str_equal(answer, "save")) {
        save_profile(self);
        return;
    }
    self->after_saving = NULL;
    then(self);
}

void tks_window_settle_changes(TksWindow *self, TksWindowFunc then)
{
    g_autofree char *name = NULL;

    if (!tks_worker_is_busy(&self->saving) && !(self->document && self->document->is_modified)) {
        then(self);
        return;
    }
    self->after_saving = then;
    if (tks_worker_is_busy(&self->saving))
        return;
    name = g_filename_display_basename(self->document->path);
    tks_ask_to_save(self, name, on_answer);
}
