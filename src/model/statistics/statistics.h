/* A pair's figures for some of its intervals: exact, in ticks, and after overhead. */
#pragma once

#include "model/pairing/plan.h"
#include "model/statistics/distribution.h"
#include "model/statistics/tally.h"

/* With a count of 0, only the tally's counts mean anything. */
typedef struct {
    guint64 count;
    TksTally tally;
    TksLength max;
    TksLength p50;
    TksLength p90;
    TksLength p99;
    TksLength p99_9;
    TksLength percentiles[TKS_MAX_PERCENTILES]; /* those of the plan's extras */
    TksMoments all;
    TksMoments steady;      /* without the outliers, */
    TksLength steady_limit; /* which are the intervals longer than this */
    guint64 lost; /* records in the range, which may be of any group; the caller's to set */
} TksStatistics;

/* `lengths` are those of the tally's matched intervals. */
gboolean tks_statistics_compute(TksStatistics *statistics, const TksTally *tally,
                                const TksDistribution *lengths, const TksPairPlan *plan,
                                GError **error);

/* Nearest rank, from 1; `percentile` is in units of 1 / TKS_PERCENT. */
guint64 tks_percentile_rank(guint32 percentile, guint64 count);

typedef enum {
    TKS_FIGURE_COUNT,
    TKS_FIGURE_TICKS,      /* `whole`; it may be negative */
    TKS_FIGURE_REAL_TICKS, /* `real` */
    TKS_FIGURE_HERTZ,      /* `real` */
} TksFigureKind;

/* A statistic under its fixed name. */
typedef struct {
    char key[24];
    TksFigureKind kind;
    gboolean is_missing;
    TksWide whole;
    long double real; /* also set for the whole kinds */
} TksFigure;

/* Every TksFigure that the plan calls for, in the order in which they are shown. */
GArray *tks_statistics_figures(const TksStatistics *statistics, const TksPairPlan *plan);

/* NULL if there is none such. */
const TksFigure *tks_figures_find(GArray *figures, const char *key);
