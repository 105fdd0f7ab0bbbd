#include "store/read/prefetcher.h"

enum {
    KEPT_CHUNKS = 3, /* a scan's first chunks are cached, since short scans come back to them */
    LONG_SCAN = 8,
    N_SERVINGS = 4,
};

struct TksFeeder {
    TksProfile *profile;
    TksLog log;
    const TksScan *scan;
    guint first_chunk;
    guint count;
    guint n_served;
    TksServing servings[N_SERVINGS]; /* a ring, by the chunk's place in the scan */

    GThread *thread;
    GMutex lock;
    GCond changed;
    guint n_loaded;
    guint n_released; /* servings that the cursor is done with */
    gboolean is_stopping;
};

static gboolean log_has_events(const TksCatalog *catalog, TksLog log, const guint8 *events)
{
    for (guint i = 0; events && i < catalog->events->len; i++)
        if (events[i] && tks_catalog_event(catalog, i)->counts[log] > 0)
            return TRUE;
    return !events;
}

TksFeeder *tks_feeder_new(TksProfile *profile, TksLog log, const TksScan *scan)
{
    const TksCatalog *catalog = tks_profile_catalog(profile);
    TksFeeder *feeder = g_new0(TksFeeder, 1);

    feeder->profile = profile;
    feeder->log = log;
    feeder->scan = scan;
    g_mutex_init(&feeder->lock);
    g_cond_init(&feeder->changed);
    if ((log == TKS_LOG_DERIVED && !scan->with_derived) || scan->range.from >= scan->range.to ||
        !log_has_events(catalog, log, scan->events))
        return feeder;
    feeder->first_chunk = tks_profile_find_chunk(profile, log, scan->range.from);
    feeder->count =
        MIN(tks_profile_find_chunk(profile, log, scan->range.to) + 1, catalog->chunks[log]->len) -
        feeder->first_chunk;
    return feeder;
}

void tks_feeder_free(TksFeeder *feeder)
{
    g_mutex_lock(&feeder->lock);
    feeder->is_stopping = TRUE;
    g_cond_signal(&feeder->changed);
    g_mutex_unlock(&feeder->lock);
    g_clear_pointer(&feeder->thread, g_thread_join);
    for (TksServing *serving = feeder->servings; serving < feeder->servings + N_SERVINGS;
         serving++) {
        g_clear_pointer(&serving->chunk, tks_chunk_unref);
        g_clear_pointer(&serving->fields, tks_chunk_fields_free);
        g_clear_error(&serving->failure);
        g_free(serving->taken);
    }
    g_mutex_clear(&feeder->lock);
    g_cond_clear(&feeder->changed);
    g_free(feeder);
}

guint tks_feeder_count(const TksFeeder *feeder)
{
    return feeder->count;
}

static void select_records(TksServing *serving, const guint8 *takes, TksRange range)
{
    const TksChunk *chunk = serving->chunk;
    gsize to = tks_times_lower_bound(chunk->times, chunk->count, range.to);
    guint n = 0;

    if (!serving->taken)
        serving->taken = g_new(guint16, TKS_CHUNK_RECORDS);
    for (gsize i = tks_times_lower_bound(chunk->times, chunk->count, range.from); i < to; i++) {
        serving->taken[n] = (guint16)i;
        n += takes[chunk->signature_of[i]];
    }
    serving->n_taken = n;
}

static void load(const TksFeeder *feeder, guint place, TksServing *serving)
{
    guint number = feeder->first_chunk + place;
    GError **error = &serving->failure;
    g_autoptr(GArray) signatures = NULL;
    g_autofree guint8 *takes = NULL;
    gboolean takes_any = FALSE;

    serving->n_taken = 0;
    g_clear_pointer(&serving->chunk, tks_chunk_unref);
    g_clear_error(error);
    if (!(signatures = tks_profile_read_signatures(feeder->profile, feeder->log, number, error)))
        return;
    takes = g_new0(guint8, signatures->len);
    for (guint i = 0; i < signatures->len; i++) {
        takes[i] =
            (guint8)tks_scan_takes(feeder->scan, &g_array_index(signatures, TksSignature, i));
        takes_any |= takes[i];
    }
    if (!takes_any ||
        !(serving->chunk = tks_profile_read_signed_chunk(feeder->profile, feeder->log, number,
                                                         signatures, place < KEPT_CHUNKS, error)))
        return;
    select_records(serving, takes, feeder->scan->range);
    if (!feeder->scan->with_fields || serving->n_taken == 0)
        return;
    if (!serving->fields)
        serving->fields = tks_chunk_fields_new();
    tks_profile_read_fields(feeder->profile, feeder->log, number, serving->chunk,
                            feeder->scan->events, serving->fields, error);
}

static gpointer work_ahead(gpointer data)
{
    TksFeeder *feeder = data;

    g_mutex_lock(&feeder->lock);
    while (!feeder->is_stopping && feeder->n_loaded < feeder->count) {
        guint place = feeder->n_loaded;

        if (place - feeder->n_released == N_SERVINGS) {
            g_cond_wait(&feeder->changed, &feeder->lock);
            continue;
        }
        g_mutex_unlock(&feeder->lock);
        load(feeder, place, &feeder->servings[place % N_SERVINGS]);
        g_mutex_lock(&feeder->lock);
        feeder->n_loaded++;
        g_cond_signal(&feeder->changed);
    }
    g_mutex_unlock(&feeder->lock);
    return NULL;
}

const TksServing *tks_feeder_next(TksFeeder *feeder)
{
    guint place = feeder->n_served;

    if (place == feeder->count)
        return NULL;
    feeder->n_served++;
    if (place < LONG_SCAN) {
        load(feeder, place, feeder->servings);
        return feeder->servings;
    }
    g_mutex_lock(&feeder->lock);
    feeder->n_released = place;
    if (!feeder->thread) {
        feeder->n_loaded = place;
        feeder->thread = g_thread_new("feeder", work_ahead, feeder);
    }
    g_cond_signal(&feeder->changed);
    while (feeder->n_loaded <= place)
        g_cond_wait(&feeder->changed, &feeder->lock);
    g_mutex_unlock(&feeder->lock);
    return &feeder->servings[place % N_SERVINGS];
}
