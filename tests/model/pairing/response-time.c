/* --from-wake-up against a schedule whose response times are known as it is written. */
#include "support/support.h"

enum {
    N_THREADS = 3,
    N_STEPS = 60000, /* so that the intervals fill several blocks */
};

typedef enum {
    ASLEEP,
    READY,
    RUNNING,
    IN_JOB,
} Phase;

typedef struct {
    Phase phase;
    gint64 earliest; /* its last wake-up or end, whichever is later */
} Thread;

typedef struct {
    GString *text;
    GArray *expected; /* TksInterval */
    gint64 now;       /* in microseconds */
} Schedule;

/* Each thread has a CPU of its own, with its number. */
G_GNUC_PRINTF(4, 5)
static void write_line(Schedule *schedule, guint cpu, gboolean is_idle, const char *format, ...)
{
    va_list arguments;

    g_string_append_printf(schedule->text,
                           " %s-%u [%03u] ..... %d.%06d: ", is_idle ? "<idle>" : "t",
                           is_idle ? 0 : 10 + cpu, cpu, (int)(schedule->now / 1000000),
                           (int)(schedule->now % 1000000));
    va_start(arguments, format);
    g_string_append_vprintf(schedule->text, format, arguments);
    va_end(arguments);
    g_string_append_c(schedule->text, '\n');
}

static void write_switch(Schedule *schedule, guint cpu, gboolean is_in, char state)
{
    write_line(schedule, cpu, is_in,
               "sched_switch: prev_comm=t prev_pid=%u prev_prio=120 prev_state=%c ==> next_comm=t "
               "next_pid=%u next_prio=120",
               is_in ? 0 : 10 + cpu, state, is_in ? 10 + cpu : 0);
}

static void step(Schedule *schedule, Thread *thread, guint cpu, GRand *rand)
{
    if (thread->phase == ASLEEP) {
        write_line(schedule, cpu, TRUE, "sched_waking: comm=t pid=%u prio=120 target_cpu=%03u",
                   10 + cpu, cpu);
        *thread = (Thread){READY, schedule->now};
    } else if (thread->phase == READY) {
        write_switch(schedule, cpu, TRUE, 'R');
        thread->phase = RUNNING;
    } else if (thread->phase == IN_JOB) {
        TksInterval interval = {1000 * thread->earliest, .end = 1000 * schedule->now};

        write_line(schedule, cpu, FALSE, "finish: n=1");
        write_line(schedule, cpu, FALSE, "tracing_mark_write: E|%u", 10 + cpu);
        g_array_append_val(schedule->expected, interval);
        *thread = (Thread){RUNNING, schedule->now};
    } else if (g_rand_boolean(rand)) {
        write_line(schedule, cpu, FALSE, "tracing_mark_write: B|%u|job", 10 + cpu);
        write_line(schedule, cpu, FALSE, "commence: n=1");
        thread->phase = IN_JOB;
    } else {
        char state = "RSD"[g_rand_int_range(rand, 0, 3)];

        write_switch(schedule, cpu, FALSE, state);
        thread->phase = state == 'R' ? READY : ASLEEP;
    }
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return ((const TksInterval *)a)->start < ((const TksInterval *)b)->start ? -1 : 1;
}

static gboolean collect(const TksInterval *entries, gsize n, gpointer matched)
{
    for (gsize i = 0; i < n; i++)
        if (entries[i].outcome == TKS_OUTCOME_MATCHED)
            g_array_append_val(matched, entries[i]);
    return TRUE;
}

static void assert_intervals(TksRecording *recording, const char *options, GArray *expected)
{
    g_autoptr(TksIntervals) intervals = tks_test_pair(recording, options);
    g_autoptr(GArray) matched = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    TksTally tally;

    g_assert_true(tks_intervals_foreach(intervals, TKS_RANGE_ALL, collect, matched, NULL, NULL));
    g_assert_cmpuint(matched->len, ==, expected->len);
    for (guint i = 0; i < expected->len; i++) {
        const TksInterval *wanted = &g_array_index(expected, TksInterval, i);

        g_assert_cmpint(g_array_index(matched, TksInterval, i).start, ==, wanted->start);
        g_assert_cmpint(g_array_index(matched, TksInterval, i).length, ==,
                        wanted->end - wanted->start);
    }
    g_assert_true(tks_intervals_tally(
        intervals, (TksRange){0, g_array_index(expected, TksInterval, 5000).start}, &tally, NULL));
    g_assert_cmpuint(tally.outcomes[TKS_OUTCOME_MATCHED], ==, 5000);
}

static void test_random_schedule(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) text = g_string_new("# tracer: nop\n");
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    g_autoptr(TksRecording) recording = NULL;
    Schedule schedule = {text, expected, 1};
    Thread threads[N_THREADS] = {0};

    for (guint cpu = 0; cpu < N_THREADS; cpu++)
        write_switch(&schedule, cpu, FALSE, 'S');
    for (guint i = 0; i < N_STEPS; i++) {
        guint cpu = (guint)g_rand_int_range(rand, 0, N_THREADS);

        schedule.now += g_rand_int_range(rand, 1, 20);
        step(&schedule, &threads[cpu], cpu, rand);
    }
    g_array_sort(expected, compare_starts);
    recording = tks_test_open_text(text->str, NULL);
    assert_intervals(recording, "span = job\nfrom-wake-up = yes", expected);
    assert_intervals(recording, "start = commence\nend = finish\nfrom-wake-up = yes", expected);
}

static void test_handlers_stay(void)
{
    g_autoptr(GString) text = g_string_new("# tracer: nop\n");
    g_autoptr(TksTestRun) run = NULL;
    Schedule schedule = {text, NULL, 1};

    write_switch(&schedule, 0, FALSE, 'S');
    schedule.now = 100;
    write_line(&schedule, 0, TRUE, "sched_waking: comm=t pid=10 prio=120 target_cpu=000");
    schedule.now = 110;
    write_switch(&schedule, 0, TRUE, 'R');
    schedule.now = 500;
    write_line(&schedule, 0, FALSE, "irq_handler_entry: irq=9 name=spi");
    schedule.now = 507;
    write_line(&schedule, 0, FALSE, "irq_handler_exit: irq=9 ret=handled");
    run = tks_test_cli("latency", tks_test_write("irq.txt", text->str, -1), "--pair", "irq",
                       "--from-wake-up", "--json", NULL);
    g_assert_cmpstr(tks_test_json(run, "pairs.0.max"), ==, "7000");
}

static void test_needs_wake_ups(void)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", tks_test_fixture("csv/psa.csv"), "--from-wake-up", NULL);

    g_assert_cmpint(run->status, ==, 2);
    tks_assert_matches(run->err, "needs the threads’ wake-ups");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/response-time/random-schedule", test_random_schedule);
    g_test_add_func("/response-time/handlers-stay", test_handlers_stay);
    g_test_add_func("/response-time/needs-wake-ups", test_needs_wake_ups);
    return g_test_run();
}
