#include "app/document/files.h"

#include "app/core/helpers.h"
#include "base/output-file.h"
#include "model/recording/recording-file.h"
#include "model/setup/setup-file.h"

/* NULL while there is no such file, and for a folder, which changes with whatever is saved in it.
 */
static char *read_stamp(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info = g_file_query_info(file, G_FILE_ATTRIBUTE_ETAG_VALUE, 0, NULL, NULL);

    return info && !g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(g_file_info_get_etag(info))
                                                          : NULL;
}

static void on_file_changed(TksDocument *self)
{
    g_autofree char *stamp = read_stamp(self->path);

    if (!self->is_stale && stamp && g_strcmp0(stamp, self->stamp) != 0) {
        self->is_stale = TRUE;
        tks_document_changed(self, TKS_CHANGE_FILE);
    }
}

void tks_document_note_read(TksDocument *self)
{
    g_free(self->stamp);
    self->stamp = read_stamp(self->path);
    self->is_stale = FALSE;
    tks_document_changed(self, TKS_CHANGE_FILE);
}

void tks_document_note_reloaded(TksDocument *self)
{
    g_autofree char *stamp = read_stamp(self->path);

    if (self->profile_path && g_strcmp0(stamp, self->stamp) != 0 &&
        !tks_paths_are_one_file(self->profile_path, self->path))
        self->profile_is_of_earlier_run = self->is_modified = TRUE;
    tks_document_note_read(self);
}

void tks_document_watch_file(TksDocument *self)
{
    g_autoptr(GFile) file = g_file_new_for_path(self->path);

    if ((self->monitor = g_file_monitor_file(file, 0, NULL, NULL)))
        tks_connect(self->monitor, "changed", on_file_changed, self);
}

static char *describe_without_view(const TksSetup *setup)
{
    g_autoptr(TksSetup) copy = tks_setup_copy(setup);

    g_array_set_size(copy->sections[TKS_SECTION_VIEW], 0);
    return tks_setup_to_text(copy);
}

void tks_document_note_saved(TksDocument *self, const TksSetup *saved, const char *profile_path)
{
    g_autofree char *written = describe_without_view(saved);
    g_autofree char *present = describe_without_view(self->setup);

    self->is_modified = !g_str_equal(written, present);
    if (profile_path) {
        tks_set_string(&self->profile_path, profile_path);
        self->profile_is_of_earlier_run = FALSE;
    }
    if (profile_path && tks_paths_are_one_file(profile_path, self->path))
        tks_document_note_read(self);
    else
        tks_document_changed(self, TKS_CHANGE_FILE);
}

gboolean tks_document_check_output(TksDocument *self, const char *path, TksOutputKind kind,
                                   GError **error)
{
    /* A profile may replace the one that it came from, and a setup file likewise. */
    gboolean is_profile = kind == TKS_OUTPUT_PROFILE;
    TksOpenRequest source = {is_profile && self->recording->is_profile ? NULL : self->path,
                             .flags = self->setup, .flags_are_all = TRUE};
    TksOpenRequest profile = {is_profile ? NULL : self->profile_path, .flags_are_all = TRUE};
    TksOpenRequest setup = {kind == TKS_OUTPUT_SETUP ? NULL : self->setup_path,
                            .flags_are_all = TRUE};

    return tks_open_request_check_output(&source, path, error) &&
           tks_open_request_check_output(&setup, path, error) &&
           tks_open_request_check_output(&profile, path, error);
}

char *tks_document_suggest_name(TksDocument *self, const char *suffix)
{
    g_autofree char *name = g_filename_display_basename(self->path);

    name[strcspn(name, ".")] = '\0';
    return g_strconcat(*name && !g_str_equal(name, "-") ? name : "recording", suffix, NULL);
}
