/* Setup files with sources, as a user runs them. */
#include "support/support.h"

#define TWO "[source motor]\nfile = motor.csv\n[source gateway]\nfile = gateway.csv\n"
#define ASK "[sync ask]\nfrom = motor/ask\nto = asked\nkey = seq\n"
#define ANSWER "[sync answer]\nfrom = answer\nto = answered\nkey = seq\n"
#define RATE "clock = 100MHz\n"

/* Messages take 200 µs each way. The gateway, 100 ppm fast, works 100 µs, but once 3 ms. */
static const char *write_rig(const char *setup)
{
    g_autoptr(GString) motor = g_string_new("time_ns,event,lane,seq\n");
    g_autoptr(GString) gateway = g_string_new("cycles,seq,event,lane,duration\n");

    for (gint64 i = 0; i < 40; i++) {
        gint64 sent = 10000000 * i + (7919 * i * i * i % 3001) * 1000;
        gint64 work = i == 25 ? 3000000 : 100000;
        gint64 got = (sent + 200000) * 10001 / 100000 + 777000000;

        g_string_append_printf(motor, "%ld,ask,main,%ld\n%ld,answered,main,%ld\n", sent, i,
                               sent + work + 400000, i);
        g_string_append_printf(gateway,
                               "%ld,%ld,asked,main,\n%ld,,lookup,main,%ld\n%ld,%ld,answer,main,\n",
                               got, i, got + 10, work / 10 - 20, got + work * 10001 / 100000, i);
    }
    tks_test_write("motor.csv", motor->str, -1);
    tks_test_write("gateway.csv", gateway->str, -1);
    return tks_test_write("rig.ini", setup, -1);
}

static double number(const TksTestRun *run, const char *path)
{
    return g_ascii_strtod(tks_test_json(run, path), NULL);
}

static TksTestRun *measure(const char *path, const char *start, const char *end)
{
    return tks_test_cli("latency", path, "--start", start, "--end", end, "--json", NULL);
}

static void test_profile(void)
{
    const char *profile = tks_test_path("rig.tks");
    g_autoptr(TksTestRun) import =
        tks_test_cli("import", write_rig(TWO RATE ASK ANSWER), "-o", profile, NULL);
    g_autoptr(TksTestRun) info = tks_test_cli("info", profile, "--json", NULL);
    g_autoptr(TksTestRun) across = measure(profile, "ask", "gateway/asked");
    g_autoptr(TksTestRun) within = measure(profile, "ask", "answered");
    g_autoptr(TksTestRun) lane = tks_test_cli("records", profile, "--lane", "main", NULL);
    g_autoptr(TksTestRun) guard =
        tks_test_cli("export", tks_test_path("rig.ini"), "-o", tks_test_path("gateway.csv"), NULL);

    g_assert_cmpint(import->status, ==, 0);
    g_assert_cmpfloat_with_epsilon(number(info, "sources.1.drift_ppm"), 100, 0.1);
    g_assert_cmpfloat_with_epsilon(number(info, "sources.1.offset"), -7770000020, 50);
    g_assert_cmpstr(tks_test_json(info, "sources.1.matched"), ==, "80");
    g_assert_cmpstr(tks_test_json(info, "lanes.1.name"), ==, "gateway/main");
    g_assert_cmpfloat_with_epsilon(number(across, "pairs.0.max"), 200000, 50);
    g_assert_cmpfloat_with_epsilon(number(across, "pairs.0.uncertainty"), 201000, 1000);
    g_assert_null(strstr(within->out, "uncertainty"));
    tks_assert_matches(lane->err, "“motor/main” or “gateway/main”");
    tks_assert_matches(guard->err, "is an input");
}

