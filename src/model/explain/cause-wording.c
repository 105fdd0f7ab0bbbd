#include "model/explain/wording.h"

#include <glib/gi18n.h>

const char *tks_cause_kind_key(TksCauseKind kind)
{
    static const char *const keys[] = {"lost_end",  "restart", "overrun", "event",   "span",
                                       "interrupt", "thread",  "idle",    "blocking"};

    return keys[kind];
}

static char *describe_occurrence(const TksCause *cause, const char *time)
{
    g_autofree char *count = tks_format_count(cause->count);
    g_autofree char *times =
        cause->count == 1 ? g_strdup(_("once"))
                          : g_strdup_printf(ngettext("%s time", "%s times", cause->count), count);
    g_autofree char *mean = tks_format_decimal(cause->usual_count, 1);
    g_autofree char *usually =
        cause->usual_count >= 0.1
            ? g_strdup_printf(_("usually %s times"), mean)
            : g_strdup(cause->usual_count > 0 ? _("usually seldom") : _("usually never"));

    return g_strdup_printf(cause->is_estimate ? _("%s occurred %s here (%s): about +%s")
                           : cause->kind == TKS_CAUSE_EVENT ? _("%s occurred %s here (%s): +%s")
                                                            : _("%s ran %s here (%s): +%s"),
                           cause->name, times, usually, time);
}

static char *describe_taken_time(const TksCause *cause, const TksClock *clock)
{
    g_autofree char *here = tks_format_length(clock, cause->time + (TksLength)cause->usual_time);
    g_autofree char *mean = tks_format_length(clock, (TksLength)cause->usual_time);
    g_autofree char *usually = cause->usual_count == 0 ? g_strdup(_("usually never"))
                                                       : g_strdup_printf(_("usually %s"), mean);

    if (cause->kind == TKS_CAUSE_THREAD)
        return g_strdup_printf(_("%s held the CPU for %s (%s)"), cause->name, here, usually);
    if (cause->kind == TKS_CAUSE_IDLE)
        return g_strdup_printf(_("The CPU stayed idle for %s with the thread ready to run (%s)"),
                               here, usually);
    if (cause->kind == TKS_CAUSE_BLOCKING)
        return g_strdup_printf(g_str_equal(cause->name, "blocked")
                                   ? _("The thread was blocked for %s (%s)")
                                   : _("The thread slept for %s (%s)"),
                               here, usually);
    if (cause->event == TKS_NONE)
        return g_strdup_printf(
            _("The CPU spent %s in a hard interrupt, outside any traced handler (%s)"), here,
            usually);
    return g_strdup_printf(_("%s took %s here (%s)"), cause->name, here, usually);
}

static char *describe_further_start(const TksCause *cause, const TksExplanation *explanation,
                                    const TksClock *clock)
{
    g_autofree char *before = tks_format_length(clock, cause->time);
    g_autofree char *after = tks_format_length(
        clock, tks_time_distance(cause->longest.to, explanation->chosen.interval.end));

    if (cause->kind == TKS_CAUSE_OVERRUN)
        return g_strdup(_("It overran: the next start came before its end"));
    return g_strdup_printf(
        cause->kind == TKS_CAUSE_LOST_END
            ? _("An end was probably lost: its last start came after %s, and from there "
                "it took %s")
            : _("It started again, as a retry does: the last start came after %s, and from there "
                "it took %s"),
        before, after);
}

void tks_cause_put_in_words(TksCause *cause, const TksExplanation *explanation,
                            const TksClock *clock)
{
    g_autofree char *time = tks_format_length(clock, cause->time);
    g_autofree char *count = tks_format_count(cause->count);
    double usual_share = (double)cause->in_usual / MAX(explanation->n_usual, 1);
    gboolean is_run = cause->kind == TKS_CAUSE_SPAN ||
                      (cause->kind == TKS_CAUSE_INTERRUPT && cause->event != TKS_NONE);

    if (cause->kind <= TKS_CAUSE_OVERRUN)
        cause->sentence = describe_further_start(cause, explanation, clock);
    else if (cause->held_up)
        cause->sentence = g_strdup_printf(
            _("%s was running when the period was due, and went on for %s"), cause->name, time);
    else if (cause->kind == TKS_CAUSE_EVENT || cause->is_estimate || (is_run && usual_share < 0.1))
        cause->sentence = describe_occurrence(cause, time);
    else
        cause->sentence = describe_taken_time(cause, clock);
    cause->label = cause->count > 1 && (is_run || cause->is_estimate)
                       ? g_strdup_printf("%s × %s", cause->name, count)
                       : g_strdup(cause->name);
    if (cause->kind > TKS_CAUSE_OVERRUN && !cause->is_estimate && cause->kind != TKS_CAUSE_EVENT) {
        cause->evidence = g_strdup_printf(_("It is longer than usual in %u of %u slow intervals."),
                                          cause->longer_in_slow, explanation->n_slow);
        return;
    }
    cause->evidence = g_strdup_printf(
        cause->kind <= TKS_CAUSE_OVERRUN
            ? _("A further start occurs in %u of %u slow intervals, and in %u of %u usual ones.")
        : cause->is_burst
            ? _("Such a burst occurs in %u of %u slow intervals, and in %u of %u usual ones.")
            : _("It occurs in %u of %u slow intervals, and in %u of %u usual ones."),
        cause->in_slow, explanation->n_slow, cause->in_usual, explanation->n_usual);
}
