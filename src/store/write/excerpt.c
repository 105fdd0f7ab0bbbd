#include "store/write/excerpt.h"

/* Every event starts out rare. Whenever the rare ones together pass their share of the log, the
 * most frequent becomes common for good, since its later records are left out. */
enum {
    SHARE = 16,
    ALLOWANCE = TKS_CHUNK_RECORDS / 2, /* beyond the share, for a log whose start is unusual */
    MAX_COMMON = 8,                    /* with more, no few events make up the log */
    SHORTEST_LOG = 8 * TKS_CHUNK_RECORDS,
};

#define COMMON G_MAXUINT64

struct TksExcerpt {
    TksDatabase *database;
    GArray *counts; /* guint64 by event, or COMMON */
    guint64 n_records;
    guint64 n_rare;
    guint n_common;
    TksPendingChunk *pending; /* NULL once the excerpt is given up */
    GArray *chunks;           /* TksChunkBounds */
};

TksExcerpt *tks_excerpt_new(TksDatabase *database)
{
    TksExcerpt *excerpt = g_new0(TksExcerpt, 1);

    excerpt->database = database;
    excerpt->counts = g_array_new(FALSE, TRUE, sizeof(guint64));
    excerpt->pending = tks_pending_chunk_new();
    excerpt->pending->log = TKS_LOG_EXCERPT;
    excerpt->chunks = g_array_new(FALSE, FALSE, sizeof(TksChunkBounds));
    return excerpt;
}

void tks_excerpt_free(TksExcerpt *excerpt)
{
    g_array_unref(excerpt->counts);
    g_clear_pointer(&excerpt->pending, tks_pending_chunk_free);
    g_array_unref(excerpt->chunks);
    g_free(excerpt);
}

static guint64 *count_of(TksExcerpt *excerpt, guint32 event)
{
    if (event >= excerpt->counts->len)
        g_array_set_size(excerpt->counts, event + 1);
    return &g_array_index(excerpt->counts, guint64, event);
}

static void make_most_frequent_common(TksExcerpt *excerpt)
{
    guint32 most = 0;

    for (guint32 event = 1; event < excerpt->counts->len; event++)
        if (*count_of(excerpt, most) == COMMON ||
            (*count_of(excerpt, event) != COMMON &&
             *count_of(excerpt, event) > *count_of(excerpt, most)))
            most = event;
    excerpt->n_rare -= *count_of(excerpt, most);
    *count_of(excerpt, most) = COMMON;
    excerpt->n_common++;
}

static void count_events(TksExcerpt *excerpt, const TksChunk *chunk)
{
    for (guint i = 0; i < chunk->signatures->len; i++) {
        const TksSignature *signature = &g_array_index(chunk->signatures, TksSignature, i);
        guint64 *count = count_of(excerpt, signature->event);

        if (*count != COMMON) {
            *count += signature->count;
            excerpt->n_rare += signature->count;
        }
    }
    excerpt->n_records += chunk->count;
    while (excerpt->n_rare > excerpt->n_records / SHARE + ALLOWANCE &&
           excerpt->n_common <= MAX_COMMON)
        make_most_frequent_common(excerpt);
}

static gboolean end_chunk(TksExcerpt *excerpt, TksEncodeBuffer *buffer, GError **error)
{
    TksPendingChunk *pending = excerpt->pending;
    TksChunkBounds bounds = tks_chunk_bounds(pending->chunk);
    gboolean is_stored;

    pending->number = excerpt->chunks->len;
    g_array_append_val(excerpt->chunks, bounds);
    tks_pending_chunk_close(pending);
    is_stored = tks_pending_chunk_store(pending, excerpt->database, buffer, error);
    tks_pending_chunk_reset(pending);
    return is_stored;
}

gboolean tks_excerpt_add(TksExcerpt *excerpt, const TksPendingChunk *source,
                         TksEncodeBuffer *buffer, GError **error)
{
    const TksChunk *chunk = source->chunk;
    TksPendingChunk *pending = excerpt->pending;
    guint8 is_rare[TKS_CHUNK_RECORDS] = {0}; /* by signature */
    guint left = 0;

    if (!pending)
        return TRUE;
    count_events(excerpt, chunk);
    if (excerpt->n_common > MAX_COMMON) {
        g_clear_pointer(&excerpt->pending, tks_pending_chunk_free);
        return TRUE;
    }
    for (guint i = 0; i < chunk->signatures->len; i++) {
        const TksSignature *signature = &g_array_index(chunk->signatures, TksSignature, i);

        is_rare[i] = *count_of(excerpt, signature->event) != COMMON;
        left += is_rare[i] * signature->count;
    }
    for (guint i = 0; left > 0; i++) {
        TksRecord record;

        if (!is_rare[chunk->signature_of[i]])
            continue;
        left--;
        record = tks_chunk_record(chunk, source->fields, i);
        tks_pending_chunk_append(pending, &record);
        pending->records[pending->chunk->count - 1].depth = source->records[i].depth;
        if (tks_pending_chunk_is_full(pending) && !end_chunk(excerpt, buffer, error))
            return FALSE;
    }
    return TRUE;
}

gboolean tks_excerpt_finish(TksExcerpt *excerpt, TksCatalog *catalog, TksEncodeBuffer *buffer,
                            GError **error)
{
    if (!excerpt->pending || excerpt->n_rare == 0 || excerpt->n_records < SHORTEST_LOG)
        return TRUE;
    if (excerpt->pending->chunk->count > 0 && !end_chunk(excerpt, buffer, error))
        return FALSE;
    g_array_append_vals(catalog->chunks[TKS_LOG_EXCERPT], excerpt->chunks->data,
                        excerpt->chunks->len);
    for (guint32 event = 0; event < catalog->events->len; event++)
        tks_catalog_event(catalog, event)->is_in_excerpt = *count_of(excerpt, event) != COMMON;
    return TRUE;
}
