/* Runs one piece of work at a time off the main thread, and drops what has been superseded. */
#pragma once

#include "base/job.h"

/* A request holds the work's inputs and results. It is a g_new() block that the worker takes. */
typedef struct {
    gboolean (*run)(gpointer request, const TksJob *job, GError **error); /* on another thread */
    void (*done)(gpointer owner, gpointer request, const GError *error);  /* unless cancelled */
    void (*clear)(gpointer request);
} TksWork;

/* A zeroed one is idle. Its owner must cancel it before going away. */
typedef struct {
    struct TksTask *running;
    struct TksTask *waiting;
} TksWorker;

/* Cancels what is running and starts this instead. */
void tks_worker_restart(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request);
/* Lets what is running finish first, so that a stream of requests still yields results. Only the
 * newest request waits. */
void tks_worker_follow(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request);
void tks_worker_cancel(TksWorker *worker);

static inline gboolean tks_worker_is_busy(const TksWorker *worker)
{
    return worker->running != NULL;
}

/* From 0 to 1. `*stage` is NULL until the work has reported. */
double tks_worker_progress(const TksWorker *worker, const char **stage);

/* Whether any work is under way, even cancelled work that has yet to stop. */
gboolean tks_workers_are_busy(void);
