#include "import/reading.h"

static void test_script(void)
{
    g_autoptr(TksRecording) flat = open_fixture("perf/script.txt", "perf-script");
    g_autoptr(TksRecording) chains = open_fixture("perf/call-chains.txt", "perf-script");
    const TksGap *gap = &g_array_index(chains->catalog->gaps, TksGap, 0);

    g_assert_cmpuint(flat->catalog->counts[TKS_LOG_SOURCE], ==, 12);
    g_assert_cmpint(flat->catalog->first, ==, 801640494000);
    assert_records(
        chains, NULL,
        "10000000123 cycles:u Web Content-41 period=250 ip=4005d0 symbol=draw(int, char) "
        "object=/opt/my app (deleted) stack=draw(int, char) < main cpu=1\n"
        "10000001000 sched:sched_waking app-40 text=comm=io pid=41 prio=120 comm=io "
        "pid=41 prio=120 cpu=0\n"
        "11000000000 cpu/event=0x3c/ swapper-0 period=1 ip=ffffffff81000000 symbol=idle "
        "object=[kernel.kallsyms] cpu=0\n");
    g_assert_cmpint(gap->from, ==, 10000001000);
    g_assert_cmpuint(gap->lost, ==, 9);
    assert_text("app 7 5.000000: 1 cycles: \n\t4005d0 draw (/app)  \n", NULL,
                "5000000000 cycles app-7 period=1 ip=4005d0 symbol=draw object=/app stack=draw\n",
                NULL);
    assert_text("app\t7 [000] 5.8374: 1 cpu-clock:\n", NULL,
                "5008374000 cpu-clock app-7 period=1 cpu=0\n", "unpadded-time");
}

static void test_stat_spellings(void)
{
    static const char *const spellings[] = {
        "  1.000000001,1023.54,msec,clock,9,100.00,,\n  "
        "1.000000001,1234567,,a/b=1,c=2/,9,100.00,,\n"
        "  1.000000001,,,,,,0.5,stalls\n  1.000000001,<not counted>,,cycles,0,100.00,,\n",
        "1.000000001,1023,54,msec,clock,9,100,00,,\n1.000000001,1234567,,a/b=1,c=2/,9,100,00,,\n"
        "1.000000001,<not supported>,,cycles,0,100,00,,",
        "1.000000001;1023,54;msec;clock;9;100,00;;\r\n1.000000001;1234567;;a/b=1,c=2/"
        ";9;100,00;;\r\n"
        "1.000000001;<not counted>;;cycles;0;100,00;;\r\n",
        " 1.000000001   1,023.54 msec clock  # 1.0 CPUs\n 1.000000001  1,234,567      a/b=1,c=2/\n"
        " 1.000000001       #  0.5 stalls\n 1.000000001  <not counted>      cycles   (0.00%)\n",
        " 1.000000001   1.023,54 msec clock\n 1.000000001  1\u202f234\u202f567      a/b=1,c=2/\n"
        " 1.000000001  <not counted>      cycles\n",
        "{\"interval\" : 1.000000001, \"counter-value\" : \"1023.540000\", \"unit\" : \"msec\", "
        "\"event\" : \"clock\", \"pcnt-running\" : 100.00, \"metric-value\" : -nan}\n"
        "{\"interval\" : 1.000000001, \"counter-value\" : \"1234567,000000\", \"unit\" : \"\", "
        "\"event\" : \"a/b=1,c=2/\", \"pcnt-running\" : 100,00}\n"
        "{\"interval\" : 1.000000001, \"counter-value\" : \"<not counted>\", \"unit\" : \"\", "
        "\"event\" : \"cycles\"}\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(TksRecording) recording = tks_test_open_text(spellings[i], NULL);

        assert_records(recording, NULL,
                       "1000000001 clock main value=1023.54\n"
                       "1000000001 a/b=1,c=2/ main value=1234567\n"
                       "1000000001 cycles main missing\n");
        g_assert_cmpstr(tks_catalog_event(recording->catalog, 0)->unit, ==, "msec");
        g_assert_cmpuint(recording->notes->len, ==, 1);
    }
}

