/* Works out a full pending chunk's signatures and routes, and keeps the catalog's counts, streams,
 * tracks and bounds in step. It runs on the reader's thread, which owns the catalog. */
#pragma once

#include "store/write/nesting.h"

typedef struct TksIndexer TksIndexer;

TksIndexer *tks_indexer_new(TksCatalog *catalog);
void tks_indexer_free(TksIndexer *indexer);

/* Pending chunks come in order, one log after the other. Fails past TKS_MAX_NAMES. */
gboolean tks_indexer_add(TksIndexer *indexer, TksPendingChunk *pending, GError **error);

/* Completes the catalog after the last pending chunk. */
void tks_indexer_finish(TksIndexer *indexer);

/* For a store whose chunks are replaced, and so do not come in order. It lists the chunks in the
 * catalog itself, and restores the nesting before each. */
TksNesting *tks_indexer_nesting(TksIndexer *indexer, TksLog log);

/* Takes a chunk out of the counts. Its streams and tracks stay, and the bounds do not shrink. */
void tks_indexer_remove(TksIndexer *indexer, TksLog log, const TksChunk *chunk);
