#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

static void test_latency_json(void)
{
    g_autoptr(TksTestRun) run = tks_test_cli(
        "latency", tks_test_fixture("tfm/retry.bin"), "--period", "2:16", "--nominal", "880us",
        "--deadline", "46000", "--clock", "25MHz", "--percentile", "99.99", "--json", NULL);
    static const char *const expected[][2] = {
        {"clock_hz", "25000000"},         {"pairs.0.count", "286"},
        {"pairs.0.p99_99", "46956"},      {"pairs.0.drift", "85359"},
        {"pairs.0.jitter_min", "-20893"}, {"pairs.0.worst.lane", "secure"},
        {"pairs.0.lanes.0.max", "46956"}, {"pairs.0.unmatched_starts", "0"},
    };

    g_assert_cmpint(run->status, ==, 0);
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpstr(tks_test_json(run, expected[i][0]), ==, expected[i][1]);
    tks_assert_matches(run->err, "^note: The last of the 2,048 slots");
}

static void test_missing_is_never_zero(void)
{
    const char *path = tks_test_write("run.csv", "time,event\n1,b\n2,a\n", -1);
    g_autoptr(TksTestRun) json =
        tks_test_cli("latency", path, "--start", "a", "--end", "b", "--json", NULL);
    g_autoptr(TksTestRun) table = tks_test_cli("latency", path, "--start", "a", "--end", "b", NULL);

    g_assert_cmpstr(tks_test_json(json, "pairs.0.count"), ==, "0");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.mean"), ==, "null");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.worst"), ==, "null");
    tks_assert_matches(table->out, "a -> b +0( +–){6}\n");
}

static void test_latency_table(void)
{
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", tks_test_fixture("csv/psa.csv"), "--pair", "call", "--pair=close",
                     "--relative", "--lane", "secure", "--overhead", "17", NULL);

    g_assert_true(g_str_has_prefix(
        run->out, "Pair (cycles)  Count  Min   Mean  p50  p90    p99    Max  Relative\n"
                  "close             20  740  815.1  812  875    880    880     1.00×\n"
                  "call              20  894  945.5  947  985  1,009  1,009     1.17×\n"));
    tks_assert_matches(run->out,
                       "call_start → call_end, in lane secure · 17 cycles of overhead removed");
}

static void test_stages(void)
{
    const char *path =
        tks_test_write("run.csv", "time,event,id\n0,rx,1\n1,rx,2\n3,decode,1\n4,tx,1\n", -1);
    g_autoptr(TksTestRun) run =
        tks_test_cli("latency", path, "--chain", "rx,decode,tx", "--key", "id", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "pairs.1.share"), ==, "0.75");
    g_assert_cmpstr(tks_test_json(run, "pairs.1.unmatched_starts"), ==, "1");
}

static void test_info_records_and_bins(void)
{
    const char *path = tks_test_fixture("tfm/psa.bin");
    g_autoptr(TksTestRun) info = tks_test_cli("info", path, "--json", NULL);
    g_autoptr(TksTestRun) records = tks_test_cli("records", path, "--event", "0:3", "--from",
                                                 "16834", "--limit", "2", "--json", NULL);
    g_autoptr(TksTestRun) bins =
        tks_test_cli("bins", path, "--count", "2", "--from", "-5", "--to", "14212", NULL);

    g_assert_cmpstr(tks_test_json(info, "records"), ==, "320");
    g_assert_cmpstr(tks_test_json(info, "lanes.#"), ==, "2");
    g_assert_cmpstr(tks_test_json(info, "clock_hz"), ==, "null");
    g_assert_cmpstr(tks_test_json(records, "records.#"), ==, "2");
    g_assert_cmpstr(tks_test_json(records, "records.0.name"), ==, "3");
    g_assert_cmpstr(bins->out, ==,
                    "From (cycles)  To (cycles)  Records\n"
                    "        below           -5        0\n"
                    "           -5        7,103        0\n"
                    "        7,103       14,212        1\n"
                    "       14,212        above      319\n");
}

