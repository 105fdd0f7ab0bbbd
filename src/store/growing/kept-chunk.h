/* An encoded chunk that snapshots share. It never changes: its log replaces it by another. */
#pragma once

#include "store/catalog.h"
#include "store/growing/blobs.h"

typedef enum {
    TKS_PART_SIGNATURES,
    TKS_PART_CORE,
    TKS_PART_FIELDS,
    TKS_PART_RANKS, /* which only its log reads */
    TKS_N_PARTS,
} TksChunkPart;

/* Reference-counted by g_atomic_rc_box. */
typedef struct {
    guint64 serial; /* no other chunk of its log has had it */
    TksChunkBounds bounds;
    TksBlob parts[TKS_N_PARTS];
} TksKeptChunk;

static inline void tks_kept_chunk_clear(gpointer chunk)
{
    for (guint part = 0; part < TKS_N_PARTS; part++)
        tks_blob_clear(&((TksKeptChunk *)chunk)->parts[part]);
}

static inline void tks_kept_chunk_unref(gpointer chunk)
{
    g_atomic_rc_box_release_full(chunk, tks_kept_chunk_clear);
}
