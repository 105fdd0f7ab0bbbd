/* The hooks for an RTOS: on the host, and through tickscope-freertos.h on an emulated Cortex-M3. */
#include "checks.h"
#include "fake-port.h"
#include "tasks.h"
#include "tickscope-frames.h"
#include "tickscope-rtos.h"

#include <glib/gstdio.h>

#define AT(time, statement) (fake_time = (time), statement)
#define MAX_BYTES_PER_EVENT 4.5

enum {
    N_PLANTED = TASKS_CYCLES / TASKS_PLANTED_EVERY,
    ADDRESS = 0x20000400,
};

static const TickscopeClock cycles = {25000000, G_MAXUINT32, FALSE};

static TksRecording *open_bytes(const GString *bytes)
{
    return tks_test_open(tks_test_write("dump", bytes->str, (gssize)bytes->len), NULL);
}

static void assert_records(TksRecording *recording, const char *event, const char *expected)
{
    g_autofree char *records = tks_test_dump(recording, event);

    g_assert_cmpstr(records, ==, expected);
}

static guint count_records(TksRecording *recording, const char *event, const char *pattern)
{
    g_autofree char *records = tks_test_dump(recording, event);
    g_auto(GStrv) lines = g_strsplit(records, "\n", -1);
    guint count = 0;

    for (char **line = lines; *line; line++)
        count += g_pattern_match_simple(pattern, *line);
    return count;
}

/* Every hook. The fixtures of version 2 hold this. */
static void record_story(void)
{
    TICKSCOPE_TASK_CREATE(1, "control");
    TICKSCOPE_TASK_CREATE(7, "gone before the start");
    TICKSCOPE_TASK_DELETE(7);
    TICKSCOPE_OBJECT_CREATE(1, "spi_bus");
    TICKSCOPE_TASK_RUN_AT(2, 1);
    fake_start(100, cycles, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_TASK_CREATE(2, "logger");
    TICKSCOPE_NAME_IRQ(9, "CAN");
    AT(10, TICKSCOPE_TASK_READY_BY_TICK(1));
    AT(12, TICKSCOPE_TASK_RUN_AT(1, 5));
    AT(20, TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_MUTEX, 1));
    AT(20, TICKSCOPE_TASK_HOLDER(2));
    AT(21, TICKSCOPE_TASK_INHERIT(2, 5));
    AT(22, TICKSCOPE_TASK_RUN_AT(2, 1));
    AT(30, TICKSCOPE_TASK_DISINHERIT(2, 1));
    AT(31, TICKSCOPE_TASK_READY(1));
    AT(32, TICKSCOPE_TASK_RUN_AT(1, 5));
    AT(40, TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_QUEUE, 3));
    AT(42, TICKSCOPE_TASK_RUN_AT(2, 1));
    AT(45, tickscope_irq_exit(9));
    AT(50, TICKSCOPE_TASK_READY_BY_IRQ(1, 9));
    AT(52, TICKSCOPE_TASK_RUN_AT(1, 5));
    AT(55, TICKSCOPE_TASK_PRIORITY(2, -3));
    AT(56, TICKSCOPE_TASK_SUSPEND(2));
    AT(58, TICKSCOPE_OBJECT_TAKE(ADDRESS));
    AT(60, tickscope_irq_enter(-1));
    AT(61, TICKSCOPE_TASK_READY_BY_IRQ(2, -1));
    AT(62, tickscope_irq_exit(-1));
    AT(63, tickscope_irq_exit(-1));
    AT(70, TICKSCOPE_TASK_DELETE(1));
    AT(72, TICKSCOPE_TASK_RUN_AT(2, -3));
}

