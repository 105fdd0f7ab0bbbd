/* A chunk of the log: up to TKS_CHUNK_RECORDS records in their final order, as columns.
 *
 * What repeats from record to record is a signature, listed once for the chunk with its count. So
 * a filter is decided once per signature, and most chunks are counted without being decoded. */
#pragma once

#include "store/catalog.h"
#include "store/codec.h"

#define TKS_CHUNK_RECORDS 32768

/* Spans nested deeper share this last row. */
#define TKS_MAX_DEPTH 255

typedef struct {
    guint32 event;
    guint32 lane;
    guint16 cpu;
    guint8 kind;
    guint8 layer;
    guint8 depth;
    guint32 count;
} TksSignature;

typedef struct {
    guint count;
    TksTime *times;
    gint64 *extents;
    guint16 *signature_of;
    GArray *signatures; /* TksSignature */
} TksChunk;

/* Reference-counted, with room for `capacity` records. */
TksChunk *tks_chunk_new(guint capacity);
TksChunk *tks_chunk_ref(TksChunk *chunk);
void tks_chunk_unref(TksChunk *chunk);

static inline const TksSignature *tks_chunk_signature(const TksChunk *chunk, guint record)
{
    return &g_array_index(chunk->signatures, TksSignature, chunk->signature_of[record]);
}

/* It holds at least one record. */
static inline TksChunkBounds tks_chunk_bounds(const TksChunk *chunk)
{
    return (TksChunkBounds){chunk->times[0], chunk->times[chunk->count - 1], chunk->count};
}

/* `step` divides every difference between the times. `column` has room for the chunk. */
GBytes *tks_chunk_encode_core(const TksChunk *chunk, guint64 step, TksEncoder *encoder,
                              guint64 *column);
GBytes *tks_chunk_encode_signatures(const TksChunk *chunk, TksEncoder *encoder, guint64 *column);

/* Both return NULL if the bytes disagree with themselves, the bounds or the catalog. */
GArray *tks_chunk_decode_signatures(GBytes *bytes, const TksChunkBounds *bounds,
                                    const TksCatalog *catalog);
TksChunk *tks_chunk_decode_core(GBytes *bytes, const TksChunkBounds *bounds, GArray *signatures);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksChunk, tks_chunk_unref)
