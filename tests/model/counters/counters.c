#include "model/counters/changes.h"
#include "support/support.h"

#define HEADING "time,event,lane,value,duration\n"

static TksTestRun *run_counters(const char *text)
{
    return tks_test_cli("counters", tks_test_write("counters", text, -1), "--json", NULL);
}

static void test_totals(void)
{
    g_autoptr(TksTestRun) run =
        run_counters(HEADING "1,big,a,9223372036854775807,\n2,big,b,9223372036854775806,\n"
                             "3,real,a,0.1,\n4,real,a,0.2,\n5,real,a,failed,\n6,none,a,failed,\n");

    g_assert_cmpstr(tks_test_json(run, "counters.0.total"), ==, "18446744073709551613");
    g_assert_cmpstr(tks_test_json(run, "counters.0.min"), ==, "9223372036854775806");
    g_assert_cmpstr(tks_test_json(run, "counters.1.total"), ==, "0.3");
    g_assert_cmpstr(tks_test_json(run, "counters.1.count"), ==, "2");
    g_assert_cmpstr(tks_test_json(run, "counters.1.missing"), ==, "1");
    g_assert_cmpstr(tks_test_json(run, "counters.2.total"), ==, "null");
    g_assert_cmpstr(tks_test_json(run, "counters.2.max"), ==, "null");
    g_assert_cmpstr(tks_test_json(run, "instructions_per_cycle"), ==, "null");
}

static void test_instructions_per_cycle(void)
{
    g_autoptr(TksTestRun) amounts = run_counters(
        "1.000000000,100,,cycles:u,9,100.00\n1.000000000,50,,instructions:u,9,100.00\n"
        "1.000000000,7,,instructions:k,9,100.00\n"
        "2.000000000,<not counted>,,cycles:u,0,100.00\n2.000000000,999,,instructions:u,9,100.00\n"
        "3.000000000,300,,cycles:u,9,100.00\n3.000000000,450,,instructions:u,9,100.00\n");
    g_autoptr(TksTestRun) totals = run_counters(
        HEADING
        "1,cycles,a,1000,\n1,instructions,a,10,\n2,cycles,a,1100,\n2,instructions,a,210,\n");

    g_assert_cmpstr(tks_test_json(amounts, "instructions_per_cycle"), ==, "1.25");
    g_assert_cmpstr(tks_test_json(totals, "instructions_per_cycle"), ==, "2");
}

static void test_changes_in_latency(void)
{
    const char *path = tks_test_write(
        "pairs.csv",
        HEADING "1,start,a,,\n1,cycles,a,100,\n1,instructions,a,10,\n"
                "5,cycles,a,140,\n5,instructions,a,70,\n5,end,a,,\n"
                "6,start,b,,\n6,cycles,b,failed,\n6,instructions,b,0,\n"
                "8,end,b,,\n8,cycles,b,5,\n8,instructions,b,9,\n"
                "9,start,a,,\n9,cycles,a,200,\n9,cycles,a,201,\n11,end,a,,\n11,cycles,a,300,\n",
        -1);
    g_autoptr(TksTestRun) json =
        tks_test_cli("latency", path, "--start", "start", "--end", "end", "--json", NULL);
    g_autoptr(TksTestRun) table =
        tks_test_cli("latency", path, "--start", "start", "--end", "end", NULL);

    g_assert_cmpstr(tks_test_json(json, "pairs.0.counters.0.name"), ==, "cycles");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.counters.0.total"), ==, "40");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.counters.0.missing"), ==, "2");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.counters.1.total"), ==, "69");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.instructions_per_cycle"), ==, "1.5");
    g_assert_cmpstr(tks_test_json(json, "pairs.0.lanes.1.counters.1.max"), ==, "9");
    tks_assert_matches(table->out, "Change per interval.*1\\.500 instructions per cycle");
}

static void test_changes_across_lanes(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        HEADING "1,start,a,,\n1,cycles,a,1,\n1,heap,a,9,\n2,end,b,,\n2,cycles,b,7,\n2,heap,b,4,\n",
        NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = start\nend = end");
    g_autoptr(TksCounterChanges) changes = tks_counter_changes_new(latency, NULL, NULL);
    GArray *counters = tks_counter_changes_get(changes, TKS_SCOPE_PAIR, 0)->counters;

    g_assert_cmpuint(g_array_index(counters, TksCounter, 0).missing, ==, 1);
    g_assert_cmpint(g_array_index(counters, TksCounter, 1).min.integer, ==, -5);
}

static void test_overlapping_spans_against_brute_force(void)
{
    enum {
        N_TIMES = 30000,
        N_LANES = 2,
        LONGEST = 500
    };
    g_autoptr(GRand) rand = tks_test_rand();
    g_autofree int *values = g_new(int, N_LANES *N_TIMES); /* not read where negative */
    g_autoptr(GString) text = g_string_new(HEADING);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;
    g_autoptr(TksCounterChanges) changes = NULL;
    gint64 counts[N_LANES] = {0}, totals[N_LANES] = {0};

    for (int i = 0; i < N_LANES * N_TIMES; i++)
        values[i] = g_rand_int_range(rand, -300, 1000);
    for (int i = 0; i < N_LANES * N_TIMES; i++) {
        int time = i / N_LANES, lane = i % N_LANES, duration = g_rand_int_range(rand, 0, LONGEST);

        g_string_append_printf(text, "%d,work,%d,,%d\n", time, lane, duration);
        if (values[i] < 0)
            continue;
        g_string_append_printf(text, "%d,heap,%d,%d,\n", time, lane, values[i]);
        if (time + duration < N_TIMES && values[i + N_LANES * duration] >= 0) {
            counts[lane]++;
            totals[lane] += values[i + N_LANES * duration] - values[i];
        }
    }
    recording = tks_test_open_text(text->str, NULL);
    latency = tks_test_measure(recording, "span = work");
    changes = tks_counter_changes_new(latency, NULL, NULL);
    for (guint32 lane = 0; lane < N_LANES; lane++) {
        const TksCounter *heap = &g_array_index(
            tks_counter_changes_get(changes, TKS_SCOPE_LANE, lane)->counters, TksCounter, 0);

        g_assert_cmpint(heap->count, ==, counts[lane]);
        g_assert_cmpint(heap->missing, ==, N_TIMES - counts[lane]);
        g_assert_cmpint(heap->whole_total, ==, totals[lane]);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/counters/totals", test_totals);
    g_test_add_func("/counters/instructions-per-cycle", test_instructions_per_cycle);
    g_test_add_func("/counters/changes-in-latency", test_changes_in_latency);
    g_test_add_func("/counters/changes-across-lanes", test_changes_across_lanes);
    g_test_add_func("/counters/overlapping-spans", test_overlapping_spans_against_brute_force);
    return g_test_run();
}
