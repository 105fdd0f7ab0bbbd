#include "store/write/pending-chunk.h"

enum {
    SIGNATURE_SLOTS = 2 * TKS_CHUNK_RECORDS
};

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
    /* The derived log has few fields and needs the memory for its tiles. */
    if (pending->fields->bytes->allocated_len > 8 * pending->fields->bytes->len + (1 << 20)) {
        g_string_free(pending->fields->bytes, TRUE);
        pending->fields->bytes = g_string_new(NULL);
    }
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
    tks_chunk_fields_unref(pending->fields);
    g_array_unref(pending->routes);
    g_free(pending);
}

static inline gboolean signature_fits(const TksSignature *signature, const TksPendingRecord *record)
{
    return (signature->event == record->event) & (signature->lane == record->lane) &
           (signature->cpu == record->cpu) & (signature->kind == record->kind) &
           (signature->layer == record->layer) & (signature->depth == record->depth);
}

static void find_signatures(TksPendingChunk *pending)
{
    TksChunk *chunk = pending->chunk;
    TksSignature *signatures =
        &g_array_index(g_array_set_size(chunk->signatures, chunk->count), TksSignature, 0);
    guint16 slots[SIGNATURE_SLOTS] = {0}; /* a signature's number plus one */
    guint n = 0;

    for (guint i = 0; i < chunk->count; i++) {
        const TksPendingRecord *record = &pending->records[i];
        guint64 key = record->event ^ (guint64)record->lane << 16 ^ (guint64)record->cpu << 36 ^
                      (guint64)record->depth << 28 ^ (guint64)record->kind << 13;
        guint slot = (guint)(key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 48);

        while (slots[slot] && !signature_fits(&signatures[slots[slot] - 1], record))
            slot = (slot + 1) % SIGNATURE_SLOTS;
        if (!slots[slot]) {
            signatures[n] = (TksSignature){record->event,
                                           record->lane,
                                           record->cpu,
                                           record->kind,
                                           record->layer,
                                           record->depth,
                                           0};
            slots[slot] = (guint16)++n;
        }
        chunk->signature_of[i] = slots[slot] - 1;
        signatures[chunk->signature_of[i]].count++;
    }
    g_array_set_size(chunk->signatures, n);
}

void tks_pending_chunk_close(TksPendingChunk *pending)
{
    const TksChunk *chunk = pending->chunk;

    find_signatures(pending);
    pending->step = 0;
    for (guint i = 1; i < chunk->count && pending->step != 1; i++)
        pending->step = tks_common_divisor(pending->step,
                                           tks_time_distance(chunk->times[i - 1], chunk->times[i]));
}

void tks_pending_chunk_encode(TksPendingChunk *pending, TksEncodeBuffer *buffer)
{
    TksEncoder *encoder = &buffer->encoder;
    guint64 *column = buffer->column;

    pending->signature_bytes = tks_chunk_encode_signatures(pending->chunk, encoder, column);
    pending->core_bytes = tks_chunk_encode_core(pending->chunk, pending->step, encoder, column);
    pending->field_bytes =
        tks_chunk_fields_encode(pending->fields, pending->chunk, encoder, column);
}

gboolean tks_pending_chunk_store(TksPendingChunk *pending, TksDatabase *database,
                                 TksEncodeBuffer *buffer, GError **error)
{
    guint64 key = tks_log_key(pending->log, pending->number);

    if (!pending->core_bytes)
        tks_pending_chunk_encode(pending, buffer);
    return tks_database_put(database, TKS_TABLE_SIGNATURES, key, pending->signature_bytes, error) &&
           tks_database_put(database, TKS_TABLE_CORE, key, pending->core_bytes, error) &&
           tks_database_put(database, TKS_TABLE_FIELDS, key, pending->field_bytes, error);
}
