#include "builder.h"
#include "import/io/capture-frames.h"
#include "support/support.h"

#define START "sync; 10 +100; 24 1000000 1000000 0 0 +0; 9 1 5 'high' +0; 9 2 1 'low' +0;"
#define FREERTOS START "14 'O=FreeRTOS,I#15=SysTick' +0;"

static TksRecording *open_bytes(const GString *bytes, gsize from, gsize to, GError **error)
{
    return tks_test_try_open(tks_test_write("trace", bytes->str + from, (gssize)(to - from)), NULL,
                             error);
}

static TksRecording *open_packets(const char *heading, const char *packets)
{
    g_autoptr(GString) bytes = g_string_new(heading);

    sysview_append(bytes, "%s", packets);
    return tks_test_open(tks_test_write("trace", bytes->str, (gssize)bytes->len), NULL);
}

static const TksGap *gap_at(const TksRecording *recording, guint index)
{
    g_assert_cmpuint(index, <, recording->catalog->gaps->len);
    return &g_array_index(recording->catalog->gaps, TksGap, index);
}

static void test_states_and_interrupts(void)
{
    g_autoptr(TksRecording) recording =
        open_packets(";\r\n; Version SEGGER SystemViewer V3.60\r\n;\r\n",
                     START "4 2 +10; 2 15 +10; 2 20 +1; 3 +2; 6 1 +2; 18 +1; 4 1 +4; 4 1 +5;"
                           "7 1 4 +5; 4 2 +10; 17 +10; 14 'I#15=SysTick' +0");

    g_assert_cmpuint(recording->catalog->clock.ticks, ==, 1000000);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 16);
    tks_test_assert_dump(
        recording, "sched:running",
        "110 sched:running low +20 priority=1\n130 sched:running high +20 priority=5\n"
        "150 sched:running low +10 priority=1\n160 sched:running idle +open\n");
    tks_test_assert_dump(recording, "sched:ready",
                         "125 sched:ready high +5 waker=low waker_cpu=0\n");
    tks_test_assert_dump(recording, "sched:sleeping", "150 sched:sleeping high +open\n");
    tks_test_assert_dump(recording, "irq:*",
                         "120 irq:SysTick interrupts +6 irq=15 name=SysTick\n"
                         "121 irq:20 interrupts +2 irq=20\n");
}

static void test_markers_and_samples(void)
{
    g_autoptr(TksRecording) recording =
        open_packets("", START "4 1 +0; 15 0 +10; 15 7 +1; 16 0 +9; 4 2 +5; 16 7 +5; 16 9 +1;"
                               "31 1 0 'step' +0; 23 3 0x3fc00000 +1; 26 'n=%d' 0 1 42 +1");

    tks_test_assert_dump(recording, "marker:*",
                         "110 marker:step high +10\n111 marker:7 high +19\n");
    tks_test_assert_dump(recording, "data_sample", "132 sysview:data_sample low id=3 value=1.5\n");
    tks_test_assert_dump(recording, "print",
                         "133 sysview:print low level=0 n_arguments=1 arg1=42 text=n=%d\n");
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-marker"), ==, 1);
}

static void test_reused_id_is_another_lane(void)
{
    g_autoptr(TksRecording) recording =
        open_packets("", START "4 1 +0; 4 2 +10; 29 1 +5; 9 1 3 'new' +5; 4 1 +5; 17 +5");

    tks_test_assert_dump(
        recording, "sched:running",
        "100 sched:running high +10 priority=5\n110 sched:running low +15 priority=1\n"
        "125 sched:running new +5 priority=3\n130 sched:running idle +open\n");
}

static void test_two_cores(void)
{
    g_autoptr(GString) first = g_string_new(NULL);
    g_autofree char *heading = NULL;
    g_autoptr(TksRecording) recording = NULL;

    sysview_append(first, START "4 1 +10; 17 +30");
    heading = g_strdup_printf("; Offset Core0 0\n; Offset Core1 %zu\n", first->len);
    recording = open_packets(heading, START "4 1 +10; 17 +30;" START "4 2 +20; 4 1 +30");
    tks_test_assert_dump(recording, "sched:preempted",
                         "140 sched:preempted high +10\n150 sched:preempted low +open\n");
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
}

