/* The core against a model: whatever is recorded comes back at its true time, or is counted. */
#include "checks.h"
#include "fake-port.h"
#include "tickscope-frames.h"

typedef size_t (*Drain)(TickscopeWrite write, void *context, size_t limit);

static const TickscopeClock plain_clock = {1000000, G_MAXUINT32, FALSE};

static TksRecording *open_bytes(const GString *bytes)
{
    return tks_test_open(tks_test_write("dump", bytes->str, (gssize)bytes->len), NULL);
}

/* Each checkpoint's value is its index in `times`. Every run of missing ones must be one gap. */
static void assert_accounted(const GString *dump, const GArray *times)
{
    g_autoptr(TksRecording) recording = open_bytes(dump);
    g_autoptr(GArray) samples = samples_of(recording, "0:1", NULL);
    const GArray *gaps = recording->catalog->gaps;
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(guint64));
    gint64 next = 0;

    for (guint i = 0; i <= samples->len; i++) {
        gint64 index = i < samples->len ? SAMPLE(samples, i).value : times->len;
        guint64 missing = (guint64)(index - next);

        g_assert_cmpint(index, >=, next);
        if (i < samples->len)
            g_assert_cmpint(SAMPLE(samples, i).time, ==, g_array_index(times, TksTime, index));
        if (missing > 0)
            g_array_append_val(expected, missing);
        next = index + 1;
    }
    g_assert_cmpuint(gaps->len, ==, expected->len);
    g_assert_cmpuint(lost_in(recording), ==, times->len - samples->len);
    for (guint i = 1; i + 1 < gaps->len; i++)
        if (g_array_index(gaps, TksGap, i).from > g_array_index(gaps, TksGap, i - 1).from)
            g_assert_cmpuint(g_array_index(gaps, TksGap, i).lost, ==,
                             g_array_index(expected, guint64, i));
}

static void record(GArray *times)
{
    TICKSCOPE_CHECKPOINT_VALUE(0, 1, times->len);
    g_array_append_val(times, fake_time);
}

/* Lets up to three periods pass, with the overflow hook or with polls. */
static void pass_time(GRand *rand, guint64 period, gboolean has_hook)
{
    guint64 step = (guint64)g_rand_double_range(rand, 0, 3.0 * (double)period);
    guint64 until = fake_time + 1 + (g_rand_int_range(rand, 0, 8) ? step / 64 : step);

    while (has_hook && fake_time / period < until / period) {
        fake_time = (fake_time / period + 1) * period;
        tickscope_overflow();
    }
    for (; !has_hook && until - fake_time >= period; tickscope_now())
        fake_time += period - 1;
    fake_time = until;
    g_assert_cmpuint(tickscope_now(), ==, fake_time);
}

static void test_against_model(void)
{
    static const Drain drains[] = {tickscope_drain, tickscope_drain, tickscope_drain_text,
                                   tickscope_drain_frames};
    static const guint32 tops[] = {0xff, 999, 0xffffff, G_MAXUINT32};
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 96; round++) {
        TickscopeClock clock = {0, tops[g_rand_int_range(rand, 0, 4)], g_rand_boolean(rand)};
        Drain drain = drains[round / 2 % 4];
        gboolean is_drained = round / 2 % 4 > 0, has_hook = g_rand_boolean(rand);
        g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(TksTime));
        g_autoptr(GString) stream = g_string_new(NULL);
        g_autoptr(GString) dump = NULL;

        fake_start((guint)g_rand_int_range(rand, 4, 60), clock,
                   g_rand_boolean(rand) ? TICKSCOPE_OVERWRITE : TICKSCOPE_STOP_WHEN_FULL);
        record(times);
        for (int steps = g_rand_int_range(rand, 0, round % 2 ? 80 : 3000); steps > 0; steps--) {
            int choice = g_rand_int_range(rand, 0, 200);

            pass_time(rand, (guint64)clock.top + 1, has_hook);
            if (choice == 0)
                tickscope_freeze();
            else if (choice < 20)
                tickscope_resume();
            else if (choice < 40 && is_drained)
                drain(fake_write, stream, (size_t)g_rand_int_range(rand, 0, 20));
            record(times);
        }
        dump = fake_dump();
        drain(fake_write, stream, SIZE_MAX);
        tickscope_flush_frames(fake_write, stream);
        assert_accounted(is_drained ? stream : dump, times);
    }
}

