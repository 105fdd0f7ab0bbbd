/* A tile is 256 cells of 4^level ticks for every track that is active there. It is stored only if
 * it covers a whole batch of records; any other tile is cheap to make from the records.
 *
 * A stored tile is a directory and its rows. A row holds up to TKS_TILE_ROW_ENTRIES cells, sorted
 * by track and then by time, and the directory gives each row's range of tracks. For any one track
 * the rows come in time order. */
#pragma once

#include "store/cell.h"
#include "store/codec.h"

#define TKS_TILE_CELL_BITS 8
#define TKS_TILE_LEVELS 29
#define TKS_TILE_ROW_ENTRIES 1024

/* Time without a sign, in the same order, so that shifts give cells and tiles. */
static inline guint64 tks_tile_position(TksTime time)
{
    return (guint64)time ^ (guint64)G_MININT64;
}

static inline TksWide tks_tile_time(TksUnsignedWide position)
{
    return (TksWide)position + G_MININT64;
}

static inline guint64 tks_tile_index(guint64 position, guint level)
{
    return position >> 2 * level >> TKS_TILE_CELL_BITS;
}

static inline TksWide tks_tile_start(TksUnsignedWide index, guint level)
{
    return tks_tile_time(index << (2 * level + TKS_TILE_CELL_BITS));
}

/* Takes 61 bits. */
static inline guint64 tks_tile_id(guint level, guint64 index)
{
    return (guint64)level << 56 | index;
}

/* The lowest level at which one tile holds both times. */
static inline guint tks_tile_common_level(TksTime a, TksTime b)
{
    guint64 differing = ((guint64)a ^ (guint64)b) >> TKS_TILE_CELL_BITS;

    return differing ? (g_bit_storage(differing) + 1) / 2 : 0;
}

typedef struct {
    TksCell cell;
    guint32 track;
    guint32 index; /* of the cell in its tile */
} TksTileEntry;

typedef struct {
    guint64 id;
    guint32 first_track;
    guint32 last_track;
} TksTileRow;

GBytes *tks_tile_encode_row(const TksTileEntry *const *entries, guint n, TksEncoder *encoder);
GBytes *tks_tile_encode_directory(GArray *rows, TksEncoder *encoder);

/* `entries` has room for a full row. Returns their number, or -1 if the bytes are malformed. */
int tks_tile_decode_row(GBytes *bytes, TksTileEntry *entries);

/* TksTileRow, or NULL if the bytes are malformed. */
GArray *tks_tile_decode_directory(GBytes *bytes);
