#include "model/explain/causes.h"

#include <glib/gi18n.h>

enum {
    MAX_CAUSES = 6
};

static void add_stretch(TksCause *cause, TksStretch stretch, guint32 lane)
{
    if (cause->stretches->len == 0 ||
        tks_stretch_length(stretch) > tks_stretch_length(cause->longest)) {
        cause->longest = stretch;
        cause->lane = lane;
    }
    g_array_append_val(cause->stretches, stretch);
}

static int compare_stretches(gconstpointer a, gconstpointer b)
{
    return (((const TksStretch *)a)->from > ((const TksStretch *)b)->from) -
           (((const TksStretch *)a)->from < ((const TksStretch *)b)->from);
}

static TksCause make_cause(const TksSamples *samples, const TksCandidate *candidate)
{
    const TksOccurrence *occurrence = candidate->occurrence;
    const char *name = tks_interval_reader_name(samples->reader, occurrence->factor);
    GArray *claims = samples->chosen->claims;
    TksCause cause = {
        .kind = occurrence->factor.kind,
        .event = occurrence->event,
        .count = occurrence->count,
        .time = candidate->time,
        .is_estimate = candidate->is_estimate,
        .usual_count = candidate->usual_count,
        .usual_time = candidate->usual_time,
        .is_burst = candidate->is_burst,
        .held_up = candidate->held_up,
        .in_slow = candidate->in_slow,
        .in_usual = candidate->in_usual,
        .longer_in_slow = candidate->longer_in_slow,
        .telling_count = candidate->is_burst ? candidate->most_usual_count + 1 : 1,
        .stretches = g_array_new(FALSE, FALSE, sizeof(TksStretch)),
    };

    for (guint i = 0; i < claims->len; i++) {
        const TksClaim *claim = &g_array_index(claims, TksClaim, i);

        if (tks_factor_key(claim->factor) == tks_factor_key(occurrence->factor))
            add_stretch(&cause, claim->stretch, claim->lane);
    }
    g_array_sort(cause.stretches, compare_stretches);
    if (cause.kind == TKS_CAUSE_THREAD && !occurrence->has_other_lanes &&
        cause.lane != samples->chosen->anatomy.interval.lane)
        name = tks_recording_lane_name(samples->latency->plan->recording, cause.lane);
    cause.name = tks_text_printable(name);
    return cause;
}

static guint count_restarted(GPtrArray *readings)
{
    guint count = 0;

    for (guint i = 0; i < readings->len; i++)
        count += (((const TksReading *)readings->pdata[i])->anatomy.interval.flags &
                  TKS_INTERVAL_RESTARTED) != 0;
    return count;
}

static TksCause make_further_start(const TksSamples *samples, const TksRoot *further)
{
    TksCause cause = {
        .kind = further->kind == TKS_PATH_OVERRUN   ? TKS_CAUSE_OVERRUN
                : further->kind == TKS_PATH_RESTART ? TKS_CAUSE_RESTART
                                                    : TKS_CAUSE_LOST_END,
        .event = TKS_NONE,
        .count = 1,
        .time = further->time,
        .in_slow = count_restarted(samples->slow),
        .in_usual = count_restarted(samples->usual),
        .stretches = g_array_new(FALSE, FALSE, sizeof(TksStretch)),
    };

    cause.name = g_strdup(cause.kind == TKS_CAUSE_OVERRUN   ? _("overrun")
                          : cause.kind == TKS_CAUSE_RESTART ? _("restart")
                                                            : _("lost end"));
    cause.usual_count = (double)cause.in_usual / MAX(samples->usual->len, 1);
    add_stretch(&cause, further->longest, further->lane);
    return cause;
}

/* What took the root's time from the interval's own thread: for a root in another thread, the wait.
 */
