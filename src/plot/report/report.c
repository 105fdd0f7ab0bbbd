#include "plot/report/report.h"

#include "base/error.h"
#include "plot/report/report-parts.h"

static GPtrArray *check_all(GPtrArray *latencies, GError **error)
{
    g_autoptr(GPtrArray) checks = g_ptr_array_new_with_free_func((GDestroyNotify)tks_check_free);

    for (guint i = 0; i < latencies->len; i++) {
        TksLatency *latency = latencies->pdata[i];
        TksCheck *check = tks_check_new(latency, NULL, error);

        if (!check) {
            g_prefix_error(error, _("Pair “%s”: "), latency->plan->rule->name);
            return NULL;
        }
        g_ptr_array_add(checks, check);
    }
    return g_steal_pointer(&checks);
}

gboolean tks_report_save(const TksRecording *recording, GPtrArray *latencies, gboolean show_ticks,
                         const char *path, gboolean replace, const TksJob *job, GError **error)
{
    const char *source = recording->catalog->source;
    g_autofree char *title = source && *source ? g_strdup_printf(_("Latency report: %s"), source)
                                               : g_strdup(_("Latency report"));
    g_autoptr(GPtrArray) checks = check_all(latencies, error);
    g_autoptr(TksOutputFile) output = checks ? tks_output_file_new(path, replace, error) : NULL;
    g_autoptr(TksPages) pages = NULL;

    if (!output)
        return FALSE;
    pages = tks_pages_new(output, title, show_ticks);
    tks_pages_chapter(pages, title);
    tks_report_summary(pages, recording, checks);
    for (guint i = 0; i < checks->len; i++)
        if (!tks_job_step(job, _("Writing the report"), (double)i / checks->len, error) ||
            !tks_report_pair(pages, checks->pdata[i], i, job, error))
            return FALSE;
    return tks_cairo_commit(output, path, tks_pages_finish(pages), error);
}
