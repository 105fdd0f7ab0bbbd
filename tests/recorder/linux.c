#include "checks.h"
#include "tickscope-linux.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *start(unsigned counters)
{
    const char *path = tks_test_path("recording");

    g_assert_true(tickscope_linux_start(path, &(TickscopeLinuxOptions){counters, 0}));
    return path;
}

static TksRecording *stop(const char *path)
{
    g_assert_true(tickscope_linux_stop());
    return tks_test_open(path, NULL);
}

static void test_times_and_lane(void)
{
    const char *path = start(0);
    guint64 before = tickscope_now(), after;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GArray) samples = NULL;

    tickscope_linux_name_thread("a decoder with a long name");
    TICKSCOPE_NAME(3, 4, "frame");
    TICKSCOPE_CHECKPOINT_VALUE(3, 4, 77);
    after = tickscope_now();
    recording = stop(path);
    TICKSCOPE_CHECKPOINT(3, 4);
    samples = samples_of(recording, "frame", "a decoder with a long name");
    g_assert_cmpuint(samples->len, ==, 1);
    g_assert_cmpint(SAMPLE(samples, 0).value, ==, 77);
    g_assert_cmpint(SAMPLE(samples, 0).time, >=, before);
    g_assert_cmpint(SAMPLE(samples, 0).time, <=, after);
    g_assert_cmpint(tks_catalog_lane(recording->catalog, 0)->thread_id, ==, gettid());
    g_assert_cmpint(recording->clock.kind, ==, TKS_TICK_TIME);
    g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
}

static void test_threads(void)
{
    const char *program = product_or_skip("THREADS", "ThreadSanitizer");
    const char *path = tks_test_path("recording");
    g_autoptr(TksRecording) recording = NULL;

    if (!program)
        return;
    run_program((const char *[]){program, path, "6", "6000", NULL});
    recording = tks_test_open(path, NULL);
    g_assert_cmpuint(recording->catalog->lanes->len, ==, 6);
    for (guint32 lane = 0; lane < 6; lane++) {
        g_autoptr(GArray) samples =
            samples_of(recording, "0:1", tks_catalog_lane(recording->catalog, lane)->name);
        guint64 lost = 0;

        for (guint i = 0; i < recording->catalog->gaps->len; i++)
            if (g_array_index(recording->catalog->gaps, TksGap, i).lane == lane)
                lost += g_array_index(recording->catalog->gaps, TksGap, i).lost;
        for (guint i = 1; i < samples->len; i++)
            g_assert_cmpint(SAMPLE(samples, i).value, >, SAMPLE(samples, i - 1).value);
        g_assert_cmpuint(samples->len + lost, ==, 6000);
    }
}

static gpointer touch_pages(gpointer count)
{
    gsize page = (gsize)getpagesize(), size = GPOINTER_TO_SIZE(count) * page;
    volatile char *pages = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    madvise((void *)pages, size, MADV_NOHUGEPAGE);
    for (gsize at = 0; at < size; at += page)
        pages[at] = 1;
    munmap((void *)pages, size);
    return NULL;
}

/* Each counter is there and grows, or is missing with a note: machines differ. */
static gint64 change_of(TksRecording *recording, const char *counter)
{
    g_autoptr(GArray) marks = samples_of(recording, "0:1", NULL);
    g_autoptr(GArray) totals = samples_of(recording, counter, NULL);
    g_autofree char *note = g_strconcat("no-", counter, NULL);
    guint missing = 0;

    g_assert_cmpuint(totals->len, ==, 2);
    for (guint i = 0; i < 2; i++) {
        g_assert_cmpint(SAMPLE(totals, i).time, ==, SAMPLE(marks, i).time);
        missing += SAMPLE(totals, i).value < 0;
    }
    g_assert_cmpuint(tks_test_note_count(recording, note), ==, missing);
    if (missing)
        return -1;
    g_assert_cmpint(SAMPLE(totals, 1).value, >, SAMPLE(totals, 0).value);
    return SAMPLE(totals, 1).value - SAMPLE(totals, 0).value;
}

