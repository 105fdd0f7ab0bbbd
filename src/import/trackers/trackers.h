/* What the readers of sources with threads share. A reader says what happened, in time order, and
 * the trackers write the lanes, thread states and links that follow from it. */
#pragma once

#include "import/trackers/links.h"
#include "import/trackers/sched.h"
#include "import/trackers/spans.h"
#include "import/trackers/threads.h"

typedef struct {
    TksSink sink;
    TksThreads *threads;
    TksSched *sched;
    TksLinks *links;
} TksTrackers;

TksTrackers *tks_trackers_new(TksImport *import);
void tks_trackers_free(TksTrackers *trackers);

/* After the last record, and after the reader's own TksSpans are finished. Fails if adding any
 * record did. It changes no tracker, so more records may follow. */
gboolean tks_trackers_finish(TksTrackers *trackers, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTrackers, tks_trackers_free)