/* The quickest message takes no time, and must still pair, whichever source comes first. */
static void test_one_way(void)
{
    const char *rig = write_rig(TWO RATE ANSWER);
    g_autoptr(TksTestRun) run = measure(rig, "answer", "answered");

    g_assert_cmpstr(tks_test_json(run, "pairs.0.count"), ==, "40");
    g_assert_cmpstr(tks_test_json(run, "pairs.0.min"), ==, "0");
    g_assert_cmpfloat(number(run, "pairs.0.max"), <, 50);
    g_assert_cmpstr(tks_test_json(run, "pairs.0.uncertainty"), ==, "null");
    tks_assert_matches(run->err, "one way");
}

static void test_through_another(void)
{
    const char *rig = write_rig(
        "[source motor]\nfile = motor.csv\n[source twin]\nfile = gateway.csv\nclock = 100MHz\n"
        "[source gateway]\nfile = gateway.csv\n" RATE
        "[sync a]\nfrom = ask\nto = gateway/asked\n[sync b]\nfrom = gateway/answer\nto = answered\n"
        "[sync c]\nfrom = gateway/asked\nto = twin/asked\nsame-instant = true\n");
    g_autoptr(TksTestRun) far = measure(rig, "ask", "twin/asked");
    g_autoptr(TksTestRun) near = measure(rig, "gateway/asked", "twin/answer");

    g_assert_cmpfloat_with_epsilon(number(far, "pairs.0.max"), 200000, 50);
    g_assert_cmpfloat(number(far, "pairs.0.uncertainty"), >=, 200000);
    g_assert_cmpfloat(number(near, "pairs.0.uncertainty"), <, 200);
}

static void test_without_sync(void)
{
    g_autoptr(TksTestRun) offset = measure(write_rig(TWO RATE "offset = -7.77s\n"), "ask", "asked");
    g_autoptr(TksTestRun) dates = NULL;

    g_assert_cmpstr(tks_test_json(offset, "pairs.0.min"), ==, "200020");
    g_assert_cmpstr(tks_test_json(offset, "pairs.0.uncertainty"), ==, "null");
    write_rig(TWO);
    tks_test_write("motor.csv", "time,event\n2024-03-01T10:00:00.100Z,ask\n", -1);
    tks_test_write("gateway.csv", "time,event\n2024-03-01T10:00:00.350Z,asked\n", -1);
    dates = measure(tks_test_path("rig.ini"), "ask", "asked");
    g_assert_cmpstr(tks_test_json(dates, "pairs.0.max"), ==, "250000000");
    tks_assert_matches(dates->err, "wall-clock");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {TWO RATE, "“gateway”.*\\[sync\\].*offset"},
        {TWO ASK, "“gateway”.*clock"},
        {TWO RATE "[sync a]\nfrom = ask\nto = answered\n", "Both ends are in “motor”"},
        {TWO RATE "[sync a]\nfrom = ask\n", "sync a.*“to = "},
        {TWO RATE "[sync a]\nfrom = ask\nto = gateway/askd\n", "Nearest: asked"},
        {TWO RATE "[sync a]\nfrom = asked\nto = ask\nkey = seq\n"
                  "[sync b]\nfrom = answered\nto = answer\nkey = seq\n",
         "No clock for “gateway”"},
        {TWO RATE "offset = soon\n", "source gateway.*not a time"},
        {"[source a]\n", "source a.*file"},
        {"[source a]\nfile = rig.ini\n", "several sources itself"},
        {"[source a]\nfile = motor.csv\n[source A]\n", "line 3.*already"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        tks_test_assert_refused(write_rig(cases[i][0]), NULL, cases[i][1]);
    write_rig(TWO "[sync a]\nfrom = motor/e\nto = gateway/e\n");
    tks_test_write(
        "motor.csv",
        "time_ms,event\n1,e\n11,e\n21,e\n31,e\n41,e\n51,e\n61,e\n71,e\n81,e\n91,e\n101,e\n111,e\n",
        -1);
    tks_test_write("gateway.csv", "time_ms,event\n3,e\n13,e\n23,e\n33,e\n43,e\n53,e\n63,e\n73,e\n",
                   -1);
    tks_test_assert_refused(tks_test_path("rig.ini"), NULL, "“gateway”.*more than one place.*key");
}

static void test_explain_follows_messages(void)
{
    g_autoptr(TksTestRun) run = tks_test_cli("explain", write_rig(TWO RATE ASK ANSWER), "--start",
                                             "ask", "--end", "answered", "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "root.name"), ==, "gateway/main");
    tks_assert_matches(run->out, "gateway/lookup");
}

static char *explain(const char *path, const char *source, const char *span)
{
    g_autofree char *selector = g_strconcat(source, span, NULL);
    g_autoptr(TksTestRun) run = tks_test_cli("explain", path, "--span", selector, "--json", NULL);
    g_autofree char *root =
        g_strjoin(" ", tks_test_json(run, "root.kind"), tks_test_json(run, "root.name"),
                  tks_test_json(run, "root.via.0"), tks_test_json(run, "answer"), NULL);
    g_auto(GStrv) parts = g_strsplit(root, *source ? source : "\n", -1);

    return g_strjoinv("", parts);
}

/* Two kernels have the same pids and CPUs, and an RTOS has ids and priorities of its own. */
static void test_roots_stay(void)
{
    static const char *const sources[][3] = {{"one/", "causes/socket.txt.gz", "cycle"},
                                             {"rtos/", "causes/rtos-chain.bin.gz", "step"},
                                             {"two/", "causes/inversion.txt.gz", "cycle"},
                                             {"dat/", "causes/mixed.dat.zst", "cycle"}};
    g_autoptr(GString) setup = g_string_new(NULL);
    g_autoptr(TksTestRun) suggested = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        const char *path = tks_test_fixture(sources[i][1]);
        g_autoptr(TksRecording) alone = tks_test_open(path, NULL);

        g_string_append_printf(setup, "[source %.*s]\nfile = %s\noffset = %.0fns\n",
                               (int)strlen(sources[i][0]) - 1, sources[i][0], path,
                               -1e9 * (double)alone->catalog->first / tks_clock_hz(&alone->clock));
    }
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autofree char *alone = explain(tks_test_fixture(sources[i][1]), "", sources[i][2]);
        g_autofree char *merged =
            explain(tks_test_write("rig.ini", setup->str, -1), sources[i][0], sources[i][2]);

        g_assert_cmpstr(merged, ==, alone);
    }
    suggested = tks_test_cli("latency", tks_test_path("rig.ini"), NULL);
    tks_assert_matches(suggested->out, "\none/wake-up ");
}

