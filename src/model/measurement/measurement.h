/* A set of pairs measured over one scope, as the `latency` command and the Latency tab show it. */
#pragma once

#include "model/budgets/check.h"
#include "model/counters/changes.h"
#include "model/latency/groups.h"
#include "model/latency/pair-set.h"
#include "model/latency/stages.h"

typedef struct {
    const TksPair *pair;
    TksLatency *latency; /* these three are NULL for a pair with a problem */
    TksCheck *check;     /* also without a budget that can be read */
    GArray *groups;      /* TksGroup; also unless they were asked for */
    char *budget_problem;
    TksStage stage;  /* its part in a chain */
    double relative; /* its p50 over the smallest; NAN if there is none */

    /* Only `in_full`, which also gives `groups` wherever the rule has a `by`. */
    GArray *lanes; /* TksGroup */
    TksCounterChanges *changes;
} TksMeasuredPair;

typedef struct {
    /* Asked for, and owned. */
    GPtrArray *pairs;
    TksRange scope;
    GStrv expanded;   /* names of the pairs whose groups are wanted */
    gboolean in_full; /* instead, split up every pair */
    char *chosen_name;
    char *group_name; /* nullable: a group of the chosen pair */

    GArray *measured;              /* TksMeasuredPair, as `pairs` */
    const TksMeasuredPair *chosen; /* these four are nullable */
    const TksGroup *group;
    TksLatency *latency; /* of the group, else of the pair */
    GArray *worst;       /* TksInterval */
} TksMeasurement;

/* Both take a TksMeasurement, so that they can be the parts of a TksWork. */
gboolean tks_measurement_run(gpointer data, const TksJob *job, GError **error);
void tks_measurement_clear(gpointer data);

/* Reorders `measured` by the median, fastest first. No pair may be chosen. */
void tks_measurement_rank(TksMeasurement *measurement);

static inline TksMeasuredPair *tks_measurement_pair(const TksMeasurement *measurement, guint index)
{
    return &g_array_index(measurement->measured, TksMeasuredPair, index);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksMeasurement, tks_measurement_clear)
