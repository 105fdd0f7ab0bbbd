/* The field prev_state of Linux's sched_switch: letters such as "R+" or "D|K", or a bit for each.
 */
#pragma once

#include "store/catalog.h"
#include "store/thread-state.h"

/* The bits that name a state since Linux 4.14, and their letters from the lowest bit. */
#define TKS_USUAL_STATE_MASK 0xff
#define TKS_USUAL_STATE_LETTERS "SDTtXZPI"

gboolean tks_task_state_is_runnable(const TksCatalog *catalog, const TksValue *state);

/* The state that the thread enters, which is TKS_THREAD_UNKNOWN if it has exited. `letters` has one
 * for each bit of the catalog's task_state_mask. */
TksThreadState tks_task_state_decode(const TksCatalog *catalog, const TksValue *state,
                                     const char *letters);
