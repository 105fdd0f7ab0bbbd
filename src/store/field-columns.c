#include "store/field-columns.h"

#include "base/text-hash.h"
#include "store/tagged.h"

/* A position is a column of tags, which are 0 where a record has ended, and then its values: a
 * column of words, and the texts. A text's word is its number among these. */
enum {
    MAX_POSITIONS = 64,
    RECENT_TEXTS = 4096,
    PREFETCHED = 16,
};

typedef struct {
    guint count;
    guint64 *lengths;
    guint32 *offsets;
    GString *bytes;
    guint16 recent[RECENT_TEXTS]; /* by hash: a text's number, which may be stale */
} Texts;

/* A text that was added lately keeps its number. */
static inline guint64 add_text(Texts *texts, TksText text)
{
    guint16 *recent = &texts->recent[tks_text_hash(text) % RECENT_TEXTS];

    if (*recent < texts->count &&
        tks_text_is_same(
            text, (TksText){texts->bytes->str + texts->offsets[*recent], texts->lengths[*recent]}))
        return *recent;
    texts->offsets[texts->count] = (guint32)texts->bytes->len;
    texts->lengths[texts->count] = text.length;
    tks_bytes_append(texts->bytes, text);
    return *recent = (guint16)texts->count++;
}

typedef struct {
    TksText *rests; /* by record: the fields that are not taken yet */
    guint n;
    guint64 *tags;
    guint64 *words;
    Texts texts;
    gboolean has_more;
} Splitting;

/* A spelling must stay with its number, so it suits no column. */
static gboolean take_position(Splitting *splitting)
{
    gsize left = 0;

    splitting->texts.count = 0;
    splitting->texts.bytes->len = 0;
    for (guint i = 0; i < splitting->n; i++) {
        TksText *rest = &splitting->rests[i];
        gsize size = TKS_TAGGED_HEADER;
        guint64 word;
        guint32 tag;

        __builtin_prefetch(splitting->rests[MIN(i + PREFETCHED, splitting->n - 1)].data + size);
        splitting->tags[i] = splitting->words[i] = 0;
        if (rest->length == 0)
            continue;
        if (rest->length < size)
            return FALSE;
        tks_tagged_load((const guint8 *)rest->data, &tag, &word);
        if (tag == 0 || tks_tag_name(tag) == TKS_SPELLING_NAME)
            return FALSE;
        if (tks_tag_type(tag) == TKS_VALUE_TEXT) {
            if (word > rest->length - size)
                return FALSE;
            size += word;
            word = add_text(&splitting->texts, (TksText){rest->data + TKS_TAGGED_HEADER, word});
        }
        splitting->tags[i] = tag;
        splitting->words[i] = word;
        *rest = (TksText){rest->data + size, rest->length - size};
        left |= rest->length;
    }
    splitting->has_more = left > 0;
    return TRUE;
}

static void encode_position(const Splitting *splitting, TksEncoder *encoder)
{
    const Texts *texts = &splitting->texts;
    gsize start;

    tks_encode_column(encoder, splitting->tags, splitting->n);
    start = encoder->bytes->len;
    tks_encode_column(encoder, splitting->words, splitting->n);
    tks_encode_number(encoder, texts->count);
    tks_encode_column(encoder, texts->lengths, texts->count);
    tks_encode_block(encoder, texts->bytes->str, texts->bytes->len);
    tks_encode_length_at(encoder, start);
    tks_encode_number(encoder, (guint64)splitting->has_more);
}

gboolean tks_field_columns_encode(const TksChunkFields *fields, const guint16 *records, guint n,
                                  TksEncoder *encoder, guint64 *column)
{
    g_autofree TksText *rests = g_new(TksText, n);
    g_autofree guint64 *words = g_new(guint64, n);
    g_autofree guint64 *lengths = g_new(guint64, n);
    g_autofree guint32 *offsets = g_new(guint32, n);
    Splitting splitting = {rests, n, column, words, {0, lengths, offsets, encoder->gathered, {0}},
                           TRUE};

    for (guint i = 0; i < n; i++)
        rests[i] =
            (TksText){fields->bytes->str + fields->offsets[records[i]], fields->sizes[records[i]]};
    for (guint position = 0; splitting.has_more; position++) {
        if (position == MAX_POSITIONS || !take_position(&splitting))
            return FALSE;
        encode_position(&splitting, encoder);
    }
    return TRUE;
}

