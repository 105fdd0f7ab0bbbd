#include "model/budgets/check.h"

#include "base/error.h"

#include <math.h>

const char *tks_standing_label(TksStanding standing)
{
    return standing == TKS_STANDING_HOLDS   ? _("holds")
           : standing == TKS_STANDING_FAILS ? _("fails")
                                            : "–";
}

static void clear_finding(gpointer data)
{
    TksFinding *finding = data;

    g_free(finding->name);
    g_free(finding->sentence);
}

static TksCheck *begin_check(const char *name)
{
    TksCheck *check = g_new0(TksCheck, 1);

    check->name = g_strdup(name);
    check->findings = g_array_new(FALSE, FALSE, sizeof(TksFinding));
    g_array_set_clear_func(check->findings, clear_finding);
    return check;
}

void tks_check_free(TksCheck *check)
{
    g_clear_pointer(&check->latency, tks_latency_unref);
    g_array_unref(check->findings);
    g_free(check->counts);
    g_free(check->coverage);
    g_free(check->name);
    g_free(check);
}

/* Takes the sentence. */
static void add_finding(TksCheck *check, const char *name, TksStanding standing, long double value,
                        long double limit, char *sentence)
{
    TksFinding finding = {g_strdup(name), standing, value, limit, tks_text_printable(sentence)};

    g_array_append_val(check->findings, finding);
    check->standing = MAX(check->standing, standing);
    g_free(sentence);
}

static void add_failure(TksCheck *check, const char *name, char *sentence)
{
    add_finding(check, name, TKS_STANDING_FAILS, NAN, NAN, sentence);
}

static char *describe_counts(const TksTally *tally)
{
    guint64 matched = tally->outcomes[TKS_OUTCOME_MATCHED];
    guint64 starts = tally->outcomes[TKS_OUTCOME_UNMATCHED_START];
    g_autofree char *matched_text = tks_format_count(matched);
    g_autofree char *starts_text = tks_format_count(starts);
    GString *text = g_string_new(NULL);

    g_string_printf(text, ngettext("%s interval", "%s intervals", matched), matched_text);
    g_string_append_printf(text, ngettext(", %s unmatched start", ", %s unmatched starts", starts),
                           starts_text);
    return g_string_free(text, FALSE);
}

static char *describe_result(const TksBudget *budget, const TksClock *clock, long double value,
                             long double limit)
{
    TksClock in_ticks = {.kind = clock->kind};
    g_autofree char *value_text = tks_budget_format(budget, clock, value);
    g_autofree char *limit_text = tks_budget_format(budget, clock, limit);
    gboolean holds = tks_budget_allows(budget, value, limit);

    /* A failure must not read "40.36 µs, over 40.36 µs". */
    if (!holds && value != limit && tks_clock_is_known(clock) &&
        g_str_equal(value_text, limit_text))
        return describe_result(budget, &in_ticks, value, limit);
    return g_strdup_printf(holds           ? _("%s is %s; the limit is %s.")
                           : value > limit ? _("%s is %s, over the limit of %s.")
                           : value < limit ? _("%s is %s, under the limit of %s.")
                                           : _("%s is %s, and may not reach %s."),
                           budget->key, value_text, limit_text);
}

/* NAN if the baseline lacks the figure. */
static gboolean find_limit(const TksBudget *budget, const TksClock *clock,
                           const TksLatency *baseline, long double *limit, GError **error)
{
    long double ratio = 1;
    TksFigure figure;

    *limit = budget->amount;
    if (!budget->needs_baseline)
        return TRUE;
    if (!tks_budget_measure(budget, baseline, &figure, error) ||
        ((budget->kind == TKS_FIGURE_TICKS || budget->kind == TKS_FIGURE_REAL_TICKS) &&
         !tks_clocks_ratio(&baseline->plan->recording->clock, clock, &ratio, error)))
        return FALSE;
    /* A margin widens the limit of a negative figure too. */
    *limit += ratio * (figure.real + fabsl(figure.real) * (budget->factor - 1));
    if (figure.is_missing || baseline->statistics.count == 0)
        *limit = NAN;
    return TRUE;
}

static void test_open_start(TksCheck *check, const TksBudget *budget, long double limit)
{
    const TksRecording *recording = check->latency->plan->recording;
    const TksTally *tally = &check->latency->statistics.tally;
    TksLength open_for = tks_time_distance(tally->first_still_open, recording->catalog->end);
    g_autofree char *start = tks_format_time(&recording->clock, tally->first_still_open);
    g_autofree char *length = tks_format_length(&recording->clock, open_for);

    if (tally->still_open == 0 || open_for < limit || tks_budget_allows(budget, open_for, limit))
        return;
    add_finding(check, "still-open", TKS_STANDING_FAILS, open_for, limit,
                g_strdup_printf(_("The start at %s was still open when the recording ended, %s "
                                  "later, which breaks “%s”."),
                                start, length, budget->text));
}

