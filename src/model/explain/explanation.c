#include "base/error.h"
#include "model/explain/wording.h"

enum {
    MAX_CAUSES = 6,
    MAX_RANK = 10000,
    TYPICAL_SHARE = 16, /* of the usual sample, the longest sixteenth stands for the median */
};

static void clear_cause(gpointer data)
{
    TksCause *cause = data;

    g_array_unref(cause->stretches);
    g_free(cause->name);
    g_free(cause->label);
    g_free(cause->sentence);
    g_free(cause->evidence);
}

void tks_explanation_free(TksExplanation *explanation)
{
    tks_latency_unref(explanation->latency);
    tks_interner_free(explanation->labels);
    g_clear_pointer(&explanation->chosen.steps, g_array_unref);
    g_clear_pointer(&explanation->usual.steps, g_array_unref);
    g_array_unref(explanation->causes);
    g_free(explanation->question);
    g_free(explanation->answer);
    g_strfreev(explanation->remarks);
    g_free(explanation);
}

static TksStep *step_at(GArray *steps, guint index)
{
    return &g_array_index(steps, TksStep, index);
}

static guint32 key_of_end(guint32 event, guint32 label)
{
    return label == TKS_NONE ? event << 1 : label << 1 | 1;
}

static guint64 key_of_step(const TksStep *step)
{
    return (guint64)key_of_end(step->from, step->from_label) << 32 |
           key_of_end(step->to, step->to_label);
}

/* The lengths of one step in the typical intervals. */
typedef struct {
    GArray *lengths;
    guint holders;
    guint last_holder;
} StepTally;

static void clear_tally(gpointer tally)
{
    g_array_unref(((StepTally *)tally)->lengths);
}

static void set_usual_steps(GArray *steps, TksReading *const *typical, guint n_typical)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(StepTally));
    g_auto(TksIntMap) tally_of = {0};

    g_array_set_clear_func(tallies, clear_tally);
    for (guint i = 0; i < n_typical; i++) {
        GArray *others = typical[i]->anatomy.steps;

        for (guint j = 0; j < others->len; j++) {
            guint64 key = key_of_step(step_at(others, j));
            TksLength length = tks_stretch_length(step_at(others, j)->stretch);
            StepTally *tally;

            if (tks_int_map_get(&tally_of, key) == TKS_NONE) {
                StepTally first = {g_array_new(FALSE, FALSE, sizeof(TksLength)), 1, i};

                tks_int_map_set(&tally_of, key, tallies->len);
                g_array_append_val(tallies, first);
            }
            tally = &g_array_index(tallies, StepTally, tks_int_map_get(&tally_of, key));
            tally->holders += tally->last_holder != i;
            tally->last_holder = i;
            g_array_append_val(tally->lengths, length);
        }
    }
    for (guint i = 0; i < steps->len; i++) {
        TksStep *step = step_at(steps, i);
        guint32 index = tks_int_map_get(&tally_of, key_of_step(step));
        StepTally *tally = index == TKS_NONE ? NULL : &g_array_index(tallies, StepTally, index);

        if (!tally || 2 * tally->holders < n_typical)
            continue;
        step->has_usual = TRUE;
        step->usual = tks_lengths_median(tally->lengths);
        /* A step that repeats finds its median here again. */
        g_array_index(tally->lengths, TksLength, 0) = step->usual;
        g_array_set_size(tally->lengths, 1);
    }
}

static void set_anatomies(TksExplanation *explanation, const TksSamples *samples)
{
    TksReading *const *usual = (TksReading *const *)samples->usual->pdata;

    explanation->chosen = samples->chosen->anatomy;
    g_array_ref(explanation->chosen.steps);
    if (samples->usual->len == 0)
        return;
    set_usual_steps(explanation->chosen.steps, usual, MAX(samples->usual->len / TYPICAL_SHARE, 1));
    explanation->usual = usual[0]->anatomy;
    g_array_ref(explanation->usual.steps);
}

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

typedef struct {
    const TksInterval *interval;
    TksTime last_start;
} Restart;

static gboolean find_same_end(const TksInterval *entries, gsize n, gpointer data)
{
    Restart *restart = data;

    for (gsize i = 0; i < n; i++)
        if (entries[i].outcome == TKS_OUTCOME_MATCHED && entries[i].end == restart->interval->end &&
            entries[i].lane == restart->interval->lane)
            restart->last_start = entries[i].start;
    return TRUE;
}

static guint count_restarted(GPtrArray *readings)
{
    guint count = 0;

    for (guint i = 0; i < readings->len; i++)
        count += (((const TksReading *)readings->pdata[i])->anatomy.interval.flags &
                  TKS_INTERVAL_RESTARTED) != 0;
    return count;
}

/* An attempt that never reached the usual last checkpoint was given up, and lost no end. */
static gboolean was_retried(const TksExplanation *explanation, TksTime last_start)
{
    GArray *usual = explanation->usual.steps;
    GArray *steps = explanation->chosen.steps;
    const TksStep *last = step_at(steps, steps->len - 1);
    guint32 final = usual ? step_at(usual, usual->len - 1)->from : TKS_NONE;

    for (guint i = 0; i < steps->len; i++)
        if (step_at(steps, i)->to == final && step_at(steps, i)->stretch.to < last_start)
            return FALSE;
    return final != TKS_NONE && last->from == final;
}

