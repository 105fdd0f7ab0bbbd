#include "model/answers/explain/wording.h"

#include <glib/gi18n.h>

enum {
    MAX_HINTS = 3
};

const char *tks_cause_kind_key(TksCauseKind kind)
{
    static const char *const keys[] = {"lost_end",  "restart", "event", "span",
                                       "interrupt", "thread",  "idle",  "blocking"};

    return keys[kind];
}

const char *tks_part_key(TksPart part)
{
    static const char *const keys[] = {"own", "interrupts", "preemption", "blocking", "idle"};

    return keys[part];
}

const char *tks_part_label(TksPart part)
{
    static const char *const labels[] = {N_("own execution"), N_("interrupts"), N_("preemption"),
                                         N_("blocking"), N_("waiting for an idle CPU")};

    return _(labels[part]);
}

const char *tks_step_end_name(const TksExplanation *explanation, guint32 event, gboolean is_end)
{
    const TksPairPlan *plan = explanation->latency->plan;
    guint role = is_end ? TKS_ROLE_CLOSES : TKS_ROLE_OPENS;
    guint matches = 0;

    if (event != TKS_NONE)
        return tks_event_short_name(plan->recording, event);
    for (guint i = 0; i < plan->recording->catalog->events->len; i++) {
        if (plan->event_roles[i] & role) {
            event = i;
            matches++;
        }
    }
    if (matches == 1 && plan->subject != TKS_SUBJECT_SPAN)
        return tks_event_short_name(plan->recording, event);
    return is_end ? _("end") : _("start");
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

    if (cause->kind <= TKS_CAUSE_RESTART)
        cause->sentence = describe_further_start(cause, explanation, clock);
    else if (cause->is_estimate || (is_run && usual_share < 0.1))
        cause->sentence = describe_occurrence(cause, time);
    else
        cause->sentence = describe_taken_time(cause, clock);
    cause->label = cause->count > 1 && (is_run || cause->is_estimate)
                       ? g_strdup_printf("%s × %s", cause->name, count)
                       : g_strdup(cause->name);
    cause->evidence = g_strdup_printf(
        cause->kind <= TKS_CAUSE_RESTART
            ? _("A further start occurs in %u of %u slow intervals, and in %u of %u usual ones.")
        : cause->is_burst
            ? _("Such a burst occurs in %u of %u slow intervals, and in %u of %u usual ones.")
            : _("It occurs in %u of %u slow intervals, and in %u of %u usual ones."),
        cause->in_slow, explanation->n_slow, cause->in_usual, explanation->n_usual);
}

/* Takes the text. */
static void add_remark(GStrvBuilder *remarks, char *text)
{
    g_autofree char *printable = tks_text_printable(text);

    g_strv_builder_add(remarks, printable);
    g_free(text);
}

static void remark_on_parts(GStrvBuilder *remarks, const TksAnatomy *anatomy, const TksClock *clock)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (TksPart part = 0; part < TKS_N_PARTS; part++) {
        g_autofree char *length = tks_format_length(clock, anatomy->parts[part]);

        if (anatomy->parts[part] > 0)
            g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", tks_part_label(part),
                                   length);
    }
    if (list->len > 0)
        add_remark(remarks, g_strdup_printf(_("Its time went to %s."), list->str));
}

static void remark_on_steps(GStrvBuilder *remarks, const TksExplanation *explanation,
                            TksLength excess, const TksClock *clock)
{
    GArray *steps = explanation->chosen.steps;

    for (guint i = 0; i < steps->len && steps->len > 1; i++) {
        const TksStep *step = &g_array_index(steps, TksStep, i);
        TksLength length = tks_stretch_length(step->stretch);
        g_autofree char *here = NULL;
        g_autofree char *usual = NULL;

        if (!step->has_usual || length <= step->usual || length - step->usual <= excess / 2)
            continue;
        here = tks_format_length(clock, length);
        usual = tks_format_length(clock, step->usual);
        add_remark(remarks,
                   g_strdup_printf(_("The step from %s to %s took %s (usually %s)."),
                                   tks_step_end_name(explanation, step->from, FALSE),
                                   tks_step_end_name(explanation, step->to, TRUE), here, usual));
    }
}

static void remark_on_silence(GStrvBuilder *remarks, const TksExplanation *explanation,
                              TksLength excess, const TksClock *clock)
{
    TksLength silence = tks_stretch_length(explanation->silence);
    g_autofree char *length = tks_format_length(clock, silence);
    g_autofree char *start = tks_format_time(clock, explanation->silence.from);

    if (silence <= excess / 2 || silence <= explanation->latency->statistics.p50)
        return;
    if (explanation->silent_cpu != TKS_NO_CPU)
        add_remark(remarks, g_strdup_printf(_("CPU %u has no record for %s from %s."),
                                            explanation->silent_cpu, length, start));
    else if (explanation->chosen.steps->len > 1 && explanation->causes->len == 0)
        add_remark(remarks,
                   g_strdup_printf(_("Its lane has no record for %s from %s."), length, start));
}

static void remark_on_hints(GStrvBuilder *remarks, const TksSamples *samples, GArray *suspects)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < MIN(suspects->len, MAX_HINTS); i++)
        g_string_append_printf(
            names, "%s%s", i ? ", " : "",
            tks_interval_reader_name(samples->reader,
                                     g_array_index(suspects, TksSuspect, i).sighting->factor));
    if (names->len > 0)
        add_remark(remarks, g_strdup_printf(_("Seen here and in no usual interval, which may be "
                                              "chance: %s."),
                                            names->str));
}

static const char *choose_answer(const TksExplanation *explanation, TksLength excess)
{
    if (explanation->causes->len > 0)
        return g_array_index(explanation->causes, TksCause, 0).sentence;
    if (explanation->n_usual == 0)
        return _("There is no usual interval to set it against.");
    if (excess == 0)
        return _("It is no slower than usual.");
    if (explanation->has_parts && explanation->chosen.parts[TKS_PART_OWN] >
                                      explanation->usual.parts[TKS_PART_OWN] + excess / 2)
        return _("Nothing stands out: most of the extra time passed in its own execution.");
    return _("Nothing stands out.");
}

void tks_explanation_put_in_words(TksExplanation *explanation, const TksSamples *samples,
                                  GArray *suspects, const TksClock *clock)
{
    TksLength excess = tks_samples_excess(samples, samples->chosen);
    g_autofree char *length = tks_format_length(clock, explanation->chosen.interval.length);
    g_autofree char *usual = tks_format_length(clock, samples->latency->statistics.p50);
    g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();
    gboolean is_whole = samples->chosen->read_to == explanation->chosen.interval.end;

    explanation->question = explanation->n_usual > 0
                                ? g_strdup_printf(_("Why %s, when %s is usual?"), length, usual)
                                : g_strdup_printf(_("Why %s?"), length);
    explanation->answer = g_strdup(choose_answer(explanation, excess));
    if (explanation->has_parts)
        remark_on_parts(remarks, &explanation->chosen, clock);
    if (excess > 0 && is_whole) {
        if (!explanation->has_parts || explanation->causes->len == 0)
            remark_on_steps(remarks, explanation, excess, clock);
        remark_on_silence(remarks, explanation, excess, clock);
    }
    if (suspects && explanation->causes->len == 0)
        remark_on_hints(remarks, samples, suspects);
    if (!is_whole) {
        g_autofree char *read = tks_format_length(clock, tks_reading_length(samples->chosen));

        add_remark(remarks, g_strdup_printf(_("It holds so many records that only its first %s "
                                              "were examined."),
                                            read));
    }
    explanation->remarks = g_strv_builder_end(remarks);
}
