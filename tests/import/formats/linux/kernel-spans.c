/* What is derived from a kernel trace, whatever its form. */
#include "support/support.h"

#define AT(thread, cpu, microsecond) "t-" #thread " [00" #cpu "] 0.0000" #microsecond ": "
#define SWITCH(cpu, microsecond, previous, state, next)                                            \
    AT(previous, cpu, microsecond)                                                                 \
    "sched_switch: t:" #previous " [1] " #state " ==> t:" #next " [1]\n"
#define WAKE(cpu, microsecond, waker, woken)                                                       \
    AT(waker, cpu, microsecond) "sched_waking: comm=t pid=" #woken "\n"
#define MARK(thread, microsecond, text) AT(thread, 0, microsecond) "tracing_mark_write: " text "\n"

static TksRecording *open_lines(const char *const *lines)
{
    g_autofree char *text = g_strjoinv("", (char **)lines);

    return tks_test_open_text(text, NULL);
}

#define OPEN(...) open_lines((const char *const[]){__VA_ARGS__, NULL})

static void assert_dump(TksRecording *recording, const char *event, const char *expected)
{
    g_autofree char *dump = tks_test_dump(recording, event);

    g_assert_cmpstr(dump, ==, expected);
}

static void test_states(void)
{
    g_autoptr(TksRecording) recording = OPEN(
        SWITCH(0, 01, 0, R, 1), WAKE(1, 02, 9, 1), SWITCH(0, 03, 1, R, 2), SWITCH(0, 05, 2, D, 1),
        WAKE(0, 06, 1, 2), WAKE(0, 07, 1, 2), SWITCH(0, 09, 1, S, 2), SWITCH(0, 12, 2, Z, 1));

    assert_dump(recording, "preempted", "3000 sched:preempted t-1 +2000\n");
    assert_dump(recording, "blocked", "5000 sched:blocked t-2 +1000\n");
    assert_dump(recording, "ready", "6000 sched:ready t-2 +3000 waker=1\n");
    assert_dump(recording, "sleeping", "9000 sched:sleeping t-1 +3000\n");
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 8);
}

static void test_missing_switch_leaves_a_hole(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(SWITCH(0, 01, 0, R, 1), SWITCH(0, 05, 2, S, 0), SWITCH(0, 09, 0, R, 2));

    assert_dump(recording, "running",
                "5000 sched:running swapper/0-0 +4000 common_cpu=0\n"
                "9000 sched:running t-2 +open common_cpu=0\n");
    g_assert_cmpuint(tks_test_note_count(recording, "missing-switch"), ==, 1);
}

/* A stalled clock gives all of CPU 0's records before CPU 1's, whatever their true order was. */
static void test_wait_within_a_stalled_tick(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(SWITCH(1, 01, 0, R, 1), SWITCH(0, 02, 0, R, 1), SWITCH(0, 02, 1, S, 0),
             WAKE(0, 02, 0, 1), SWITCH(1, 02, 1, D, 0));

    assert_dump(recording, "sleeping", "2000 sched:sleeping t-1 +0\n");
    assert_dump(recording, "blocked", "2000 sched:blocked t-1 +open\n");
}

/* The loss is on CPU 1, from 10 to 40 µs. */
static void test_nothing_bridges_a_gap(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(SWITCH(0, 01, 1, R, 2), MARK(2, 02, "B|2|work"), SWITCH(1, 10, 0, R, 3),
             MARK(2, 20, "E"), SWITCH(0, 30, 2, S, 1), "CPU:1 [LOST 9 EVENTS]\n",
             SWITCH(1, 40, 3, S, 0), SWITCH(0, 50, 1, R, 2), SWITCH(0, 55, 2, S, 1));

    assert_dump(recording, "preempted",
                "1000 sched:preempted t-1 +10000\n50000 sched:preempted t-1 +5000\n");
    assert_dump(recording, "work", "2000 marker:work t-2 +9000\n");
    assert_dump(recording, "running",
                "1000 sched:running t-2 +29000 common_cpu=0\n"
                "10000 sched:running t-3 +1000 common_cpu=1\n"
                "30000 sched:running t-1 +20000 common_cpu=0\n"
                "40000 sched:running swapper/1-0 +open common_cpu=1\n"
                "50000 sched:running t-2 +5000 common_cpu=0\n"
                "55000 sched:running t-1 +open common_cpu=0\n");
    g_assert_cmpuint(recording->catalog->resolution, ==, 1000);
}

static void assert_pair(const char *fixture, const char *pair, const char *expected)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", tks_test_fixture(fixture), "--pair", pair, "--json", NULL);
    g_autofree char *figures =
        g_strjoin(" ", tks_test_json(run, "pairs.0.count"), tks_test_json(run, "pairs.0.max"),
                  tks_test_json(run, "pairs.0.across_gaps"), NULL);

    g_assert_cmpstr(figures, ==, expected);
}

