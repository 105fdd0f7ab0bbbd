#include "builder.h"
#include "support/support.h"

#include <zlib.h>
#include <zstd.h>

/* Sequence 1 writes to the thread "main" by default, and has interned a category and two names. */
#define THREAD                                                                                     \
    "1{10=1 13=1 59{11{11=1}} 12{1{1=1 2'app'} 2{1=1 2'frame'} 2{1=2 2'draw'}}"                    \
    "  60{1=1 4{1=7 2=8 5'main'}}}"
#define BEGIN(time, name) "1{10=1 13=2 8=" #time " 11{9=1 3=1 10=" #name "}}"
#define END(time) "1{10=1 13=2 8=" #time " 11{9=2}}"

static const char *save(const GString *bytes, gsize size)
{
    return tks_test_write("trace", bytes->str, (gssize)size);
}

static TksRecording *open_packets(const char *packets)
{
    g_autoptr(GString) bytes = g_string_new(NULL);

    proto_append(bytes, "%s", packets);
    return tks_test_open(save(bytes, bytes->len), NULL);
}

static void assert_gap(const TksRecording *recording, guint index, TksTime from, TksTime to)
{
    g_assert_cmpuint(index, <, recording->catalog->gaps->len);
    g_assert_cmpint(g_array_index(recording->catalog->gaps, TksGap, index).from, ==, from);
    g_assert_cmpint(g_array_index(recording->catalog->gaps, TksGap, index).to, ==, to);
}

static void test_spans_match_in_time_order(void)
{
    g_autoptr(TksRecording) recording = open_packets(THREAD END(5) BEGIN(10, 1) END(90) BEGIN(
        20, 2) END(30) BEGIN(100, 1) "1{10=1 8=40 11{9=3 22'a' 22'b' 23'tick'}}");

    tks_test_assert_dump(recording, NULL,
                         "10 app:frame main-8 +80\n20 app:draw main-8 +10\n40 a,b:tick main-8\n"
                         "100 app:frame main-8 +open\n");
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-end"), ==, 1);
}

static void test_interning_is_per_sequence(void)
{
    g_autoptr(TksRecording) recording = open_packets(
        THREAD "1{10=2 13=1 12{2{1=1 2'other'}}} 1{10=2 8=1 11{9=3 10=1 11=1}}"
               "1{10=1 8=2 11{9=3 10=1}} 1{10=1 8=3 13=1 12{2{1=1 2'new'}} 11{9=3 10=1 11=1}}");

    tks_test_assert_dump(recording, NULL, "1 other main-8\n2 frame main-8\n3 new main-8\n");
}

static void test_arguments(void)
{
    g_autoptr(TksRecording) recording = open_packets(
        THREAD
        "1{10=1 8=1 12{3{1=1 2'n'} 29{1=1 2'text'}} 11{9=1 10=1 4{1=1 4=-3} 4{10's' 17=1}"
        "  4{10'd' 11{10'x' 5:1.5} 11{10'y' 11{10'z' 2=1}}} 4{10'a' 12{3=1} 12{11{10'k' 6'v'}}}"
        "  4{10'old' 8{1=1 2'p' 3{5=4} 2'q' 3{8'r'}}}}}"
        "1{10=1 8=2 11{9=2 4{1=1 4=9}}}");

    tks_test_assert_dump(
        recording, NULL,
        "1 frame main-8 +1 s=text d.x=1.5 d.y.z=true a=[1,{k:v}] old.p=4 old.q=r n=9\n");
}

static void test_nesting_is_limited(void)
{
    g_autoptr(GString) text = g_string_new(THREAD BEGIN(0, 1) "1{10=1 8=1 11{9=3 10=2 4{10'a'");
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < 500; i++)
        g_string_append(text, " 11{10'a'");
    recording = open_packets(text->str);
    tks_test_assert_dump(recording, "draw", "1 draw main-8\n");
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-record"), ==, 1);
}

/* The private clock counts microseconds in steps, and a descriptor moves it on too. */
static void test_clocks(void)
{
    g_autoptr(TksRecording) recording = open_packets(
        "1{10=9 6{1{1=6 2=5000} 1{1=3 2=1000} 2=3}} 1{10=9 6{1{1=6 2=90000} 1{1=3 2=20000}}}" THREAD
        "1{10=1 59{58=65} 6{1{1=3 2=2000} 1{1=65 2=7 3=1 4=1000}}}"
        "1{10=1 8=1 11{9=3 23'a'}} 1{10=1 8=2 60{1=5}} 1{10=1 8=6500 58=6 11{9=3 23'b'}}"
        "1{10=1 8=1 11{9=3 23'c'}} 1{10=1 8=90001 58=6 11{9=3 23'd'}}"
        "1{10=2 8=1 58=65 11{9=3 23'e'}}");

    tks_test_assert_dump(recording, NULL,
                         "2500 b main-8\n3000 a main-8\n6000 c main-8\n20001 d main-8\n");
    g_assert_cmpuint(tks_test_note_count(recording, "bad-time"), ==, 1);
}

