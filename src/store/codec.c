#include "store/codec.h"

#include "base/ticks.h"
#include "base/vectorised.h"

#include <zstd.h>

enum {
    ZSTD_LEVEL = 1,
    SMALLEST_COMPRESSED = 64,
    LISTED = 1 << 8, /* these three in place of the mask of planes */
    PACKED,
    DIVIDED,
    MAX_PACKED_WIDTH = 56, /* so that a value lies within 8 bytes */
    STEP_SAMPLES = 32,
    SMALLEST_STEP = 10,
    MAX_LISTED = 255,
    LIST_SLOT_BITS = 10,
};

void tks_encoder_init(TksEncoder *encoder, TksCoding coding)
{
    *encoder = (TksEncoder){
        .bytes = g_string_new(NULL),
        .coding = coding,
        .gathered = g_string_new(NULL),
        .plane = g_string_new(NULL),
        .packed = g_string_new(NULL),
        .quotients = g_array_new(FALSE, FALSE, sizeof(guint64)),
    };
}

void tks_encoder_clear(TksEncoder *encoder)
{
    ZSTD_freeCCtx(encoder->context);
    g_string_free(encoder->bytes, TRUE);
    g_string_free(encoder->gathered, TRUE);
    g_string_free(encoder->plane, TRUE);
    g_string_free(encoder->packed, TRUE);
    g_array_unref(encoder->quotients);
}

GBytes *tks_encoder_take(TksEncoder *encoder)
{
    GBytes *bytes = g_bytes_new(encoder->bytes->str, encoder->bytes->len);

    g_string_truncate(encoder->bytes, 0);
    return bytes;
}

void tks_encode_number(TksEncoder *encoder, guint64 value)
{
    guint8 bytes[TKS_MAX_VARINT_SIZE];

    g_string_append_len(encoder->bytes, (char *)bytes, tks_varint_put(bytes, value) - bytes);
}

void tks_encode_string(TksEncoder *encoder, const char *string)
{
    tks_encode_number(encoder, string ? strlen(string) + 1 : 0);
    if (string)
        g_string_append(encoder->bytes, string);
}

/* A block starts with its compressed size, or with 0 if it is stored as it is. */
void tks_encode_block(TksEncoder *encoder, gconstpointer data, gsize size)
{
    gsize packed_size = 0;

    if (encoder->coding == TKS_CODING_COMPRESSED && size >= SMALLEST_COMPRESSED) {
        if (!encoder->context)
            encoder->context = ZSTD_createCCtx();
        g_string_set_size(encoder->packed, ZSTD_compressBound(size));
        packed_size = ZSTD_compressCCtx(encoder->context, encoder->packed->str,
                                        encoder->packed->len, data, size, ZSTD_LEVEL);
        if (ZSTD_isError(packed_size) || packed_size > size - size / 8)
            packed_size = 0;
    }
    tks_encode_number(encoder, packed_size);
    g_string_append_len(encoder->bytes, packed_size ? encoder->packed->str : data,
                        (gssize)(packed_size ? packed_size : size));
}

TKS_VECTORISED static guint64 find_least(const guint64 *values, gsize n)
{
    guint64 least = G_MAXUINT64;

    for (gsize i = 0; i < n; i++)
        least = MIN(least, values[i]);
    return least;
}

TKS_VECTORISED static guint64 find_used_bits(const guint64 *values, gsize n, guint64 least)
{
    guint64 used = 0;

    for (gsize i = 0; i < n; i++)
        used |= values[i] - least;
    return used;
}

TKS_VECTORISED static void split_plane(const guint64 *restrict values, gsize n, guint64 least,
                                       guint shift, guint8 *restrict plane)
{
    for (gsize i = 0; i < n; i++)
        plane[i] = (guint8)((values[i] - least) >> shift);
}

TKS_VECTORISED static void add_plane(guint64 *restrict values, gsize n, guint shift,
                                     const guint8 *restrict plane)
{
    for (gsize i = 0; i < n; i++)
        values[i] += (guint64)plane[i] << shift;
}

TKS_VECTORISED static void start_with_plane(guint64 *restrict values, gsize n, guint64 least,
                                            guint shift, const guint8 *restrict plane)
{
    for (gsize i = 0; i < n; i++)
        values[i] = least + ((guint64)plane[i] << shift);
}

