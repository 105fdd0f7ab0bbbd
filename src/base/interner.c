#include "base/interner.h"

struct TksInterner {
    TksIntMap by_hash; /* on a collision the next key is tried */
    GArray *texts;
    GStringChunk *storage;
};

TksInterner *tks_interner_new(void)
{
    TksInterner *interner = g_new0(TksInterner, 1);

    interner->texts = g_array_new(FALSE, FALSE, sizeof(TksText));
    interner->storage = g_string_chunk_new(4096);
    return interner;
}

void tks_interner_free(TksInterner *interner)
{
    tks_int_map_clear(&interner->by_hash);
    g_array_unref(interner->texts);
    g_string_chunk_free(interner->storage);
    g_free(interner);
}

static inline guint64 load(const char *bytes, gsize size)
{
    guint64 word = 0;

    memcpy(&word, bytes, size);
    return word;
}

static inline guint64 mix(guint64 hash, guint64 word)
{
    hash = (hash ^ word) * G_GUINT64_CONSTANT(0xff51afd7ed558ccd);
    return hash ^ hash >> 32;
}

/* A text of 8 to 24 bytes as three words, which overlap. Most names are this long, and it takes no
 * branch on their length, which would be hard to predict. */
#define IS_MEDIUM(text) ((text).length - 8 <= 16)
#define MEDIUM_WORD(text, index) load((text).data + (index) * ((text).length - 8) / 2, 8)

static inline guint64 hash_text(TksText text)
{
    guint64 hash = mix(0, text.length);
    const char *at = text.data;

    if (IS_MEDIUM(text))
        return mix(mix(hash, MEDIUM_WORD(text, 0)), MEDIUM_WORD(text, 1)) ^
               mix(0, MEDIUM_WORD(text, 2));
    if (text.length >= 8) {
        for (gsize i = 0; i + 8 < text.length; i += 8)
            hash = mix(hash, load(at + i, 8));
        return mix(hash, load(at + text.length - 8, 8));
    }
    if (text.length >= 4)
        return mix(hash, load(at, 4) << 32 | load(at + text.length - 4, 4));
    if (text.length == 0)
        return hash;
    return mix(hash, load(at, 1) << 16 | load(at + text.length / 2, 1) << 8 |
                         load(at + text.length - 1, 1));
}

static inline gboolean is_same(TksText a, TksText b)
{
    if (a.length == b.length && a.length - 4 < 4)
        return ((load(a.data, 4) ^ load(b.data, 4)) |
                (load(a.data + a.length - 4, 4) ^ load(b.data + a.length - 4, 4))) == 0;
    if (a.length == b.length && a.length - 1 < 3)
        return (a.data[0] == b.data[0]) & (a.data[a.length / 2] == b.data[a.length / 2]) &
               (a.data[a.length - 1] == b.data[a.length - 1]);
    if (a.length != b.length || !IS_MEDIUM(a))
        return tks_text_equal(a, b);
    return ((MEDIUM_WORD(a, 0) ^ MEDIUM_WORD(b, 0)) | (MEDIUM_WORD(a, 1) ^ MEDIUM_WORD(b, 1)) |
            (MEDIUM_WORD(a, 2) ^ MEDIUM_WORD(b, 2))) == 0;
}

static inline guint32 probe(const TksInterner *interner, TksText text, guint64 *key)
{
    for (*key = hash_text(text);; ++*key) {
        guint32 index = tks_int_map_get(&interner->by_hash, *key);

        if (index == TKS_NONE || is_same(text, g_array_index(interner->texts, TksText, index)))
            return index;
    }
}

guint32 tks_interner_add(TksInterner *interner, TksText text)
{
    guint64 key;
    guint32 index = probe(interner, text, &key);

    if (index != TKS_NONE)
        return index;
    index = interner->texts->len;
    text.data = g_string_chunk_insert_len(interner->storage, text.length ? text.data : "",
                                          (gssize)text.length);
    g_array_append_val(interner->texts, text);
    tks_int_map_set(&interner->by_hash, key, index);
    return index;
}

guint32 tks_interner_find(const TksInterner *interner, TksText text)
{
    guint64 key;

    return probe(interner, text, &key);
}

TksText tks_interner_get(const TksInterner *interner, guint32 index)
{
    return g_array_index(interner->texts, TksText, index);
}

guint32 tks_interner_count(const TksInterner *interner)
{
    return interner->texts->len;
}
