/* The field bytes of a chunk's records, grouped by event so that a reader unpacks only the events
 * that it wants. Where an event's records all have one size, each 8 bytes of them is a column.
 * Else tagged lists go into field-columns.h's columns, and anything else is one block. */
#pragma once

#include "store/chunk.h"

/* The writer ends a chunk early once its fields pass this. */
#define TKS_CHUNK_FIELD_BYTES (4 << 20)

/* A full chunk, one more record, and the padding of every record to whole words. */
#define TKS_MAX_CHUNK_FIELD_BYTES                                                                  \
    (TKS_CHUNK_FIELD_BYTES + TKS_MAX_FIELD_BYTES + 8 * TKS_CHUNK_RECORDS)

typedef struct {
    guint32 *offsets; /* into `bytes`, by record */
    guint32 *sizes;
    GString *bytes;
} TksChunkFields;

TksChunkFields *tks_chunk_fields_new(void);
void tks_chunk_fields_unref(TksChunkFields *fields);

/* `column` has room for the chunk. Pads `fields->bytes`. */
GBytes *tks_chunk_fields_encode(TksChunkFields *fields, const TksChunk *chunk, TksEncoder *encoder,
                                guint64 *column);

/* Marks by event and by field name; NULL takes all. */
typedef struct {
    const guint8 *events;
    const guint8 *names;
    const TksCatalog *catalog; /* needed with `names` */
} TksFieldChoice;

/* Refills `fields`. Records of other events get size 0, and other names may be left out. FALSE if
 * the bytes are malformed. */
gboolean tks_chunk_fields_decode(TksChunkFields *fields, GBytes *bytes, const TksChunk *chunk,
                                 const TksFieldChoice *choice);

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksChunkFields, tks_chunk_fields_unref)
