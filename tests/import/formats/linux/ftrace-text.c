#include "model/recording/field.h"
#include "store/read/cursor.h"
#include "support/support.h"

#include <zlib.h>

#define TWO_LINES(end)                                                                             \
    "  sh-5 [000] .... 1.000001: tracing_mark_write: B|5|draw" end                                 \
    "  sh-5 [000] .... 1.000004: tracing_mark_write: E" end

static void append_field(const char *name, const TksValue *value, gpointer text)
{
    g_autofree char *shown = tks_value_to_string(value);

    if (!g_str_equal(name, "text") && !g_str_equal(name, "common_pid"))
        g_string_append_printf(text, value->type == TKS_VALUE_TEXT ? " %s='%s'" : " %s=%s", name,
                               shown);
}

static void assert_first_record(const char *line, const char *expected)
{
    g_autofree char *file = g_strconcat(line, "\n", NULL);
    g_autoptr(TksRecording) recording = tks_test_open_text(file, NULL);
    g_autoptr(TksCursor) cursor =
        tks_cursor_new(recording->profile, &(TksScan){TKS_RANGE_ALL, .with_fields = TRUE}, NULL);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    const TksRecord *record = tks_cursor_next(cursor);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%" G_GINT64_FORMAT " %s %s", record->time,
                    recording->event_names[record->event].full,
                    tks_recording_lane_name(recording, record->lane));
    tks_field_reader_foreach(reader, record, append_field, text);
    g_assert_cmpstr(text->str, ==, expected);
    g_assert_cmpuint(tks_test_note_count(recording, "unknown-line"), ==, 0);
}

#define FLAGS(off, resched, context, depth)                                                        \
    " irqs_off=" #off " need_resched=" #resched " irq_context='" #context "' "                     \
    "preempt_depth=" #depth

