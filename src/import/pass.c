#include "import/pass.h"

#include "import/c-header/names.h"

#include <errno.h>
#include <unistd.h>

enum {
    MAX_PASSES = 20 /* no reader has this much to learn, unless the file keeps changing */
};

void tks_pass_clear(TksImport *import)
{
    g_clear_pointer(&import->writer, tks_writer_free);
    g_clear_pointer(&import->growing, tks_growing_store_free);
    g_clear_pointer(&import->input, tks_input_free);
    g_clear_pointer(&import->catalog, tks_catalog_free);
    g_clear_pointer(&import->notes, tks_notes_free);
    g_clear_pointer(&import->attachment, g_bytes_unref);
}

char *tks_input_display_name(const char *path, gboolean with_folder)
{
    g_autofree char *name =
        with_folder ? g_filename_display_name(path) : g_filename_display_basename(path);

    return g_str_equal(path, "-") ? g_strdup(_("standard input")) : tks_text_printable(name);
}

gboolean tks_fail_to_write_profile(GError **error)
{
    return tks_fail(error, TKS_ERROR_IO, _("Cannot write the profile: %s."), g_strerror(errno));
}

gboolean tks_pass_start(const TksPlan *plan, TksImport *import, GError **error)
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
    import->catalog->source = tks_input_display_name(plan->request->path, FALSE);
    return tks_timebase_init(&import->timebase, options, plan->has_shape ? &plan->shape : NULL,
                             error) &&
           (import->input = tks_input_new(plan->source, options->encoding, error));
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

static void note_source(TksImport *import)
{
    const TksUnframer *capture = tks_source_capture(import->source);
    g_autofree char *count = tks_format_count(capture ? capture->n_breaks : 0);

    if (!capture && tks_source_is_cut_short(import->source))
        tks_notes_add(import->notes, "cut-short", 1,
                      _("The compressed data stops before its end, so later records are missing."));
    if (capture && capture->is_damaged)
        tks_notes_add(
            import->notes, "cut-short", 1,
            _("The capture is damaged, as after a power cut, so later records are missing."));
    if (capture && capture->n_breaks > 0)
        tks_notes_add(import->notes, "source-lost", capture->n_breaks,
                      ngettext("The source was lost %s time while it was watched.",
                               "The source was lost %s times while it was watched.",
                               capture->n_breaks),
                      count);
}

gboolean tks_pass_complete_catalog(TksImport *import, GError **error)
{
    const char *header = tks_import_use(import, names);

    if (header && !tks_names_apply(header, import->catalog, import->notes, error))
        return FALSE;
    report_times(import);
    note_unused_options(import);
    note_invalid_names(import);
    note_source(import);
    if (import->previous != G_MININT64)
        tks_notes_add_outer_damage(import->notes, import->catalog->format);
    tks_notes_export(import->notes, import->catalog->notes);
    return TRUE;
}

/* A pass reads the file under three assumptions:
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
gboolean tks_plan_review(TksPlan *plan, const TksImport *import, GError *failure, GError **error)
{
    gboolean has_dropped_writer = !import->writer && !import->growing;
    TksCounterShape shape = tks_timebase_conclude(&import->timebase);

    if (failure) {
        if (plan->reparse_flags == import->reparse_flags)
            plan->is_sorting |= has_dropped_writer;
        else
            plan->has_shape = FALSE;
        plan->reparse_flags = import->reparse_flags;
        g_propagate_error(error, failure);
        return FALSE;
    }
    if (shape.modulus == import->timebase.shape.modulus &&
        shape.down == import->timebase.shape.down) {
        if (!has_dropped_writer)
            return TRUE;
        plan->is_sorting = TRUE;
    }
    plan->shape = shape;
    plan->has_shape = TRUE;
    return tks_import_read_again(error);
}

static gboolean run_pass(TksPlan *plan, GError **error)
{
    g_auto(TksImport) import = {0};
    g_autoptr(GError) failure = NULL;

    if (truncate(plan->destination, 0) != 0)
        return tks_fail_to_write_profile(error);
    if (!tks_pass_start(plan, &import, error) ||
        !(import.writer = tks_writer_new(plan->destination, import.catalog, plan->is_sorting,
                                         plan->job, error)))
        return FALSE;
    plan->format->read(&import, &failure);
    return tks_job_check(plan->job, error) && tks_source_check_unchanged(plan->source, error) &&
           tks_input_check(import.input, error) &&
           tks_plan_review(plan, &import, g_steal_pointer(&failure), error) &&
           tks_pass_complete_catalog(&import, error) &&
           tks_writer_finish(import.writer, plan->request->setup, import.attachment, error) &&
           (import.catalog->counts[TKS_LOG_SOURCE] > 0 ||
            fail_without_records(import.catalog, error));
}

gboolean tks_plan_run(TksPlan *plan, GError **error)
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