static void assert_is_story(TksRecording *recording)
{
    g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
    assert_records(recording, "sched:running",
                   "0 sched:running logger +12 priority=1 cpu=0\n"
                   "12 sched:running control +10 priority=5 cpu=0\n"
                   "22 sched:running logger +10 priority=1 cpu=0\n"
                   "32 sched:running control +10 priority=5 cpu=0\n"
                   "42 sched:running logger +10 priority=1 cpu=0\n"
                   "52 sched:running control +20 priority=5 cpu=0\n"
                   "72 sched:running logger +open priority=-3 cpu=0\n");
    assert_records(recording, "sched:blocked",
                   "22 sched:blocked control +9 object_kind=mutex object=spi_bus holder=logger\n"
                   "42 sched:blocked control +8 object_kind=queue object=#3\n"
                   "56 sched:blocked logger +5 object_kind=suspension\n");
    g_assert_cmpuint(count_records(recording, "sched:ready", "10 * control +2 *tick=1*"), ==, 1);
    g_assert_cmpuint(count_records(recording, "sched:ready", "31 * control +1 waker=*"), ==, 1);
    g_assert_cmpuint(count_records(recording, "sched:ready", "50 *interrupt=CAN*"), ==, 1);
    g_assert_cmpuint(count_records(recording, "sched:ready", "61 * logger +11 waker=*"), ==, 1);
    assert_records(recording, "irq:*", "60 irq:SysTick interrupts +2 cpu=0\n");
    assert_records(recording, "inherit", "21 sched:inherit control task=logger priority=5\n");
    assert_records(recording, "take", "58 sched:take control object=0x20000400\n");
    assert_records(recording, "delete", "70 sched:delete control task=control\n");
}

/* The hooks remember names and the running task from one start to the next. */
static void clean_up(void)
{
    TICKSCOPE_TASK_DELETE(1);
    TICKSCOPE_TASK_DELETE(2);
    TICKSCOPE_TASK_DELETE(ADDRESS);
    TICKSCOPE_OBJECT_DELETE(1);
    TICKSCOPE_TASK_RUN_AT(0, 0);
}

static void test_story(void)
{
    g_autoptr(GString) buffer = (record_story(), fake_dump());
    g_autoptr(GString) frames = g_string_new(NULL);
    g_autoptr(TksRecording) from_buffer = open_bytes(buffer);
    g_autoptr(TksRecording) from_frames = NULL;

    tickscope_flush_frames(fake_write, frames);
    from_frames = open_bytes(frames);
    assert_is_story(from_buffer);
    assert_is_story(from_frames);
    clean_up();
}

/* Dumps of the format's second version, which every later Tickscope must read. */
static void test_version_2(gconstpointer fixture)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture(fixture), NULL);

    assert_is_story(recording);
}

static void test_task_by_name(void)
{
    const char *path = tks_test_fixture("recorder/version-2.frames.bin");
    g_autoptr(TksTestRun) text = tks_test_cli("records", path, "--where", "task=logger", NULL);
    g_autoptr(TksTestRun) json =
        tks_test_cli("records", path, "--where", "task=logger", "--json", NULL);

    tks_assert_matches(text->out, "task=logger");
    g_assert_null(strstr(text->out, "task=control"));
    g_assert_cmpstr(tks_test_json(json, "records.0.fields.task"), ==, "2");
}

/* A semaphore has a holder only if the task that took it gives it back. */
static void test_semaphore_as_signal(void)
{
    g_autoptr(GString) dump = NULL;
    g_autoptr(TksRecording) recording = NULL;

    fake_start(100, cycles, TICKSCOPE_STOP_WHEN_FULL);
    for (guint round = 0; round < 3; round++) {
        AT(100 * round, TICKSCOPE_TASK_RUN(1));
        TICKSCOPE_OBJECT_TAKE(5);
        AT(100 * round + 10, TICKSCOPE_TASK_RUN(2));
        TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_SEMAPHORE, 5);
        AT(100 * round + 20, TICKSCOPE_TASK_RUN(round == 2 ? 1 : 3));
        TICKSCOPE_OBJECT_GIVE(5);
        AT(100 * round + 30, TICKSCOPE_TASK_READY(2));
    }
    dump = fake_dump();
    recording = open_bytes(dump);
    assert_records(recording, "sched:blocked",
                   "20 sched:blocked task 2 +10 object_kind=semaphore object=#5\n"
                   "120 sched:blocked task 2 +10 object_kind=semaphore object=#5\n"
                   "220 sched:blocked task 2 +10 object_kind=semaphore object=#5 holder=task 1\n");
}

