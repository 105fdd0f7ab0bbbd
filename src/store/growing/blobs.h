/* Bytes in an unlinked file in the cache folder. A blob's room is used again once it is freed.
 * Any thread may do anything here. */
#pragma once

#include <glib.h>

typedef struct TksBlobFile TksBlobFile;

typedef struct {
    TksBlobFile *file;
    guint64 offset;
    gsize size;
} TksBlob;

/* It lasts until its last blob is cleared. */
TksBlobFile *tks_blob_file_new(GError **error);
TksBlobFile *tks_blob_file_ref(TksBlobFile *file);
void tks_blob_file_unref(TksBlobFile *file);

/* Clear the blob after a failure too. */
gboolean tks_blob_write(TksBlob *blob, TksBlobFile *file, GBytes *bytes, GError **error);
GBytes *tks_blob_read(const TksBlob *blob, GError **error);

/* A zeroed one needs no clearing. */
void tks_blob_clear(TksBlob *blob);
