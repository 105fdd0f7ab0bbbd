/* Follows which task, thread or interrupt is running, and puts each timed record in its lane. */
#pragma once

#include "import/formats/recorder/labels.h"
#include "import/formats/recorder/lanes.h"
#include "import/formats/recorder/tasks.h"

/* The reparse flags. */
enum {
    TKS_RECORDER_HAS_TASKS = 1,
    TKS_RECORDER_IS_DESCRIBED_LATE = 2, /* records come before the first names */
};

typedef struct {
    TksImport *import;
    TksTrackers *trackers;
    TksSpans *spans;
    TksOpenLanes lanes;
    TksLabels *labels;
    TksRecorderTasks *tasks;
    guint32 thread; /* on Linux, the lane of the records that follow; else TKS_NONE */
    /* Lanes, each TKS_NONE until it is needed. */
    guint32 main_lane;    /* outside tasks and interrupts */
    guint32 unknown_lane; /* from a loss to the next switch */
    guint32 interrupts;
    guint depth; /* of the interrupts being handled */
    GString *fields;
    gboolean has_tasks;
    gboolean is_after_loss;
    guint8 has_topic[G_MAXUINT8 + 1]; /* whether any record had it */
} TksRecorderContext;

void tks_recorder_context_init(TksRecorderContext *context, TksImport *import);
void tks_recorder_context_clear(TksRecorderContext *context);

/* Records are missing here, or with `is_restart` a new run begins: what was running is unknown. */
void tks_recorder_context_forget(TksRecorderContext *context, gboolean is_restart);

gboolean tks_recorder_context_add(TksRecorderContext *context, const TickscopeRecord *source,
                                  TksTime time, TksPlace place, GError **error);

/* Adds a counter that was read with the thread's latest record. */
gboolean tks_recorder_context_add_reading(TksRecorderContext *context,
                                          const TickscopeRecord *reading, TksPlace place,
                                          GError **error);

/* Adds what is still open, and names the lanes and events. */
gboolean tks_recorder_context_finish(const TksRecorderContext *context, GError **error);
