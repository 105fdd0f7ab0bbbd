#include "store/write/pending-chunk.h"

TksDraft *tks_draft_new(void)
{
    TksDraft *draft = g_new0(TksDraft, 1);

    draft->chunk = tks_chunk_new(TKS_CHUNK_RECORDS);
    draft->chunk->signatures = g_array_new(FALSE, FALSE, sizeof(TksSignature));
    draft->records = g_new(TksDraftRecord, TKS_CHUNK_RECORDS);
    draft->fields = tks_chunk_fields_new();
    draft->routes = g_array_new(FALSE, FALSE, sizeof(TksRoute));
    return draft;
}

void tks_draft_reset(TksDraft *draft)
{
    draft->chunk->count = 0;
    g_array_set_size(draft->chunk->signatures, 0);
    g_array_set_size(draft->routes, 0);
    g_string_truncate(draft->fields->bytes, 0);
    g_clear_pointer(&draft->signature_bytes, g_bytes_unref);
    g_clear_pointer(&draft->core_bytes, g_bytes_unref);
    g_clear_pointer(&draft->field_bytes, g_bytes_unref);
}

void tks_draft_free(TksDraft *draft)
{
    tks_draft_reset(draft);
    tks_chunk_unref(draft->chunk);
    g_free(draft->records);
    tks_chunk_fields_free(draft->fields);
    g_array_unref(draft->routes);
    g_free(draft);
}

void tks_draft_encode(TksDraft *draft, TksEncoder *encoder, guint64 *column)
{
    draft->signature_bytes = tks_chunk_encode_signatures(draft->chunk, encoder, column);
    draft->core_bytes = tks_chunk_encode_core(draft->chunk, draft->step, encoder, column);
    draft->field_bytes = tks_chunk_fields_encode(draft->fields, draft->chunk, encoder, column);
}
