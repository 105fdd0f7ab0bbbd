#include "store/read/cursor.h"
#include "store/write/sorter.h"
#include "support/generated.h"

static void shuffle(GRand *rand, GArray *records)
{
    for (guint i = records->len; i > 1; i--) {
        TksTestRecord *other = tks_test_record(records, (guint)g_rand_int_range(rand, 0, (gint)i));
        TksTestRecord last = *tks_test_record(records, i - 1);

        *tks_test_record(records, i - 1) = *other;
        *other = last;
    }
}

static int compare_records(gconstpointer a, gconstpointer b)
{
    const TksTestRecord *x = a;
    const TksTestRecord *y = b;

    if (x->record.time != y->record.time)
        return x->record.time < y->record.time ? -1 : 1;
    return (int)x->log - (int)y->log;
}

static void assert_same(const TksCatalog *catalog, const TksRecord *got,
                        const TksTestRecord *wanted)
{
    TksFields fields;
    TksValue key;

    g_assert_nonnull(got);
    fields = tks_catalog_fields(catalog, got);
    key = tks_fields_get(&fields, 0, NULL);
    g_assert_cmpint(got->time, ==, wanted->record.time);
    g_assert_cmpint(got->extent, ==, wanted->record.extent);
    g_assert_cmpuint(got->event, ==, wanted->record.event);
    g_assert_cmpuint(got->lane, ==, wanted->record.lane);
    g_assert_cmpuint(got->cpu, ==, wanted->record.cpu);
    g_assert_cmpuint(got->kind, ==, wanted->record.kind);
    g_assert_cmpint(key.type == TKS_VALUE_MISSING ? -1 : key.integer, ==, wanted->key);
}

static void check_scan(const TksRecording *recording, GArray *records, TksScan scan)
{
    g_autoptr(TksCursor) cursor = tks_cursor_new(recording->profile, &scan, NULL);

    for (guint i = 0; i < records->len; i++) {
        const TksTestRecord *wanted = tks_test_record(records, i);

        if (tks_range_contains(scan.range, wanted->record.time) &&
            (scan.with_derived || wanted->log == TKS_LOG_SOURCE) &&
            (!scan.events || scan.events[wanted->record.event]))
            assert_same(recording->catalog, tks_cursor_next(cursor), wanted);
    }
    g_assert_null(tks_cursor_next(cursor));
    g_assert_true(tks_cursor_check(cursor, NULL));
}

static void test_records_come_back(void)
{
    static const guint8 some_events[] = {0, 1, 0, 1, 0};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 2 * TKS_TEST_N_PACES; round++) {
        g_autoptr(GArray) records = tks_test_generate(
            rand, (round < 2 ? 25 : 3) * TKS_CHUNK_RECORDS + round, round / 2, 5, 300);
        g_autoptr(TksRecording) recording = NULL;

        for (guint i = 0; i < records->len; i++) {
            TksTestRecord *item = tks_test_record(records, i);

            item->log = g_rand_int_range(rand, 0, 3) == 0 ? TKS_LOG_DERIVED : TKS_LOG_SOURCE;
            item->record.cpu = (guint16)g_rand_int_range(rand, -1, 3);
            if (item->record.event == 1) {
                item->record.kind = TKS_KIND_COUNTER;
                item->record.extent = (gint64)tks_test_random_bits(rand, 64);
                item->key = item->size = (gint)i; /* so that its fields are a table */
            }
        }
        if (round % 2)
            shuffle(rand, records);
        recording = tks_test_store(records, NULL, NULL);
        g_array_sort(records, compare_records);
        check_scan(recording, records,
                   (TksScan){TKS_RANGE_ALL, .with_derived = TRUE, .with_fields = TRUE});
        for (guint i = 0; i < 6; i++)
            check_scan(recording, records,
                       (TksScan){tks_test_random_range(rand, records), i % 2 ? some_events : NULL,
                                 .with_derived = i < 4, .with_fields = TRUE});
    }
}

