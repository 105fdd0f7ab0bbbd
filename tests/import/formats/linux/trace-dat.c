#include "dat-builder.h"

#define V6 .version = 6, .long_size = 8, .packing = "none"

static void assert_dump(TksRecording *recording, const char *event, const char *expected)
{
    g_autofree char *dump = tks_test_dump(recording, event);

    g_assert_cmpstr(dump, ==, expected);
}

typedef struct {
    DatPlace at;
    char *line;
} Expected;

static int compare_expected(gconstpointer a, gconstpointer b)
{
    const DatPlace *x = a, *y = b;

    if (x->time != y->time)
        return x->time < y->time ? -1 : 1;
    return x->cpu != y->cpu ? (int)x->cpu - (int)y->cpu : (int)x->instance - (int)y->instance;
}

static char *add_random_samples(Dat *dat, GRand *rand)
{
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(Expected));
    GString *dump = g_string_new(NULL);
    guint64 time = 1000;

    for (int i = 0; i < 1500; i++) {
        g_autofree char *label = g_strnfill(1 + g_rand_int(rand) % (i % 9 ? 8 : 400), 'x');
        gint32 level = g_rand_int_range(rand, -1000, 1000);
        Expected one = {
            {g_rand_int(rand) % DAT_INSTANCES, g_rand_int(rand) % DAT_CPUS, .thread = 8}, NULL};

        one.at.time = time += g_rand_int(rand) % 3 * (i % 50 ? 1 : (guint64)g_rand_int(rand) * 9);
        if (i % 17 == 0)
            dat_add_padding(dat, one.at);
        if (i % 23 == 0)
            dat_add_time_stamp(dat, one.at);
        dat_add_sample(dat, one.at, level, label);
        one.line = g_strdup_printf("%" G_GUINT64_FORMAT " test:sample cached-8 %s at %d\n", time,
                                   label, level);
        g_array_append_val(expected, one);
    }
    g_array_sort(expected, compare_expected);
    for (guint i = 0; i < expected->len; i++) {
        g_string_append(dump, g_array_index(expected, Expected, i).line);
        g_free(g_array_index(expected, Expected, i).line);
    }
    return g_string_free(dump, FALSE);
}

static void test_every_shape_gives_the_records_in_order(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    DatShape shape;

    for (guint i = 0; dat_shape(i, &shape); i++) {
        g_autoptr(Dat) dat = dat_new(shape);
        g_autofree char *expected = add_random_samples(dat, rand);
        g_autoptr(TksRecording) recording = NULL;

        dat_add_option(dat, 999, "unknown", 7);
        recording = dat_open(dat);
        assert_dump(recording, NULL, expected);
        g_assert_cmpuint(recording->notes->len, ==, 1);
        g_assert_cmpuint(tks_test_note_count(recording, "instances"), ==, 2);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 0);
    }
}

static void test_fields_and_flags(void)
{
    static const char *const wanted[][2] = {
        {"label", "fan"},       {"level", "-3"},
        {"common_pid", "8"},    {"common_cpu", "2"},
        {"irqs_off", "1"},      {"need_resched", "0"},
        {"preempt_depth", "2"}, {"irq_context", "hardirq"},
        {"text", "fan at -3"},
    };
    DatShape shape;

    for (guint i = 0; i < 4 && dat_shape(i, &shape); i++) {
        g_autoptr(Dat) dat = dat_new(shape);
        g_autoptr(GByteArray) bytes = NULL;
        g_autoptr(TksTestRun) run = NULL;

        dat_add_sample(dat, (DatPlace){0, 2, 10, 8, 0x19}, -3, "fan");
        dat_add_sample(dat, (DatPlace){0, 2, 20, 8, 0}, 4, "pump");
        bytes = dat_finish(dat);
        run = tks_test_cli("records", tks_test_write("trace.dat", bytes->data, bytes->len),
                           "--where", "text ~ fan*", "--json", NULL);
        g_assert_cmpstr(tks_test_json(run, "records.#"), ==, "1");
        for (guint j = 0; j < G_N_ELEMENTS(wanted); j++) {
            g_autofree char *path = g_strconcat("records.0.fields.", wanted[j][0], NULL);

            g_assert_cmpstr(tks_test_json(run, path), ==, wanted[j][1]);
        }
    }
}

static void test_states_follow_the_files_own_bits(void)
{
    DatShape shape;

    for (guint i = 0; i < 4 && dat_shape(i, &shape); i++) {
        g_autoptr(Dat) dat = dat_new(shape);
        g_autoptr(TksRecording) recording = NULL;

        /* Both instances record each switch. */
        for (guint instance = 0; instance < DAT_INSTANCES; instance++) {
            dat_add_switch(dat, (DatPlace){instance, 1, 10, 7, 0}, 0x400, 9);
            dat_add_switch(dat, (DatPlace){instance, 1, 20, 9, 0}, 0x200, 7);
            dat_add_switch(dat, (DatPlace){instance, 1, 30, 7, 0}, 2, 9);
            dat_add_switch(dat, (DatPlace){instance, 1, 40, 9, 0}, 16, 0);
        }
        recording = dat_open(dat);
        assert_dump(recording, "sched:preempted", "10 sched:preempted t7-7 +10\n");
        assert_dump(recording, "sched:sleeping", "20 sched:sleeping t9-9 +10\n");
        assert_dump(recording, "sched:blocked", "30 sched:blocked t7-7 +open\n");
        assert_dump(recording, "sched:running",
                    "10 sched:running t9-9 +10 common_cpu=1\n"
                    "20 sched:running t7-7 +10 common_cpu=1\n"
                    "30 sched:running t9-9 +10 common_cpu=1\n"
                    "40 sched:running swapper/1-0 +open common_cpu=1\n");
    }
}

