#include "store/read/profile.h"

#include "base/error.h"
#include "base/output-file.h"
#include "store/catalog-codec.h"
#include "store/read/profile-parts.h"
#include "store/read/recent.h"
#include "store/routing.h"

enum {
    /* Enough for the busiest frame in both logs; at most 40 MiB for ordinary chunks. */
    CACHED_CHUNKS = 64,
    /* Two in each log, for short scans near a chunk's edge. Each takes up to 5 MiB. */
    CACHED_FIELDS = 4,
};

struct TksProfile {
    TksCatalog *catalog;
    char *setup;
    const TksProfileParts *parts; /* NULL if there is a database */
    gpointer parts_data;
    GData *kept;
    TksRecent *chunks;
    TksRecent *fields; /* whole TksChunkFields */
    GMutex lock;       /* guards the database; decoding happens outside it */
    TksDatabase *database;
};

gboolean tks_profile_has_magic(TksText head)
{
    static const char magic[] = "SQLite format 3";

    return head.length >= sizeof magic && memcmp(head.data, magic, sizeof magic) == 0;
}

static TksProfile *new_profile(void)
{
    TksProfile *profile = g_atomic_rc_box_new0(TksProfile);

    g_mutex_init(&profile->lock);
    profile->chunks = tks_recent_new(CACHED_CHUNKS, (GDestroyNotify)tks_chunk_unref);
    profile->fields = tks_recent_new(CACHED_FIELDS, (GDestroyNotify)tks_chunk_fields_unref);
    return profile;
}

static void clear_profile(gpointer data)
{
    TksProfile *profile = data;

    tks_recent_free(profile->chunks);
    tks_recent_free(profile->fields);
    g_datalist_clear(&profile->kept);
    g_clear_pointer(&profile->catalog, tks_catalog_free);
    g_clear_pointer(&profile->database, tks_database_free);
    if (profile->parts)
        profile->parts->free(profile->parts_data);
    g_free(profile->setup);
    g_mutex_clear(&profile->lock);
}

TksProfile *tks_profile_ref(TksProfile *profile)
{
    return g_atomic_rc_box_acquire(profile);
}

void tks_profile_unref(TksProfile *profile)
{
    g_atomic_rc_box_release_full(profile, clear_profile);
}

static GBytes *read_blob(TksProfile *profile, TksDatabaseTable table, guint64 id, GError **error)
{
    GBytes *bytes;

    if (profile->parts)
        return profile->parts->read(profile->parts_data, table, id, error);
    g_mutex_lock(&profile->lock);
    bytes = tks_database_get(profile->database, table, id, error);
    g_mutex_unlock(&profile->lock);
    return bytes;
}

static gboolean fail_damaged(const TksProfile *profile, GError **error)
{
    return profile->database
               ? tks_database_fail_damaged(profile->database, error)
               : tks_fail(error, TKS_ERROR_DAMAGED, _("The working data is damaged."));
}

/* Passes on what a decoder returned, turning NULL into an error. */
static gpointer decoded(const TksProfile *profile, gpointer result, GError **error)
{
    if (!result)
        fail_damaged(profile, error);
    return result;
}

TksProfile *tks_profile_open(const char *path, GError **error)
{
    g_autoptr(TksProfile) profile = new_profile();
    g_autoptr(GBytes) setup = NULL;

    if (!(profile->database = tks_database_open(path, error)) ||
        !(profile->catalog = tks_catalog_read(profile->database, error)) ||
        !(setup = read_blob(profile, TKS_TABLE_HEAD, TKS_HEAD_SETUP, error)))
        return NULL;
    profile->setup =
        tks_text_dup((TksText){g_bytes_get_data(setup, NULL), g_bytes_get_size(setup)});
    return g_steal_pointer(&profile);
}

TksProfile *tks_profile_open_disposable(const char *path, gboolean verify)
{
    g_autoptr(TksProfile) profile = tks_profile_open(path, NULL);

    if (!profile)
        return NULL;
    tks_database_set_disposable(profile->database);
    return !verify || tks_database_verify(profile->database, NULL) ? g_steal_pointer(&profile)
                                                                   : NULL;
}

TksProfile *tks_profile_from_parts(TksCatalog *catalog, const TksProfileParts *parts, gpointer data)
{
    TksProfile *profile = new_profile();

    profile->catalog = catalog;
    profile->setup = g_strdup("");
    profile->parts = parts;
    profile->parts_data = data;
    return profile;
}

gpointer tks_profile_parts_data(const TksProfile *profile, const TksProfileParts *parts)
{
    return profile->parts == parts ? profile->parts_data : NULL;
}

const TksCatalog *tks_profile_catalog(const TksProfile *profile)
{
    return profile->catalog;
}

