#include "store/growing/growing-store.h"

#include "base/error.h"
#include "store/catalog-codec.h"
#include "store/growing/growing-log.h"
#include "store/growing/snapshot-private.h"

enum {
    /* Half of what fits, since each snapshot writes the last chunk again. */
    CHUNK_RECORDS = TKS_CHUNK_RECORDS / 2,
    MAX_BACKLOG = 12 << 20,
};

struct TksGrowingStore {
    TksCatalog *catalog;
    TksIndexer *indexer;
    TksBlobFile *file;
    TksGrowingLog *logs[TKS_N_LOGS];
    TksTileCache *tiles[TKS_N_LOGS];
    TksChanges *changes; /* of the last snapshot */
    GArray *idle_lanes;  /* gboolean by lane, as the tracks were counted */
    gboolean is_provisional;
};

TksGrowingStore *tks_growing_store_new(TksCatalog *catalog, guint chunk_records, GError **error)
{
    TksBlobFile *file = tks_blob_file_new(error);
    TksGrowingStore *store;

    if (!file)
        return NULL;
    store = g_new0(TksGrowingStore, 1);
    store->catalog = catalog;
    store->indexer = tks_indexer_new(catalog);
    store->file = file;
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        store->logs[log] = tks_growing_log_new(log, catalog, store->indexer, file,
                                               chunk_records ? chunk_records : CHUNK_RECORDS);
        store->tiles[log] = tks_tile_cache_new(file);
    }
    store->changes = tks_changes_new(NULL);
    store->idle_lanes = g_array_new(FALSE, TRUE, sizeof(gboolean));
    return store;
}

void tks_growing_store_free(TksGrowingStore *store)
{
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        tks_growing_log_free(store->logs[log]);
        tks_tile_cache_unref(store->tiles[log]);
    }
    tks_changes_unref(store->changes);
    g_array_unref(store->idle_lanes);
    tks_blob_file_unref(store->file);
    tks_indexer_free(store->indexer);
    g_free(store);
}

void tks_growing_store_add(TksGrowingStore *store, TksLog log, const TksRecord *record,
                           guint64 order)
{
    tks_growing_log_add(store->logs[log], record, order, store->is_provisional);
}

void tks_growing_store_begin_provisional(TksGrowingStore *store)
{
    store->is_provisional = TRUE;
}

gboolean tks_growing_store_is_full(const TksGrowingStore *store)
{
    return tks_growing_log_backlog(store->logs[TKS_LOG_SOURCE]) +
               tks_growing_log_backlog(store->logs[TKS_LOG_DERIVED]) >=
           MAX_BACKLOG;
}

/* A lane may be named as idle long after its first records, which then leave their CPU's track. */
static gboolean follow_idle_lanes(TksGrowingStore *store, GError **error)
{
    const TksCatalog *catalog = store->catalog;
    gboolean has_changed = FALSE;

    g_array_set_size(store->idle_lanes, catalog->lanes->len);
    for (guint32 i = 0; i < catalog->lanes->len; i++) {
        const TksLane *lane = tks_catalog_lane(catalog, i);
        gboolean *was_idle = &g_array_index(store->idle_lanes, gboolean, i);

        has_changed |= *was_idle != lane->is_idle &&
                       lane->counts[TKS_LOG_SOURCE] + lane->counts[TKS_LOG_DERIVED] > 0;
        *was_idle = lane->is_idle;
    }
    for (guint i = 0; has_changed && i < catalog->tracks->len; i++)
        g_array_index(catalog->tracks, TksStoredTrack, i).count = 0;
    for (TksLog log = 0; has_changed && log < TKS_N_LOGS; log++) {
        tks_tile_cache_unref(store->tiles[log]);
        store->tiles[log] = tks_tile_cache_new(store->file);
        if (!tks_growing_log_count_tracks(store->logs[log], error))
            return FALSE;
    }
    return TRUE;
}

/* Tracks keep their numbers, which the tiles use, even if their records have gone. */
static void drop_empty_streams(GArray *streams)
{
    for (guint i = streams->len; i-- > 0;)
        if (g_array_index(streams, TksStream, i).count == 0)
            g_array_remove_index(streams, i);
}

/* The chunks are the only part that grows with the records, so they are not encoded. */
static TksCatalog *copy_catalog(const TksCatalog *catalog)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(TksChunkBounds));
    TksCatalog without = *catalog;
    TksCatalog *copy;

    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        without.chunks[log] = none;
        without.counts[log] = 0;
    }
    copy = tks_catalog_copy(&without);
    for (TksLog log = 0; copy && log < TKS_N_LOGS; log++) {
        g_array_append_vals(copy->chunks[log], catalog->chunks[log]->data,
                            catalog->chunks[log]->len);
        copy->counts[log] = catalog->counts[log];
    }
    return copy;
}

TksProfile *tks_growing_store_snapshot(TksGrowingStore *store, GBytes *attachment, GError **error)
{
    TksChanges *previous = store->changes;
    TksSnapshotParts parts = {0};
    TksCatalog *catalog;

    store->is_provisional = FALSE;
    store->changes = tks_changes_new(previous);
    tks_changes_unref(previous);
    if (!follow_idle_lanes(store, error) ||
        !tks_growing_log_merge(store->logs[TKS_LOG_SOURCE], store->changes, error) ||
        !tks_growing_log_merge(store->logs[TKS_LOG_DERIVED], store->changes, error))
        return NULL;
    tks_indexer_finish(store->indexer);
    if (!(catalog = copy_catalog(store->catalog))) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_DAMAGED, _("The working data is damaged."));
        return NULL;
    }
    drop_empty_streams(catalog->streams);
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        parts.chunks[log] = tks_growing_log_share(store->logs[log]);
        parts.tiles[log] = tks_tile_cache_ref(store->tiles[log]);
    }
    parts.changes = tks_changes_ref(store->changes);
    parts.attachment = attachment ? g_bytes_ref(attachment) : g_bytes_new(NULL, 0);
    return tks_snapshot_new(catalog, &parts);
}
