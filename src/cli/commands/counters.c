#include "model/counters/counters.h"
#include "cli/command.h"
#include "cli/counter-figures.h"
#include "cli/record-options.h"
#include "cli/terminal.h"

typedef struct {
    char *event;
    char *lane;
    char *where;
} Options;

static const TksOption options_table[] = {
    TKS_RECORD_OPTIONS(Options),
    {0},
};

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksFilter) filter = NULL;
    g_autoptr(TksCounterSet) set = NULL;
    TksRange range = TKS_RANGE_ALL;

    if (!(recording = tks_invocation_open(invocation, invocation->arguments[0], error)) ||
        !tks_invocation_range(invocation, recording, &range, error) ||
        !(filter =
              tks_filter_new(recording, options->event, options->lane, options->where, error)) ||
        !(set = tks_counters_measure(filter, range, invocation->job, error)))
        return FALSE;
    if (set->counters->len == 0 && options->event)
        return tks_fail(error, TKS_ERROR_NO_MATCH,
                        _("“%s” is not a counter. Leave out --event to list the counters."),
                        options->event);
    if (set->counters->len == 0)
        tks_print_message(_("note"), _("The recording has no counters."));
    if (invocation->json) {
        g_autoptr(TksJson) json = tks_json_begin();

        tks_json_counters(json, set, recording);
    } else {
        tks_print_counter_table(set, recording, _("Counter"), "");
    }
    return TRUE;
}

const TksCommand tks_command_counters = {
    .name = "counters",
    .arguments = "FILE",
    .summary = N_("Sum up each counter, with instructions per cycle where both were counted"),
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
