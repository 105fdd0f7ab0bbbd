#include "live/growing.h"
#include "live/same.h"
#include "store/growing/snapshot.h"
#include "store/read/cursor.h"

static void test_snapshots_equal_the_writer(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint chunk_records = 8; chunk_records <= 512; chunk_records *= 8) {
        g_autoptr(TksTestStream) stream = tks_test_stream_new(rand, chunk_records);
        g_autoptr(TksProfile) kept = NULL;
        g_autoptr(TksProfile) kept_written = NULL;

        for (guint round = 0; round < 16; round++) {
            guint count = round % 4 == 3 ? round % 8 / 4 : (guint)g_rand_int_range(rand, 20, 700);
            g_autoptr(TksProfile) snapshot = tks_test_stream_advance(stream, count);
            g_autoptr(TksProfile) written = tks_test_stream_write(stream);

            tks_test_assert_same_records(snapshot, written);
            tks_test_assert_same_cells(rand, snapshot, written);
            if (round == 8) {
                kept = tks_profile_ref(snapshot);
                kept_written = tks_profile_ref(written);
            }
        }
        g_clear_pointer(&stream, tks_test_stream_free);
        tks_test_assert_same_records(kept, kept_written);
        tks_test_assert_same_cells(rand, kept, kept_written);
    }
}

static void test_saving(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksTestStream) stream = tks_test_stream_new(rand, 100);
    g_autoptr(TksProfile) snapshot = tks_test_stream_advance(stream, 3000);
    g_autoptr(TksProfile) saved = NULL;

    g_assert_true(
        tks_profile_save(snapshot, tks_test_path("a.tks"), "[view]\n", FALSE, NULL, NULL));
    saved = tks_profile_open(tks_test_path("a.tks"), NULL);
    g_assert_cmpstr(tks_profile_setup(saved), ==, "[view]\n");
    g_assert_false(tks_profile_is_snapshot(saved));
    tks_test_assert_same_records(snapshot, saved);
    tks_test_assert_same_cells(rand, snapshot, saved);
}

static TksWide find_first_difference(TksProfile *a, TksProfile *b, const guint8 *events)
{
    TksScan scan = {TKS_RANGE_ALL, events, .with_derived = TRUE};
    g_autoptr(TksCursor) first = tks_cursor_new(a, &scan, NULL);
    g_autoptr(TksCursor) second = tks_cursor_new(b, &scan, NULL);

    for (;;) {
        const TksRecord *x = tks_cursor_next(first), *y = tks_cursor_next(second);

        if (!x || !y || x->time != y->time || x->kind != y->kind || x->lane != y->lane)
            return MIN(x ? x->time : TKS_RANGE_ALL.to, y ? y->time : TKS_RANGE_ALL.to);
    }
}

static void test_changes(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksTestStream) stream = tks_test_stream_new(rand, 32);
    g_autoptr(TksTestStream) other_stream = tks_test_stream_new(rand, 32);
    g_autoptr(TksProfile) other = tks_test_stream_advance(other_stream, 10);
    g_autoptr(TksProfile) earlier = tks_test_stream_advance(stream, 300);
    TksWide time;

    for (guint round = 0; round < 30; round++) {
        g_autoptr(TksProfile) later = tks_test_stream_advance(stream, 100);
        guint8 events[6] = {0};

        events[round % 6] = TRUE;
        g_assert_true(tks_snapshot_first_change(earlier, later, events, &time));
        g_assert_true(time <= find_first_difference(earlier, later, events));
        if (round % 6 < 4)
            g_assert_true(time == find_first_difference(earlier, later, events));
        g_assert_false(tks_snapshot_first_change(later, earlier, events, &time));
        g_assert_false(tks_snapshot_first_change(other, later, events, &time));
        if (round % 7 < 4) {
            tks_profile_unref(earlier);
            earlier = g_steal_pointer(&later);
        }
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/live/store/snapshots-equal-the-writer", test_snapshots_equal_the_writer);
    g_test_add_func("/live/store/saving", test_saving);
    g_test_add_func("/live/store/changes", test_changes);
    return g_test_run();
}
