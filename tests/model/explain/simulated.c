/* Paths and roots on a simulated system, against what the simulator knows of each tick. */
#include "model/explain/classes.h"
#include "model/explain/explain.h"
#include "model/explain/tracer.h"
#include "simulator.h"
#include "support/support.h"

enum {
    CYCLES = 60,
    PERIOD = 900,
    RUNS = 30,
    BUS = 0, /* locks */
    FLASH = 1,
    REQUESTS = 0, /* queues */
    REPLIES = 1,
};

typedef enum {
    PLANT_OWN,
    PLANT_SLEEP,
    PLANT_DEVICE,
    PLANT_STORM,
    PLANT_PREEMPTION,
    PLANT_HOLDER,
    PLANT_INVERSION,
    PLANT_NESTED_LOCK,
    PLANT_SERVER,
    PLANT_SERVER_PREEMPTED,
    N_PLANTS,
} Plant;

static const char *const roots[N_PLANTS] = {
    "running control",
    "timer control",
    "device disk",
    "interrupt dma",
    "preempted radio",
    "running logger logger",
    "preempted packer logger",
    "running eraser logger eraser",
    "running server server",
    "preempted indexer server",
};

enum {
    CONTROL,
    RADIO,
    PACKER,
    LOGGER,
    ERASER,
    SERVER,
    INDEXER,
    NOISE
};

typedef struct {
    Simulator *simulator;
    GRand *rand;
    guint planted[N_PLANTS];
} System;

static void add(System *system, int thread, OpKind kind, int argument)
{
    simulator_add_op(system->simulator, thread, kind, argument);
}

static void add_work(System *system, int thread, int ticks, int delay)
{
    add(system, thread, OP_RUN, ticks + g_rand_int_range(system->rand, 0, 3) + delay);
}

static void add_hog(System *system, int thread, int start, int delay)
{
    if (delay > 0) {
        add(system, thread, OP_UNTIL, start);
        add(system, thread, OP_RUN, delay);
    }
}

/* Every cycle takes a lock that is often held, and asks a server on the other CPU. */
static void add_cycle(System *system, int release, const int delays[N_PLANTS])
{
    add(system, CONTROL, OP_UNTIL, release);
    add(system, CONTROL, OP_BEGIN, 0);
    add_work(system, CONTROL, 12, delays[PLANT_OWN]);
    add(system, CONTROL, OP_LOCK, BUS);
    add(system, CONTROL, OP_UNLOCK, BUS);
    add(system, CONTROL, OP_SLEEP, delays[PLANT_SLEEP]);
    add(system, CONTROL, OP_DEVICE, delays[PLANT_DEVICE]);
    add(system, CONTROL, OP_SEND, REQUESTS);
    add(system, CONTROL, OP_RECEIVE, REPLIES);
    add_work(system, CONTROL, 6, 0);
    add(system, CONTROL, OP_END, 0);

    add(system, ERASER, OP_UNTIL, release - 30);
    add(system, ERASER, OP_LOCK, FLASH);
    add_work(system, ERASER, g_rand_int_range(system->rand, 5, 35), delays[PLANT_NESTED_LOCK]);
    add(system, ERASER, OP_UNLOCK, FLASH);

    add(system, LOGGER, OP_UNTIL, release - 20);
    add(system, LOGGER, OP_LOCK, BUS);
    add(system, LOGGER, OP_LOCK, FLASH);
    add(system, LOGGER, OP_UNLOCK, FLASH);
    add_work(system, LOGGER, 26, delays[PLANT_HOLDER]);
    add(system, LOGGER, OP_UNLOCK, BUS);

    add(system, SERVER, OP_RECEIVE, REQUESTS);
    add_work(system, SERVER, 8, delays[PLANT_SERVER]);
    add(system, SERVER, OP_SEND, REPLIES);

    add_hog(system, RADIO, release + 9, delays[PLANT_PREEMPTION]);
    add_hog(system, PACKER, release + 5, delays[PLANT_INVERSION]);
    add_hog(system, INDEXER, release + 12, delays[PLANT_SERVER_PREEMPTED]);
    add_hog(system, NOISE, release + g_rand_int_range(system->rand, -100, 100), 4);
    for (int i = 0; i < delays[PLANT_STORM] / 10; i++)
        simulator_add_interrupt(system->simulator, 0, release + 9 + 10 * i, 10, "dma");
    for (int cpu = 0; cpu < N_CPUS; cpu++)
        simulator_add_interrupt(system->simulator, cpu,
                                release + g_rand_int_range(system->rand, -50, 300), 2, "uart");
}

