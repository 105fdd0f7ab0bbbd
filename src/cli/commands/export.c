#include "model/export/export.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "model/latency/latency.h"

typedef struct {
    char *form;
    char *output;
    char *event;
    gboolean derived;
} Options;

#define MEMBER(name) G_STRUCT_OFFSET(Options, name), FALSE

static const TksOption options_table[] = {
    {"as", "FORM", N_("csv, sqlite or chrome-json; else by the name of the file"), MEMBER(form)},
    {"output", "OUT", N_("The file to write"), MEMBER(output)},
    {"event", "EVENT", N_("Only the records of this event"), MEMBER(event)},
    {"derived", NULL, N_("Add derived records, such as thread states and marker spans"),
     MEMBER(derived)},
    {0},
};

static gboolean choose_form(const Options *options, TksForm *form, GError **error)
{
    if (options->form)
        return tks_form_parse(options->form, form, error);
    return tks_form_guess(options->output, form) ||
           tks_fail(error, TKS_ERROR_USAGE, _("Choose csv, sqlite or chrome-json with --as."));
}

/* --lane and --where also choose records. Any other pair option asks for intervals. */
static gboolean wants_intervals(const TksInvocation *invocation)
{
    for (const TksOption *option = tks_pair_option_table; option->name; option++)
        if (tks_option_get(option, invocation->pair) && !g_str_equal(option->name, "lane") &&
            !g_str_equal(option->name, "where") && !g_str_equal(option->name, "raw"))
            return TRUE;
    return tks_invocation_names_pairs(invocation);
}

static GPtrArray *match_pairs(const TksInvocation *invocation, TksRecording *recording,
                              GError **error)
{
    g_autoptr(GPtrArray) rules = tks_invocation_rules(invocation, recording, TRUE, error);
    g_autoptr(GPtrArray) latencies =
        rules ? tks_invocation_measure(invocation, recording, rules, error) : NULL;
    GPtrArray *pairs;

    if (!latencies)
        return NULL;
    pairs = g_ptr_array_new_with_free_func((GDestroyNotify)tks_intervals_unref);
    for (guint i = 0; i < latencies->len; i++)
        g_ptr_array_add(pairs, tks_intervals_ref(((TksLatency *)latencies->pdata[i])->intervals));
    return pairs;
}

static void print_result(const TksInvocation *invocation, const TksExported *exported,
                         gboolean are_intervals)
{
    const Options *options = invocation->options;
    g_autofree char *count = tks_format_count(exported->n_rows);
    g_autofree char *name = tks_text_printable(options->output);

    for (guint i = 0; i < exported->notes->len; i++)
        tks_print_message(_("note"), exported->notes->pdata[i]);
    if (invocation->json) {
        g_autoptr(TksJson) json = tks_json_begin();

        tks_json_string(json, "output", options->output);
        tks_json_integer(json, are_intervals ? "intervals" : "records", exported->n_rows);
    } else if (are_intervals) {
        tks_print(
            ngettext("Wrote %s interval to %s\n", "Wrote %s intervals to %s\n", exported->n_rows),
            count, name);
    } else {
        tks_print(ngettext("Wrote %s record to %s\n", "Wrote %s records to %s\n", exported->n_rows),
                  count, name);
    }
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    gboolean are_intervals = wants_intervals(invocation);
    TksExportRequest request = {.with_derived = options->derived, .range = TKS_RANGE_ALL};
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksFilter) filter = NULL;
    g_autoptr(GPtrArray) pairs = NULL;
    g_autoptr(TksExported) exported = NULL;

    if (are_intervals && (options->event || options->derived))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("--event and --derived choose records, and do not go with a pair."));
    if (!tks_invocation_check_output(invocation, options->output, error) ||
        !choose_form(options, &request.form, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !tks_invocation_range(invocation, recording, &request.range, error))
        return FALSE;
    if (are_intervals)
        request.pairs = pairs = match_pairs(invocation, recording, error);
    else
        request.filter = filter = tks_filter_new(recording, options->event, invocation->pair->lane,
                                                 invocation->pair->where, error);
    if ((!pairs && !filter) ||
        !(exported = tks_export(&request, options->output, TRUE, invocation->job, error)))
        return FALSE;
    print_result(invocation, exported, are_intervals);
    return TRUE;
}

const TksCommand tks_command_export = {
    .name = "export",
    .arguments = "FILE",
    .summary = N_("Write records, or with pair options their intervals, for other tools"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
