/* Decides which tiles are stored, and holds batches back until that is known for their records.
 *
 * A tile is stored only if it covers a whole stretch of batches. A stretch is one batch where few
 * tracks are active. With many, such a tile would have nearly as many cells as records, so the
 * stretch is longer. */
#pragma once

#include "store/batch.h"

typedef struct TksBatchQueue TksBatchQueue;

TksBatchQueue *tks_batch_queue_new(void);
void tks_batch_queue_free(TksBatchQueue *queue);

/* The arguments are those of tks_tile_builder_add(). The batch is borrowed until
 * tks_batch_queue_take() has returned NULL. */
void tks_batch_queue_push(TksBatchQueue *queue, const TksBatch *batch, const TksTime *next_last,
                          guint n_tracks);

/* The oldest batch, valid until the next call; NULL if there is none, or if it must wait. */
const TksBatch *tks_batch_queue_take(TksBatchQueue *queue);

/* The level of the smallest stored tile around `time`, which lies in the batch last taken. The
 * batch's later records belong in the same tile until `*end`. */
guint tks_batch_queue_level(const TksBatchQueue *queue, TksTime time, TksWide *end);
