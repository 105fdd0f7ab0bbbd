#include "store/chunk-fields.h"
#include "support/generated.h"

enum {
    N_RECORDS = 3000,
    N_NAMES = 6,
};

typedef enum {
    SHAPE_REGULAR,
    SHAPE_RAGGED,   /* any field may be missing */
    SHAPE_SPELT,    /* some numbers have a spelling */
    SHAPE_LONG,     /* more fields than there can be columns */
    SHAPE_UNTAGGED, /* the last record is no list */
    N_SHAPES,
} Shape;

static TksChunk *make_chunk(void)
{
    TksChunk *chunk = tks_chunk_new(N_RECORDS);

    chunk->count = N_RECORDS;
    chunk->signatures = g_array_new(FALSE, FALSE, sizeof(TksSignature));
    for (guint32 event = 0; event < 2; event++)
        g_array_append_vals(chunk->signatures, &(TksSignature){.event = event}, 1);
    for (guint i = 0; i < N_RECORDS; i++)
        chunk->signature_of[i] = i % 3 == 0;
    return chunk;
}

static TksValue make_value(GRand *rand, guint32 name, Shape shape)
{
    static const char letters[] = "a text of which any part may be a value, even an empty part";
    TksText text = {letters + g_rand_int_range(rand, 0, 20), (gsize)g_rand_int_range(rand, 0, 30)};

    if (shape == SHAPE_RAGGED && g_rand_boolean(rand))
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (shape == SHAPE_SPELT && name == 2 && g_rand_boolean(rand))
        return tks_value_spell(tks_value_int(31), tks_text("0x1f"));
    return name % 2 ? tks_value_text(text)
                    : tks_value_uint(tks_test_random_bits(rand, 4 + 15 * name));
}

static TksChunkFields *make_fields(GRand *rand, Shape shape)
{
    TksChunkFields *fields = tks_chunk_fields_new();

    for (guint i = 0; i < N_RECORDS; i++) {
        fields->offsets[i] = (guint32)fields->bytes->len;
        for (guint32 k = 0; k < (shape == SHAPE_LONG && i == 7 ? 100 : N_NAMES); k++) {
            TksValue value = make_value(rand, k % N_NAMES, shape);

            tks_fields_append(fields->bytes, k % N_NAMES, &value);
        }
        if (shape == SHAPE_UNTAGGED && i == N_RECORDS - 1)
            g_string_append(fields->bytes, "rest");
        fields->sizes[i] = (guint32)fields->bytes->len - fields->offsets[i];
    }
    return fields;
}

static GBytes *encode(TksChunkFields *fields, const TksChunk *chunk)
{
    guint64 column[N_RECORDS];
    g_auto(TksEncoder) encoder;

    tks_encoder_init(&encoder, TKS_CODING_COMPRESSED);
    return tks_chunk_fields_encode(fields, chunk, &encoder, column);
}

static TksFields fields_of(const TksChunkFields *fields, guint record)
{
    return (TksFields){NULL, (const guint8 *)fields->bytes->str + fields->offsets[record],
                       fields->sizes[record], 0};
}

static TksCatalog *make_catalog(void)
{
    TksCatalog *catalog = tks_catalog_new();

    for (guint i = 0; i < N_NAMES; i++) {
        tks_catalog_add_field(catalog, (TksText){&"abcdef"[i], 1});
        tks_catalog_add_event(catalog, tks_text(""), (TksText){&"abcdef"[i], 1});
    }
    return catalog;
}

static void test_all_come_back(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksChunk) chunk = make_chunk();
    g_autoptr(TksChunkFields) decoded = tks_chunk_fields_new();

    for (Shape shape = 0; shape < N_SHAPES; shape++) {
        g_autoptr(TksChunkFields) fields = make_fields(rand, shape);
        g_autoptr(GBytes) bytes = encode(fields, chunk);

        g_assert_true(tks_chunk_fields_decode(decoded, bytes, chunk, &(TksFieldChoice){0}));
        for (guint i = 0; i < N_RECORDS; i++)
            g_assert_cmpmem(fields_of(decoded, i).bytes, decoded->sizes[i],
                            fields_of(fields, i).bytes, fields->sizes[i]);
    }
}

