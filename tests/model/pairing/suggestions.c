#include "model/pairing/pairs.h"
#include "support/support.h"

/* A folded pair is in brackets. */
static void assert_names(TksRecording *recording, TksSuggestions suggestions, const char *expected)
{
    g_autoptr(GPtrArray) rules =
        tks_pairs_resolve(recording, &(TksPairRequest){.suggestions = suggestions}, NULL, NULL);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < rules->len; i++) {
        const TksPairRule *rule = rules->pdata[i];
        gboolean is_folded =
            suggestions == TKS_SUGGESTIONS_SHOWN && rule->prominence == TKS_PROMINENCE_FOLDED;

        g_string_append_printf(names, is_folded ? "(%s);" : "%s;", rule->name);
    }
    g_assert_cmpstr(names->str, ==, expected);
}

#define SWITCH(from, from_priority, state, to, to_priority)                                        \
    "sched_switch: prev_comm=" from " prev_prio=" from_priority " prev_state=" state               \
    " ==> next_comm=" to " next_prio=" to_priority

static void test_order_on_linux(void)
{
    static const char *const lines[][2] = {
        {"ui-7", "sched_waking: comm=ctl pid=5 prio=49 target_cpu=000"},
        {"ui-7", SWITCH("ui prev_pid=7", "120", "R", "ctl next_pid=5", "49")},
        {"ctl-5", "tracing_mark_write: B|5|cycle"},
        {"ctl-5", "tracing_mark_write: E|5"},
        {"ctl-5", "sched_waking: comm=migration/0 pid=3 prio=0 target_cpu=000"},
        {"ctl-5", SWITCH("ctl prev_pid=5", "49", "S", "migration/0 next_pid=3", "0")},
        {"migration/0-3", SWITCH("migration/0 prev_pid=3", "0", "S", "ui next_pid=7", "120")},
    };
    g_autoptr(GString) text =
        g_string_new("# tracer: nop\n"
                     " ui-7 [000] ..... 0.100000: tracing_mark_write: B|7|start-up\n"
                     " ui-7 [000] ..... 0.900000: tracing_mark_write: E|7\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;

    for (guint i = 0; i < 5 * G_N_ELEMENTS(lines); i++)
        g_string_append_printf(text, " %s [000] ..... 1.%06u: %s\n",
                               lines[i % G_N_ELEMENTS(lines)][0], i,
                               lines[i % G_N_ELEMENTS(lines)][1]);
    recording = tks_test_open_text(text->str, NULL);
    assert_names(recording, TKS_SUGGESTIONS_CHECKED, "wake-up;preemption;start-up;cycle;");
    assert_names(recording, TKS_SUGGESTIONS_LISTED,
                 "wake-up;preemption;start-up;cycle;wake-up of ctl;");
    assert_names(recording, TKS_SUGGESTIONS_SHOWN, "cycle;wake-up of ctl;(wake-up);(preemption);");
    latency = tks_test_measure(recording, "pair = wake-up of ctl");
    g_assert_cmpuint(latency->statistics.count, ==, 5);
}

static void test_tasks(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("released/1/dump.bin"), NULL);
    g_autoptr(TksLatency) wake_up = tks_test_measure(recording, "pair = wake-up");
    g_autoptr(TksLatency) irq = tks_test_measure(recording, "pair = irq");

    assert_names(recording, TKS_SUGGESTIONS_LISTED,
                 "loop;running;sleeping;preempted;filter;SysTick;ready;wake-up;preemption;irq;");
    assert_names(recording, TKS_SUGGESTIONS_SHOWN, "loop;filter;(wake-up);(preemption);(irq);");
    g_assert_cmpuint(wake_up->statistics.count, ==, 10);
    g_assert_cmpuint(wake_up->statistics.max, ==, 20);
    g_assert_cmpuint(irq->statistics.max, ==, 400);
}

