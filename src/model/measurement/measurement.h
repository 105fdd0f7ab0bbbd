/* Everything that the Latency tab shows for one scope. It is worked out on a worker. */
#pragma once

#include "model/budgets/check.h"
#include "model/latency/groups.h"
#include "model/latency/pair-set.h"

typedef struct {
    const TksPair *pair;
    TksLatency *latency; /* these three are NULL for a pair with a problem */
    TksCheck *check;     /* also without a budget that can be read */
    GArray *groups;      /* TksGroup; also unless they were asked for */
    char *budget_problem;
} TksMeasuredPair;

typedef struct {
    /* Asked for, and owned. */
    GPtrArray *pairs;
    TksRange scope;
    GStrv expanded; /* names of the pairs whose groups are wanted */
    char *chosen_name;
    char *group_name; /* nullable: a group of the chosen pair */

    GArray *measured;              /* TksMeasuredPair, as `pairs` */
    const TksMeasuredPair *chosen; /* these four are nullable */
    const TksGroup *group;
    TksLatency *latency; /* of the group, else of the pair */
    GArray *worst;       /* TksInterval */
} TksMeasurement;

/* The parts of a TksWork. */
gboolean tks_measurement_run(gpointer data, const TksJob *job, GError **error);
void tks_measurement_clear(gpointer data);