typedef struct {
    guint64 *tags;
    guint64 *words;
    guint64 *ends; /* of the texts in `bytes`, after a 0 */
    char *bytes;
} Position;

static void clear_position(gpointer data)
{
    Position *position = data;

    g_free(position->tags);
    g_free(position->words);
    g_free(position->ends);
    g_free(position->bytes);
}

static gboolean has_marked_name(const guint64 *tags, guint n, const guint8 *names, guint n_names)
{
    for (guint i = 0; names && i < n; i++)
        if (tks_tag_name((guint32)tags[i]) < n_names && names[tks_tag_name((guint32)tags[i])])
            return TRUE;
    return !names;
}

static inline TksText text_at(const Position *position, guint record)
{
    const guint64 *ends;

    if (tks_tag_type((guint32)position->tags[record]) != TKS_VALUE_TEXT)
        return (TksText){"", 0};
    ends = position->ends + position->words[record];
    return (TksText){position->bytes + ends[0], ends[1] - ends[0]};
}

/* Adds to each record's size, and takes as much from `room`. */
static void decode_values(Position *position, guint32 *sizes, guint n, gsize *room,
                          TksDecoder *decoder)
{
    gsize n_texts;

    position->words = g_new(guint64, n);
    tks_decode_column(decoder, position->words, n);
    n_texts = tks_decode_below(decoder, n + 1);
    position->ends = g_new0(guint64, n_texts + 1);
    tks_decode_column(decoder, position->ends + 1, n_texts);
    for (gsize i = 0; i < n_texts; i++) {
        if (!tks_decoder_require(decoder, position->ends[i + 1] <= *room - position->ends[i]))
            return;
        position->ends[i + 1] += position->ends[i];
    }
    position->bytes = g_malloc(position->ends[n_texts] + 1);
    tks_decode_block(decoder, position->bytes, position->ends[n_texts]);
    for (guint i = 0; i < n; i++) {
        gboolean is_text = tks_tag_type((guint32)position->tags[i]) == TKS_VALUE_TEXT;
        gsize size;

        if (is_text && !tks_decoder_require(decoder, position->words[i] < n_texts))
            return;
        size = position->tags[i] ? TKS_TAGGED_HEADER + text_at(position, i).length : 0;
        if (!tks_decoder_require(decoder, size <= *room))
            return;
        sizes[i] += (guint32)size;
        *room -= size;
    }
}

static void join_positions(guint8 *at, const GArray *positions, guint n)
{
    for (guint i = 0; i < n; i++) {
        for (guint p = 0; p < positions->len; p++) {
            const Position *position = &g_array_index(positions, Position, p);
            guint32 tag = (guint32)position->tags[i];
            TksText text = text_at(position, i);

            if (position->tags[i] == 0)
                continue;
            tks_tagged_store(
                at, tag, tks_tag_type(tag) == TKS_VALUE_TEXT ? text.length : position->words[i]);
            at += TKS_TAGGED_HEADER;
            if (text.length > 0)
                at = mempcpy(at, text.data, text.length);
        }
    }
}

void tks_field_columns_decode(TksChunkFields *fields, const guint16 *records, guint n,
                              const guint8 *names, guint n_names, TksDecoder *decoder)
{
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(Position));
    g_autofree guint32 *sizes = g_new0(guint32, n);
    gsize start = fields->bytes->len;
    gsize end = start;
    gsize room = TKS_MAX_CHUNK_FIELD_BYTES - MIN(start, TKS_MAX_CHUNK_FIELD_BYTES);
    gboolean has_more = TRUE;

    g_array_set_clear_func(positions, clear_position);
    for (guint p = 0; has_more && tks_decoder_require(decoder, p < MAX_POSITIONS); p++) {
        Position position = {.tags = g_new(guint64, n)};
        TksDecoder values;

        tks_decode_column(decoder, position.tags, n);
        values = tks_decode_part(decoder);
        has_more = tks_decode_below(decoder, 2) == 1;
        if (!has_marked_name(position.tags, n, names, n_names)) {
            clear_position(&position);
            continue;
        }
        decode_values(&position, sizes, n, &room, &values);
        g_array_append_val(positions, position);
        tks_decoder_require(decoder, !values.failed);
    }
    if (decoder->failed)
        return;
    for (guint i = 0; i < n; end += sizes[i++]) {
        fields->offsets[records[i]] = (guint32)end;
        fields->sizes[records[i]] = sizes[i];
    }
    join_positions((guint8 *)g_string_set_size(fields->bytes, end)->str + start, positions, n);
}
