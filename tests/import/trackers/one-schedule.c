/* One seeded schedule must give the same answers in every format that has threads. What they should
 * be is worked out here, from the steps alone. */
#include "schedule.h"

#include "model/recording/field.h"
#include "store/read/cursor.h"

enum {
    N_STEPS = 3000,
    WORKER = 1, /* the thread that has the span */
};

typedef struct {
    GRand *rand;
    GArray *steps;
    TksTime time;
    int running;
    TksThreadState states[N_THREADS];
    gboolean is_in_span;
} Simulation;

static void add_step(Simulation *simulation, StepKind kind, int other, TksThreadState state)
{
    Step step = {simulation->time += (TksTime)g_rand_int_range(simulation->rand, 1, 200) * 1000,
                 kind, simulation->running, other, state};

    g_array_append_val(simulation->steps, step);
    if (kind == STEP_WAKE)
        simulation->states[other] = TKS_THREAD_READY;
    if (kind != STEP_SWITCH)
        return;
    simulation->states[simulation->running] = state;
    simulation->states[other] = TKS_THREAD_RUNNING;
    simulation->running = other;
}

/* Formats differ in what they make of a thread's first wake-up, so each first runs unwoken. */
static GArray *simulate(gboolean only_sleeps)
{
    g_autoptr(GRand) rand = tks_test_rand();
    Simulation simulation = {rand, g_array_new(FALSE, FALSE, sizeof(Step)), .time = 0};

    for (int thread = 1; thread <= N_THREADS; thread++)
        add_step(&simulation, STEP_SWITCH, thread % N_THREADS,
                 thread == 1 ? TKS_THREAD_PREEMPTED : TKS_THREAD_SLEEPING);
    while (simulation.steps->len < N_STEPS || simulation.is_in_span) {
        int other = g_rand_int_range(rand, 0, N_THREADS);
        TksThreadState leave =
            simulation.running == 0
                ? TKS_THREAD_PREEMPTED
                : (TksThreadState)g_rand_int_range(rand, TKS_THREAD_PREEMPTED, TKS_N_THREAD_STATES);

        leave = leave >= TKS_THREAD_BLOCKED && only_sleeps ? TKS_THREAD_SLEEPING : leave;
        if (simulation.states[other] >= TKS_THREAD_BLOCKED) {
            add_step(&simulation, STEP_WAKE, other, TKS_THREAD_UNKNOWN);
        } else if (other == simulation.running && other == WORKER) {
            simulation.is_in_span = !simulation.is_in_span;
            add_step(&simulation, simulation.is_in_span ? STEP_BEGIN : STEP_END, 0,
                     TKS_THREAD_UNKNOWN);
        } else if (other != simulation.running) {
            add_step(&simulation, STEP_SWITCH, other, leave);
        }
    }
    return simulation.steps;
}

typedef struct {
    GString *states[N_THREADS]; /* a line for each that ended */
    guint64 counts[TKS_N_THREAD_STATES];
    guint64 totals[TKS_N_THREAD_STATES];
    TksTime slowest[TKS_N_THREAD_STATES]; /* the worker's time in each, in its slowest span */
    TksTime slowest_idle;                 /* of that, while it could run and the CPU was idle */
    TksTime slowest_length;
} Facts;

static void facts_init(Facts *facts)
{
    *facts = (Facts){0};
    for (int thread = 0; thread < N_THREADS; thread++)
        facts->states[thread] = g_string_new(NULL);
}

static void facts_clear(Facts *facts)
{
    for (int thread = 0; thread < N_THREADS; thread++)
        g_string_free(facts->states[thread], TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facts, facts_clear)

static void add_state(Facts *facts, int thread, TksThreadState state, TksTime start, TksTime end,
                      int waker)
{
    g_string_append_printf(facts->states[thread], "%s %d to %d, waker %d\n",
                           tks_thread_state_name(state), (int)start, (int)end, waker);
    facts->counts[state]++;
    facts->totals[state] += (guint64)(end - start);
}

typedef struct {
    TksThreadState state;
    TksTime since;
    int waker;
} Stay;

static void enter(Facts *facts, Stay *stays, int thread, Stay next)
{
    Stay *stay = &stays[thread];

    if (stay->state == TKS_THREAD_RUNNING || (stay->state != TKS_THREAD_UNKNOWN && thread != 0))
        add_state(facts, thread, stay->state, stay->since, next.since, stay->waker);
    *stay = next;
}

static void work_out(const GArray *steps, Facts *facts)
{
    Stay stays[N_THREADS] = {0};
    TksTime spent[TKS_N_THREAD_STATES] = {0};
    TksTime before = 0, begin = 0, idle = 0;

    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);

        spent[stays[WORKER].state] += step->time - before;
        if (step->thread == 0 && stays[WORKER].state < TKS_THREAD_BLOCKED)
            idle += step->time - before;
        before = step->time;
        if (step->kind == STEP_WAKE) {
            enter(facts, stays, step->other, (Stay){TKS_THREAD_READY, step->time, step->thread});
        } else if (step->kind == STEP_SWITCH) {
            enter(facts, stays, step->thread, (Stay){step->state, step->time, 0});
            enter(facts, stays, step->other, (Stay){TKS_THREAD_RUNNING, step->time, 0});
        } else if (step->kind == STEP_BEGIN) {
            begin = step->time;
            idle = 0;
            memset(spent, 0, sizeof spent);
        } else if (step->time - begin > facts->slowest_length) {
            facts->slowest_length = step->time - begin;
            facts->slowest_idle = idle;
            memcpy(facts->slowest, spent, sizeof spent);
        }
    }
}

