/* A file's or standard input's bytes, with gzip, zstd or a capture's frames undone. It can be read
 * more than once. */
#pragma once

#include "base/job.h"
#include "import/io/capture-frames.h"

typedef struct TksSource TksSource;

/* "-" is standard input. Anything but an ordinary file is first copied to scratch space. */
TksSource *tks_source_open(const char *path, const TksJob *job, GError **error);
void tks_source_free(TksSource *source);

/* NULL unless the recording is a folder (see folder.h). Its bytes are then its first metadata's. */
const char *tks_source_folder(const TksSource *source);

/* An ordinary, uncompressed file. */
gboolean tks_source_is_plain_file(const TksSource *source);

/* Returns the bytes read, 0 at the end, or -1. Reports progress and checks for cancellation. */
gssize tks_source_read(TksSource *source, gpointer buffer, gsize size, GError **error);
void tks_source_rewind(TksSource *source);

/* Compressed data ended before its stream did, or a capture before its source. */
gboolean tks_source_is_cut_short(const TksSource *source);

/* For formats that are not read front to back; compressed data is unpacked to scratch space.
 * Afterwards tks_source_read_at() works within `size`, from any thread. */
gboolean tks_source_make_seekable(TksSource *source, guint64 *size, GError **error);
gboolean tks_source_read_at(const TksSource *source, guint64 offset, gpointer buffer, gsize size,
                            GError **error);

/* Fails if what was read may be a blend of two versions of the file. A file that is read front to
 * back may grow, as a log does. */
gboolean tks_source_check_unchanged(const TksSource *source, GError **error);

/* Whether the last byte is known to be a line feed, without unpacking anything. */
gboolean tks_source_ends_in_newline(const TksSource *source);

/* How far a capture has been read; NULL for any other file. */
const TksUnframer *tks_source_capture(const TksSource *source);

/* Called whenever the file's first `offset` bytes are used up. It may raise `size`, and the file
 * ends unless that is then beyond `offset`. */
typedef gboolean (*TksSourcePause)(gpointer data, guint64 offset, guint64 *size, GError **error);

/* For a capture that is still being written, of which `size` bytes count. `pause` is nullable. */
void tks_source_follow(TksSource *source, guint64 size, TksSourcePause pause, gpointer data);

/* Until the next rewind, such a capture ends at what is known to have arrived. */
void tks_source_stop_following(TksSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSource, tks_source_free)
