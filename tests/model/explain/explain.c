#include "model/explain/claims.h"
#include "support/support.h"

#define SCHED_TRACE "answers/sched.v7.dat"

static TksExplanation *explain(TksRecording *recording, const char *options, guint rank)
{
    g_autoptr(TksLatency) latency = tks_test_measure(recording, options);
    g_autoptr(GError) error = NULL;
    TksExplanation *explanation = tks_explanation_new_for_rank(latency, rank, NULL, NULL, &error);
    const TksAnatomy *chosen;
    TksLength in_steps = 0;
    TksLength in_parts = 0;

    g_assert_no_error(error);
    chosen = &explanation->chosen;
    for (guint i = 0; i < chosen->steps->len; i++)
        in_steps += tks_stretch_length(g_array_index(chosen->steps, TksStep, i).stretch);
    for (TksPart part = 0; part < TKS_N_PARTS; part++) {
        g_assert_cmpuint(chosen->parts[part], <=, in_steps);
        in_parts += chosen->parts[part];
    }
    g_assert_cmpuint(in_steps, ==, tks_time_distance(chosen->interval.start, chosen->interval.end));
    g_assert_cmpuint(in_parts, ==, in_steps);
    return explanation;
}

static const TksCause *cause_at(const TksExplanation *explanation, guint index)
{
    g_assert_cmpuint(index, <, explanation->causes->len);
    return &g_array_index(explanation->causes, TksCause, index);
}

/* The firmware sometimes skips its end checkpoint, and sometimes retries from its start. */
static void test_lost_end(void)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture("tfm/retry.bin"), NULL);
    g_autoptr(TksExplanation) worst = explain(recording, "start = 1:16\nend = 1:17", 1);
    g_autoptr(TksExplanation) retry = explain(recording, "start = 1:16\nend = 1:17", 45);
    g_autoptr(TksExplanation) quick = explain(recording, "start = 1:16\nend = 1:17", 250);

    g_assert_cmpuint(cause_at(worst, 0)->time, ==, 61936);
    for (guint rank = 1; rank <= 30; rank++) {
        g_autoptr(TksExplanation) slow = explain(recording, "start = 1:16\nend = 1:17", rank);

        g_assert_cmpuint(slow->causes->len, ==, 1);
        g_assert_cmpint(cause_at(slow, 0)->kind, ==, TKS_CAUSE_LOST_END);
    }
    g_assert_cmpint(cause_at(retry, 0)->kind, ==, TKS_CAUSE_RESTART);
    g_assert_cmpstr(quick->answer, ==, "It is no slower than usual.");
}

/* The figures were added up from the trace's text, which is in whole microseconds. */
static void assert_micro(TksLength length, guint microseconds)
{
    g_assert_cmpfloat_with_epsilon((double)length / 1000, microseconds, 3);
}

static void test_wake_ups(void)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture(SCHED_TRACE), NULL);
    g_autoptr(TksExplanation) first = explain(recording, "pair = wake-up", 1);
    g_autoptr(TksExplanation) second = explain(recording, "pair = wake-up", 2);
    g_autoptr(TksExplanation) third = explain(recording, "pair = wake-up", 3);

    /* Between two timers of one interrupt, on top of rcu_preempt. */
    g_assert_cmpint(first->silence.from, ==, 5069947020);
    g_assert_cmpuint(first->causes->len, ==, 1);
    g_assert_cmpint(cause_at(first, 0)->kind, ==, TKS_CAUSE_INTERRUPT);
    g_assert_cmpuint(cause_at(first, 0)->time, ==, 14193628);
    assert_micro(first->chosen.parts[TKS_PART_PREEMPTION], 13 + 664);

    /* Here the silences lie between separate interrupts. */
    g_assert_cmpstr(cause_at(second, 0)->name, ==, "cyclictest-107");
    assert_micro(second->chosen.parts[TKS_PART_INTERRUPTS], 164 + 21 + 178 + 438 + 93);

    /* CPU 0 was slow to leave idle, and then ran others first. */
    g_assert_cmpint(cause_at(third, 0)->kind, ==, TKS_CAUSE_IDLE);
    assert_micro(tks_stretch_length(cause_at(third, 0)->longest), 5282);
    g_assert_cmpstr(cause_at(third, 1)->name, ==, "hackbench");
}