TKS_VECTORISED static void fill(guint64 *values, gsize n, guint64 value)
{
    for (gsize i = 0; i < n; i++)
        values[i] = value;
}

/* FALSE, with nothing written, if there are too many different values. */
static gboolean encode_listed(TksEncoder *encoder, const guint64 *values, gsize n)
{
    guint8 *indexes = (guint8 *)g_string_set_size(encoder->plane, n)->str;
    guint8 slots[1 << LIST_SLOT_BITS] = {0}; /* a value's index plus one */
    guint64 listed[MAX_LISTED] = {0};
    guint count = 0;

    for (gsize i = 0; i < n; i++) {
        gsize slot = values[i] * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - LIST_SLOT_BITS);

        while (slots[slot] && listed[slots[slot] - 1] != values[i])
            slot = (slot + 1) % sizeof slots;
        if (!slots[slot]) {
            if (count == MAX_LISTED)
                return FALSE;
            listed[count++] = values[i];
            slots[slot] = (guint8)count;
        }
        indexes[i] = slots[slot] - 1;
    }
    tks_encode_number(encoder, count);
    tks_encode_number(encoder, LISTED);
    for (guint i = 0; i < count; i++)
        tks_encode_number(encoder, listed[i]);
    tks_encode_block(encoder, indexes, n);
    return TRUE;
}

/* Multiplying by an odd number's inverse divides its multiples, and takes all else out of range.
 * Returns whether all were multiples. */
TKS_VECTORISED static gboolean divide(const guint64 *restrict values, gsize n, guint64 least,
                                      guint64 step, guint64 *restrict quotients)
{
    guint shift = (guint)__builtin_ctzll(step);
    guint64 odd = step >> shift;
    guint64 inverse = odd;
    guint64 used = 0;
    guint64 most = 0;

    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    for (gsize i = 0; i < n; i++) {
        used |= values[i] - least;
        quotients[i] = ((values[i] - least) >> shift) * inverse;
        most = MAX(most, quotients[i]);
    }
    return used >> shift << shift == used && most <= G_MAXUINT64 / step;
}

static void encode_packed(TksEncoder *encoder, const guint64 *values, gsize n, guint64 least,
                          guint width)
{
    gsize size = (n * width + 7) / 8;
    guint8 *at = (guint8 *)g_string_set_size(encoder->plane, size + sizeof(guint64))->str;
    guint64 word = 0;
    guint filled = 0;

    for (gsize i = 0; i < n; i++) {
        word |= (values[i] - least) << filled;
        memcpy(at, &(guint64){GUINT64_TO_LE(word)}, sizeof word);
        filled += width;
        at += filled / 8;
        word >>= filled / 8 * 8;
        filled %= 8;
    }
    tks_encode_number(encoder, PACKED);
    tks_encode_number(encoder, width);
    g_string_append_len(encoder->bytes, encoder->plane->str, (gssize)size);
}

/* `used` has the bits that any value has, less the least. */
static void encode_bits(TksEncoder *encoder, const guint64 *values, gsize n, guint64 least,
                        guint64 used)
{
    guint planes = 0;

    tks_encode_number(encoder, least);
    if (encoder->coding == TKS_CODING_PACKED && used != 0 && used >> MAX_PACKED_WIDTH == 0) {
        encode_packed(encoder, values, n, least, g_bit_storage(used));
        return;
    }
    for (guint plane = 0; plane < 8; plane++)
        planes |= (guint)((used >> 8 * plane & 0xff) != 0) << plane;
    tks_encode_number(encoder, planes);
    g_string_set_size(encoder->plane, n);
    for (guint plane = 0; plane < 8; plane++) {
        if (planes >> plane & 1) {
            split_plane(values, n, least, 8 * plane, (guint8 *)encoder->plane->str);
            tks_encode_block(encoder, encoder->plane->str, n);
        }
    }
}

