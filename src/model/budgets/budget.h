/* A pair's budgets, as in "max <= 1200; p99 <= 45us; mean <= baseline + 5%". */
#pragma once

#include "model/latency/latency.h"

typedef struct {
    char *text; /* as written, and printable */
    char key[24];
    guint32 percentile; /* not 0 if the statistic is one */
    TksFigureKind kind;
    gboolean allows_less;
    gboolean allows_equal;
    gboolean allows_more;
    gboolean needs_baseline;
    long double factor; /* the limit is the baseline's figure times this, */
    long double amount; /* plus this many ticks, hertz or occurrences */
} TksBudget;

/* A TksBudget for each item of the rule's `budget`. It is quick, and reads no records. */
GArray *tks_budgets_parse(const TksRecording *recording, const TksPairRule *rule, GError **error);

/* Whether it is a fixed upper limit on a length, which a plot can draw at `amount`. */
gboolean tks_budget_is_line(const TksBudget *budget);

gboolean tks_budget_allows(const TksBudget *budget, long double value, long double limit);

/* The statistic that the budget limits. */
gboolean tks_budget_measure(const TksBudget *budget, const TksLatency *latency, TksFigure *figure,
                            GError **error);

/* A value of that statistic, with its unit. */
char *tks_budget_format(const TksBudget *budget, const TksClock *clock, long double value);
