#include "cli/command.h"

#include "cli/terminal.h"
#include "model/latency/pair-set.h"
#include "model/recording/recording-file.h"

void tks_print_notes(const TksRecording *recording)
{
    for (guint i = 0; i < recording->notes->len; i++)
        tks_print_message(_("note"), g_array_index(recording->notes, TksNote, i).message);
}

TksRecording *tks_invocation_open(const TksInvocation *invocation, const char *path, GError **error)
{
    TksOpenRequest request = {path, invocation->setup_path, .flags = invocation->flags};
    TksRecording *recording = tks_recording_open(&request, invocation->job, error);

    if (recording)
        tks_print_notes(recording);
    return recording;
}

gboolean tks_invocation_range(const TksInvocation *invocation, const TksRecording *recording,
                              TksRange *range, GError **error)
{
    return tks_recording_parse_range(recording, invocation->from, invocation->to, range, error);
}

gboolean tks_invocation_names_pairs(const TksInvocation *invocation)
{
    return invocation->pair_names->len > 0 || invocation->span_names->len > 0 ||
           tks_pair_rule_has_subject(invocation->pair);
}

const char *tks_no_pair_message(void)
{
    return _("No pair is defined, and none could be suggested. Give --start and --end, --period or "
             "--span; “tickscope-cli info” lists the events.");
}

TksPairRequest tks_invocation_request(const TksInvocation *invocation)
{
    return (TksPairRequest){invocation->pair, (const char *const *)invocation->pair_names->pdata,
                            (const char *const *)invocation->span_names->pdata,
                            invocation->suggestions, NULL};
}

GPtrArray *tks_invocation_rules(const TksInvocation *invocation, const TksRecording *recording,
                                gboolean required, GError **error)
{
    TksPairRequest request = tks_invocation_request(invocation);
    g_autofree char *left_out = NULL;
    g_autoptr(GPtrArray) rules = NULL;

    request.left_out = &left_out;
    rules = tks_pairs_resolve(recording, &request, invocation->job, error);
    if (left_out && request.suggestions == TKS_SUGGESTIONS_LISTED)
        tks_print_message(_("note"), left_out);
    if (rules && rules->len == 0 && required) {
        g_set_error_literal(error, TKS_ERROR, TKS_ERROR_USAGE, tks_no_pair_message());
        return NULL;
    }
    return g_steal_pointer(&rules);
}

void tks_print_remarks(const TksLatency *latency)
{
    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++) {
        g_autofree char *message = NULL;

        if (!latency->remarks[remark])
            continue;
        message = g_strconcat(latency->plan->rule->name, ": ", latency->remarks[remark], NULL);
        tks_print_message(remark == TKS_REMARK_LOST_END ? _("warning") : _("note"), message);
    }
}

GPtrArray *tks_invocation_measure(const TksInvocation *invocation, TksRecording *recording,
                                  GPtrArray *rules, GError **error)
{
    g_autoptr(GPtrArray) latencies =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_latency_unref);
    g_autoptr(GPtrArray) pairs = NULL;
    TksRange range = TKS_RANGE_ALL;

    if (!tks_invocation_range(invocation, recording, &range, error) ||
        !(pairs = tks_pair_set_match(recording, rules, invocation->job, error)))
        return NULL;
    for (guint i = 0; i < pairs->len; i++) {
        TksLatency *latency = tks_latency_measure(((TksPair *)pairs->pdata[i])->intervals, range,
                                                  invocation->job, error);

        if (!latency)
            return NULL;
        tks_print_remarks(latency);
        g_ptr_array_add(latencies, latency);
    }
    return g_steal_pointer(&latencies);
}

gboolean tks_invocation_guard_input(const TksInvocation *invocation, const char *input,
                                    const char *output, GError **error)
{
    TksOpenRequest request = {input, invocation->setup_path, .flags = invocation->flags};

    return tks_open_request_check_output(&request, output, error);
}

gboolean tks_invocation_check_output(const TksInvocation *invocation, const char *output,
                                     GError **error)
{
    if (!output)
        return tks_fail(error, TKS_ERROR_USAGE, _("Name the file to write with -o."));
    if (g_str_equal(output, "-") && invocation->json)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The file and --json cannot both go to standard output."));
    if (g_str_equal(output, "-"))
        tks_terminal_leave_stdout();
    for (char **input = invocation->arguments; *input; input++)
        if (!tks_invocation_guard_input(invocation, *input, output, error))
            return FALSE;
    return TRUE;
}

gboolean tks_parse_count_option(const char *name, const char *text, guint64 *value, GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, value, NULL) ||
           tks_fail(error, TKS_ERROR_USAGE, _("--%s takes a whole number, not “%s”."), name, text);
}

static TksLatency *measure_first(const TksInvocation *invocation, TksRecording *recording,
                                 GPtrArray *rules, GError **error)
{
    g_autoptr(TksLatency) best = NULL;

    for (guint i = 0; i < rules->len && (!best || best->statistics.count < 2); i++) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_autoptr(GPtrArray) latencies = NULL;
        TksLatency *latency;

        g_ptr_array_add(one, rules->pdata[i]);
        if (!(latencies = tks_invocation_measure(invocation, recording, one, error)))
            return NULL;
        latency = latencies->pdata[0];
        if (!best || latency->statistics.count > best->statistics.count) {
            g_clear_pointer(&best, tks_latency_unref);
            best = tks_latency_ref(latency);
        }
    }
    return g_steal_pointer(&best);
}

TksLatency *tks_invocation_measure_one(const TksInvocation *invocation, TksRecording *recording,
                                       GError **error)
{
    TksInvocation as_shown = *invocation;
    g_autoptr(GPtrArray) rules = NULL;
    TksLatency *latency;

    as_shown.suggestions = TKS_SUGGESTIONS_SHOWN;
    if (!(rules = tks_invocation_rules(&as_shown, recording, TRUE, error)) ||
        !(latency = measure_first(invocation, recording, rules, error)))
        return NULL;
    if (rules->len > 1) {
        g_autofree char *note =
            g_strdup_printf(_("Of %u pairs, “%s” is explained. Choose another with --pair, or with "
                              "--start and --end."),
                            rules->len, latency->plan->rule->name);

        tks_print_message(_("note"), note);
    }
    return latency;
}
