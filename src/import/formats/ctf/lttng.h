/* The threads of LTTng's events. The kernel's and user space's share their lanes. */
#pragma once

#include "import/formats/ctf/events.h"
#include "import/trackers/trackers.h"

typedef struct {
    TksTrackers *trackers;
    /* Fields. A context has the longer name where the payload has one of its own. */
    guint32 tid, pid, vtid, vpid, context_tid, context_pid, context_vtid, context_vpid;
    guint32 procname, name, prev_pid, child_tid, child_pid;
} TksLttng;

void tks_lttng_init(TksLttng *lttng, TksTrackers *trackers);

/* Also takes the names and processes that the event tells. TKS_NONE if its thread is unknown. */
guint32 tks_lttng_find_lane(const TksLttng *lttng, const TksCtfEvent *event);
