#include "cli/command.h"
#include "cli/latency-json.h"
#include "cli/latency-table.h"
#include "cli/terminal.h"

typedef struct {
    gboolean relative;
} Options;

static const TksOption options_table[] = {
    {"relative", NULL, N_("Rank the pairs by their median, against the fastest"),
     G_STRUCT_OFFSET(Options, relative), FALSE},
    {0},
};

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    TksPairRequest request = tks_invocation_request(invocation);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GPtrArray) rules = NULL;
    g_autofree char *left_out = NULL;
    g_auto(TksMeasurement) measurement = {.scope = TKS_RANGE_ALL, .in_full = TRUE};

    request.suggestions = invocation->json ? TKS_SUGGESTIONS_LISTED : TKS_SUGGESTIONS_SHOWN;
    request.left_out = &left_out;
    if (!(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !(rules = tks_pairs_resolve(recording, &request, invocation->job, error)) ||
        !tks_invocation_range(invocation, recording, &measurement.scope, error) ||
        !(measurement.pairs = tks_pair_set_match(recording, rules, invocation->job, error)) ||
        !tks_measurement_run(&measurement, invocation->job, error))
        return FALSE;
    for (guint i = 0; i < measurement.measured->len; i++)
        tks_print_remarks(tks_measurement_pair(&measurement, i)->latency);
    if (rules->len == 0)
        tks_print_message(_("note"), tks_no_pair_message());
    if (options->relative)
        tks_measurement_rank(&measurement);
    if (invocation->json) {
        g_autoptr(TksJson) json = tks_json_begin();

        tks_json_latencies(json, &recording->clock, &measurement, options->relative);
    } else {
        tks_print_latency_table(&measurement, options->relative);
    }
    if (left_out)
        tks_print_message(_("note"), left_out);
    return TRUE;
}

const TksCommand tks_command_latency = {
    .name = "latency",
    .arguments = "FILE",
    .summary = N_("Measure pairs: those given, else the defined ones, else the suggested ones"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
