/* An open profile. It never changes, and any number of threads may read it at once. It stays
 * readable when its file is replaced or removed. */
#pragma once

#include "store/chunk-fields.h"
#include "store/read/summary.h"

typedef struct TksProfile TksProfile;

/* Whether a file that starts with these bytes is an SQLite database. */
gboolean tks_profile_has_magic(TksText head);

TksProfile *tks_profile_open(const char *path, GError **error);

/* Opens a profile that can be made again, whose file is removed as soon as it is found damaged.
 * With `verify`, all of it is checked first. NULL if it is of no use. */
TksProfile *tks_profile_open_disposable(const char *path, gboolean verify);

TksProfile *tks_profile_ref(TksProfile *profile);
void tks_profile_unref(TksProfile *profile);

const TksCatalog *tks_profile_catalog(const TksProfile *profile);

/* The text of the setup that was saved with it; may be empty. */
const char *tks_profile_setup(const TksProfile *profile);

/* `source` is 0 unless the profile was merged. */
GBytes *tks_profile_read_attachment(TksProfile *profile, guint source, GError **error);

/* For what is costly to work out from the profile, and never changes. Keeping takes `data`, and
 * returns what is kept under the key: another thread's, if that came first. */
gconstpointer tks_profile_find_kept(TksProfile *profile, const char *key);
gconstpointer tks_profile_keep(TksProfile *profile, const char *key, gpointer data,
                               GDestroyNotify free_data);

/* Writes a copy with another setup, whole or not at all. `path` may be the profile's own. */
gboolean tks_profile_save(TksProfile *profile, const char *path, const char *setup,
                          gboolean replace, const TksJob *job, GError **error);

/* The first chunk with a record at or after `time`, or the number of chunks. */
guint tks_profile_find_chunk(const TksProfile *profile, TksLog log, TksWide time);

/* TksSignature; much cheaper than the chunk. */
GArray *tks_profile_read_signatures(TksProfile *profile, TksLog log, guint number, GError **error);

/* A long scan leaves `keep` off, so as not to push the view's chunks out of the cache. */
TksChunk *tks_profile_read_chunk(TksProfile *profile, TksLog log, guint number, gboolean keep,
                                 GError **error);
/* The same, for a caller that has read its signatures already. */
TksChunk *tks_profile_read_signed_chunk(TksProfile *profile, TksLog log, guint number,
                                        GArray *signatures, gboolean keep, GError **error);

/* See tks_chunk_fields_decode(). */
gboolean tks_profile_read_fields(TksProfile *profile, TksLog log, guint number,
                                 const TksChunk *chunk, const guint8 *events, const guint8 *names,
                                 TksChunkFields *fields, GError **error);

/* All of a chunk's fields, which are kept for the next short scan and must not be changed. */
TksChunkFields *tks_profile_share_fields(TksProfile *profile, TksLog log, guint number,
                                         const TksChunk *chunk, GError **error);

/* A TksSeries for each of the distinct stored tracks, in their order. */
GPtrArray *tks_profile_summarise(TksProfile *profile, const TksGrid *grid, const guint32 *tracks,
                                 guint n_tracks, const TksJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksProfile, tks_profile_unref)