static int thread_of(const TksLane *lane)
{
    TksText name = tks_lane_bare_name(lane);

    if (lane->is_idle)
        return 0;
    g_assert_true(name.length == 2 && name.data[0] == 't');
    return name.data[1] - '0';
}

/* 0 for idle, which not every format gives an id. */
static int waker_of(const TksCatalog *catalog, const TksValue *id)
{
    for (guint32 lane = 0; id->type == TKS_VALUE_INT && lane < catalog->lanes->len; lane++)
        if (tks_catalog_lane(catalog, lane)->thread_id == id->integer)
            return thread_of(tks_catalog_lane(catalog, lane));
    return 0;
}

static void read_states(TksRecording *recording, Facts *facts)
{
    const TksCatalog *catalog = recording->catalog;
    TksScan scan = {TKS_RANGE_ALL, .with_derived = TRUE, .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(recording->profile, &scan, NULL);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    TksField waker;

    g_assert_true(tks_field_find(recording, "waker", &waker, NULL));
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        const TksEvent *event = tks_catalog_event(catalog, record->event);
        TksValue id = tks_field_reader_get(reader, record, waker);

        if (record->kind == TKS_KIND_SPAN && record->layer == TKS_SPAN_LAYER_STATE)
            add_state(facts, thread_of(tks_catalog_lane(catalog, record->lane)),
                      tks_thread_state_of_event(event->topic, event->name), record->time,
                      record->time + record->extent, waker_of(catalog, &id));
    }
}

static guint64 number_at(const TksTestRun *run, const char *path)
{
    g_assert_cmpint(run->status, ==, 0);
    return g_ascii_strtoull(tks_test_json(run, path), NULL, 10);
}

static void assert_pair(const char *path, const char *pair, const Facts *facts,
                        TksThreadState state)
{
    g_autoptr(TksTestRun) run = tks_test_cli("latency", path, "--pair", pair, "--json", NULL);

    g_assert_cmpuint(facts->counts[state], >, 100);
    g_assert_cmpuint(number_at(run, "pairs.0.count"), ==, facts->counts[state]);
    g_assert_cmpuint(number_at(run, "pairs.0.total"), ==, facts->totals[state]);
}

static void assert_parts(const char *path, const char *span, const Facts *facts)
{
    g_autoptr(TksTestRun) run = tks_test_cli("explain", path, "--span", span, "--json", NULL);
    const TksTime *spent = facts->slowest;

    g_assert_cmpuint(number_at(run, "parts.own"), ==, spent[TKS_THREAD_RUNNING]);
    g_assert_cmpuint(number_at(run, "parts.blocking"), ==,
                     spent[TKS_THREAD_BLOCKED] + spent[TKS_THREAD_SLEEPING]);
    g_assert_cmpuint(number_at(run, "parts.preemption") + number_at(run, "parts.idle"), ==,
                     spent[TKS_THREAD_READY] + spent[TKS_THREAD_PREEMPTED]);
    g_assert_cmpuint(number_at(run, "parts.idle"), ==, facts->slowest_idle);
}

static void test_format(gconstpointer data)
{
    const Writer *writer = data;
    g_autoptr(GArray) steps = simulate(writer->only_sleeps);
    const char *path = writer->write(&g_array_index(steps, Step, 0), steps->len);
    g_autoptr(TksRecording) recording = tks_test_open(path, NULL);
    g_auto(Facts) expected;
    g_auto(Facts) found;

    facts_init(&expected);
    facts_init(&found);
    work_out(steps, &expected);
    read_states(recording, &found);
    g_assert_cmpmem(recording->catalog->format, strlen(recording->catalog->format), writer->name,
                    strcspn(writer->name, "/"));
    g_assert_true(recording->has_thread_states);
    for (int thread = 0; thread < N_THREADS; thread++)
        g_assert_cmpstr(found.states[thread]->str, ==, expected.states[thread]->str);
    assert_pair(path, "wake-up", &expected, TKS_THREAD_READY);
    assert_pair(path, "preemption", &expected, TKS_THREAD_PREEMPTED);
    assert_parts(path, writer->span, &expected);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    for (const Writer *writer = writers; writer->name; writer++) {
        g_autofree char *name = g_strconcat("/one-schedule/", writer->name, NULL);

        g_test_add_data_func(name, writer, test_format);
    }
    return g_test_run();
}
