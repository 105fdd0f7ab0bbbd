#include "store/read/cursor.h"
#include "support/generated.h"

static char *times_of(const TksRecording *recording)
{
    g_autoptr(TksCursor) cursor =
        tks_cursor_new(recording->profile, &(TksScan){.range = TKS_RANGE_ALL}, NULL);
    GString *times = g_string_new(NULL);

    for (const TksRecord *record; (record = tks_cursor_next(cursor));)
        g_string_append_printf(times, "%s%" G_GINT64_FORMAT, times->len ? " " : "", record->time);
    return g_string_free(times, FALSE);
}

static char *table_of(const char *heading, const char *raw_times)
{
    g_auto(GStrv) times = g_strsplit(raw_times, " ", -1);
    g_autofree char *rows = g_strjoinv(",1\n", times);

    return g_strconcat(heading, "\n", rows, ",1\n", NULL);
}

static void test_rules(void)
{
    static const struct {
        const char *heading;
        const char *setup;
        const char *raw;
        const char *expected;
        const char *note;
    } cases[] = {
        {"cycles,event", NULL, "0xffffff00 0x30", "4294967040 4294967344", "wrapped"},
        {"cycles,event", NULL, "0xffffff00 0x30 0x100000000", "48 4294967040 4294967296", "sorted"},
        {"cycles,event", NULL, "0xffffff00 0x30 0x90000000 5", "5 48 2415919104 4294967040",
         "sorted"},
        {"time_ns,event", NULL, "0xffffff00 0x30", "48 4294967040", "sorted"},
        {"cycles,event", NULL, "100 600 150 180", "100 150 180 600", "sorted"},
        {"cycles,event", "restarts = yes", "100 600 150 180", "100 600 1100 1130", "restart"},
        {"cycles,event", "counter-bits = 32", "1000 1210 1204 2000", "1000 1204 1210 2000",
         "step-back"},
        {"cycles,event", "counter-bits = 8", "250 4 254 10", "250 254 260 266", "step-back"},
        {"cycles,event", "counter-bits = 8", "0 200", "0 200", "long-step"},
        {"cycles,event", "counter-bits = 32", "2147483647 -2147483647", "2147483647 2147483649",
         NULL},
        {"cycles,event", "counter-bits = 8\nrestarts = yes", "250 4 100 20", "250 260 356 452",
         "restart"},
        {"time_us,event", "counter-bits = 16", "65535 1", "65535000 65537000", "wrapped"},
        {"ticks,event", "counter-modulus = 48000\ncounter-down = yes", "300 47900", "0 400",
         "wrapped"},
        {"ticks,event", "counter-down = yes", "5 0xfffffe", "0 7", "counter"},
        {"ticks,event", "counter-down = yes", "5 0xfffffffe", "0 7", "counter"},
        {"count,tag", NULL, "900 500 20 0xfffff0", "0 400 880 916", "counter"},
        {"count,tag", "counter-bits = 10", "900 500 20 1000", "0 400 880 924", "counter"},
        {"count,tag", NULL, "0xb0000000 0xe0000000 0x50000000", "2952790016 3758096384 5637144576",
         "wrapped"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *table = table_of(cases[i].heading, cases[i].raw);
        g_autoptr(TksRecording) recording = tks_test_open_text(table, cases[i].setup);
        g_autofree char *times = times_of(recording);

        g_assert_cmpstr(times, ==, cases[i].expected);
        g_assert_true(!cases[i].note || tks_test_note_count(recording, cases[i].note) > 0);
        g_assert_cmpuint(recording->catalog->gaps->len, ==,
                         tks_test_note_count(recording, "restart"));
    }
}

static void test_refusals(void)
{
    const char *path = tks_test_write("table.csv", "cycles,event\n1,a\n256,a\n", -1);

    tks_test_assert_refused(path, "counter-bits = 8", "line 3: .*256 values.*--counter-bits");
    tks_test_assert_refused(path, "counter-bits = 65", "from 2 to 64");
    tks_test_assert_refused(path, "counter-bits = 9\ncounter-modulus = 300", "not both");
}

static void test_unwraps_any_counter(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 60; round++) {
        gint64 modulus = 16 + (gint64)tks_test_random_bits(rand, round % 50);
        gboolean down = g_rand_boolean(rand);
        gint64 first = (gint64)(tks_test_random_bits(rand, 60) % (guint64)modulus);
        g_autofree char *setup = g_strdup_printf(
            "counter-modulus = %" G_GINT64_FORMAT "\ncounter-down = %d", modulus, down);
        g_autoptr(GString) table = g_string_new("cycles,event\n");
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(TksRecording) recording = NULL;
        g_autofree char *times = NULL;

        for (gint64 i = 0, passed = 0; i < 200; i++) {
            g_string_append_printf(table, "%" G_GINT64_FORMAT ",a\n",
                                   ((down ? first - passed : first + passed) % modulus + modulus) %
                                       modulus);
            g_string_append_printf(expected, "%s%" G_GINT64_FORMAT, i ? " " : "",
                                   down ? passed : first + passed);
            passed += (gint64)(tks_test_random_bits(rand, 60) % (guint64)(modulus / 16 * 15));
        }
        recording = tks_test_open_text(table->str, setup);
        times = times_of(recording);
        g_assert_cmpstr(times, ==, expected->str);
    }
}

static void test_restart_hides_no_interval(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "cycles,event\n100,a\n600,b\n700,a\n20,b\n150,a\n180,b\n", "restarts = yes");
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = a\nend = b");

    g_assert_cmpuint((guint64)latency->statistics.all.total, ==, 530);
    g_assert_cmpuint(latency->statistics.tally.outcomes[TKS_OUTCOME_ACROSS_GAP], ==, 1);
}

static void test_options_that_do_not_apply(void)
{
    static const char *const texts[] = {
        "[{\"ph\":\"i\",\"ts\":1},{\"ph\":\"i\",\"ts\":2}]",
        "a-1 [000] 1.000000: x: y\na-1 [000] 2.000000: x: y\n",
        "$timescale 1ns $end $var wire 1 ! a $end $enddefinitions $end\n#0 0!\n#5 1!\n#900 0!\n",
        "name,duration\na,300\na,400\na,5\n",
    };
    static const char *const setups[] = {"counter-down = yes", "counter-bits = 8",
                                         "counter-modulus = 100", "restarts = yes"};

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(TksRecording) plain = tks_test_open_text(texts[i], NULL);
        g_autofree char *expected = times_of(plain);

        for (guint k = 0; k < G_N_ELEMENTS(setups); k++) {
            g_autoptr(TksRecording) recording = tks_test_open_text(texts[i], setups[k]);
            g_autofree char *times = times_of(recording);

            g_assert_cmpstr(times, ==, expected);
            g_assert_cmpuint(tks_test_note_count(recording, "unused-option"), ==, 1);
            g_assert_cmpuint(recording->notes->len, ==, plain->notes->len + 1);
        }
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/timebase/rules", test_rules);
    g_test_add_func("/timebase/refusals", test_refusals);
    g_test_add_func("/timebase/unwraps-any-counter", test_unwraps_any_counter);
    g_test_add_func("/timebase/restart-hides-no-interval", test_restart_hides_no_interval);
    g_test_add_func("/timebase/options-that-do-not-apply", test_options_that_do_not_apply);
    return g_test_run();
}
