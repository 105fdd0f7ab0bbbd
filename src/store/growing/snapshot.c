#include "store/growing/snapshot-private.h"

#include "store/catalog-codec.h"
#include "store/read/cursor.h"
#include "store/read/profile-parts.h"
#include "store/write/writer.h"

#include <glib/gi18n.h>

typedef struct {
    TksSnapshotParts parts;
    const TksCatalog *catalog;
} Snapshot;

static GBytes *read_part(gpointer data, TksDatabaseTable table, guint64 id, GError **error)
{
    const TksSnapshotParts *parts = data;
    TksLog log = id >= tks_log_key(TKS_LOG_DERIVED, 0) ? TKS_LOG_DERIVED : TKS_LOG_SOURCE;
    const TksKeptChunk *chunk;

    if (table == TKS_TABLE_HEAD)
        return g_bytes_ref(parts->attachment);
    chunk = parts->chunks[log]->pdata[id - tks_log_key(log, 0)];
    return tks_blob_read(&chunk->parts[table == TKS_TABLE_SIGNATURES ? TKS_PART_SIGNATURES
                                       : table == TKS_TABLE_CORE     ? TKS_PART_CORE
                                                                     : TKS_PART_FIELDS],
                         error);
}

static gboolean summarise(gpointer data, TksLog log, const TksTileSource *records,
                          const TksGrid *grid, const guint32 *tracks, TksSeries *const *series,
                          guint n_tracks, const TksJob *job, GError **error)
{
    const Snapshot *snapshot = data;
    TksLazyTiles tiles = {snapshot->parts.tiles[log], snapshot->parts.chunks[log],
                          snapshot->catalog, log, records};

    return tks_lazy_tiles_summarise(&tiles, grid, tracks, series, n_tracks, job, error);
}

/* Leaves what a reader would have put there. */
static void forget_counts(TksCatalog *catalog)
{
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        catalog->counts[log] = 0;
        g_array_set_size(catalog->chunks[log], 0);
        for (guint32 i = 0; i < catalog->events->len; i++)
            tks_catalog_event(catalog, i)->counts[log] = 0;
        for (guint32 i = 0; i < catalog->lanes->len; i++)
            tks_catalog_lane(catalog, i)->counts[log] = 0;
    }
    g_array_set_size(catalog->streams, 0);
    g_array_set_size(catalog->tracks, 0);
    tks_int_map_clear(&catalog->track_ids);
}

static gboolean write_profile(TksProfile *profile, const char *path, const char *setup,
                              const TksJob *job, GError **error)
{
    TksScan scan = {TKS_RANGE_ALL, .with_derived = TRUE, .with_fields = TRUE, .stage = _("Saving")};
    g_autoptr(TksCatalog) catalog = tks_catalog_copy((TksCatalog *)tks_profile_catalog(profile));
    g_autoptr(GBytes) attachment = tks_profile_read_attachment(profile, 0, NULL);
    g_autoptr(TksCursor) cursor = tks_cursor_new(profile, &scan, job);
    g_autoptr(TksWriter) writer = NULL;

    forget_counts(catalog);
    if (!(writer = tks_writer_new(path, catalog, FALSE, job, error)))
        return FALSE;
    for (const TksRecord *record; (record = tks_cursor_next(cursor));)
        if (!tks_writer_add(writer, tks_cursor_log(cursor), record, 0, error))
            return FALSE;
    return tks_cursor_check(cursor, error) && tks_writer_finish(writer, setup, attachment, error);
}

static void free_snapshot(gpointer data)
{
    TksSnapshotParts *parts = data;

    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        g_ptr_array_unref(parts->chunks[log]);
        tks_tile_cache_unref(parts->tiles[log]);
    }
    tks_changes_unref(parts->changes);
    g_bytes_unref(parts->attachment);
    g_free(data);
}

static const TksProfileParts functions = {read_part, summarise, write_profile, free_snapshot};

TksProfile *tks_snapshot_new(TksCatalog *catalog, const TksSnapshotParts *parts)
{
    return tks_profile_from_parts(catalog, &functions,
                                  g_memdup2(&(Snapshot){*parts, catalog}, sizeof(Snapshot)));
}

gboolean tks_profile_is_snapshot(const TksProfile *profile)
{
    return tks_profile_parts_data(profile, &functions) != NULL;
}

gboolean tks_snapshot_first_change(const TksProfile *earlier, const TksProfile *later,
                                   const guint8 *events, TksWide *time)
{
    const TksSnapshotParts *before = tks_profile_parts_data(earlier, &functions);
    const TksSnapshotParts *after = tks_profile_parts_data(later, &functions);

    return before && after && tks_changes_find_first(before->changes, after->changes, events, time);
}
