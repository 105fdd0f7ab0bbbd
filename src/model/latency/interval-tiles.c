#include "model/latency/interval-tiles.h"

#include "base/scratch.h"
#include "store/write/tile-builder.h"

enum {
    BATCH_SIZE = 8192
};

/* There is one track and one route. Its cells have no labels. */
static const TksRoute the_route = {1, {{0, 0, TKS_KIND_SPAN}}};
static const guint16 route_of[BATCH_SIZE];

typedef struct {
    guint count;
    TksTime times[BATCH_SIZE];
    gint64 extents[BATCH_SIZE];
} Columns;

struct TksIntervalTiles {
    TksScratch *blobs;       /* rows and directories */
    GArray *ends;            /* guint64: where each blob ends */
    TksIntMap directory_ids; /* by tile */
    guint64 count;
    TksTime first;
    TksTime last;
    /* While building. */
    TksTileBuilder *builder;
    Columns *held;
    Columns *filling;
    GError *failure;
};

static gboolean put_row(gpointer data, GBytes *row, guint64 *id, GError **error)
{
    TksIntervalTiles *tiles = data;
    guint64 end = tks_scratch_size(tiles->blobs) + g_bytes_get_size(row);

    *id = tiles->ends->len;
    g_array_append_val(tiles->ends, end);
    return tks_scratch_append(tiles->blobs, g_bytes_get_data(row, NULL), g_bytes_get_size(row),
                              error);
}

static gboolean put_directory(gpointer data, guint64 tile_id, GBytes *directory, GError **error)
{
    TksIntervalTiles *tiles = data;
    guint64 id;

    tks_int_map_set(&tiles->directory_ids, tile_id, tiles->ends->len);
    return put_row(tiles, directory, &id, error);
}

TksIntervalTiles *tks_interval_tiles_new(void)
{
    TksIntervalTiles *tiles = g_new0(TksIntervalTiles, 1);

    tiles->blobs = tks_scratch_new();
    tiles->ends = g_array_new(FALSE, FALSE, sizeof(guint64));
    tiles->builder = tks_tile_builder_new((TksTileSink){put_row, put_directory, tiles});
    tiles->held = g_new0(Columns, 1);
    tiles->filling = g_new0(Columns, 1);
    return tiles;
}

static void stop_building(TksIntervalTiles *tiles)
{
    g_clear_pointer(&tiles->builder, tks_tile_builder_free);
    g_clear_pointer(&tiles->held, g_free);
    g_clear_pointer(&tiles->filling, g_free);
}

void tks_interval_tiles_free(TksIntervalTiles *tiles)
{
    stop_building(tiles);
    tks_scratch_free(tiles->blobs);
    g_array_unref(tiles->ends);
    g_clear_error(&tiles->failure);
    tks_int_map_clear(&tiles->directory_ids);
    g_free(tiles);
}

/* Returns how many entries it used before the columns were full. */
static gsize fill(Columns *columns, const TksInterval *entries, gsize n)
{
    gsize used = 0;

    for (; used < n && columns->count < BATCH_SIZE; used++) {
        columns->times[columns->count] = entries[used].start;
        columns->extents[columns->count] = (gint64)MIN(entries[used].length, G_MAXINT64);
        columns->count += entries[used].outcome == TKS_OUTCOME_MATCHED;
    }
    return used;
}

static TksBatch batch_of(const Columns *columns, const TksRoute *route)
{
    return (TksBatch){columns->count, columns->times, columns->extents, route_of, route, 1};
}

static void pass_on(TksIntervalTiles *tiles)
{
    Columns *next = tiles->filling;
    TksBatch batch = batch_of(tiles->held, &the_route);

    if (next->count > 0) {
        tiles->first = tiles->count > 0 ? tiles->first : next->times[0];
        tiles->last = next->times[next->count - 1];
        tiles->count += next->count;
    }
    if (batch.count > 0 && !tiles->failure)
        tks_tile_builder_add(tiles->builder, &batch, next->count > 0 ? &tiles->last : NULL, 1,
                             &tiles->failure);
    tiles->filling = tiles->held;
    tiles->filling->count = 0;
    tiles->held = next;
}

void tks_interval_tiles_add(TksIntervalTiles *tiles, const TksInterval *entries, gsize n)
{
    for (gsize used = 0; used < n;) {
        used += fill(tiles->filling, entries + used, n - used);
        if (tiles->filling->count == BATCH_SIZE)
            pass_on(tiles);
    }
}

gboolean tks_interval_tiles_finish(TksIntervalTiles *tiles, GError **error)
{
    pass_on(tiles);
    pass_on(tiles);
    stop_building(tiles);
    if (!tiles->failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&tiles->failure));
    return FALSE;
}

void tks_interval_tiles_scanned(TksSummary *summary, const TksInterval *entries, gsize n)
{
    Columns columns;

    for (gsize used = 0; used < n;) {
        TksRoute route = the_route;
        TksBatch batch;

        columns.count = 0;
        used += fill(&columns, entries + used, n - used);
        batch = batch_of(&columns, &route);
        tks_summary_add(summary, &batch, &route, TKS_RANGE_ALL);
    }
}

typedef struct {
    const TksIntervalTiles *tiles;
    gboolean (*scan)(gpointer data, TksRange range, TksSummary *summary, GError **error);
    gpointer data;
} Source;

static GBytes *get_row(gpointer data, guint64 id, GError **error)
{
    const TksIntervalTiles *tiles = ((Source *)data)->tiles;
    guint64 start = id > 0 ? g_array_index(tiles->ends, guint64, id - 1) : 0;
    gsize size = g_array_index(tiles->ends, guint64, id) - start;
    g_autofree guint8 *bytes = g_malloc(size);

    if (!tks_scratch_read(tiles->blobs, start, bytes, size, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

static gboolean get_directory(gpointer data, guint64 tile_id, GBytes **directory, GError **error)
{
    guint32 id = tks_int_map_get(&((Source *)data)->tiles->directory_ids, tile_id);

    *directory = id == TKS_NONE ? NULL : get_row(data, id, error);
    return id == TKS_NONE || *directory;
}

static gboolean scan_source(gpointer data, TksRange range, TksSummary *summary, GError **error)
{
    return ((Source *)data)->scan(((Source *)data)->data, range, summary, error);
}

TksSeries *tks_interval_tiles_summarise(const TksIntervalTiles *tiles, const TksGrid *grid,
                                        gboolean (*scan)(gpointer data, TksRange range,
                                                         TksSummary *summary, GError **error),
                                        gpointer data, const TksJob *job, GError **error)
{
    TksTileSource source = {tiles->first, tiles->last, get_directory,
                            get_row,      scan_source, &(Source){tiles, scan, data}};
    g_autofree TksSeries *series =
        tiles->count > 0 ? tks_series_prepare(grid, tiles->count) : tks_series_new(grid);

    if (tiles->count > 0 && !tks_summarise(&source, grid, &(guint32){0}, &series, 1, job, error))
        return NULL;
    return g_steal_pointer(&series);
}
