#include "plot/report/report.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/terminal.h"

typedef struct {
    char *output;
    gboolean cycles;
} Options;

static const TksOption options_table[] = {
    {"output", "OUT.pdf", N_("The report to write"), G_STRUCT_OFFSET(Options, output), FALSE},
    {"cycles", NULL, N_("Show cycles although the clock rate is known"),
     G_STRUCT_OFFSET(Options, cycles), FALSE},
    {0},
};

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GPtrArray) rules = NULL;
    g_autoptr(GPtrArray) latencies = NULL;

    if (!tks_invocation_check_output(invocation, options->output, error) ||
        !(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !(rules = tks_invocation_rules(invocation, recording, TRUE, error)) ||
        !(latencies = tks_invocation_measure(invocation, recording, rules, error)) ||
        !tks_report_save(recording, latencies, options->cycles, options->output, TRUE,
                         invocation->job, error))
        return FALSE;
    if (invocation->json) {
        g_autoptr(TksJson) json = tks_json_begin();

        tks_json_string(json, "output", options->output);
        tks_json_integer(json, "pairs", latencies->len);
    } else {
        g_autofree char *name = tks_text_printable(options->output);

        tks_print(ngettext("Wrote a report of %u pair to %s\n",
                           "Wrote a report of %u pairs to %s\n", latencies->len),
                  latencies->len, name);
    }
    return TRUE;
}

const TksCommand tks_command_report = {
    .name = "report",
    .arguments = "FILE",
    .summary = N_("Write a PDF with every pair’s figures, plots and explanation"),
    .takes_pairs = TRUE,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
