/* The bytes inside a profile's BLOBs: numbers, texts, blocks and columns.
 *
 * A column has its minimum subtracted and is split into byte planes. Planes of zeros are left out,
 * and the others are blocks. A long column with few different values, such as a word of a thread's
 * name, is instead their list and one block of indexes. One whose values are a common step apart,
 * such as whole microseconds, is that step and a column of quotients. A block is compressed with
 * zstd where that saves an eighth. */
#pragma once

#include <glib.h>

#define TKS_MAX_VARINT_SIZE 10

/* Returns the byte after the number. */
static inline guint8 *tks_varint_put(guint8 *at, guint64 value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (guint8)(value | 0x80);
    *at++ = (guint8)value;
    return at;
}

/* For bytes that this process wrote; others go through a TksDecoder. */
static inline guint64 tks_varint_take(const guint8 **at)
{
    guint64 value = 0;

    for (guint shift = 0;; shift += 7) {
        guint8 byte = *(*at)++;

        value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

typedef enum {
    TKS_CODING_PLAIN,  /* the quickest: byte planes as they are */
    TKS_CODING_PACKED, /* nearly as quick: only as many bits as a column needs */
    TKS_CODING_COMPRESSED,
} TksCoding;

typedef struct {
    GString *bytes;
    TksCoding coding;
    GString *gathered; /* for the caller to put a block together in */
    /* Private. */
    gpointer context;
    GString *plane;
    GString *packed;
    GArray *quotients;
} TksEncoder;

void tks_encoder_init(TksEncoder *encoder, TksCoding coding);
void tks_encoder_clear(TksEncoder *encoder);

void tks_encode_number(TksEncoder *encoder, guint64 value);
void tks_encode_string(TksEncoder *encoder, const char *string); /* nullable */
void tks_encode_block(TksEncoder *encoder, gconstpointer data, gsize size);
void tks_encode_column(TksEncoder *encoder, const guint64 *values, gsize n);

/* Makes a part of all from `start` on, which a reader can pass over. */
void tks_encode_length_at(TksEncoder *encoder, gsize start);

/* Hands over what was encoded, and starts again. */
GBytes *tks_encoder_take(TksEncoder *encoder);

/* Trusts nothing. After the first fault `failed` stays set and everything read is 0, so callers
 * check once, before they use the result. */
typedef struct {
    const guint8 *at;
    const guint8 *end;
    gboolean failed;
} TksDecoder;

/* `bytes` must outlive the decoder. */
TksDecoder tks_decoder_for(GBytes *bytes);

/* Records a fault unless `condition` holds. Returns whether all is well so far. */
static inline gboolean tks_decoder_require(TksDecoder *decoder, gboolean condition)
{
    decoder->failed |= !condition;
    return !decoder->failed;
}

guint64 tks_decode_number(TksDecoder *decoder);

/* A number that must be less than `limit`. */
guint64 tks_decode_below(TksDecoder *decoder, guint64 limit);

/* The length of a list whose items each take at least one byte. */
guint tks_decode_count(TksDecoder *decoder);

/* Passes a part, and returns a decoder for it. That one's faults are its own. */
TksDecoder tks_decode_part(TksDecoder *decoder);

char *tks_decode_string(TksDecoder *decoder);
void tks_decode_block(TksDecoder *decoder, gpointer data, gsize size);
void tks_decode_column(TksDecoder *decoder, guint64 *values, gsize n);

/* Takes the next column if it is all 0. */
gboolean tks_decode_zero_column(TksDecoder *decoder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksEncoder, tks_encoder_clear)
