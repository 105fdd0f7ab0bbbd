#include "store/read/prefetcher.h"

enum {
    KEPT_CHUNKS = 3, /* a scan's first chunks are cached, since short scans come back to them */
    KEPT_FIELDS = 2, /* and so are their fields, if the scan wants all of them */
    LONG_SCAN = 8,
    N_DECODED = 4,
};

struct TksPrefetcher {
    TksProfile *profile;
    TksLog log;
    const TksScan *scan;
    guint first_chunk;
    guint count;
    guint n_served;
    TksDecodedChunk ring[N_DECODED]; /* a ring, by the chunk's place in the scan */

    GThread *thread;
    GMutex lock;
    GCond changed;
    guint n_begun;
    gboolean is_loaded[N_DECODED];
    guint n_released; /* decoded chunks that the cursor is done with */
    gboolean is_stopping;
};

static gboolean log_has_events(const TksCatalog *catalog, TksLog log, const guint8 *events)
{
    for (guint i = 0; events && i < catalog->events->len; i++)
        if (events[i] && tks_catalog_event(catalog, i)->counts[log] > 0)
            return TRUE;
    return !events;
}

static gboolean excerpt_has_all(const TksCatalog *catalog, const guint8 *events)
{
    for (guint i = 0; events && i < catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(catalog, i);

        if (events[i] && event->counts[TKS_LOG_SOURCE] > 0 && !event->is_in_excerpt)
            return FALSE;
    }
    return events != NULL;
}

TksPrefetcher *tks_prefetcher_new(TksProfile *profile, TksLog log, const TksScan *scan)
{
    const TksCatalog *catalog = tks_profile_catalog(profile);
    TksPrefetcher *prefetcher = g_new0(TksPrefetcher, 1);

    prefetcher->profile = profile;
    prefetcher->log = log;
    prefetcher->scan = scan;
    g_mutex_init(&prefetcher->lock);
    g_cond_init(&prefetcher->changed);
    if ((log == TKS_LOG_DERIVED && !scan->with_derived) || scan->range.from >= scan->range.to ||
        !log_has_events(catalog, log, scan->events))
        return prefetcher;
    if (log == TKS_LOG_SOURCE && excerpt_has_all(catalog, scan->events))
        prefetcher->log = log = TKS_LOG_EXCERPT;
    prefetcher->first_chunk = tks_profile_find_chunk(profile, log, scan->range.from);
    prefetcher->count =
        MIN(tks_profile_find_chunk(profile, log, scan->range.to) + 1, catalog->chunks[log]->len) -
        prefetcher->first_chunk;
    return prefetcher;
}

void tks_prefetcher_free(TksPrefetcher *prefetcher)
{
    g_mutex_lock(&prefetcher->lock);
    prefetcher->is_stopping = TRUE;
    g_cond_signal(&prefetcher->changed);
    g_mutex_unlock(&prefetcher->lock);
    g_clear_pointer(&prefetcher->thread, g_thread_join);
    for (TksDecodedChunk *decoded = prefetcher->ring; decoded < prefetcher->ring + N_DECODED;
         decoded++) {
        g_clear_pointer(&decoded->chunk, tks_chunk_unref);
        g_clear_pointer(&decoded->fields, tks_chunk_fields_unref);
        g_clear_error(&decoded->failure);
        g_free(decoded->taken);
    }
    g_mutex_clear(&prefetcher->lock);
    g_cond_clear(&prefetcher->changed);
    g_free(prefetcher);
}

guint tks_prefetcher_count(const TksPrefetcher *prefetcher)
{
    return prefetcher->count;
}

static void select_records(TksDecodedChunk *decoded, const guint8 *takes, TksRange range)
{
    const TksChunk *chunk = decoded->chunk;
    gsize to = tks_times_lower_bound(chunk->times, chunk->count, range.to);
    guint n = 0;

    if (!decoded->taken)
        decoded->taken = g_new(guint16, TKS_CHUNK_RECORDS);
    for (gsize i = tks_times_lower_bound(chunk->times, chunk->count, range.from); i < to; i++) {
        decoded->taken[n] = (guint16)i;
        n += takes[chunk->signature_of[i]];
    }
    decoded->n_taken = n;
}

