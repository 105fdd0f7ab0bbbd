#include "store/tile.h"

enum {
    PREFETCHED = 16
};

/* The columns after COLUMN_MEASURES are stored only for cells that do more than count. */
enum {
    COLUMN_TRACK,
    COLUMN_INDEX,
    COLUMN_COUNT,
    COLUMN_LAST_LABEL,
    COLUMN_MEASURES,
    COLUMN_SUM,
    COLUMN_MIN,
    COLUMN_MAX,
    COLUMN_LAST_START,
    COLUMN_LAST_EXTENT,
    COLUMN_MAX_LABEL,
    N_COLUMNS,
};

/* The padding keeps an entry's values from competing for one set of the processor's cache. */
typedef guint64 Columns[N_COLUMNS][TKS_TILE_ROW_ENTRIES + 8];

GBytes *tks_tile_encode_row(const TksTileEntry *const *entries, guint n, TksEncoder *encoder)
{
    Columns columns;
    guint measured = 0;

    for (guint i = 0; i < n; i++) {
        const TksCell *cell = &entries[i]->cell;
        gboolean measures =
            (cell->sum | (guint64)(cell->min | cell->max | cell->last_start | cell->last_extent) |
             cell->max_label) != 0;

        /* They lie far apart. */
        __builtin_prefetch(entries[MIN(i + PREFETCHED, n - 1)]);
        __builtin_prefetch(&entries[MIN(i + PREFETCHED, n - 1)]->index);
        columns[COLUMN_TRACK][i] = entries[i]->track;
        columns[COLUMN_INDEX][i] = entries[i]->index;
        columns[COLUMN_COUNT][i] = cell->count;
        columns[COLUMN_LAST_LABEL][i] = cell->last_label;
        columns[COLUMN_MEASURES][i] = (guint64)measures;
        columns[COLUMN_SUM][measured] = cell->sum;
        columns[COLUMN_MIN][measured] = (guint64)cell->min;
        columns[COLUMN_MAX][measured] = (guint64)cell->max;
        columns[COLUMN_LAST_START][measured] = tks_tile_position(cell->last_start);
        columns[COLUMN_LAST_EXTENT][measured] = (guint64)cell->last_extent;
        columns[COLUMN_MAX_LABEL][measured] = cell->max_label;
        measured += (guint)measures;
    }
    tks_encode_number(encoder, n);
    tks_encode_number(encoder, measured);
    for (guint column = 0; column < N_COLUMNS; column++)
        tks_encode_column(encoder, columns[column], column <= COLUMN_MEASURES ? n : measured);
    return tks_encoder_take(encoder);
}

int tks_tile_decode_row(GBytes *bytes, TksTileEntry *entries)
{
    TksDecoder decoder = tks_decoder_for(bytes);
    guint n = (guint)tks_decode_below(&decoder, TKS_TILE_ROW_ENTRIES + 1);
    guint n_measured = (guint)tks_decode_below(&decoder, n + 1);
    Columns columns;

    for (guint column = 0; column < N_COLUMNS; column++)
        tks_decode_column(&decoder, columns[column], column <= COLUMN_MEASURES ? n : n_measured);
    for (guint i = 0, measured = 0; i < n; i++) {
        TksCell *cell = &entries[i].cell;

        entries[i].track = (guint32)columns[COLUMN_TRACK][i];
        entries[i].index = (guint8)columns[COLUMN_INDEX][i];
        *cell = (TksCell){.count = columns[COLUMN_COUNT][i],
                          .last_label = (guint32)columns[COLUMN_LAST_LABEL][i]};
        if (!columns[COLUMN_MEASURES][i])
            continue;
        if (measured == n_measured)
            return -1;
        cell->sum = columns[COLUMN_SUM][measured];
        cell->min = (gint64)columns[COLUMN_MIN][measured];
        cell->max = (gint64)columns[COLUMN_MAX][measured];
        cell->last_start = (TksTime)tks_tile_time(columns[COLUMN_LAST_START][measured]);
        cell->last_extent = (gint64)columns[COLUMN_LAST_EXTENT][measured];
        cell->max_label = (guint32)columns[COLUMN_MAX_LABEL][measured++];
    }
    return decoder.failed ? -1 : (int)n;
}

GBytes *tks_tile_encode_directory(GArray *rows, TksEncoder *encoder)
{
    tks_encode_number(encoder, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        const TksTileRow *row = &g_array_index(rows, TksTileRow, i);

        tks_encode_number(encoder, row->id);
        tks_encode_number(encoder, row->first_track);
        tks_encode_number(encoder, row->last_track);
    }
    return tks_encoder_take(encoder);
}

GArray *tks_tile_decode_directory(GBytes *bytes)
{
    TksDecoder decoder = tks_decoder_for(bytes);
    guint n = tks_decode_count(&decoder);
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(TksTileRow), n);

    g_array_set_size(rows, n);
    for (guint i = 0; i < n; i++) {
        TksTileRow *row = &g_array_index(rows, TksTileRow, i);

        row->id = tks_decode_number(&decoder);
        row->first_track = (guint32)tks_decode_number(&decoder);
        row->last_track = (guint32)tks_decode_number(&decoder);
    }
    return decoder.failed ? NULL : g_steal_pointer(&rows);
}
