/* Runs one piece of work at a time off the main thread, and drops what has been superseded. */
#pragma once

#include "base/job.h"

#include <gio/gio.h>

typedef struct {
    const char *title; /* translated; these two are nullable */
    const char *stage; /* NULL until the work has reported */
    double fraction;
    gint64 elapsed;            /* in microseconds */
    GCancellable *cancellable; /* makes the work fail with G_IO_ERROR_CANCELLED */
} TksProgress;

/* A request holds the work's inputs and results. It is a g_new() block that the worker takes. */
typedef struct {
    gboolean (*run)(gpointer request, const TksJob *job, GError **error); /* on another thread */
    void (*done)(gpointer owner, gpointer request, const GError *error);  /* unless dropped */
    void (*clear)(gpointer request);
    /* These two are nullable. It is called ten times a second until the work is done or dropped. */
    void (*show_progress)(gpointer owner, const TksProgress *progress);
    const char *title; /* to be translated */
} TksWork;

/* A zeroed one is idle. Its owner must cancel it before going away. */
typedef struct {
    struct TksTask *running;
    struct TksTask *waiting;
    guint pause;           /* a timeout that the waiting task also waits for */
    gboolean is_continual; /* set by its owner: it hardly rests while a source is watched */
} TksWorker;

/* Cancels what is running and starts this instead. */
void tks_worker_restart(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request);
/* Lets what is running finish first, so that a stream of requests still yields results. Only the
 * newest request waits. */
void tks_worker_follow(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request);
/* The same, but waits until the requests pause: for figures, which nobody reads during a zoom and
 * which would otherwise be laid out again in every frame of it. */
void tks_worker_follow_at_rest(TksWorker *worker, const TksWork *work, gpointer owner,
                               gpointer request);
/* Drops the work: its owner hears no more of it. */
void tks_worker_cancel(TksWorker *worker);

static inline gboolean tks_worker_is_busy(const TksWorker *worker)
{
    return worker->running || worker->waiting;
}

static inline gboolean tks_error_is_cancellation(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Whether any work is under way, even cancelled work that has yet to stop. */
gboolean tks_workers_are_busy(void);
/* The same without continual work. */
gboolean tks_workers_have_lasting_work(void);
