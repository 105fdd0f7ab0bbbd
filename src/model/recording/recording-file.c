#include "model/recording/recording-file.h"

#include "base/error.h"
#include "base/output-file.h"
#include "import/importer.h"
#include "import/io/capture-frames.h"
#include "import/io/folder.h"
#include "model/recording/merge.h"
#include "model/setup/setup-file.h"

#include <stdlib.h>

/* NULL if no setup file is named, or lies beside the recording. */
static char *find_setup_file(const TksOpenRequest *request)
{
    if (request->flags_are_all)
        return NULL;
    return request->setup_path ? g_strdup(request->setup_path)
                               : tks_setup_find_beside(request->path);
}

static gboolean borrows_setup(const TksOpenRequest *request, const char *own, const char *others)
{
    if (!request->other_path || request->setup_path || !(others || request->other_setup))
        return FALSE;
    return !own || (others && tks_paths_are_one_file(own, others));
}

/* A setup file that is opened is its own setup, under any other that is named. */
static TksSetup *load_own_setup(const TksOpenRequest *request, GError **error)
{
    g_autoptr(TksSetup) setup = NULL;
    g_autoptr(TksSetup) named = NULL;

    if (request->flags_are_all && request->flags && request->flags->sources->len > 0)
        return tks_setup_copy(request->flags);
    if (!(setup = tks_setup_load(request->path, error)) ||
        (request->setup_path && !(named = tks_setup_load(request->setup_path, error))))
        return NULL;
    if (named) {
        g_ptr_array_set_size(named->sources, 0);
        tks_setup_overlay(setup, named);
    }
    if (request->flags)
        tks_setup_overlay(setup, request->flags);
    return g_steal_pointer(&setup);
}

static gboolean opens_sources(const TksOpenRequest *request)
{
    return request->path && tks_setup_file_has_sources(request->path);
}

/* With the flags over it. `path` gets the setup file, or NULL. */
static TksSetup *choose_setup(const TksOpenRequest *request, char **path, gboolean *is_borrowed,
                              GError **error)
{
    g_autofree char *own = find_setup_file(request);
    g_autofree char *others =
        request->other_path ? tks_setup_find_beside(request->other_path) : NULL;
    gboolean borrows = borrows_setup(request, own, others);
    g_autofree char *watched = request->flags_are_all || request->setup_path
                                   ? NULL
                                   : tks_capture_read_setup(request->path);
    TksSetup *setup;

    *is_borrowed = borrows && !own && others;
    if (opens_sources(request)) {
        *is_borrowed = FALSE;
        *path = g_strdup(request->setup_path ? request->setup_path : request->path);
        return load_own_setup(request, error);
    }
    *path = g_strdup(borrows ? others : own);
    if (borrows && request->other_setup)
        setup = tks_setup_copy(request->other_setup);
    else if (watched && *watched)
        setup = tks_setup_parse(watched, error);
    else
        setup = *path ? tks_setup_load(*path, error) : tks_setup_new();
    if (setup && request->flags)
        tks_setup_overlay(setup, request->flags);
    return setup;
}

TksSetup *tks_open_request_setup(const TksOpenRequest *request, GError **error)
{
    g_autofree char *path = NULL;

    return choose_setup(request, &path, &(gboolean){FALSE}, error);
}

static TksRecording *with_setup_path(TksRecording *recording, const char *path)
{
    if (path)
        recording->setup_path = g_string_chunk_insert(recording->strings, path);
    return recording;
}

/* A profile's records are what they are, so it keeps the options that shaped them. */
static TksRecording *adopt_profile(TksProfile *profile, const TksSetup *changes, GError **error)
{
    g_autoptr(TksSetup) stored = tks_setup_parse(tks_profile_setup(profile), error);
    g_autoptr(GString) unused = g_string_new(NULL);
    g_autoptr(TksSetup) setup = NULL;
    g_autofree char *message = NULL;
    TksRecording *recording;

    if (!stored)
        return NULL;
    setup = tks_setup_copy(stored);
    tks_setup_overlay(setup, changes);
    for (const TksOption *option = tks_import_option_table; option->name; option++) {
        const char *given = tks_option_get(option, &changes->import);
        const char *kept = tks_option_get(option, &stored->import);

        if (!tks_import_option_shapes_records(option))
            continue;
        if (given && g_strcmp0(given, kept) != 0)
            g_string_append_printf(unused, "%s--%s", unused->len ? ", " : "", option->name);
        tks_option_set(option, &setup->import, kept, NULL);
    }
    recording = tks_recording_new(profile, TRUE, setup, error);
    message = g_strdup_printf(_("A profile’s records are fixed, so this was not used: %s. Import "
                                "the recording again to apply it."),
                              unused->str);
    if (recording && unused->len > 0)
        tks_recording_add_note(recording, "option-unused", 1, message);
    return recording;
}

