/* What pairing makes of a start, or of an end that had none. */
#pragma once

#include "store/record.h"

typedef enum {
    TKS_OUTCOME_MATCHED,
    TKS_OUTCOME_UNMATCHED_START,
    TKS_OUTCOME_UNMATCHED_END,
    TKS_OUTCOME_ACROSS_GAP,
    TKS_OUTCOME_EXCLUDED, /* by a lane or a condition; it counts nowhere */
    TKS_N_OUTCOMES,
} TksOutcome;

enum {
    TKS_INTERVAL_RESTARTED = 1 << 0,  /* a further start was ignored during it */
    TKS_INTERVAL_CLAMPED = 1 << 1,    /* it was shorter than its overhead */
    TKS_INTERVAL_STILL_OPEN = 1 << 2, /* it was open when the recording ended */
};

typedef struct {
    TksTime start;
    TksTime end;      /* the start again, unless it is matched */
    TksLength length; /* after overhead */
    guint32 lane;
    guint32 start_lane;
    guint32 group; /* under --by; TKS_NONE if it is in none */
    guint16 cpu;   /* of the end record */
    guint8 outcome;
    guint8 flags;
} TksInterval;