/* A record may see the wrap before the interrupt that tells of it has run. */
static void test_late_overflow_hook(void)
{
    fake_start(16, (TickscopeClock){0, 99, TRUE}, TICKSCOPE_OVERWRITE);
    fake_time = 90;
    TICKSCOPE_CHECKPOINT(0, 0);
    fake_time = 103;
    TICKSCOPE_CHECKPOINT(0, 0);
    tickscope_overflow();
    g_assert_cmpuint(tickscope_now(), ==, 103);
    fake_time = 250;
    tickscope_overflow();
    g_assert_cmpuint(tickscope_now(), ==, 250);
}

static void test_freeze_keeps_the_bad_case(void)
{
    g_autoptr(GString) dump = NULL;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;

    fake_start(28, plain_clock, TICKSCOPE_OVERWRITE);
    for (int i = 0; i < 1000; i++) {
        guint64 since = tickscope_now();

        TICKSCOPE_BEGIN(0, 1);
        fake_time += i == 600 ? 101 : 100;
        TICKSCOPE_END(0, 1);
        g_assert_cmpint(tickscope_freeze_if_over(since, 100), ==, i == 600);
        fake_time += 5;
    }
    dump = fake_dump();
    recording = open_bytes(dump);
    latency = tks_test_measure(recording, "span = 0:1");
    g_assert_cmpuint(latency->statistics.count, ==, 10);
    g_assert_cmpuint(latency->statistics.max, ==, 101);
    g_assert_cmpuint(tks_test_note_count(recording, "overwritten"), ==, 2 * 591);
    g_assert_cmpuint(tks_test_note_count(recording, "frozen"), ==, 2 * 399);
}

static void test_names_that_do_not_fit(void)
{
    g_autoptr(GString) dump = NULL;
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *records = NULL;

    fake_start(16, plain_clock, TICKSCOPE_OVERWRITE);
    TICKSCOPE_NAME(1, 2, "sixteen letters.");
    TICKSCOPE_NAME(1, 3, "nine more");
    TICKSCOPE_NAME(1, 3, "x");
    TICKSCOPE_CHECKPOINT(1, 2);
    TICKSCOPE_CHECKPOINT(1, 3);
    dump = fake_dump();
    recording = open_bytes(dump);
    records = tks_test_dump(recording, NULL);
    g_assert_cmpstr(records, ==, "0 1:sixteen letters. main\n0 1:3 main\n");
    g_assert_cmpuint(tks_test_note_count(recording, "names-full"), ==, 1);
}

/* A span whose end was left out must not take a later one for its own. */
static void test_topics(void)
{
    g_autoptr(GString) dump = NULL;
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) switched = NULL;
    g_autoptr(TksLatency) other = NULL;
    g_autoptr(TksLatency) interrupt = NULL;

    fake_start(400, plain_clock, TICKSCOPE_STOP_WHEN_FULL);
    for (int i = 0; i < 10; i++) {
        fake_time += 10;
        TICKSCOPE_BEGIN(0, 1);
        if (i == 3 || i == 6)
            tickscope_switch_topic(0, i == 6);
        fake_time += 10;
        TICKSCOPE_END(0, 1);
        TICKSCOPE_IRQ_ENTER(1);
        TICKSCOPE_BEGIN(255, 1);
        fake_time += 10;
        TICKSCOPE_END(255, 1);
        TICKSCOPE_IRQ_EXIT(1);
    }
    dump = fake_dump();
    recording = open_bytes(dump);
    switched = tks_test_measure(recording, "span = 0:1");
    other = tks_test_measure(recording, "span = 255:1");
    interrupt = tks_test_measure(recording, "span = irq:1");
    g_assert_cmpuint(switched->statistics.count, ==, 6);
    g_assert_cmpuint(switched->statistics.max, ==, 10);
    g_assert_cmpuint(other->statistics.count, ==, 10);
    g_assert_cmpuint(interrupt->statistics.count, ==, 10);
    g_assert_cmpuint(tks_test_note_count(recording, "topic-off"), ==, 1);
}

static void test_small_buffer_is_refused(void)
{
    guint32 buffer[39];

    g_assert_false(tickscope_start(buffer, sizeof buffer, &plain_clock, TICKSCOPE_OVERWRITE));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/core/against-model", test_against_model);
    g_test_add_func("/core/late-overflow-hook", test_late_overflow_hook);
    g_test_add_func("/core/freeze-keeps-the-bad-case", test_freeze_keeps_the_bad_case);
    g_test_add_func("/core/names-that-do-not-fit", test_names_that_do_not_fit);
    g_test_add_func("/core/topics", test_topics);
    g_test_add_func("/core/small-buffer-is-refused", test_small_buffer_is_refused);
    return g_test_run();
}
