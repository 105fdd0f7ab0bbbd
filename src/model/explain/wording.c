#include "model/explain/wording.h"

#include <glib/gi18n.h>

enum {
    MAX_HINTS = 3
};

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

char *tks_step_end_name(const TksExplanation *explanation, const TksStep *step, gboolean is_end)
{
    const TksPairPlan *plan = explanation->latency->plan;
    guint32 event = is_end ? step->to : step->from;
    guint32 label = is_end ? step->to_label : step->from_label;

    if (label != TKS_NONE)
        return g_strdup(tks_interner_get(explanation->labels, label).data);
    if (event == TKS_NONE && plan->subject != TKS_SUBJECT_SPAN)
        event = tks_pair_plan_sole_event(plan, is_end ? TKS_ROLE_CLOSES : TKS_ROLE_OPENS);
    if (event == TKS_NONE)
        return g_strdup(is_end ? _("end") : _("start"));
    return g_strdup(tks_event_short_name(plan->recording, event));
}

/* Without thread states, a period's waiting cannot be told from its work. */
static gboolean knows_own_time(const TksExplanation *explanation)
{
    const TksPairPlan *plan = explanation->latency->plan;

    return explanation->has_parts &&
           (plan->subject != TKS_SUBJECT_PERIOD || plan->recording->catalog->is_kernel_trace);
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
        g_autofree char *from = NULL;
        g_autofree char *to = NULL;

        if (!step->has_usual || length <= step->usual || length - step->usual <= excess / 2 ||
            length == tks_anatomy_length(&explanation->chosen))
            continue;
        from = tks_step_end_name(explanation, step, FALSE);
        to = tks_step_end_name(explanation, step, TRUE);
        here = tks_format_length(clock, length);
        usual = tks_format_length(clock, step->usual);
        add_remark(remarks, g_strdup_printf(_("The step from %s to %s took %s (usually %s)."), from,
                                            to, here, usual));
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
    else if (silence < tks_anatomy_length(&explanation->chosen) && explanation->causes->len == 0)
        add_remark(remarks,
                   g_strdup_printf(_("Its lane has no record for %s from %s."), length, start));
}

static void remark_on_overhead(GStrvBuilder *remarks, const TksAnatomy *anatomy,
                               const TksClock *clock)
{
    TksLength whole = tks_anatomy_length(anatomy);
    g_autofree char *overhead = NULL;

    if (whole <= anatomy->interval.length)
        return;
    overhead = tks_format_length(clock, whole - anatomy->interval.length);
    add_remark(remarks, g_strdup_printf(_("Its steps include %s of overhead."), overhead));
}

static void remark_on_hints(GStrvBuilder *remarks, const TksSamples *samples, GArray *candidates)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < MIN(candidates->len, MAX_HINTS); i++)
        g_string_append_printf(
            names, "%s%s", i ? ", " : "",
            tks_interval_reader_name(
                samples->reader, g_array_index(candidates, TksCandidate, i).occurrence->factor));
    if (names->len > 0)
        add_remark(remarks, g_strdup_printf(_("Seen here and in no usual interval, which may be "
                                              "chance: %s."),
                                            names->str));
}

/* Without a cause, it still helps to know which span holds the time. */
static void remark_on_largest_span(GStrvBuilder *remarks, const TksSamples *samples,
                                   const TksClock *clock)
{
    GArray *occurrences = samples->chosen->occurrences;

    for (guint i = 0; i < occurrences->len; i++) {
        const TksOccurrence *occurrence = &g_array_index(occurrences, TksOccurrence, i);
        g_autofree char *time = NULL;

        if (occurrence->factor.kind != TKS_CAUSE_SPAN ||
            occurrence->time <= tks_reading_length(samples->chosen) / 2)
            continue;
        time = tks_format_length(clock, occurrence->time);
        add_remark(remarks,
                   g_strdup_printf(_("Most of it, %s, is the self time of %s."), time,
                                   tks_interval_reader_name(samples->reader, occurrence->factor)));
    }
}

static const char *choose_answer(const TksExplanation *explanation, TksLength excess)
{
    if (explanation->causes->len > 0)
        return g_array_index(explanation->causes, TksCause, 0).sentence;
    if (explanation->n_usual == 0)
        return _("There is no usual interval to set it against.");
    if (excess == 0)
        return _("It is no slower than usual.");
    if (knows_own_time(explanation) && explanation->chosen.parts[TKS_PART_OWN] >
                                           explanation->usual.parts[TKS_PART_OWN] + excess / 2)
        return _("No cause stands out: most of the extra time passed in its own execution.");
    return _("No cause stands out.");
}

void tks_explanation_put_in_words(TksExplanation *explanation, const TksSamples *samples,
                                  GArray *candidates, const TksClock *clock)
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
    if (knows_own_time(explanation))
        remark_on_parts(remarks, &explanation->chosen, clock);
    if (excess > 0 && is_whole) {
        if (!explanation->has_parts || explanation->causes->len == 0)
            remark_on_steps(remarks, explanation, excess, clock);
        remark_on_silence(remarks, explanation, excess, clock);
    }
    if (explanation->causes->len == 0)
        remark_on_largest_span(remarks, samples, clock);
    if (candidates && explanation->causes->len == 0)
        remark_on_hints(remarks, samples, candidates);
    remark_on_overhead(remarks, &explanation->chosen, clock);
    if (!is_whole) {
        g_autofree char *read = tks_format_length(clock, tks_reading_length(samples->chosen));

        add_remark(remarks, g_strdup_printf(_("It holds so many records that only its first %s "
                                              "were examined."),
                                            read));
    }
    explanation->remarks = g_strv_builder_end(remarks);
}
