/* Gives each span the first row of its lane and span layer that is free at its start. For spans
 * that nest, that is their depth; spans that merely overlap get rows of their own too. */
#pragma once

#include "store/write/pending-chunk.h"

typedef struct TksNesting TksNesting;

TksNesting *tks_nesting_new(void);
void tks_nesting_free(TksNesting *nesting);

/* Sets the depths of a log's next pending chunk. Of spans that start together, the longer is
 * outside. */
void tks_nesting_place(TksNesting *nesting, TksPendingChunk *pending);

/* A row that a span holds until `end`. */
typedef struct {
    guint32 key; /* of its lane and span layer */
    guint32 depth;
    TksTime end;
} TksBusyRow;

/* The TksBusyRow that are still held after `time`, in order of key and depth. */
GArray *tks_nesting_save(const TksNesting *nesting, TksTime time);

/* Frees all rows but those. */
void tks_nesting_restore(TksNesting *nesting, const GArray *busy_rows);
