#include "support/support.h"

#include <sys/wait.h>

#define STEADY "cycles,event\n0,a\n1000,b\n2000,a\n3125,b\n"

static void assert_check(const char *csv, const char *budget, int status, const char *pattern)
{
    const char *baseline = tks_test_write("base.csv", "cycles,event\n0,a\n1000,b\n", -1);
    g_autoptr(TksTestRun) run = tks_test_cli("check", tks_test_write("run.csv", csv, -1), "--start",
                                             "a", "--end", "b", "--clock", "25MHz", "--restarts",
                                             "--budget", budget, "--baseline", baseline, NULL);

    tks_assert_matches(status == 2 ? run->err : run->out, pattern);
    g_assert_cmpint(run->status, ==, status);
}

static void test_limits(void)
{
    static const char *const holding[] = {
        "max <= 1125",
        "max<=45us",
        "MAX ≤ 45 µs",
        "max == 0.045ms",
        "max\xc2\xa0< 1126 cycles",
        "min >= 1e3; count > 1;",
        "p95 <= 1125",
        "median == 1000",
        "p99.9 <= 45us",
        "mean <= baseline + 6.25%",
        "max <= Baseline + 5us",
        "min >= baseline - 0%",
        "rate_hz >= 23kHz",
        "unmatched_starts == 0",
    };
    static const char *const failing[] = {
        "max <= 1124",     "max < 45us",       "max <= 44.99us",
        "count >= 3",      "p50.1 <= 1000",    "mean <= baseline + 6.2 %",
        "max <= baseline", "rate_hz > 24 kHz", "stddev <= baseline",
    };

    for (guint i = 0; i < G_N_ELEMENTS(holding); i++)
        assert_check(STEADY, holding[i], 0, "Every budget holds");
    for (guint i = 0; i < G_N_ELEMENTS(failing); i++)
        assert_check(STEADY, failing[i], 1, "FAILS");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"maks <= 5", "Nearest: max"},    {"max = 5", "Put <="},
        {"max <= 1,200", "comma"},        {"max <= 5, p99 <= 4", "semicolons"},
        {"max <= 5%", "of the baseline"}, {"count <= 5us", "no unit"},
        {"misses <= 0", "deadline"},      {"max <= soon", "a number"},
        {"45us", "Start with"},           {"max <= 4 parsecs", "cycles, ticks"},
        {"p0 <= 4", "percentile"},        {";", "No pair has a budget"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_check(STEADY, cases[i][0], 2, cases[i][1]);
}

static void test_nothing_measured(void)
{
    const char *reset = "cycles,event\n0,a\n10,b\n20,a\n5,b\n6,a\n9,b\n";

    assert_check("cycles,event\n0,a\n900,c\n", "max <= 100", 1, "no-intervals");
    assert_check("cycles,event\n0,b\n900,a\n", "unmatched_starts <= 5", 1, "no-intervals");
    assert_check("cycles,event\n0,a\n0,b\n", "max <= 100", 1, "zero-length");
    assert_check("cycles,event\n0,a\n50,b\n200,a\n301,c\n", "max <= 100", 1, "still-open");
    assert_check("cycles,event\n0,a\n50,b\n200,a\n300,c\n", "max <= 100", 0, "1 unmatched start");
    assert_check(reset, "max <= 100", 1, "across-gaps");
    assert_check(reset, "max <= 100; across_gaps <= 1", 0, "holds");
}

static void test_stopped_period(void)
{
    const char *path = tks_test_write(
        "stopped.csv", "cycles,event,lane\n0,a,x\n10,a,x\n20,a,x\n50,a,y\n60,a,y\n71,b,y\n", -1);
    g_autoptr(TksTestRun) stopped =
        tks_test_cli("check", path, "--period=a", "--budget=max <= 50", NULL);
    g_autoptr(TksTestRun) in_time = tks_test_cli("check", path, "--period=a",
                                                 "--budget=max <= 51; unmatched_starts == 0", NULL);
    g_autoptr(TksTestRun) other_lane =
        tks_test_cli("check", path, "--period=a", "--lane=y", "--budget=max <= 50", NULL);

    g_assert_cmpint(stopped->status, ==, 1);
    tks_assert_matches(stopped->out, "start at 20 was still open");
    g_assert_cmpint(in_time->status, ==, 0);
    g_assert_cmpint(other_lane->status, ==, 0);
}

