#include "store/chunk-fields.h"

#include "store/field-columns.h"

enum {
    WORD = 8,
    WIDEST_TABLE = 256,
    FEWEST_FOR_COLUMNS = 256,
};

/* In place of every record's size. */
#define IN_COLUMNS G_MAXUINT32

/* A chunk's records, event by event in order of first appearance. */
typedef struct {
    guint n_groups;
    guint32 *events;
    guint32 *ends; /* of each group in `records` */
    guint16 *records;
} Grouping;

static void grouping_clear(Grouping *grouping)
{
    g_free(grouping->events);
    g_free(grouping->ends);
    g_free(grouping->records);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grouping, grouping_clear)

static Grouping group_by_event(const TksChunk *chunk)
{
    guint n_signatures = chunk->signatures->len;
    Grouping grouping = {0, g_new(guint32, n_signatures), g_new0(guint32, n_signatures),
                         g_new0(guint16, chunk->count)};
    g_autofree guint32 *group_of = g_new0(guint32, n_signatures);
    g_auto(TksIntMap) groups = {0};
    guint32 total = 0;

    for (guint i = 0; i < n_signatures; i++) {
        guint32 event = g_array_index(chunk->signatures, TksSignature, i).event;

        group_of[i] = tks_int_map_get(&groups, event);
        if (group_of[i] == TKS_NONE) {
            group_of[i] = grouping.n_groups++;
            grouping.events[group_of[i]] = event;
            tks_int_map_set(&groups, event, group_of[i]);
        }
    }
    for (guint i = 0; i < chunk->count; i++)
        grouping.ends[group_of[chunk->signature_of[i]]]++;
    for (guint group = 0; group < grouping.n_groups; group++) {
        guint32 count = grouping.ends[group];

        grouping.ends[group] = total;
        total += count;
    }
    for (guint i = 0; i < chunk->count; i++)
        grouping.records[grouping.ends[group_of[chunk->signature_of[i]]]++] = (guint16)i;
    return grouping;
}

TksChunkFields *tks_chunk_fields_new(void)
{
    TksChunkFields *fields = g_atomic_rc_box_new(TksChunkFields);

    fields->offsets = g_new(guint32, TKS_CHUNK_RECORDS);
    fields->sizes = g_new(guint32, TKS_CHUNK_RECORDS);
    fields->bytes = g_string_new(NULL);
    return fields;
}

static void clear_fields(gpointer data)
{
    TksChunkFields *fields = data;

    g_free(fields->offsets);
    g_free(fields->sizes);
    g_string_free(fields->bytes, TRUE);
}

void tks_chunk_fields_unref(TksChunkFields *fields)
{
    g_atomic_rc_box_release_full(fields, clear_fields);
}

static gboolean is_table(const guint64 *sizes, guint n)
{
    guint64 differing = 0;

    for (guint i = 0; i < n; i++)
        differing |= sizes[i] ^ sizes[0];
    return differing == 0 && sizes[0] <= WIDEST_TABLE;
}

static void encode_table(const TksChunkFields *fields, const guint16 *records, guint n,
                         TksEncoder *encoder, guint64 *column)
{
    guint size = fields->sizes[records[0]];

    for (guint at = 0; at < size; at += WORD) {
        guint64 mask = G_MAXUINT64 >> 8 * (WORD - MIN(size - at, WORD));
        const char *bytes = fields->bytes->str + at;

        for (guint i = 0; i < n; i++) {
            guint64 word;

            memcpy(&word, bytes + fields->offsets[records[i]], WORD);
            column[i] = GUINT64_FROM_LE(word) & mask;
        }
        tks_encode_column(encoder, column, n);
    }
}

static void encode_rows(const TksChunkFields *fields, const guint16 *records, guint n,
                        TksEncoder *encoder)
{
    GString *rows = g_string_truncate(encoder->gathered, 0);

    for (guint i = 0; i < n; i++)
        tks_bytes_append(rows, (TksText){fields->bytes->str + fields->offsets[records[i]],
                                         fields->sizes[records[i]]});
    tks_encode_block(encoder, rows->str, rows->len);
}

static gboolean encode_columns(const TksChunkFields *fields, const guint16 *records, guint n,
                               TksEncoder *encoder, guint64 *column)
{
    gsize start = encoder->bytes->len;

    for (guint i = 0; i < n; i++)
        column[i] = IN_COLUMNS;
    tks_encode_column(encoder, column, n);
    if (tks_field_columns_encode(fields, records, n, encoder, column))
        return TRUE;
    g_string_truncate(encoder->bytes, start);
    return FALSE;
}