static gboolean test_budget(TksCheck *check, const TksBudget *budget, const TksLatency *baseline,
                            GError **error)
{
    const TksClock *clock = &check->latency->plan->recording->clock;
    long double limit;
    TksFigure figure;

    if (budget->needs_baseline && !baseline) {
        add_finding(check, budget->text, TKS_STANDING_UNTESTED, NAN, NAN,
                    g_strdup(_("There is no baseline to test it against.")));
        return TRUE;
    }
    if (!tks_budget_measure(budget, check->latency, &figure, error) ||
        !find_limit(budget, clock, baseline, &limit, error))
        return FALSE;
    if (figure.is_missing || isnan(limit))
        add_failure(check, budget->text,
                    g_strdup_printf(figure.is_missing ? _("%s has no value.")
                                                      : _("%s has no value in the baseline."),
                                    budget->key));
    else
        add_finding(check, budget->text,
                    tks_budget_allows(budget, figure.real, limit) ? TKS_STANDING_HOLDS
                                                                  : TKS_STANDING_FAILS,
                    figure.real, limit, describe_result(budget, clock, figure.real, limit));
    if (g_str_equal(budget->key, "max") && !budget->allows_more && !isnan(limit))
        test_open_start(check, budget, limit);
    return TRUE;
}

static gboolean has_budget(GArray *budgets, const char *key)
{
    for (guint i = 0; i < budgets->len; i++)
        if (g_str_equal(g_array_index(budgets, TksBudget, i).key, key))
            return TRUE;
    return FALSE;
}

static void fail_for_losses(TksCheck *check, guint64 lost)
{
    g_autofree char *count = tks_format_count(lost);

    add_finding(
        check, "lost", TKS_STANDING_FAILS, lost, 0,
        g_strdup_printf(ngettext("At least %s record was lost or damaged, so a slow interval may "
                                 "be missing. Allow that with a budget for lost.",
                                 "At least %s records were lost or damaged, so slow intervals may "
                                 "be missing. Allow that with a budget for lost.",
                                 lost),
                        count));
}

static char *describe_coverage(TksRange covered, const TksClock *clock)
{
    g_autofree char *from = tks_format_time(clock, covered.from);
    g_autofree char *to = tks_format_time(clock, covered.to);

    return g_strdup_printf(_("This covers the time from %s to %s."), from, to);
}

/* Figures that keep to a budget prove nothing if they miss what happened. */
static void test_measurement(TksCheck *check, GArray *budgets)
{
    const TksStatistics *statistics = &check->latency->statistics;
    const char *gaps = check->latency->remarks[TKS_REMARK_GAPS];

    if (statistics->count == 0)
        add_failure(check, "no-intervals", g_strdup(_("No interval was measured.")));
    else if (statistics->max == 0)
        add_failure(check, "zero-length",
                    g_strdup(_("Every interval has length 0. The counter may be stopped, or the "
                               "overhead too large.")));
    if (has_budget(budgets, "across_gaps"))
        return;
    if (gaps)
        add_failure(check, "across-gaps",
                    g_strdup_printf(_("%s Allow that with a budget for across_gaps."), gaps));
    if (statistics->lost > 0 && !has_budget(budgets, "lost"))
        fail_for_losses(check, statistics->lost);
}

TksCheck *tks_check_new(TksLatency *latency, const TksLatency *baseline, GError **error)
{
    const TksPairPlan *plan = latency->plan;
    g_autoptr(GArray) budgets = tks_budgets_parse(plan->recording, plan->rule, error);
    g_autoptr(TksCheck) check = begin_check(plan->rule->name);

    if (!budgets)
        return NULL;
    check->latency = tks_latency_ref(latency);
    check->counts = describe_counts(&latency->statistics.tally);
    check->covered = tks_losses_covered(plan->losses, latency->range);
    check->coverage = describe_coverage(check->covered, &plan->recording->clock);
    if (budgets->len > 0)
        test_measurement(check, budgets);
    for (guint i = 0; i < budgets->len; i++)
        if (!test_budget(check, &g_array_index(budgets, TksBudget, i), baseline, error))
            return NULL;
    return g_steal_pointer(&check);
}

typedef struct {
    TksRecording *recording;
    TksRecording *baseline;
    TksRange range;
    const TksJob *job;
    GPtrArray *checks;
} Checking;