static void test_setup_and_junit(void)
{
    const char *recording = tks_test_write("run.csv", STEADY, -1);
    const char *junit = tks_test_path("out.xml");
    const char *setup = tks_test_write(
        "budgets.ini",
        "[pair <a> & \"b\"]\nstart = a\nend = b\nbudget = max <= 2000; max <= 5\n"
        "[pair unbudgeted]\nstart = x\nend = y\n[pair absent]\npair = wake-up\nbudget = max <= 5\n",
        -1);
    g_autoptr(TksTestRun) run =
        tks_test_cli("check", recording, "--setup", setup, "--junit", junit, "--json", NULL);
    g_autoptr(TksTestRun) no_baseline =
        tks_test_cli("check", recording, "--period", "a", "--budget", "max <= baseline", NULL);
    g_autoptr(TksTestRun) onto_input =
        tks_test_cli("check", recording, "--setup", setup, "--junit", recording, NULL);
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    g_autofree char *xml = NULL;

    g_assert_cmpint(run->status, ==, 1);
    g_assert_cmpstr(tks_test_json(run, "pairs.#"), ==, "2");
    g_assert_cmpstr(tks_test_json(run, "pairs.0.checks.1.value"), ==, "1125");
    g_assert_true(g_file_get_contents(junit, &xml, NULL, NULL));
    g_assert_true(g_markup_parse_context_parse(parser, xml, -1, NULL));
    tks_assert_matches(xml, "tests=\"3\" failures=\"2\".*&lt;a&gt; &amp; &quot;b&quot;");
    g_assert_cmpint(no_baseline->status, ==, 2);
    tks_assert_matches(no_baseline->err, "--baseline");
    g_assert_cmpint(onto_input->status, ==, 2);
}

