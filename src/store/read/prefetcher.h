/* Decodes one log's chunks for a cursor. Once a scan proves long, a second thread works ahead. */
#pragma once

#include "store/read/scan.h"

typedef struct {
    TksChunk *chunk;        /* NULL if the scan takes nothing from it */
    TksChunkFields *fields; /* NULL unless the scan wants them */
    gboolean are_fields_shared;
    guint16 *taken;
    guint n_taken;
    GError *failure;
} TksDecodedChunk;

typedef struct TksPrefetcher TksPrefetcher;

/* The profile and the scan must outlive the prefetcher. */
TksPrefetcher *tks_prefetcher_new(TksProfile *profile, TksLog log, const TksScan *scan);
void tks_prefetcher_free(TksPrefetcher *prefetcher);

/* How many chunks the scan has to pass. */
guint tks_prefetcher_count(const TksPrefetcher *prefetcher);

/* The next chunk, valid until the next call; NULL after the last. */
const TksDecodedChunk *tks_prefetcher_next(TksPrefetcher *prefetcher);