/* Tasks take turns at one address, far more of them than there are slots for names. */
static void test_reused_address(void)
{
    for (guint drain_every = 0; drain_every < 4; drain_every++) {
        g_autoptr(GString) stream = g_string_new(NULL);
        g_autoptr(GString) buffer = NULL;
        g_autoptr(TksRecording) recording = NULL;

        fake_start(1000, cycles, TICKSCOPE_STOP_WHEN_FULL);
        for (guint i = 0; i < 100; i++) {
            g_autofree char *name = g_strdup_printf("worker number %u", i);

            TICKSCOPE_TASK_CREATE(ADDRESS, name);
            AT(10 * i, TICKSCOPE_TASK_RUN(ADDRESS));
            TICKSCOPE_CHECKPOINT_VALUE(0, 1, i);
            if (drain_every > 0 && i % drain_every == 0)
                tickscope_drain_frames(fake_write, stream, SIZE_MAX);
            TICKSCOPE_TASK_DELETE(ADDRESS);
            AT(10 * i + 5, TICKSCOPE_TASK_RUN(1));
        }
        buffer = fake_dump();
        tickscope_flush_frames(fake_write, stream);
        recording = open_bytes(drain_every > 0 ? stream : buffer);
        g_assert_cmpuint(tks_test_note_count(recording, "names-full"), ==, 0);
        for (guint i = 0; i < 100; i += 7) {
            g_autofree char *line = g_strdup_printf("* worker number %u* value=%u", i, i);

            g_assert_cmpuint(count_records(recording, "0:1", line), ==, 1);
        }
    }
    clean_up();
}

/* With no hook for deletions, the new name tells. Later descriptions list both names. */
static void test_new_name_is_new_task(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    fake_start(64, cycles, TICKSCOPE_STOP_WHEN_FULL);
    for (guint i = 0; i < 3000; i++) {
        if (i == 0 || i == 100)
            TICKSCOPE_NAME_TASK(ADDRESS, i ? "shell" : "ota");
        AT(10 * i, TICKSCOPE_TASK_RUN(i % 2 ? 1 : ADDRESS));
        tickscope_drain_text(fake_write, log, SIZE_MAX);
    }
    recording = open_bytes(log);
    g_assert_cmpuint(count_records(recording, "sched:running", "* ota +10 *"), ==, 50);
    g_assert_cmpuint(count_records(recording, "sched:running", "* shell +10 *"), ==, 1450);
}

