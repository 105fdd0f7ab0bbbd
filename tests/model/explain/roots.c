/* Roots of real recordings, and of recordings that lack what it takes to find one. */
#include "model/explain/classes.h"
#include "model/explain/explain.h"
#include "model/latency/group-view.h"
#include "support/support.h"

#define SWITCH(from, pid, state, to, next)                                                         \
    "sched_switch: prev_comm=" from " prev_pid=" #pid " prev_prio=120 prev_state=" state           \
    " ==> next_comm=" to " next_pid=" #next " next_prio=120\n"

/* Two quick jobs, and the start of one that waits from 1.001005 s. */
#define WAITING_JOB                                                                                \
    "# tracer: nop\n"                                                                              \
    "<idle>-0 [001] d..2. 0.900000: " SWITCH(                                                      \
        "swapper/1", 0, "R", "peer",                                                               \
        8) "app-7 [000] ..... 1.000000: tracing_mark_write: B|7|job\n"                             \
           "app-7 [000] ..... 1.000010: tracing_mark_write: E|7\n"                                 \
           "app-7 [000] ..... 1.000500: tracing_mark_write: B|7|job\n"                             \
           "app-7 [000] ..... 1.000510: tracing_mark_write: E|7\n"                                 \
           "app-7 [000] ..... 1.001000: tracing_mark_write: B|7|job\n"                             \
           "app-7 [000] d..2. 1.001005: " SWITCH("app", 7, "S", "swapper/0", 0)

#define END_OF_JOB                                                                                 \
    "<idle>-0 [000] d..2. 1.002005: " SWITCH(                                                      \
        "swapper/0", 0, "R", "app", 7) "app-7 [000] ..... 1.002010: tracing_mark_write: E|7\n"

static TksExplanation *explain(TksRecording *recording, const char *options)
{
    g_autoptr(TksLatency) latency = tks_test_measure(recording, options);
    g_autoptr(GError) error = NULL;
    TksExplanation *explanation = tks_explanation_new_for_rank(latency, 1, NULL, NULL, &error);
    TksTime time;
    TksLength claimed = 0;

    g_assert_no_error(error);
    time = explanation->chosen.interval.start;
    for (guint i = 0; i < explanation->path->stretches->len; i++) {
        g_assert_cmpint(tks_path_stretch(explanation->path, i)->stretch.from, ==, time);
        time = tks_path_stretch(explanation->path, i)->stretch.to;
    }
    g_assert_cmpint(time, ==, explanation->chosen.interval.end);
    for (guint i = 0; i < explanation->causes->len; i++)
        claimed += g_array_index(explanation->causes, TksCause, i).time;
    g_assert_cmpuint(claimed, <=, tks_anatomy_length(&explanation->chosen));
    return explanation;
}

static TksExplanation *explain_text(const char *text, const char *options)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(text, NULL);

    return explain(recording, options);
}

/* `wanted` is "KIND NAME VIA...". */
static void assert_root(const TksExplanation *explanation, const char *wanted)
{
    const TksRoot *root = &explanation->root;
    g_auto(GStrv) via =
        tks_path_via(explanation->path, root->hop, explanation->latency->plan->recording);
    g_autofree char *threads = g_strjoinv(" ", via);
    g_autofree char *found = NULL;

    g_assert_true(explanation->has_root);
    found = g_strjoin(" ", tks_path_kind_key(root->kind),
                      tks_interner_get(explanation->labels, root->name).data, threads, NULL);
    g_assert_cmpstr(g_strchomp(found), ==, wanted);
}

static void assert_remark(const TksExplanation *explanation, const char *pattern)
{
    g_autofree char *remarks = g_strjoinv("\n", explanation->remarks);

    tks_assert_matches(remarks, pattern);
}

/* Parts of recordings of Linux 6.1 and FreeRTOS 11 under QEMU, each with one planted cause. */
static void test_real_recordings(void)
{
    static const char *const cases[][4] = {
        {"inversion.txt.gz", "span = cycle", "preempted compressor logger",
         "^Priority inversion: ctrl-loop \\(real-time 50\\) waited 3.470 ms in futex for logger "
         "\\(10\\), which compressor \\(30\\) kept off the CPU for 3.256 ms.$"},
        {"nested-locks.txt.gz", "span = cycle", "running flash cache flash",
         "through it for flash"},
        {"socket.txt.gz", "span = cycle", "running db-server db-server", "in read for db-server"},
        {"disk.txt.gz", "span = cycle", "device nvme1q1", "in pread64"},
        {"page-faults.txt.gz", "span = cycle", "event page_fault_user", "burst"},
        {"storm.txt.gz", "span = cycle", "interrupt local_timer", "143 runs"},
        {"quota.txt.gz", "span = cycle\nfrom-wake-up = true", "throttled ctrl-loop", "idled"},
        {"rtos-chain.bin.gz", "span = step", "running eeprom params eeprom", "for params"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("causes/", cases[i][0], NULL);
        g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture(name), NULL);
        g_autoptr(TksExplanation) explanation = explain(recording, cases[i][1]);

        assert_root(explanation, cases[i][2]);
        tks_assert_matches(explanation->answer, cases[i][3]);
        for (guint j = 0; j < explanation->causes->len; j++)
            g_assert_false(g_array_index(explanation->causes, TksCause, j).is_estimate);
    }
}

