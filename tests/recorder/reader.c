/* What the recorder's dumps become, whole and damaged. */
#include "checks.h"
#include "fake-port.h"
#include "model/recording/selector.h"

#define AT(time, statement) (fake_time = (time), statement)

enum {
    N_COUNTED = 3000
};

static const TickscopeClock systick = {64000000, 0xffffff, TRUE};

static const char *const story_records = "10 sched:switch main task=sensor\n"
                                         "20 queue:send sensor value=4000000000\n"
                                         "30 sched:block sensor\n"
                                         "35 sched:switch sensor task=idle\n"
                                         "40 queue:work idle +45 value=7\n"
                                         "50 irq:DMA interrupts +20 cpu=0\n"
                                         "55 irq:9 interrupts +5 cpu=0\n"
                                         "65 sched:wake interrupts task=sensor\n"
                                         "72 sched:switch idle task=sensor\n"
                                         "75 queue:3 sensor value=-5\n"
                                         "78 sched:sleep sensor\n"
                                         "80 sched:switch sensor task=idle\n"
                                         "90 queue:work idle +open\n";

static void record_story(void)
{
    fake_start(64, systick, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME_TOPIC(2, "queue");
    TICKSCOPE_NAME(2, 1, "send");
    TICKSCOPE_NAME(2, 2, "work");
    TICKSCOPE_NAME_IRQ(8, "DMA");
    TICKSCOPE_NAME_TASK(1, "sensor");
    AT(10, TICKSCOPE_TASK_RUN(1));
    AT(20, TICKSCOPE_CHECKPOINT_VALUE(2, 1, 4000000000U));
    AT(30, TICKSCOPE_TASK_BLOCK());
    AT(35, TICKSCOPE_TASK_RUN(0x20000100));
    AT(40, TICKSCOPE_BEGIN_VALUE(2, 2, 7));
    AT(50, TICKSCOPE_IRQ_ENTER(8));
    AT(55, TICKSCOPE_IRQ_ENTER(9));
    AT(60, TICKSCOPE_IRQ_EXIT(9));
    AT(65, TICKSCOPE_TASK_READY(1));
    AT(70, TICKSCOPE_IRQ_EXIT(8));
    AT(72, TICKSCOPE_TASK_RUN(1));
    AT(75, TICKSCOPE_COUNTER(2, 3, -5));
    AT(78, TICKSCOPE_TASK_SLEEP());
    AT(80, TICKSCOPE_TASK_RUN(0x20000100));
    AT(85, TICKSCOPE_END(2, 2));
    AT(90, TICKSCOPE_BEGIN(2, 2));
    TICKSCOPE_NAME_TASK(0x20000100, "idle");
}

static const char *save(const GString *bytes)
{
    return tks_test_write("dump", bytes->str, (gssize)bytes->len);
}

static void assert_records(TksRecording *recording, const char *event, const char *expected)
{
    g_autofree char *records = tks_test_dump(recording, event);

    g_assert_cmpstr(records, ==, expected);
}

static void assert_is_story(const char *path, const char *format)
{
    g_autoptr(TksRecording) recording = tks_test_open(path, NULL);
    g_autofree char *records = tks_test_dump(recording, NULL); /* a log starts with a banner */

    g_assert_cmpstr(recording->catalog->format, ==, format);
    g_assert_cmpuint(recording->clock.ticks, ==, systick.hz);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
    g_assert_cmpstr(strstr(records, "10 sched:"), ==, story_records);
}

/* Dumps of the format's first version, which every later Tickscope must read. */
static void test_version_1(void)
{
    assert_is_story(tks_test_fixture("recorder/version-1.buffer.bin"), "recorder");
    assert_is_story(tks_test_fixture("recorder/version-1.stream.bin"), "recorder");
    assert_is_story(tks_test_fixture("recorder/version-1.log"), "recorder-log");
}

static void test_thread_states(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("recorder/version-1.buffer.bin"), NULL);

    assert_records(recording, "sched:running",
                   "10 sched:running sensor +25 cpu=0\n35 sched:running idle +37 cpu=0\n"
                   "72 sched:running sensor +8 cpu=0\n80 sched:running idle +open cpu=0\n");
    assert_records(recording, "sched:blocked", "35 sched:blocked sensor +30\n");
    assert_records(recording, "sched:ready", "65 sched:ready sensor +7 waker=idle waker_cpu=0\n");
    g_assert_null(tks_select_events(recording, "sched:preempted", NULL)); /* idle only runs */
    assert_records(recording, "sched:sleeping", "80 sched:sleeping sensor +open\n");
}

