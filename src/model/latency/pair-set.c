#include "model/latency/pair-set.h"

#include "base/error.h"
#include "model/pairing/pairs.h"
#include "store/growing/snapshot.h"

#include <gio/gio.h>

enum {
    WORTH_A_THREAD = 1 << 16 /* records */
};

static void free_pair(gpointer data)
{
    TksPair *pair = data;

    tks_pair_rule_free(pair->rule);
    g_free(pair->origin);
    g_clear_pointer(&pair->intervals, tks_intervals_unref);
    g_free(pair->problem);
    g_free(pair);
}

static TksPair *add_pair(GPtrArray *set, const TksPairRule *rule, const char *origin)
{
    TksPair *pair = g_new0(TksPair, 1);

    pair->rule = tks_pair_rule_copy(rule);
    pair->origin = g_strdup(origin);
    g_ptr_array_add(set, pair);
    return pair;
}

const TksPair *tks_pair_set_find(GPtrArray *set, const char *name)
{
    for (guint i = 0; set && i < set->len; i++)
        if (g_strcmp0(((TksPair *)set->pdata[i])->rule->name, name) == 0)
            return set->pdata[i];
    return NULL;
}

static gboolean is_reusable(const TksPair *old, const TksRecording *recording,
                            const TksPairRule *rule)
{
    const TksPairPlan *plan = old && old->intervals ? tks_intervals_plan(old->intervals) : NULL;

    return plan && plan->recording == recording && tks_pair_plan_has_rule(plan, rule);
}

gboolean tks_pair_set_still_fits(GPtrArray *set, const TksRecording *later)
{
    for (guint i = 0; set && i < set->len; i++) {
        const TksPair *pair = set->pdata[i];
        const TksRecording *earlier =
            pair->intervals ? tks_intervals_plan(pair->intervals)->recording : NULL;

        if (!earlier || !tks_profile_is_snapshot(earlier->profile) ||
            !tks_profile_is_snapshot(later->profile) ||
            earlier->catalog->streams->len != later->catalog->streams->len ||
            g_bit_storage(earlier->catalog->counts[TKS_LOG_SOURCE]) !=
                g_bit_storage(later->catalog->counts[TKS_LOG_SOURCE]))
            return FALSE;
    }
    return set && set->len > 0;
}

static gboolean is_of_suggestions(GPtrArray *set)
{
    return set && set->len > 0 && !((const TksPair *)set->pdata[0])->origin;
}

static char *describe_problem(const GError *problem)
{
    return g_strdup(g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                        ? _("Matching was cancelled. Reload (F5) to match this pair.")
                        : problem->message);
}

static void add_defined(GPtrArray *set, const TksRecording *configured, const TksPairRule *rule,
                        const TksJob *job)
{
    TksPairRequest request = {.pairs = (const char *const[]){rule->name, NULL}};
    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) rules = tks_pairs_resolve(configured, &request, job, &problem);

    if (!rules)
        add_pair(set, rule, rule->name)->problem = describe_problem(problem);
    for (guint i = 0; rules && i < rules->len; i++)
        add_pair(set, rules->pdata[i], rule->name);
}

/* Two threads take a set's pairs in turn. */
typedef struct {
    GPtrArray *set;
    TksRecording *recording;
    GPtrArray *earlier;
    const TksJob *job;
    gboolean stops_at_failure;
    GError **failures; /* by pair */
    gint n_taken;
} Matching;

static void match_the_rest(Matching *matching, const TksJob *job)
{
    GPtrArray *set = matching->set;

    for (guint i; (i = (guint)g_atomic_int_add(&matching->n_taken, 1)) < set->len;) {
        TksPair *pair = set->pdata[i];
        const TksPair *old = tks_pair_set_find(matching->earlier, pair->rule->name);
        TksJob part = tks_job_part(job, (double)i / set->len, (i + 1.0) / set->len);

        if (pair->problem)
            continue;
        pair->intervals =
            is_reusable(old, matching->recording, pair->rule)
                ? tks_intervals_ref(old->intervals)
                : tks_intervals_advance(old ? old->intervals : NULL, matching->recording,
                                        pair->rule, &part, &matching->failures[i]);
        if (matching->failures[i] && matching->stops_at_failure)
            g_atomic_int_set(&matching->n_taken, (gint)set->len);
    }
}

static gpointer match_silently(gpointer data)
{
    Matching *matching = data;

    match_the_rest(matching,
                   &(TksJob){.cancellable = matching->job ? matching->job->cancellable : NULL});
    return NULL;
}