static void test_json(void)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("explain", tks_test_fixture("causes/inversion.txt.gz"), "--span=cycle",
                     "--deadline=1ms", "--all", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "root.lane"), ==, "compressor-102");
    g_assert_cmpstr(tks_test_json(run, "root.via.0"), ==, "logger");
    g_assert_cmpstr(tks_test_json(run, "root.usual"), ==, "0");
    g_assert_cmpstr(tks_test_json(run, "path.0.start"), ==, tks_test_json(run, "interval.start"));
    g_assert_cmpstr(tks_test_json(run, "causes.0.message"), ==, tks_test_json(run, "answer"));
    g_assert_cmpstr(tks_test_json(run, "slow"), ==, "2");
    g_assert_cmpstr(tks_test_json(run, "classes.#"), ==, "1");
    g_assert_cmpstr(tks_test_json(run, "classes.0.name"), ==, "compressor");
    g_assert_cmpstr(tks_test_json(run, "classes.0.max"), ==,
                    tks_test_json(run, "interval.duration"));
    g_assert_cmpstr(tks_test_json(run, "classes.0.period"), ==, "null");
}

/* The same wait, ended in different ways. */
static void test_wakers(void)
{
    static const char *const cases[][3] = {
        {"peer-8 [001] d..2. 1.002000: sched_waking: comm=app pid=7 prio=120 target_cpu=000\n",
         "running peer peer", "^$"},
        {"peer-8 [001] d.h1. 1.001990: irq_handler_entry: irq=5 name=eth0\n"
         "peer-8 [001] d.h1. 1.001992: irq_handler_exit: irq=5 ret=handled\n"
         "peer-8 [001] ..s1. 1.001995: softirq_entry: vec=3 [action=NET_RX]\n"
         "peer-8 [001] d.s2. 1.002000: sched_waking: comm=app pid=7 prio=120 target_cpu=000\n",
         "device NET_RX", "^$"},
        {"peer-8 [001] d.h1. 1.001500: irq_handler_entry: irq=5 name=eth0\n"
         "peer-8 [001] d.h1. 1.001502: irq_handler_exit: irq=5 ret=handled\n"
         "peer-8 [001] ..s1. 1.001995: softirq_entry: vec=3 [action=NET_RX]\n"
         "peer-8 [001] d.s2. 1.002000: sched_waking: comm=app pid=7 prio=120 target_cpu=000\n",
         "running peer peer", "^$"},
        {"peer-8 [001] d.h2. 1.002000: sched_waking: comm=app pid=7 prio=120 target_cpu=000\n",
         "unknown app", "does not name the interrupt.*irq:"},
        {"<idle>-0 [000] d.h2. 1.002000: sched_wakeup: comm=app pid=7 prio=120 target_cpu=000\n",
         "unknown app", "Record sched:sched_waking"},
        {"", "unknown app", "no wake-up is recorded"},
        /* The waker's switch in is missing. */
        {"peer-8 [001] d..2. 1.001005: " SWITCH(
             "peer", 8, "S", "other", 9) "peer-8 [001] d..2. 1.002000: sched_waking: comm=app "
                                         "pid=7 prio=120 target_cpu=000\n"
                                         "peer-8 [001] d..2. 1.002001: " SWITCH("peer", 8, "S",
                                                                                "other", 9),
         "unknown peer peer", "lacks the switch"},
        /* Each is said to wake the other. */
        {"peer-8 [001] d..2. 1.001006: " SWITCH(
             "peer", 8, "S", "swapper/1", 0) "app-7 [000] d..2. 1.001990: sched_waking: comm=peer "
                                             "pid=8 prio=120 target_cpu=001\n"
                                             "<idle>-0 [001] d..2. 1.001995: " SWITCH(
                                                 "swapper/1", 0, "R", "peer",
                                                 8) "peer-8 [001] d..2. 1.002000: sched_waking: "
                                                    "comm=app pid=7 prio=120 target_cpu=000\n",
         "unknown peer peer", "circle"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(WAITING_JOB, cases[i][0], END_OF_JOB, NULL);
        g_autoptr(TksExplanation) explanation = explain_text(text, "span = job");

        assert_root(explanation, cases[i][1]);
        assert_remark(explanation, cases[i][2]);
    }
}

/* Pairing leaves such an interval out, but one that is handed over must still blame nobody. */
static void test_gap(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        WAITING_JOB "peer-8 [001] ..... 1.001010: tracing_mark_write: busy\n"
                    "CPU:1 [LOST 50 EVENTS]\n"
                    "peer-8 [001] d..2. 1.002000: sched_waking: comm=app pid=7 prio=120 "
                    "target_cpu=000\n" END_OF_JOB,
        NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "span = job");
    TksInterval lost = latency->statistics.tally.worst;
    g_autoptr(TksExplanation) explanation = NULL;

    lost.start = 1001000000;
    lost.end = 1002010000;
    lost.length = 1010000;
    explanation = tks_explanation_new(latency, &lost, NULL, NULL, NULL);
    assert_root(explanation, "unknown app");
    assert_remark(explanation, "lost data");
}