/* The thread never left its CPU in any of the three. */
static void test_marker_spans(void)
{
    static const guint in_interrupts[] = {261 + 44 + 92, 379 + 34 + 142, 1005};
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture(SCHED_TRACE), NULL);

    for (guint i = 0; i < G_N_ELEMENTS(in_interrupts); i++) {
        g_autoptr(TksExplanation) explanation = explain(recording, "span = decode input", i + 1);

        tks_assert_matches(explanation->answer, "No cause stands out.*own execution");
        assert_micro(explanation->chosen.parts[TKS_PART_INTERRUPTS], in_interrupts[i]);
        g_assert_cmpuint(explanation->chosen.parts[TKS_PART_PREEMPTION], ==, 0);
    }
}

static void test_blocked_and_preempted(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "# tracer: nop\n"
        "app-7 [000] ..... 1.000000: tracing_mark_write: B|7|job\n"
        "app-7 [000] ..... 1.000010: tracing_mark_write: E|7\n"
        "app-7 [000] ..... 1.001000: tracing_mark_write: B|7|job\n"
        "app-7 [000] d..2. 1.001005: sched_switch: prev_comm=app prev_pid=7 prev_prio=120 "
        "prev_state=D ==> next_comm=hog next_pid=8 next_prio=120\n"
        "hog-8 [000] d..2. 1.001505: sched_waking: comm=app pid=7 prio=120 target_cpu=000\n"
        "hog-8 [000] d.h1. 1.001600: irq_handler_entry: irq=5 name=eth0\n"
        "hog-8 [000] d.h1. 1.001900: irq_handler_exit: irq=5 ret=handled\n"
        "hog-8 [000] d..2. 1.002005: sched_switch: prev_comm=hog prev_pid=8 prev_prio=120 "
        "prev_state=R ==> next_comm=app next_pid=7 next_prio=120\n"
        "app-7 [000] ..... 1.002010: tracing_mark_write: E|7\n",
        NULL);
    g_autoptr(TksExplanation) explanation = explain(recording, "span = job", 1);
    const TksLength parts[TKS_N_PARTS] = {10000, 300000, 200000, 500000, 0};

    g_assert_cmpmem(explanation->chosen.parts, sizeof parts, parts, sizeof parts);
    g_assert_cmpstr(cause_at(explanation, 0)->name, ==, "blocked");
    g_assert_cmpstr(cause_at(explanation, 1)->name, ==, "irq eth0");
    g_assert_cmpstr(cause_at(explanation, 2)->name, ==, "hog-8");
}

/* The CPU that it lost has no further record before it runs on another. */
static void test_migration(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "# tracer: nop\n"
        "app-7 [000] d..2. 1.000000: sched_switch: prev_comm=app prev_pid=7 prev_prio=120 "
        "prev_state=R ==> next_comm=hog next_pid=8 next_prio=120\n"
        "hog-8 [000] d..2. 1.000010: sched_switch: prev_comm=hog prev_pid=8 prev_prio=120 "
        "prev_state=S ==> next_comm=app next_pid=7 next_prio=120\n"
        "app-7 [000] d..2. 1.001000: sched_switch: prev_comm=app prev_pid=7 prev_prio=120 "
        "prev_state=R ==> next_comm=hog next_pid=8 next_prio=120\n"
        "<idle>-0 [001] d..2. 1.002000: sched_switch: prev_comm=swapper/1 prev_pid=0 "
        "prev_prio=120 prev_state=R ==> next_comm=app next_pid=7 next_prio=120\n",
        NULL);
    g_autoptr(TksExplanation) explanation = explain(recording, "span = sched:preempted", 1);

    g_assert_cmpstr(cause_at(explanation, 0)->sentence, ==,
                    "hog-8 held the CPU for 1.000 ms (usually 10.00 µs)");
}

