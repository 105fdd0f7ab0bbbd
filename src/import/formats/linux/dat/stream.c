#include "import/formats/linux/dat/stream.h"

#include "base/error.h"

#define LENGTH_MASK ((1U << 27) - 1)
#define EVENTS_WERE_LOST (1U << 31)
#define LOSS_IS_COUNTED (1U << 30)
#define STAMP_MASK (((guint64)1 << 59) - 1)

enum {
    TYPE_LONG = 0,
    TYPE_PADDING = 29,
    TYPE_TIME_EXTEND = 30,
    TYPE_TIME_STAMP = 31,

    ALL_BLOCKS_SIZE = 8 << 20,
    MAX_BLOCK_SIZE = 64 << 10,
    MAX_CHUNK_SIZE = 16 << 20,
};

void tks_dat_stream_init(TksDatStream *stream, TksDatFile *file, const TksDatBuffer *buffer)
{
    gsize share = MIN(ALL_BLOCKS_SIZE / file->buffers->len, MAX_BLOCK_SIZE);

    *stream = (TksDatStream){
        .buffer = *buffer,
        .offset = buffer->offset,
        .place = buffer->offset,
        .file = file,
        .big_endian = file->bytes.big_endian,
        .block = g_byte_array_new(),
        .block_size = MAX(share / buffer->page_size, 1) * buffer->page_size,
    };
}

void tks_dat_stream_clear(TksDatStream *stream)
{
    g_byte_array_unref(stream->block);
}

/* 0 if the number is unknown. */
static void lose(TksDatStream *stream, guint64 count)
{
    stream->is_loss_counted = count > 0 && (stream->is_loss_counted || !stream->has_loss);
    stream->lost = (stream->has_loss ? stream->lost : 0) + count;
    stream->has_loss = TRUE;
}

static void pass_damage(TksDatStream *stream)
{
    stream->next = stream->end;
    if (stream->is_cut && stream->next_page >= stream->block->len)
        return;
    lose(stream, 0);
    tks_notes_count(stream->file->notes, "damaged-page", TKS_OFFSET(stream->place),
                    _("Damaged data was skipped, which leaves a gap on its CPU."));
}

static gboolean end_early(TksDatStream *stream)
{
    lose(stream, 0);
    tks_notes_count(stream->file->notes, "cut-buffer", TKS_OFFSET(stream->file->bytes.size),
                    _("The file ends before a CPU’s data does, which leaves a gap on that CPU."));
    return FALSE;
}

static gboolean read_pages(TksDatStream *stream)
{
    TksDatBytes *bytes = &stream->file->bytes;
    guint64 wanted =
        MIN(stream->buffer.size - (stream->offset - stream->buffer.offset), stream->block_size);
    gsize size = MIN(wanted, bytes->size - MIN(stream->offset, bytes->size));

    if (wanted == 0)
        return FALSE;
    g_byte_array_set_size(stream->block, (guint)size);
    if (size == 0 || !tks_dat_read(bytes, stream->offset, stream->block->data, size))
        return end_early(stream);
    stream->is_cut = size < wanted;
    stream->offset += size;
    return TRUE;
}

/* A chunk that cannot be unpacked gives an empty block. */
static gboolean read_chunk(TksDatStream *stream)
{
    TksDatCursor cursor = {&stream->file->bytes, NULL, stream->offset, FALSE};
    g_autoptr(GBytes) packed = NULL;
    guint64 packed_size, size;

    if (stream->offset == stream->buffer.offset)
        stream->chunks_left = tks_dat_take_number(&cursor, 4);
    /* trace-cmd leaves the count of chunks out of the buffer's size. */
    if (!cursor.has_failed && cursor.position - stream->buffer.offset >= stream->buffer.size)
        return FALSE;
    stream->place = cursor.position;
    packed_size = tks_dat_take_number(&cursor, 4);
    size = tks_dat_take_number(&cursor, 4);
    if (!cursor.has_failed && (stream->chunks_left-- == 0 || packed_size > MAX_CHUNK_SIZE)) {
        pass_damage(stream);
        return FALSE;
    }
    if (!(packed = tks_dat_take_bytes(&cursor, packed_size)))
        return end_early(stream);
    stream->offset = cursor.position;
    g_byte_array_set_size(stream->block, size <= MAX_CHUNK_SIZE ? (guint)size : 0);
    if (stream->block->len == 0 ||
        !tks_dat_unpack(cursor.bytes, (TksText){g_bytes_get_data(packed, NULL), packed_size},
                        stream->block->data, size)) {
        g_byte_array_set_size(stream->block, 0);
        pass_damage(stream);
    }
    return TRUE;
}