static void test_freertos_waits(void)
{
    g_autoptr(TksRecording) recording = open_packets(
        "", FREERTOS "152 1 0 1 +0; 28 152 64 +0; 25 64 'spi' +0; 4 2 +0; 4 1 +10;"
                     /* The ready that lends the priority wakes nobody. */
                     "165 64 0xffffffff +1; 246 2 +1; 6 2 +1; 225 9 0xffffffff +1; 4 2 +6;"
                     "161 64 0 0 0 +5; 6 1 +5; 4 1 +10; 28 165 1 +1;"
                     "197 5 +1; 7 1 4 +1; 4 2 +7;"
                     /* The tick came while the scheduler was suspended. */
                     "208 +5; 6 1 +5; 4 1 +10; 28 197 +1;"
                     "255 0 1 10 +1; 207 +1; 285 +1; 7 1 4 +1; 4 2 +5");

    tks_test_assert_dump(recording, "sched:blocked",
                         "120 sched:blocked high +10 object_kind=mutex object=spi holder=low\n"
                         "180 sched:blocked high +open object_kind=notification\n");
    tks_test_assert_dump(recording, "sched:sleeping",
                         "150 sched:sleeping high +10 object_kind=delay\n");
    tks_test_assert_dump(
        recording, "sched:ready",
        "130 sched:ready high +10 waker=low waker_cpu=0\n160 sched:ready high +10\n");
    tks_test_assert_dump(recording, "vTaskDelay", "142 call:vTaskDelay high ticks=5\n");
}

/* The start of a recording of FreeRTOS 11.1 under QEMU, as SEGGER's own glue sends them. */
static void test_real_inversion(void)
{
    g_autoptr(TksTestRun) run = tks_test_cli(
        "explain", tks_test_fixture("systemview/inversion.bin"), "--span", "step", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "root.kind"), ==, "preempted");
    g_assert_cmpstr(tks_test_json(run, "root.name"), ==, "telemetry");
    g_assert_cmpstr(tks_test_json(run, "root.via.0"), ==, "logger");
}

static void test_packets_are_not_guessed_to_be_pairs(void)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", tks_test_fixture("systemview/inversion.bin"), "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "pairs.0.name"), ==, "step");
    g_assert_null(strstr(run->out, "sysview:"));
    g_assert_null(strstr(run->out, "call:"));
}

static void test_losses_are_gaps(void)
{
    g_autoptr(TksRecording) recording =
        open_packets("", START "4 1 +10; 1 3 +40; 4 2 +10; 1 7 +40;" START "4 1 +1; 4 2 +9");
    g_autoptr(TksLatency) running = tks_test_measure(recording, "span = sched:running");

    g_assert_cmpuint(recording->catalog->gaps->len, ==, 3);
    g_assert_true(gap_at(recording, 0)->from == 110 && gap_at(recording, 0)->to == 150);
    g_assert_cmpuint(gap_at(recording, 0)->lost, ==, 3);
    g_assert_cmpuint(gap_at(recording, 1)->lost, ==, 4);
    g_assert_true(gap_at(recording, 2)->from == 200 && gap_at(recording, 2)->to == 300);
    g_assert_cmpuint(running->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 2);
}

static void append_switches(GString *bytes, guint count)
{
    for (guint i = 0; i < count; i++)
        sysview_append(bytes, "2 15 +1000; 6 %u +30; 18 +30; 4 %u +40", 1 + i % 2, 1 + i % 2);
}

static void test_ring_buffer(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    append_switches(bytes, 3);
    sysview_append(bytes, START "13 9000 0 +0; 4 1 +10; 4 2 +10; 26 'overwritten' 0 0 +0");
    g_string_truncate(bytes, bytes->len - 6);
    sysview_append(bytes, START "13 2000 0 +0; 4 1 +10");
    recording = open_bytes(bytes, 1, bytes->len, NULL);
    g_assert_cmpuint(tks_test_note_count(recording, "before-start"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "ring-seam"), ==, 1);
    g_assert_true(gap_at(recording, 0)->from == 100 && gap_at(recording, 0)->to == 220);
    tks_test_assert_dump(
        recording, "task_start_exec",
        "110 sysview:task_start_exec high task=high\n120 sysview:task_start_exec low task=low\n"
        "230 sysview:task_start_exec high task=high\n");
}

