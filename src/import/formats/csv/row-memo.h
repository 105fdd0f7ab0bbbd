/* In most large tables a row is a time, and otherwise one of a few that came before. The memo
 * knows such a row by one look-up, without splitting it or looking up its names. */
#pragma once

#include "base/interner.h"
#include "base/number.h"

typedef struct {
    char separator;
    gboolean time_is_first; /* else it is last */
    TksInterner *rests;     /* rows without their time */
    GArray *names;          /* by rest: its event and its lane */
} TksRowMemo;

typedef struct {
    guint32 event;
    guint32 lane;
    TksText time;
    gboolean is_whole; /* `time` is nothing but digits, which are `whole` */
    guint64 whole;
} TksRecalledRow;

TksRowMemo *tks_row_memo_new(char separator, gboolean time_is_first);
void tks_row_memo_free(TksRowMemo *memo);

/* `row` has a cell for each column. */
void tks_row_memo_learn(TksRowMemo *memo, TksText row, guint32 event, guint32 lane);

/* Sets the time of `recalled`, and returns the rest; that is empty if there is no separator. */
static inline TksText tks_row_memo_split(const TksRowMemo *memo, TksText row,
                                         TksRecalledRow *recalled)
{
    const char *end = row.data + row.length;
    const char *time = row.data;
    const char *at;

    if (!memo->time_is_first) {
        at = memrchr(row.data, memo->separator, row.length);
        time = at ? at + 1 : row.data;
    }
    at = time + tks_scan_digits(time, (gsize)(end - time), &recalled->whole);
    recalled->is_whole = at > time && (at == end || *at == memo->separator);
    if (!recalled->is_whole && !(at = memchr(at, memo->separator, (gsize)(end - at))))
        at = end;
    recalled->time = (TksText){time, (gsize)(at - time)};
    return memo->time_is_first ? (TksText){at, (gsize)(end - at)}
                               : (TksText){row.data, (gsize)(time - row.data)};
}

/* The time is as it stands in the row, with any blanks or quotes. */
static inline gboolean tks_row_memo_recall(const TksRowMemo *memo, TksText row,
                                           TksRecalledRow *recalled)
{
    guint32 index = tks_interner_find(memo->rests, tks_row_memo_split(memo, row, recalled));

    if (index == TKS_NONE)
        return FALSE;
    recalled->event = g_array_index(memo->names, guint32, 2 * index);
    recalled->lane = g_array_index(memo->names, guint32, 2 * index + 1);
    return TRUE;
}
