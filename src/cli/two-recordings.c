#include "cli/two-recordings.h"

#include "cli/terminal.h"
#include "model/recording/recording-file.h"
#include "model/setup/setup-file.h"

TksRecording *tks_invocation_open_one_of_two(const TksInvocation *invocation, const char *path,
                                             const char *other_path, GError **error)
{
    g_autofree char *own = tks_setup_find_beside(path);
    g_autofree char *other = tks_setup_find_beside(other_path);
    g_autofree char *label = tks_text_printable(path);
    gboolean borrows = !invocation->setup_path && !own && other && !g_str_has_suffix(path, ".tks");
    TksOpenRequest request = {path, borrows ? other : invocation->setup_path,
                              .flags = invocation->flags};
    TksRecording *recording;

    if (g_str_equal(path, "-") && g_str_equal(other_path, "-")) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("Only one recording can come from standard input."));
        return NULL;
    }
    if (borrows) {
        g_autofree char *note =
            g_strdup_printf(_("It has no setup file of its own, so %s is used."), other);

        tks_print_message(label, note);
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