static void test_gaps_stay(void)
{
    const char *rig =
        write_rig("[source motor]\nfile = motor.csv\n[source kernel]\nfile = k.txt\noffset = 0\n");
    g_autoptr(TksTestRun) own = NULL;
    g_autoptr(TksTestRun) across = NULL;

    tks_test_write("k.txt",
                   "# tracer: nop\n a-7 [000] d..2. 0.001000: cpu_idle: state=1 cpu_id=0\n"
                   "CPU:0 [LOST 9 EVENTS]\n a-7 [000] d..2. 0.300000: cpu_idle: state=1 cpu_id=0\n",
                   -1);
    own = measure(rig, "ask", "answered");
    across = measure(rig, "ask", "cpu_idle");
    g_assert_cmpstr(tks_test_json(own, "pairs.0.count"), ==, "40");
    g_assert_cmpstr(tks_test_json(across, "pairs.0.count"), ==, "1");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/merge/profile", test_profile);
    g_test_add_func("/merge/one-way", test_one_way);
    g_test_add_func("/merge/through-another", test_through_another);
    g_test_add_func("/merge/without-sync", test_without_sync);
    g_test_add_func("/merge/refusals", test_refusals);
    g_test_add_func("/merge/explain-follows-messages", test_explain_follows_messages);
    g_test_add_func("/merge/roots-stay", test_roots_stay);
    g_test_add_func("/merge/gaps-stay", test_gaps_stay);
    return g_test_run();
}