static void test_stat_places(void)
{
    assert_text("1.000000000\tCPU3\t5\t\tcs\t9\t50.02\t\t\n", NULL, "1000000000 cs CPU3 value=5\n",
                "multiplexed");
    assert_text("\"1.000000000\",\"5\",\"\",\"cs\", 9, 100.00\n", NULL,
                "1000000000 cs main value=5\n", NULL);
    assert_text("1.000000000,5.0,,cs,9.0,100.00,,\n", NULL, "1000000000 cs main value=5\n", NULL);
    assert_text("1.000000000,S0-D0-C1,2,5,,cs,web,9,100.00,,\n", NULL,
                "1000000000 cs S0-D0-C1 web value=5\n", NULL);
    assert_text(" 1.000000000 S0     8     5      cs    (49.90%)\n", NULL,
                "1000000000 cs S0 value=5\n", "multiplexed");
    assert_text("{\"interval\" : 1.0, \"cpu\" : \"2\", \"counter-value\" : \"5\", \"event\" : "
                "\"cs\"}\n",
                NULL, "1000000000 cs CPU2 value=5\n", NULL);
    assert_text(" 1.000000000  5      faults\n 2.000000000  6      fau", NULL,
                "1000000000 faults main value=5\n", "cut-off");
}

static void test_stat_is_no_table(void)
{
    g_autoptr(TksRecording) table = tks_test_open_text(
        "time,value,unit,event,core\n1.000000000,5,,a,1\n2.000000000,5,,a,1\n", NULL);
    g_autoptr(TksRecording) separated = open_fixture("perf/interval.csv", "perf-stat");
    g_autoptr(TksRecording) plain = open_fixture("perf/interval.txt", "perf-stat");

    g_assert_cmpstr(table->catalog->format, ==, "csv");
    g_assert_cmpuint(separated->catalog->counts[TKS_LOG_SOURCE], ==, 40);
    g_assert_cmpuint(tks_test_note_count(plain, "not-counted"), ==, 22);
}

static void test_damage(void)
{
    assert_survives_damage("perf/call-chains.txt", "format = perf-script");
    assert_survives_damage("perf/interval.csv", "format = perf-stat");
    assert_survives_damage("perf/interval.txt", "format = perf-stat");
}

static void test_stat_garbled_count(void)
{
    static const char *const lines[] = {
        "2.000000000,12x45,,cycles,1000,100.00,,",
        " 2.000000000   12x45      cycles  # 1.0 GHz",
        "{\"interval\" : 2.0, \"counter-va\" : \"5\", \"event\" : \"cs\", \"metric-value\" : 1}",
    };

    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *text = g_strconcat("1.000000000,5,,cs,9,100.00,,\n", lines[i], "\n", NULL);

        assert_text(text, NULL, "1000000000 cs main value=5\n", "other-line");
    }
}

static void test_stat_blank_count(void)
{
    assert_text("1.000000000,,,cycles,0,100.00,,\n2.000000000,CPU0,,msec,clock,0,100.00,,\n", NULL,
                "1000000000 cycles main missing\n2000000000 clock CPU0 missing\n", "not-counted");
    assert_text_refused("0.52,msec,task-clock,520000,100.00,0.5,CPUs utilized\n", NULL, "-I 100");
    assert_text_refused("# started on Monday\n\n<not counted>;;cycles;0;100,00;;\n", NULL,
                        "-I 100");
    assert_text_refused("{\"counter-value\" : \"5.0\", \"event\" : \"cs\"}\n", NULL, "-I 100");
    assert_text_refused(",,cycles,0,100.00,,\n", NULL, "-I 100");
}

static void test_stat_repeated_event(void)
{
    assert_text("1.000000000,CPU0,5,,cs,9,100.00,,\n1.000000000,CPU1,6,,cs,9,100.00,,\n"
                "1.000000000,CPU0,7,,cs,9,100.00,,\n2.000000000,CPU0,8,,cs,9,100.00,,\n",
                NULL,
                "1000000000 cs CPU0 value=5\n1000000000 cs CPU1 value=6\n"
                "1000000000 cs (2) CPU0 value=7\n2000000000 cs CPU0 value=8\n",
                "repeated-event");
}

