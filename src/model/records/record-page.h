/* Records copied out of the store, to be shown in a table. */
#pragma once

#include "model/records/rows.h"

#define TKS_UNKNOWN_FLAGS "????"

typedef struct {
    guint64 row;
    TksRecord record; /* without its fields, */
    char *fields;     /* which are here, printable and as the source would print them, */
    char *details;    /* and here in full, with a kernel record's flags */
    GStrv numbers;    /* the names of those that are numbers */
    char flags[sizeof TKS_UNKNOWN_FLAGS]; /* in ftrace's letters, such as "d.h1" */
} TksListedRecord;

/* Up to `n` TksListedRecord, from row `first` on. */
GArray *tks_record_page_read(const TksRows *rows, guint64 first, guint n, const TksJob *job,
                             GError **error);

/* The first row at `time` with the event and the lane, either of which may be TKS_NONE for any.
 * Failing that, the first row at or after `time`, which is the count of rows if there is none. */
gboolean tks_record_locate(const TksRows *rows, TksWide time, guint32 event, guint32 lane,
                           guint64 *row, const TksJob *job, GError **error);
