/* The field bytes of a chunk's records, grouped by event so that a reader unpacks only the events
 * that it wants. Where an event's records all have one size, each 8 bytes of them is a column. */
#pragma once

#include "store/chunk.h"

/* The writer ends a chunk early once its fields pass this. */
#define TKS_CHUNK_FIELD_BYTES (4 << 20)

typedef struct {
    guint32 *offsets; /* into `bytes`, by record */
    guint32 *sizes;
    GString *bytes;
} TksChunkFields;

TksChunkFields *tks_chunk_fields_new(void);
void tks_chunk_fields_free(TksChunkFields *fields);

/* `column` has room for the chunk. Pads `fields->bytes`. */
GBytes *tks_chunk_fields_encode(TksChunkFields *fields, const TksChunk *chunk, TksEncoder *encoder,
                                guint64 *column);

/* Refills `fields` for the events marked in `wanted`, or for all if that is NULL. The other
 * records get size 0. FALSE if the bytes are malformed. */
gboolean tks_chunk_fields_decode(TksChunkFields *fields, GBytes *bytes, const TksChunk *chunk,
                                 const guint8 *wanted);

/* `fields` is nullable. */
static inline TksRecord tks_chunk_record(const TksChunk *chunk, const TksChunkFields *fields,
                                         guint index)
{
    const TksSignature *signature = tks_chunk_signature(chunk, index);

    return (TksRecord){
        .time = chunk->times[index],
        .extent = chunk->extents[index],
        .event = signature->event,
        .lane = signature->lane,
        .cpu = signature->cpu,
        .kind = signature->kind,
        .layer = signature->layer,
        .fields_size = fields ? fields->sizes[index] : 0,
        .fields = fields ? (const guint8 *)fields->bytes->str + fields->offsets[index] : NULL,
    };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksChunkFields, tks_chunk_fields_free)
