#include "store/tile.h"

enum {
    PREFETCHED = 16
};

/* How much of a cell is stored. */
typedef enum {
    FORM_COUNT,
    FORM_FULL,
    FORM_ONE_SPAN, /* the rest follows from its start and its extent */
} Form;

/* Every cell is in the columns up to COLUMN_FORM, and then in those of its form. */
enum {
    COLUMN_TRACK,
    COLUMN_INDEX,
    COLUMN_COUNT,
    COLUMN_LAST_LABEL,
    COLUMN_FORM,
    COLUMN_SUM,
    COLUMN_MIN,
    COLUMN_MAX,
    COLUMN_LAST_START,
    COLUMN_LAST_EXTENT,
    COLUMN_MAX_LABEL,
    COLUMN_ONLY_START, /* these two are left out if no cell has them */
    COLUMN_ONLY_EXTENT,
    N_COLUMNS,
};

/* The padding keeps an entry's values from competing for one set of the processor's cache. */
typedef guint64 Columns[N_COLUMNS][TKS_TILE_ROW_ENTRIES + 8];

static inline Form form_of(const TksCell *cell)
{
    guint64 extent = (guint64)cell->last_extent;
    gboolean measures = (cell->sum | (guint64)(cell->min | cell->max | cell->last_start) | extent |
                         cell->max_label) != 0;
    gboolean is_one_span =
        ((cell->sum ^ extent) | ((guint64)cell->min ^ extent) | ((guint64)cell->max ^ extent) |
         (cell->max_label ^ cell->last_label)) == 0;

    return (Form)(measures << is_one_span);
}

GBytes *tks_tile_encode_row(const TksTileEntry *const *entries, guint n, TksEncoder *encoder)
{
    Columns columns;
    guint full = 0, single = 0;

    for (guint i = 0; i < n; i++) {
        const TksCell *cell = &entries[i]->cell;
        Form form = form_of(cell);

        /* They lie far apart. */
        __builtin_prefetch(entries[MIN(i + PREFETCHED, n - 1)]);
        __builtin_prefetch(&entries[MIN(i + PREFETCHED, n - 1)]->index);
        columns[COLUMN_TRACK][i] = entries[i]->track;
        columns[COLUMN_INDEX][i] = entries[i]->index;
        columns[COLUMN_COUNT][i] = cell->count;
        columns[COLUMN_LAST_LABEL][i] = cell->last_label;
        columns[COLUMN_FORM][i] = form;
        columns[COLUMN_SUM][full] = cell->sum;
        columns[COLUMN_MIN][full] = (guint64)cell->min;
        columns[COLUMN_MAX][full] = (guint64)cell->max;
        columns[COLUMN_LAST_START][full] = columns[COLUMN_ONLY_START][single] =
            tks_tile_position(cell->last_start);
        columns[COLUMN_LAST_EXTENT][full] = columns[COLUMN_ONLY_EXTENT][single] =
            (guint64)cell->last_extent;
        columns[COLUMN_MAX_LABEL][full] = cell->max_label;
        full += form == FORM_FULL;
        single += form == FORM_ONE_SPAN;
    }
    tks_encode_number(encoder, n);
    tks_encode_number(encoder, full);
    for (guint column = 0; column < COLUMN_ONLY_START; column++)
        tks_encode_column(encoder, columns[column], column <= COLUMN_FORM ? n : full);
    for (guint column = COLUMN_ONLY_START; single > 0 && column < N_COLUMNS; column++)
        tks_encode_column(encoder, columns[column], single);
    return tks_encoder_take(encoder);
}

/* Returns the number of cells. */
static guint decode_columns(TksDecoder *decoder, Columns columns)
{
    guint n = (guint)tks_decode_below(decoder, TKS_TILE_ROW_ENTRIES + 1);
    guint n_full = (guint)tks_decode_below(decoder, n + 1);
    guint full = 0, single = 0;

    for (guint column = 0; column < COLUMN_ONLY_START; column++)
        tks_decode_column(decoder, columns[column], column <= COLUMN_FORM ? n : n_full);
    for (guint i = 0; i < n; i++) {
        full += columns[COLUMN_FORM][i] == FORM_FULL;
        single += columns[COLUMN_FORM][i] == FORM_ONE_SPAN;
    }
    for (guint column = COLUMN_ONLY_START; single > 0 && column < N_COLUMNS; column++)
        tks_decode_column(decoder, columns[column], single);
    tks_decoder_require(decoder, full == n_full);
    return n;
}

int tks_tile_decode_row(GBytes *bytes, TksTileEntry *entries)
{
    TksDecoder decoder = tks_decoder_for(bytes);
    Columns columns;
    guint n = decode_columns(&decoder, columns);

    if (decoder.failed)
        return -1;
    for (guint i = 0, full = 0, single = 0; i < n; i++) {
        TksCell *cell = &entries[i].cell;

        entries[i].track = (guint32)columns[COLUMN_TRACK][i];
        entries[i].index = (guint8)columns[COLUMN_INDEX][i];
        *cell = (TksCell){.count = columns[COLUMN_COUNT][i],
                          .last_label = (guint32)columns[COLUMN_LAST_LABEL][i]};
        if (columns[COLUMN_FORM][i] == FORM_ONE_SPAN) {
            cell->last_start = (TksTime)tks_tile_time(columns[COLUMN_ONLY_START][single]);
            cell->sum = columns[COLUMN_ONLY_EXTENT][single++];
            cell->min = cell->max = cell->last_extent = (gint64)cell->sum;
            cell->max_label = cell->last_label;
        } else if (columns[COLUMN_FORM][i] == FORM_FULL) {
            cell->sum = columns[COLUMN_SUM][full];
            cell->min = (gint64)columns[COLUMN_MIN][full];
            cell->max = (gint64)columns[COLUMN_MAX][full];
            cell->last_start = (TksTime)tks_tile_time(columns[COLUMN_LAST_START][full]);
            cell->last_extent = (gint64)columns[COLUMN_LAST_EXTENT][full];
            cell->max_label = (guint32)columns[COLUMN_MAX_LABEL][full++];
        }
    }
    return (int)n;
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