static void test_interrupt_inside_a_span(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "cycles,topic,event,lane,duration\n0,,a,main,\n10,,filter,main,20\n100,,b,main,\n"
        "1000,,before,main,\n1000,,a,main,\n1010,,filter,main,920\n1020,irq,dma,interrupts,900\n"
        "1100,irq,uart,interrupts,50\n2000,,b,main,\n2000,,after,main,\n",
        NULL);
    g_autoptr(TksExplanation) explanation = explain(recording, "start = a\nend = b", 1);

    g_assert_cmpuint(explanation->causes->len, ==, 1);
    g_assert_cmpstr(explanation->answer, ==, "main lost 850 cycles to the interrupt dma.");
    g_assert_cmpstr(cause_at(explanation, 0)->sentence, ==,
                    "dma ran once here (usually never): +850 cycles");
    g_assert_cmpuint(explanation->chosen.parts[TKS_PART_INTERRUPTS], ==, 900);
    g_assert_cmpuint(explanation->chosen.steps->len, ==, 2);
    g_assert_cmpuint(g_array_index(explanation->chosen.steps, TksStep, 1).usual, ==, 90);
}

/* Half of the lengths are far below the median, and one interval in ten has a step of its own. */
static void test_usual_steps_are_those_of_the_median(void)
{
    g_autoptr(GString) text = g_string_new("cycles,event\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksExplanation) explanation = NULL;
    const TksStep *steps;

    for (int i = 0; i <= 100; i++) {
        g_string_append_printf(text, "%d,a\n", 10000 * i);
        if (i % 10 == 0 && i != 50)
            g_string_append_printf(text, "%d,rare\n", 10000 * i + 5);
        g_string_append_printf(text, "%d,c\n%d,b\n", 10000 * i + 10, 10000 * i + 20 + 10 * i);
    }
    recording = tks_test_open_text(text->str, "overhead = 4");
    explanation = explain(recording, "start = a\nend = b", 1);
    steps = &g_array_index(explanation->chosen.steps, TksStep, 0);

    g_assert_cmpstr(explanation->question, ==, "Why 1,016 cycles, when 516 cycles is usual?");
    g_assert_false(steps[0].has_usual || steps[1].has_usual);
    g_assert_cmpuint(steps[2].usual, ==, 500);
    g_assert_cmpstr(explanation->remarks[g_strv_length(explanation->remarks) - 1], ==,
                    "Its steps include 4 cycles of overhead.");
}

/* The same interrupt is harmless in the middle of other periods. */
static void test_late_period(void)
{
    g_autoptr(GString) text = g_string_new("cycles,topic,event,lane,duration\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksExplanation) explanation = NULL;

    for (int i = 0; i < 60; i++) {
        g_string_append_printf(text, "%d,,tick,main,\n", 1000 * i + (i == 31 ? 252 : 0));
        if (i % 10 == 0)
            g_string_append_printf(text, "%d,irq,can,interrupts,300\n",
                                   1000 * i + (i == 30 ? 950 : 200));
    }
    recording = tks_test_open_text(text->str, NULL);
    explanation = explain(recording, "period = tick", 1);

    g_assert_cmpstr(explanation->answer, ==,
                    "can was running when the period was due, and went on for 250 cycles");
    g_assert_null(explanation->remarks[0]);
}

static void test_steps_name_functions(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "cpus=1\n"
        "app-7 [000] 1.000010: funcgraph_entry:                   |  read() {\n"
        "app-7 [000] 1.000012: funcgraph_entry:                   |    lock() {\n"
        "app-7 [000] 1.000030: funcgraph_exit:       + 18.000 us  |    } /* lock */\n"
        "app-7 [000] 1.000040: funcgraph_exit:       + 30.000 us  |  }\n",
        NULL);
    g_autoptr(TksExplanation) explanation = explain(recording, "span = read", 1);
    const TksStep *step = &g_array_index(explanation->chosen.steps, TksStep, 1);
    g_autofree char *from = tks_step_end_name(explanation, step, FALSE);
    g_autofree char *to = tks_step_end_name(explanation, step, TRUE);

    g_assert_cmpstr(from, ==, "lock");
    g_assert_cmpstr(to, ==, "end of lock");
}

static void test_little_to_go_on(void)
{
    const char *one = tks_test_write("one.csv", "cycles,event\n0,a\n5,c\n9,b\n", -1);
    const char *spans =
        tks_test_write("spans.csv", "cycles,event,duration\n0,outer,9\n1,inner,7\n", -1);
    g_autoptr(TksTestRun) nested = tks_test_cli("explain", spans, "--json", NULL);
    g_autoptr(TksTestRun) alone =
        tks_test_cli("explain", one, "--start=a", "--end=b", "--json", NULL);
    g_autoptr(TksTestRun) beyond =
        tks_test_cli("explain", one, "--start=a", "--end=b", "--rank=2", NULL);
    g_autoptr(TksTestRun) none = tks_test_cli("explain", one, "--start=b", "--end=a", NULL);

    g_assert_cmpstr(tks_test_json(alone, "causes.#"), ==, "0");
    g_assert_cmpstr(tks_test_json(alone, "usual"), ==, "null");
    g_assert_cmpstr(tks_test_json(alone, "steps.1.from"), ==, "c");
    g_assert_cmpstr(tks_test_json(alone, "silence.duration"), ==, "5");
    g_assert_cmpstr(tks_test_json(nested, "remarks.0"), ==,
                    "Most of it, 7 cycles, is the self time of inner.");
    tks_assert_matches(beyond->err, "from 1 to 1");
    tks_assert_matches(none->err, "no interval");
}

enum {
    TICKS = 60
};

/* Paints claims in order, as the brute-force way to flatten them. */
static void paint(GArray *claims, guint64 owners[TICKS], gboolean erase)
{
    for (guint i = 0; i < claims->len; i++) {
        const TksClaim *claim = &g_array_index(claims, TksClaim, i);

        for (TksTime time = claim->stretch.from; time < claim->stretch.to; time++)
            owners[time] = erase ? 0 : claim->occurrence;
    }
}

static GArray *random_claims(GRand *rand)
{
    GArray *claims = tks_claims_new();

    for (int from = 0; (from += g_rand_int_range(rand, 1, 15)) < TICKS - 20;) {
        TksClaim claim = {{from, from + g_rand_int_range(rand, 0, 20)},
                          .occurrence = claims->len + 1};

        g_array_append_val(claims, claim);
    }
    return claims;
}

static void test_claims(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint i = 0; i < 2000; i++) {
        g_autoptr(GArray) claims = random_claims(rand);
        g_autoptr(GArray) taken = random_claims(rand);
        guint64 expected[TICKS] = {0};
        guint64 found[TICKS] = {0};

        paint(claims, expected, FALSE);
        paint(taken, expected, TRUE);
        tks_claims_flatten(claims);
        tks_claims_flatten(taken);
        tks_claims_subtract(claims, taken);
        paint(claims, found, FALSE);
        g_assert_cmpmem(found, sizeof found, expected, sizeof expected);
        for (guint j = 1; j < claims->len; j++)
            g_assert_cmpint(g_array_index(claims, TksClaim, j - 1).stretch.to, <=,
                            g_array_index(claims, TksClaim, j).stretch.from);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/explain/lost-end", test_lost_end);
    g_test_add_func("/explain/blocked-and-preempted", test_blocked_and_preempted);
    g_test_add_func("/explain/interrupt-inside-a-span", test_interrupt_inside_a_span);
    g_test_add_func("/explain/usual-steps", test_usual_steps_are_those_of_the_median);
    g_test_add_func("/explain/late-period", test_late_period);
    g_test_add_func("/explain/steps-name-functions", test_steps_name_functions);
    g_test_add_func("/explain/little-to-go-on", test_little_to_go_on);
    g_test_add_func("/explain/migration", test_migration);
    g_test_add_func("/explain/claims", test_claims);
    g_test_add_func("/explain/wake-ups", test_wake_ups);
    g_test_add_func("/explain/marker-spans", test_marker_spans);
    return g_test_run();
}