static void test_task_called_main(void)
{
    g_autoptr(GString) dump = NULL;
    g_autoptr(TksRecording) recording = NULL;

    fake_start(64, cycles, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME_TASK(1, "main");
    TICKSCOPE_TASK_RUN(1);
    AT(5, TICKSCOPE_CHECKPOINT(0, 1));
    dump = fake_dump();
    recording = open_bytes(dump);
    assert_records(recording, NULL, "0 sched:switch before tasks task=main\n5 0:1 main\n");
}

/* Every miss has the planted cause, and the worst is told with its lock. */
static void assert_explained(const char *path, gboolean has_mutex, guint n_planted)
{
    g_autoptr(TksTestRun) text = tks_test_cli("explain", path, "--span", "step", NULL);
    g_autoptr(TksTestRun) all = tks_test_cli("explain", path, "--span", "step", "--deadline", "1ms",
                                             "--all", "--json", NULL);

    tks_assert_matches(text->out, has_mutex ? "for the mutex spi_bus, held by logger"
                                            : "inversion.* the semaphore spi_bus, held by logger");
    g_assert_cmpstr(tks_test_json(all, "classes.#"), ==, "1");
    g_assert_cmpstr(tks_test_json(all, "classes.0.kind"), ==, has_mutex ? "running" : "preempted");
    g_assert_cmpstr(tks_test_json(all, "classes.0.name"), ==, has_mutex ? "logger" : "telemetry");
    g_assert_cmpstr(tks_test_json(all, "classes.0.via.0"), ==, "logger");
    g_assert_cmpuint(g_ascii_strtoull(tks_test_json(all, "classes.0.count"), NULL, 10), ==,
                     n_planted);
}

static void assert_is_dense(const char *path, const TksRecording *recording)
{
    GStatBuf file;
    /* A span is two events. */
    guint64 n_events = recording->catalog->counts[TKS_LOG_SOURCE] +
                       count_records((TksRecording *)recording, NULL, "* +*");

    g_assert_cmpint(g_stat(path, &file), ==, 0);
    g_test_message("%d events take %.2f bytes each.", (int)n_events,
                   (double)file.st_size / (double)n_events);
    g_assert_cmpfloat((double)file.st_size, <=, MAX_BYTES_PER_EVENT * (double)n_events);
}

static void test_on_target(gconstpointer data)
{
    int choices = GPOINTER_TO_INT(data);
    const char *firmware = product_or_skip("TASKS", FIRMWARE_NEEDS);
    const char *path = firmware ? run_firmware(firmware, FAST_SHIFT, choices) : NULL;
    g_autoptr(TksRecording) recording = path ? tks_test_open(path, NULL) : NULL;
    gboolean has_mutex = choices & TASKS_USE_MUTEX;
    gboolean names_interrupt = choices & (TASKS_LACK_IRQ_HOOKS | TASKS_PUT_OFF_WAKING);

    if (!path)
        return;
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-end"), ==, 0);
    g_assert_cmpuint(count_records(recording, "sched:blocked",
                                   has_mutex ? "* control *mutex object=spi_bus holder=logger"
                                             : "* control *semaphore object=spi_bus holder=logger"),
                     ==, TASKS_CYCLES);
    g_assert_cmpuint(count_records(recording, "sched:blocked", "* telemetry *queue object=#2"), ==,
                     N_PLANTED + 1);
    g_assert_cmpuint(count_records(recording, NULL, "* sched:inherit *task=logger priority=5"), ==,
                     has_mutex ? TASKS_CYCLES : 0);
    g_assert_cmpuint(count_records(recording, "sched:wake", "*task=logger"), ==, TASKS_CYCLES);
    g_assert_cmpuint(count_records(recording, "sched:ready", "* logger *tick=1*"), ==,
                     TASKS_CYCLES);
    g_assert_cmpuint(count_records(recording, "sched:ready", "* control *interrupt=ADC*"), ==,
                     names_interrupt ? TASKS_CYCLES : 0);
    g_assert_cmpuint(count_records(recording, "sched:running", "* ota* priority=3 *"), ==,
                     choices & TASKS_COME_AND_GO ? TASKS_CYCLES / 2 : 0);
    assert_explained(path, has_mutex, N_PLANTED);
    if (!(choices & TASKS_COME_AND_GO))
        assert_is_dense(path, recording);
}

/* From the real kernel. A capture that begins before its second description tells the same. */
static void test_bundled_example(void)
{
    g_autofree char *path = g_build_filename(g_getenv("TKS_TEST_EXAMPLES"), "freertos-inversion",
                                             "freertos-inversion.bin", NULL);
    g_autoptr(TksRecording) recording = tks_test_open(path, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_cmpuint(recording->catalog->notes->len, ==, 0);
    assert_is_dense(path, recording);
    assert_explained(path, FALSE, 6);
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    assert_explained(tks_test_write("late", bytes + 400, (gssize)size - 400), FALSE, 6);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/rtos/story", test_story);
    g_test_add_data_func("/rtos/version-2/buffer", "recorder/version-2.buffer.bin", test_version_2);
    g_test_add_data_func("/rtos/version-2/frames", "recorder/version-2.frames.bin", test_version_2);
    g_test_add_func("/rtos/task-by-name", test_task_by_name);
    g_test_add_func("/rtos/semaphore-as-signal", test_semaphore_as_signal);
    g_test_add_func("/rtos/reused-address", test_reused_address);
    g_test_add_func("/rtos/new-name-is-new-task", test_new_name_is_new_task);
    g_test_add_func("/rtos/task-called-main", test_task_called_main);
    g_test_add_func("/rtos/bundled-example", test_bundled_example);
    g_test_add_data_func("/rtos/target/inversion", GINT_TO_POINTER(0), test_on_target);
    g_test_add_data_func("/rtos/target/mutex", GINT_TO_POINTER(TASKS_USE_MUTEX), test_on_target);
    g_test_add_data_func("/rtos/target/no-irq-hooks", GINT_TO_POINTER(TASKS_LACK_IRQ_HOOKS),
                         test_on_target);
    g_test_add_data_func("/rtos/target/short-lives", GINT_TO_POINTER(TASKS_COME_AND_GO),
                         test_on_target);
    g_test_add_data_func("/rtos/target/waking-put-off", GINT_TO_POINTER(TASKS_PUT_OFF_WAKING),
                         test_on_target);
    return g_test_run();
}