/* The thread was switched in several chunks earlier, and the handlers nest. */
static void test_isolated_core(void)
{
    g_autoptr(GString) text = g_string_new(
        "# tracer: nop\n<idle>-0 [000] d..2. 0.000001: " SWITCH("swapper/0", 0, "R", "rt", 11));
    g_autoptr(TksExplanation) explanation = NULL;

    for (int i = 1; i < 35000; i++) {
        g_string_append_printf(text, "a-21 [001] d..2. 0.%06d: " SWITCH("a", 21, "R", "b", 22),
                               20 * i);
        g_string_append_printf(text, "b-22 [001] d..2. 0.%06d: " SWITCH("b", 22, "R", "a", 21),
                               20 * i + 9);
    }
    g_string_append(text, "rt-11 [000] ..... 0.800000: tracing_mark_write: B|11|loop\n"
                          "rt-11 [000] ..... 0.800100: tracing_mark_write: E|11\n"
                          "rt-11 [000] ..... 0.900000: tracing_mark_write: B|11|loop\n"
                          "rt-11 [000] d.h1. 0.900010: irq_handler_entry: irq=14 name=gpio-bank\n"
                          "rt-11 [000] d.h1. 0.900012: irq_handler_entry: irq=131 name=touchpad\n"
                          "rt-11 [000] d.h1. 0.900015: irq_handler_exit: irq=131 ret=handled\n"
                          "rt-11 [000] d.h1. 0.900910: irq_handler_exit: irq=14 ret=handled\n"
                          "rt-11 [000] ..... 0.901000: tracing_mark_write: E|11\n");
    explanation = explain_text(text->str, "span = loop");
    assert_root(explanation, "interrupt gpio-bank");
    g_assert_cmpuint(explanation->root.time, ==, 897000);
    g_assert_cmpuint(explanation->chosen.parts[TKS_PART_INTERRUPTS], ==, 900000);
}

static void test_timeout(void)
{
    g_autoptr(TksExplanation) explanation = explain_text(
        "# tracer: nop\n"
        "app-7 [000] ..... 1.000000: tracing_mark_write: B|7|job\n"
        "app-7 [000] ..... 1.000010: tracing_mark_write: E|7\n"
        "app-7 [000] ..... 1.001000: tracing_mark_write: B|7|job\n"
        "app-7 [000] ..... 1.001002: sys_enter_poll: nfds=1\n"
        "app-7 [000] d..2. 1.001005: " SWITCH(
            "app", 7, "S", "swapper/0",
            0) "<idle>-0 [000] d.h1. 1.001999: hrtimer_expire_entry: hrtimer=0x1 "
               "function=alarm/0x0 now=1\n"
               "<idle>-0 [000] d.h2. 1.002000: sched_waking: comm=app pid=7 prio=120 "
               "target_cpu=000\n"
               "<idle>-0 [000] d.h1. 1.002001: hrtimer_expire_exit: hrtimer=0x1\n" END_OF_JOB,
        "span = job");

    assert_root(explanation, "timer app");
    g_assert_cmpstr(explanation->answer, ==,
                    "app (nice 0) waited 995.0 µs in poll until it timed out.");
    g_assert_cmpuint(tks_interner_find(explanation->labels, tks_text("timer alarm")), !=, TKS_NONE);
}