static void test_import(void)
{
    const char *input = tks_test_write("run.csv", "cycles,event\n1,a\n", -1);
    const char *output = tks_test_path("run.tks");
    g_autoptr(TksTestRun) first =
        tks_test_cli("import", input, "-o", output, "--clock", "1kHz", NULL);
    g_autoptr(TksTestRun) again = tks_test_cli("import", input, "-o", output, NULL);
    g_autoptr(TksTestRun) failed =
        tks_test_cli("import", input, "-o", output, "--force", "--overhead", "x=1", NULL);
    g_autoptr(TksTestRun) onto_itself = tks_test_cli("import", input, "-o", input, "--force", NULL);
    g_autoptr(TksTestRun) info = tks_test_cli("info", output, "--json", NULL);

    g_assert_cmpint(first->status, ==, 0);
    g_assert_cmpint(again->status, ==, 2);
    tks_assert_matches(again->err, "--force");
    g_assert_cmpint(failed->status, ==, 2);
    tks_assert_matches(onto_itself->err, "never changed");
    g_assert_cmpstr(tks_test_json(info, "clock_hz"), ==, "1000");
}

static char *run_script(const char *script, const char *argument)
{
    const char *words[] = {
        "sh", "-c", script, "sh", g_getenv("TKS_TEST_CLI"), argument, g_get_user_cache_dir(), NULL};
    char *out = NULL;

    g_assert_true(g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                               NULL, NULL, NULL));
    return out;
}

static void test_standard_input(void)
{
    g_autofree char *out = run_script("gzip < \"$2\" | XDG_CACHE_HOME=$3 \"$1\" info - 2>&1",
                                      tks_test_fixture("tfm/retry-systick.bin"));

    tks_assert_matches(out, "counting down.*Records +2,048");
}

/* A limit on the size of files fails writes as a full disk does. */
static void test_full_disk_leaves_the_old_profile(void)
{
    g_autofree char *out = run_script("cd \"$2\"; export XDG_CACHE_HOME=$3; echo old > run.tks;"
                                      "awk 'BEGIN { print \"time,event\"; for (i = 0; i < 400000; "
                                      "i++) printf \"%d,a\\n\", t += rand() * 5000 }' > run.csv;"
                                      "(ulimit -f 400; \"$1\" import run.csv -o run.tks --force "
                                      "2>&1; echo \"status $?\"); cat run.tks; ls -A",
                                      tks_test_path("."));

    tks_assert_matches(out, "^tickscope-cli: run.csv: Cannot write the profile[^\n]*\nstatus "
                            "2\nold\nrun.csv\nrun.tks\n$");
}

static void test_names_stay_text(void)
{
    const char *path = tks_test_write("run.csv", "time,event,note\n1,\"\033[2J<b>\"\"\",\a\n", -1);
    g_autoptr(TksTestRun) table = tks_test_cli("records", path, NULL);
    g_autoptr(TksTestRun) json = tks_test_cli("records", path, "--json", NULL);
    g_autoptr(TksTestRun) refusal = tks_test_cli("records", path, "--event", "x", NULL);

    g_assert_null(strpbrk(table->out, "\033\a"));
    g_assert_null(strpbrk(refusal->err, "\033\a"));
    g_assert_cmpstr(tks_test_json(json, "records.0.name"), ==, "\033[2J<b>\"");
}

static void test_usage(void)
{
    const char *path = tks_test_fixture("tfm/psa.bin");
    const char *const cases[][7] = {
        {"Nearest: latency", "latancy"},
        {"Usage: tickscope-cli info FILE", "info"},
        {"--nonsense.*info --help", "info", path, "--nonsense"},
        {"--count", "bins", path},
        {"from 1 to", "bins", path, "--count", "0"},
        {"twice", "bins", path, "--count", "1", "--count", "2"},
        {"--clock", "latency", path, "--from", "1ms"},
        {"later than", "latency", path, "--from", "2", "--to", "1"},
        {"“0:33”. Nearest: 0:3", "latency", path, "--start", "0:2", "--end", "0:33"},
        {"“secrue”. Nearest: secure", "latency", path, "--lane", "secrue"},
    };
    g_autoptr(TksTestRun) help = tks_test_cli("latency", "--help", NULL);

    g_assert_cmpint(help->status, ==, 0);
    tks_assert_matches(help->out, "--start EVENT.*--from T.*--clock RATE.*--json");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *const *words = cases[i];
        g_autoptr(TksTestRun) run =
            tks_test_cli(words[1], words[2], words[3], words[4], words[5], words[6], NULL);

        g_assert_cmpint(run->status, ==, 2);
        g_assert_cmpstr(run->out, ==, "");
        tks_assert_matches(run->err, words[0]);
    }
}

static void assert_kept(const char *path, const char *text, const char *pattern, TksTestRun *taken)
{
    g_autoptr(TksTestRun) run = taken;
    g_autofree char *contents = NULL;

    g_assert_cmpint(run->status, ==, 2);
    tks_assert_matches(run->err, pattern);
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_cmpstr(contents, ==, text);
}