static void test_every_container(void)
{
    g_autoptr(GString) buffer = (record_story(), fake_dump());
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(GString) ram = g_string_new(NULL);
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GString) print = g_string_new("$1 = {0");
    g_autoptr(GString) log = g_string_new(NULL);

    assert_is_story(save(buffer), "recorder");
    tickscope_drain(fake_write, stream, SIZE_MAX);
    assert_is_story(save(stream), "recorder");

    /* Far into a RAM image, behind the start of a stream in a UART's queue. */
    memset(g_string_set_size(ram, 600001)->str, 0, 600001);
    g_string_overwrite_len(ram, 300000, stream->str, 48);
    g_string_append_len(ram, buffer->str, (gssize)buffer->len);
    assert_is_story(save(ram), "ram-image");

    for (gsize at = 0; at < buffer->len; at += 4) {
        guint32 *word = (guint32 *)(buffer->str + at);

        g_string_append_printf(words, "%08zx = %08x\n", 0x20000000 + at, *word);
        g_string_append_printf(print, ", %u", *word);
        *word = GUINT32_SWAP_LE_BE(*word);
    }
    assert_is_story(save(buffer), "recorder");
    assert_is_story(save(words), "memory-words");
    assert_is_story(save(g_string_append(print, "}\n")), "gdb-print");

    record_story();
    do
        g_string_append(log, "\r\n\033[0m[12:00:01] ");
    while (tickscope_drain_text(fake_write, log, 1));
    assert_is_story(save(g_string_truncate(log, log->len - strlen("[12:00:01] "))), "recorder-log");
}

static void test_lines_of_text(void)
{
    g_autoptr(GString) log = g_string_new("Booting\r\n");
    g_autoptr(TksRecording) recording = NULL;

    fake_start(64, systick, TICKSCOPE_STOP_WHEN_FULL);
    AT(10, TICKSCOPE_CHECKPOINT(0, 1));
    tickscope_drain_text(fake_write, log, SIZE_MAX);
    g_string_append(log, "battery at 71%\r\n\r\ns 3 10001 0 fffff0 0 1f2e\r\n");
    AT(20, TICKSCOPE_CHECKPOINT(0, 1));
    tickscope_drain_text(fake_write, log, SIZE_MAX);
    recording = tks_test_open(save(log), NULL);
    assert_records(recording, NULL,
                   "10 printf:Booting printf text=Booting\n10 0:1 main\n"
                   "10 printf:battery at #% printf text=battery at 71% n1=71\n20 0:1 main\n");
}

static void test_loss_cuts_spans_and_tasks(void)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;

    fake_start(4, systick, TICKSCOPE_STOP_WHEN_FULL);
    AT(10, TICKSCOPE_CHECKPOINT(0, 2));
    AT(20, TICKSCOPE_BEGIN(0, 1));
    AT(30, TICKSCOPE_END(0, 1));
    AT(40, TICKSCOPE_BEGIN(0, 1));
    tickscope_drain(fake_write, stream, SIZE_MAX);
    AT(50, TICKSCOPE_END(0, 1));
    AT(60, TICKSCOPE_TASK_RUN(1));
    tickscope_drain(fake_write, stream, SIZE_MAX);
    recording = tks_test_open(save(stream), NULL);
    assert_records(recording, NULL,
                   "10 0:2 main\n20 0:1 main +1 cut=1\n60 sched:switch unknown task task=task 1\n");
    latency = tks_test_measure(recording, "span = 0:1");
    g_assert_cmpuint(latency->statistics.count, ==, 0);
    g_assert_cmpuint(latency->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-end"), ==, 1);
}