static void test_columns(void)
{
    static const char *const cases[][2] = {
        {"a b-[1]-88 [002] 31.000010: x: y", "31000010000 ftrace:x a b-[1]-88 common_cpu=2"},
        {"<7952>-7952 (-----) [000] 5.000000001: x:",
         "5000000001 ftrace:x <...>-7952 common_cpu=0"},
        {"busy:    kworker/u8:2-36 (   36) [001] 5.5: x:",
         "5500000000 ftrace:x kworker/u8:2-36 common_cpu=1"},
        {"<idle>-0 [003] dNH1. 1.000000: x:",
         "1000000000 ftrace:x swapper/3-0" FLAGS(1, 1, hardirq, 1) " common_cpu=3"},
        {"rt-9 [000] .pLsa.1 1.000000: x:",
         "1000000000 ftrace:x rt-9" FLAGS(0, 0, softirq, 10) " common_cpu=0"},
        {"sh-9 [000] d..3683201.354908: x:",
         "683201354908000 ftrace:x sh-9" FLAGS(1, 0, task, 3) " common_cpu=0"},
        {"sh-9      12d.Z2.683201.354908: x:",
         "683201354908000 ftrace:x sh-9" FLAGS(1, 0, nmi, 2) " common_cpu=12"},
        {"sh-9 [000] 123456789012: x:", "123456789012 ftrace:x sh-9 common_cpu=0"},
        {"sh-9 [000] 1700000000.123456789: x:", "1700000000123456789 ftrace:x sh-9 common_cpu=0"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_first_record(cases[i][0], cases[i][1]);
}

#define SWITCH(state)                                                                              \
    "sched:sched_switch a:b c-9 prev_comm='a:b c' prev_pid=9 prev_prio=120 prev_state=" state      \
    " next_comm='12' next_pid=7 next_prio=-1"

static void test_payloads(void)
{
    static const char *const cases[][2] = {
        {"sched_switch: prev_comm=a:b c prev_pid=9 prev_prio=120 prev_state=D|K ==> next_comm=12 "
         "next_pid=7 next_prio=-1",
         SWITCH("'D|K'")},
        {"sched_switch: prev_comm=a:b c prev_pid=9 prev_prio=120 prev_state=1 next_comm=12 "
         "next_pid=7 next_prio=-1",
         SWITCH("1")},
        {"sched_switch:   a:b c:9 [120] R ==> 12:7 [-1]", SWITCH("'R'")},
        {"sched_wakeup: w:1:7 [19] success=1 CPU:003",
         "sched:sched_wakeup sh-9 comm='w:1' pid=7 prio=19 success=1 target_cpu=3"},
        {"sched_stat_runtime: comm=x pid=7 runtime=15 [ns] vruntime=99 [ns]",
         "sched:sched_stat_runtime sh-9 comm='x' pid=7 runtime=15 vruntime=99"},
        {"softirq_entry: vec=7 [action=SCHED]", "irq:softirq_entry sh-9 vec=7 action='SCHED'"},
        {"irq_handler_exit: irq=9 ret=handled", "irq:irq_handler_exit sh-9 irq=9 ret=1"},
        {"hrtimer_cancel: hrtimer=00000000000000e1", "timer:hrtimer_cancel sh-9 hrtimer=225"},
        {"sys_enter: NR 231 (0, e7)", "raw_syscalls:sys_enter sh-9 id=231 args='0, e7'"},
        {"sys_exit: NR 1 = -11", "raw_syscalls:sys_exit sh-9 id=1 ret=-11"},
        {"sys_read(fd: 3)", "syscalls:sys_enter_read sh-9 syscall='read'"},
        {"sys_read -> 0xfffffffffffffff5", "syscalls:sys_exit_read sh-9 ret=-11 syscall='read'"},
        {"suspend_resume: CPU_OFF[1] end",
         "power:suspend_resume sh-9 action='CPU_OFF' val=1 start=0"},
        {"kfree <-do_exit", "ftrace:function sh-9 ip='kfree' parent_ip='do_exit'"},
        {"<stack trace>\n => schedule\n => do_exit", "ftrace:kernel_stack sh-9"},
        {"tracing_mark_write: a=1: b", "ftrace:print sh-9 buf='a=1: b'"},
        {"print:   tracing_mark_write: a=1: b", "ftrace:print sh-9 buf='a=1: b'"},
        {"tracing_mark_write.llvm.123: a", "ftrace:print sh-9 buf='a'"},
        {"tracing_mark_write+0x8d/0x100 <ffffffff81000000>: a", "ftrace:print sh-9 buf='a'"},
        {"(+12)   sched_switch: a:b c:9 [120] R ==> 12:7 [-1]", SWITCH("'R'")},
        {"sched_wakeup: w:7 [19]<CANT FIND FIELD success> CPU:003",
         "sched:sched_wakeup sh-9 comm='w' pid=7 prio=19 target_cpu=3"},
        {"0: hello", "ftrace:print sh-9 buf='hello'"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat("sh-9 [001] 0.000001: ", cases[i][0], NULL);
        g_autofree char *expected = g_strconcat("1000 ", cases[i][1], " common_cpu=1", NULL);

        assert_first_record(line, expected);
    }
}

static void assert_draws(const char *path)
{
    g_autoptr(TksRecording) recording = tks_test_open(path, NULL);
    g_autofree char *dump = tks_test_dump(recording, "marker:*");

    g_assert_cmpstr(dump, ==, "1000001000 marker:draw sh-5 +3000\n");
    g_assert_cmpuint(recording->notes->len, ==, 0);
}

static void test_wrappings(void)
{
    static const char out_of_order[] = "  sh-5 [001] .... 1.000004: tracing_mark_write: E\n"
                                       "  sh-5 [000] .... 1.000001: tracing_mark_write: B|5|draw\n";
    static const char *const files[] = {
        "\xef\xbb\xbf" TWO_LINES("\r\n"),
        "version = 6\nCPU 1 is empty\ncpus=2\n" TWO_LINES("\n"),
        "capturing trace... done\nTRACE:\n# tracer: nop\n" TWO_LINES("\n"),
        "<!DOCTYPE html>\n<title>Android System Trace</title>\n<script>var a;</script>\n"
        "<script class=\"trace-data\" type=\"application/text\">\n# tracer: nop\n" TWO_LINES(
            "\n") "  </script>\n</html>",
        "<html>\n<script>\nvar linuxPerfData = \"\\\n# tracer: nop\\n\\\n" TWO_LINES(
            "\\n\\\n") "\\n\";\n</script>\n</html>\n",
        out_of_order,
    };
    guint8 packed[256] = "TRACE:\n";
    uLongf size = sizeof packed - 7;

    for (guint i = 0; i < G_N_ELEMENTS(files); i++)
        assert_draws(tks_test_write("trace", files[i], -1));
    compress(packed + 7, &size, (const Bytef *)TWO_LINES("\n"), strlen(TWO_LINES("\n")));
    assert_draws(tks_test_write("trace", packed, (gssize)size + 7));
}

static void test_losses(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("a-1 [000] 0.000001: x:\n"
                                                           "##### CPU 1 buffer started ####\n"
                                                           "a-1 [001] 0.000002: x:\n"
                                                           "CPU:0 [LOST 40 EVENTS]\n"
                                                           "a-1 [000] 0.000003: x:\n"
                                                           "CPU:1 [7 EVENTS DROPPED]\n"
                                                           "a-1 [001] 0.000004: x:\n"
                                                           "CPU:0 [EVENTS DROPPED]\n"
                                                           "what is this?\n"
                                                           "a-1 [001] 0.000005: x:",
                                                           NULL);
    g_autoptr(GString) gaps = g_string_new(NULL);

    for (guint i = 0; i < recording->catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(recording->catalog->gaps, TksGap, i);

        g_string_append_printf(gaps, "%u:%d-%d:%d ", gap->cpu, (int)gap->from, (int)gap->to,
                               (int)gap->lost);
    }
    g_assert_cmpstr(gaps->str, ==, "1:1000-2000:0 0:1000-3000:40 1:2000-4000:7 0:3000-5000:0 ");
    g_assert_cmpuint(tks_test_note_count(recording, "unknown-line"), ==, 1);
    g_assert_cmpuint(tks_test_note_count(recording, "unended-line"), ==, 1);
}

static void test_refusals(void)
{
    tks_test_assert_refused(tks_test_write("a", "# tracer: nop\n#\n", -1), NULL, "no records");
}

static void test_random_damage(void)
{
    static const char text[] =
        "a-1 (  1) [000] d..2 1.000001: sched_switch: a:1 [1] D ==> b:2 [1]\n"
        "CPU:0 [LOST 4 EVENTS]\n"
        "b-2 0d..2 3us+: sched_waking: comm=a pid=1 [x=1]\n"
        "b-2 [000] 1.000002: print: f: S|1|a|1\n"
        "b-2 [000] 1.000002: 0: C|1|a|1\n"
        " 1.000003 | 0) b-2 | ! 1.5 us | f() {\n"
        " 0) b-2 => a-1\n"
        " 1.000004 | 0) 1.5 us | } /* f */\n"
        " 1.000004 | 0) | /* B|1|x */\n";
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < (g_test_thorough() ? 600U : 60U); round++) {
        g_autoptr(GString) copy = g_string_new(text);
        g_autoptr(TksRecording) recording = NULL;

        for (guint n = 0; n < 4; n++) {
            gsize at = g_rand_int(rand) % (copy->len - 8);

            copy->str[at] = text[g_rand_int(rand) % sizeof text];
            g_string_erase(copy, (gssize)at + 1, round % 8);
        }
        recording =
            tks_test_open(tks_test_write("trace", copy->str, (gssize)copy->len), "format = ftrace");
        g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], <=, 7);
    }
}

