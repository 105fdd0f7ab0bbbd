/* What an RTOS's hooks become: checkpoints of the topic sched, and steps for the trackers. */
#pragma once

#include "import/formats/recorder/labels.h"
#include "import/trackers/trackers.h"

typedef struct TksRecorderTasks TksRecorderTasks;

TksRecorderTasks *tks_recorder_tasks_new(TksTrackers *trackers, const TksLabels *labels);
void tks_recorder_tasks_free(TksRecorderTasks *tasks);

/* Its lane, or TKS_NONE. */
guint32 tks_recorder_tasks_running(const TksRecorderTasks *tasks);

/* Whether any is called "main". */
gboolean tks_recorder_tasks_have_main(const TksRecorderTasks *tasks);

/* Records are missing: what runs, and who holds what, is unknown. */
void tks_recorder_tasks_forget(TksRecorderTasks *tasks);

/* After a gap that lacks none of the hooks, the same task runs on. */
void tks_recorder_tasks_resume(TksRecorderTasks *tasks, TksTime time);

/* `record` has the hook's time and lane. `is_in_waker` says that the interrupt which a wake-up
 * names has a span that is open. */
void tks_recorder_tasks_add(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record,
                            gboolean is_in_waker);

/* Under another name it is another task from `time` on, unless a description that `is_repeated`
 * lists a name that it had before. */
void tks_recorder_tasks_name(TksRecorderTasks *tasks, guint32 task, TksText name,
                             gboolean is_repeated, TksTime time);