static void test_script_columns(void)
{
    static const char *const lines[] = {
        "  app   7 [001] U        5.000000:        250 cycles:            401136 draw+0x16 "
        "(/app)\n",
        "  app   7 [001] 2026-01-05 10:00:00.123456     5.000000:        250 cycles:            "
        "401136 draw (/app)\n",
        "  app   7 [001] KSp   2026-01-05 10:00:00.123456     5.000000:        250 cycles:       "
        "     401136 draw (/app)\n",
    };

    for (guint i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_text(lines[i], NULL,
                    "5000000000 cycles app-7 period=250 ip=401136 symbol=draw object=/app cpu=1\n",
                    NULL);
    assert_text("app 7     5.000000:     250000            401136 draw\n", NULL,
                "5000000000 sample app-7 period=250000 ip=401136 symbol=draw\n", NULL);
    assert_text("app 7     5.000000:            401136 add\n", NULL,
                "5000000000 sample app-7 ip=401136 symbol=add\n", NULL);
    assert_text(
        "app 7 5.000000: faults:     7f00aa001000 [unknown] (//anon)           401136 add "
        "(/app)\n",
        NULL, "5000000000 faults app-7 addr=7f00aa001000 ip=401136 symbol=add object=/app\n", NULL);
    assert_text("#1 worker 7 5.000000: faults:     7f00aa001000\n\t  401136 add (/app)\n\n", NULL,
                "5000000000 faults #1 worker-7 ip=401136 symbol=add object=/app addr=7f00aa001000 "
                "stack=add\n",
                NULL);
    assert_text_refused("demo  4100 cpu-clock: \n\t  400510 leaf (/opt/demo)\n\n", NULL,
                        "perf script -F");
    assert_text_refused("demo  4100  1 cycles:      400510 leaf (/opt/demo)\n", NULL,
                        "perf script -F");
}

static void test_script_switches_out_of_order(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "pump 8 [000] 1.000001: sched:sched_switch: pump:8 [120] S ==> swapper/0:0 [120]\n"
        "swapper 0 [000] 1.000009: sched:sched_switch: swapper/0:0 [120] R ==> pump:8 [120]\n"
        "app 7 [001] 1.000005: sched:sched_waking: comm=pump pid=8 prio=120\n",
        NULL);

    assert_records(recording, "sched:ready", "1000005000 sched:ready pump-8 +4000 waker=7\n");
}

static void test_script_long_chain_keeps_its_root(void)
{
    g_autoptr(GString) text = g_string_new("app 7 5.000000: cycles:\n\t 400 leaf (/app)\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autofree char *dump = NULL;

    for (guint i = 0; i < 60000; i++)
        g_string_append(text, "\t 401 a_recursive_function (/app)\n");
    recording = tks_test_open_text(g_string_append(text, "\t 402 root (/app)\n")->str, NULL);
    dump = tks_test_dump(recording, NULL);
    g_assert_true(strstr(dump, "stack=leaf < ") && strstr(dump, " < […] < "));
    g_assert_true(g_str_has_suffix(dump, " < root\n"));
    g_assert_cmpuint(tks_test_note_count(recording, "long-stack"), ==, 1);
}

static void test_stat_thread_names(void)
{
    assert_text(
        " 1.000000000   Web Content-41     1,000      cycles\n"
        " 1.000000000   GC Thread#0-42         5      cycles   # 1.0 GHz\n"
        " 1.000000000   2 pool-1 a-43   <not counted>      cycles\n",
        NULL,
        "1000000000 cycles Web Content-41 value=1000\n1000000000 cycles GC Thread#0-42 value=5\n"
        "1000000000 cycles 2 pool-1 a-43 missing\n",
        "not-counted");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/perf/script", test_script);
    g_test_add_func("/perf/stat-spellings", test_stat_spellings);
    g_test_add_func("/perf/stat-places", test_stat_places);
    g_test_add_func("/perf/stat-is-no-table", test_stat_is_no_table);
    g_test_add_func("/perf/damage", test_damage);
    g_test_add_func("/perf/stat-garbled-count", test_stat_garbled_count);
    g_test_add_func("/perf/stat-blank-count", test_stat_blank_count);
    g_test_add_func("/perf/stat-repeated-event", test_stat_repeated_event);
    g_test_add_func("/perf/script-columns", test_script_columns);
    g_test_add_func("/perf/script-switches-out-of-order", test_script_switches_out_of_order);
    g_test_add_func("/perf/script-long-chain-keeps-its-root",
                    test_script_long_chain_keeps_its_root);
    g_test_add_func("/perf/stat-thread-names", test_stat_thread_names);
    return g_test_run();
}