/* What never occurs fails the pair; any other error is passed on. Takes `cause`. */
static gboolean fail_absent(Checking *checking, const char *name, GError *cause, GError **error)
{
    TksCheck *check;

    if (!g_error_matches(cause, TKS_ERROR, TKS_ERROR_NO_MATCH)) {
        g_propagate_error(error, cause);
        return FALSE;
    }
    check = begin_check(name);
    check->counts = g_strdup(_("not measured"));
    add_failure(check, "no-intervals", g_strdup(cause->message));
    g_ptr_array_add(checking->checks, check);
    g_error_free(cause);
    return TRUE;
}

static TksLatency *measure(const Checking *checking, TksRecording *recording,
                           const TksPairRule *rule, GError **error)
{
    g_autoptr(TksIntervals) intervals = tks_intervals_new(recording, rule, checking->job, error);
    TksRange range = recording == checking->recording ? checking->range : TKS_RANGE_ALL;

    return intervals ? tks_latency_measure(intervals, range, checking->job, error) : NULL;
}

static gboolean check_rule(Checking *checking, const TksPairRule *rule, GError **error)
{
    g_autoptr(GArray) budgets = tks_budgets_parse(checking->recording, rule, error);
    g_autoptr(TksLatency) latency = NULL;
    g_autoptr(TksLatency) baseline = NULL;
    const char *relative = NULL;
    GError *cause = NULL;
    TksCheck *check;

    if (!budgets || budgets->len == 0)
        return budgets != NULL;
    for (guint i = 0; i < budgets->len; i++)
        if (g_array_index(budgets, TksBudget, i).needs_baseline)
            relative = g_array_index(budgets, TksBudget, i).text;
    if (relative && !checking->baseline)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The budget “%s” needs another recording. Name it with --baseline."),
                        relative);
    if (!(latency = measure(checking, checking->recording, rule, &cause)))
        return fail_absent(checking, rule->name, cause, error);
    if (relative && !(baseline = measure(checking, checking->baseline, rule, &cause))) {
        g_prefix_error(&cause, _("In the baseline: "));
        return fail_absent(checking, rule->name, cause, error);
    }
    if ((check = tks_check_new(latency, baseline, error)))
        g_ptr_array_add(checking->checks, check);
    return check != NULL;
}

static gboolean check_rules(Checking *checking, GPtrArray *rules, GError **error)
{
    for (guint i = 0; i < rules->len; i++) {
        const TksPairRule *rule = rules->pdata[i];

        if (!check_rule(checking, rule, error)) {
            g_prefix_error(error, _("Pair “%s”: "), rule->name);
            return FALSE;
        }
    }
    return TRUE;
}

/* One by one, since a pair that starts from a suggestion is unresolved if its events are absent. */
static gboolean check_defined(Checking *checking, const TksPairRule *options, GError **error)
{
    GPtrArray *defined = checking->recording->setup->pairs;

    for (guint i = 0; i < defined->len; i++) {
        const TksPairRule *rule = defined->pdata[i];
        TksPairRequest request = {options, .pairs = (const char *const[]){rule->name, NULL}};
        GError *cause = NULL;
        g_autoptr(GPtrArray) rules =
            tks_pairs_resolve(checking->recording, &request, checking->job, &cause);

        if (!rules && !rule->budget && g_error_matches(cause, TKS_ERROR, TKS_ERROR_NO_MATCH))
            g_clear_error(&cause);
        else if (!(rules ? check_rules(checking, rules, error)
                         : fail_absent(checking, rule->name, cause, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_requested(Checking *checking, const TksPairRequest *request, GError **error)
{
    g_autoptr(GPtrArray) rules = NULL;

    if (checking->recording->setup->pairs->len > 0 && !(request->pairs && *request->pairs) &&
        !(request->spans && *request->spans) &&
        !(request->options && tks_pair_rule_has_subject(request->options)))
        return check_defined(checking, request->options, error);
    rules = tks_pairs_resolve(checking->recording, request, checking->job, error);
    return rules && check_rules(checking, rules, error);
}

GPtrArray *tks_check_recording(TksRecording *recording, TksRecording *baseline,
                               const TksPairRequest *request, TksRange range, const TksJob *job,
                               GError **error)
{
    g_autoptr(GPtrArray) checks = g_ptr_array_new_with_free_func((GDestroyNotify)tks_check_free);
    Checking checking = {recording, baseline, range, job, checks};

    if (!check_requested(&checking, request ? request : &(TksPairRequest){0}, error))
        return NULL;
    if (checks->len > 0)
        return g_steal_pointer(&checks);
    g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                _("No pair has a budget. Add a line such as “budget = max <= 45us” to a pair in "
                  "the setup file, name that file with --setup, or give --budget."));
    return NULL;
}
