#include "store/write/write-thread.h"

#include "store/routing.h"
#include "store/write/tile-builder.h"

enum {
    N_DRAFTS = 6,
    BACKLOG = 2, /* with this many drafts waiting, the submitting thread encodes */
};

typedef struct {
    TksEncoder encoder;
    guint64 column[TKS_CHUNK_RECORDS];
} Desk;

struct TksScribe {
    TksDatabase *database;
    GThread *thread;
    GPtrArray *drafts;
    GAsyncQueue *empty;
    GAsyncQueue *submitted; /* the scribe itself marks the end */
    GError *failure;        /* set once, atomically */
    Desk submitter_desk;

    /* The thread's own. */
    Desk desk;
    TksTileBuilder *tiles;
    TksDraft *held; /* its tiles wait for the next draft's last time */
    guint64 n_rows;
};

static gboolean put_row(gpointer data, GBytes *row, guint64 *id, GError **error)
{
    TksScribe *scribe = data;

    *id = scribe->n_rows++;
    return tks_database_put(scribe->database, TKS_TABLE_CELLS, *id, row, error);
}

static gboolean put_directory(gpointer data, guint64 tile_id, GBytes *directory, GError **error)
{
    TksScribe *scribe = data;

    return tks_database_put(scribe->database, TKS_TABLE_TILES,
                            tks_log_key(scribe->held->log, tile_id), directory, error);
}

static gboolean store_held(TksScribe *scribe, const TksDraft *next, GError **error)
{
    TksDraft *draft = scribe->held;
    TksBatch batch = tks_chunk_batch(draft->chunk, &g_array_index(draft->routes, TksRoute, 0));
    gboolean continues = next && next->log == draft->log;
    guint64 key = tks_log_key(draft->log, draft->number);

    if (draft->number == 0) {
        g_clear_pointer(&scribe->tiles, tks_tile_builder_free);
        scribe->tiles = tks_tile_builder_new((TksTileSink){put_row, put_directory, scribe});
    }
    if (!draft->core_bytes)
        tks_draft_encode(draft, &scribe->desk.encoder, scribe->desk.column);
    return tks_database_put(scribe->database, TKS_TABLE_SIGNATURES, key, draft->signature_bytes,
                            error) &&
           tks_database_put(scribe->database, TKS_TABLE_CORE, key, draft->core_bytes, error) &&
           tks_database_put(scribe->database, TKS_TABLE_FIELDS, key, draft->field_bytes, error) &&
           tks_tile_builder_add(scribe->tiles, &batch,
                                continues ? &next->chunk->times[next->chunk->count - 1] : NULL,
                                draft->n_tracks, error);
}

static gpointer run(gpointer data)
{
    TksScribe *scribe = data;

    do {
        gpointer item = g_async_queue_pop(scribe->submitted);
        TksDraft *next = item == scribe ? NULL : item;
        GError *error = NULL;

        if (scribe->held) {
            if (!g_atomic_pointer_get(&scribe->failure) && !store_held(scribe, next, &error))
                g_atomic_pointer_set(&scribe->failure, error);
            tks_draft_reset(scribe->held);
            g_async_queue_push(scribe->empty, scribe->held);
        }
        scribe->held = next;
    } while (scribe->held);
    return NULL;
}

TksScribe *tks_scribe_new(TksDatabase *database)
{
    TksScribe *scribe = g_new0(TksScribe, 1);

    scribe->database = database;
    scribe->drafts = g_ptr_array_new_with_free_func((GDestroyNotify)tks_draft_free);
    scribe->empty = g_async_queue_new();
    scribe->submitted = g_async_queue_new();
    tks_encoder_init(&scribe->desk.encoder, TRUE);
    tks_encoder_init(&scribe->submitter_desk.encoder, TRUE);
    scribe->thread = g_thread_new("scribe", run, scribe);
    return scribe;
}

static void join(TksScribe *scribe)
{
    if (!scribe->thread)
        return;
    g_async_queue_push(scribe->submitted, scribe);
    g_thread_join(g_steal_pointer(&scribe->thread));
}

void tks_scribe_free(TksScribe *scribe)
{
    join(scribe);
    g_clear_error(&scribe->failure);
    g_clear_pointer(&scribe->tiles, tks_tile_builder_free);
    tks_encoder_clear(&scribe->desk.encoder);
    tks_encoder_clear(&scribe->submitter_desk.encoder);
    g_async_queue_unref(scribe->empty);
    g_async_queue_unref(scribe->submitted);
    g_ptr_array_unref(scribe->drafts);
    g_free(scribe);
}

TksDraft *tks_scribe_get_draft(TksScribe *scribe)
{
    TksDraft *draft = g_async_queue_try_pop(scribe->empty);

    if (draft)
        return draft;
    if (scribe->drafts->len == N_DRAFTS)
        return g_async_queue_pop(scribe->empty);
    draft = tks_draft_new();
    g_ptr_array_add(scribe->drafts, draft);
    return draft;
}

static gboolean check(TksScribe *scribe, GError **error)
{
    const GError *failure = g_atomic_pointer_get(&scribe->failure);

    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

gboolean tks_scribe_submit(TksScribe *scribe, TksDraft *draft, GError **error)
{
    if (g_async_queue_length(scribe->submitted) >= BACKLOG)
        tks_draft_encode(draft, &scribe->submitter_desk.encoder, scribe->submitter_desk.column);
    g_async_queue_push(scribe->submitted, draft);
    return check(scribe, error);
}

gboolean tks_scribe_finish(TksScribe *scribe, GError **error)
{
    join(scribe);
    return check(scribe, error);
}
