#include "model/records/preview.h"

#include <glib/gstdio.h>

#include "import/io/input.h"
#include "model/recording/recording-file.h"
#include "model/records/record-page.h"

#define HEAD_BYTES ((gsize)256 << 10)
#define SHOWN_LINES 40
#define SHOWN_LINE_BYTES 300
#define SHOWN_RECORDS 100

static char *show_lines(TksText head)
{
    GString *shown = g_string_new(NULL);
    TksText line;

    for (guint i = 0; i < SHOWN_LINES && tks_text_next_line(&head, &line); i++) {
        g_autofree char *valid =
            tks_text_dup((TksText){line.data, MIN(line.length, SHOWN_LINE_BYTES)});
        g_autofree char *printable = tks_text_printable(g_strdelimit(valid, "\t", ' '));

        g_string_append_printf(shown, "%s%s", i ? "\n" : "", printable);
    }
    return g_string_free(shown, FALSE);
}

static gboolean read_records(TksPreview *preview, const TksOpenRequest *request, const TksJob *job,
                             GError **error)
{
    g_autoptr(TksFilter) filter = NULL;
    g_autoptr(TksRows) rows = NULL;

    return (preview->recording = tks_recording_open(request, job, error)) &&
           (filter = tks_filter_new(preview->recording, NULL, NULL, NULL, error)) &&
           (rows = tks_rows_new(filter, job, error)) &&
           (preview->records = tks_record_page_read(rows, 0, SHOWN_RECORDS, job, error));
}

/* The readers take files, so the head becomes one. It is UTF-8 already. */
static gboolean import_head(TksPreview *preview, TksText head, const char *path,
                            const TksSetup *setup, const TksJob *job, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tickscope-XXXXXX", error);
    g_autofree char *copy = folder ? g_build_filename(folder, "head", NULL) : NULL;
    g_autofree char *profile = folder ? g_build_filename(folder, "head.tks", NULL) : NULL;
    g_autoptr(TksSetup) flags = tks_setup_copy(setup);
    TksOpenRequest request = {
        .path = copy, .flags = flags, .flags_are_all = TRUE, .output = profile};
    g_autoptr(GError) problem = NULL;

    if (!folder)
        return FALSE;
    g_clear_pointer(&flags->import.encoding, g_free);
    g_clear_pointer(&flags->import.overhead, g_free); /* its lanes may come later in the file */
    if (!g_file_set_contents_full(copy, head.data, (gssize)head.length, G_FILE_SET_CONTENTS_NONE,
                                  0600, &problem) ||
        !read_records(preview, &request, job, &problem)) {
        g_autofree char *name = g_filename_display_basename(path);
        GString *message = g_string_new(problem->message);

        g_string_replace(message, copy, name, 0);
        preview->problem = g_string_free(message, FALSE);
    }
    g_unlink(copy);
    g_unlink(profile);
    g_rmdir(folder);
    return tks_job_check(job, error);
}

TksPreview *tks_preview_new(const char *path, const TksSetup *setup, const TksJob *job,
                            GError **error)
{
    g_autoptr(TksPreview) preview = g_new0(TksPreview, 1);
    g_autoptr(TksSource) source = tks_source_open(path, job, error);
    g_autoptr(TksInput) input =
        source ? tks_input_new(source, setup->import.encoding, error) : NULL;
    TksText head;

    if (!input)
        return NULL;
    head = tks_input_peek(input, HEAD_BYTES);
    if (!tks_input_check(input, error))
        return NULL;
    if (head.length >= HEAD_BYTES) {
        const char *line_end = memrchr(head.data, '\n', HEAD_BYTES);

        head.length = line_end ? (gsize)(line_end + 1 - head.data) : HEAD_BYTES;
    }
    preview->text = show_lines(head);
    /* A bad choice of columns is reported by the import below. */
    if (!tks_heading_find(head, setup->import.columns, &preview->heading, NULL))
        tks_heading_find(head, NULL, &preview->heading, NULL);
    return import_head(preview, head, path, setup, job, error) ? g_steal_pointer(&preview) : NULL;
}

void tks_preview_free(TksPreview *preview)
{
    g_free(preview->text);
    tks_heading_clear(&preview->heading);
    g_clear_pointer(&preview->recording, tks_recording_unref);
    g_clear_pointer(&preview->records, g_array_unref);
    g_free(preview->problem);
    g_free(preview);
}
