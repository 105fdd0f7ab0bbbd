/* A profile that has no file of its own. */
#pragma once

#include "store/database.h"
#include "store/read/profile.h"

/* What stands in for the file. Any thread may call these. */
typedef struct {
    /* A chunk's signatures, core or fields, or the attachment. */
    GBytes *(*read)(gpointer data, TksDatabaseTable table, guint64 id, GError **error);
    /* As tks_summarise(). Of `records`, only the scan and the bounds are there. */
    gboolean (*summarise)(gpointer data, TksLog log, const TksTileSource *records,
                          const TksGrid *grid, const guint32 *tracks, TksSeries *const *series,
                          guint n_tracks, const TksJob *job, GError **error);
    /* Writes an ordinary profile into the empty file at `path`. */
    gboolean (*write)(TksProfile *profile, const char *path, const char *setup, const TksJob *job,
                      GError **error);
    GDestroyNotify free;
} TksProfileParts;

/* Takes the catalog and the data. */
TksProfile *tks_profile_from_parts(TksCatalog *catalog, const TksProfileParts *parts,
                                   gpointer data);

/* NULL unless the profile was made from these parts. */
gpointer tks_profile_parts_data(const TksProfile *profile, const TksProfileParts *parts);