/* The scans share decoded fields, and touch more chunks than the profile keeps. */
static void test_short_scans_side_by_side(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records =
        tks_test_generate(rand, 7 * TKS_CHUNK_RECORDS, TKS_TEST_STEADY, 5, 3);
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    TksCursor *cursors[6] = {NULL};
    guint places[G_N_ELEMENTS(cursors)];

    for (guint round = 0; round < 200; round++) {
        guint i = (guint)g_rand_int_range(rand, 0, G_N_ELEMENTS(cursors));

        if (!cursors[i] || g_rand_int_range(rand, 0, 8) == 0) {
            TksScan scan = {TKS_RANGE_ALL, .with_fields = TRUE};

            places[i] = (guint)g_rand_int_range(rand, 0, (gint)records->len);
            scan.range.from = tks_test_record(records, places[i])->record.time;
            g_clear_pointer(&cursors[i], tks_cursor_free);
            cursors[i] = tks_cursor_new(recording->profile, &scan, NULL);
        }
        for (guint end = MIN(places[i] + TKS_CHUNK_RECORDS / 5, records->len); places[i] < end;)
            assert_same(recording->catalog, tks_cursor_next(cursors[i]),
                        tks_test_record(records, places[i]++));
    }
    for (guint i = 0; i < G_N_ELEMENTS(cursors); i++)
        g_clear_pointer(&cursors[i], tks_cursor_free);
}

/* Event 1 is rare at first and common later, so the excerpt has only some of its records. */
static void test_rare_events_come_back(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records =
        tks_test_generate(rand, 40 * TKS_CHUNK_RECORDS, TKS_TEST_TIES, 5, 30);
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < records->len; i++)
        if (g_rand_int_range(rand, 0, 20) > 0)
            tks_test_record(records, i)->record.event = i > records->len / 2;
    recording = tks_test_store(records, NULL, NULL);
    g_assert_cmpuint(recording->catalog->chunks[TKS_LOG_EXCERPT]->len, >, 1);
    for (guint32 event = 0; event < 5; event++)
        g_assert_cmpint(tks_catalog_event(recording->catalog, event)->is_in_excerpt, ==, event > 1);
    for (guint i = 0; i < 16; i++) {
        guint8 events[] = {0, i & 1, i >> 1 & 1, i >> 2 & 1, 1};

        check_scan(recording, records,
                   (TksScan){i < 8 ? TKS_RANGE_ALL : tks_test_random_range(rand, records), events,
                             .with_fields = TRUE});
    }
}

static gsize check_column(const guint64 *values, gsize n, TksCoding coding)
{
    g_autofree guint64 *decoded = g_new(guint64, n);
    g_autoptr(GBytes) bytes = NULL;
    g_auto(TksEncoder) encoder;
    TksDecoder decoder;

    tks_encoder_init(&encoder, coding);
    tks_encode_column(&encoder, values, n);
    bytes = tks_encoder_take(&encoder);
    decoder = tks_decoder_for(bytes);
    tks_decode_column(&decoder, decoded, n);
    g_assert_true(!decoder.failed && decoder.at == decoder.end);
    g_assert_cmpmem(decoded, n * sizeof *decoded, values, n * sizeof *values);
    return g_bytes_get_size(bytes);
}

static void test_columns_come_back(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    guint64 choices[300], values[5000];

    for (guint variety = 1; variety <= G_N_ELEMENTS(choices); variety++) {
        choices[variety - 1] = tks_test_random_bits(rand, 64 - variety % 40);
        for (guint i = 0; i < G_N_ELEMENTS(values); i++)
            values[i] = choices[g_rand_int_range(rand, 0, (gint)variety)];
        check_column(values, G_N_ELEMENTS(values), TKS_CODING_COMPRESSED);
    }
}

/* Of every width, a step apart but perhaps for the last. */
static void test_steps_come_back(void)
{
    static const guint64 steps[] = {1, 1000, 4096, 999983};
    g_autoptr(GRand) rand = tks_test_rand();
    guint64 values[1001];

    for (guint round = 0; round < 64 * G_N_ELEMENTS(steps) * 3; round++) {
        guint width = 1 + round % 64;
        guint64 step = steps[round / 64 % G_N_ELEMENTS(steps)];
        guint64 least = tks_test_random_bits(rand, 40);
        guint64 off = round / 64 / G_N_ELEMENTS(steps) * 4;
        gsize size;

        for (guint i = 0; i < G_N_ELEMENTS(values); i++)
            values[i] = least + step * tks_test_random_bits(rand, width);
        values[G_N_ELEMENTS(values) - 1] += off;
        check_column(values, G_N_ELEMENTS(values), TKS_CODING_PLAIN);
        check_column(values, G_N_ELEMENTS(values), TKS_CODING_COMPRESSED);
        size = check_column(values, G_N_ELEMENTS(values), TKS_CODING_PACKED);
        if (off == 0 && width > 8 && width < 40)
            g_assert_cmpuint(size, <, G_N_ELEMENTS(values) * width / 8 + 20);
    }
}