static void test_suggested_pairs(void)
{
    assert_pair("kernel/gap-inside-a-pair.txt", "irq", "2 6000 1");
    assert_pair("kernel/gap-on-another-cpu.txt", "wake-up", "0 null 1");
    assert_pair("kernel/wide-flags.txt", "irq", "1 7000 0");
    assert_pair("kernel/lost.dat", "preemption", "6 247760 1");
}

static void test_named_system_calls(void)
{
    const char *path =
        tks_test_write("trace",
                       AT(1, 0, 01) "sys_read(fd: 3)\n" AT(1, 0, 04) "sys_read -> 0x1\n" AT(
                           1, 0, 05) "sys_close(fd: 3)\n" AT(1, 0, 06) "sys_close -> 0x0\n",
                       -1);
    g_autoptr(TksTestRun) run = tks_test_cli("latency", path, "--pair", "syscall", "--json", NULL);
    const char *halves = tks_test_write(
        "halves", AT(1, 0, 01) "sys_enter: NR 7 (0)\n" AT(2, 1, 04) "sys_exit: NR 1 = 1\n", -1);
    g_autoptr(TksTestRun) two_threads =
        tks_test_cli("latency", halves, "--pair", "syscall", "--json", NULL);

    g_assert_cmpstr(tks_test_json(two_threads, "pairs.0.count"), ==, "0");
    g_assert_cmpstr(tks_test_json(run, "pairs.0.count"), ==, "2");
    g_assert_cmpstr(tks_test_json(run, "pairs.0.total"), ==, "4000");
}

