#include "import/formats/linux/dat/bytes.h"

#include "import/text/lex.h"

#include <zlib.h>

enum {
    MAX_STRING = 4096
};

void tks_dat_bytes_clear(TksDatBytes *bytes)
{
    ZSTD_freeDCtx(bytes->zstd);
    g_clear_error(&bytes->failure);
}

gboolean tks_dat_read(TksDatBytes *bytes, guint64 offset, gpointer into, gsize size)
{
    return !bytes->failure && offset <= bytes->size && size <= bytes->size - offset &&
           (size == 0 || tks_source_read_at(bytes->source, offset, into, size, &bytes->failure));
}

gboolean tks_dat_unpack(TksDatBytes *bytes, TksText packed, gpointer plain, gsize plain_size)
{
    uLongf size = plain_size;

    if (bytes->packing == TKS_DAT_ZLIB)
        return uncompress(plain, &size, (const Bytef *)packed.data, packed.length) == Z_OK &&
               size == plain_size;
    if (!bytes->zstd)
        bytes->zstd = ZSTD_createDCtx();
    return bytes->packing == TKS_DAT_ZSTD &&
           ZSTD_decompressDCtx(bytes->zstd, plain, plain_size, packed.data, packed.length) ==
               plain_size;
}

static gboolean has_left(TksDatCursor *cursor, guint64 size)
{
    guint64 end = cursor->memory ? g_bytes_get_size(cursor->memory) : cursor->bytes->size;

    cursor->has_failed |= cursor->position > end || size > end - cursor->position;
    return !cursor->has_failed;
}

static gboolean take(TksDatCursor *cursor, gpointer into, gsize size)
{
    if (!has_left(cursor, size))
        return FALSE;
    if (cursor->memory)
        memcpy(into, tks_text_of_bytes(cursor->memory).data + cursor->position, size);
    else
        cursor->has_failed = !tks_dat_read(cursor->bytes, cursor->position, into, size);
    cursor->position += size;
    return !cursor->has_failed;
}

guint64 tks_dat_take_number(TksDatCursor *cursor, gsize size)
{
    guint8 word[8];

    return take(cursor, word, size) ? tks_dat_load(word, size, cursor->bytes->big_endian) : 0;
}

char *tks_dat_take_string(TksDatCursor *cursor)
{
    GString *string = g_string_new(NULL);

    for (char byte; take(cursor, &byte, 1) && byte != '\0';) {
        g_string_append_c(string, byte);
        cursor->has_failed = string->len > MAX_STRING;
    }
    return g_string_free(string, FALSE);
}

GBytes *tks_dat_take_bytes(TksDatCursor *cursor, guint64 size)
{
    g_autofree guint8 *data = NULL;

    cursor->has_failed |= size > TKS_DAT_MAX_SECTION;
    if (!has_left(cursor, size))
        return NULL;
    if (cursor->memory) {
        cursor->position += size;
        return g_bytes_new_from_bytes(cursor->memory, cursor->position - size, size);
    }
    data = g_malloc(size);
    return take(cursor, data, size) ? g_bytes_new_take(g_steal_pointer(&data), size) : NULL;
}

GBytes *tks_dat_take_text(TksDatCursor *cursor, gsize length_size)
{
    return tks_dat_take_bytes(cursor, tks_dat_take_number(cursor, length_size));
}

GBytes *tks_dat_take_packed(TksDatCursor *cursor)
{
    guint64 packed_size = tks_dat_take_number(cursor, 4);
    guint64 size = tks_dat_take_number(cursor, 4);
    g_autoptr(GBytes) packed = tks_dat_take_bytes(cursor, packed_size);
    g_autofree guint8 *plain = packed && size <= TKS_DAT_MAX_SECTION ? g_malloc(size + 1) : NULL;

    cursor->has_failed =
        !plain || !tks_dat_unpack(cursor->bytes, tks_text_of_bytes(packed), plain, size);
    return cursor->has_failed ? NULL : g_bytes_new_take(g_steal_pointer(&plain), size);
}