/* With no flags, the waker may have been an interrupt. */
static void test_waker_in_doubt(void)
{
    g_autoptr(GRegex) flags = g_regex_new("\\] \\S{5} ", 0, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(flags,
                                WAITING_JOB "peer-8 [001] d..2. 1.002000: sched_waking: comm=app "
                                            "pid=7 prio=120 target_cpu=000\n" END_OF_JOB,
                                -1, 0, "] ", 0, NULL);
    g_autoptr(TksExplanation) explanation = explain_text(text, "span = job");

    assert_root(explanation, "running peer peer");
    assert_remark(explanation, "does not show interrupts");
}

static void test_overrun(void)
{
    g_autoptr(TksExplanation) overrun = explain_text(
        "cycles,event\n0,a\n10,b\n100,a\n110,b\n200,a\n300,a\n320,b\n330,b\n400,a\n410,b\n",
        "start = a\nend = b");
    g_autoptr(TksExplanation) lost = explain_text(
        "cycles,event\n0,b\n5,a\n15,b\n100,a\n110,b\n200,a\n300,a\n310,b\n400,a\n410,b\n",
        "start = a\nend = b");

    g_assert_cmpint(overrun->root.kind, ==, TKS_PATH_OVERRUN);
    tks_assert_matches(overrun->latency->remarks[TKS_REMARK_OVERRUN], "--match fifo or --key");
    g_assert_null(overrun->latency->remarks[TKS_REMARK_LOST_END]);
    g_assert_cmpint(lost->root.kind, ==, TKS_PATH_LOST_END);
}

/* A request goes to a worker and back. In the last round the worker is busy with other work. */
static void test_flows(void)
{
    g_autoptr(GString) text = g_string_new("[{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_"
                                           "name\",\"args\":{\"name\":\"worker\"}}");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksExplanation) request = NULL;
    g_autoptr(TksExplanation) handover = NULL;

    for (int i = 0; i < 10; i++) {
        int start = 1000 * i, busy = i == 9 ? 500 : 0;
        const struct {
            char phase;
            const char *name;
            int thread, time, length;
        } events[] = {
            {'X', "request", 1, 0, 60 + busy},
            {'X', "post", 1, 1, 4},
            {'s', "ask", 1, 2, 0},
            {'X', "compact", 2, 0, 5 + busy},
            {'X', "work", 2, 10 + busy, 30},
            {'f', "ask", 2, 10 + busy, 0},
            {'s', "reply", 2, 39 + busy, 0},
            {'X', "take", 1, 45 + busy, 5},
            {'f', "reply", 1, 45 + busy, 0},
        };

        for (gsize j = 0; j < G_N_ELEMENTS(events); j++)
            g_string_append_printf(
                text,
                ",\n{\"ph\":\"%c\",\"name\":\"%s\",\"cat\":\"c\",\"pid\":1,\"tid\":%d,\"ts\":%d,"
                "\"dur\":%d,\"id\":%d,\"bp\":\"e\"}",
                events[j].phase, events[j].name, events[j].thread, start + events[j].time,
                events[j].length, i);
    }
    recording = tks_test_open_text(g_string_append(text, "]")->str, NULL);
    request = explain(recording, "span = request");
    handover = explain(recording, "span = flow:ask");
    assert_root(request, "running worker worker");
    assert_root(handover, "running worker");
    tks_assert_matches(request->answer, "for worker, which spent .* in compact");
    tks_assert_matches(handover->answer, "^worker spent .* in compact");
}

static void add_rows(GString *text, int start, const char *event, int count, int step)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%d,%s\n", start + i * step, event);
}

