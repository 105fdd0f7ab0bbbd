#include "store/write/pending-chunk.h"

TksPendingChunk *tks_pending_chunk_new(void)
{
    TksPendingChunk *pending = g_new0(TksPendingChunk, 1);

    pending->chunk = tks_chunk_new(TKS_CHUNK_RECORDS);
    pending->chunk->signatures = g_array_new(FALSE, FALSE, sizeof(TksSignature));
    pending->records = g_new(TksPendingRecord, TKS_CHUNK_RECORDS);
    pending->fields = tks_chunk_fields_new();
    pending->routes = g_array_new(FALSE, FALSE, sizeof(TksRoute));
    return pending;
}

void tks_pending_chunk_reset(TksPendingChunk *pending)
{
    pending->chunk->count = 0;
    g_array_set_size(pending->chunk->signatures, 0);
    g_array_set_size(pending->routes, 0);
    g_string_truncate(pending->fields->bytes, 0);
    g_clear_pointer(&pending->signature_bytes, g_bytes_unref);
    g_clear_pointer(&pending->core_bytes, g_bytes_unref);
    g_clear_pointer(&pending->field_bytes, g_bytes_unref);
}

void tks_pending_chunk_free(TksPendingChunk *pending)
{
    tks_pending_chunk_reset(pending);
    tks_chunk_unref(pending->chunk);
    g_free(pending->records);
    tks_chunk_fields_free(pending->fields);
    g_array_unref(pending->routes);
    g_free(pending);
}

void tks_pending_chunk_encode(TksPendingChunk *pending, TksEncoder *encoder, guint64 *column)
{
    pending->signature_bytes = tks_chunk_encode_signatures(pending->chunk, encoder, column);
    pending->core_bytes = tks_chunk_encode_core(pending->chunk, pending->step, encoder, column);
    pending->field_bytes =
        tks_chunk_fields_encode(pending->fields, pending->chunk, encoder, column);
}
