/* The records of one CPU's ring-buffer pages. */
#pragma once

#include "import/formats/linux/dat/file.h"

typedef struct {
    /* The current record. */
    guint64 time; /* as the kernel's clock gave it */
    const guint8 *data;
    guint32 size;

    /* What was lost before it or, at the end, after the last. The caller resets these. */
    gboolean has_loss;
    gboolean is_loss_counted;
    guint64 lost;

    TksDatBuffer buffer;
    guint64 offset; /* of what is still to be read from the file */
    guint64 place;  /* of the current page, or of its compressed chunk */

    /* Private. */
    TksDatFile *file;
    gboolean big_endian;
    const guint8 *next; /* in the current page */
    const guint8 *end;
    GByteArray *block; /* pages */
    gsize block_size;
    gsize next_page;
    guint64 chunks_left;
    gboolean is_cut; /* the block stops short of its last page's end */
    gboolean has_ended;
} TksDatStream;

void tks_dat_stream_init(TksDatStream *stream, TksDatFile *file, const TksDatBuffer *buffer);
void tks_dat_stream_clear(TksDatStream *stream);

gboolean tks_dat_stream_next_slowly(TksDatStream *stream);

enum {
    TKS_DAT_TYPE_BITS = 5,
    TKS_DAT_DELTA_BITS = 27,
    TKS_DAT_MAX_SHORT_TYPE = 28,
};

static inline void tks_dat_split_header(const guint8 *at, gboolean big_endian, guint *type,
                                        guint32 *delta)
{
    guint32 word = (guint32)tks_dat_load(at, 4, big_endian);

    *type = big_endian ? word >> TKS_DAT_DELTA_BITS : word & ((1 << TKS_DAT_TYPE_BITS) - 1);
    *delta = big_endian ? word & ((1 << TKS_DAT_DELTA_BITS) - 1) : word >> TKS_DAT_TYPE_BITS;
}

/* FALSE at the end. Damage is noted, passed over and reported as a loss. */
static inline gboolean tks_dat_stream_next(TksDatStream *stream)
{
    gsize left = (gsize)(stream->end - stream->next);
    guint32 delta;
    guint type;

    if (G_UNLIKELY(left < 4))
        return tks_dat_stream_next_slowly(stream);
    tks_dat_split_header(stream->next, stream->big_endian, &type, &delta);
    if (G_UNLIKELY(type == 0 || type > TKS_DAT_MAX_SHORT_TYPE || 4 * type + 4 > left))
        return tks_dat_stream_next_slowly(stream);
    stream->time += delta;
    stream->data = stream->next + 4;
    stream->size = 4 * type;
    stream->next = stream->data + stream->size;
    return TRUE;
}
