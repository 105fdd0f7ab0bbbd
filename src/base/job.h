/* Progress and cancellation for long work. Every function that takes a job accepts NULL. */
#pragma once

#include <glib.h>

/* Nearly every file includes this one, and gio.h would double the time to compile and lint each. */
typedef struct _GCancellable GCancellable; // NOLINT(bugprone-reserved-identifier)

typedef struct {
    GCancellable *cancellable; /* nullable */
    /* Nullable. Called on the working thread, often; `stage` is a static, translated text. */
    void (*report)(const char *stage, double fraction, gpointer data);
    gpointer data;
    double share_before; /* these two are of a larger job's progress, and otherwise 0 */
    double share_after;
} TksJob;

/* For the work that takes the job's progress from `from` to `to`. */
TksJob tks_job_part(const TksJob *job, double from, double to);

/* Fails with G_IO_ERROR_CANCELLED once the job is cancelled. */
gboolean tks_job_check(const TksJob *job, GError **error);

/* Reports progress from 0 to 1, then checks. */
gboolean tks_job_step(const TksJob *job, const char *stage, double fraction, GError **error);