const char *tks_profile_setup(const TksProfile *profile)
{
    return profile->setup;
}

GBytes *tks_profile_read_attachment(TksProfile *profile, guint source, GError **error)
{
    return read_blob(profile, TKS_TABLE_HEAD,
                     source > 0 ? TKS_HEAD_LATER_ATTACHMENTS + source : TKS_HEAD_ATTACHMENT, error);
}

gconstpointer tks_profile_find_kept(TksProfile *profile, const char *key)
{
    return g_datalist_get_data(&profile->kept, key);
}

gconstpointer tks_profile_keep(TksProfile *profile, const char *key, gpointer data,
                               GDestroyNotify free_data)
{
    if (!g_datalist_id_replace_data(&profile->kept, g_quark_from_string(key), NULL, data, free_data,
                                    NULL))
        free_data(data);
    return tks_profile_find_kept(profile, key);
}

gboolean tks_profile_save(TksProfile *profile, const char *path, const char *setup,
                          gboolean replace, const TksJob *job, GError **error)
{
    g_autoptr(TksOutputFile) output = tks_output_file_new(path, replace, error);
    g_autoptr(GBytes) bytes = g_bytes_new(setup, strlen(setup));
    g_autoptr(TksDatabase) copy = NULL;

    if (!output)
        return FALSE;
    if (profile->parts)
        return profile->parts->write(profile, tks_output_file_draft(output), setup, job, error) &&
               tks_output_file_commit(output, error);
    copy = tks_database_copy(profile->database, &profile->lock, tks_output_file_draft(output), job,
                             error);
    return copy && tks_database_put(copy, TKS_TABLE_HEAD, TKS_HEAD_SETUP, bytes, error) &&
           tks_database_commit(copy, error) && tks_output_file_commit(output, error);
}

static const TksChunkBounds *bounds_of(const TksProfile *profile, TksLog log, guint number)
{
    return &g_array_index(profile->catalog->chunks[log], TksChunkBounds, number);
}

