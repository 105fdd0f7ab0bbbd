#include "cli/two-recordings.h"

#include "cli/terminal.h"
#include "model/recording/recording-file.h"

TksRecording *tks_invocation_open_one_of_two(const TksInvocation *invocation, const char *path,
                                             const char *other_path, GError **error)
{
    g_autofree char *label = tks_text_printable(path);
    TksOpenRequest request = {path, invocation->setup_path, .flags = invocation->flags,
                              .other_path = other_path};
    TksRecording *recording;

    if (g_str_equal(path, "-") && g_str_equal(other_path, "-")) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("Only one recording can come from standard input."));
        return NULL;
    }
    recording = tks_recording_open(&request, invocation->job, error);
    for (guint i = 0; recording && i < recording->notes->len; i++)
        tks_print_message(label, g_array_index(recording->notes, TksNote, i).message);
    return recording;
}

void tks_print_side_remarks(const TksLatency *latency, const char *side)
{
    const char *name = latency->plan->rule->name;
    g_autofree char *subject = side ? g_strdup_printf("%s (%s)", name, side) : g_strdup(name);
    g_autofree char *label = tks_text_printable(subject);

    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++)
        if (latency->remarks[remark])
            tks_print_message(label, latency->remarks[remark]);
}