/* Two causes are planted in each run, in about one cycle in eight. */
static TksLatency *simulate(System *system, guint run)
{
    static const struct {
        const char *name;
        int priority;
        int cpu;
    } threads[] = {{"control", 50, 0}, {"radio", 70, 0},  {"packer", 30, 0},  {"logger", 10, 0},
                   {"eraser", 20, 1},  {"server", 40, 1}, {"indexer", 45, 1}, {"noise", 90, 0}};
    g_autoptr(TksRecording) recording = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        simulator_add_thread(system->simulator, threads[i].name, threads[i].priority,
                             threads[i].cpu);
    for (int cycle = 1; cycle <= CYCLES; cycle++) {
        int delays[N_PLANTS] = {0};
        Plant plant = (run + (cycle % 2) * (1 + run / N_PLANTS)) % N_PLANTS;

        if (cycle == CYCLES / 2 || g_rand_int_range(system->rand, 0, 8) == 0) {
            delays[plant] = g_rand_int_range(system->rand, 250, 500);
            system->planted[plant]++;
        }
        add_cycle(system, cycle * PERIOD, delays);
    }
    recording = tks_test_open_text(simulator_run(system->simulator), NULL);
    return tks_test_measure(recording, "span = cycle\ndeadline = 1800us");
}

static char *join(TksPathKind kind, const char *name, GStrv via)
{
    g_autofree char *threads = g_strjoinv(" ", via);

    return g_strdup_printf("%s %s%s%s", tks_path_kind_key(kind), name, *via ? " " : "", threads);
}

static void check_path(const System *system, const TksLatency *latency, const TksInterval *interval,
                       const TksPath *path, const TksInterner *labels)
{
    TksTime time = interval->start;

    for (guint i = 0; i < path->stretches->len; i++) {
        const TksPathStretch *stretch = tks_path_stretch(path, i);
        g_auto(GStrv) via = tks_path_via(path, stretch->hop, latency->plan->recording);
        g_autofree char *found =
            join(stretch->kind, tks_interner_get(labels, stretch->name).data, via);

        g_assert_cmpint(stretch->stretch.from, ==, time);
        g_assert_cmpint(stretch->stretch.to, >, time);
        for (; time < stretch->stretch.to; time += TICK_NS) {
            g_autofree char *truth =
                simulator_tell(system->simulator, CONTROL, (guint)(time / TICK_NS));

            g_assert_cmpstr(found, ==, truth);
        }
    }
    g_assert_cmpint(time, ==, interval->end);
}

/* Longest first, so that some intervals continue a scan, and others begin one and look back. */
static void check_paths(const System *system, TksLatency *latency)
{
    g_autoptr(GArray) all = tks_intervals_worst(latency->intervals, TKS_RANGE_ALL, CYCLES, NULL);
    g_autoptr(TksInterner) labels = tks_interner_new();
    g_autoptr(TksPath) path = tks_path_new();
    g_autoptr(TksTracer) tracer = NULL;

    g_assert_cmpuint(all->len, ==, CYCLES);
    for (guint i = 0; i < all->len; i++) {
        const TksInterval *interval = &g_array_index(all, TksInterval, i);

        if (i % 4 == 0) {
            g_clear_pointer(&tracer, tks_tracer_free);
            tracer = tks_tracer_new(latency->plan, labels, NULL);
        }
        g_assert_true(tks_tracer_trace(tracer, interval, path, NULL));
        check_path(system, latency, interval, path, labels);
    }
}

static void check_classes(System *system, TksLatency *latency)
{
    g_autoptr(TksClasses) classes = tks_classes_new(latency, NULL, NULL, NULL);
    g_autoptr(TksExplanation) worst = tks_explanation_new_for_rank(latency, 1, NULL, NULL, NULL);
    g_auto(GStrv) via = tks_path_via(worst->path, worst->root.hop, latency->plan->recording);
    g_autofree char *root =
        join(worst->root.kind, tks_interner_get(worst->labels, worst->root.name).data, via);

    for (guint i = 0; i < classes->classes->len; i++) {
        const TksClass *class = tks_classes_get(classes, i);
        g_autofree char *found = join(class->kind, class->name, class->via);

        for (Plant plant = 0; plant < N_PLANTS; plant++)
            if (g_str_equal(found, roots[plant]))
                system->planted[plant] -= class->count;
        if (i == 0)
            g_assert_cmpstr(found, ==, root);
    }
    for (Plant plant = 0; plant < N_PLANTS; plant++)
        g_assert_cmpuint(system->planted[plant], ==, 0);
    g_assert_cmpint(g_str_equal(worst->title, "Priority inversion"), ==,
                    g_str_equal(root, roots[PLANT_INVERSION]) ||
                        g_str_equal(root, roots[PLANT_SERVER_PREEMPTED]));
}

static void test_paths_and_roots(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint run = 0; run < RUNS; run++) {
        g_autoptr(Simulator) simulator = simulator_new((CYCLES + 1) * PERIOD);
        System system = {simulator, rand, {0}};
        g_autoptr(TksLatency) latency = simulate(&system, run);

        check_paths(&system, latency);
        check_classes(&system, latency);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/simulated/paths-and-roots", test_paths_and_roots);
    return g_test_run();
}