static void test_sorter_merges_runs(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autofree guint8 *payload = g_malloc0(300000);

    for (guint run_records = 1; run_records < 20000; run_records *= 7) {
        g_autoptr(TksSorter) sorter = tks_sorter_new(run_records);
        TksRecord previous = {.time = G_MININT64, .extent = -1};
        guint64 previous_order = 0;

        for (gint64 i = 0; i < 5000; i++) {
            TksRecord record = {.time = g_rand_int_range(rand, -200, 200),
                                .extent = i,
                                .fields = payload,
                                .fields_size = i % 1000 ? i % 7 : 300000};

            payload[0] = (guint8)i;
            g_assert_true(
                tks_sorter_add(sorter, &record, (guint64)g_rand_int_range(rand, 0, 3), NULL));
        }
        for (guint64 i = 0; i < tks_sorter_count(sorter); i++) {
            TksRecord record;
            guint64 order;

            g_assert_true(tks_sorter_take(sorter, &record, &order, NULL));
            g_assert_cmpuint(record.fields_size, ==,
                             record.extent % 1000 ? record.extent % 7 : 300000);
            g_assert_true(record.fields_size == 0 || record.fields[0] == (guint8)record.extent);
            g_assert_cmpint(record.time, >=, previous.time);
            if (record.time == previous.time)
                g_assert_true(order > previous_order ||
                              (order == previous_order && record.extent > previous.extent));
            previous = record;
            previous_order = order;
        }
    }
}

static void test_spans_nest(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("time,event,duration\n"
                                                           "0,child,4\n0,parent,10\n4,sibling,8\n"
                                                           "10,overlap,5\n11,deep,0\n20,after,1\n",
                                                           NULL);
    g_autoptr(TksCursor) cursor =
        tks_cursor_new(recording->profile, &(TksScan){.range = TKS_RANGE_ALL}, NULL);
    g_autoptr(GString) depths = g_string_new(NULL);

    while (tks_cursor_next(cursor))
        g_string_append_printf(depths, "%u", tks_cursor_depth(cursor));
    g_assert_cmpstr(depths->str, ==, "101020");
    g_assert_cmpint(recording->catalog->end, ==, 21);
}

static void test_resolution(void)
{
    g_autoptr(TksRecording) steps = tks_test_open_text("time,event\n7,a\n37,a\n57,a\n", NULL);
    g_autoptr(TksRecording) spans = tks_test_open_text("time,event,duration\n7,a,4\n37,a,\n", NULL);
    g_autoptr(TksRecording) single = tks_test_open_text("time,event\n7,a\n", NULL);

    g_assert_cmpuint(steps->catalog->resolution, ==, 10);
    g_assert_cmpuint(spans->catalog->resolution, ==, 2);
    g_assert_cmpuint(single->catalog->resolution, ==, 1);
}

static void test_struct_fields(void)
{
    static const guint8 bytes[] = {0xff, 0xfe, 0x18, 0, 0, 3, 0, 8, 'h', 'i', 0};
    const TksSlot slots[] = {
        {0, TKS_SLOT_SIGNED, TKS_PLACE_FIXED, .offset = 0, .size = 2},
        {1, TKS_SLOT_UNSIGNED, TKS_PLACE_FIXED, .offset = 2, .size = 1, .mask = 0x30},
        {2, TKS_SLOT_CHARS, TKS_PLACE_LOCATED, .offset = 4},
        {3, TKS_SLOT_UNSIGNED, TKS_PLACE_FIXED, .offset = 8, .size = 8},
    };
    g_autoptr(TksLayout) layout = tks_layout_new(TRUE);
    TksFields fields = {layout, bytes, sizeof bytes, 0};

    g_array_append_vals(layout->slots, slots, G_N_ELEMENTS(slots));
    g_assert_cmpint(tks_fields_get(&fields, 0, NULL).integer, ==, -2);
    g_assert_cmpint(tks_fields_get(&fields, 1, NULL).integer, ==, 1);
    g_assert_true(tks_text_equal(tks_fields_get(&fields, 2, NULL).text, tks_text("hi")));
    g_assert_cmpint(tks_fields_get(&fields, 3, NULL).type, ==, TKS_VALUE_MISSING);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/log/records-come-back", test_records_come_back);
    g_test_add_func("/log/short-scans-side-by-side", test_short_scans_side_by_side);
    g_test_add_func("/log/rare-events-come-back", test_rare_events_come_back);
    g_test_add_func("/log/columns-come-back", test_columns_come_back);
    g_test_add_func("/log/steps-come-back", test_steps_come_back);
    g_test_add_func("/log/sorter-merges-runs", test_sorter_merges_runs);
    g_test_add_func("/log/spans-nest", test_spans_nest);
    g_test_add_func("/log/resolution", test_resolution);
    g_test_add_func("/log/struct-fields", test_struct_fields);
    return g_test_run();
}
