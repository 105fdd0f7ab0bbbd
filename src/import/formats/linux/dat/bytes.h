/* Checked reading of a trace.dat's numbers, strings and compressed blocks. */
#pragma once

#include "base/text.h"
#include "import/io/source.h"

#include <zstd.h>

#define TKS_DAT_MAX_SECTION (128 << 20)

typedef enum {
    TKS_DAT_PLAIN,
    TKS_DAT_ZSTD,
    TKS_DAT_ZLIB,
} TksDatPacking;

typedef struct {
    TksSource *source;
    guint64 size;
    gboolean big_endian;
    TksDatPacking packing;
    ZSTD_DCtx *zstd; /* made on first use */
    GError *failure; /* the first from the disk; to its callers it looks like damage */
} TksDatBytes;

void tks_dat_bytes_clear(TksDatBytes *bytes);

/* FALSE unless all of it lies in the file. */
gboolean tks_dat_read(TksDatBytes *bytes, guint64 offset, gpointer into, gsize size);

/* FALSE unless it unpacks to exactly `plain_size` bytes. */
gboolean tks_dat_unpack(TksDatBytes *bytes, TksText packed, gpointer plain, gsize plain_size);

/* `size` is 1, 2, 4 or 8. */
static inline guint64 tks_dat_load(const guint8 *at, gsize size, gboolean big_endian)
{
    guint64 word = 0;

    memcpy(&word, at, size);
    return big_endian ? GUINT64_FROM_BE(word) >> (64 - 8 * size) : GUINT64_FROM_LE(word);
}

/* A place in the file, or in a part of it held in memory. Once a read has failed, all further ones
 * give 0 or nothing, so a caller checks only at the end. */
typedef struct {
    TksDatBytes *bytes;
    GBytes *memory; /* borrowed; NULL for the file */
    guint64 position;
    gboolean has_failed;
} TksDatCursor;

guint64 tks_dat_take_number(TksDatCursor *cursor, gsize size);

/* Never NULL. */
char *tks_dat_take_string(TksDatCursor *cursor);

/* These return NULL on failure. A text is preceded by its length, a number of `length_size` bytes.
 * A packed block is preceded by its two sizes. */
GBytes *tks_dat_take_bytes(TksDatCursor *cursor, guint64 size);
GBytes *tks_dat_take_text(TksDatCursor *cursor, gsize length_size);
GBytes *tks_dat_take_packed(TksDatCursor *cursor);