/* `size` is less than a page's only at the end of the block. */
static void open_page(TksDatStream *stream, const guint8 *page, gsize size)
{
    gsize long_size = stream->file->long_size;
    gsize header_size = 8 + long_size;
    guint32 commit, length;

    if (size < header_size) {
        pass_damage(stream);
        return;
    }
    commit = (guint32)tks_dat_load(page + 8, long_size, stream->big_endian);
    length = commit & LENGTH_MASK;
    size -= header_size;
    stream->time = tks_dat_load(page, 8, stream->big_endian);
    if (length > size && !(stream->is_cut && header_size + size < stream->buffer.page_size)) {
        pass_damage(stream);
        return;
    }
    stream->next = page + header_size;
    stream->end = stream->next + MIN(length, size);
    if (commit & EVENTS_WERE_LOST)
        lose(stream, commit & LOSS_IS_COUNTED && length + long_size <= size
                         ? tks_dat_load(stream->end, long_size, stream->big_endian)
                         : 0);
}

static gboolean turn_page(TksDatStream *stream)
{
    gsize start;

    stream->next = stream->end = NULL;
    while (!stream->has_ended && stream->next_page >= stream->block->len) {
        stream->next_page = 0;
        stream->has_ended = !(stream->buffer.is_packed ? read_chunk(stream) : read_pages(stream));
    }
    if (stream->has_ended)
        return FALSE;
    start = stream->next_page;
    stream->next_page += stream->buffer.page_size;
    if (!stream->buffer.is_packed)
        stream->place = stream->offset - stream->block->len + start;
    open_page(stream, stream->block->data + start,
              MIN(stream->buffer.page_size, stream->block->len - start));
    return TRUE;
}

/* Passes one entry of the page, and returns whether it was a record. */
static gboolean take_entry(TksDatStream *stream)
{
    gsize left = (gsize)(stream->end - stream->next);
    guint64 word = left >= 8 ? tks_dat_load(stream->next + 4, 4, stream->big_endian) : 0;
    guint64 size = 8;
    guint32 delta;
    guint type;

    tks_dat_split_header(stream->next, stream->big_endian, &type, &delta);
    if (type == TYPE_PADDING && (delta == 0 || left < 8))
        size = left;
    else if (type == TYPE_LONG || type == TYPE_PADDING)
        size = word >= 4 ? 4 + (word + 3) / 4 * 4 : G_MAXUINT64;
    else if (type <= TKS_DAT_MAX_SHORT_TYPE)
        size = 4 + 4 * type;
    if (size > left) {
        pass_damage(stream);
        return FALSE;
    }
    if (type == TYPE_TIME_STAMP)
        stream->time = (stream->time & ~STAMP_MASK) | (word << TKS_DAT_DELTA_BITS | delta);
    else
        stream->time += delta + (type == TYPE_TIME_EXTEND ? word << TKS_DAT_DELTA_BITS : 0);
    stream->data = stream->next + (type == TYPE_LONG ? 8 : 4);
    stream->next += size;
    stream->size = (guint32)(stream->next - stream->data);
    return type <= TKS_DAT_MAX_SHORT_TYPE;
}

gboolean tks_dat_stream_next_slowly(TksDatStream *stream)
{
    do {
        while (stream->end - stream->next >= 4)
            if (take_entry(stream))
                return TRUE;
    } while (turn_page(stream));
    return FALSE;
}