static void test_nested_handlers(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "# tracer: nop\n"
        " <idle>-0 [001] d.h1. 5.000000: irq_handler_entry: irq=14 name=bank\n"
        " <idle>-0 [001] d.h1. 5.000020: irq_handler_entry: irq=131 name=pad\n"
        " <idle>-0 [001] d.h1. 5.000023: irq_handler_exit: irq=131 ret=handled\n"
        " <idle>-0 [001] d.h1. 5.000090: irq_handler_exit: irq=14 ret=handled\n"
        " <idle>-0 [001] ..s1. 6.000000: hrtimer_expire_entry: hrtimer=0x10 function=soft now=1\n"
        " <idle>-0 [001] d.H1. 6.000010: hrtimer_expire_entry: hrtimer=0x20 function=hard now=1\n"
        " <idle>-0 [001] d.H1. 6.000013: hrtimer_expire_exit: hrtimer=0x20\n"
        " <idle>-0 [001] ..s1. 6.000090: hrtimer_expire_exit: hrtimer=0x10\n",
        NULL);

    for (guint i = 0; i < 2; i++) {
        g_autoptr(TksLatency) latency =
            tks_test_measure(recording, i ? "pair = irq" : "pair = hrtimer_expire");

        g_assert_cmpuint(latency->statistics.tally.min, ==, 3000);
        g_assert_cmpuint(latency->statistics.max, ==, 90000);
    }
}

static void test_log_wording(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "D (5) store: flush starts with n = 0\nD (45) store: flush returns 0\n"
        "D (50) store: read begin\nD (51) store: read done, 4 bytes\n"
        "D (60) app: Entering idle\nD (70) app: Leaving idle\n"
        "D (80) net: send starts\nD (81) net: send done\nD (82) net: send returns 3\n"
        "D (90) app: restarts\nD (91) app: redone\n",
        NULL);
    g_autoptr(TksLatency) flush = tks_test_measure(recording, "pair = flush");

    assert_names(recording, TKS_SUGGESTIONS_LISTED, "idle;send;flush;read;");
    assert_names(recording, TKS_SUGGESTIONS_CHECKED, "");
    g_assert_cmpuint(flush->statistics.max, ==, 40000000);
}

static void test_periods(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "time,event\n0,tick\n1,noise\n5,noise\n100,tick\n110,noise\n205,tick\n300,tick\n"
        "310,twice\n320,twice\n700,noise\n900,tick\n",
        NULL);

    assert_names(recording, TKS_SUGGESTIONS_SHOWN, "tick period;");
}

/* Nine spans occur once and outweigh the one that has a distribution. */
static void test_rare_spans(void)
{
    g_autoptr(GString) csv = g_string_new("time,event,duration\n1,step,1\n2,step,1\n3,step,1\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksRecording) only_rare = tks_test_open_text("time,event,duration\n1,main,9\n", NULL);
    g_autoptr(GPtrArray) rules = NULL;
    g_autofree char *left_out = NULL;

    for (int i = 0; i < 9; i++)
        g_string_append_printf(csv, "%d,%c,%d\n", 100 * (i + 1), 'a' + i, 90 - i);
    recording = tks_test_open_text(csv->str, NULL);
    assert_names(recording, TKS_SUGGESTIONS_CHECKED, "a;b;c;d;e;f;g;h;");
    assert_names(recording, TKS_SUGGESTIONS_LISTED, "a;b;c;d;e;f;g;h;step;");
    assert_names(recording, TKS_SUGGESTIONS_ALL, "a;b;c;d;e;f;g;h;i;step;");
    assert_names(recording, TKS_SUGGESTIONS_SHOWN, "step;");
    assert_names(only_rare, TKS_SUGGESTIONS_SHOWN, "main;");
    rules = tks_pairs_resolve(
        recording, &(TksPairRequest){.suggestions = TKS_SUGGESTIONS_SHOWN, .left_out = &left_out},
        NULL, NULL);
    g_assert_cmpuint(rules->len, ==, 1);
    tks_assert_matches(left_out, "^9 further .* a, b, c, d, e, …");
}

static void test_option_that_suits_only_some(void)
{
    const char *path = tks_test_write(
        "run.csv", "time,event\n0,tick\n1,a_start\n2,a_end\n10,tick\n20,tick\n30,tick\n", -1);
    g_autoptr(TksTestRun) run = tks_test_cli("latency", path, "--match", "last", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "pairs.#"), ==, "1");
    tks_assert_matches(run->err, "left out: tick period");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/suggestions/order-on-linux", test_order_on_linux);
    g_test_add_func("/suggestions/tasks", test_tasks);
    g_test_add_func("/suggestions/nested-handlers", test_nested_handlers);
    g_test_add_func("/suggestions/log-wording", test_log_wording);
    g_test_add_func("/suggestions/periods", test_periods);
    g_test_add_func("/suggestions/rare-spans", test_rare_spans);
    g_test_add_func("/suggestions/option-that-suits-only-some", test_option_that_suits_only_some);
    return g_test_run();
}