static gboolean find_root_factor(const TksExplanation *explanation, const TksSamples *samples,
                                 TksFactor *factor)
{
    const TksRoot *root = &explanation->root;
    GArray *absences = explanation->path->absences;

    if (!explanation->has_root || root->kind > TKS_PATH_UNKNOWN)
        return FALSE;
    if (root->kind == TKS_PATH_EVENT && root->hop == 0) {
        *factor = (TksFactor){root->event, .kind = TKS_CAUSE_EVENT};
        return TRUE;
    }
    for (guint i = 0; i < absences->len; i++) {
        const TksAbsence *absence = &g_array_index(absences, TksAbsence, i);

        if (absence->stretch.from <= root->longest.from &&
            absence->stretch.to > root->longest.from) {
            *factor = tks_interval_reader_factor(samples->reader, absence);
            return TRUE;
        }
    }
    return FALSE;
}

static void take_as_root(TksExplanation *explanation, const TksCause *cause)
{
    TksRoot *root = &explanation->root;

    root->kind = cause->is_estimate ? TKS_PATH_EVENT : TKS_PATH_INTERRUPT;
    root->name = tks_interner_add(explanation->labels, tks_text(cause->name));
    root->lane = cause->lane;
    root->event = cause->event;
    root->time = cause->time;
    root->usual = 0;
    root->longest = cause->longest;
    root->is_estimate = cause->is_estimate;
}

/* The first cause may be an estimate if the root says no more than that the thread ran. It must
 * account for half as much as any span that was measured. */
static gboolean may_lead(const TksExplanation *explanation, const TksCandidate *candidate,
                         GArray *candidates)
{
    if (!candidate->is_estimate)
        return TRUE;
    for (guint i = 0; i < candidates->len; i++) {
        const TksCandidate *other = &g_array_index(candidates, TksCandidate, i);

        if (!other->is_estimate && other->time / 2 > candidate->time)
            return FALSE;
    }
    return explanation->has_root && tks_root_only_ran(&explanation->root, explanation->path);
}

static void add_cause(TksExplanation *explanation, TksCause cause, TksLength *unclaimed)
{
    cause.time = MIN(cause.time, *unclaimed);
    *unclaimed -= cause.time;
    g_array_append_val(explanation->causes, cause);
}

/* What came between a lost end and the next start only filled the pause. */
static gboolean is_possible(const TksExplanation *explanation, const TksCandidate *candidate,
                            TksLength unclaimed)
{
    if (candidate->evidence == TKS_EVIDENCE_ONLY_HERE || candidate->time / 2 >= unclaimed ||
        explanation->causes->len == MAX_CAUSES)
        return FALSE;
    return !explanation->has_root || explanation->root.kind != TKS_PATH_LOST_END ||
           candidate->occurrence->first > explanation->root.longest.to;
}

GArray *tks_explanation_find_causes(TksExplanation *explanation, const TksSamples *samples,
                                    const TksRoot *further)
{
    const TksRoot *root = &explanation->root;
    gboolean is_further = explanation->has_root && root->kind > TKS_PATH_UNKNOWN;
    TksLength unclaimed = tks_anatomy_length(&explanation->chosen);
    TksFactor factor = {0};
    GArray *candidates =
        samples->usual->len == 0
            ? g_array_new(FALSE, FALSE, sizeof(TksCandidate))
            : tks_find_candidates(samples,
                                  find_root_factor(explanation, samples, &factor) ? &factor : NULL);

    if (is_further)
        add_cause(explanation, make_further_start(samples, further), &unclaimed);
    for (guint i = 0; i < candidates->len; i++) {
        TksCandidate *candidate = &g_array_index(candidates, TksCandidate, i);
        gboolean leads =
            explanation->causes->len == 0 && may_lead(explanation, candidate, candidates);

        if (candidate->evidence == TKS_EVIDENCE_IS_ROOT && factor.kind == TKS_CAUSE_EVENT)
            candidate->time = root->time - root->usual;
        if ((candidate->is_estimate && !leads) || !is_possible(explanation, candidate, unclaimed))
            continue;
        add_cause(explanation, make_cause(samples, candidate), &unclaimed);
        if (leads && (candidate->is_estimate || candidate->held_up) && explanation->has_root &&
            tks_root_only_ran(root, explanation->path))
            take_as_root(explanation, &g_array_index(explanation->causes, TksCause, 0));
    }
    if (!is_further && further->time > 0 && further->time <= unclaimed &&
        explanation->causes->len < MAX_CAUSES)
        add_cause(explanation, make_further_start(samples, further), &unclaimed);
    return candidates;
}
