#include "model/latency/group-view.h"
#include "model/latency/pair-set.h"
#include "model/records/preview.h"
#include "model/records/record-page.h"
#include "model/records/record-search.h"
#include "model/sched/wakings.h"
#include "model/setup/setup-file.h"
#include "model/timeline/over-time.h"
#include "support/generated.h"

#include <gio/gio.h>

static void test_search_and_locate(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records = tks_test_generate(rand, 3000, TKS_TEST_TIES, 4, 3);
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    g_autoptr(TksFilter) filter = tks_filter_new(recording, NULL, NULL, NULL, NULL);
    g_autoptr(TksRows) rows = tks_rows_new(filter, NULL, NULL);
    g_autoptr(TksMatches) matches = tks_matches_find(recording, rows, "E2", NULL, NULL);
    g_autoptr(GArray) page = tks_record_page_read(rows, 0, 4000, NULL, NULL);
    guint64 count = 0;

    g_assert_cmpuint(page->len, ==, records->len);
    for (guint row = 0; row < page->len; row++) {
        const TksRecord *record = &g_array_index(page, TksListedRecord, row).record;
        gboolean is_match = g_str_equal(recording->event_names[record->event].full, "e2");
        const TksRecord *located;
        guint64 found = 0;

        g_assert_cmpuint(tks_matches_before(matches, row), ==, count);
        g_assert_cmpint(tks_matches_contain(matches, row), ==, is_match);
        if (is_match)
            g_assert_cmpuint(tks_matches_row(matches, count++), ==, row);
        if (row % 50 != 0)
            continue;
        g_assert_true(
            tks_record_locate(rows, record->time, record->event, record->lane, &found, NULL, NULL));
        located = &g_array_index(page, TksListedRecord, found).record;
        g_assert_cmpuint(found, <=, row);
        g_assert_true(located->time == record->time && located->event == record->event &&
                      located->lane == record->lane);
    }
    g_assert_cmpuint(matches->count, ==, count);
}

