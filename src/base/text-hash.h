/* Hashes and compares texts, for look-ups that are made once a record. */
#pragma once

#include "base/text.h"

static inline guint64 tks_text_load(const char *bytes, gsize size)
{
    guint64 word = 0;

    memcpy(&word, bytes, size);
    return word;
}

static inline guint64 tks_text_mix(guint64 hash, guint64 word)
{
    hash = (hash ^ word) * G_GUINT64_CONSTANT(0xff51afd7ed558ccd);
    return hash ^ hash >> 32;
}

/* A text of 8 to 24 bytes as three words, which overlap. Most names are this long, and it takes no
 * branch on their length, which would be hard to predict. */
#define TKS_TEXT_IS_MEDIUM(text) ((text).length - 8 <= 16)
#define TKS_TEXT_WORD(text, index) tks_text_load((text).data + (index) * ((text).length - 8) / 2, 8)

static inline guint64 tks_text_hash(TksText text)
{
    guint64 hash = tks_text_mix(0, text.length);
    const char *at = text.data;

    if (TKS_TEXT_IS_MEDIUM(text))
        return tks_text_mix(tks_text_mix(hash, TKS_TEXT_WORD(text, 0)), TKS_TEXT_WORD(text, 1)) ^
               tks_text_mix(0, TKS_TEXT_WORD(text, 2));
    if (text.length >= 8) {
        for (gsize i = 0; i + 8 < text.length; i += 8)
            hash = tks_text_mix(hash, tks_text_load(at + i, 8));
        return tks_text_mix(hash, tks_text_load(at + text.length - 8, 8));
    }
    if (text.length >= 4)
        return tks_text_mix(hash,
                            tks_text_load(at, 4) << 32 | tks_text_load(at + text.length - 4, 4));
    if (text.length == 0)
        return hash;
    return tks_text_mix(hash, tks_text_load(at, 1) << 16 |
                                  tks_text_load(at + text.length / 2, 1) << 8 |
                                  tks_text_load(at + text.length - 1, 1));
}

/* tks_text_equal() without a call, for short texts that are likely to be equal. */
static inline gboolean tks_text_is_same(TksText a, TksText b)
{
    if (a.length == b.length && a.length - 4 < 4)
        return ((tks_text_load(a.data, 4) ^ tks_text_load(b.data, 4)) |
                (tks_text_load(a.data + a.length - 4, 4) ^
                 tks_text_load(b.data + a.length - 4, 4))) == 0;
    if (a.length == b.length && a.length - 1 < 3)
        return (a.data[0] == b.data[0]) & (a.data[a.length / 2] == b.data[a.length / 2]) &
               (a.data[a.length - 1] == b.data[a.length - 1]);
    if (a.length != b.length || !TKS_TEXT_IS_MEDIUM(a))
        return tks_text_equal(a, b);
    return ((TKS_TEXT_WORD(a, 0) ^ TKS_TEXT_WORD(b, 0)) |
            (TKS_TEXT_WORD(a, 1) ^ TKS_TEXT_WORD(b, 1)) |
            (TKS_TEXT_WORD(a, 2) ^ TKS_TEXT_WORD(b, 2))) == 0;
}
