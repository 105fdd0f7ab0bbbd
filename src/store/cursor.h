/* Walks a profile's records in order. At equal times, source records come before derived ones. */
#pragma once

#include "store/profile.h"

/* The marks are borrowed, have an entry for each event or lane, take it unless 0, and are NULL to
 * take all. */
typedef struct {
    TksRange range;
    const guint8 *events;
    const guint8 *lanes;
    gboolean with_derived;
    gboolean with_fields;
    const char *stage; /* nullable: the name under which to report progress */
} TksScan;

static inline gboolean tks_scan_takes(const TksScan *scan, const TksSignature *signature)
{
    return (!scan->events || scan->events[signature->event]) &&
           (!scan->lanes || scan->lanes[signature->lane]);
}

typedef struct TksCursor TksCursor;

/* The profile and the job must outlive the cursor. */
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