static TksRecording *open_profile(const TksOpenRequest *request, TksProfile *profile,
                                  const TksSetup *setup, const char *setup_path, const TksJob *job,
                                  GError **error)
{
    g_autoptr(TksSetup) nothing = tks_setup_new();
    g_autoptr(TksRecording) recording = NULL;

    if (!request->setup_path && *tks_profile_setup(profile)) {
        setup = request->flags ? request->flags : nothing;
        setup_path = NULL;
    }
    recording = request->flags_are_all ? tks_recording_new(profile, TRUE, setup, error)
                                       : adopt_profile(profile, setup, error);
    if (!recording ||
        (request->output && !tks_recording_save(recording, recording->setup, request->output,
                                                request->replace, job, error)))
        return NULL;
    return with_setup_path(g_steal_pointer(&recording), setup_path);
}

static TksRecording *open_with(const TksOpenRequest *request, const TksSetup *setup,
                               const char *setup_path, const TksJob *job, GError **error)
{
    gboolean was_profile = FALSE;
    g_autoptr(TksOutputFile) output = NULL;
    g_autoptr(TksProfile) profile = NULL;
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *setup_text = NULL;
    TksImportRequest import = {.path = request->path, .options = &setup->import};

    if (request->output) {
        if (!(output = tks_output_file_new(request->output, request->replace, error)))
            return NULL;
        import.destination = tks_output_file_draft(output);
        setup_text = tks_setup_to_stored_text(setup);
        import.setup = setup_text;
    }
    profile = setup->sources->len > 0 && opens_sources(request)
                  ? tks_merge(setup, request->path, import.destination, job, error)
                  : tks_import(&import, job, &was_profile, error);
    if (!profile)
        return NULL;
    if (was_profile)
        return open_profile(request, profile, setup, setup_path, job, error);
    recording = tks_recording_new(profile, FALSE, setup, error);
    if (!recording || (output && !tks_output_file_commit(output, error)))
        return NULL;
    return with_setup_path(g_steal_pointer(&recording), setup_path);
}

TksRecording *tks_recording_open(const TksOpenRequest *request, const TksJob *job, GError **error)
{
    gboolean is_borrowed = FALSE;
    g_autofree char *setup_path = NULL;
    g_autoptr(TksSetup) setup = choose_setup(request, &setup_path, &is_borrowed, error);
    TksRecording *recording = setup ? open_with(request, setup, setup_path, job, error) : NULL;

    if (recording && recording->setup_path && is_borrowed) {
        g_autofree char *name = tks_text_printable(setup_path);
        g_autofree char *note =
            g_strdup_printf(_("It has no setup file of its own, so %s is used."), name);

        tks_recording_add_note(recording, "setup-borrowed", 1, note);
    }
    return recording;
}

/* Whether `output` exists, and is `input` or lies in the folder that opening it reads. */
static gboolean is_part_of(const char *output, const char *input)
{
    g_autofree char *path = input ? realpath(output, NULL) : NULL;
    g_autofree char *folder = path ? tks_folder_of_recording(input) : NULL;

    for (char *slash = path ? path + strlen(path) : NULL; slash; slash = strrchr(path, '/')) {
        *slash = '\0';
        if (tks_paths_are_one_file(path, folder ? folder : input))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_named_by(const char *output, const TksImportOptions *options)
{
    for (const TksOption *option = tks_import_option_table; option->name; option++)
        if (tks_import_option_is_path(option) &&
            is_part_of(output, tks_option_get(option, options)))
            return TRUE;
    return FALSE;
}

gboolean tks_open_request_check_output(const TksOpenRequest *request, const char *output,
                                       GError **error)
{
    gboolean is_borrowed;
    g_autofree char *setup_path = NULL;
    g_autoptr(TksSetup) setup = choose_setup(request, &setup_path, &is_borrowed, NULL);
    gboolean is_input =
        is_part_of(output, g_strcmp0(request->path, "-") == 0 ? "/dev/stdin" : request->path) ||
        is_part_of(output, setup_path) || (setup && is_named_by(output, &setup->import));

    for (guint i = 0; setup && i < setup->sources->len; i++) {
        const TksSourceRule *rule = setup->sources->pdata[i];

        is_input |= is_part_of(output, rule->file) || is_named_by(output, &rule->import);
    }
    return !is_input || g_str_equal(output, "-") ||
           tks_fail(error, TKS_ERROR_USAGE, _("%s is an input, and inputs are never changed."),
                    output);
}

gboolean tks_recording_save(const TksRecording *recording, const TksSetup *setup, const char *path,
                            gboolean replace, const TksJob *job, GError **error)
{
    g_autofree char *text = tks_setup_to_stored_text(setup);

    return tks_profile_save(recording->profile, path, text, replace, job, error);
}
