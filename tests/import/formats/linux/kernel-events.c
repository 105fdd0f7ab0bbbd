/* Events that particular kernels and tracers write. */
#include "dat-builder.h"
#include "import/reading.h"
#include "model/recording/field.h"
#include "store/read/cursor.h"

#define AT(thread, microsecond) "t-" #thread " [000] 0.0000" #microsecond ": "
#define SWITCH(microsecond, previous, state, next)                                                 \
    AT(previous, microsecond) "sched_switch: t:" #previous " [1] " state " ==> t:" #next " [1]\n"

static const DatShape shape = {7, FALSE, 8, "none", NULL, NULL, NULL};

/* `expected` has the values of the records that have the field, with blanks between them. */
static void assert_field(TksRecording *recording, const char *name, const char *expected)
{
    TksScan scan = {TKS_RANGE_ALL, .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(recording->profile, &scan, NULL);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    g_autoptr(GString) found = g_string_new(NULL);
    TksField field;

    g_assert_true(tks_field_find(recording, name, &field, NULL));
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        TksValue value = tks_field_reader_get(reader, record, field);
        g_autofree char *text = tks_value_to_string(&value);

        g_string_append_printf(found, "%s%s", found->len && *text ? " " : "", text);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_reschedule_flags(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    for (const char *flag = "NnBbLlp."; *flag; flag++)
        g_string_append_printf(text, "t-1 [000] .%c.1. 1.000000: tick: a=1\n", *flag);
    recording = tks_test_open_text(text->str, NULL);
    assert_field(recording, "need_resched", "1 1 1 1 0 0 0 0");
}

static void test_old_states(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        SWITCH(01, 1, "D|N", 2) SWITCH(02, 2, "D|K", 3) SWITCH(03, 3, "x", 1) SWITCH(04, 1, "R", 2),
        NULL);

    assert_records(recording, "sched:sleeping", "1000 sched:sleeping t-1 +2000\n");
    assert_records(recording, "sched:blocked", "2000 sched:blocked t-2 +2000\n");
}

static void test_blocked_reason(void)
{
    g_autoptr(Dat) dat = dat_new(shape);
    g_autoptr(TksRecording) binary = NULL;
    g_autoptr(TksRecording) text = tks_test_open_text(
        SWITCH(01, 1, "D", 2) AT(2, 03) "sched_waking: comm=t pid=1\n" AT(
            2, 04) "sched_blocked_reason: pid=1 iowait=1 caller=wait_page+0x10/0x40\n" SWITCH(05, 2,
                                                                                              "R",
                                                                                              1)
            AT(1, 06) "sched_blocked_reason: pid=1 iowait=0 caller=mutex_lock+0x4/0x8\n" SWITCH(
                07, 1, "D", 2) SWITCH(08, 2, "R", 1) SWITCH(09, 1, "D", 2),
        NULL);

    assert_records(text, "sched:blocked",
                   "1000 sched:blocked t-1 +2000 iowait=1 caller=wait_page\n"
                   "7000 sched:blocked t-1 +1000 iowait=0 caller=mutex_lock\n"
                   "9000 sched:blocked t-1 +open\n");
    dat_add_switch(dat, (DatPlace){.time = 1, .thread = 1}, 2, 2);
    dat_add_waking(dat, (DatPlace){.time = 3, .thread = 2}, 1);
    dat_add_numbers(dat, (DatPlace){.time = 4, .thread = 2}, DAT_BLOCKED_REASON,
                    (guint64[]){1, 0xc0001010, 1}, 3);
    binary = dat_open(dat);
    assert_records(binary, "sched:blocked", "1 sched:blocked t1-1 +2 iowait=1 caller=outer\n");
}

static void test_timerlat(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        AT(0, 10) "#1     context    irq timer_latency       810 ns\n" AT(
            4, 20) "#1     context thread timer_latency      4100 ns\n" AT(4, 30) "timerlat:  "
                                                                                  "seq:2\tcontext:"
                                                                                  "1\ttimer_"
                                                                                  "latency:3900\n",
        NULL);

    assert_records(recording, "timerlat:irq", "9190 timerlat:irq swapper/0-0 +810 common_cpu=0\n");
    assert_records(recording, "timerlat:thread",
                   "15900 timerlat:thread t-4 +4100 common_cpu=0\n"
                   "26100 timerlat:thread t-4 +3900 common_cpu=0\n");
}

static void test_latency_tracers(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open_text("# tracer: wakeup_rt\n"
                           "  <idle>-0   3d.h4    0us :      0:120:R   + [003]  2389: 94:R sleep\n"
                           "  <idle>-0   3d..3    5us : __schedule <-schedule\n"
                           "  <idle>-0   3d..3    6us :      0:120:R ==> [003]  2389: 94:R sleep\n",
                           NULL);
    g_autoptr(TksLatency) wake_up = tks_test_measure(recording, "pair = wake-up");

    g_assert_cmpuint(wake_up->statistics.count, ==, 1);
    g_assert_cmpuint(wake_up->statistics.max, ==, 6000);
    assert_records(recording, "sched:running",
                   "6000 sched:running sleep-2389 +open common_cpu=3\n");
}

static void test_instant_markers(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        AT(7, 01) "tracing_mark_write: I|7|vsync\n" AT(7, 02) "tracing_mark_write: N|7|gpu|a|b\n",
        NULL);

    assert_records(recording, "marker:*", "1000 marker:vsync t-7\n2000 marker:a|b t-7 track=gpu\n");
}

