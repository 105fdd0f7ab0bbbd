#include "model/budgets/check.h"
#include "base/output-file.h"
#include "cli/figures.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/two-recordings.h"

typedef struct {
    char *baseline;
    char *junit;
} Options;

static const TksOption options_table[] = {
    {"baseline", "BASE", N_("The recording that “baseline” in a budget refers to"),
     G_STRUCT_OFFSET(Options, baseline), FALSE},
    {"junit", "OUT.xml", N_("Also write the results as JUnit XML"), G_STRUCT_OFFSET(Options, junit),
     FALSE},
    {0},
};

static gboolean write_junit(GPtrArray *checks, const char *untested, const char *path,
                            GError **error)
{
    g_autofree char *xml = tks_checks_to_junit(checks, untested);

    return tks_output_file_save_text(path, xml, error);
}

static void write_json(const TksRecording *recording, GPtrArray *checks, gboolean holds,
                       const char *untested)
{
    g_autoptr(TksJson) json = tks_json_begin();

    tks_json_clock(json, &recording->clock);
    tks_json_boolean(json, "holds", holds);
    tks_json_string(json, "untested", untested);
    tks_json_open_array(json, "pairs");
    for (guint i = 0; i < checks->len; i++) {
        const TksCheck *check = checks->pdata[i];

        tks_json_open_object(json, NULL);
        tks_json_string(json, "name", check->name);
        tks_json_boolean(json, "holds", check->standing == TKS_STANDING_HOLDS);
        if (check->latency) {
            tks_json_statistics(json, &check->latency->statistics, check->latency->plan);
            tks_json_open_object(json, "covered");
            tks_json_integer(json, "from", check->covered.from);
            tks_json_integer(json, "to", check->covered.to);
            tks_json_close_object(json);
        }
        tks_json_open_array(json, "checks");
        for (guint j = 0; j < check->findings->len; j++) {
            const TksFinding *finding = &g_array_index(check->findings, TksFinding, j);

            tks_json_open_object(json, NULL);
            tks_json_string(json, "name", finding->name);
            tks_json_boolean(json, "holds", finding->standing == TKS_STANDING_HOLDS);
            tks_json_real(json, "value", (double)finding->value);
            tks_json_real(json, "limit", (double)finding->limit);
            tks_json_string(json, "message", finding->sentence);
            tks_json_close_object(json);
        }
        tks_json_close_array(json);
        tks_json_close_object(json);
    }
    tks_json_close_array(json);
}

static void print_check(const TksCheck *check)
{
    g_autofree char *name = tks_text_printable(check->name);
    g_autoptr(TksTextTable) table = tks_text_table_new("llll");

    tks_print("%s: %s\n", name, check->counts);
    for (guint i = 0; i < check->findings->len; i++) {
        const TksFinding *finding = &g_array_index(check->findings, TksFinding, i);

        tks_text_table_add(table, "");
        tks_text_table_add(table,
                           finding->standing == TKS_STANDING_HOLDS ? _("holds") : _("FAILS"));
        tks_text_table_add(table, finding->name);
        tks_text_table_add(table, finding->sentence);
    }
}

/* NULL if the pairs cover different times. */
static const char *find_shared_coverage(GPtrArray *checks)
{
    const char *shared = ((const TksCheck *)checks->pdata[0])->coverage;

    for (guint i = 1; i < checks->len; i++)
        if (g_strcmp0(((const TksCheck *)checks->pdata[i])->coverage, shared) != 0)
            return NULL;
    return shared;
}

static void print_checks(GPtrArray *checks, guint failures, const char *untested)
{
    const char *coverage = find_shared_coverage(checks);

    for (guint i = 0; i < checks->len; i++) {
        const TksCheck *check = checks->pdata[i];

        print_check(check);
        if (!coverage && check->coverage)
            tks_print("  %s\n", check->coverage);
    }
    tks_print("\n");
    if (coverage)
        tks_print("%s\n", coverage);
    if (untested)
        tks_print("%s\n", untested);
    if (failures == 0)
        tks_print("%s\n", untested ? _("Every budget holds for the pairs that were tested.")
                                   : _("Every budget holds."));
    else
        tks_print(ngettext("%u of %u pairs fails.\n", "%u of %u pairs fail.\n", failures), failures,
                  checks->len);
}

static gboolean check_output(const TksInvocation *invocation, const Options *options,
                             GError **error)
{
    return !options->junit ||
           (tks_invocation_check_output(invocation, options->junit, error) &&
            (!options->baseline ||
             tks_invocation_guard_input(invocation, options->baseline, options->junit, error)));
}

static gboolean run(TksInvocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    const char *path = invocation->arguments[0];
    TksPairRequest request = tks_invocation_request(invocation);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksRecording) baseline = NULL;
    g_autoptr(GPtrArray) checks = NULL;
    TksRange range = TKS_RANGE_ALL;
    g_autofree char *untested = NULL;
    guint failures = 0;

    request.left_out = &untested;
    if (!check_output(invocation, options, error) ||
        !(recording = tks_invocation_open(invocation, path, error)) ||
        (options->baseline && !(baseline = tks_invocation_open_one_of_two(
                                    invocation, options->baseline, path, error))) ||
        !tks_invocation_range(invocation, recording, &range, error) ||
        !(checks =
              tks_check_recording(recording, baseline, &request, range, invocation->job, error)) ||
        (options->junit && !write_junit(checks, untested, options->junit, error)))
        return FALSE;
    for (guint i = 0; i < checks->len; i++) {
        const TksCheck *check = checks->pdata[i];

        failures += check->standing != TKS_STANDING_HOLDS;
        if (check->latency)
            tks_print_side_remarks(check->latency, NULL);
    }
    if (invocation->json)
        write_json(recording, checks, failures == 0, untested);
    else
        print_checks(checks, failures, untested);
    invocation->status = failures > 0 ? TKS_EXIT_BUDGET_FAILED : TKS_EXIT_DONE;
    return TRUE;
}

const TksCommand tks_command_check = {
    .name = "check",
    .arguments = "FILE",
    .summary = N_("Test the pairs’ budgets; the exit status is 1 if one fails"),
    .takes_pairs = TRUE,
    .suggestions = TKS_SUGGESTIONS_CHECKED,
    .takes_range = TRUE,
    .options = options_table,
    .options_size = sizeof(Options),
    .run = run,
};