static void test_tracks_and_counters(void)
{
    g_autoptr(TksRecording) recording =
        open_packets(THREAD "1{60{1=2 3{1=7 6'game'}}} 1{60{1=3 5=2 2'GPU'}} 1{60{1=4 5=1}}"
                            "1{60{1=5 5=1 2'heap' 8{3=3 4=10 5=1}}} 1{60{1=6 2'load' 8{}}}"
                            "1{10=1 8=1 11{9=1 11=3 10=2}} 1{10=1 8=2 11{9=1 11=4 10=1 31=5 12=2}}"
                            "1{10=1 8=3 11{9=2 11=3}} 1{10=1 8=6 11{9=2 11=4}}"
                            "1{10=1 8=7 11{9=4 11=5 30=3}} 1{10=1 8=8 11{9=4 11=6 44:0.5}}");

    tks_test_assert_dump(recording, "draw", "1 draw GPU +2\n");
    tks_test_assert_dump(recording, "frame", "2 frame main-8 +4\n");
    tks_test_assert_dump(recording, "heap", "2 heap main-8 value=20\n7 heap main-8 value=50\n");
    tks_test_assert_dump(recording, "load", "8 load global value=0.5\n");
}

static void test_legacy_phases_and_flows(void)
{
    g_autoptr(TksRecording) recording = open_packets(
        THREAD "1{60{1=2 4{1=7 2=9 5'io'}}}"
               "1{10=1 8=1000 11{10=1 6{2=88 3=2}}} 1{10=1 8=1100 11{10=2 6{2=98 6=4}}}"
               "1{10=1 8=1500 11{10=2 11=2 6{2=101 6=4}}} 1{10=1 8=1600 11{23'x' 6{2=79}}}"
               "1{10=1 8=4000 11{9=3 23'post' 47#5}} 1{10=1 8=4700 11{9=3 11=2 23'run' 48#5}}");

    tks_test_assert_dump(recording, "frame", "1000 frame main-8 +2000\n");
    tks_test_assert_dump(recording, "draw", "1100 draw main-8 +400 id=4\n");
    tks_test_assert_dump(recording, "flow:post", "4000 flow:post main-8 +700 link=1\n");
    g_assert_cmpuint(tks_test_note_count(recording, "other-phase"), ==, 1);
}

static void test_lost_packets(void)
{
    g_autoptr(TksRecording) recording = open_packets(
        "1{10=1 42=1 13=2 8=1 11{9=3 10=1}}" THREAD BEGIN(10, 1)
            BEGIN(20, 2) "1{10=1 42=1 13=2 8=30 11{9=2}}" THREAD END(50) BEGIN(60, 2) END(65));
    g_autoptr(TksLatency) draw = tks_test_measure(recording, "span = draw");

    g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
    assert_gap(recording, 0, 20, 50);
    g_assert_cmpuint(tks_test_note_count(recording, "lost-state"), ==, 2);
    g_assert_cmpuint(draw->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 1);
    g_assert_cmpuint(draw->statistics.tally.outcomes[TKS_OUTCOME_MATCHED], ==, 1);
}

/* CPU 1's bundle comes first, though it is the later. */
#define KERNEL                                                                                     \
    "1{10=3 1{1=1 4{5'b' 1[130] 2[0] 3[12] 4[90] 6[0]}}}"                                          \
    "1{10=3 12{26{1=1 2'submit_bio'}} 1{1=0 2{1=105 2=12 18{1=12 2=1 3=1}} 2{1=106 2=12 999{}}"    \
    "  2{1=112 2=11 3{2'B|10|work\n'}} 2{1=118 2=11 3{2'E|10\n'}}"                                 \
    "  2{1=119 2=11 327{1'my_event' 2{1'n' 4=-2}}}"                                                \
    "  4{5'a' 5'b' 1[100 10] 2[0 2] 3[12 11] 4[90 120] 6[1 0]"                                     \
    "    7[120] 8[12] 9[1] 10[90] 11[1] 12[8]}}}"                                                  \
    "1{2{1{1=10 3'server'} 2{1=11 3=10}}} 1{10=3 8=1 7{}}"

static void test_kernel_events(void)
{
    g_autoptr(TksRecording) recording = open_packets(KERNEL);

    tks_test_assert_dump(
        recording, "sched_switch",
        "100 sched:sched_switch CPU 0 prev_state=0 next_comm=b next_pid=12 next_prio=90\n"
        "110 sched:sched_switch b-12 prev_comm=b prev_pid=12 prev_prio=90 prev_state=2 "
        "next_comm=a next_pid=11 next_prio=120\n"
        "130 sched:sched_switch CPU 1 prev_state=0 next_comm=b next_pid=12 next_prio=90 cpu=1\n");
    tks_test_assert_dump(recording, "sched_waking",
                         "120 sched:sched_waking a-11 comm=b pid=12 prio=90 target_cpu=1 "
                         "irq_context=hardirq\n");
    tks_test_assert_dump(recording, "sched:blocked",
                         "110 sched:blocked b-12 +10 iowait=1 caller=submit_bio\n");
    tks_test_assert_dump(recording, "sched:ready", "120 sched:ready b-12 +10 waker=11\n");
    tks_test_assert_dump(recording, "marker:work", "112 marker:work a-11 +6\n");
    tks_test_assert_dump(recording, "my_event", "119 ftrace:my_event a-11 n=-2\n");
    g_assert_cmpuint(tks_test_note_count(recording, "other-kernel-event"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "other-packet"), ==, 1);
}

