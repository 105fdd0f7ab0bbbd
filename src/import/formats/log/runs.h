/* Reads a log's lines, and divides its records into runs: finds resets, and the losses that the
 * log announces. */
#pragma once

#include "import/reader/reader.h"

/* What lay between two records. */
typedef struct {
    gboolean has_banner; /* which deferred logging may print within its own run */
    gboolean has_kernel_banner;
    gboolean has_boot;  /* for certain */
    gboolean has_break; /* in a capture, while its source was away */
    gboolean has_loss;
    guint64 lost;
} TksLogInterlude;

typedef struct {
    TksImport *import;
    gint64 second;             /* in ticks; 0 if that is unknown */
    TksPlace place;            /* of the latest line */
    TksLogInterlude interlude; /* since the latest record */
    gboolean is_announcement;  /* the latest line is one */

    /* Private. */
    TksFinishFunc finish;
    gpointer finish_data;
    GString *buffer;
    GQueue held; /* records that are either late or the start of a new run */
} TksLogRuns;

/* `finish` is what else the reader does at the end, as for tks_import_set_finish(). */
void tks_log_runs_init(TksLogRuns *runs, TksImport *import, TksFinishFunc finish, gpointer data);
void tks_log_runs_clear(TksLogRuns *runs);

/* The next line that is not empty, as tks_log_clean() gives it. */
gboolean tks_log_runs_next_line(TksLogRuns *runs, TksText *line);

/* The latest line holds no record. `note` says why. */
void tks_log_runs_skip(TksLogRuns *runs, const char *note);

/* Adds the latest line's record, which has its raw time. */
gboolean tks_log_runs_add(TksLogRuns *runs, const TksRecord *record, GError **error);

/* After the last line. */
gboolean tks_log_runs_finish(TksLogRuns *runs, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksLogRuns, tks_log_runs_clear)
