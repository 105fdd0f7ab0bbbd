#include "store/growing/lazy-tiles.h"

#include "store/tile.h"

enum {
    N_CELLS = 1 << TKS_TILE_CELL_BITS,
    TRACKS_AT_ONCE = 512,
    SCANNED_CHUNKS = 2, /* a tile that meets no more is read from its records */
    YOUNG_CHUNKS = 2,   /* the last ones, which most snapshots write again */
};

#define NO_TILE G_MAXUINT64

/* A row's id is the address of its TksBlob. */
typedef struct {
    guint64 id;
    guint64 stamp; /* of its chunks */
    GBytes *directory;
    GPtrArray *rows;
} Tile;

struct TksTileCache {
    TksBlobFile *file;
    GMutex lock;
    GHashTable *tiles; /* by id, the last that was made */
};

/* One summary, which two threads may work on. */
typedef struct {
    const TksLazyTiles *tiles;
    const TksJob *job;
    guint64 making;  /* the id of the tile that it is for, or NO_TILE */
    GPtrArray *used; /* the tiles whose rows it may ask for; under the cache's lock */
} Query;

static void free_row(gpointer row)
{
    tks_blob_clear(row);
    g_free(row);
}

static void clear_tile(gpointer data)
{
    Tile *tile = data;

    g_clear_pointer(&tile->directory, g_bytes_unref);
    g_ptr_array_unref(tile->rows);
}

static void unref_tile(gpointer tile)
{
    g_atomic_rc_box_release_full(tile, clear_tile);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tile, unref_tile)

TksTileCache *tks_tile_cache_new(TksBlobFile *file)
{
    TksTileCache *cache = g_atomic_rc_box_new0(TksTileCache);

    cache->file = tks_blob_file_ref(file);
    g_mutex_init(&cache->lock);
    cache->tiles = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, unref_tile);
    return cache;
}

TksTileCache *tks_tile_cache_ref(TksTileCache *cache)
{
    return g_atomic_rc_box_acquire(cache);
}

static void clear_cache(gpointer data)
{
    TksTileCache *cache = data;

    g_hash_table_unref(cache->tiles);
    g_mutex_clear(&cache->lock);
    tks_blob_file_unref(cache->file);
}

void tks_tile_cache_unref(TksTileCache *cache)
{
    g_atomic_rc_box_release_full(cache, clear_cache);
}

static const TksKeptChunk *chunk_at(const TksLazyTiles *tiles, guint number)
{
    return tiles->chunks->pdata[number];
}