/* Returns whether they make a table. */
static gboolean list_sizes(const TksChunkFields *fields, const guint16 *records, guint n,
                           guint64 *column)
{
    for (guint i = 0; i < n; i++)
        column[i] = fields->sizes[records[i]];
    return is_table(column, n);
}

static void encode_group(const TksChunkFields *fields, const guint16 *records, guint n,
                         TksEncoder *encoder, guint64 *column)
{
    gboolean table = list_sizes(fields, records, n, column);

    if (!table && n >= FEWEST_FOR_COLUMNS) {
        if (encode_columns(fields, records, n, encoder, column))
            return;
        list_sizes(fields, records, n, column);
    }
    tks_encode_column(encoder, column, n);
    if (table)
        encode_table(fields, records, n, encoder, column);
    else
        encode_rows(fields, records, n, encoder);
}

GBytes *tks_chunk_fields_encode(TksChunkFields *fields, const TksChunk *chunk, TksEncoder *encoder,
                                guint64 *column)
{
    g_auto(Grouping) grouping = {0};

    if (fields->bytes->len == 0)
        return tks_encoder_take(encoder);
    g_string_append_len(fields->bytes, (char[WORD]){0}, WORD);
    grouping = group_by_event(chunk);
    for (guint group = 0, first = 0; group < grouping.n_groups; first = grouping.ends[group++]) {
        gsize start = encoder->bytes->len;

        encode_group(fields, grouping.records + first, grouping.ends[group] - first, encoder,
                     column);
        tks_encode_length_at(encoder, start);
    }
    return tks_encoder_take(encoder);
}

/* `column` has the records' sizes. */
static void decode_sized(TksChunkFields *fields, const guint16 *records, guint n,
                         TksDecoder *decoder, guint64 *column)
{
    gsize start = fields->bytes->len;
    gsize end = start;
    gsize padding, stride;
    gboolean table;

    table = is_table(column, n);
    padding = table ? -column[0] % WORD : 0;
    stride = column[0] + padding;
    for (guint i = 0; i < n; i++) {
        if (!tks_decoder_require(decoder, column[i] <= TKS_MAX_CHUNK_FIELD_BYTES &&
                                              end <= TKS_MAX_CHUNK_FIELD_BYTES))
            return;
        fields->offsets[records[i]] = (guint32)end;
        fields->sizes[records[i]] = (guint32)column[i];
        end += column[i] + padding;
    }
    g_string_set_size(fields->bytes, end);
    if (!table)
        tks_decode_block(decoder, fields->bytes->str + start, end - start);
    for (gsize at = 0; table && at < stride; at += WORD) {
        char *bytes = fields->bytes->str + start + at;

        tks_decode_column(decoder, column, n);
        for (guint i = 0; i < n; i++) {
            guint64 word = GUINT64_TO_LE(column[i]);

            memcpy(bytes + i * stride, &word, WORD);
        }
    }
}

static void decode_group(TksChunkFields *fields, const guint16 *records, guint n, guint32 event,
                         const TksFieldChoice *choice, TksDecoder *decoder, guint64 *column)
{
    tks_decode_column(decoder, column, n);
    if (column[0] != IN_COLUMNS)
        decode_sized(fields, records, n, decoder, column);
    /* A struct may look like a tagged list by chance, and then needs all of its bytes. */
    else if (!choice->names || tks_catalog_event(choice->catalog, event)->layout)
        tks_field_columns_decode(fields, records, n, NULL, 0, decoder);
    else
        tks_field_columns_decode(fields, records, n, choice->names,
                                 tks_interner_count(choice->catalog->field_names), decoder);
}

gboolean tks_chunk_fields_decode(TksChunkFields *fields, GBytes *bytes, const TksChunk *chunk,
                                 const TksFieldChoice *choice)
{
    TksDecoder decoder = tks_decoder_for(bytes);
    g_auto(Grouping) grouping = {0};
    g_autofree guint64 *column = NULL;

    g_string_truncate(fields->bytes, 0);
    memset(fields->offsets, 0, chunk->count * sizeof *fields->offsets);
    memset(fields->sizes, 0, chunk->count * sizeof *fields->sizes);
    if (g_bytes_get_size(bytes) == 0)
        return TRUE;
    grouping = group_by_event(chunk);
    column = g_new0(guint64, chunk->count);
    for (guint group = 0, first = 0; group < grouping.n_groups; first = grouping.ends[group++]) {
        TksDecoder part = tks_decode_part(&decoder);
        guint32 event = grouping.events[group];

        if (!tks_decoder_require(&decoder, grouping.ends[group] > first))
            return FALSE;
        if (!choice->events || choice->events[event])
            decode_group(fields, grouping.records + first, grouping.ends[group] - first, event,
                         choice, &part, column);
        tks_decoder_require(&decoder, !part.failed);
    }
    return !decoder.failed;
}
