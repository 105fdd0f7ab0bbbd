#include "model/explain/wording.h"

#include "model/explain/root-wording.h"
#include "model/explain/slow.h"

#include <glib/gi18n.h>

enum {
    MAX_HINTS = 3,
    MAX_STEP_REMARKS = 2,
    SLIGHT_SHARE = 50,      /* an excess under this share of the median is not worth a verdict */
    FEWEST_FOR_SPREAD = 10, /* usual intervals */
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

/* Takes the text. */
static void add_remark(GStrvBuilder *remarks, char *text)
{
    g_autofree char *printable = tks_text_printable(text);

    g_strv_builder_add(remarks, printable);
    g_free(text);
}

static gboolean has_event(const TksRecording *recording, const char *prefix)
{
    for (guint i = 0; i < recording->catalog->events->len; i++)
        if (g_str_has_prefix(tks_catalog_event(recording->catalog, i)->name, prefix))
            return TRUE;
    return FALSE;
}

/* For a root that says no more than that the thread ran. */
static void remark_on_missing_events(GStrvBuilder *remarks, const TksExplanation *explanation,
                                     TksSchedule *schedule)
{
    const TksRecording *recording = explanation->latency->plan->recording;
    TksTraced traced = tks_schedule_traced(schedule);
    const struct {
        gboolean is_there;
        const char *events;
    } wanted[] = {
        {recording->has_thread_states, "sched:sched_switch, sched:sched_waking"},
        {traced.handlers, "irq:*"},
        {traced.timers, "timer:hrtimer_expire_*"},
        {has_event(recording, "page_fault"), "exceptions:page_fault_user"},
        {has_event(recording, "sys_e") || has_event(recording, "syscall_e"), "raw_syscalls:*"},
    };
    g_autoptr(GString) list = g_string_new(NULL);

    for (gsize i = 0; recording->is_linux && i < G_N_ELEMENTS(wanted); i++)
        if (!wanted[i].is_there)
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", wanted[i].events);
    if (list->len > 0)
        add_remark(
            remarks,
            g_strdup_printf(_("The recording lacks events that could tell more: %s."), list->str));
    else if (!recording->has_thread_states)
        add_remark(remarks, g_strdup(_("The recording has no task switches, so time spent waiting "
                                       "cannot be told from running.")));
    else if (!traced.handlers)
        add_remark(remarks, g_strdup(_("The recording has no interrupt entries and exits, so "
                                       "their time counts as the task’s.")));
}

static char *explain_detail(TksDetail detail, const TksRecording *recording, TksTraced traced,
                            const char *time)
{
    switch (detail) {
    case TKS_DETAIL_GAP:
        return g_strdup_printf(_("For %s, the path runs into lost data."), time);
    case TKS_DETAIL_NO_SWITCH:
        return g_strdup_printf(_("For %s, the recording lacks the switch that would tell who ran."),
                               time);
    case TKS_DETAIL_CYCLE:
        return g_strdup_printf(
            _("For %s, the wake-ups lead in a circle or too far, and were not followed."), time);
    case TKS_DETAIL_NO_WAKER:
        return g_strdup_printf(
            recording->is_linux && !traced.waking
                ? _("For %s of waiting, no wake-up is recorded. Record sched:sched_waking.")
                : _("For %s of waiting, no wake-up is recorded."),
            time);
    case TKS_DETAIL_UNNAMED:
        if (!recording->is_linux)
            return traced.handlers
                       ? NULL
                       : g_strdup_printf(
                             _("For %s of waiting, the recording does not name the interrupt "
                               "that ended it. Record each handler’s entry and exit."),
                             time);
        return g_strdup_printf(
            traced.waking ? _("For %s of waiting, the recording does not name the interrupt that "
                              "ended it. Record irq:* and timer:hrtimer_expire_*.")
                          : _("For %s of waiting, sched_wakeup shows only an interrupt, which may "
                              "have passed on another CPU’s wake-up. Record sched:sched_waking."),
            time);
    default:
        return NULL;
    }
}

/* Damage is always remarked on, and what was never recorded where it matters. */
static void remark_on_unknown(GStrvBuilder *remarks, const TksExplanation *explanation,
                              TksSchedule *schedule, TksLength excess, const TksClock *clock)
{
    TksLength times[TKS_N_DETAILS] = {0};

    for (guint i = 0; i < explanation->path->stretches->len; i++) {
        const TksPathStretch *stretch = tks_path_stretch(explanation->path, i);

        if (stretch->kind == TKS_PATH_UNKNOWN)
            times[stretch->detail] += tks_stretch_length(stretch->stretch);
    }
    for (TksDetail detail = 0; detail < TKS_N_DETAILS; detail++) {
        gboolean is_damage = detail != TKS_DETAIL_UNNAMED && detail != TKS_DETAIL_NO_WAKER;
        g_autofree char *time = tks_format_length(clock, times[detail]);
        char *remark = times[detail] > (is_damage ? 0 : excess / 8)
                           ? explain_detail(detail, explanation->latency->plan->recording,
                                            tks_schedule_traced(schedule), time)
                           : NULL;

        if (remark)
            add_remark(remarks, remark);
    }
}

/* The root may have taken time from several threads of the path. */
static void remark_on_total(GStrvBuilder *remarks, const TksExplanation *explanation,
                            const TksClock *clock)
{
    const TksRoot *root = &explanation->root;
    g_autofree char *time = NULL;
    TksLength total = 0;

    if (root->kind != TKS_PATH_INTERRUPT && root->kind != TKS_PATH_PREEMPTED)
        return;
    for (guint i = 0; i < explanation->path->stretches->len; i++) {
        const TksPathStretch *stretch = tks_path_stretch(explanation->path, i);

        if (stretch->kind == root->kind && stretch->name == root->name)
            total += tks_stretch_length(stretch->stretch);
    }
    time = tks_format_length(clock, total);
    if (total > root->time + root->time / 10)
        add_remark(remarks,
                   g_strdup_printf(_("From all the threads of the path, %s took %s."),
                                   tks_interner_get(explanation->labels, root->name).data, time));
}

static void remark_on_wakers(GStrvBuilder *remarks, const TksExplanation *explanation,
                             TksSchedule *schedule)
{
    TksTraced traced = tks_schedule_traced(schedule);
    const TksHop *hop = tks_path_hop(explanation->path, explanation->root.hop);

    /* A link has no CPU. */
    if (explanation->root.hop != 0 && hop->wait.waker_cpu != TKS_NO_CPU && !traced.handlers &&
        !traced.contexts)
        add_remark(
            remarks,
            g_strdup(_("The recording does not show interrupts, so a thread in this chain may "
                       "only have been running when an interrupt did the waking.")));
}

static void remark_on_throttling(GStrvBuilder *remarks, const TksExplanation *explanation)
{
    if (!explanation->latency->plan->recording->is_linux)
        return;
    if (tks_path_stretch_at(explanation->path, explanation->root.longest.from)->detail ==
        TKS_DETAIL_IDLE)
        add_remark(remarks, g_strdup(_("A CPU idles beside a runnable thread under real-time "
                                       "throttling, a CPU quota or a deadline budget, or while it "
                                       "leaves a deep idle state.")));
    else
        add_remark(remarks, g_strdup(_("The kernel passes over a real-time thread once its budget "
                                       "is used up: see kernel.sched_rt_runtime_us.")));
}

static void remark_on_steps(GStrvBuilder *remarks, const TksExplanation *explanation,
                            TksLength excess, const TksClock *clock)
{
    GArray *steps = explanation->chosen.steps;

    for (guint i = 0, n = 0; i < steps->len && steps->len > 1 && n < MAX_STEP_REMARKS; i++) {
        const TksStep *step = &g_array_index(steps, TksStep, i);
        TksLength length = tks_stretch_length(step->stretch);
        g_autofree char *here = NULL;
        g_autofree char *usual = NULL;
        g_autofree char *from = NULL;
        g_autofree char *to = NULL;

        if (!step->has_usual || length <= step->usual || length - step->usual <= excess / 2 ||
            length == tks_anatomy_length(&explanation->chosen))
            continue;
        n++;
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
    const TksPathStretch *during;

    if (silence <= excess / 2 || silence <= explanation->latency->statistics.p50)
        return;
    during =
        tks_path_stretch_at(explanation->path, explanation->silence.from + (TksTime)(silence / 2));
    if (during->kind == TKS_PATH_INTERRUPT ? during->detail != TKS_DETAIL_UNNAMED
                                           : during->kind != TKS_PATH_RUNNING || during->hop != 0)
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

/* Names the events with that evidence, after the first `skip`. */
static void remark_on_hints(GStrvBuilder *remarks, const TksSamples *samples, GArray *candidates,
                            TksEvidence evidence, guint skip)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = skip, n = 0; i < candidates->len && n < MAX_HINTS; i++) {
        const TksCandidate *candidate = &g_array_index(candidates, TksCandidate, i);

        if (candidate->evidence == evidence && candidate->is_estimate)
            g_string_append_printf(
                names, "%s%s", n++ ? ", " : "",
                tks_interval_reader_name(samples->reader, candidate->occurrence->factor));
    }
    if (names->len > 0)
        add_remark(remarks,
                   g_strdup_printf(evidence == TKS_EVIDENCE_GOES_ALONG
                                       ? _("Also more common in slow intervals: %s.")
                                       : _("Seen here and in no usual interval, which may be "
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

static gboolean is_slight(const TksExplanation *explanation, TksLength excess)
{
    const TksLatency *latency = explanation->latency;

    return excess < latency->statistics.p50 / SLIGHT_SHARE &&
           !(latency->plan->extras.has_deadline &&
             explanation->chosen.interval.length > latency->plan->extras.deadline);
}

static char *say_why_no_root(const TksExplanation *explanation, TksLength excess,
                             const TksClock *clock)
{
    const TksShare *largest =
        explanation->shares->len > 1 ? &g_array_index(explanation->shares, TksShare, 0) : NULL;
    g_autofree char *time =
        tks_format_length(clock, explanation->n_usual == 0 && largest ? largest->time : excess);

    if (explanation->n_usual == 0)
        return largest ? g_strdup_printf(_("There is no usual interval to set it against. Its "
                                           "largest part: %s, %s."),
                                         largest->label, time)
                       : g_strdup(_("There is no usual interval to set it against."));
    if (excess == 0)
        return g_strdup(_("It is no slower than usual."));
    if (is_slight(explanation, excess))
        return g_strdup_printf(_("Nothing stands out: it is only %s longer than usual."), time);
    if (explanation->causes->len > 0)
        return g_strdup_printf(_("No single cause stands out. The largest: %s."),
                               g_array_index(explanation->causes, TksCause, 0).sentence);
    return g_strdup(_("No cause stands out."));
}

/* Among the slow intervals whose excess is of the same order; NULL if there is no other. */
static char *count_support(const TksExplanation *explanation, const TksSamples *samples)
{
    const TksPath *path = explanation->path;
    guint64 key = tks_sum_key(path, tks_path_stretch_at(path, explanation->root.longest.from));
    guint count = 1;
    guint alike = 1;

    for (guint i = 1; i < samples->slow->len; i++) {
        const TksReading *slow = samples->slow->pdata[i];
        GArray *sums = tks_baseline_sums(samples->baseline, slow->path);

        if (tks_samples_excess(samples, slow) < tks_samples_excess(samples, samples->chosen) / 4)
            continue;
        alike++;
        for (guint j = 0; j < sums->len; j++) {
            const TksSum *sum = &g_array_index(sums, TksSum, j);

            count += sum->key == key && sum->time > sum->usual &&
                     sum->time - sum->usual >= tks_samples_excess(samples, slow) / 4;
        }
    }
    return alike == 1 ? NULL
                      : g_strdup_printf(_("It is longer than usual in %u of %u slow intervals."),
                                        count, alike);
}

static void set_verdict(TksExplanation *explanation, const TksSamples *samples, TksLength excess,
                        const TksClock *clock)
{
    const TksRoot *root = &explanation->root;
    TksCause *first =
        explanation->causes->len > 0 ? &g_array_index(explanation->causes, TksCause, 0) : NULL;
    gboolean is_told = explanation->has_root && !is_slight(explanation, excess);

    if (is_told && first &&
        (root->is_estimate || root->kind > TKS_PATH_UNKNOWN || first->held_up)) {
        explanation->title = g_strdup(root->is_estimate ? _("An event that goes with slowness")
                                                        : tks_root_title(root->kind));
        explanation->verdict = g_strdup(first->sentence);
        explanation->evidence = g_strdup(first->evidence);
    } else if (is_told) {
        tks_root_put_in_words(explanation, samples, clock);
        if (explanation->verdict)
            explanation->evidence = count_support(explanation, samples);
    }
    explanation->names_cause = explanation->verdict != NULL;
    if (!explanation->names_cause) {
        explanation->title = g_strdup(_("No cause"));
        explanation->verdict = say_why_no_root(explanation, excess, clock);
    }
    if (!explanation->answer)
        explanation->answer = g_strdup(explanation->verdict);
    /* The wait is the cause in the interval's own thread, and the verdict says what it was for. */
    if (first && first->kind == TKS_CAUSE_BLOCKING && explanation->chain->len > 0 &&
        !tks_root_only_ran(root, explanation->path)) {
        g_free(first->sentence);
        first->sentence = g_strdup(explanation->answer);
    }
}

void tks_explanation_put_in_words(TksExplanation *explanation, const TksSamples *samples,
                                  GArray *candidates, const TksClock *clock)
{
    TksLength excess = tks_samples_excess(samples, samples->chosen);
    g_autofree char *length = tks_format_length(clock, explanation->chosen.interval.length);
    g_autofree char *usual = tks_format_length(clock, samples->latency->statistics.p50);
    g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();
    gboolean is_whole = samples->chosen->read_to == explanation->chosen.interval.end &&
                        tks_path_is_whole(explanation->path);
    TksSchedule *schedule = tks_tracer_schedule(samples->tracer);
    gboolean only_ran =
        explanation->has_root && tks_root_only_ran(&explanation->root, explanation->path);

    explanation->question = explanation->n_usual > 0
                                ? g_strdup_printf(_("Why %s, when %s is usual?"), length, usual)
                                : g_strdup_printf(_("Why %s?"), length);
    set_verdict(explanation, samples, excess, clock);
    if (excess > 0 && explanation->n_usual >= FEWEST_FOR_SPREAD &&
        explanation->chosen.interval.length <= MIN(tks_latency_slow_limit(samples->latency),
                                                   samples->latency->statistics.steady_limit))
        add_remark(remarks, g_strdup(_("It lies within the usual spread, and is no outlier.")));
    remark_on_unknown(remarks, explanation, schedule, excess, clock);
    if (explanation->chain->len > 0) {
        remark_on_total(remarks, explanation, clock);
        remark_on_wakers(remarks, explanation, schedule);
    }
    if (explanation->chain->len > 0 && explanation->root.kind == TKS_PATH_THROTTLED)
        remark_on_throttling(remarks, explanation);
    if (excess > 0 && is_whole && !is_slight(explanation, excess)) {
        if (explanation->chain->len == 0 || only_ran)
            remark_on_steps(remarks, explanation, excess, clock);
        remark_on_silence(remarks, explanation, excess, clock);
    }
    if (explanation->causes->len == 0 && explanation->chain->len == 0)
        remark_on_largest_span(remarks, samples, clock);
    if (explanation->has_root && explanation->root.is_estimate)
        remark_on_hints(remarks, samples, candidates, TKS_EVIDENCE_GOES_ALONG, 1);
    if (explanation->causes->len == 0 && (only_ran || !explanation->has_root))
        remark_on_hints(remarks, samples, candidates, TKS_EVIDENCE_ONLY_HERE, 0);
    if (only_ran && explanation->causes->len == 0 && !is_slight(explanation, excess))
        remark_on_missing_events(remarks, explanation, schedule);
    remark_on_overhead(remarks, &explanation->chosen, clock);
    if (!is_whole) {
        g_autofree char *read = tks_format_length(
            clock, tks_path_is_whole(explanation->path)
                       ? tks_reading_length(samples->chosen)
                       : tks_time_distance(explanation->chosen.interval.start,
                                           tks_path_stretch_at(explanation->path,
                                                               explanation->chosen.interval.end)
                                               ->stretch.from));

        add_remark(remarks, g_strdup_printf(_("It holds so many records that only its first %s "
                                              "were examined."),
                                            read));
    }
    explanation->remarks = g_strv_builder_end(remarks);
}