static void free_failure(gpointer failure)
{
    if (failure)
        g_error_free(failure);
}

/* Returns a nullable GError for each pair. Those that have a problem already are left alone. */
static GPtrArray *match_all(GPtrArray *set, TksRecording *recording, GPtrArray *earlier,
                            gboolean stops_at_failure, const TksJob *job)
{
    GPtrArray *failures = g_ptr_array_new_with_free_func(free_failure);
    Matching matching = {set, recording, earlier, job, stops_at_failure, NULL, 0};
    GThread *helper = NULL;

    g_ptr_array_set_size(failures, (gint)set->len);
    matching.failures = (GError **)failures->pdata;
    if (set->len > 1 && recording->catalog->counts[TKS_LOG_SOURCE] >= WORTH_A_THREAD)
        helper = g_thread_try_new("tks-pairs", match_silently, &matching, NULL);
    match_the_rest(&matching, job);
    g_clear_pointer(&helper, g_thread_join);
    return failures;
}

GPtrArray *tks_pair_set_new(TksRecording *recording, const TksSetup *setup, GPtrArray *earlier,
                            char **left_out, const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) set = g_ptr_array_new_with_free_func(free_pair);
    g_autoptr(TksRecording) configured = tks_recording_with_setup(recording, setup, error);
    g_autoptr(GPtrArray) suggested = NULL;
    g_autoptr(GPtrArray) failures = NULL;
    TksPairRequest request = {.suggestions = TKS_SUGGESTIONS_SHOWN, .left_out = left_out};

    if (!configured)
        return NULL;
    if (setup->pairs->len == 0 && !left_out && is_of_suggestions(earlier) &&
        tks_pair_set_still_fits(earlier, recording))
        for (guint i = 0; i < earlier->len; i++)
            add_pair(set, ((const TksPair *)earlier->pdata[i])->rule, NULL);
    else if (setup->pairs->len == 0 &&
             !(suggested = tks_pairs_resolve(configured, &request, job, error)))
        return NULL;
    for (guint i = 0; suggested && i < suggested->len; i++)
        add_pair(set, suggested->pdata[i], NULL);
    for (guint i = 0; i < setup->pairs->len; i++)
        add_defined(set, configured, setup->pairs->pdata[i], job);
    failures = match_all(set, recording, earlier, FALSE, job);
    for (guint i = 0; i < set->len; i++)
        if (failures->pdata[i])
            ((TksPair *)set->pdata[i])->problem = describe_problem(failures->pdata[i]);
    return g_steal_pointer(&set);
}

GPtrArray *tks_pair_set_match(TksRecording *recording, GPtrArray *rules, const TksJob *job,
                              GError **error)
{
    g_autoptr(GPtrArray) set = g_ptr_array_new_with_free_func(free_pair);
    g_autoptr(GPtrArray) failures = NULL;

    for (guint i = 0; i < rules->len; i++)
        add_pair(set, rules->pdata[i], NULL);
    failures = match_all(set, recording, NULL, TRUE, job);
    for (guint i = 0; i < rules->len; i++) {
        if (!failures->pdata[i])
            continue;
        g_propagate_error(error, g_error_copy(failures->pdata[i]));
        if (rules->len > 1)
            g_prefix_error(error, _("Pair “%s”: "), ((const TksPairRule *)rules->pdata[i])->name);
        return NULL;
    }
    return g_steal_pointer(&set);
}

GPtrArray *tks_pair_set_advance(TksRecording *recording, GPtrArray *rules, GPtrArray *earlier,
                                const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) set = g_ptr_array_new_with_free_func(free_pair);

    for (guint i = 0; rules && i < rules->len; i++) {
        TksPair *pair = add_pair(set, rules->pdata[i], NULL);
        const TksPair *old = tks_pair_set_find(earlier, pair->rule->name);
        g_autoptr(GError) problem = NULL;

        pair->intervals = tks_intervals_advance(old ? old->intervals : NULL, recording, pair->rule,
                                                job, &problem);
        if (g_error_matches(problem, TKS_ERROR, TKS_ERROR_NO_MATCH) ||
            (pair->rule->from_wake_up && !recording->has_thread_states &&
             g_error_matches(problem, TKS_ERROR, TKS_ERROR_USAGE))) {
            pair->problem = g_strdup(problem->message);
        } else if (problem) {
            g_propagate_prefixed_error(error, g_steal_pointer(&problem), _("Pair “%s”: "),
                                       pair->rule->name);
            return NULL;
        }
    }
    return g_steal_pointer(&set);
}
