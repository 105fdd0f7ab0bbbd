/* Files that a release wrote. Every later version must give these figures, so neither the files in
 * tests/fixtures/released nor the numbers here may change.
 *
 * In the motor recordings, round i of a loop takes 150 + 10 * (i % 10) ticks, and round 3 takes 400
 * more. The setup takes off an overhead of 2. The profile lost 8 of its 5,000 rounds. */
#include "support/support.h"

#define assert_json(run, path, expected) g_assert_cmpstr(tks_test_json(run, path), ==, expected)

static void test_profile(void)
{
    const char *path = tks_test_fixture("released/1/motor.tks");
    g_autoptr(TksTestRun) info = tks_test_cli("info", path, "--json", NULL);
    g_autoptr(TksTestRun) latency = tks_test_cli("latency", path, "--json", NULL);
    g_autoptr(TksTestRun) counters = tks_test_cli("counters", path, "--json", NULL);
    g_autoptr(TksTestRun) last =
        tks_test_cli("records", path, "--event=loop start", "--where=value==4999", "--json", NULL);

    assert_json(info, "records", "39936");
    assert_json(info, "first", "4294963700");
    assert_json(info, "clock_hz", "50000000");
    assert_json(info, "gaps.0.lost", "73");
    assert_json(latency, "pairs.0.name", "loop");
    assert_json(latency, "pairs.0.count", "4992");
    assert_json(latency, "pairs.0.total", "963796");
    assert_json(latency, "pairs.0.max", "578");
    assert_json(latency, "pairs.0.p75", "218");
    assert_json(latency, "pairs.0.misses", "1");
    assert_json(latency, "pairs.1.name", "smoothing");
    assert_json(latency, "pairs.1.total", "724180");
    assert_json(counters, "counters.0.min", "-20");
    assert_json(counters, "counters.0.total", "57366");
    assert_json(last, "records.#", "1");
    assert_json(last, "records.0.lane", "control");
}

/* A view of the whole comes from the stored tiles. This adds up its cells. */
static TksCell view_calls(TksRecording *recording, guint32 lane, guint bins)
{
    TksGrid grid = tks_grid_cover(tks_recording_range(recording), bins);
    TksStoredTrack calls = {TKS_TRACK_CALLS, TKS_LOG_SOURCE, .owner = lane};
    guint32 track = tks_catalog_find_track(recording->catalog, calls);
    g_autoptr(GPtrArray) series =
        tks_profile_summarise(recording->profile, &grid, &track, 1, NULL, NULL);
    TksCell whole = {0};

    for (guint bin = 0; bin < grid.n_bins; bin++) {
        const TksCell *cell = &((TksSeries *)series->pdata[0])->cells[bin];

        whole.count += cell->count;
        whole.sum += cell->sum;
        whole.max = MAX(whole.max, cell->max);
    }
    return whole;
}

static void test_profile_view(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("released/1/motor.tks"), NULL);
    TksCell whole = view_calls(recording, 1, 50);

    g_assert_cmpstr(tks_recording_lane_name(recording, 1), ==, "control");
    g_assert_cmpuint(whole.count, ==, 4992);
    g_assert_cmpuint(whole.sum, ==, 724180);
    g_assert_cmpint(whole.max, ==, 530);
    g_assert_cmpstr(tks_setup_get(recording->setup, TKS_SECTION_MARKERS, "4294966000"), ==,
                    "interrupted");
}

/* It stores the kernel's own structs, and what is needed to print them. */
static void test_kernel_profile(void)
{
    const char *path = tks_test_fixture("released/1/kernel.tks.gz");
    g_autoptr(TksTestRun) records =
        tks_test_cli("records", path, "--event=sched_switch", "--limit=1", "--json", NULL);
    g_autoptr(TksTestRun) latency = tks_test_cli("latency", path, "--pair=wake-up", "--json", NULL);

    assert_json(records, "records.0.time", "4789411425");
    assert_json(records, "records.0.fields.prev_pid", "106");
    tks_assert_matches(tks_test_json(records, "records.0.fields.text"),
                       "prev_state=Z ==> next_comm=swapper/1 ");
    assert_json(latency, "pairs.0.count", "18");
    assert_json(latency, "pairs.0.total", "3787363");
}

static void test_dump_and_setup(void)
{
    const char *dump = tks_test_fixture("released/1/dump.bin");
    const char *setup = tks_test_fixture("released/1/setup.ini");
    g_autoptr(TksTestRun) info = tks_test_cli("info", dump, "--json", NULL);
    g_autoptr(TksTestRun) latency = tks_test_cli("latency", dump, "--setup", setup, "--json", NULL);
    g_autoptr(TksTestRun) check = tks_test_cli("check", dump, "--setup", setup, NULL);

    assert_json(info, "records", "81");
    assert_json(info, "clock_hz", "64000000");
    assert_json(latency, "pairs.0.count", "10");
    assert_json(latency, "pairs.0.total", "2330");
    assert_json(latency, "pairs.0.worst.start", "4294965830");
    assert_json(latency, "pairs.1.total", "1850");
    g_assert_cmpint(check->status, ==, 0);
}

/* Round i of 2,800 has a job of 100 + i % 300 µs in lane i % 3, and 99 ticks. So the jobs are in
 * the excerpt, with their fields in columns, and some are alone in their cells. */
static void test_profile_2(void)
{
    const char *path = tks_test_fixture("released/2/jobs.tks.gz");
    g_autoptr(TksTestRun) jobs =
        tks_test_cli("latency", path, "--span=job", "--where=who==ui", "--json", NULL);
    g_autoptr(TksTestRun) last =
        tks_test_cli("records", path, "--where=size==2799", "--json", NULL);
    g_autoptr(TksRecording) recording = tks_test_open(path, NULL);

    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 280000);
    g_assert_true(tks_catalog_event(recording->catalog, 0)->is_in_excerpt);
    assert_json(jobs, "pairs.0.total", "230400000");
    assert_json(last, "records.0.fields.who", "pump");
    for (guint bins = 10; bins <= 1000; bins *= 10)
        g_assert_cmpuint(view_calls(recording, 0, bins).sum, ==, 228733000);
}

static void test_capture(void)
{
    g_autoptr(TksTestRun) latency =
        tks_test_cli("latency", tks_test_fixture("released/2/watched.capture"), "--json", NULL);

    assert_json(latency, "pairs.0.total", "65000");
    assert_json(latency, "pairs.0.misses", "1");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/released/1/profile", test_profile);
    g_test_add_func("/released/1/profile-view", test_profile_view);
    g_test_add_func("/released/1/kernel-profile", test_kernel_profile);
    g_test_add_func("/released/1/dump-and-setup", test_dump_and_setup);
    g_test_add_func("/released/2/profile", test_profile_2);
    g_test_add_func("/released/2/capture", test_capture);
    return g_test_run();
}