/* Nothing says who ran at the end of the gap. */
static void test_lost_kernel_events(void)
{
    g_autoptr(TksRecording) recording =
        open_packets(KERNEL "1{10=3 1{1=0 3=1 4{5'c' 1[200] 2[1] 3[13] 4[120] 6[0]}}}");
    g_autofree char *dump = tks_test_dump(recording, "sched_switch");

    g_assert_cmpuint(recording->catalog->gaps->len, ==, 1);
    assert_gap(recording, 0, 120, 200);
    tks_assert_matches(dump, "200 sched:sched_switch CPU 0 prev_state=1 next_comm=c");
}

static void append_packed(GString *bytes, guint number, const GString *packets)
{
    uLongf size = packets->len + 1024;
    g_autofree guint8 *packed = g_malloc(size);
    g_autoptr(GString) packet = g_string_new(NULL);

    if (number == 50)
        g_assert_cmpint(compress(packed, &size, (const Bytef *)packets->str, packets->len), ==,
                        Z_OK);
    else
        size = ZSTD_compress(packed, size, packets->str, packets->len, 1);
    proto_append_bytes(packet, number, packed, size);
    proto_append_bytes(bytes, 1, packet->str, packet->len);
}

static void test_compressed_packets(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GString) packets = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    proto_append(packets, THREAD BEGIN(10, 1) BEGIN(10, 2));
    append_packed(bytes, 50, packets);
    proto_append(g_string_truncate(packets, 0), END(20) END(20));
    append_packed(bytes, 133, packets);
    memset(g_string_set_size(packets, (64 << 20) + 1)->str, 0, (64 << 20) + 1);
    append_packed(bytes, 133, packets);
    recording = tks_test_open(save(bytes, bytes->len), NULL);
    tks_test_assert_dump(recording, NULL, "10 app:frame main-8 +10\n10 app:draw main-8 +10\n");
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-packet"), ==, 1);
}

static void test_cut_anywhere(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    gsize whole;

    proto_append(bytes, THREAD BEGIN(10, 1) END(20));
    whole = bytes->len;
    proto_append(bytes, BEGIN(30, 2));
    for (gsize size = whole + 1; size < bytes->len; size++) {
        g_autoptr(TksRecording) recording = tks_test_open(save(bytes, size), NULL);

        tks_test_assert_dump(recording, NULL, "10 app:frame main-8 +10\n");
        g_assert_cmpuint(tks_test_note_count(recording, "cut-off"), ==, 1);
    }
}

static void test_length_is_not_trusted(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    proto_append(bytes, THREAD BEGIN(10, 1) END(20));
    g_string_append(bytes, "\x0a\xff\xff\xff\xff\xff\x7f");
    proto_append(bytes, BEGIN(30, 1) END(35) BEGIN(40, 1));
    recording = tks_test_open(save(bytes, bytes->len), NULL);
    tks_test_assert_dump(
        recording, NULL,
        "10 app:frame main-8 +10\n30 app:frame main-8 +5\n40 app:frame main-8 +open\n");
    assert_gap(recording, 0, 20, 30);
    g_assert_cmpuint(tks_test_note_count(recording, "damaged-packet"), ==, 1);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/perfetto/spans-match-in-time-order", test_spans_match_in_time_order);
    g_test_add_func("/perfetto/interning-is-per-sequence", test_interning_is_per_sequence);
    g_test_add_func("/perfetto/arguments", test_arguments);
    g_test_add_func("/perfetto/nesting-is-limited", test_nesting_is_limited);
    g_test_add_func("/perfetto/clocks", test_clocks);
    g_test_add_func("/perfetto/tracks-and-counters", test_tracks_and_counters);
    g_test_add_func("/perfetto/legacy-phases-and-flows", test_legacy_phases_and_flows);
    g_test_add_func("/perfetto/lost-packets", test_lost_packets);
    g_test_add_func("/perfetto/kernel-events", test_kernel_events);
    g_test_add_func("/perfetto/lost-kernel-events", test_lost_kernel_events);
    g_test_add_func("/perfetto/compressed-packets", test_compressed_packets);
    g_test_add_func("/perfetto/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/perfetto/length-is-not-trusted", test_length_is_not_trusted);
    return g_test_run();
}
