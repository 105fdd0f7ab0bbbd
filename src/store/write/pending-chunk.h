/* A chunk on its way from the writer to the database. */
#pragma once

#include "store/batch.h"
#include "store/chunk-fields.h"

typedef struct {
    guint32 event;
    guint32 lane;
    guint16 cpu;
    guint8 kind;
    guint8 shelf;
    guint8 depth;
} TksDraftRecord;

typedef struct {
    /* Filled by the writer. */
    TksLog log;
    TksChunk *chunk; /* its count, times and extents */
    TksDraftRecord *records;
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
} TksDraft;

TksDraft *tks_draft_new(void);
void tks_draft_free(TksDraft *draft);

/* Empties the draft for use again. */
void tks_draft_reset(TksDraft *draft);

/* `column` has room for a chunk. */
void tks_draft_encode(TksDraft *draft, TksEncoder *encoder, guint64 *column);

static inline void tks_draft_append(TksDraft *draft, const TksRecord *record)
{
    TksChunkFields *fields = draft->fields;
    guint at = draft->chunk->count++;
    gsize offset = fields->bytes->len;

    draft->chunk->times[at] = record->time;
    draft->chunk->extents[at] = record->extent;
    draft->records[at] =
        (TksDraftRecord){record->event, record->lane, record->cpu, record->kind, record->shelf, 0};
    fields->offsets[at] = (guint32)offset;
    fields->sizes[at] = record->fields_size;
    if (record->fields_size == 0)
        return;
    if (offset + record->fields_size >= fields->bytes->allocated_len)
        g_string_set_size(fields->bytes, offset + record->fields_size);
    memcpy(fields->bytes->str + offset, record->fields, record->fields_size);
    fields->bytes->len = offset + record->fields_size;
}

static inline gboolean tks_draft_is_full(const TksDraft *draft)
{
    return draft->chunk->count == TKS_CHUNK_RECORDS ||
           draft->fields->bytes->len >= TKS_CHUNK_FIELD_BYTES - 64;
}
