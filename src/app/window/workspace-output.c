/* Writing the scope's records, intervals or report to a file. */
#include <glib/gi18n.h>

#include "app/dialogs/prompts.h"
#include "app/document/files.h"
#include "app/widgets/activity.h"
#include "app/window/workspace-private.h"
#include "base/error.h"
#include "model/export/export.h"
#include "plot/report/report.h"

typedef struct {
    char *path;
    TksFilter *filter;
    GPtrArray *pairs; /* TksIntervals; NULL to write the filter's records */
    TksRange range;
    gboolean show_ticks;
    TksExported *exported; /* NULL for a report */
} Output;

static gboolean write_data(gpointer data, const TksJob *job, GError **error)
{
    Output *output = data;
    TksExportRequest request = {
        .filter = output->pairs ? NULL : output->filter,
        .pairs = output->pairs,
        .range = output->range,
    };

    if (!tks_form_guess(output->path, &request.form))
        return tks_fail(error, TKS_ERROR_USAGE, _("End the name in .csv, .sqlite or .json."));
    return (output->exported = tks_export(&request, output->path, TRUE, job, error)) != NULL;
}

static gboolean write_report(gpointer data, const TksJob *job, GError **error)
{
    const Output *output = data;
    g_autoptr(GPtrArray) latencies =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_latency_unref);

    for (guint i = 0; i < output->pairs->len; i++) {
        TksLatency *latency =
            tks_latency_measure(output->pairs->pdata[i], output->range, job, error);

        if (!latency)
            return FALSE;
        g_ptr_array_add(latencies, latency);
    }
    return tks_report_save(output->filter->recording, latencies, output->show_ticks, output->path,
                           TRUE, job, error);
}

static void on_written(gpointer owner, gpointer data, const GError *error)
{
    const Output *output = data;
    g_autofree char *name = g_filename_display_basename(output->path);
    g_autofree char *message = g_strdup_printf(_("Exported “%s”"), name);
    g_autoptr(GString) notes = g_string_new(NULL);

    for (guint i = 0; output->exported && i < output->exported->notes->len; i++)
        g_string_append_printf(notes, "%s%s", i ? "\n" : "",
                               (char *)output->exported->notes->pdata[i]);
    if (tks_error_is_cancellation(error))
        tks_toast(owner, _("Cancelled. Nothing was written."));
    else if (error)
        tks_show_error(owner, _("Cannot Export"), error->message);
    else if (notes->len > 0)
        tks_show_error(owner, message, notes->str);
    else
        tks_toast(owner, message);
}

static void clear_output(gpointer data)
{
    Output *output = data;

    g_free(output->path);
    tks_filter_unref(output->filter);
    g_clear_pointer(&output->pairs, g_ptr_array_unref);
    g_clear_pointer(&output->exported, tks_exported_free);
}

static GPtrArray *list_intervals(const TksDocument *document)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)tks_intervals_unref);

    for (guint i = 0; document->pairs && i < document->pairs->len; i++) {
        const TksPair *pair = document->pairs->pdata[i];

        if (pair->intervals)
            g_ptr_array_add(all, tks_intervals_ref(pair->intervals));
    }
    return all;
}

static void start(TksWorkspace *self, const TksWork *work, const char *path, gboolean with_pairs)
{
    TksDocument *document = self->document;
    g_autoptr(GPtrArray) pairs = with_pairs ? list_intervals(document) : NULL;
    g_autoptr(GError) error = NULL;
    TksRange bounds = tks_timeline_bounds(document->recording->catalog);
    gboolean is_whole =
        document->view.scope.from <= bounds.from && document->view.scope.to >= bounds.to;
    Output output = {.range = is_whole ? TKS_RANGE_ALL : document->view.scope,
                     .show_ticks = document->show_ticks};

    if (!tks_document_check_output(document, path, TKS_OUTPUT_EXPORT, &error) ||
        (pairs && pairs->len == 0)) {
        tks_show_error(self, _("Cannot Export"),
                       error ? error->message : _("No pair can be measured."));
        return;
    }
    output.path = g_strdup(path);
    output.filter = tks_filter_ref(document->filter);
    output.pairs = g_steal_pointer(&pairs);
    tks_worker_follow(&self->exporting, work, self, g_memdup2(&output, sizeof output));
}

static const TksWork data_work = {write_data, on_written, clear_output, tks_activity_show,
                                  N_("Exporting…")};

static void write_records_to(gpointer owner, const char *path)
{
    start(owner, &data_work, path, FALSE);
}

static void write_intervals_to(gpointer owner, const char *path)
{
    start(owner, &data_work, path, TRUE);
}

static void write_report_to(gpointer owner, const char *path)
{
    static const TksWork work = {write_report, on_written, clear_output, tks_activity_show,
                                 N_("Exporting…")};

    start(owner, &work, path, TRUE);
}

static void choose(TksWorkspace *self, const char *title, const char *suffix, TksTextFunc func)
{
    g_autofree char *name = tks_document_suggest_name(self->document, suffix);

    tks_choose_output(self, title, self->document->path, name, func);
}

void tks_workspace_export_records(TksWorkspace *self, GVariant *unused)
{
    choose(self, _("Export Records as .csv, .sqlite or .json"), "-records.csv", write_records_to);
}

void tks_workspace_export_intervals(TksWorkspace *self, GVariant *unused)
{
    choose(self, _("Export Intervals as .csv, .sqlite or .json"), "-intervals.csv",
           write_intervals_to);
}

void tks_workspace_export_report(TksWorkspace *self, GVariant *unused)
{
    choose(self, _("Export Report"), "-report.pdf", write_report_to);
}
