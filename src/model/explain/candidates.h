/* Weighs what occurs in the chosen interval against the samples. */
#pragma once

#include "model/explain/samples.h"

/* Stronger grounds come first. */
typedef enum {
    TKS_GROUNDS_TOOK_MOST,  /* it is measured to have taken most of the excess */
    TKS_GROUNDS_GOES_ALONG, /* it occurs in the slow intervals beyond what chance allows */
    TKS_GROUNDS_TOOK_SOME,
    TKS_GROUNDS_ONLY_HERE, /* no cause: no usual interval holds it, but that may be chance */
    TKS_GROUNDS_NONE,
} TksGrounds;

typedef struct {
    const TksSighting *sighting; /* in the chosen interval */
    TksGrounds grounds;
    double chance; /* that it would be as common among the slow intervals if it were harmless */
    TksLength time;
    gboolean is_estimate;
    gboolean is_burst;
    gboolean held_up;
    guint in_slow;
    guint in_usual;
    double usual_count; /* means over the usual intervals */
    double usual_time;
} TksSuspect;

/* A TksSuspect for all that has any grounds, likeliest first. There must be a usual interval. */
GArray *tks_find_suspects(const TksSamples *samples);
