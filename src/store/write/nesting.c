#include "store/write/nesting.h"

#include "base/radix-sort.h"

struct TksNesting {
    GPtrArray
        *rows; /* by lane and span layer: NULL, or a GArray of the times at which each row frees */
    TksKeyed *ties;
};

static void free_rows(gpointer rows)
{
    if (rows)
        g_array_unref(rows);
}

TksNesting *tks_nesting_new(void)
{
    TksNesting *nesting = g_new(TksNesting, 1);

    nesting->rows = g_ptr_array_new_with_free_func(free_rows);
    nesting->ties = g_new(TksKeyed, 2 * TKS_CHUNK_RECORDS);
    return nesting;
}

void tks_nesting_free(TksNesting *nesting)
{
    g_ptr_array_unref(nesting->rows);
    g_free(nesting->ties);
    g_free(nesting);
}

static inline GArray *ends_of(TksNesting *nesting, guint key)
{
    if (key >= nesting->rows->len)
        g_ptr_array_set_size(nesting->rows, (gint)key + 1);
    if (!nesting->rows->pdata[key])
        nesting->rows->pdata[key] = g_array_new(FALSE, TRUE, sizeof(TksTime));
    return nesting->rows->pdata[key];
}

static void place_span(TksNesting *nesting, TksPendingChunk *pending, guint index)
{
    TksPendingRecord *record = &pending->records[index];
    TksTime start = pending->chunk->times[index];
    GArray *ends = ends_of(nesting, record->lane * TKS_N_SPAN_LAYERS + record->layer);
    guint depth = 0;

    while (depth < MIN(ends->len, TKS_MAX_DEPTH) && g_array_index(ends, TksTime, depth) > start)
        depth++;
    if (depth == ends->len)
        g_array_set_size(ends, depth + 1);
    g_array_index(ends, TksTime, depth) =
        record->kind == TKS_KIND_OPEN_SPAN ? G_MAXINT64 : start + pending->chunk->extents[index];
    record->depth = (guint8)depth;
}

static void place_ties(TksNesting *nesting, TksPendingChunk *pending, guint n)
{
    if (n > 1)
        tks_radix_sort_keyed(nesting->ties, nesting->ties + n, n);
    for (guint i = 0; i < n; i++)
        place_span(nesting, pending, (guint)nesting->ties[i].payload);
}

void tks_nesting_place(TksNesting *nesting, TksPendingChunk *pending)
{
    const TksChunk *chunk = pending->chunk;
    guint n_ties = 0;

    for (guint i = 0; i < chunk->count; i++) {
        const TksPendingRecord *record = &pending->records[i];

        if (!tks_kind_is_span(record->kind) || record->layer == TKS_SPAN_LAYER_STATE)
            continue;
        if (n_ties > 0 && chunk->times[i] != chunk->times[nesting->ties[0].payload]) {
            place_ties(nesting, pending, n_ties);
            n_ties = 0;
        }
        nesting->ties[n_ties++] =
            (TksKeyed){record->kind == TKS_KIND_OPEN_SPAN ? 0 : ~(guint64)chunk->extents[i], i};
    }
    place_ties(nesting, pending, n_ties);
}

GArray *tks_nesting_save(const TksNesting *nesting, TksTime time)
{
    GArray *busy_rows = g_array_new(FALSE, FALSE, sizeof(TksBusyRow));

    for (guint32 key = 0; key < nesting->rows->len; key++) {
        const GArray *ends = nesting->rows->pdata[key];

        for (guint32 depth = 0; ends && depth < ends->len; depth++) {
            TksBusyRow row = {key, depth, g_array_index(ends, TksTime, depth)};

            if (row.end > time)
                g_array_append_val(busy_rows, row);
        }
    }
    return busy_rows;
}

void tks_nesting_restore(TksNesting *nesting, const GArray *busy_rows)
{
    g_ptr_array_set_size(nesting->rows, 0);
    for (guint i = 0; i < busy_rows->len; i++) {
        const TksBusyRow *row = &g_array_index(busy_rows, TksBusyRow, i);
        GArray *ends = ends_of(nesting, row->key);

        while (ends->len < row->depth)
            g_array_append_vals(ends, &(TksTime){G_MININT64}, 1);
        g_array_append_val(ends, row->end);
    }
}
