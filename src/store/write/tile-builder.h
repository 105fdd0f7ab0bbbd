/* Builds the tiles of a stream of batches in one pass. Each record goes into the lowest stored tile
 * that covers it, and each finished tile into its parent. */
#pragma once

#include "store/batch.h"

typedef struct {
    /* Stores a row, and gives it an id. */
    gboolean (*put_row)(gpointer data, GBytes *row, guint64 *id, GError **error);
    gboolean (*put_directory)(gpointer data, guint64 tile_id, GBytes *directory, GError **error);
    gpointer data;
} TksTileSink;

typedef struct TksTileBuilder TksTileBuilder;

TksTileBuilder *tks_tile_builder_new(TksTileSink sink);
void tks_tile_builder_free(TksTileBuilder *builder);

/* `next_last` is the last time in the following batch, since a tile that will cover that batch
 * begins in this one. It is NULL for the final batch, which finishes the tiles. Batches are not
 * empty, and their tracks are numbered below `n_tracks`. */
gboolean tks_tile_builder_add(TksTileBuilder *builder, const TksBatch *batch,
                              const TksTime *next_last, guint n_tracks, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTileBuilder, tks_tile_builder_free)