/* The number of chunks that start, or with `by_last` end, before `time`. */
static guint count_chunks_before(const TksLazyTiles *tiles, TksWide time, gboolean by_last)
{
    guint low = 0;

    for (guint high = tiles->chunks->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const TksChunkBounds *bounds = &chunk_at(tiles, middle)->bounds;

        if ((by_last ? bounds->last : bounds->first) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gboolean summarise(const TksLazyTiles *tiles, guint64 making, TksRange range,
                          const TksGrid *grid, const guint32 *tracks, TksSeries *const *series,
                          guint n_tracks, const TksJob *job, GError **error);

static gboolean add_rows(Tile *tile, TksBlobFile *file, const GArray *entries, GArray *rows,
                         TksEncoder *encoder, GError **error)
{
    for (guint first = 0; first < entries->len; first += TKS_TILE_ROW_ENTRIES) {
        guint n = MIN(entries->len - first, TKS_TILE_ROW_ENTRIES);
        const TksTileEntry *row[TKS_TILE_ROW_ENTRIES];
        TksBlob *blob = g_new0(TksBlob, 1);
        g_autoptr(GBytes) bytes = NULL;

        for (guint i = 0; i < n; i++)
            row[i] = &g_array_index(entries, TksTileEntry, first + i);
        g_ptr_array_add(tile->rows, blob);
        g_array_append_vals(
            rows, &(TksTileRow){GPOINTER_TO_SIZE(blob), row[0]->track, row[n - 1]->track}, 1);
        bytes = tks_tile_encode_row(row, n, encoder);
        if (!tks_blob_write(blob, file, bytes, error))
            return FALSE;
    }
    return TRUE;
}

/* The cells of a tile, as TksTileEntry, are the summary of its own stretch of time. */
static GArray *find_entries(const Query *query, guint64 id, const TksGrid *grid,
                            const guint32 *tracks, guint n_tracks, GError **error)
{
    g_autoptr(GPtrArray) series = g_ptr_array_new_full(n_tracks, g_free);
    TksRange range = {grid->from, tks_grid_edge(grid, N_CELLS)};
    GArray *entries;

    for (guint i = 0; i < n_tracks; i++)
        g_ptr_array_add(series, tks_series_prepare(grid, 0));
    if (!summarise(query->tiles, id, range, grid, tracks, (TksSeries **)series->pdata, n_tracks,
                   query->job, error))
        return NULL;
    entries = g_array_new(FALSE, FALSE, sizeof(TksTileEntry));
    for (guint i = 0; i < n_tracks; i++) {
        const TksCell *cells = ((const TksSeries *)series->pdata[i])->cells;

        for (guint32 index = 0; index < N_CELLS; index++)
            if (cells[index].count > 0)
                g_array_append_vals(entries, &(TksTileEntry){cells[index], tracks[i], index}, 1);
    }
    return entries;
}

static Tile *make_tile(const Query *query, guint64 id, guint64 stamp, const TksGrid *grid,
                       GError **error)
{
    const GArray *all_tracks = query->tiles->catalog->tracks;
    g_autoptr(Tile) tile = g_atomic_rc_box_new0(Tile);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TksTileRow));
    g_auto(TksEncoder) encoder;

    tks_encoder_init(&encoder, TKS_CODING_PLAIN);
    *tile = (Tile){id, stamp, NULL, g_ptr_array_new_with_free_func(free_row)};
    for (guint32 track = 0; track < all_tracks->len;) {
        g_autoptr(GArray) entries = NULL;
        guint32 tracks[TRACKS_AT_ONCE];
        guint n = 0;

        for (; track < all_tracks->len && n < TRACKS_AT_ONCE; track++)
            if (g_array_index(all_tracks, TksStoredTrack, track).log == query->tiles->log)
                tracks[n++] = track;
        if (n > 0 && (!(entries = find_entries(query, id, grid, tracks, n, error)) ||
                      !add_rows(tile, query->tiles->cache->file, entries, rows, &encoder, error)))
            return NULL;
    }
    tile->directory = tks_tile_encode_directory(rows, &encoder);
    return g_steal_pointer(&tile);
}

/* Borrowed for as long as the query lasts. */
static const Tile *get_tile(Query *query, guint64 id, guint64 stamp, const TksGrid *grid,
                            GError **error)
{
    TksTileCache *cache = query->tiles->cache;
    Tile *tile;

    g_mutex_lock(&cache->lock);
    tile = g_hash_table_lookup(cache->tiles, &id);
    if (!tile || tile->stamp != stamp) {
        g_mutex_unlock(&cache->lock);
        if (!(tile = make_tile(query, id, stamp, grid, error)))
            return NULL;
        g_mutex_lock(&cache->lock);
        g_hash_table_replace(cache->tiles, &tile->id, tile);
    }
    g_ptr_array_add(query->used, g_atomic_rc_box_acquire(tile));
    g_mutex_unlock(&cache->lock);
    return tile;
}

static gboolean get_directory(gpointer data, guint64 id, GBytes **directory, GError **error)
{
    Query *query = data;
    guint level = (guint)(id / tks_tile_id(1, 0));
    TksGrid grid = {tks_tile_start(id - tks_tile_id(level, 0), level), 2 * level, N_CELLS};
    guint from = count_chunks_before(query->tiles, grid.from, TRUE);
    guint to = count_chunks_before(query->tiles, tks_grid_edge(&grid, N_CELLS), FALSE);
    guint64 stamp = 0;
    const Tile *tile;

    *directory = NULL;
    if (to <= from + SCANNED_CHUNKS)
        return TRUE;
    if (id == query->making || to + YOUNG_CHUNKS > query->tiles->chunks->len) {
        *directory = level > 0 ? g_bytes_new(NULL, 0) : NULL;
        return TRUE;
    }
    for (guint i = from; i < to; i++)
        stamp =
            (stamp + chunk_at(query->tiles, i)->serial) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    if ((tile = get_tile(query, id, stamp, &grid, error)))
        *directory = g_bytes_ref(tile->directory);
    return tile != NULL;
}

static GBytes *get_row(gpointer data, guint64 id, GError **error)
{
    return tks_blob_read(GSIZE_TO_POINTER(id), error);
}

static gboolean scan(gpointer data, TksRange range, TksSummary *summary, GError **error)
{
    const TksTileSource *records = ((Query *)data)->tiles->records;

    return records->scan(records->data, range, summary, error);
}

/* Only the records in `range` count. */
static gboolean summarise(const TksLazyTiles *tiles, guint64 making, TksRange range,
                          const TksGrid *grid, const guint32 *tracks, TksSeries *const *series,
                          guint n_tracks, const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) used = g_ptr_array_new_with_free_func(unref_tile);
    TksTileSource source = {(TksTime)range.from,
                            (TksTime)(range.to - 1),
                            get_directory,
                            get_row,
                            scan,
                            &(Query){tiles, job, making, used}};

    return tks_summarise(&source, grid, tracks, series, n_tracks, job, error);
}

gboolean tks_lazy_tiles_summarise(const TksLazyTiles *tiles, const TksGrid *grid,
                                  const guint32 *tracks, TksSeries *const *series, guint n_tracks,
                                  const TksJob *job, GError **error)
{
    TksRange range = {tiles->records->first, (TksWide)tiles->records->last + 1};

    return summarise(tiles, NO_TILE, range, grid, tracks, series, n_tracks, job, error);
}
