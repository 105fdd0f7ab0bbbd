/* A pair's figures split by lane, or as its --by says. This reads every interval in the range. */
#pragma once

#include "model/latency/latency.h"

#define TKS_MAX_GROUPS 200000

typedef struct {
    const char *name; /* lasts as long as the intervals */
    guint32 number;   /* the intervals' `lane` or `group` */
    TksStatistics statistics;
} TksGroup;

/* TksGroup for each lane with an interval or an unmatched record, in the order of the lanes. */
GArray *tks_latency_lanes(const TksLatency *latency, const TksJob *job, GError **error);

/* The same for each group, largest maximum first. Without --by, the groups are the
 * lanes. */
GArray *tks_latency_groups(const TksLatency *latency, const TksJob *job, GError **error);

/* A group's name for people, in which an address is in hex. */
char *tks_group_label(const char *name);
