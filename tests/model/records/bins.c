#include "model/records/bins.h"
#include "model/records/rows.h"
#include "support/generated.h"

typedef struct {
    const char *event;
    const char *lane;
    const char *where;
} Choice;

static gboolean is_chosen(const TksTestRecord *item, const Choice *choice)
{
    return (choice->event ? item->record.event == 1 : item->log == TKS_LOG_SOURCE) &&
           (!choice->lane || item->record.lane == 0) && (!choice->where || item->size >= 2);
}

static void check_bins(GRand *rand, TksFilter *filter, GArray *chosen, TksRange range)
{
    guint n = (guint)g_rand_int_range(rand, 1, g_rand_boolean(rand) ? 12 : 700);
    g_autoptr(TksBins) bins = tks_bins_count(filter, range, n, NULL, NULL);
    g_autofree guint64 *counts = g_new0(guint64, n + 2); /* with below and above */
    guint next_edge = 0;

    g_assert_nonnull(bins);
    for (guint i = 0; i <= n; i++)
        g_assert_true(bins->edges[i] == range.from + (range.to - range.from) * i / n);
    for (guint i = 0; i < chosen->len; i++) {
        while (next_edge <= n && tks_test_record(chosen, i)->record.time >= bins->edges[next_edge])
            next_edge++;
        counts[next_edge]++;
    }
    g_assert_cmpuint(bins->below, ==, counts[0]);
    g_assert_cmpmem(bins->counts, n * sizeof *counts, counts + 1, n * sizeof *counts);
    g_assert_cmpuint(bins->above, ==, counts[n + 1]);
}

static gboolean keep_record(const TksRecord *record, TksFieldReader *reader, gpointer kept)
{
    *(TksRecord *)kept = *record;
    return FALSE;
}

static void check_rows(GRand *rand, TksFilter *filter, GArray *chosen)
{
    g_autoptr(TksRows) rows = tks_rows_new(filter, NULL, NULL);

    g_assert_cmpuint(tks_rows_count(rows), ==, chosen->len);
    for (guint round = 0; round < 4 && chosen->len > 0; round++) {
        guint row = (guint)g_rand_int_range(rand, 0, (gint)chosen->len);
        TksRecord record = {.event = TKS_NONE};

        g_assert_true(tks_rows_foreach(rows, row, keep_record, &record, NULL, NULL));
        g_assert_cmpint(record.time, ==, tks_test_record(chosen, row)->record.time);
        g_assert_cmpuint(record.event, ==, tks_test_record(chosen, row)->record.event);
        g_assert_cmpuint(record.lane, ==, tks_test_record(chosen, row)->record.lane);
    }
}

static void check_recording(GRand *rand, GArray *records)
{
    static const Choice choices[] = {
        {NULL, NULL, NULL},
        {"e1", NULL, NULL},
        {NULL, "l0", NULL},
        {"e1", "l0", "size >= 2"},
    };
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);

    for (const Choice *choice = choices; choice < choices + G_N_ELEMENTS(choices); choice++) {
        g_autoptr(TksFilter) filter =
            tks_filter_new(recording, choice->event, choice->lane, choice->where, NULL);
        g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(TksTestRecord));

        for (guint i = 0; i < records->len; i++)
            if (is_chosen(tks_test_record(records, i), choice))
                g_array_append_vals(chosen, tks_test_record(records, i), 1);
        check_bins(rand, filter, chosen, tks_recording_range(recording));
        for (guint round = 0; round < 12; round++)
            check_bins(rand, filter, chosen, tks_test_random_range(rand, records));
        check_rows(rand, filter, chosen);
    }
}

static void test_against_brute_force(void)
{
    static const guint sizes[] = {6, 200, 3 * TKS_CHUNK_RECORDS + 7};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < TKS_TEST_N_PACES * G_N_ELEMENTS(sizes); round++) {
        g_autoptr(GArray) records = tks_test_generate(rand, sizes[round / TKS_TEST_N_PACES],
                                                      round % TKS_TEST_N_PACES, 3, 2);

        /* Only the last of equal times is derived, which keeps the order that a scan gives. */
        for (guint i = 3; i + 1 < records->len; i++)
            if (i % 3 == 0 && tks_test_record(records, i)->record.time <
                                  tks_test_record(records, i + 1)->record.time)
                tks_test_record(records, i)->log = TKS_LOG_DERIVED;
        check_recording(rand, records);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/bins/against-brute-force", test_against_brute_force);
    return g_test_run();
}
