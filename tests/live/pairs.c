#include "live/growing.h"

static const char *const rules[] = {
    "start = e0\nend = e1\ndeadline = 200",
    "start = e0\nend = e1\nmatch = last\nacross-lanes = true",
    "start = e0\nend = e1\nmatch = nested\nabort = e2",
    "start = e2\nend = e3\nmatch = fifo\nkey = key\nwithin-lanes = true\nby = key",
    "start = e2\nend = e3\nby = path\noverhead-all = true\nwhere = key < 3",
    "period = e1\nlane = l1",
    "span = e4\ndeadline = 100",
    "span = e4\nby = path",
    "span = e5\nby = key",
};

typedef struct {
    GString *text;
    const TksInterner *groups;
} Listing;

static gboolean list_entries(const TksInterval *entries, gsize n, gpointer data)
{
    Listing *listing = data;

    for (const TksInterval *entry = entries; entry < entries + n; entry++)
        g_string_append_printf(
            listing->text, "%lld %lld %llu %u %u %u %u %s\n", (long long)entry->start,
            (long long)entry->end, (unsigned long long)entry->length, entry->lane,
            entry->start_lane, entry->outcome, entry->flags,
            entry->group == TKS_NONE ? "-" : tks_interner_get(listing->groups, entry->group).data);
    return TRUE;
}

/* With all that is asked of intervals, over a range. */
static char *describe(TksIntervals *intervals, TksRange range)
{
    Listing listing = {g_string_new(NULL), tks_intervals_group_names(intervals)};
    g_autoptr(TksLatency) latency = tks_latency_measure(intervals, range, NULL, NULL);
    g_autoptr(GArray) figures = tks_statistics_figures(&latency->statistics, latency->plan);
    g_autoptr(GArray) worst = tks_intervals_worst(intervals, range, 5, NULL);

    g_assert_true(tks_intervals_foreach(intervals, range, list_entries, &listing, NULL, NULL));
    if (worst->len > 0)
        list_entries(&g_array_index(worst, TksInterval, 0), worst->len, &listing);
    for (const TksFigure *figure = (TksFigure *)(gpointer)figures->data;
         figure < &g_array_index(figures, TksFigure, figures->len); figure++)
        g_string_append_printf(listing.text, "%s %.10Lg\n", figure->key, figure->real);
    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++)
        g_string_append(listing.text, latency->remarks[remark] ? latency->remarks[remark] : "-");
    return g_string_free(listing.text, FALSE);
}

static void assert_same(GRand *rand, TksIntervals *found, TksIntervals *wanted)
{
    const TksCatalog *catalog = tks_intervals_plan(wanted)->recording->catalog;
    TksTime from = g_rand_int_range(rand, (int)catalog->first, (int)catalog->last + 1);
    TksRange ranges[] = {TKS_RANGE_ALL, {from, from + (catalog->last - from) / 2}};
    TksGrid grid = tks_grid_cover(ranges[1], 50);
    g_autofree TksSeries *series = tks_intervals_summarise(found, &grid, NULL, NULL);
    g_autofree TksSeries *wanted_series = tks_intervals_summarise(wanted, &grid, NULL, NULL);
    gsize size = sizeof(TksSeries) + grid.n_bins * sizeof(TksCell);

    for (guint i = 0; i < G_N_ELEMENTS(ranges); i++) {
        g_autofree char *text = describe(found, ranges[i]);
        g_autofree char *wanted_text = describe(wanted, ranges[i]);

        g_assert_cmpstr(text, ==, wanted_text);
    }
    g_assert_cmpmem(series, size, wanted_series, size);
}

static void test_going_on_equals_starting_over(gconstpointer options)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksTestStream) stream = tks_test_stream_new(rand, 64);
    g_autoptr(TksSetup) setup = tks_setup_new();
    g_autoptr(TksIntervals) earlier = NULL;
    guint n_shared = 0;

    setup->import.overhead = g_strdup("2");
    for (guint round = 0; round < 60; round++) {
        g_autoptr(TksProfile) snapshot =
            tks_test_stream_advance(stream, (guint)g_rand_int_range(rand, round ? 0 : 100, 120));
        g_autoptr(TksRecording) recording = tks_recording_new(snapshot, FALSE, setup, NULL);
        g_autoptr(TksIntervals) wanted = tks_test_pair(recording, options);
        TksIntervals *found;

        if (round % 7 == 5)
            continue;
        found =
            tks_intervals_advance(earlier, recording, tks_intervals_plan(wanted)->rule, NULL, NULL);
        assert_same(rand, found, wanted);
        n_shared += tks_intervals_agree_until(earlier, found) > TKS_RANGE_ALL.from;
        g_clear_pointer(&earlier, tks_intervals_unref);
        earlier = found;
    }
    g_assert_cmpuint(n_shared, >, 10);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autofree char *name = g_strdup_printf("/live/pairs/going-on-equals-starting-over/%u", i);

        g_test_add_data_func(name, rules[i], test_going_on_equals_starting_over);
    }
    return g_test_run();
}
