/* A pair's latency over time: the tiles of its matched intervals, kept in scratch space. */
#pragma once

#include "model/pairing/interval.h"
#include "store/read/summary.h"

typedef struct TksIntervalTiles TksIntervalTiles;

TksIntervalTiles *tks_interval_tiles_new(void);
void tks_interval_tiles_free(TksIntervalTiles *tiles);

/* Entries come in order; all but the matched ones are passed over. */
void tks_interval_tiles_add(TksIntervalTiles *tiles, const TksInterval *entries, gsize n);
gboolean tks_interval_tiles_finish(TksIntervalTiles *tiles, GError **error);

/* `scan` is as in TksTileSource, and passes its entries to tks_interval_tiles_scanned(). */
TksSeries *tks_interval_tiles_summarise(const TksIntervalTiles *tiles, const TksGrid *grid,
                                        gboolean (*scan)(gpointer data, TksRange range,
                                                         TksSummary *summary, GError **error),
                                        gpointer data, const TksJob *job, GError **error);
void tks_interval_tiles_scanned(TksSummary *summary, const TksInterval *entries, gsize n);
