#include "import/formats/csv/row-memo.h"

enum {
    MAX_RESTS = 1 << 14,
    LONGEST_REST = 256,
};

TksRowMemo *tks_row_memo_new(char separator, gboolean time_is_first)
{
    TksRowMemo *memo = g_new(TksRowMemo, 1);

    *memo = (TksRowMemo){separator, time_is_first, tks_interner_new(),
                         g_array_new(FALSE, FALSE, sizeof(guint32))};
    return memo;
}

void tks_row_memo_free(TksRowMemo *memo)
{
    tks_interner_free(memo->rests);
    g_array_unref(memo->names);
    g_free(memo);
}

void tks_row_memo_learn(TksRowMemo *memo, TksText row, guint32 event, guint32 lane)
{
    guint32 names[] = {event, lane};
    guint32 count = tks_interner_count(memo->rests);
    TksRecalledRow split;
    TksText rest = tks_row_memo_split(memo, row, &split);

    /* A quoted time could hold the separator, and then the split is wrong. */
    if (count < MAX_RESTS && rest.length <= LONGEST_REST &&
        !memchr(split.time.data, '"', split.time.length) &&
        tks_interner_add(memo->rests, rest) == count)
        g_array_append_vals(memo->names, names, G_N_ELEMENTS(names));
}
