#include "base/interner.h"

#include "base/text-hash.h"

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

static inline guint32 probe(const TksInterner *interner, TksText text, guint64 *key)
{
    for (*key = tks_text_hash(text);; ++*key) {
        guint32 index = tks_int_map_get(&interner->by_hash, *key);

        if (index == TKS_NONE ||
            tks_text_is_same(text, g_array_index(interner->texts, TksText, index)))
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
