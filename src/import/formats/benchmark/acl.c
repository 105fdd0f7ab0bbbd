/* The JSON of the Arm Compute Library's test framework. One test at a time is held in memory. */
#include "import/formats/benchmark/acl-layout.h"
#include "import/io/json-stream.h"
#include "import/text/lex.h"

typedef struct {
    TksImport *import;
    TksJsonStream *stream;
    guint64 n_samples;
    GArray *measurements; /* of the current test */
    TksPlace place;       /* of the same */
    GError *failure;
} Report;

/* Reads the value that the current token starts, or leaves it alone by returning FALSE. */
typedef gboolean (*MemberFunc)(Report *report, const char *key);

static TksFit probe(const TksProbe *probe)
{
    TksText head = tks_text_trim(probe->head);

    return tks_text_has_prefix(head, "{") && tks_lex_past(&head, "\"tests\"") &&
                   (tks_lex_contains(head, "\"measurements\"") ||
                    tks_lex_contains(head, "\"expected_errors\""))
               ? TKS_FIT_SPECIFIC
               : TKS_FIT_NONE;
}

static inline const TksToken *current(const Report *report)
{
    return tks_json_stream_current(report->stream);
}

/* Stops at a break or a failure. FALSE if the current token starts no object. */
static gboolean read_object(Report *report, MemberFunc func)
{
    if (current(report)->type != TKS_TOKEN_OBJECT)
        return FALSE;
    while (tks_json_stream_next(report->stream)->type == TKS_TOKEN_KEY) {
        g_autofree char *key = tks_text_dup(tks_token_text(current(report)));

        tks_json_stream_next(report->stream);
        if (!func(report, key))
            tks_json_stream_skip(report->stream);
        if (report->failure || tks_token_is_break(current(report)))
            break;
    }
    return TRUE;
}

static gboolean read_measurement_member(Report *report, const char *key)
{
    TksAclMeasurement *measurement =
        &g_array_index(report->measurements, TksAclMeasurement, report->measurements->len - 1);
    const TksToken *token = current(report);
    TksNumber number;

    if (g_str_equal(key, "unit") && token->type == TKS_TOKEN_STRING)
        tks_catalog_set_text(&measurement->unit, tks_token_text(token));
    if (!g_str_equal(key, "raw") || token->type != TKS_TOKEN_ARRAY)
        return FALSE;
    while ((token = tks_json_stream_next(report->stream))->type != TKS_TOKEN_ARRAY_END) {
        if (!tks_token_is_scalar(token) ||
            !tks_number_parse(token->data, token->length, '.', &number)) {
            if (!tks_json_stream_skip(report->stream))
                break;
            number = TKS_ACL_NO_VALUE;
            tks_notes_count(report->import->notes, "compound-value", measurement->place,
                            _("A raw value that is not a single number was skipped."));
        }
        g_array_append_val(measurement->values, number);
    }
    return TRUE;
}

static gboolean read_measurement(Report *report, const char *key)
{
    TksAclMeasurement measurement;

    if (current(report)->type != TKS_TOKEN_OBJECT)
        return FALSE;
    measurement = (TksAclMeasurement){g_strdup(key), g_strdup(""),
                                      g_array_new(FALSE, FALSE, sizeof(TksNumber)),
                                      TKS_OFFSET(tks_json_stream_offset(report->stream))};
    g_array_append_val(report->measurements, measurement);
    read_object(report, read_measurement_member);
    /* The unit comes last, so the numbers of a cut measurement mean nothing. */
    if (tks_token_is_break(current(report)))
        g_array_set_size(report->measurements, report->measurements->len - 1);
    return TRUE;
}

static gboolean read_test_member(Report *report, const char *key)
{
    gboolean has_errors = FALSE;

    if (g_str_equal(key, "measurements"))
        return read_object(report, read_measurement);
    if (!g_str_equal(key, "errors") || current(report)->type != TKS_TOKEN_ARRAY)
        return FALSE;
    while (tks_json_stream_next(report->stream)->type != TKS_TOKEN_ARRAY_END &&
           tks_json_stream_skip(report->stream))
        has_errors = TRUE;
    if (has_errors)
        tks_notes_count(report->import->notes, "test-error", report->place,
                        _("A test reported errors, so its figures may not be of a whole run."));
    return TRUE;
}

static gboolean read_test(Report *report, const char *name)
{
    if (current(report)->type != TKS_TOKEN_OBJECT)
        return FALSE;
    report->place = TKS_OFFSET(tks_json_stream_offset(report->stream));
    g_array_set_size(report->measurements, 0);
    read_object(report, read_test_member);
    tks_acl_add_test(report->import, name, report->measurements, report->n_samples,
                     &report->failure);
    return TRUE;
}

static gboolean read_report_member(Report *report, const char *key)
{
    const TksToken *token = current(report);
    gint64 iterations;

    /* The first of several iterations is a warm-up. */
    if (g_str_equal(key, "Iterations") && tks_parse_int(token->data, token->length, &iterations))
        report->n_samples = (guint64)MAX(iterations, 2) - 1;
    return g_str_equal(key, "tests") && read_object(report, read_test);
}

static void clear_measurement(gpointer data)
{
    TksAclMeasurement *measurement = data;

    g_free(measurement->key);
    g_free(measurement->unit);
    g_array_unref(measurement->values);
}

static gboolean read_report(TksImport *import, GError **error)
{
    g_autoptr(TksJsonStream) stream = tks_json_stream_new(import->input, FALSE);
    g_autoptr(GArray) measurements = g_array_new(FALSE, FALSE, sizeof(TksAclMeasurement));
    Report report = {.import = import, .stream = stream, .measurements = measurements};

    g_array_set_clear_func(measurements, clear_measurement);
    import->catalog->is_end_to_end = (import->reparse_flags & TKS_ACL_REPARSE_END_TO_END) != 0;
    tks_json_stream_next(stream);
    read_object(&report, read_report_member);
    if (report.failure) {
        g_propagate_error(error, report.failure);
        return FALSE;
    }
    if (current(&report)->type == TKS_TOKEN_DAMAGE)
        tks_notes_count(import->notes, "damaged-json", TKS_OFFSET(tks_json_stream_offset(stream)),
                        _("The JSON is damaged, and the rest was not read. The library does not "
                          "escape quotes or backslashes in names and messages; remove them."));
    else if (current(&report)->type == TKS_TOKEN_END)
        tks_notes_count(import->notes, "cut-off", TKS_OFFSET(tks_input_offset(import->input)),
                        _("The file stops before its end, so measurements may be missing."));
    else if (tks_import_next_order(import) == 0)
        tks_notes_add(import->notes, "no-measurements", 1,
                      _("No test has measurements. Choose some with --instruments."));
    return TRUE;
}

const TksFormat tks_format_acl_json = {"acl-json", TRUE, probe, read_report};