/* Slow intervals are logged in turn with one `flush`, and with a burst of `retry`. */
static void test_classes_of_a_log(void)
{
    g_autoptr(GString) text = g_string_new("cycles,event\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;
    g_autoptr(TksClasses) classes = NULL;

    for (int i = 0; i < 400; i++) {
        gboolean flushes = i % 20 == 5;
        gboolean retries = i == 7 || i == 18 || i == 90 || i == 111 || i == 222 || i == 398;

        add_rows(text, 10000 * i, "a", 1, 0);
        add_rows(text, 10000 * i + 50, "flush", flushes, 0);
        add_rows(text, 10000 * i + 50, "retry", retries ? 21 : 0, 100);
        add_rows(text, 10000 * i + 100 + i % 7 + (flushes ? 3000 : 0) + (retries ? 2000 : 0), "b",
                 1, 0);
    }
    recording = tks_test_open_text(text->str, NULL);
    latency = tks_test_measure(recording, "start = a\nend = b");
    classes = tks_classes_new(latency, NULL, NULL, NULL);

    g_assert_cmpuint(classes->n_slow, ==, 26);
    g_assert_cmpuint(classes->classes->len, ==, 2);
    g_assert_cmpstr(tks_classes_get(classes, 0)->name, ==, "flush");
    g_assert_true(tks_classes_get(classes, 0)->is_estimate);
    g_assert_cmpuint(tks_classes_get(classes, 0)->period, ==, 200000);
    g_assert_cmpstr(tks_classes_get(classes, 1)->name, ==, "retry");
    g_assert_false(tks_classes_get(classes, 1)->is_estimate);
    g_assert_cmpuint(tks_classes_get(classes, 1)->count, ==, 6);
    g_assert_cmpuint(tks_classes_get(classes, 1)->period, ==, 0);
}

static void test_steady_tick_is_no_burst(void)
{
    g_autoptr(GString) text = g_string_new("cycles,event\n");
    g_autoptr(TksExplanation) explanation = NULL;

    for (int i = 0; i < 50; i++) {
        add_rows(text, 10000 * i, "a", 1, 0);
        add_rows(text, 10000 * i + (i == 30 ? 9000 : 150), "b", 1, 0);
    }
    add_rows(text, 7, "tick", 2500, 200);
    explanation = explain_text(text->str, "start = a\nend = b");
    g_assert_cmpint(explanation->root.kind, ==, TKS_PATH_RUNNING);
    g_assert_cmpstr(explanation->answer, ==, "No cause stands out.");
    assert_remark(explanation, "no task switches");
}

/* One thread's wake-ups, as a group of all and as a pair of their own. */
static void test_group(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("causes/inversion.txt.gz"), NULL);
    g_autoptr(TksExplanation) alone = explain(recording, "pair = wake-up\nlane = telemetry");
    g_autoptr(TksLatency) all = tks_test_measure(recording, "pair = wake-up");
    g_autoptr(GArray) groups = tks_latency_groups(all, NULL, NULL);
    g_autoptr(GArray) worst = NULL;
    g_autoptr(TksLatency) view = NULL;
    g_autoptr(TksExplanation) grouped = NULL;

    for (guint i = 0; i < groups->len; i++)
        if (g_str_has_prefix(g_array_index(groups, TksGroup, i).name, "telemetry"))
            view =
                tks_group_view_new(all, &g_array_index(groups, TksGroup, i), 1, &worst, NULL, NULL);
    grouped = tks_explanation_new_for_rank(view, 1, NULL, NULL, NULL);
    g_assert_cmpstr(grouped->question, ==, alone->question);
    g_assert_cmpstr(grouped->answer, ==, alone->answer);
    g_assert_cmpuint(grouped->n_usual, ==, alone->n_usual);
}

static void test_steps_name_markers(void)
{
    g_autoptr(TksExplanation) explanation =
        explain_text("# tracer: nop\n"
                     "app-7 [000] ..... 1.000000: tracing_mark_write: B|7|job\n"
                     "app-7 [000] ..... 1.000010: tracing_mark_write: B|7|parse\n"
                     "app-7 [000] ..... 1.000020: tracing_mark_write: E|7\n"
                     "app-7 [000] ..... 1.000030: tracing_mark_write: sent frame=17\n"
                     "app-7 [000] ..... 1.000040: tracing_mark_write: E|7\n",
                     "span = job");
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < explanation->chosen.steps->len; i++) {
        g_autofree char *name = tks_step_end_name(
            explanation, &g_array_index(explanation->chosen.steps, TksStep, i), TRUE);

        g_string_append_printf(names, "%s;", name);
    }
    g_assert_cmpstr(names->str, ==, "parse;end of parse;sent frame;end;");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/roots/real-recordings", test_real_recordings);
    g_test_add_func("/roots/json", test_json);
    g_test_add_func("/roots/wakers", test_wakers);
    g_test_add_func("/roots/gap", test_gap);
    g_test_add_func("/roots/isolated-core", test_isolated_core);
    g_test_add_func("/roots/timeout", test_timeout);
    g_test_add_func("/roots/waker-in-doubt", test_waker_in_doubt);
    g_test_add_func("/roots/overrun", test_overrun);
    g_test_add_func("/roots/flows", test_flows);
    g_test_add_func("/roots/classes-of-a-log", test_classes_of_a_log);
    g_test_add_func("/roots/steady-tick", test_steady_tick_is_no_burst);
    g_test_add_func("/roots/group", test_group);
    g_test_add_func("/roots/steps-name-markers", test_steps_name_markers);
    return g_test_run();
}