static void load_fields(const TksPrefetcher *prefetcher, guint place, TksDecodedChunk *decoded)
{
    const TksScan *scan = prefetcher->scan;
    guint number = prefetcher->first_chunk + place;
    gboolean is_shared = place < KEPT_FIELDS && !scan->events && !scan->names;

    if (is_shared || decoded->are_fields_shared)
        g_clear_pointer(&decoded->fields, tks_chunk_fields_unref);
    decoded->are_fields_shared = is_shared;
    if (is_shared) {
        decoded->fields = tks_profile_share_fields(prefetcher->profile, prefetcher->log, number,
                                                   decoded->chunk, &decoded->failure);
        return;
    }
    if (!decoded->fields)
        decoded->fields = tks_chunk_fields_new();
    tks_profile_read_fields(prefetcher->profile, prefetcher->log, number, decoded->chunk,
                            scan->events, scan->names, decoded->fields, &decoded->failure);
}

static void load(const TksPrefetcher *prefetcher, guint place, TksDecodedChunk *decoded)
{
    guint number = prefetcher->first_chunk + place;
    GError **error = &decoded->failure;
    g_autoptr(GArray) signatures = NULL;
    g_autofree guint8 *takes = NULL;
    gboolean takes_any = FALSE;

    decoded->n_taken = 0;
    g_clear_pointer(&decoded->chunk, tks_chunk_unref);
    g_clear_error(error);
    if (!(signatures =
              tks_profile_read_signatures(prefetcher->profile, prefetcher->log, number, error)))
        return;
    takes = g_new0(guint8, signatures->len);
    for (guint i = 0; i < signatures->len; i++) {
        takes[i] =
            (guint8)tks_scan_takes(prefetcher->scan, &g_array_index(signatures, TksSignature, i));
        takes_any |= takes[i];
    }
    if (!takes_any || !(decoded->chunk = tks_profile_read_signed_chunk(
                            prefetcher->profile, prefetcher->log, number, signatures,
                            place < KEPT_CHUNKS, error)))
        return;
    select_records(decoded, takes, prefetcher->scan->range);
    if (prefetcher->scan->with_fields && decoded->n_taken > 0)
        load_fields(prefetcher, place, decoded);
}

/* With the lock held. Loads the next chunk or, if there is none or no room for it, waits. */
static void load_or_wait(TksPrefetcher *prefetcher)
{
    guint place = prefetcher->n_begun;

    if (place == prefetcher->count || place - prefetcher->n_released == N_DECODED) {
        g_cond_wait(&prefetcher->changed, &prefetcher->lock);
        return;
    }
    prefetcher->n_begun++;
    g_mutex_unlock(&prefetcher->lock);
    load(prefetcher, place, &prefetcher->ring[place % N_DECODED]);
    g_mutex_lock(&prefetcher->lock);
    prefetcher->is_loaded[place % N_DECODED] = TRUE;
    g_cond_signal(&prefetcher->changed);
}

static gpointer work_ahead(gpointer data)
{
    TksPrefetcher *prefetcher = data;

    g_mutex_lock(&prefetcher->lock);
    while (!prefetcher->is_stopping && prefetcher->n_begun < prefetcher->count)
        load_or_wait(prefetcher);
    g_mutex_unlock(&prefetcher->lock);
    return NULL;
}

const TksDecodedChunk *tks_prefetcher_next(TksPrefetcher *prefetcher)
{
    guint place = prefetcher->n_served;

    if (place == prefetcher->count)
        return NULL;
    prefetcher->n_served++;
    if (place < LONG_SCAN) {
        load(prefetcher, place, prefetcher->ring);
        return prefetcher->ring;
    }
    g_mutex_lock(&prefetcher->lock);
    prefetcher->n_released = place;
    if (!prefetcher->thread) {
        prefetcher->n_begun = place;
        prefetcher->thread = g_thread_new("tks-prefetch", work_ahead, prefetcher);
    }
    g_cond_signal(&prefetcher->changed);
    /* A scan that takes few records would spend its time waiting here, so it loads too. */
    while (!prefetcher->is_loaded[place % N_DECODED])
        load_or_wait(prefetcher);
    prefetcher->is_loaded[place % N_DECODED] = FALSE;
    g_mutex_unlock(&prefetcher->lock);
    return &prefetcher->ring[place % N_DECODED];
}
