/* What all text logs share: terminal codes, boot banners, dropped messages and resets. */
#pragma once

#include "import/reader/reader.h"

/* Valid UTF-8 without terminal escapes and control codes, with plain spaces for no-break ones, and
 * without blanks at the end. It points into `line` or `buffer`. */
TksText tks_log_clean(TksText line, GString *buffer);

typedef struct {
    TksImport *import;
    gint64 second; /* in ticks; 0 if that is unknown */

    /* Private. */
    gboolean is_after_banner;
    gboolean has_loss;
    guint64 lost;
} TksLogRuns;

/* For a line that holds no record. */
void tks_log_runs_skip(TksLogRuns *runs, TksText line, TksPlace place);

/* Adds a record with its raw time, in a new run if the target was reset. */
gboolean tks_log_runs_add(TksLogRuns *runs, TksRecord *record, TksText message, TksPlace place,
                          GError **error);