static void test_markers(void)
{
    g_autoptr(TksRecording) recording = OPEN(
        MARK(2, 01, "E"), MARK(2, 02, "B|1|a|b"), MARK(3, 03, "B|1|c"), MARK(2, 04, "B|1|c"),
        MARK(2, 05, "E|1"), MARK(2, 06, "E"), MARK(2, 07, "S|1|load|7"), MARK(2, 08, "S|1|load|8"),
        MARK(3, 09, "F|1|load|7"), MARK(3, 10, "C|1|depth|-4"), MARK(2, 11, "C|1|depth|0.5|gfx"),
        MARK(2, 12, "C|1|depth|n/a"), MARK(2, 13, "Every other text"), MARK(1, 14, "B|x|y"));

    assert_dump(recording, "marker:*",
                "2000 marker:a|b t-2 +4000\n"
                "3000 marker:c t-3 +open\n"
                "4000 marker:c t-2 +1000\n"
                "7000 marker:load t-2 +2000\n"
                "8000 marker:load t-2 +open\n"
                "10000 marker:depth t-1 value=-4\n"
                "11000 marker:depth t-1 value=0.5\n"
                "12000 marker:depth t-1 missing\n");
    g_assert_cmpint(tks_catalog_lane(recording->catalog, 0)->process_id, ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-marker"), ==, 1);
}

static void test_function_graph(void)
{
    g_autoptr(TksRecording) recording = OPEN(
        "# tracer: function_graph\n", " 0.000001 |  0)   2.000 us    |  } /* early */\n",
        " 0.000010 |  0)               |  read() {\n",
        " 0.000011 |  0)   1.600 us    |    lock();\n",
        " 0.000012 |  0)   0.300 us    |    get [mod]();\n", " 0.000014 |  0)   ==========> |\n",
        " 0.000015 |  0)               |    /* C|1|n|3 */\n",
        " 0.000016 |  1)   0.100 us    |  other();\n",
        " ------------------------------------------\n", " 0)  cat-1    =>    sh-2   \n",
        " 0.000020 |  0)               |  write() {\n", " 0)  sh-2    =>    cat-1   \n",
        " 0.000030 |  0) + 19.250 us   |  }\n");

    assert_dump(recording, "function:*",
                "10000 function:read cat-1 +19250\n"
                "11000 function:lock cat-1 +1600\n"
                "12600 function:get cat-1 +300\n"
                "16000 function:other CPU 1 +100\n"
                "20000 function:write sh-2 +open\n");
    assert_dump(recording, "marker:n", "15000 marker:n cat-1 value=3\n");
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-call"), ==, 1);
    g_assert_cmpuint(recording->notes->len, ==, 1);
}

static void test_function_graph_of_exits_alone(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(" 0.000010 |  0)  a-1  |   5.000 us    |  } /* early */\n",
             " 0.000030 |  0)  a-1  |   5.000 us    |    } /* inner = 0x0 */\n",
             " 0.000040 |  0)  a-1  | + 20.000 us   |  } /* outer */\n");
    g_autoptr(TksRecording) with_entries =
        OPEN(" 0.000010 |  0)  a-1  |   5.000 us    |  } /* early */\n",
             " 0.000030 |  0)  a-1  |   5.000 us    |  leaf();\n");

    assert_dump(recording, "function:*",
                "5000 function:early a-1 +5000\n20000 function:outer a-1 +20000\n25000 "
                "function:inner a-1 +5000\n");
    assert_dump(with_entries, "function:*", "30000 function:leaf a-1 +5000\n");
    g_assert_cmpuint(tks_test_note_count(with_entries, "unmatched-call"), ==, 1);
}

/* By the records' times, `late` would end after its caller, and `next` start inside it. */
static void test_calls_nest_whatever_the_clock_does(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(" 0.000010 |  0)  a-1  |               |  outer() {\n",
             " 0.000010 |  0)  a-1  |   2.000 us    |    stalled();\n",
             " 0.000030 |  0)  a-1  |               |    late() {\n",
             " 0.000031 |  0)  a-1  |   1.000 us    |      leaf();\n",
             " 0.000033 |  0)  a-1  |   3.000 us    |    }\n",
             " 0.000033 |  0)  a-1  |   9.000 us    |  }\n",
             " 0.000033 |  0)  a-1  |   1.000 us    |  next();\n");

    assert_dump(recording, "function:*",
                "10000 function:outer a-1 +9000\n10000 function:stalled a-1 +2000\n"
                "16000 function:late a-1 +3000\n18000 function:leaf a-1 +1000\n"
                "33000 function:next a-1 +1000\n");
}

static void test_state_from_the_first_record_into_a_gap(void)
{
    const char *path = tks_test_write(
        "trace", SWITCH(0, 01, 1, R, 2) "##### CPU 1 buffer started ####\n" SWITCH(1, 09, 0, R, 1),
        -1);
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", path, "--pair", "preemption", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "pairs.0.count"), ==, "0");
    g_assert_cmpstr(tks_test_json(run, "pairs.0.across_gaps"), ==, "1");
}

static void test_function_graph_from_trace_cmd(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(AT(1, 0, 10) "funcgraph_entry:                   |  read() {\n",
             AT(1, 0, 11) "funcgraph_entry:        1.893 us   |    lock();\n",
             AT(1, 0, 40) "funcgraph_exit:       + 27.661 us  |  }\n");

    assert_dump(recording, "function:*",
                "10000 function:read t-1 +27661\n11000 function:lock t-1 +1893\n");
}

static void test_wake_up_without_a_thread(void)
{
    g_autoptr(TksRecording) recording = OPEN(AT(1, 0, 01) "sched_wakeup: [FAILED TO PARSE]\n");

    g_assert_cmpuint(tks_test_note_count(recording, "bad-wake-up"), ==, 1);
}

static void test_markers_on_tracks(void)
{
    g_autoptr(TksRecording) recording =
        OPEN(MARK(2, 01, "G|1|jobs|sync|7"), MARK(2, 02, "G|1|locks|hold|7"),
             MARK(2, 03, "S|1|jobs|7"), MARK(3, 04, "H|1|jobs|7"), MARK(3, 06, "H|1|locks|hold|7"));

    assert_dump(
        recording, "marker:*",
        "1000 marker:sync t-2 +3000\n2000 marker:hold t-2 +4000\n3000 marker:jobs t-2 +open\n");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/kernel-spans/states", test_states);
    g_test_add_func("/kernel-spans/missing-switch", test_missing_switch_leaves_a_hole);
    g_test_add_func("/kernel-spans/gap", test_nothing_bridges_a_gap);
    g_test_add_func("/kernel-spans/suggested-pairs", test_suggested_pairs);
    g_test_add_func("/kernel-spans/named-system-calls", test_named_system_calls);
    g_test_add_func("/kernel-spans/markers", test_markers);
    g_test_add_func("/kernel-spans/function-graph", test_function_graph);
    g_test_add_func("/kernel-spans/trace-cmd-graph", test_function_graph_from_trace_cmd);
    g_test_add_func("/kernel-spans/exits-alone", test_function_graph_of_exits_alone);
    g_test_add_func("/kernel-spans/first-record", test_state_from_the_first_record_into_a_gap);
    g_test_add_func("/kernel-spans/wake-up-without-a-thread", test_wake_up_without_a_thread);
    g_test_add_func("/kernel-spans/markers-on-tracks", test_markers_on_tracks);
    g_test_add_func("/kernel-spans/calls-nest", test_calls_nest_whatever_the_clock_does);
    g_test_add_func("/kernel-spans/stalled-tick", test_wait_within_a_stalled_tick);
    return g_test_run();
}
