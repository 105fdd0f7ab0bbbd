#include "store/write/write-thread.h"

#include "store/routing.h"
#include "store/write/excerpt.h"
#include "store/write/tile-builder.h"

enum {
    MOST_PENDING = 6,
    FEWEST_PENDING = 4, /* where their fields take much memory */
    BACKLOG = 2,        /* with this many pending chunks waiting, the submitting thread encodes */
};

struct TksWriteThread {
    TksDatabase *database;
    GThread *thread;
    GPtrArray *pending_chunks;
    guint max_pending;
    GAsyncQueue *empty;
    GAsyncQueue *submitted; /* the write thread itself marks the end */
    GError *failure;        /* set once, atomically */
    TksEncodeBuffer submitter_buffer;

    /* The thread's own. */
    TksEncodeBuffer buffer;
    TksTileBuilder *tiles;
    TksExcerpt *excerpt;
    TksPendingChunk *held; /* its tiles wait for the next pending chunk's last time */
    guint64 n_rows;
};

static gboolean put_row(gpointer data, GBytes *row, guint64 *id, GError **error)
{
    TksWriteThread *write_thread = data;

    *id = write_thread->n_rows++;
    return tks_database_put(write_thread->database, TKS_TABLE_CELLS, *id, row, error);
}

static gboolean put_directory(gpointer data, guint64 tile_id, GBytes *directory, GError **error)
{
    TksWriteThread *write_thread = data;

    return tks_database_put(write_thread->database, TKS_TABLE_TILES,
                            tks_log_key(write_thread->held->log, tile_id), directory, error);
}

static gboolean store_held(TksWriteThread *write_thread, const TksPendingChunk *next,
                           GError **error)
{
    TksPendingChunk *pending = write_thread->held;
    TksBatch batch = tks_chunk_batch(pending->chunk, &g_array_index(pending->routes, TksRoute, 0));
    gboolean continues = next && next->log == pending->log;

    if (pending->number == 0) {
        g_clear_pointer(&write_thread->tiles, tks_tile_builder_free);
        write_thread->tiles =
            tks_tile_builder_new((TksTileSink){put_row, put_directory, write_thread});
    }
    return tks_pending_chunk_store(pending, write_thread->database, &write_thread->buffer, error) &&
           (pending->log != TKS_LOG_SOURCE ||
            tks_excerpt_add(write_thread->excerpt, pending, &write_thread->buffer, error)) &&
           tks_tile_builder_add(write_thread->tiles, &batch,
                                continues ? &next->chunk->times[next->chunk->count - 1] : NULL,
                                pending->n_tracks, error);
}

static gpointer run(gpointer data)
{
    TksWriteThread *write_thread = data;

    do {
        gpointer item = g_async_queue_pop(write_thread->submitted);
        TksPendingChunk *next = item == write_thread ? NULL : item;
        GError *error = NULL;

        if (write_thread->held) {
            if (!g_atomic_pointer_get(&write_thread->failure) &&
                !store_held(write_thread, next, &error))
                g_atomic_pointer_set(&write_thread->failure, error);
            tks_pending_chunk_reset(write_thread->held);
            g_async_queue_push(write_thread->empty, write_thread->held);
        }
        write_thread->held = next;
    } while (write_thread->held);
    return NULL;
}

TksWriteThread *tks_write_thread_new(TksDatabase *database)
{
    TksWriteThread *write_thread = g_new0(TksWriteThread, 1);

    write_thread->database = database;
    write_thread->pending_chunks =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_pending_chunk_free);
    write_thread->max_pending = MOST_PENDING;
    write_thread->excerpt = tks_excerpt_new(database);
    write_thread->empty = g_async_queue_new();
    write_thread->submitted = g_async_queue_new();
    tks_encoder_init(&write_thread->buffer.encoder, TKS_CODING_COMPRESSED);
    tks_encoder_init(&write_thread->submitter_buffer.encoder, TKS_CODING_COMPRESSED);
    write_thread->thread = g_thread_new("tks-write", run, write_thread);
    return write_thread;
}

static void join(TksWriteThread *write_thread)
{
    if (!write_thread->thread)
        return;
    g_async_queue_push(write_thread->submitted, write_thread);
    g_thread_join(g_steal_pointer(&write_thread->thread));
}

void tks_write_thread_free(TksWriteThread *write_thread)
{
    join(write_thread);
    g_clear_error(&write_thread->failure);
    g_clear_pointer(&write_thread->tiles, tks_tile_builder_free);
    tks_excerpt_free(write_thread->excerpt);
    tks_encoder_clear(&write_thread->buffer.encoder);
    tks_encoder_clear(&write_thread->submitter_buffer.encoder);
    g_async_queue_unref(write_thread->empty);
    g_async_queue_unref(write_thread->submitted);
    g_ptr_array_unref(write_thread->pending_chunks);
    g_free(write_thread);
}

TksPendingChunk *tks_write_thread_get_pending(TksWriteThread *write_thread)
{
    TksPendingChunk *pending = g_async_queue_try_pop(write_thread->empty);

    if (pending)
        return pending;
    if (write_thread->pending_chunks->len >= write_thread->max_pending)
        return g_async_queue_pop(write_thread->empty);
    pending = tks_pending_chunk_new();
    g_ptr_array_add(write_thread->pending_chunks, pending);
    return pending;
}

static gboolean check(TksWriteThread *write_thread, GError **error)
{
    const GError *failure = g_atomic_pointer_get(&write_thread->failure);

    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

gboolean tks_write_thread_submit(TksWriteThread *write_thread, TksPendingChunk *pending,
                                 GError **error)
{
    if (pending->fields->bytes->len > TKS_CHUNK_FIELD_BYTES / 2)
        write_thread->max_pending = FEWEST_PENDING;
    if (g_async_queue_length(write_thread->submitted) >= BACKLOG)
        tks_pending_chunk_encode(pending, &write_thread->submitter_buffer);
    g_async_queue_push(write_thread->submitted, pending);
    return check(write_thread, error);
}

gboolean tks_write_thread_finish(TksWriteThread *write_thread, TksCatalog *catalog, GError **error)
{
    join(write_thread);
    return check(write_thread, error) &&
           tks_excerpt_finish(write_thread->excerpt, catalog, &write_thread->buffer, error);
}
