/* Weighs what occurs in the chosen interval against the samples. */
#pragma once

#include "model/explain/samples.h"

/* Stronger evidence comes first. */
typedef enum {
    TKS_EVIDENCE_IS_ROOT,
    TKS_EVIDENCE_TOOK_MOST,  /* it is measured to have taken most of the excess */
    TKS_EVIDENCE_GOES_ALONG, /* it occurs in the slow intervals beyond what chance allows */
    TKS_EVIDENCE_TOOK_SOME,
    TKS_EVIDENCE_ONLY_HERE, /* no cause: no usual interval holds it, but that may be chance */
    TKS_EVIDENCE_NONE,
} TksEvidence;

typedef struct {
    const TksOccurrence *occurrence; /* in the chosen interval */
    TksEvidence evidence;
    double chance; /* that it would be as common among the slow intervals if it were harmless */
    TksLength time;
    gboolean is_estimate;
    gboolean is_burst;
    gboolean held_up;
    guint in_slow;
    guint in_usual;
    guint longer_in_slow; /* how many slow intervals it takes longer in than usual */
    guint64 most_usual_count;
    double usual_count; /* means over the usual intervals */
    double usual_time;
} TksCandidate;

/* A TksCandidate for all that has any evidence, likeliest first. There must be a usual interval.
 * `root` is nullable: what holds the measured root. */
GArray *tks_find_candidates(const TksSamples *samples, const TksFactor *root);
