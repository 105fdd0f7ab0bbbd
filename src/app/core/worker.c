#include "app/core/worker.h"

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <unistd.h>

#define WORKER_NICENESS 10
#define PROGRESS_STEPS 10000
#define PROGRESS_MILLISECONDS 100
#define REST_MILLISECONDS 80

typedef struct TksTask {
    TksWorker *worker; /* NULL once cancelled */
    const TksWork *work;
    gpointer owner;
    gpointer request;
    GCancellable *cancellable;
    GError *error;
    const char *stage; /* these two are atomic */
    int progress;
    gint64 start_time;
    guint timer;
    gboolean is_continual;
} Task;

static guint n_running;
static guint n_continual; /* of those */

static Task *new_task(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request)
{
    Task task = {worker, work, owner, request, .cancellable = g_cancellable_new()};

    return g_memdup2(&task, sizeof task);
}

static void free_task(Task *task)
{
    task->work->clear(task->request);
    g_free(task->request);
    g_object_unref(task->cancellable);
    g_clear_error(&task->error);
    g_free(task);
}

static void report(const char *stage, double fraction, gpointer data)
{
    Task *task = data;

    g_atomic_pointer_set(&task->stage, stage);
    g_atomic_int_set(&task->progress, (int)(fraction * PROGRESS_STEPS));
}

static void run(GTask *thread, gpointer source, gpointer data, GCancellable *unused)
{
    Task *task = data;

    /* So that drawing never waits for a core. On Linux this is for one thread and those it starts.
     */
    setpriority(PRIO_PROCESS, (id_t)gettid(), WORKER_NICENESS);
    task->work->run(task->request, &(TksJob){task->cancellable, report, .data = task},
                    &task->error);
    g_task_return_boolean(thread, TRUE);
}

static gboolean show_progress(gpointer data)
{
    Task *task = data;
    TksProgress progress = {
        .title = task->work->title ? _(task->work->title) : NULL,
        .stage = g_atomic_pointer_get(&task->stage),
        .fraction = (double)g_atomic_int_get(&task->progress) / PROGRESS_STEPS,
        .elapsed = g_get_monotonic_time() - task->start_time,
        .cancellable = task->cancellable,
    };

    if (task->worker)
        task->work->show_progress(task->owner, &progress);
    return G_SOURCE_CONTINUE;
}

static void start(Task *task);

static void start_waiting(TksWorker *worker)
{
    if (worker->waiting && !worker->running && !worker->pause)
        start(g_steal_pointer(&worker->waiting));
}

static void stop_pause(TksWorker *worker)
{
    n_running -= worker->pause != 0;
    g_clear_handle_id(&worker->pause, g_source_remove);
}

static gboolean end_pause(gpointer worker)
{
    stop_pause(worker);
    start_waiting(worker);
    return G_SOURCE_REMOVE;
}

static void finish(GObject *source, GAsyncResult *result, gpointer data)
{
    Task *task = data;
    TksWorker *worker = task->worker;

    g_clear_handle_id(&task->timer, g_source_remove);
    if (worker) {
        worker->running = NULL;
        start_waiting(worker);
        task->work->done(task->owner, task->request, task->error);
    }
    n_continual -= task->is_continual ? 1 : 0;
    free_task(task);
    n_running--;
}

static void start(Task *task)
{
    g_autoptr(GTask) thread = g_task_new(NULL, NULL, finish, task);

    task->worker->running = task;
    n_running++;
    task->is_continual = task->worker->is_continual;
    n_continual += task->is_continual ? 1 : 0;
    task->start_time = g_get_monotonic_time();
    if (task->work->show_progress)
        task->timer = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, task);
    g_task_set_task_data(thread, task, NULL);
    g_task_run_in_thread(thread, run);
}

void tks_worker_restart(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request)
{
    tks_worker_cancel(worker);
    start(new_task(worker, work, owner, request));
}

void tks_worker_follow(TksWorker *worker, const TksWork *work, gpointer owner, gpointer request)
{
    stop_pause(worker);
    g_clear_pointer(&worker->waiting, free_task);
    worker->waiting = new_task(worker, work, owner, request);
    start_waiting(worker);
}

void tks_worker_follow_at_rest(TksWorker *worker, const TksWork *work, gpointer owner,
                               gpointer request)
{
    stop_pause(worker);
    worker->pause = g_timeout_add(REST_MILLISECONDS, end_pause, worker);
    n_running++;
    g_clear_pointer(&worker->waiting, free_task);
    worker->waiting = new_task(worker, work, owner, request);
}

void tks_worker_cancel(TksWorker *worker)
{
    Task *task = g_steal_pointer(&worker->running);

    stop_pause(worker);
    g_clear_pointer(&worker->waiting, free_task);
    if (task) {
        task->worker = NULL;
        g_cancellable_cancel(task->cancellable);
    }
}

gboolean tks_workers_are_busy(void)
{
    return n_running > 0;
}

gboolean tks_workers_have_lasting_work(void)
{
    return n_running > n_continual;
}