static void test_markers_and_calls(void)
{
    g_autoptr(Dat) dat = dat_new((DatShape){V6});
    g_autoptr(TksRecording) recording = NULL;

    dat_add_marker(dat, (DatPlace){0, 0, 10, 8, 0}, "B|7|draw\n");
    dat_add_call(dat, (DatPlace){0, 0, 100, 8, 0}, DAT_ENTRY, 0xc0001000, 0, 0);
    dat_add_call(dat, (DatPlace){0, 0, 110, 8, 0}, DAT_ENTRY, 0xc0002000, 1, 0);
    dat_add_call(dat, (DatPlace){0, 1, 130, 8, 0}, DAT_EXIT, 0xc0002000, 1, 17);
    dat_add_call(dat, (DatPlace){0, 1, 150, 8, 0}, DAT_EXIT, 0xc0001000, 0, 48);
    dat_add_call(dat, (DatPlace){0, 1, 160, 8, 0}, DAT_ENTRY, 0xd0000000, 0, 0);
    dat_add_marker(dat, (DatPlace){0, 1, 200, 8, 0}, "E\n");
    recording = dat_open(dat);
    assert_dump(recording, "function:*",
                "100 function:outer cached-8 +48\n110 function:inner cached-8 +17\n"
                "160 function:0xd0000000 cached-8 +open\n");
    assert_dump(recording, "draw", "10 marker:draw cached-8 +190\n");
    assert_dump(recording, "print",
                "10 ftrace:print cached-8 outer: B|7|draw\n200 ftrace:print cached-8 outer: E\n");
    g_assert_cmpstr(tks_catalog_lane(recording->catalog, 0)->process, ==, "stale");
}

static void test_lost_events_are_gaps(void)
{
    DatShape shape;

    for (guint i = 0; dat_shape(i, &shape); i++) {
        g_autoptr(Dat) dat = dat_new(shape);
        g_autoptr(TksRecording) recording = NULL;
        const TksGap *gaps;

        dat_add_sample(dat, (DatPlace){0, 0, 10, 8, 0}, 0, "a");
        dat_add_option(dat, 2, "CPU: 0\ndropped events: 5\n", 26);
        dat_lose(dat, (DatPlace){.cpu = 1}, 0);
        dat_add_sample(dat, (DatPlace){0, 1, 20, 8, 0}, 0, "b");
        dat_lose(dat, (DatPlace){.cpu = 1}, 42);
        dat_add_sample(dat, (DatPlace){0, 1, 90, 8, 0}, 0, "c");
        recording = dat_open(dat);
        gaps = &g_array_index(recording->catalog->gaps, TksGap, 0);
        g_assert_cmpuint(recording->catalog->gaps->len, ==, 2);
        g_assert_true(gaps[0].from == 10 && gaps[0].to == 20 && gaps[0].lost == 0);
        g_assert_true(gaps[1].from == 20 && gaps[1].to == 90 && gaps[1].lost == 42);
        g_assert_cmpuint(gaps[1].cpu, ==, 1);
        g_assert_cmpuint(tks_test_note_count(recording, "dropped-events"), ==, 5);
    }
}

static void test_clocks_and_offsets(void)
{
    for (int version = 6; version <= 7; version++) {
        DatShape shape = {version, FALSE, 8, "none", .clock = "x86-tsc"};
        g_autoptr(Dat) cycles = dat_new(shape);
        g_autoptr(Dat) converted = dat_new(shape);
        g_autoptr(TksRecording) recording = NULL;

        dat_add_sample(cycles, (DatPlace){0, 0, 4000, 8, 0}, 0, "a");
        recording = dat_open(cycles);
        g_assert_cmpint(recording->clock.kind, ==, TKS_TICK_CYCLE);
        g_assert_false(tks_clock_is_known(&recording->clock));
        g_assert_cmpuint(tks_test_note_count(recording, "trace-clock"), ==, 1);
        tks_recording_unref(recording);

        dat_add_option(converted, 14, "\3\0\0\0\2\0\0\0\0\0\0\0\0\0\0\0", 16);
        dat_add_option(converted, 1, "0x10", 5);
        dat_add_option(converted, 7, "-5", 3);
        dat_add_sample(converted, (DatPlace){0, 0, 4000, 8, 0}, 0, "a");
        recording = dat_open(converted);
        g_assert_cmpint(recording->clock.kind, ==, TKS_TICK_TIME);
        g_assert_cmpint(recording->catalog->first, ==, 4000 * 3 / 4 + 16000 - 5);
    }
}

