/* One pair in two recordings. Results are read-only; any thread may use them. docs/compare.md
 * gives the method. */
#pragma once

#include "model/budgets/check.h"

#define TKS_DEFAULT_THRESHOLD 0.02

typedef enum {
    TKS_VERDICT_TOO_FEW,
    TKS_VERDICT_SAME,
    TKS_VERDICT_FASTER,
    TKS_VERDICT_SLOWER,
} TksVerdict;

typedef enum {
    TKS_COMPARED_P50,
    TKS_COMPARED_MEAN,
    TKS_COMPARED_P90,
    TKS_COMPARED_P95,
    TKS_COMPARED_P99,
    TKS_COMPARED_MAX,
    TKS_N_COMPARED,
} TksCompared;

/* In the ticks of the new recording; NAN where there is no value. */
typedef struct {
    const char *key; /* static and untranslated: "p50" */
    double base;
    double newer;
    double low; /* the 95% confidence interval of new - base */
    double high;
} TksDifference;

typedef struct {
    TksLatency *base;
    TksLatency *newer;
    double scale;   /* multiplies the base's lengths into the new recording's ticks */
    TksClock clock; /* for showing those ticks */
    TksDifference differences[TKS_N_COMPARED];
    TksVerdict verdict;
    double p_value;           /* of the test that decided; NAN with too few */
    char *sentence;           /* the reason for the verdict */
    char *caveat;             /* nullable: the two sides were not measured alike, or lost records */
    TksStanding standings[2]; /* of the base's budget and the new run's */
} TksComparison;

/* `threshold` is the smallest change that matters, as a fraction. Fails where one side is in
 * seconds and the other in cycles of an unknown rate. */
TksComparison *tks_comparison_new(TksLatency *base, TksLatency *newer, double threshold,
                                  const TksJob *job, GError **error);
void tks_comparison_free(TksComparison *comparison);

/* "2%" or "2". */
gboolean tks_threshold_parse(const char *text, double *threshold, GError **error);

const char *tks_verdict_key(TksVerdict verdict);   /* stable: "too_few" */
const char *tks_verdict_label(TksVerdict verdict); /* translated */

/* "0 → 5"; NULL unless both sides have a deadline. */
char *tks_comparison_format_misses(const TksComparison *comparison);

/* "holds → fails"; NULL if neither side's budget was tested. */
char *tks_comparison_format_budget(const TksComparison *comparison);

static inline gboolean tks_comparison_has_deadlines(const TksComparison *comparison)
{
    return comparison->base->plan->extras.has_deadline &&
           comparison->newer->plan->extras.has_deadline;
}

/* "+10.2%", or a dash. */
char *tks_difference_format_change(const TksDifference *difference);

/* "+8.1% to +12.0%", or a dash. */
char *tks_difference_format_interval(const TksDifference *difference);

/* Two recordings, pair by pair. */
typedef struct {
    GPtrArray *pairs;        /* TksComparison */
    GPtrArray *only_in_base; /* the names of pairs whose events the other side lacks */
    GPtrArray *only_in_new;
    double threshold;
} TksComparisons;

typedef struct {
    TksRecording *recording;
    TksRange range;
} TksSide;

/* `request` is as for tks_pairs_resolve(). A pair that only one side defines or suggests is tried
 * on both. */
TksComparisons *tks_comparisons_new(TksSide base, TksSide newer, const TksPairRequest *request,
                                    double threshold, const TksJob *job, GError **error);
void tks_comparisons_free(TksComparisons *comparisons);

/* A table for a pull request. */
char *tks_comparisons_to_markdown(const TksComparisons *comparisons);

/* One sentence that states the test and the threshold. */
char *tks_comparisons_describe_method(const TksComparisons *comparisons);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksComparison, tks_comparison_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksComparisons, tks_comparisons_free)