static void test_search_across_blocks(void)
{
    g_autoptr(GString) text = g_string_new("ticks,event\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksFilter) filter = NULL;
    g_autoptr(TksRows) rows = NULL;
    g_autoptr(TksMatches) matches = NULL;
    const guint64 hits[] = {0, 65535, 65536, 200000, 262143};

    for (guint64 row = 0, next = 0; row < 262144; row++) {
        g_string_append(text, row == hits[next] ? "7,hit\n" : "7,other\n");
        next += row == hits[next];
    }
    recording = tks_test_open_text(text->str, NULL);
    filter = tks_filter_new(recording, NULL, NULL, NULL, NULL);
    rows = tks_rows_new(filter, NULL, NULL);
    matches = tks_matches_find(recording, rows, "hit", NULL, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(hits); i++) {
        g_assert_cmpuint(tks_matches_row(matches, i), ==, hits[i]);
        g_assert_cmpuint(tks_matches_before(matches, hits[i]), ==, i);
        g_assert_cmpuint(tks_matches_before(matches, hits[i] + 1), ==, i + 1);
    }
}

static void test_search_fields(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open_text("ticks,event,size,who\n1,a,12,Ann\n2,a,120,Bob\n3,a,7,12 Ann\n", NULL);
    g_autoptr(TksFilter) filter = tks_filter_new(recording, NULL, NULL, NULL, NULL);
    g_autoptr(TksRows) rows = tks_rows_new(filter, NULL, NULL);
    g_autoptr(TksMatches) number = tks_matches_find(recording, rows, "12", NULL, NULL);
    g_autoptr(TksMatches) named = tks_matches_find(recording, rows, "who=bob", NULL, NULL);

    g_assert_cmpuint(number->bits[0], ==, 5);
    g_assert_cmpuint(named->bits[0], ==, 2);
}

static void test_group_view(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records = tks_test_generate(rand, 5000, TKS_TEST_STEADY, 2, 3);
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    g_autoptr(TksLatency) all = tks_test_measure(recording, "start = e0\nend = e1");
    g_autoptr(GArray) groups = tks_latency_groups(all, NULL, NULL);

    g_assert_cmpuint(groups->len, ==, 3);
    for (guint i = 0; i < groups->len; i++) {
        const TksGroup *group = &g_array_index(groups, TksGroup, i);
        g_autofree char *rule = g_strconcat("start = e0\nend = e1\nlane = ", group->name, NULL);
        g_autoptr(TksLatency) alone = tks_test_measure(recording, rule);
        g_autoptr(GArray) expected = tks_intervals_worst(alone->intervals, TKS_RANGE_ALL, 20, NULL);
        g_autoptr(GArray) worst = NULL;
        g_autoptr(TksLatency) view = tks_group_view_new(all, group, 20, &worst, NULL, NULL);
        g_autoptr(GArray) found =
            tks_group_find_worst(all->intervals, group->number, TKS_RANGE_ALL, NULL, NULL);
        g_autoptr(TksOverTime) drawn = tks_over_time_new(view, 50, NULL, NULL);
        g_autoptr(TksOverTime) drawn_alone = tks_over_time_new(alone, 50, NULL, NULL);

        for (guint bin = 0; bin < drawn->grid.n_bins; bin++)
            g_assert_cmpuint(drawn->series->cells[bin].count, ==,
                             drawn_alone->series->cells[bin].count);
        g_assert_cmpuint(tks_distribution_count(view->lengths), ==, alone->statistics.count);
        g_assert_cmpuint(worst->len, ==, 20);
        g_assert_cmpmem(found->data, sizeof(TksInterval), worst->data, sizeof(TksInterval));
        for (guint j = 0; j < worst->len; j++)
            g_assert_cmpint(g_array_index(worst, TksInterval, j).start, ==,
                            g_array_index(expected, TksInterval, j).start);
    }
}

static void test_pair_set(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("ticks,event\n1,a\n5,b\n", NULL);
    g_autoptr(TksSetup) setup =
        tks_setup_parse("[pair bad]\nperiod = nothing\n[pair good]\nstart = a\nend = b\n", NULL);
    g_autoptr(GPtrArray) set = tks_pair_set_new(recording, setup, NULL, NULL, NULL, NULL);
    g_autoptr(GPtrArray) again = tks_pair_set_new(recording, setup, set, NULL, NULL, NULL);

    tks_assert_matches(tks_pair_set_find(set, "bad")->problem, "nothing");
    g_assert_cmpuint(tks_intervals_total(tks_pair_set_find(set, "good")->intervals)->min, ==, 4);
    g_assert_true(tks_pair_set_find(again, "good")->intervals ==
                  tks_pair_set_find(set, "good")->intervals);
}

typedef struct {
    GCancellable *cancellable;
    double fraction;
} Watcher;

static void cancel_after_half(const char *stage, double fraction, gpointer data)
{
    Watcher *watcher = data;

    g_assert_cmpfloat(fraction, >=, watcher->fraction);
    watcher->fraction = fraction;
    if (fraction >= 0.5)
        g_cancellable_cancel(watcher->cancellable);
}

static void test_cancelled_pair_set(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("ticks,event\n1,a\n5,b\n9,a\n", NULL);
    g_autoptr(TksSetup) setup =
        tks_setup_parse("[pair one]\nperiod = a\n[pair two]\nstart = a\nend = b\n", NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    TksJob job = {cancellable, cancel_after_half, .data = &(Watcher){cancellable, 0}};
    g_autoptr(GPtrArray) set = tks_pair_set_new(recording, setup, NULL, NULL, &job, NULL);

    g_assert_cmpuint(tks_intervals_total(tks_pair_set_find(set, "one")->intervals)->min, ==, 8);
    g_assert_null(tks_pair_set_find(set, "two")->intervals);
    tks_assert_matches(tks_pair_set_find(set, "two")->problem, "cancelled");
}

/* Long enough for the pairs to be shared between two threads. */
static void test_large_pair_set(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records = tks_test_generate(rand, 100000, TKS_TEST_STEADY, 4, 3);
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    g_autoptr(TksSetup) setup = tks_setup_parse(
        "[pair a]\nperiod = e0\n[pair bad]\nperiod = absent\n"
        "[pair b]\nstart = e1\nend = e2\n[pair c]\nstart = e2\nend = e3\nkey = key\n",
        NULL);
    g_autoptr(GPtrArray) set = tks_pair_set_new(recording, setup, NULL, NULL, NULL, NULL);

    g_assert_cmpuint(set->len, ==, 4);
    tks_assert_matches(tks_pair_set_find(set, "bad")->problem, "absent");
    for (guint i = 0; i < set->len; i++) {
        const TksPair *pair = set->pdata[i];
        g_autoptr(TksIntervals) alone = tks_intervals_new(recording, pair->rule, NULL, NULL);

        g_assert_true(!alone == !pair->intervals);
        if (alone)
            g_assert_cmpmem(tks_intervals_total(alone)->outcomes, sizeof(guint64) * TKS_N_OUTCOMES,
                            tks_intervals_total(pair->intervals)->outcomes,
                            sizeof(guint64) * TKS_N_OUTCOMES);
    }
}

static void test_wakers(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("answers/sched.v7.dat"), NULL);
    g_autoptr(GArray) all = tks_wakings_read(recording, TKS_RANGE_ALL, NULL, NULL);
    g_autoptr(TksFilter) filter = tks_filter_new(recording, "sched_waking", NULL, NULL, NULL);
    g_autoptr(TksRows) rows = tks_rows_new(filter, NULL, NULL);
    const TksCatalog *catalog = recording->catalog;

    g_assert_cmpuint(all->len, ==, tks_rows_count(rows));
    for (guint32 lane = 0; lane < catalog->lanes->len; lane++) {
        TksTime time = catalog->first + (TksTime)tks_test_random_bits(rand, 32);
        g_autoptr(GArray) last = tks_wakings_find_last(recording, lane, time, NULL, NULL);
        const TksWaking *expected = NULL;

        for (guint i = 0; i < all->len && g_array_index(all, TksWaking, i).time <= time; i++)
            if (g_array_index(all, TksWaking, i).lane == lane)
                expected = &g_array_index(all, TksWaking, i);
        g_assert_cmpuint(last->len, ==, expected != NULL);
        g_assert_true(!expected || (g_array_index(last, TksWaking, 0).time == expected->time &&
                                    g_array_index(last, TksWaking, 0).waker == expected->waker));
    }
}

static void test_preview(void)
{
    const char *path = tks_test_write("odd.csv", "Zeit;Marke\n1;a\n2;b\n", -1);
    g_autoptr(TksSetup) setup = tks_setup_new();
    g_autoptr(TksPreview) refused = tks_preview_new(path, setup, NULL, NULL);
    g_autoptr(TksPreview) read = NULL;

    tks_assert_matches(refused->problem, "^odd.csv.*--columns");
    g_assert_cmpstr(refused->heading.names[1], ==, "Marke");
    setup->import.columns = g_strdup("time=Zeit,event=Marke");
    read = tks_preview_new(path, setup, NULL, NULL);
    g_assert_cmpuint(read->records->len, ==, 2);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/browse/search-and-locate", test_search_and_locate);
    g_test_add_func("/browse/search-across-blocks", test_search_across_blocks);
    g_test_add_func("/browse/search-fields", test_search_fields);
    g_test_add_func("/browse/group-view", test_group_view);
    g_test_add_func("/browse/pair-set", test_pair_set);
    g_test_add_func("/browse/cancelled-pair-set", test_cancelled_pair_set);
    g_test_add_func("/browse/large-pair-set", test_large_pair_set);
    g_test_add_func("/browse/wakers", test_wakers);
    g_test_add_func("/browse/preview", test_preview);
    return g_test_run();
}
