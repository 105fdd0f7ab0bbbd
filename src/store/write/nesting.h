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
