#include "import/importer.h"

#include "import/cache.h"
#include "import/formats.h"
#include "import/pass.h"

#include <stdio.h>

/* SQLite needs a plain file, so a compressed or piped profile is written out first. */
static gboolean copy_profile(TksInput *input, const char *destination, GError **error)
{
    FILE *file = fopen(destination, "wbe");
    gboolean written = file != NULL;

    for (TksText block; written && (block = tks_input_peek(input, 1)).length > 0;) {
        written = fwrite(block.data, 1, block.length, file) == block.length;
        tks_input_skip(input, block.length);
    }
    if ((file && fclose(file) != 0) || !written)
        return tks_fail_to_write_profile(error);
    return tks_input_check(input, error);
}

static gboolean write_profile(TksPlan *plan, gboolean is_profile, GError **error)
{
    const TksImportOptions *options = plan->request->options;
    g_autoptr(TksInput) input =
        tks_input_new(plan->source, is_profile ? NULL : options->encoding, error);

    if (!input)
        return FALSE;
    if (is_profile)
        return copy_profile(input, plan->destination, error);
    plan->format = tks_format_choose(input, options, error);
    g_clear_pointer(&input, tks_input_free);
    return plan->format && tks_plan_run(plan, error);
}

static gboolean holds_profile(TksSource *source)
{
    char head[32];
    gssize size = tks_source_read(source, head, sizeof head, NULL);

    return tks_profile_has_magic((TksText){head, (gsize)MAX(size, 0)});
}

static TksProfile *import_source(TksPlan *plan, gboolean is_profile, GError **error)
{
    const TksImportRequest *request = plan->request;
    TksCacheInput input = {request->path, request->options};
    g_autoptr(TksCacheEntry) entry = NULL;
    TksProfile *profile;

    if (request->destination && !is_profile) {
        plan->destination = request->destination;
        return write_profile(plan, FALSE, error) ? tks_profile_open(plan->destination, error)
                                                 : NULL;
    }
    entry = tks_cache_entry_new(&input, 1, "");
    if ((profile = tks_cache_entry_open(entry)))
        return profile;
    if (!(plan->destination = tks_cache_entry_start(entry, error)) ||
        !write_profile(plan, is_profile, error))
        return NULL;
    return tks_cache_entry_finish(entry, error);
}

TksProfile *tks_import(const TksImportRequest *request, const TksJob *job, gboolean *was_profile,
                       GError **error)
{
    g_autoptr(TksSource) source = tks_source_open(request->path, job, error);
    g_autofree char *name = tks_input_display_name(request->path, TRUE);
    TksPlan plan = {.request = request, .job = job, .source = source};
    TksProfile *profile = NULL;

    *was_profile = source && holds_profile(source);
    if (*was_profile && tks_source_is_plain_file(source))
        return tks_profile_open(request->path, error);
    if (source)
        profile = import_source(&plan, *was_profile, error);
    if (!profile)
        g_prefix_error(error, "%s: ", name);
    return profile;
}