/* FALSE, with nothing written, unless the step of the first values is that of all. */
static gboolean encode_divided(TksEncoder *encoder, const guint64 *values, gsize n, guint64 least)
{
    guint64 *quotients = &g_array_index(g_array_set_size(encoder->quotients, (guint)n), guint64, 0);
    guint64 step = 0;

    for (gsize i = 0; i < MIN(n, STEP_SAMPLES) && step != 1; i++)
        step = tks_common_divisor(step, values[i] - least);
    if (step < SMALLEST_STEP || !divide(values, n, least, step, quotients))
        return FALSE;
    tks_encode_number(encoder, least);
    tks_encode_number(encoder, DIVIDED);
    tks_encode_number(encoder, step);
    encode_bits(encoder, quotients, n, 0, find_used_bits(quotients, n, 0));
    return TRUE;
}

void tks_encode_column(TksEncoder *encoder, const guint64 *values, gsize n)
{
    guint64 least = n ? find_least(values, n) : 0;
    guint64 used = find_used_bits(values, n, least);
    gboolean is_wide = used != 0 && used >> __builtin_ctzll(used) / 8 * 8 > 0xff;

    if (is_wide && encoder->coding == TKS_CODING_COMPRESSED && n > 4 * MAX_LISTED &&
        encode_listed(encoder, values, n))
        return;
    if (!is_wide || encoder->coding == TKS_CODING_PLAIN ||
        !encode_divided(encoder, values, n, least))
        encode_bits(encoder, values, n, least, used);
}

void tks_encode_length_at(TksEncoder *encoder, gsize start)
{
    guint8 length[TKS_MAX_VARINT_SIZE];

    g_string_insert_len(encoder->bytes, (gssize)start, (char *)length,
                        tks_varint_put(length, encoder->bytes->len - start) - length);
}

TksDecoder tks_decoder_for(GBytes *bytes)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);

    return (TksDecoder){.at = data, .end = data ? data + size : NULL};
}

/* Making a context asks the processor what it can do, which is slow in a virtual machine. */
typedef struct {
    ZSTD_DCtx *context;
    GString *plane;
} Workspace;

static void free_workspace(gpointer data)
{
    Workspace *workspace = data;

    ZSTD_freeDCtx(workspace->context);
    g_string_free(workspace->plane, TRUE);
    g_free(workspace);
}

static Workspace *thread_workspace(void)
{
    static GPrivate slot = G_PRIVATE_INIT(free_workspace);
    Workspace *workspace = g_private_get(&slot);

    if (!workspace) {
        workspace = g_new(Workspace, 1);
        *workspace = (Workspace){ZSTD_createDCtx(), g_string_new(NULL)};
        g_private_set(&slot, workspace);
    }
    return workspace;
}

