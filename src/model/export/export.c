#include "base/error.h"
#include "base/output-file.h"
#include "model/export/export-form.h"

gboolean tks_form_parse(const char *text, TksForm *form, GError **error)
{
    static const char *const names[TKS_N_FORMS] = {"csv", "sqlite", "chrome-json"};

    for (*form = 0; *form < TKS_N_FORMS; ++*form)
        if (g_ascii_strcasecmp(text, names[*form]) == 0)
            return TRUE;
    return tks_fail(error, TKS_ERROR_USAGE, _("--as takes csv, sqlite or chrome-json, not “%s”."),
                    text);
}

gboolean tks_form_guess(const char *path, TksForm *form)
{
    static const char *const endings[TKS_N_FORMS] = {"\\.csv$", "\\.(db|sqlite3?)$", "\\.json$"};

    for (*form = 0; *form < TKS_N_FORMS; ++*form)
        if (g_regex_match_simple(endings[*form], path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return TRUE;
    return FALSE;
}

void tks_exported_free(TksExported *exported)
{
    g_ptr_array_unref(exported->notes);
    g_free(exported);
}

void tks_exporter_note(TksExporter *exporter, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(exporter->result->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

const char *tks_interval_group_name(const TksIntervals *pair, const TksInterval *interval)
{
    return interval->group == TKS_NONE
               ? NULL
               : tks_interner_get(tks_intervals_group_names(pair), interval->group).data;
}

static gboolean foreach_record(TksExporter *exporter, TksExportRecordFunc func, gpointer data,
                               GError **error)
{
    const TksFilter *filter = exporter->request->filter;
    TksScan scan = tks_filter_scan(filter, exporter->request->range);
    g_autoptr(TksCursor) cursor = NULL;

    scan.with_derived |= exporter->request->with_derived;
    scan.with_fields = TRUE;
    scan.stage = _("Exporting");
    cursor = tks_cursor_new(exporter->recording->profile, &scan, exporter->job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        if (!tks_conditions_hold(filter->conditions, exporter->reader, record))
            continue;
        exporter->result->n_rows++;
        if (!func(record, data))
            break;
    }
    return tks_cursor_check(cursor, error);
}

typedef struct {
    TksExporter *exporter;
    const TksIntervals *pair;
    TksExportIntervalFunc func;
    gpointer data;
} Relay;

static gboolean relay_matched(const TksInterval *entries, gsize n, gpointer data)
{
    Relay *relay = data;

    for (gsize i = 0; i < n; i++) {
        if (entries[i].outcome != TKS_OUTCOME_MATCHED)
            continue;
        relay->exporter->result->n_rows++;
        if (!relay->func(relay->pair, &entries[i], relay->data))
            return FALSE;
    }
    return TRUE;
}

gboolean tks_exporter_foreach(TksExporter *exporter, TksExportRecordFunc on_record,
                              TksExportIntervalFunc on_interval, gpointer data, GError **error)
{
    const TksExportRequest *request = exporter->request;

    exporter->result->n_rows = 0;
    if (request->filter)
        return !on_record || foreach_record(exporter, on_record, data, error);
    for (guint i = 0; on_interval && i < request->pairs->len; i++) {
        Relay relay = {exporter, request->pairs->pdata[i], on_interval, data};

        if (!tks_intervals_foreach(relay.pair, request->range, relay_matched, &relay, exporter->job,
                                   error))
            return FALSE;
    }
    return TRUE;
}

static gboolean note_unmatched(TksExporter *exporter, GError **error)
{
    const TksExportRequest *request = exporter->request;

    for (guint i = 0; i < request->pairs->len; i++) {
        g_autofree char *count = NULL;
        guint64 left_out;
        TksTally tally;

        if (!tks_intervals_tally(request->pairs->pdata[i], request->range, &tally, error))
            return FALSE;
        left_out = tally.outcomes[TKS_OUTCOME_UNMATCHED_START] +
                   tally.outcomes[TKS_OUTCOME_UNMATCHED_END] +
                   tally.outcomes[TKS_OUTCOME_ACROSS_GAP];
        count = tks_format_count(left_out);
        if (left_out > 0)
            tks_exporter_note(
                exporter,
                ngettext("%s: %s start or end that is unmatched or across a gap was left out.",
                         "%s: %s starts and ends that are unmatched or across a gap were left out.",
                         left_out),
                tks_intervals_plan(request->pairs->pdata[i])->rule->name, count);
    }
    return TRUE;
}

static void note_record_losses(TksExporter *exporter)
{
    const TksExportRequest *request = exporter->request;
    const TksCatalog *catalog = exporter->recording->catalog;
    gboolean has_overhead = FALSE;

    for (guint i = 0; i < catalog->lanes->len; i++)
        has_overhead |= exporter->recording->overheads[i] > 0;
    if (has_overhead)
        tks_exporter_note(exporter, _("The calibration is not carried over, so figures from this "
                                      "file are raw unless --overhead is given."));
    if (catalog->gaps->len > 0 && request->form != TKS_FORM_SQLITE)
        tks_exporter_note(exporter,
                          ngettext("This form cannot mark the recording’s %u gap, so intervals "
                                   "across it will look whole.",
                                   "This form cannot mark the recording’s %u gaps, so intervals "
                                   "across them will look whole.",
                                   catalog->gaps->len),
                          catalog->gaps->len);
    if (catalog->counts[TKS_LOG_DERIVED] > 0 && !request->with_derived && !request->filter->events)
        tks_exporter_note(exporter, _("Derived records, such as thread states and marker spans, "
                                      "were left out. --derived adds them."));
}

static gboolean write_form(TksExporter *exporter, TksOutputFile *output, GError **error)
{
    if (exporter->request->form == TKS_FORM_SQLITE)
        return tks_write_sqlite(exporter, tks_output_file_draft(output), error);
    return (exporter->request->form == TKS_FORM_CSV ? tks_write_csv : tks_write_chrome_json)(
        exporter, tks_output_file_stream(output), error);
}

TksExported *tks_export(const TksExportRequest *request, const char *path, gboolean replace,
                        const TksJob *job, GError **error)
{
    const TksRecording *recording = request->filter
                                        ? request->filter->recording
                                        : tks_intervals_plan(request->pairs->pdata[0])->recording;
    g_autoptr(TksExported) result = g_new0(TksExported, 1);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    g_autoptr(TksOutputFile) output = tks_output_file_new(path, replace, error);
    TksExporter exporter = {request, recording, reader, job, path, .result = result};

    result->notes = g_ptr_array_new_with_free_func(g_free);
    if (!output)
        return NULL;
    if (request->filter)
        note_record_losses(&exporter);
    if ((!request->filter && !note_unmatched(&exporter, error)) ||
        !write_form(&exporter, output, error) || !tks_output_file_commit(output, error))
        return NULL;
    return g_steal_pointer(&result);
}