static void test_outputs_spare_inputs(void)
{
    static const char names[] = "#define A 1\n";
    static const char ini[] = "[import]\nnames = names.h\n";
    const char *input = tks_test_write("run.csv", "time,event\n1,x_start\n2,x_end\n", -1);
    const char *header = tks_test_write("names.h", names, -1);
    const char *locked = tks_test_write("locked.csv", "old", -1);
    const char *link = tks_test_path("link.csv");
    const char *metadata = tks_test_write("metadata", "/* CTF 1.8 */\n", -1);
    const char *setup;

    g_assert_cmpint(symlink(header, link), ==, 0);
    g_assert_cmpint(chmod(locked, 0444), ==, 0);
    assert_kept(
        header, names, "is an input",
        tks_test_cli("export", input, "--names", header, "--as", "csv", "-o", header, NULL));
    assert_kept(header, names, "is an input",
                tks_test_cli("report", input, "--elf", header, "-o", link, NULL));
    assert_kept(header, names, "is an input",
                tks_test_cli("import", metadata, "--force", "-o", header, NULL));
    assert_kept(locked, "old", "write-protected",
                tks_test_cli("export", input, "-o", locked, NULL));
    setup = tks_test_write("tickscope.ini", ini, -1);
    assert_kept(header, names, "is an input",
                tks_test_cli("import", input, "--force", "-o", header, NULL));
    assert_kept(setup, ini, "is an input",
                tks_test_cli("check", input, "--budget", "max < 5", "--junit", setup, NULL));
}

static void test_standard_output(void)
{
    const char *input = tks_test_write("run.csv", "time,event\n1,a\n2,b\n", -1);
    g_autoptr(TksTestRun) run = tks_test_cli("export", input, "--as", "csv", "-o", "-", NULL);
    g_autoptr(TksTestRun) both =
        tks_test_cli("export", input, "--as", "csv", "-o", "-", "--json", NULL);

    tks_assert_matches(run->out, "^ticks[^\n]*\n1,[^\n]*\n2,[^\n]*\n$");
    tks_assert_matches(run->err, "Wrote 2 records");
    g_assert_false(g_file_test("-", G_FILE_TEST_EXISTS));
    g_assert_cmpint(both->status, ==, 2);
}

static void test_units_of_the_table(void)
{
    const char *input = tks_test_write(
        "run.csv", "time_ns,event,duration_ns\n0,quick,1500\n9,slow,43458523000\n", -1);
    g_autoptr(TksTestRun) both = tks_test_cli("latency", input, NULL);
    g_autoptr(TksTestRun) one = tks_test_cli("latency", input, "--span", "quick", NULL);

    tks_assert_matches(both->out, "^Pair +Count.*slow +1 +43.46 s .*quick +1 +1.500 µs ");
    tks_assert_matches(one->out, "^Pair \\(µs\\).*quick +1 +1.50 ");
}

static void test_tasks_by_name(void)
{
    const char *log = tks_test_fixture("recorder/version-1.log");
    g_autoptr(TksTestRun) table =
        tks_test_cli("records", log, "--where", "task == sensor", "--event", "sched:switch", NULL);
    g_autoptr(TksTestRun) json = tks_test_cli("records", log, "--where", "task != idle", "--event",
                                              "sched:switch", "--json", NULL);

    tks_assert_matches(table->out, "^[^\n]*\n([^\n]*task=sensor\n){2}$");
    g_assert_cmpstr(tks_test_json(json, "records.#"), ==, "2");
    g_assert_cmpstr(tks_test_json(json, "records.0.fields.task"), ==, "1");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/commands/latency-json", test_latency_json);
    g_test_add_func("/commands/missing-is-never-zero", test_missing_is_never_zero);
    g_test_add_func("/commands/latency-table", test_latency_table);
    g_test_add_func("/commands/info-records-and-bins", test_info_records_and_bins);
    g_test_add_func("/commands/stages", test_stages);
    g_test_add_func("/commands/import", test_import);
    g_test_add_func("/commands/standard-input", test_standard_input);
    g_test_add_func("/commands/full-disk-leaves-the-old-profile",
                    test_full_disk_leaves_the_old_profile);
    g_test_add_func("/commands/names-stay-text", test_names_stay_text);
    g_test_add_func("/commands/usage", test_usage);
    g_test_add_func("/commands/outputs-spare-inputs", test_outputs_spare_inputs);
    g_test_add_func("/commands/standard-output", test_standard_output);
    g_test_add_func("/commands/units-of-the-table", test_units_of_the_table);
    g_test_add_func("/commands/tasks-by-name", test_tasks_by_name);
    return g_test_run();
}
