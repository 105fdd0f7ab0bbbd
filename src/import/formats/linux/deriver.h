/* All that the readers of kernel traces share: lanes, and the records derived from the kernel's. */
#pragma once

#include "import/formats/linux/calls.h"
#include "import/formats/linux/markers.h"
#include "import/formats/linux/states.h"

#define TKS_MAX_CPUS 16384

/* The bits of prev_state that name a state since Linux 4.14. */
#define TKS_USUAL_STATE_MASK 0xff

typedef struct {
    TksSpans spans;
    TksThreads *threads;
    TksStates *states;
    TksMarkers *markers;
    TksCalls *calls;
} TksDeriver;

/* Also marks the catalog as a kernel trace's, timed in nanoseconds. */
TksDeriver *tks_deriver_new(TksImport *import);
void tks_deriver_free(TksDeriver *deriver);

/* After the last record. Fails if adding any derived record did. */
gboolean tks_deriver_finish(TksDeriver *deriver, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDeriver, tks_deriver_free)
