/* Which tracks a record belongs to. */
#pragma once

#include "store/batch.h"
#include "store/chunk.h"

/* Fills `tracks` with the track of each of the route's targets. The targets' own `track` numbers
 * are left for the caller to look up. */
TksRoute tks_route_signature(const TksCatalog *catalog, TksLog log, const TksSignature *signature,
                             TksStoredTrack tracks[TKS_MAX_TARGETS]);

/* Adds `count` to the tracks of the signature, which the catalog gets if it lacks them. The route
 * has their numbers. */
TksRoute tks_count_in_tracks(TksCatalog *catalog, TksLog log, const TksSignature *signature,
                             guint64 count);

static inline TksBatch tks_chunk_batch(const TksChunk *chunk, const TksRoute *routes)
{
    return (TksBatch){chunk->count,        chunk->times, chunk->extents,
                      chunk->signature_of, routes,       chunk->signatures->len};
}
