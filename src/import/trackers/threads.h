/* The lanes of threads and tasks. Names may come at any point, and naming adds no lane. Each call
 * that gives a lane finds it or adds it. */
#pragma once

#include "store/catalog.h"

typedef struct TksThreads TksThreads;

TksThreads *tks_threads_new(TksCatalog *catalog);
void tks_threads_free(TksThreads *threads);

/* Gives the lanes their names and processes. It changes nothing else, so more may follow. */
void tks_threads_finish(const TksThreads *threads);

/* Linux's threads, by id: NAME-ID. Thread 0 is idle, and has a lane on each CPU. The reader may set
 * a lane's process_id. */

#define TKS_UNKNOWN_THREAD (-1)

/* The CPU only matters for thread 0 and TKS_UNKNOWN_THREAD. */
guint32 tks_threads_lane(TksThreads *threads, gint32 id, guint16 cpu);

/* The same for a thread that the scheduler names. Its last name counts. */
guint32 tks_threads_named_lane(TksThreads *threads, gint32 id, guint16 cpu, TksText name);

/* A name from the kernel's cache, which may be stale, so the scheduler's comes first. */
void tks_threads_offer_name(TksThreads *threads, gint32 id, TksText name);

void tks_threads_set_process(TksThreads *threads, gint32 id, gint32 process);

/* So far. Empty if it has none. */
TksText tks_threads_name(const TksThreads *threads, gint32 id);

/* Threads in processes, whose ids are numbers or any other text: NAME-ID, then the process in
 * brackets if that is not enough. An empty `thread` is the process's main thread. The first thread
 * with a number shares its lane with Linux's thread of that id. The last name holds. */

guint32 tks_threads_lane_in(TksThreads *threads, TksText process, TksText thread);
void tks_threads_name_in(TksThreads *threads, TksText process, TksText thread, TksText name);
void tks_threads_name_process(TksThreads *threads, TksText process, TksText name);

/* Tasks, by id: NAME, with the id only where the name is missing or shared. */

typedef enum {
    TKS_TASK_ADDRESS, /* "task 0x200004f0" */
    TKS_TASK_NUMBER,  /* "task 7" */
    TKS_TASK_THREAD,  /* "thread 7", which stays the same thread under a new name */
} TksTaskKind;

guint32 tks_threads_task(TksThreads *threads, guint64 id, TksTaskKind kind);

/* The id is free for another task, which will get another lane. Returns the lane that it had, for
 * tks_sched_exit(), or TKS_NONE. */
guint32 tks_threads_delete_task(TksThreads *threads, guint64 id);

/* Under another name it is another task: then the old one is deleted, and the result is as above.
 */
guint32 tks_threads_name_task(TksThreads *threads, guint64 id, TksText name, gboolean is_idle);

/* It stays the same task. */
void tks_threads_rename_task(TksThreads *threads, guint64 id, TksText name);

/* "idle", for a source that gives the idle task no id. */
guint32 tks_threads_idle_lane(TksThreads *threads, guint16 cpu);

/* "cpu N", for records outside any known task. */
guint32 tks_threads_cpu_lane(TksThreads *threads, guint16 cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksThreads, tks_threads_free)