static gboolean add_further_start(TksExplanation *explanation, const TksSamples *samples,
                                  const TksJob *job, GError **error)
{
    const TksInterval *interval = &explanation->chosen.interval;
    Restart restart = {interval, interval->start};
    TksIntervals *other =
        tks_intervals_with_match_last(explanation->latency->intervals, job, error);
    TksCause cause = {.event = TKS_NONE, .count = 1};

    if (!other ||
        !tks_intervals_foreach(other, (TksRange){interval->start, (TksWide)interval->end + 1},
                               find_same_end, &restart, job, error))
        return FALSE;
    cause.time = tks_time_distance(interval->start, restart.last_start);
    if (cause.time <= tks_samples_excess(samples, samples->chosen) / 8 ||
        tks_samples_excess(samples, samples->chosen) == 0)
        return TRUE;
    cause.kind =
        was_retried(explanation, restart.last_start) ? TKS_CAUSE_RESTART : TKS_CAUSE_LOST_END;
    cause.name = g_strdup(cause.kind == TKS_CAUSE_RESTART ? _("restart") : _("lost end"));
    cause.in_slow = count_restarted(samples->slow);
    cause.in_usual = count_restarted(samples->usual);
    cause.usual_count = (double)cause.in_usual / MAX(samples->usual->len, 1);
    cause.stretches = g_array_new(FALSE, FALSE, sizeof(TksStretch));
    add_stretch(&cause, (TksStretch){interval->start, restart.last_start}, interval->lane);
    g_array_append_val(explanation->causes, cause);
    return TRUE;
}

/* What came between a lost end and the next start only filled the pause. */
static gboolean is_after_lost_end(const TksExplanation *explanation, const TksCandidate *candidate)
{
    const TksCause *first = (const TksCause *)(gconstpointer)explanation->causes->data;

    return explanation->causes->len > 0 && first->kind == TKS_CAUSE_LOST_END &&
           candidate->occurrence->first <= first->longest.to;
}

static void add_causes(TksExplanation *explanation, const TksSamples *samples, GArray *candidates)
{
    for (guint i = 0; i < candidates->len && explanation->causes->len < MAX_CAUSES; i++) {
        const TksCandidate *candidate = &g_array_index(candidates, TksCandidate, i);
        TksCause cause;

        if (candidate->evidence == TKS_EVIDENCE_ONLY_HERE ||
            is_after_lost_end(explanation, candidate))
            continue;
        cause = make_cause(samples, candidate);
        g_array_append_val(explanation->causes, cause);
    }
    /* A further start that took less than the next cause is not the likeliest. */
    if (explanation->causes->len > 1) {
        TksCause *causes = (TksCause *)(gpointer)explanation->causes->data;
        TksCause first = causes[0];

        if (first.kind <= TKS_CAUSE_RESTART && !causes[1].is_estimate &&
            first.time < causes[1].time) {
            causes[0] = causes[1];
            causes[1] = first;
        }
    }
}

TksExplanation *tks_explanation_new(TksLatency *latency, const TksInterval *interval,
                                    const TksClock *clock, const TksJob *job, GError **error)
{
    g_autoptr(TksExplanation) explanation = g_new0(TksExplanation, 1);
    g_autoptr(TksSamples) samples = NULL;
    g_autoptr(GArray) candidates = NULL;
    guint64 no_longer;

    explanation->latency = tks_latency_ref(latency);
    explanation->labels = tks_interner_new();
    explanation->causes = g_array_new(FALSE, FALSE, sizeof(TksCause));
    g_array_set_clear_func(explanation->causes, clear_cause);
    if (!tks_distribution_count_up_to(latency->lengths, interval->length, &no_longer, error))
        return NULL;
    explanation->rank = latency->statistics.count - no_longer + 1;
    if (!(samples = tks_samples_new(latency, interval, explanation->rank, explanation->labels, job,
                                    error)))
        return NULL;
    set_anatomies(explanation, samples);
    explanation->has_parts =
        tks_interval_reader_has_parts(samples->reader) && samples->chosen->read_to == interval->end;
    explanation->n_slow = samples->slow->len;
    explanation->n_usual = samples->usual->len;
    explanation->silence = samples->chosen->silence;
    explanation->silent_cpu = samples->chosen->cpu;
    if (interval->flags & TKS_INTERVAL_RESTARTED &&
        !add_further_start(explanation, samples, job, error))
        return NULL;
    if (samples->usual->len > 0) {
        candidates = tks_find_candidates(samples);
        add_causes(explanation, samples, candidates);
    }
    if (!clock)
        clock = &latency->plan->recording->clock;
    for (guint i = 0; i < explanation->causes->len; i++)
        tks_cause_put_in_words(&g_array_index(explanation->causes, TksCause, i), explanation,
                               clock);
    tks_explanation_put_in_words(explanation, samples, candidates, clock);
    return g_steal_pointer(&explanation);
}

TksExplanation *tks_explanation_new_for_rank(TksLatency *latency, guint64 rank,
                                             const TksClock *clock, const TksJob *job,
                                             GError **error)
{
    guint64 last = MIN(latency->statistics.count, MAX_RANK);
    g_autofree char *name = tks_text_excerpt(tks_text(latency->plan->rule->name));
    g_autofree char *last_text = tks_format_count(last);
    g_autoptr(GArray) worst = NULL;

    if (last == 0)
        g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                    _("The pair “%s” has no interval to explain."), name);
    else if (rank == 0 || rank > last)
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("For the pair “%s”, the rank is from 1 to %s."), name, last_text);
    else
        worst = tks_intervals_worst(latency->intervals, latency->range, (guint)rank, error);
    return worst ? tks_explanation_new(latency, &g_array_index(worst, TksInterval, rank - 1), clock,
                                       job, error)
                 : NULL;
}
