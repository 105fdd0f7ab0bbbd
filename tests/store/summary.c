#include "support/generated.h"

enum {
    SPAN_EVENT = 1,
    COUNTER_EVENT = 2,
    TRACKS_ASKED = 6,
};

static void add_spans_and_counters(GRand *rand, GArray *records)
{
    for (guint i = 0; i < records->len; i++) {
        TksTestRecord *item = tks_test_record(records, i);

        if (item->record.event == SPAN_EVENT && item->record.time < G_MAXINT64 - 100) {
            item->log = TKS_LOG_DERIVED;
            item->record.kind = TKS_KIND_SPAN;
            item->record.layer = TKS_SPAN_LAYER_STATE;
            item->record.extent = g_rand_int_range(rand, 0, 100);
        } else if (item->record.event == COUNTER_EVENT) {
            item->record.kind = item->key < 0 ? TKS_KIND_MISSING_COUNTER : TKS_KIND_COUNTER;
            item->record.extent = item->key < 0 ? 0 : g_rand_int_range(rand, -50, 50);
        }
    }
}

static gboolean belongs_to(const TksTestRecord *item, const TksStoredTrack *track)
{
    const TksRecord *record = &item->record;

    if (item->log != track->log || track->kind == TKS_TRACK_ALL)
        return item->log == track->log;
    if (track->kind == TKS_TRACK_EVENT)
        return record->event == track->owner;
    return record->lane == track->owner &&
           (track->kind == TKS_TRACK_LANE || record->event == track->part);
}

typedef struct {
    guint64 count;
    guint64 sum;
    gint64 min;
    gint64 max;
    const TksRecord *last;
} Expected;

static void expect(Expected *expected, const TksRecord *record)
{
    gboolean is_missing = record->kind == TKS_KIND_MISSING_COUNTER;

    if (expected->count++ == 0)
        *expected = (Expected){.count = 1, .min = G_MAXINT64, .max = G_MININT64};
    expected->sum += record->kind == TKS_KIND_SPAN ? (guint64)record->extent : (guint64)is_missing;
    expected->min = is_missing ? expected->min : MIN(expected->min, record->extent);
    expected->max = is_missing ? expected->max : MAX(expected->max, record->extent);
    expected->last = record;
}

static void assert_cell(const TksCell *cell, const Expected *expected, TksTrackKind kind)
{
    g_assert_cmpuint(cell->count, ==, expected->count);
    if (!expected->last)
        return;
    if (kind == TKS_TRACK_LANE)
        g_assert_cmpuint(cell->last_label, ==, expected->last->event);
    if (kind != TKS_TRACK_STATE && kind != TKS_TRACK_COUNTER)
        return;
    g_assert_cmpuint(cell->sum, ==, expected->sum);
    g_assert_cmpint(cell->last_start, ==, expected->last->time);
    if (kind == TKS_TRACK_STATE) {
        g_assert_cmpint(cell->min, ==, expected->min);
        g_assert_cmpint(cell->max, ==, expected->max);
        g_assert_cmpint(cell->last_extent, ==, expected->last->extent);
    } else if (expected->sum < expected->count) {
        g_assert_cmpfloat(tks_cell_real(cell->min), ==, (double)expected->min);
        g_assert_cmpfloat(tks_cell_real(cell->max), ==, (double)expected->max);
    }
}

static void check_series(const TksSeries *series, const TksGrid *grid, const TksStoredTrack *track,
                         GArray *records)
{
    g_autofree Expected *cells = g_new0(Expected, grid->n_bins);
    TksWide end = tks_grid_edge(grid, grid->n_bins);
    Expected before = {0};
    guint64 after = 0;

    for (guint i = 0; i < records->len; i++) {
        const TksRecord *record = &tks_test_record(records, i)->record;

        if (!belongs_to(tks_test_record(records, i), track))
            continue;
        if (record->time >= end)
            after++;
        else
            expect(record->time < grid->from ? &before
                                             : &cells[(record->time - grid->from) >> grid->shift],
                   record);
    }
    assert_cell(&series->before, &before, track->kind);
    g_assert_cmpuint(series->after, ==, after);
    for (guint bin = 0; bin < grid->n_bins; bin++)
        assert_cell(&series->cells[bin], &cells[bin], track->kind);
}

static void check_views(GRand *rand, GArray *records, guint n_views)
{
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    GArray *stored = recording->catalog->tracks;

    for (guint view = 0; view < n_views; view++) {
        TksRange range =
            view == 0 ? tks_recording_range(recording) : tks_test_random_range(rand, records);
        TksGrid grid = tks_grid_cover(range, (guint)g_rand_int_range(rand, 1, 2500));
        guint first = view % 2 ? (guint)g_rand_int_range(rand, 0, (gint)stored->len) : 0;
        guint n_tracks = MIN(TRACKS_ASKED, stored->len);
        guint32 tracks[TRACKS_ASKED];
        g_autoptr(GPtrArray) series = NULL;

        g_assert_true(grid.from <= range.from && tks_grid_edge(&grid, grid.n_bins) >= range.to);
        for (guint i = 0; i < n_tracks; i++)
            tracks[i] = (first + i * (stored->len / n_tracks)) % stored->len;
        series = tks_profile_summarise(recording->profile, &grid, tracks, n_tracks, NULL, NULL);
        g_assert_nonnull(series);
        for (guint i = 0; i < n_tracks; i++)
            check_series(series->pdata[i], &grid, &g_array_index(stored, TksStoredTrack, tracks[i]),
                         records);
    }
}

static void test_against_brute_force(gconstpointer pace)
{
    static const guint sizes[] = {3, 1000, TKS_CHUNK_RECORDS, TKS_CHUNK_RECORDS + 1,
                                  9 * TKS_CHUNK_RECORDS};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GArray) records = tks_test_generate(rand, sizes[i], GPOINTER_TO_UINT(pace), 4, 3);

        add_spans_and_counters(rand, records);
        check_views(rand, records, 30);
    }
}

/* With so many tracks active, tiles are written in parts. */
static void test_many_lanes(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records =
        tks_test_generate(rand, 12 * TKS_CHUNK_RECORDS, TKS_TEST_STEADY, 4, 5000);

    add_spans_and_counters(rand, records);
    check_views(rand, records, 20);
}

/* Such tiles cover several chunks, and how many varies with the pace. */
static void test_busy_lanes(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint pace = 0; pace < TKS_TEST_N_PACES; pace++) {
        g_autoptr(GArray) records = tks_test_generate(rand, 14 * TKS_CHUNK_RECORDS, pace, 2, 300);

        add_spans_and_counters(rand, records);
        check_views(rand, records, 6);
    }
}

int main(int argc, char **argv)
{
    static const char *const paths[] = {"/summary/steady", "/summary/ties", "/summary/bursts",
                                        "/summary/extreme"};

    tks_test_init(&argc, &argv);
    for (guint pace = 0; pace < TKS_TEST_N_PACES; pace++)
        g_test_add_data_func(paths[pace], GUINT_TO_POINTER(pace), test_against_brute_force);
    g_test_add_func("/summary/many-lanes", test_many_lanes);
    g_test_add_func("/summary/busy-lanes", test_busy_lanes);
    return g_test_run();
}