guint64 tks_decode_number(TksDecoder *decoder)
{
    guint64 value = 0;

    for (guint shift = 0; tks_decoder_require(decoder, decoder->at < decoder->end && shift < 64);
         shift += 7) {
        guint8 byte = *decoder->at++;

        value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return 0;
}

guint64 tks_decode_below(TksDecoder *decoder, guint64 limit)
{
    guint64 value = tks_decode_number(decoder);

    return tks_decoder_require(decoder, value < limit) ? value : 0;
}

guint tks_decode_count(TksDecoder *decoder)
{
    return (guint)tks_decode_below(decoder, (guint64)(decoder->end - decoder->at) + 1);
}

/* NULL if fewer are left. */
static const guint8 *take_bytes(TksDecoder *decoder, guint64 size)
{
    if (!tks_decoder_require(decoder, size <= (guint64)(decoder->end - decoder->at)))
        return NULL;
    decoder->at += size;
    return decoder->at - size;
}

TksDecoder tks_decode_part(TksDecoder *decoder)
{
    guint64 size = tks_decode_number(decoder);
    const guint8 *bytes = take_bytes(decoder, size);

    return (TksDecoder){bytes, bytes ? bytes + size : NULL, decoder->failed};
}

char *tks_decode_string(TksDecoder *decoder)
{
    guint64 size = tks_decode_number(decoder);
    const guint8 *text = size ? take_bytes(decoder, size - 1) : NULL;

    return text ? g_utf8_make_valid((const char *)text, (gssize)size - 1) : NULL;
}

/* The block's bytes, in place or unpacked into `room`; NULL after a fault. */
static const guint8 *take_block(TksDecoder *decoder, guint8 *room, gsize size)
{
    guint64 packed_size = tks_decode_number(decoder);
    const guint8 *stored = take_bytes(decoder, packed_size ? packed_size : size);

    if (!stored || !packed_size)
        return stored;
    return tks_decoder_require(decoder, ZSTD_decompressDCtx(thread_workspace()->context, room, size,
                                                            stored, packed_size) == size)
               ? room
               : NULL;
}

void tks_decode_block(TksDecoder *decoder, gpointer data, gsize size)
{
    const guint8 *block = take_block(decoder, data, size);

    if (size == 0 || !data)
        return;
    if (!block)
        memset(data, 0, size);
    else if (block != data)
        memcpy(data, block, size);
}

static void decode_listed(TksDecoder *decoder, guint64 count, guint8 *room, guint64 *values,
                          gsize n)
{
    guint64 listed[MAX_LISTED + 1] = {0};
    const guint8 *indexes;

    tks_decoder_require(decoder, count <= MAX_LISTED);
    for (guint64 i = 0; i < count && !decoder->failed; i++)
        listed[i] = tks_decode_number(decoder);
    indexes = take_block(decoder, room, n);
    for (gsize i = 0; i < n; i++)
        values[i] = indexes ? listed[indexes[i]] : 0;
}

static void decode_packed(TksDecoder *decoder, guint64 least, guint64 *values, gsize n)
{
    gsize width = tks_decode_below(decoder, MAX_PACKED_WIDTH + 1);
    gsize size = (n * width + 7) / 8;
    const guint8 *stored = take_bytes(decoder, size);
    char *padded = g_string_set_size(thread_workspace()->plane, size + sizeof(guint64))->str;

    if (!stored) {
        fill(values, n, 0);
        return;
    }
    memcpy(padded, stored, size);
    for (gsize i = 0, bit = 0; i < n; i++, bit += width) {
        guint64 word;

        memcpy(&word, padded + bit / 8, sizeof word);
        values[i] = least + (GUINT64_FROM_LE(word) >> bit % 8 & (((guint64)1 << width) - 1));
    }
}

static void decode_bits(TksDecoder *decoder, guint64 least, guint64 planes, guint64 *values,
                        gsize n)
{
    guint8 *room = planes ? (guint8 *)g_string_set_size(thread_workspace()->plane, n)->str : NULL;
    gboolean is_started = FALSE;

    if (planes == LISTED) {
        decode_listed(decoder, least, room, values, n);
        return;
    }
    if (planes == PACKED) {
        decode_packed(decoder, least, values, n);
        return;
    }
    for (guint plane = 0; plane < 8; plane++) {
        const guint8 *bytes = planes >> plane & 1 ? take_block(decoder, room, n) : NULL;

        if (bytes && is_started)
            add_plane(values, n, 8 * plane, bytes);
        else if (bytes)
            start_with_plane(values, n, least, 8 * plane, bytes);
        is_started |= bytes != NULL;
    }
    if (!is_started || decoder->failed)
        fill(values, n, decoder->failed ? 0 : least);
}

TKS_VECTORISED static void multiply(guint64 *values, gsize n, guint64 least, guint64 step)
{
    for (gsize i = 0; i < n; i++)
        values[i] = least + values[i] * step;
}

void tks_decode_column(TksDecoder *decoder, guint64 *values, gsize n)
{
    guint64 least = tks_decode_number(decoder);
    guint64 planes = tks_decode_below(decoder, DIVIDED + 1);
    guint64 step, least_quotient;

    if (planes != DIVIDED) {
        decode_bits(decoder, least, planes, values, n);
        return;
    }
    step = tks_decode_number(decoder);
    least_quotient = tks_decode_number(decoder);
    decode_bits(decoder, least_quotient, tks_decode_below(decoder, DIVIDED), values, n);
    multiply(values, n, decoder->failed ? 0 : least, step);
}

gboolean tks_decode_zero_column(TksDecoder *decoder)
{
    TksDecoder ahead = *decoder;
    guint64 least = tks_decode_number(&ahead);
    guint64 planes = tks_decode_number(&ahead);

    if (least != 0 || planes != 0)
        return FALSE;
    *decoder = ahead;
    return TRUE;
}
