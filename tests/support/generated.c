#include "support/generated.h"

#include "store/write/writer.h"

#include <glib/gstdio.h>

guint64 tks_test_random_bits(GRand *rand, guint bits)
{
    guint64 high = g_rand_int(rand);
    guint64 word = high << 32 | g_rand_int(rand);

    return bits ? word >> (64 - bits) : 0;
}

static TksTime next_time(GRand *rand, TksTestPace pace, TksTime time, guint index, guint count)
{
    switch (pace) {
    case TKS_TEST_TIES:
        return time + (g_rand_int_range(rand, 0, (gint)count / 4 + 2) == 0);
    case TKS_TEST_BURSTS:
        if (g_rand_int_range(rand, 0, (gint)count / 8 + 2) == 0)
            return time + (TksTime)tks_test_random_bits(rand, (guint)g_rand_int_range(rand, 1, 54));
        return time + g_rand_int_range(rand, 0, 4);
    case TKS_TEST_EXTREME:
        if (index == 0)
            return G_MININT64;
        if (index + 1 == count)
            return G_MAXINT64;
        if (index == count / 3 || index == count / 3 * 2)
            return index == count / 3 * 2 ? G_MAXINT64 - 8 * (gint64)count : -(gint64)count / 2;
        return time + g_rand_int_range(rand, 0, 5);
    default:
        return time + g_rand_int_range(rand, 1, 60);
    }
}

GArray *tks_test_generate(GRand *rand, guint count, TksTestPace pace, guint n_events, guint n_lanes)
{
    GArray *records = g_array_sized_new(FALSE, TRUE, sizeof(TksTestRecord), count);
    TksTime time = g_rand_int_range(rand, -1000, 1000);

    g_array_set_size(records, count);
    for (guint i = 0; i < count; i++) {
        TksTestRecord *item = tks_test_record(records, i);

        item->record.time = time = next_time(rand, pace, time, i, count);
        item->record.event = i < n_events ? i : (guint32)g_rand_int_range(rand, 0, (gint)n_events);
        item->record.lane = (guint32)g_rand_int_range(rand, 0, (gint)n_lanes);
        item->record.cpu = TKS_NO_CPU;
        item->key = g_rand_int_range(rand, -1, 4);
        item->size = g_rand_int_range(rand, -3, 5);
    }
    return records;
}

static void add_names(TksCatalog *catalog, const TksRecord *record)
{
    char name[16];

    while (catalog->events->len <= record->event) {
        g_snprintf(name, sizeof name, "e%u", catalog->events->len);
        tks_catalog_add_event(catalog, tks_text(""), tks_text(name));
    }
    while (catalog->lanes->len <= record->lane) {
        g_snprintf(name, sizeof name, "l%u", catalog->lanes->len);
        tks_catalog_add_lane(catalog, tks_text(name));
    }
}

static gboolean is_in_order(GArray *records)
{
    for (guint i = 1; i < records->len; i++)
        if (tks_test_record(records, i)->record.time < tks_test_record(records, i - 1)->record.time)
            return FALSE;
    return TRUE;
}

static void write_profile(const char *path, GArray *records, GArray *gaps)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TksCatalog) catalog = tks_catalog_new();
    g_autoptr(TksWriter) writer =
        tks_writer_new(path, catalog, !is_in_order(records), NULL, &error);
    g_autoptr(GString) fields = g_string_new(NULL);
    guint32 names[] = {tks_catalog_add_field(catalog, tks_text("key")),
                       tks_catalog_add_field(catalog, tks_text("size"))};

    g_assert_no_error(error);
    catalog->format = g_strdup("generated");
    catalog->source = g_strdup("generated");
    for (guint i = 0; i < records->len; i++) {
        const TksTestRecord *item = tks_test_record(records, i);
        TksValue values[] = {tks_value_int(item->key), tks_value_int(item->size)};
        TksRecord record = item->record;

        g_string_truncate(fields, 0);
        for (guint field = 0; field < G_N_ELEMENTS(names); field++)
            if (values[field].integer >= 0)
                tks_fields_append(fields, names[field], &values[field]);
        record.fields = (const guint8 *)fields->str;
        record.fields_size = (guint32)fields->len;
        add_names(catalog, &record);
        g_assert_true(tks_writer_add(writer, item->log, &record, i, NULL));
    }
    if (gaps)
        g_array_append_vals(catalog->gaps, gaps->data, gaps->len);
    tks_writer_finish(writer, NULL, NULL, &error);
    g_assert_no_error(error);
}

TksRecording *tks_test_store(GArray *records, GArray *gaps, const char *setup)
{
    const char *path = tks_test_path("generated.tks");

    g_unlink(path);
    write_profile(path, records, gaps);
    return tks_test_open(path, setup);
}

static TksWide random_edge(GRand *rand, GArray *records)
{
    guint index = (guint)g_rand_int_range(rand, 0, (gint)records->len);
    TksWide time = tks_test_record(records, index)->record.time;
    TksWide distance =
        tks_test_random_bits(rand, g_rand_boolean(rand) ? 1 : (guint)g_rand_int_range(rand, 0, 40));

    time += g_rand_boolean(rand) ? distance : -distance;
    return CLAMP(time, TKS_RANGE_ALL.from, TKS_RANGE_ALL.to);
}

TksRange tks_test_random_range(GRand *rand, GArray *records)
{
    TksWide a = random_edge(rand, records);
    TksWide b = g_rand_int_range(rand, 0, 4) == 0 ? a + g_rand_int_range(rand, 0, 5)
                                                  : random_edge(rand, records);

    return g_rand_int_range(rand, 0, 8) == 0 ? TKS_RANGE_ALL : (TksRange){MIN(a, b), MAX(a, b)};
}