static TksRecording *open_switch(const char *state)
{
    g_autofree char *text = g_strdup_printf(
        "a-9 [000] 1.000000: sched_switch: prev_comm=a prev_pid=9 prev_prio=120 prev_state=%s ==> "
        "next_comm=b next_pid=8 next_prio=120\nb-8 [000] 2.000000: other: x\n",
        state);

    return tks_test_open_text(text, NULL);
}

static void test_numeric_states(void)
{
    static const char *const states[][2] = {{"0", "R"},  {"1", "S"},  {"2", "D"},
                                            {"16", "X"}, {"32", "Z"}, {"256", "R+"}};

    for (guint i = 0; i < G_N_ELEMENTS(states); i++) {
        g_autoptr(TksRecording) number = open_switch(states[i][0]);
        g_autoptr(TksRecording) letters = open_switch(states[i][1]);

        g_assert_cmpuint(number->catalog->counts[TKS_LOG_DERIVED], ==,
                         letters->catalog->counts[TKS_LOG_DERIVED]);
        for (guint event = 0; event < letters->catalog->events->len; event++)
            g_assert_cmpstr(tks_catalog_event(number->catalog, event)->name, ==,
                            tks_catalog_event(letters->catalog, event)->name);
    }
}

static void test_overwritten(void)
{
    g_autoptr(TksRecording) part = tks_test_open_text(
        "# entries-in-buffer/entries-written: 2/90   #P:1\n" TWO_LINES("\n"), NULL);
    g_autoptr(TksRecording) whole = tks_test_open_text(
        "# entries-in-buffer/entries-written: 2/2   #P:1\n" TWO_LINES("\n"), NULL);

    g_assert_cmpuint(tks_test_note_count(part, "overwritten"), ==, 1);
    g_assert_cmpuint(whole->notes->len, ==, 0);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/ftrace-text/columns", test_columns);
    g_test_add_func("/ftrace-text/payloads", test_payloads);
    g_test_add_func("/ftrace-text/wrappings", test_wrappings);
    g_test_add_func("/ftrace-text/losses", test_losses);
    g_test_add_func("/ftrace-text/refusals", test_refusals);
    g_test_add_func("/ftrace-text/random-damage", test_random_damage);
    g_test_add_func("/ftrace-text/numeric-states", test_numeric_states);
    g_test_add_func("/ftrace-text/overwritten", test_overwritten);
    return g_test_run();
}