/* Checkpoints whose value is their time. */
static GString *counted_stream(gboolean as_text)
{
    GString *stream = g_string_new(NULL);

    fake_start(64, systick, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME(0, 1, "counted");
    for (guint i = 1; i <= N_COUNTED; i++) {
        AT(10 * i, TICKSCOPE_CHECKPOINT_VALUE(0, 1, fake_time));
        (as_text ? tickscope_drain_text : tickscope_drain)(fake_write, stream, SIZE_MAX);
    }
    return stream;
}

/* Where a serial line drops bytes, no record is invented and none goes missing without a gap. */
static void test_lossy_line(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 40; round++) {
        gboolean as_text = round % 2;
        g_autoptr(GString) stream = counted_stream(as_text);
        gssize from = round % 4 < 2 ? 0 : g_rand_int_range(rand, 200, 20000);
        g_autoptr(TksRecording) recording = NULL;
        g_autoptr(GArray) samples = NULL;

        g_string_erase(stream, from,
                       16 * g_rand_int_range(rand, 2, 30) + g_rand_int_range(rand, 1, 16));
        recording = tks_test_open(save(stream), NULL);
        samples = samples_of(recording, "counted", NULL);
        for (guint i = 0; i < samples->len; i++)
            g_assert_cmpint(SAMPLE(samples, i).time, ==, SAMPLE(samples, i).value);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
        g_assert_cmpuint(samples->len + lost_in(recording), >=, N_COUNTED);
        g_assert_cmpuint(lost_in(recording), <, as_text ? 30 : 1060);
    }
}

static void test_reset_starts_a_run(void)
{
    for (gboolean as_text = FALSE; as_text <= TRUE; as_text++) {
        g_autoptr(GString) first = counted_stream(as_text);
        g_autoptr(GString) second = counted_stream(as_text);
        g_autoptr(TksRecording) recording =
            tks_test_open(save(g_string_append_len(first, second->str, (gssize)second->len)), NULL);

        g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 2 * N_COUNTED);
        g_assert_cmpint(recording->catalog->last, ==, 2 * 10 * N_COUNTED - 9);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
        g_assert_cmpuint(tks_test_note_count(recording, "restart"), ==, 1);
    }
}

static void test_damaged_buffers(void)
{
    g_autoptr(GString) buffer = (record_story(), fake_dump());
    TickscopeBuffer *head = (TickscopeBuffer *)buffer->str;
    g_autoptr(TksRecording) cut = NULL;
    g_autoptr(TksRecording) huge = NULL;

    g_string_truncate(buffer, sizeof *head + 5 * sizeof(TickscopeRecord) + 3);
    cut = tks_test_open(save(buffer), NULL);
    g_assert_cmpuint(lost_in(cut), ==, 11);
    g_assert_cmpuint(tks_test_note_count(cut, "no-names"), ==, 1);

    head->capacity = head->n_names = head->laps = G_MAXUINT32;
    huge = tks_test_open(save(buffer), NULL);
    g_assert_cmpuint(huge->catalog->counts[TKS_LOG_SOURCE], ==, 5);

    head->capacity = 0;
    tks_test_assert_refused(save(buffer), NULL, "offset 0: .*damaged");
    head->signature.low++;
    tks_test_assert_refused(save(buffer), NULL, "version 3");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/reader/version-1", test_version_1);
    g_test_add_func("/reader/thread-states", test_thread_states);
    g_test_add_func("/reader/every-container", test_every_container);
    g_test_add_func("/reader/loss-cuts-spans-and-tasks", test_loss_cuts_spans_and_tasks);
    g_test_add_func("/reader/lines-of-text", test_lines_of_text);
    g_test_add_func("/reader/lossy-line", test_lossy_line);
    g_test_add_func("/reader/reset-starts-a-run", test_reset_starts_a_run);
    g_test_add_func("/reader/damaged-buffers", test_damaged_buffers);
    return g_test_run();
}