static void test_counters(void)
{
    const char *path = start(TICKSCOPE_CYCLES | TICKSCOPE_INSTRUCTIONS | TICKSCOPE_TASK_CLOCK |
                             TICKSCOPE_PAGE_FAULTS);
    g_autoptr(TksRecording) recording = NULL;
    gint64 faults;

    TICKSCOPE_CHECKPOINT(0, 1);
    touch_pages(GSIZE_TO_POINTER(1000));
    g_thread_join(g_thread_new("other", touch_pages, GSIZE_TO_POINTER(5000)));
    TICKSCOPE_CHECKPOINT(0, 1);
    recording = stop(path);
    change_of(recording, "cycles");
    change_of(recording, "instructions");
    change_of(recording, "task-clock");
    if ((faults = change_of(recording, "page-faults")) < 0) {
        g_test_skip("This machine allows no perf events.");
        return;
    }
    g_assert_cmpint(faults, >=, 1000);
    g_assert_cmpint(faults, <, 5000);
}

static volatile sig_atomic_t n_signals;

static void record_signal(int number)
{
    TICKSCOPE_CHECKPOINT(0, 2);
    n_signals++;
}

static void test_signal_handlers(void)
{
    const char *path = start(0);
    g_autoptr(TksRecording) recording = NULL;
    guint64 n_records = 0;

    sigaction(SIGALRM, &(struct sigaction){.sa_handler = record_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (; n_signals < 100; n_records++)
        TICKSCOPE_CHECKPOINT(0, 1);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    recording = stop(path);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE] + lost_in(recording), ==,
                     n_records + (guint64)n_signals);
    g_assert_cmpuint(tks_test_note_count(recording, "restart"), ==, 0);
}

static void test_freeze_and_fork(void)
{
    const char *path = start(0);
    g_autoptr(TksRecording) recording = NULL;
    pid_t child;

    TICKSCOPE_CHECKPOINT(0, 1);
    if ((child = fork()) == 0) {
        TICKSCOPE_CHECKPOINT(0, 1);
        _exit(!tickscope_linux_stop());
    }
    g_assert_cmpint(waitpid(child, NULL, 0), ==, child);
    tickscope_freeze();
    TICKSCOPE_CHECKPOINT(0, 1);
    recording = stop(path);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "frozen"), ==, 1);
}

static void test_failures(void)
{
    const char *path;
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_false(tickscope_linux_start(tks_test_path("absent/recording"), NULL));
    g_assert_cmpint(errno, ==, ENOENT);
    g_assert_false(tickscope_linux_start("/dev/full", NULL));
    g_assert_cmpint(errno, ==, ENOSPC);
    path = start(0);
    g_assert_false(tickscope_linux_start(path, NULL));
    g_assert_cmpint(errno, ==, EALREADY);
    TICKSCOPE_CHECKPOINT(0, 1);
    g_assert_true(tickscope_linux_stop());

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    recording = tks_test_open(
        tks_test_write("killed", bytes, (gssize)(size - sizeof(TickscopeRecord))), NULL);
    g_assert_cmpuint(tks_test_note_count(recording, "not-stopped"), ==, 1);
}

static void test_from_cxx(void)
{
    const char *program = product_or_skip("CXX_USER", "g++");
    const char *path = tks_test_path("recording");
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *records = NULL;

    if (!program)
        return;
    run_program((const char *[]){program, path, NULL});
    recording = tks_test_open(path, NULL);
    records = tks_test_dump(recording, NULL);
    tks_assert_matches(records, "^\\d+ 0:decode from-cxx \\+\\d+\n$");
    g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/linux/times-and-lane", test_times_and_lane);
    g_test_add_func("/linux/threads", test_threads);
    g_test_add_func("/linux/counters", test_counters);
    g_test_add_func("/linux/signal-handlers", test_signal_handlers);
    g_test_add_func("/linux/freeze-and-fork", test_freeze_and_fork);
    g_test_add_func("/linux/failures", test_failures);
    g_test_add_func("/linux/from-cxx", test_from_cxx);
    return g_test_run();
}
