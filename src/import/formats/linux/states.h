/* Thread states, from the scheduler's switches and wake-ups in time order. */
#pragma once

#include "import/formats/linux/spans.h"

/* How a thread left its CPU. */
typedef enum {
    TKS_LEAVE_RUNNABLE,
    TKS_LEAVE_BLOCKED,
    TKS_LEAVE_SLEEPING,
    TKS_LEAVE_DEAD,
} TksLeave;

/* From the letters that the kernel prints, such as "R+" or "D|K". */
TksLeave tks_leave_from_letters(TksText letters);

/* By bit, from the lowest, where the trace does not name them. */
#define TKS_USUAL_STATE_LETTERS "SDTtXZPI"

/* From a numeric prev_state. `letters` has one for each bit of the catalog's task_state_mask. */
TksLeave tks_leave_from_bits(const TksCatalog *catalog, guint64 state, const char *letters);

typedef struct TksStates TksStates;

TksStates *tks_states_new(TksSpans *spans);
void tks_states_free(TksStates *states);

/* `previous` and `next` are lanes. */
void tks_states_switch(TksStates *states, const TksMoment *at, guint32 previous, TksLeave leave,
                       guint32 next);
void tks_states_wake(TksStates *states, const TksMoment *at, guint32 woken);

/* Adds the states that last to the end. */
void tks_states_finish(TksStates *states);
