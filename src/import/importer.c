#include "import/importer.h"

#include "import/c-header/names.h"
#include "import/cache.h"
#include "import/formats.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_PASSES = 20 /* no reader has this much to learn, unless the file keeps changing */
};

/* What carries over from one pass to the next. */
typedef struct {
    const TksImportRequest *request;
    const TksJob *job;
    const char *destination;
    TksSource *source;
    const TksFormat *format;
    gboolean is_sorting;
    guint64 reparse_flags;
    gboolean has_shape;
    TksCounterShape shape;
} Plan;

static void import_clear(TksImport *import)
{
    g_clear_pointer(&import->writer, tks_writer_free);
    g_clear_pointer(&import->input, tks_input_free);
    g_clear_pointer(&import->catalog, tks_catalog_free);
    g_clear_pointer(&import->notes, tks_notes_free);
    g_clear_pointer(&import->attachment, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksImport, import_clear)

static char *display_name(const char *path, gboolean with_folder)
{
    g_autofree char *name =
        with_folder ? g_filename_display_name(path) : g_filename_display_basename(path);

    return g_str_equal(path, "-") ? g_strdup(_("standard input")) : tks_text_printable(name);
}

static gboolean fail_to_write(GError **error)
{
    return tks_fail(error, TKS_ERROR_IO, _("Cannot write the profile: %s."), g_strerror(errno));
}

static gboolean start_pass(const Plan *plan, TksImport *import, GError **error)
{
    const TksImportOptions *options = plan->request->options;

    *import = (TksImport){
        .options = options,
        .job = plan->job,
        .source = plan->source,
        .catalog = tks_catalog_new(),
        .notes = tks_notes_new(),
        .is_sorting = plan->is_sorting,
        .reparse_flags = plan->reparse_flags,
        .previous = G_MININT64,
    };
    tks_notes_follow(import->notes, &import->count);
    import->catalog->format = g_strdup(plan->format->name);
    import->catalog->source = display_name(plan->request->path, FALSE);
    if (truncate(plan->destination, 0) != 0)
        return fail_to_write(error);
    return tks_timebase_init(&import->timebase, options, plan->has_shape ? &plan->shape : NULL,
                             error) &&
           (import->input = tks_input_new(plan->source, options->encoding, error)) &&
           (import->writer = tks_writer_new(plan->destination, import->catalog, plan->is_sorting,
                                            plan->job, error));
}

static void note_invalid_names(TksImport *import)
{
    static const char replacement[] = "\xef\xbf\xbd";
    const TksCatalog *catalog = import->catalog;
    guint count = 0;

    for (guint i = 0; i < catalog->events->len; i++)
        count += strstr(tks_catalog_event(catalog, i)->name, replacement) ||
                 strstr(tks_catalog_event(catalog, i)->topic, replacement);
    for (guint i = 0; i < catalog->lanes->len; i++)
        count += strstr(tks_catalog_lane(catalog, i)->name, replacement) != NULL;
    for (guint i = 0; i < tks_interner_count(catalog->field_names); i++)
        count += strstr(tks_interner_get(catalog->field_names, i).data, replacement) != NULL;
    if (count > 0)
        tks_notes_add(import->notes, "not-utf-8", count,
                      ngettext("%u name is not UTF-8, and shows a replacement mark. Give the "
                               "text’s encoding with --encoding.",
                               "%u names are not UTF-8, and show replacement marks. Give the "
                               "text’s encoding with --encoding.",
                               count),
                      count);
}

static void report_times(TksImport *import)
{
    if (import->timebase.count == 0 || import->catalog->is_end_to_end)
        return;
    (void)tks_import_use(import, counter_bits);
    (void)tks_import_use(import, counter_modulus);
    (void)tks_import_use(import, counter_down);
    (void)tks_import_use(import, restarts);
    tks_timebase_report(&import->timebase, import->notes);
}

/* Not if there are no records, since the notes then explain the refusal. */
static void note_unused_options(TksImport *import)
{
    (void)tks_import_use(import, format);
    if (tks_input_offset(import->input) > 0)
        (void)tks_import_use(import, encoding);
    for (const TksOption *option = tks_import_option_table;
         option->name && import->previous != G_MININT64; option++)
        if (tks_import_option_shapes_records(option) && tks_option_get(option, import->options) &&
            !(import->used_options & TKS_OPTION_BIT(option->offset)))
            tks_notes_add(import->notes, "unused-option", 1,
                          _("--%s does not apply to this %s file, and was ignored."), option->name,
                          import->catalog->format);
}

static gboolean fail_without_records(const TksCatalog *catalog, GError **error)
{
    g_autoptr(GString) message = g_string_new(_("It holds no records."));

    for (guint i = 0; i < catalog->notes->len; i++)
        g_string_append_printf(message, " %s", g_array_index(catalog->notes, TksNote, i).message);
    return tks_fail(error, TKS_ERROR_INPUT, "%s", message->str);
}

static gboolean finish_pass(const Plan *plan, TksImport *import, GError **error)
{
    const char *header = tks_import_use(import, names);

    if (header && !tks_names_apply(header, import->catalog, import->notes, error))
        return FALSE;
    report_times(import);
    note_unused_options(import);
    note_invalid_names(import);
    if (tks_source_is_cut_short(plan->source))
        tks_notes_add(import->notes, "cut-short", 1,
                      _("The compressed data stops before its end, so later records are missing."));
    tks_notes_add_outer_damage(import->notes, import->catalog->format);
    tks_notes_export(import->notes, import->catalog->notes);
    return tks_writer_finish(import->writer, plan->request->setup, import->attachment, error) &&
           (import->catalog->counts[TKS_LOG_SOURCE] > 0 ||
            fail_without_records(import->catalog, error));
}

/* Reads the file once under the plan's assumptions. If one of them fails, it corrects the plan and
 * fails with TKS_ERROR_READ_AGAIN. There are three:
 *
 *   - The reader's own, in its reparse flags. New flags may change every time, so what was learnt
 *     about the counter is dropped with them.
 *   - The counter's width and direction, which are known only after the last record.
 *   - That the records are in order, so that they need no sorting.
 *
 * Take a table whose times are 4294967290, 4, 9 and 7. The first pass meets a step back, drops its
 * writer, reads on, and concludes that a 32-bit counter wrapped. The second unwraps it, and stops
 * at the 7, which is still out of order. The third sorts, and finishes. Most files take one pass.
 */
static gboolean run_pass(Plan *plan, GError **error)
{
    g_auto(TksImport) import = {0};
    g_autoptr(GError) failure = NULL;
    TksCounterShape shape;

    if (!start_pass(plan, &import, error))
        return FALSE;
    plan->format->read(&import, &failure);
    if (!tks_job_check(plan->job, error) || !tks_source_check_unchanged(plan->source, error) ||
        !tks_input_check(import.input, error))
        return FALSE;
    if (failure) {
        if (plan->reparse_flags == import.reparse_flags)
            plan->is_sorting |= !import.writer;
        else
            plan->has_shape = FALSE;
        plan->reparse_flags = import.reparse_flags;
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    shape = tks_timebase_conclude(&import.timebase);
    if (shape.modulus == import.timebase.shape.modulus &&
        shape.down == import.timebase.shape.down) {
        if (import.writer)
            return finish_pass(plan, &import, error);
        plan->is_sorting = TRUE;
    }
    plan->shape = shape;
    plan->has_shape = TRUE;
    return tks_import_read_again(error);
}

static gboolean run_passes(Plan *plan, GError **error)
{
    plan->is_sorting = plan->format->is_out_of_order;
    for (guint pass = 0; pass < MAX_PASSES; pass++) {
        g_autoptr(GError) failure = NULL;

        if (run_pass(plan, &failure))
            return TRUE;
        if (!g_error_matches(failure, TKS_ERROR, TKS_ERROR_READ_AGAIN)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
    }
    return tks_fail(error, TKS_ERROR_INPUT, _("The file keeps changing while it is being read."));
}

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
        return fail_to_write(error);
    return tks_input_check(input, error);
}

static gboolean write_profile(Plan *plan, gboolean is_profile, GError **error)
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
    return plan->format && run_passes(plan, error);
}

static gboolean holds_profile(TksSource *source)
{
    char head[32];
    gssize size = tks_source_read(source, head, sizeof head, NULL);

    return tks_profile_has_magic((TksText){head, (gsize)MAX(size, 0)});
}

static TksProfile *import_source(Plan *plan, gboolean is_profile, GError **error)
{
    const TksImportRequest *request = plan->request;
    g_autoptr(TksCacheEntry) entry = NULL;
    TksProfile *profile;

    if (request->destination && !is_profile) {
        plan->destination = request->destination;
        return write_profile(plan, FALSE, error) ? tks_profile_open(plan->destination, error)
                                                 : NULL;
    }
    entry = tks_cache_entry_new(request->path, request->options);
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
    g_autofree char *name = display_name(request->path, TRUE);
    Plan plan = {.request = request, .job = job, .source = source};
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