static void test_fields_of_text(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        AT(7, 01) "workqueue_queue_work: work struct=00000000aa11bb22 function=f "
                  "workqueue=events\n" AT(
                      7, 02) "workqueue_activate_work: work struct 00000000aa11bb22 function=f "
                             "\n" AT(8,
                                     05) "workqueue_execute_start: work struct 00000000aa11bb22: "
                                         "function f\n" AT(7, 10) "block_rq_issue: 8,0 WS 4096 () "
                                                                  "2048 + 8 [t]\n" AT(
                                                                      0, 19) "block_rq_"
                                                                             "complete: "
                                                                             "8,0 WS () "
                                                                             "2048 + 8 "
                                                                             "be,0,4 "
                                                                             "[0]\n",
        NULL);
    g_autoptr(TksLatency) work = tks_test_measure(
        recording, "start = workqueue_queue_work\nend = workqueue_execute_start\nkey = work");
    g_autoptr(TksLatency) request = tks_test_measure(
        recording, "start = block_rq_issue\nend = block_rq_complete\nkey = sector");

    g_assert_cmpuint(work->statistics.max, ==, 4000);
    g_assert_cmpuint(request->statistics.max, ==, 9000);
    assert_field(recording, "function", "f f f");
}

static void test_graph_without_times(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        " 0)               |  sync() {\n 0)   1.250 us    |    lock();\n"
        " 0)  a-1  =>  b-2\n 0)   3.000 us    |  other();\n 0)  b-2  =>  a-1\n"
        " 0)   0.500 us    |    lock();\n 0) + 42.500 us   |  }\n 0) ! 310.125 us  |  sync();\n",
        NULL);

    assert_records(
        recording, "function:*",
        "0 function:sync a-1 +42500\n0 function:lock a-1 +1250\n0 function:other b-2 +3000\n"
        "1250 function:lock a-1 +500\n42500 function:sync a-1 +310125\n");
    g_assert_true(recording->catalog->is_end_to_end);
}

static void test_entry_with_return_address(void)
{
    g_autoptr(Dat) dat = dat_new(shape);
    g_autoptr(TksRecording) binary = NULL;
    g_autoptr(TksRecording) text =
        tks_test_open_text(AT(7, 01) "fgraph_retaddr_entry: --> outer (0) <- last\n" AT(
                               7, 04) "funcgraph_exit:       2.500 us   |  }\n",
                           NULL);

    assert_records(text, "function:*", "1000 function:outer t-7 +2500\n");
    dat_add_call(dat, (DatPlace){.time = 10, .thread = 8}, DAT_ENTRY_WITH_RETURN, 0xc0001000, 0, 0);
    dat_add_call(dat, (DatPlace){.time = 40, .thread = 8}, DAT_EXIT, 0xc0001000, 0, 25);
    binary = dat_open(dat);
    assert_records(binary, "function:*", "10 function:outer cached-8 +25\n");
}

static void test_whole_stack(void)
{
    g_autoptr(Dat) dat = dat_new(shape);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GString) expected = g_string_new(NULL);
    guint64 numbers[13] = {11};

    for (guint i = 1; i <= 12; i++)
        numbers[i] = i == 11 ? 0xc0001004 : 0xc0002004;
    dat_add_numbers(dat, (DatPlace){.time = 1, .thread = 8}, DAT_STACK, numbers, 13);
    recording = dat_open(dat);
    for (guint i = 0; i < 10; i++)
        g_string_append(expected, "=> inner\n\t");
    assert_field(recording, "text", g_string_append(expected, "=> outer")->str);
}

static void test_system_call_names(void)
{
    static const char *const machines[][2] = {{"Linux box 6.1.0 x86_64", "futex"},
                                              {"Linux box 6.1.0 aarch64", "accept"},
                                              {"Linux box 6.1.0 vax", ""}};
    g_autoptr(TksRecording) unknown =
        tks_test_open_text(AT(7, 01) "sys_enter: NR 202 (7ffe00001000, 0)\n", NULL);
    g_autoptr(TksRecording) x86 =
        tks_test_open_text(AT(7, 01) "sys_enter: NR 202 (7ffe00001000, 0)\n" AT(
                               7, 02) "local_timer_entry: vector=236\n",
                           NULL);
    g_autoptr(TksRecording) named = tks_test_open_text(AT(7, 01) "sys_read(fd: 3)\n", NULL);

    assert_field(named, "syscall", "read");
    assert_field(unknown, "syscall", "");
    assert_field(x86, "syscall", "futex");
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Dat) dat = dat_new(shape);
        g_autoptr(TksRecording) recording = NULL;

        dat_add_option(dat, 5, machines[i][0], strlen(machines[i][0]) + 1);
        dat_add_numbers(dat, (DatPlace){.time = 1, .thread = 8}, DAT_SYSCALL, (guint64[]){202}, 1);
        recording = dat_open(dat);
        assert_field(recording, "syscall", machines[i][1]);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/kernel-events/reschedule-flags", test_reschedule_flags);
    g_test_add_func("/kernel-events/old-states", test_old_states);
    g_test_add_func("/kernel-events/blocked-reason", test_blocked_reason);
    g_test_add_func("/kernel-events/timerlat", test_timerlat);
    g_test_add_func("/kernel-events/latency-tracers", test_latency_tracers);
    g_test_add_func("/kernel-events/instant-markers", test_instant_markers);
    g_test_add_func("/kernel-events/fields-of-text", test_fields_of_text);
    g_test_add_func("/kernel-events/graph-without-times", test_graph_without_times);
    g_test_add_func("/kernel-events/entry-with-return-address", test_entry_with_return_address);
    g_test_add_func("/kernel-events/whole-stack", test_whole_stack);
    g_test_add_func("/kernel-events/system-call-names", test_system_call_names);
    return g_test_run();
}
