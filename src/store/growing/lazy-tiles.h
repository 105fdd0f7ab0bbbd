/* The tiles of a growing log. A tile is made when a view first needs it, from the four below it,
 * and serves every snapshot that has the same chunks there. The tiles over the newest chunks would
 * soon be out of date, so a view goes down to their finished parts instead. */
#pragma once

#include "store/growing/kept-chunk.h"
#include "store/read/summary.h"

/* Any thread may use it. */
typedef struct TksTileCache TksTileCache;

TksTileCache *tks_tile_cache_new(TksBlobFile *file);
TksTileCache *tks_tile_cache_ref(TksTileCache *cache);
void tks_tile_cache_unref(TksTileCache *cache);

/* One log of one snapshot. */
typedef struct {
    TksTileCache *cache;
    GPtrArray *chunks; /* TksKeptChunk */
    const TksCatalog *catalog;
    TksLog log;
    const TksTileSource *records; /* its scan and bounds */
} TksLazyTiles;

/* As tks_summarise(). */
gboolean tks_lazy_tiles_summarise(const TksLazyTiles *tiles, const TksGrid *grid,
                                  const guint32 *tracks, TksSeries *const *series, guint n_tracks,
                                  const TksJob *job, GError **error);
