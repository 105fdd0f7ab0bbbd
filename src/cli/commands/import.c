#include "cli/command.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "model/recording/recording-file.h"

typedef struct {
    char *output;
    gboolean force;
} Options;

static const TksOption options_table[] = {
    {"output", "OUT.tks", N_("The profile to write"), G_STRUCT_OFFSET(Options, output), FALSE},
    {"force", NULL, N_("Replace the file if it exists"), G_STRUCT_OFFSET(Options, force), FALSE},
    {0},
};

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    TksOpenRequest request = {invocation->arguments[0], invocation->setup_path, invocation->flags,
                              .output = options->output, .replace = options->force};
    g_autoptr(TksRecording) recording = NULL;
    guint64 n_records;

    if (!tks_invocation_check_output(invocation, options->output, error) ||
        !(recording = tks_recording_open(&request, invocation->job, error)))
        return FALSE;
    tks_print_notes(recording);
    n_records = recording->catalog->counts[TKS_LOG_SOURCE];
    if (invocation->json) {
        g_autoptr(TksJson) json = tks_json_begin();

        tks_json_string(json, "output", options->output);
        tks_json_string(json, "format", recording->catalog->format);
        tks_json_integer(json, "records", n_records);
    } else {
        g_autofree char *count = tks_format_count(n_records);
        g_autofree char *name = tks_text_printable(options->output);

        tks_print(ngettext("Wrote %s record to %s\n", "Wrote %s records to %s\n", n_records), count,
                  name);
    }
    return TRUE;
}

const TksCommand tks_command_import = {
    .name = "import",
    .arguments = "FILE",
    .summary = N_("Write a recording as a profile, which opens at once"),
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
