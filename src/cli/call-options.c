#include "cli/call-options.h"

#include "cli/terminal.h"
#include "model/recording/selector.h"

static gboolean asks_for_pair(const TksInvocation *invocation)
{
    for (const TksOption *option = tks_pair_option_table; option->name; option++)
        if (!g_str_equal(option->name, "lane") && tks_option_get(option, invocation->pair))
            return TRUE;
    return tks_invocation_names_pairs(invocation);
}

static TksLatency *measure_first_pair(const TksInvocation *invocation, TksRecording *recording,
                                      GError **error)
{
    g_autoptr(GPtrArray) rules = tks_invocation_rules(invocation, recording, TRUE, error);
    g_autoptr(GPtrArray) latencies = NULL;

    if (!rules)
        return NULL;
    if (rules->len > 1) {
        g_autofree char *message =
            g_strdup_printf(_("Of %u pairs, this is about “%s”. Choose another with --pair."),
                            rules->len, ((TksPairRule *)rules->pdata[0])->name);

        tks_print_message(_("note"), message);
        g_ptr_array_set_size(rules, 1);
    }
    latencies = tks_invocation_measure(invocation, recording, rules, error);
    return latencies ? tks_latency_ref(latencies->pdata[0]) : NULL;
}

/* Weights of different events cannot be added, so the user must know what is left out. */
static gboolean name_other_sources(const TksInvocation *invocation, const TksRecording *recording,
                                   GError **error)
{
    g_autoptr(GArray) sources = tks_call_sources(recording, invocation->job, error);
    g_autoptr(GString) others = g_string_new(NULL);
    g_autofree char *message = NULL;

    if (!sources || sources->len < 2)
        return sources != NULL;
    for (guint i = 1; i < sources->len; i++)
        g_string_append_printf(others, "%s%s", i > 1 ? ", " : "",
                               tks_call_source_name(recording, g_array_index(sources, guint32, i)));
    message = g_strdup_printf(_("These calls are from %s. --source also takes: %s."),
                              tks_call_source_name(recording, g_array_index(sources, guint32, 0)),
                              others->str);
    tks_print_message(_("note"), message);
    return TRUE;
}

TksCallTree *tks_invocation_call_tree(const TksInvocation *invocation, TksRecording *recording,
                                      const TksCallOptions *options, GError **error)
{
    TksCallRequest request = {recording, .range = TKS_RANGE_ALL,
                              .is_bottom_up = options->bottom_up};
    g_autoptr(TksLatency) latency = NULL;
    g_autofree guint8 *lanes = NULL;
    TksCallTree *tree;

    if (!tks_call_source_find(recording, options->source, &request.source, invocation->job,
                              error) ||
        (!options->source && !name_other_sources(invocation, recording, error)) ||
        !tks_invocation_range(invocation, recording, &request.range, error))
        return NULL;
    if (asks_for_pair(invocation)) {
        if (!(latency = measure_first_pair(invocation, recording, error)))
            return NULL;
    } else if (invocation->pair->lane) {
        if (!(lanes = tks_select_lanes(recording, invocation->pair->lane, error)))
            return NULL;
    }
    request.latency = latency;
    request.lanes = lanes;
    tree = tks_call_tree_new(&request, invocation->job, error);
    for (guint i = 0; tree && i < tree->remarks->len; i++)
        tks_print_message(_("note"), tree->remarks->pdata[i]);
    return tree;
}
