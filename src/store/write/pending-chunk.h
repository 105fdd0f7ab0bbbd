/* A chunk on its way from the writer to the database. */
#pragma once

#include "store/batch.h"
#include "store/chunk-fields.h"
#include "store/database.h"

typedef struct {
    guint32 event;
    guint32 lane;
    guint16 cpu;
    guint8 kind;
    guint8 layer;
    guint8 depth;
} TksPendingRecord;

typedef struct {
    /* Filled by the writer. */
    TksLog log;
    TksChunk *chunk; /* its count, times and extents */
    TksPendingRecord *records;
    TksChunkFields *fields;

    /* Filled by the indexer, with the chunk's signatures. */
    guint number;
    guint64 step;   /* divides every difference between the times */
    GArray *routes; /* TksRoute, by signature */
    guint n_tracks;

    /* Filled by whichever thread encodes. */
    GBytes *signature_bytes;
    GBytes *core_bytes;
    GBytes *field_bytes;
} TksPendingChunk;

TksPendingChunk *tks_pending_chunk_new(void);
void tks_pending_chunk_free(TksPendingChunk *pending);

/* Empties the pending chunk for use again. */
void tks_pending_chunk_reset(TksPendingChunk *pending);

/* After the last record has its depth: finds the signatures and the step. */
void tks_pending_chunk_close(TksPendingChunk *pending);

/* Each thread that encodes has one. */
typedef struct {
    TksEncoder encoder;
    guint64 column[TKS_CHUNK_RECORDS];
} TksEncodeBuffer;

void tks_pending_chunk_encode(TksPendingChunk *pending, TksEncodeBuffer *buffer);

/* Encodes it first, unless that has been done. */
gboolean tks_pending_chunk_store(TksPendingChunk *pending, TksDatabase *database,
                                 TksEncodeBuffer *buffer, GError **error);

static inline void tks_pending_chunk_append(TksPendingChunk *pending, const TksRecord *record)
{
    TksChunkFields *fields = pending->fields;
    guint at = pending->chunk->count++;
    guint ahead = (at + 32) % TKS_CHUNK_RECORDS;
    gsize offset = fields->bytes->len;

    /* The other thread read these last, so its core has them. */
    __builtin_prefetch(&pending->chunk->times[ahead], 1);
    __builtin_prefetch(&pending->chunk->extents[ahead], 1);
    __builtin_prefetch(&pending->records[ahead], 1);
    pending->chunk->times[at] = record->time;
    pending->chunk->extents[at] = record->extent;
    pending->records[at] = (TksPendingRecord){record->event, record->lane,  record->cpu,
                                              record->kind,  record->layer, 0};
    fields->offsets[at] = (guint32)offset;
    fields->sizes[at] = record->fields_size;
    if (record->fields_size == 0)
        return;
    if (offset + record->fields_size >= fields->bytes->allocated_len)
        g_string_set_size(fields->bytes, offset + record->fields_size);
    memcpy(fields->bytes->str + offset, record->fields, record->fields_size);
    fields->bytes->len = offset + record->fields_size;
}

static inline gboolean tks_pending_chunk_is_full(const TksPendingChunk *pending)
{
    return pending->chunk->count == TKS_CHUNK_RECORDS ||
           pending->fields->bytes->len >= TKS_CHUNK_FIELD_BYTES - 64;
}