guint tks_profile_find_chunk(const TksProfile *profile, TksLog log, TksWide time)
{
    guint low = 0;

    for (guint high = profile->catalog->chunks[log]->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (bounds_of(profile, log, middle)->last < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GArray *tks_profile_read_signatures(TksProfile *profile, TksLog log, guint number, GError **error)
{
    g_autoptr(GBytes) bytes =
        read_blob(profile, TKS_TABLE_SIGNATURES, tks_log_key(log, number), error);

    if (!bytes)
        return NULL;
    return decoded(
        profile,
        tks_chunk_decode_signatures(bytes, bounds_of(profile, log, number), profile->catalog),
        error);
}

TksChunk *tks_profile_read_signed_chunk(TksProfile *profile, TksLog log, guint number,
                                        GArray *signatures, gboolean keep, GError **error)
{
    guint64 key = tks_log_key(log, number);
    TksChunk *chunk = tks_recent_find(profile->chunks, key);
    g_autoptr(GBytes) bytes = NULL;

    if (chunk || !(bytes = read_blob(profile, TKS_TABLE_CORE, key, error)))
        return chunk;
    chunk = tks_chunk_decode_core(bytes, bounds_of(profile, log, number), signatures);
    if (chunk && keep)
        tks_recent_add(profile->chunks, key, chunk);
    return decoded(profile, chunk, error);
}

TksChunk *tks_profile_read_chunk(TksProfile *profile, TksLog log, guint number, gboolean keep,
                                 GError **error)
{
    TksChunk *chunk = tks_recent_find(profile->chunks, tks_log_key(log, number));
    g_autoptr(GArray) signatures =
        chunk ? NULL : tks_profile_read_signatures(profile, log, number, error);

    return signatures ? tks_profile_read_signed_chunk(profile, log, number, signatures, keep, error)
                      : chunk;
}

gboolean tks_profile_read_fields(TksProfile *profile, TksLog log, guint number,
                                 const TksChunk *chunk, const guint8 *events, const guint8 *names,
                                 TksChunkFields *fields, GError **error)
{
    g_autoptr(GBytes) bytes = read_blob(profile, TKS_TABLE_FIELDS, tks_log_key(log, number), error);

    return bytes && (tks_chunk_fields_decode(fields, bytes, chunk,
                                             &(TksFieldChoice){events, names, profile->catalog}) ||
                     fail_damaged(profile, error));
}

TksChunkFields *tks_profile_share_fields(TksProfile *profile, TksLog log, guint number,
                                         const TksChunk *chunk, GError **error)
{
    guint64 key = tks_log_key(log, number);
    g_autoptr(TksChunkFields) fields = tks_recent_find(profile->fields, key);

    if (!fields) {
        fields = tks_chunk_fields_new();
        if (!tks_profile_read_fields(profile, log, number, chunk, NULL, NULL, fields, error))
            return NULL;
        tks_recent_add(profile->fields, key, fields);
    }
    return g_steal_pointer(&fields);
}

typedef struct {
    TksProfile *profile;
    TksLog log;
} LogSource;

static gboolean get_directory(gpointer data, guint64 tile_id, GBytes **directory, GError **error)
{
    LogSource *source = data;
    gboolean done;

    g_mutex_lock(&source->profile->lock);
    done = tks_database_find(source->profile->database, TKS_TABLE_TILES,
                             tks_log_key(source->log, tile_id), directory, error);
    g_mutex_unlock(&source->profile->lock);
    return done;
}

static GBytes *get_row(gpointer data, guint64 id, GError **error)
{
    return read_blob(((LogSource *)data)->profile, TKS_TABLE_CELLS, id, error);
}

static void add_chunk(const LogSource *source, const TksChunk *chunk, TksRange range,
                      TksSummary *summary)
{
    const TksCatalog *catalog = source->profile->catalog;
    g_autofree TksRoute *routes = g_new(TksRoute, chunk->signatures->len);
    g_autofree TksStoredTrack *tracks =
        g_new(TksStoredTrack, (gsize)chunk->signatures->len * TKS_MAX_TARGETS);
    TksBatch batch = tks_chunk_batch(chunk, routes);
    gsize n = 0;

    /* In two passes, so that no look-up waits for the stores of its key. */
    for (guint i = 0; i < batch.n_routes; n += routes[i++].n_targets)
        routes[i] = tks_route_signature(
            catalog, source->log, &g_array_index(chunk->signatures, TksSignature, i), tracks + n);
    n = 0;
    for (guint i = 0; i < batch.n_routes; i++)
        for (guint t = 0; t < routes[i].n_targets; t++)
            routes[i].targets[t].track = tks_catalog_find_track(catalog, tracks[n++]);
    tks_summary_add(summary, &batch, routes, range);
}

static gboolean scan(gpointer data, TksRange range, TksSummary *summary, GError **error)
{
    LogSource *source = data;
    TksProfile *profile = source->profile;

    for (guint number = tks_profile_find_chunk(profile, source->log, range.from);
         number < profile->catalog->chunks[source->log]->len &&
         bounds_of(profile, source->log, number)->first < range.to;
         number++) {
        g_autoptr(TksChunk) chunk =
            tks_profile_read_chunk(profile, source->log, number, TRUE, error);

        if (!chunk)
            return FALSE;
        add_chunk(source, chunk, range, summary);
    }
    return TRUE;
}

static gboolean summarise_log(TksProfile *profile, TksLog log, const TksGrid *grid,
                              const guint32 *tracks, GPtrArray *series, const TksJob *job,
                              GError **error)
{
    guint n_chunks = profile->catalog->chunks[log]->len;
    g_autofree guint32 *own_tracks = g_new(guint32, series->len + 1);
    g_autofree TksSeries **own_series = g_new(TksSeries *, series->len + 1);
    TksTileSource source = {0, 0, get_directory, get_row, scan, &(LogSource){profile, log}};
    guint n = 0;

    for (guint i = 0; i < series->len; i++) {
        if (g_array_index(profile->catalog->tracks, TksStoredTrack, tracks[i]).log == log) {
            own_tracks[n] = tracks[i];
            own_series[n++] = series->pdata[i];
        }
    }
    if (n == 0 || n_chunks == 0)
        return TRUE;
    source.first = bounds_of(profile, log, 0)->first;
    source.last = bounds_of(profile, log, n_chunks - 1)->last;
    if (profile->parts)
        return profile->parts->summarise(profile->parts_data, log, &source, grid, own_tracks,
                                         own_series, n, job, error);
    return tks_summarise(&source, grid, own_tracks, own_series, n, job, error);
}

GPtrArray *tks_profile_summarise(TksProfile *profile, const TksGrid *grid, const guint32 *tracks,
                                 guint n_tracks, const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) series = g_ptr_array_new_full(n_tracks, g_free);

    for (guint i = 0; i < n_tracks; i++) {
        const TksStoredTrack *track =
            &g_array_index(profile->catalog->tracks, TksStoredTrack, tracks[i]);

        g_ptr_array_add(series, profile->catalog->chunks[track->log]->len > 0
                                    ? tks_series_prepare(grid, track->count)
                                    : tks_series_new(grid));
    }
    for (TksLog log = 0; log < TKS_N_LOGS; log++)
        if (!summarise_log(profile, log, grid, tracks, series, job, error))
            return NULL;
    return g_steal_pointer(&series);
}