static void assert_same_value(const TksValue *got, const TksValue *wanted)
{
    g_autofree char *got_text = tks_value_show(got);
    g_autofree char *wanted_text = tks_value_show(wanted);

    g_assert_cmpint(got->type, ==, wanted->type);
    g_assert_cmpstr(got_text, ==, wanted_text);
}

/* The first with that name, without passing over any. */
static TksValue find_slowly(TksFields fields, guint32 wanted)
{
    TksValue value;

    for (guint32 name; tks_fields_next(&fields, NULL, &name, &value);)
        if (name == wanted)
            return value;
    return (TksValue){.type = TKS_VALUE_MISSING};
}

static void test_chosen_come_back(void)
{
    static const guint8 marks[N_NAMES] = {[2] = TRUE, [5] = TRUE};
    static const guint32 names[] = {5, 2};
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksChunk) chunk = make_chunk();
    g_autoptr(TksCatalog) catalog = make_catalog();
    g_autoptr(TksChunkFields) decoded = tks_chunk_fields_new();

    /* Event 1 has structs, which only look like lists. */
    tks_catalog_event(catalog, 1)->layout = tks_layout_new(FALSE);
    for (Shape shape = 0; shape < N_SHAPES; shape++) {
        g_autoptr(TksChunkFields) fields = make_fields(rand, shape);
        g_autoptr(GBytes) bytes = encode(fields, chunk);

        g_assert_true(tks_chunk_fields_decode(decoded, bytes, chunk,
                                              &(TksFieldChoice){NULL, marks, catalog}));
        for (guint i = 0; i < N_RECORDS; i++) {
            TksFields got = fields_of(decoded, i);
            TksValue several[G_N_ELEMENTS(names)];

            tks_fields_get_several(&got, names, G_N_ELEMENTS(names), NULL, several);
            for (guint k = 0; k < G_N_ELEMENTS(names); k++) {
                TksValue wanted = find_slowly(fields_of(fields, i), names[k]);
                TksValue single = tks_fields_get(&got, names[k], NULL);

                assert_same_value(&single, &wanted);
                assert_same_value(&several[k], &wanted);
            }
            if (chunk->signature_of[i] == 1)
                g_assert_cmpuint(got.size, ==, fields->sizes[i]);
            else if (shape == SHAPE_REGULAR)
                g_assert_cmpuint(got.size, <, fields->sizes[i]);
        }
    }
}

static void test_damage_stays_in_bounds(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksChunk) chunk = make_chunk();
    g_autoptr(TksChunkFields) fields = make_fields(rand, SHAPE_RAGGED);
    g_autoptr(GBytes) bytes = encode(fields, chunk);
    gsize size = g_bytes_get_size(bytes);
    guint refused = 0;

    for (guint round = 0; round < 300; round++) {
        guint8 *copy = g_memdup2(g_bytes_get_data(bytes, NULL), size);
        g_autoptr(GBytes) damaged = g_bytes_new_take(copy, size);

        copy[g_rand_int_range(rand, 0, round % 2 ? (gint)size : 200)] ^= 1 << round % 8;
        if (!tks_chunk_fields_decode(fields, damaged, chunk, &(TksFieldChoice){0})) {
            refused++;
            continue;
        }
        for (guint i = 0; i < N_RECORDS; i++)
            g_assert_cmpuint((gsize)fields->offsets[i] + fields->sizes[i], <=, fields->bytes->len);
    }
    g_assert_cmpuint(refused, >, 30);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/fields/all-come-back", test_all_come_back);
    g_test_add_func("/fields/chosen-come-back", test_chosen_come_back);
    g_test_add_func("/fields/damage-stays-in-bounds", test_damage_stays_in_bounds);
    return g_test_run();
}
