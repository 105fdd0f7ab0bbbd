/* Walks a profile's records in order. At equal times, source records come before derived ones. */
#pragma once

#include "store/read/scan.h"

typedef struct TksCursor TksCursor;

/* The job must outlive the cursor. The scan is copied, with its marks. */
TksCursor *tks_cursor_new(TksProfile *profile, const TksScan *scan, const TksJob *job);
void tks_cursor_free(TksCursor *cursor);

/* The next record, valid until the next call. NULL at the end and after a failure, so follow the
 * loop with tks_cursor_check(). */
const TksRecord *tks_cursor_next(TksCursor *cursor);

/* Of the record last returned. */
TksLog tks_cursor_log(const TksCursor *cursor);
guint tks_cursor_depth(const TksCursor *cursor);

gboolean tks_cursor_check(const TksCursor *cursor, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCursor, tks_cursor_free)