static void test_time_that_steps_back_is_sorted(void)
{
    g_autoptr(Dat) dat = dat_new((DatShape){V6});
    g_autoptr(TksRecording) recording = NULL;

    dat_add_sample(dat, (DatPlace){0, 0, 50, 8, 0}, 1, "a");
    dat_add_sample(dat, (DatPlace){0, 0, 40, 8, 0}, 2, "b");
    recording = dat_open(dat);
    assert_dump(recording, NULL,
                "40 test:sample cached-8 b at 2\n50 test:sample cached-8 a at 1\n");
    g_assert_cmpuint(tks_test_note_count(recording, "time-steps-back"), ==, 1);
}

static void test_latency_text(void)
{
    DatShape shape;

    for (guint i = 0; dat_shape(i, &shape); i += 4) {
        g_autoptr(Dat) dat = NULL;
        g_autoptr(TksRecording) recording = NULL;

        shape.latency_text = "# tracer: irqsoff\n"
                             "    bash-2042    3d..1    0us!: lock <-queue\n"
                             "    bash-2042    3d..1  259us : unlock <-queue\n";
        dat = dat_new(shape);
        recording = dat_open(dat);
        assert_dump(recording, NULL,
                    "0 ftrace:function bash-2042 lock <-queue\n"
                    "259000 ftrace:function bash-2042 unlock <-queue\n");
    }
}

static void test_unusable_print_formats_show_the_fields(void)
{
    static const char *const formats[] = {
        "\"%d\", 5 / REC->level",
        "\"%d\", 5 % 0",
        "\"%s\", __print_hex(__get_dynamic_array(label), 2000000000)",
        "\"%s\", __print_hex(__get_dynamic_array(label), REC->common_pid)",
        "\"%d\", REC->level[REC->common_pid]",
        "\"%2000000000d\", REC->level",
        "\"%s\", __print_symbolic(REC->missing, { 0, \"a\" })",
        "\"%d\", (REC->level ? ",
        "\"%s\", __print_flags(REC->level, \"|\", { 1",
    };

    for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(Dat) dat = dat_new((DatShape){V6, .sample_print = formats[i]});
        g_autoptr(TksRecording) recording = NULL;

        dat_add_sample(dat, (DatPlace){0, 0, 10, 999999999, 0}, 0, "fan");
        recording = dat_open(dat);
        assert_dump(recording, NULL, "10 test:sample <...>-999999999 label=fan level=0\n");
    }
}

static char *measure_wake_ups(const char *fixture)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", tks_test_fixture(fixture), "--pair", "wake-up", "--json", NULL);

    return g_strjoin(" ", tks_test_json(run, "pairs.0.count"), tks_test_json(run, "pairs.0.total"),
                     tks_test_json(run, "pairs.0.across_gaps"),
                     tks_test_json(run, "pairs.0.worst.lane"), NULL);
}

/* The report is trace-cmd's of the same recording. */
static void test_real_file_agrees_with_its_report(void)
{
    g_autoptr(TksRecording) binary = tks_test_open(tks_test_fixture("kernel/lost.dat"), NULL);
    g_autoptr(TksRecording) text =
        tks_test_open(tks_test_fixture("kernel/lost.report.txt.gz"), NULL);
    g_autofree char *from_binary = measure_wake_ups("kernel/lost.dat");
    g_autofree char *from_text = measure_wake_ups("kernel/lost.report.txt.gz");
    static const char *const events[] = {"running", "ready", "preempted", "softirq_entry"};

    g_assert_cmpuint(binary->catalog->counts[TKS_LOG_SOURCE], ==, 3597);
    g_assert_cmpuint(binary->catalog->gaps->len, ==, 4);
    g_assert_cmpuint(binary->notes->len, ==, 0);
    g_assert_cmpstr(from_binary, ==, from_text);
    tks_assert_matches(from_binary, "^270 \\d+ 144 rcu_preempt-15$");
    for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
        g_autofree char *expected = tks_test_dump(text, events[i]);

        assert_dump(binary, events[i], expected);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/trace-dat/shapes", test_every_shape_gives_the_records_in_order);
    g_test_add_func("/trace-dat/fields", test_fields_and_flags);
    g_test_add_func("/trace-dat/states", test_states_follow_the_files_own_bits);
    g_test_add_func("/trace-dat/markers-and-calls", test_markers_and_calls);
    g_test_add_func("/trace-dat/lost-events", test_lost_events_are_gaps);
    g_test_add_func("/trace-dat/clocks", test_clocks_and_offsets);
    g_test_add_func("/trace-dat/steps-back", test_time_that_steps_back_is_sorted);
    g_test_add_func("/trace-dat/latency-text", test_latency_text);
    g_test_add_func("/trace-dat/print-formats", test_unusable_print_formats_show_the_fields);
    g_test_add_func("/trace-dat/real-file", test_real_file_agrees_with_its_report);
    return g_test_run();
}