static void test_joined_late(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);

    append_switches(bytes, 60);
    for (gsize from = 1; from < 14; from++) {
        g_autoptr(TksRecording) recording = open_bytes(bytes, from, bytes->len, NULL);
        g_autofree char *dump = tks_test_dump(recording, "irq:15");

        g_assert_cmpuint(tks_test_note_count(recording, "no-start"), ==, 1);
        tks_assert_matches(dump, "^(\\d+ irq:15 interrupts \\+60 irq=15 cpu=0\n){30,}$");
    }
}

static void test_damage_is_a_gap(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    sysview_append(bytes, START);
    append_switches(bytes, 10);
    g_string_append(bytes, "\xff\xff\xff\xff\xff\xff");
    append_switches(bytes, 60);
    recording = open_bytes(bytes, 0, bytes->len, NULL);
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-packet"), ==, 1);
    g_assert_cmpint(gap_at(recording, 0)->from, ==, 100 + 10 * 1100);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], >, 4 * (10 + 30));
}

static void append_frame(GString *capture, TksCaptureKind kind, const char *packets, gsize cut)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    guint8 head[TKS_FRAME_HEAD_SIZE];

    sysview_append(bytes, "%s", packets);
    tks_capture_put_head(head, kind, bytes->len - cut);
    g_string_append_len(capture, (char *)head, sizeof head);
    g_string_append_len(capture, bytes->str, (gssize)(bytes->len - cut));
}

static void test_link_breaks_inside_a_packet(void)
{
    g_autoptr(GString) capture = g_string_new(TKS_CAPTURE_MAGIC);
    g_autoptr(TksRecording) recording = NULL;

    append_frame(capture, TKS_CAPTURE_SETUP, "", 0);
    append_frame(capture, TKS_CAPTURE_DATA, START "4 1 +10; 4 2 +70000", 1);
    append_frame(capture, TKS_CAPTURE_BREAK, "", 0);
    append_frame(capture, TKS_CAPTURE_DATA, START "4 2 +10", 0);
    recording = open_bytes(capture, 0, capture->len, NULL);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 10);
    g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
    g_assert_true(gap_at(recording, 0)->from == 110 && gap_at(recording, 0)->to == 210);
}

/* A stream is watched while it arrives. */
static void test_every_prefix(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    static const char *const packets[] = {"sync; 10 +100", "24 1000 1000 0 0 +0", "9 1 5 'a' +1",
                                          "4 1 +300",      "26 'text' 0 0 +1",    "3 +70000"};

    sysview_append(bytes, "%s", packets[0]);
    for (guint whole = 1; whole < G_N_ELEMENTS(packets); whole++) {
        gsize start = bytes->len;

        sysview_append(bytes, "%s", packets[whole]);
        for (gsize size = start; size < bytes->len; size++) {
            g_autoptr(TksRecording) recording = tks_test_open(
                tks_test_write("trace", bytes->str, (gssize)size), "format = systemview");

            g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, whole);
            g_assert_cmpuint(tks_test_note_count(recording, "cut-off"), ==, size > start);
        }
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/systemview/states-and-interrupts", test_states_and_interrupts);
    g_test_add_func("/systemview/markers-and-samples", test_markers_and_samples);
    g_test_add_func("/systemview/reused-id-is-another-lane", test_reused_id_is_another_lane);
    g_test_add_func("/systemview/two-cores", test_two_cores);
    g_test_add_func("/systemview/freertos-waits", test_freertos_waits);
    g_test_add_func("/systemview/real-inversion", test_real_inversion);
    g_test_add_func("/systemview/packets-are-not-guessed-to-be-pairs",
                    test_packets_are_not_guessed_to_be_pairs);
    g_test_add_func("/systemview/losses-are-gaps", test_losses_are_gaps);
    g_test_add_func("/systemview/ring-buffer", test_ring_buffer);
    g_test_add_func("/systemview/joined-late", test_joined_late);
    g_test_add_func("/systemview/damage-is-a-gap", test_damage_is_a_gap);
    g_test_add_func("/systemview/link-breaks-inside-a-packet", test_link_breaks_inside_a_packet);
    g_test_add_func("/systemview/every-prefix", test_every_prefix);
    return g_test_run();
}
