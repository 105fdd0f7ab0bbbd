/* Bytes too many for memory. They stay in memory while they are few, then move to an unlinked
 * file in the user's cache folder, so nothing is left behind however the program ends. */
#pragma once

#include <glib.h>

typedef struct TksScratch TksScratch;

/* The program's folder in the user's cache, created if need be; NULL if it cannot be written. */
char *tks_cache_folder(void);

/* The cache folder, else the system's temporary one. */
char *tks_scratch_folder(void);

TksScratch *tks_scratch_new(void);
void tks_scratch_free(TksScratch *scratch);

guint64 tks_scratch_size(const TksScratch *scratch);
gboolean tks_scratch_append(TksScratch *scratch, gconstpointer data, gsize size, GError **error);

/* Within what was appended. Several threads may read at once. */
gboolean tks_scratch_read(const TksScratch *scratch, guint64 offset, gpointer data, gsize size,
                          GError **error);

/* Zeroed memory that the system keeps in such a file, which has its room already. End it with
 * munmap(). */
gpointer tks_scratch_map(gsize size, GError **error);

/* Such a file by itself, to be closed by the caller; -1 on failure. */
int tks_scratch_open_file(GError **error);
gboolean tks_scratch_write_file(int fd, guint64 offset, gconstpointer data, gsize size,
                                GError **error);
gboolean tks_scratch_read_file(int fd, guint64 offset, gpointer data, gsize size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksScratch, tks_scratch_free)
