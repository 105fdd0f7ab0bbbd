/* Where an interval's thread was, from a kernel trace's thread states. */
#pragma once

#include "model/explain/claims.h"

typedef enum {
    TKS_PHASE_RUNNING,
    TKS_PHASE_RUNNABLE,
    TKS_PHASE_WAITING,
} TksPhaseKind;

typedef struct {
    TksStretch stretch;
    TksPhaseKind kind;
    guint32 event; /* of the state, or TKS_NONE */
    guint16 cpu;   /* that it runs on or waits for; may be TKS_NO_CPU */
} TksPhase;

/* TksPhase, in order and within the interval. Where no state is known, the thread runs, unless the
 * interval ends when it is switched in. */
GArray *tks_read_phases(const TksPairPlan *plan, const TksInterval *interval, const TksJob *job,
                        GError **error);