/* Runs the manual's shell blocks in an empty folder, on a recording and on a slower copy. */
static void test_recipe(void)
{
    g_autofree char *manual = NULL;
    g_autofree char *programs = g_path_get_dirname(g_getenv("TKS_TEST_CLI"));
    g_autofree char *search = g_strconcat(programs, ":", g_getenv("PATH"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", search, TRUE);
    g_autofree char *folder = g_path_get_dirname(tks_test_path("run.csv"));
    g_auto(GStrv) blocks = NULL;

    g_assert_true(
        g_file_get_contents(tks_test_fixture("../../docs/budgets.md"), &manual, NULL, NULL));
    blocks = g_regex_split_simple("^```\\w*\n", strstr(manual, "## In CI"), G_REGEX_MULTILINE, 0);
    tks_test_write("tickscope.ini", blocks[1], -1);
    for (guint slower = 0; slower < 2; slower++) {
        g_autoptr(GString) csv = g_string_new("cycles,event\n");
        g_autofree char *summary = NULL;
        int status;

        for (guint i = 0; i < 200; i++)
            g_string_append_printf(csv, "%u,step_start\n%u,step_end\n", i * 5000,
                                   i * 5000 + 1000 + i % 7 + 100 * slower);
        if (!slower)
            tks_test_write("baseline.csv", csv->str, -1);
        tks_test_write("run.csv", csv->str, -1);
        g_assert_true(
            g_spawn_sync(folder, (char **)(const char *[]){"/bin/sh", "-c", blocks[3], NULL},
                         environment, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                         NULL, NULL, NULL, &status, NULL));
        g_assert_cmpint(WEXITSTATUS(status), ==, slower);
        g_assert_true(g_file_get_contents(tks_test_path("latency.md"), &summary, NULL, NULL));
        tks_assert_matches(summary, slower ? "slower" : "\\| same");
        g_assert_true(g_file_test(tks_test_path("latency.xml"), G_FILE_TEST_EXISTS));
        g_assert_true(g_file_test(tks_test_path("latency.pdf"), G_FILE_TEST_EXISTS));
    }
}

/* `option` and `value` are nullable. */
static void assert_lost(const char *name, const char *text, const char *budget, const char *lost,
                        int status, const char *option, const char *value)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("check", tks_test_write(name, text, -1), "--start", "*a", "--end", "*b",
                     "--json", "--budget", budget, option, value, NULL);

    g_assert_cmpstr(tks_test_json(run, "pairs.0.lost"), ==, lost);
    g_assert_cmpint(run->status, ==, status);
}

#define STAMP(second) "[00:00:0" #second ".000,000] <inf> m: "

static void test_lost_records(void)
{
    static const char between[] =
        STAMP(1) "a\n" STAMP(2) "b\n--- 9 messages dropped ---\n" STAMP(5) "a\n" STAMP(6) "b\n";
    static const char outside[] =
        "--- 9 messages dropped ---\n" STAMP(1) "a\n" STAMP(2) "b\n--- 7 messages dropped ---\n";

    assert_lost("1.log", between, "max <= 2s", "9", 1, NULL, NULL);
    assert_lost("1.log", between, "max <= 2s; lost <= 8", "9", 1, NULL, NULL);
    assert_lost("1.log", between, "max <= 2s; lost <= 9", "9", 0, NULL, NULL);
    assert_lost("1.log", between, "max <= 2s; across_gaps == 0", "9", 0, NULL, NULL);
    assert_lost("1.log", between, "max <= 2s", "0", 0, "--from", "5s");
    assert_lost("2.log", outside, "max <= 2s", "0", 0, NULL, NULL);
    assert_lost("reset.csv", "cycles,event\n5,a\n6,b\n9,c\n1,c\n2,a\n3,b\n", "max <= 2", "0", 0,
                "--restarts", NULL);
}

static void test_damaged_records(void)
{
    assert_lost("1.csv", "time,event\n1,a\n2,b\n3?,a\n9%,b\n11,a\n12,b\n", "max <= 2", "2", 1, NULL,
                NULL);
    assert_lost("2.csv", "time,event\n0?,b\n1,a\n2,b\n3,a\n4,b\n5?,a", "max <= 2", "0", 0, NULL,
                NULL);
    assert_lost("3.csv", "time,event\n0?,b\n1,a\n2,b\n2?,c\n3,a\n4,b\n", "max <= 2", "1", 1, NULL,
                NULL);
    assert_lost("4.csv", "time,event\n1,a\n2,b\nBooting up\n\ntime,event\n3,a\n4,b\n", "max <= 2",
                "0", 0, NULL, NULL);
    assert_lost("1.log", STAMP(1) "a\nnoise\n" STAMP(2) "b\n", "max <= 2s", "0", 0, NULL, NULL);
}

/* Each layout has the second and then the event. Two sound intervals surround `middle`. */
static void assert_garbled(const char *layout, const char *first, const char *middle,
                           const char *last, const char *lost)
{
    static guint n_files;
    g_autofree char *name = g_strdup_printf("%u.txt", n_files++);
    g_autoptr(GString) text = g_string_new(first);

    for (int second = 1; second <= 4; second++) {
        g_autoptr(GString) line = g_string_new(layout);

        g_string_replace(line, "@S", (char[]){(char)('0' + second), '\0'}, 1);
        g_string_replace(line, "@E", second % 2 ? "a" : "b", 1);
        g_string_append_printf(text, "%s%s\n", second == 3 ? middle : "", line->str);
    }
    g_string_append(text, last);
    assert_lost(name, text->str, "max <= 2s", lost, !g_str_equal(lost, "0"), NULL, NULL);
}

static void test_garbled_lines(void)
{
    static const char *const cases[][3] = {
        /* A layout; three lines that lost their start, their middle and their end; other lines. */
        {"[00:00:0@S.000,000] <inf> m: @E",
         "500,000] <inf> m: a\n[00:00:\3632.600,000] <inf> m: b\n[00:00:02.7\n",
         "uart:~$ kernel uptime\n2500\n00000010: 01 02\nm: a\n"},
        {"I (@S000) m: @E", "500) m: a\nI (2?00) m: b\nI (270\n", "I am up\nentry 0x40080694\n"},
        {"[    @S.000000] @E", "500000] a\n[    2.6x0000] b\n[    2.7000\n",
         "[1] 4242\n[  OK  ] Started\n"},
        {"2024-03-17T16:13:0@S+0000 host m[12]: @E",
         "3:02+0000 host m[12]: a\n2024-03-13:02+0000 host m[12]: b\n2024-03-17T1\n",
         "2024-03-17T16:13:02+0000 host -- MARK --\n    2024-03-17 is the day\n"},
        {"  app-12 [000] ..... @S.000000: @E: x=1",
         "00] ..... 2.500000: a: x=1\n  app-12 [0?0] ..... 2.600000: b: x=1\n  app-12 [000] ..\n",
         "00000010: 01 02\nlogin:\n"},
        {"app 12 [000] @S.000000: probe:@E: (4011d6)",
         ".500000: probe:a: (4011d6)\napp 12 [000] 2.6?0000: probe:b: (4011d6)\napp 12 [000] 2.\n",
         "Warning: 12 out of order\n"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_garbled(cases[i][0], "", cases[i][1], "", "3");
        assert_garbled(cases[i][0], "", cases[i][2], "", "0");
        assert_garbled(cases[i][0], "", "", cases[i][1], "0");
    }
    /* A loss makes the reader sort the lines before it adds any. */
    assert_garbled(cases[4][0], "CPU:0 [LOST 5 EVENTS]\n", cases[4][1], cases[4][1], "3");
    assert_garbled(cases[4][0], "CPU:0 [LOST 5 EVENTS]\n", "  app-12 [000] ..... 2500000: a: x=1\n",
                   "", "1");
}

static void test_damaged_json(void)
{
#define SPAN(more) "{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"tid\":1," more "}"
#define SOUND SPAN("\"ts\":0,\"dur\":1") "," SPAN("\"ts\":9,\"dur\":1")
    static const char *const cases[][2] = {
        {"[" SOUND "," SPAN("\"ts\":5,\"dur\":700,\"args\":{\"a\":\"x\"y\"z\"}") "," SOUND "]",
         "false"},
        {"[" SOUND "," SPAN("\"ts\":\"soon\",\"dur\":700") "]", "false"},
        {"[" SOUND ",{\"ph\":\"X\",\"na", "true"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("%u.json", i);
        g_autoptr(TksTestRun) run = tks_test_cli("check", tks_test_write(name, cases[i][0], -1),
                                                 "--budget", "max <= 100us", "--json", NULL);

        g_assert_cmpstr(tks_test_json(run, "holds"), ==, cases[i][1]);
    }
}

/* One CPU's buffer was overwritten, which shortens what the verdict covers. */
static void test_covered_time(void)
{
    const char *junit = tks_test_path("out.xml");
    const char *trace = tks_test_write("trace.txt",
                                       "# tracer: nop\n"
                                       " x-1 [000] ..... 1.000000: tick: n=1\n"
                                       "CPU:1 [LOST 50 EVENTS]\n"
                                       " y-2 [001] ..... 3.000000: tick: n=1\n"
                                       " y-2 [001] ..... 4.000000: a: n=1\n"
                                       " y-2 [001] ..... 5.000000: b: n=1\n",
                                       -1);
    g_autoptr(TksTestRun) run = tks_test_cli("check", trace, "--start", "a", "--end", "b",
                                             "--budget", "max <= 1s", "--junit", junit, NULL);
    g_autofree char *xml = NULL;

    tks_assert_matches(run->out, "from 3.0+ s to 5.0+ s.*Every budget holds");
    g_assert_true(g_file_get_contents(junit, &xml, NULL, NULL));
    tks_assert_matches(xml, "from 3.0+ s to 5.0+ s");
}

static void test_many_pairs(void)
{
    g_autoptr(GString) pairs = g_string_new("time,event\n");
    g_autoptr(GString) spans = g_string_new("time,event,duration\n");
    const char *junit = tks_test_path("out.xml");
    g_autofree char *xml = NULL;

    for (int i = 0; i < 150; i++)
        g_string_append_printf(pairs, "%d,f%d_start\n%d,f%d_end\n", 1000 * i, i,
                               1000 * i + (i == 149 ? 500 : 5), i);
    for (int i = 0; i < 8 * 20; i++)
        g_string_append_printf(spans, "%d,heavy%d,50\n", 1000 * i, i % 8);
    g_string_append(spans, "900000,light,500\n");
    {
        const char *path = tks_test_write("spans.csv", spans->str, -1);
        g_autoptr(TksTestRun) all = tks_test_cli(
            "check", tks_test_write("pairs.csv", pairs->str, -1), "--budget", "max <= 100", NULL);
        g_autoptr(TksTestRun) heaviest =
            tks_test_cli("check", path, "--budget", "max <= 100", "--junit", junit, NULL);
        g_autoptr(TksTestRun) named =
            tks_test_cli("check", path, "--budget", "max <= 100", "--pair", "light", NULL);
        g_autoptr(TksTestRun) compared = tks_test_cli("compare", path, path, "--json", NULL);

        tks_assert_matches(all->out, "1 of 150 pairs fails");
        tks_assert_matches(heaviest->out,
                           "not tested: light.*holds for the pairs that were tested");
        g_assert_cmpint(heaviest->status, ==, 0);
        g_assert_cmpint(named->status, ==, 1);
        g_assert_cmpstr(tks_test_json(compared, "pairs.8.name"), ==, "light");
    }
    g_assert_true(g_file_get_contents(junit, &xml, NULL, NULL));
    tks_assert_matches(xml, "<skipped message=\"[^\"]*light");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/budgets/limits", test_limits);
    g_test_add_func("/budgets/refusals", test_refusals);
    g_test_add_func("/budgets/nothing-measured", test_nothing_measured);
    g_test_add_func("/budgets/setup-and-junit", test_setup_and_junit);
    g_test_add_func("/budgets/recipe", test_recipe);
    g_test_add_func("/budgets/stopped-period", test_stopped_period);
    g_test_add_func("/budgets/lost-records", test_lost_records);
    g_test_add_func("/budgets/damaged-records", test_damaged_records);
    g_test_add_func("/budgets/garbled-lines", test_garbled_lines);
    g_test_add_func("/budgets/damaged-json", test_damaged_json);
    g_test_add_func("/budgets/covered-time", test_covered_time);
    g_test_add_func("/budgets/many-pairs", test_many_pairs);
    return g_test_run();
}
