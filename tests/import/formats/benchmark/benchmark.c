#include "import/reading.h"

static void test_acl(void)
{
    g_autoptr(TksRecording) timers = open_fixture("benchmark/acl-timers.json", "acl-json");
    g_autoptr(TksRecording) pmu = open_fixture("benchmark/acl-pmu.json", "acl-json");

    g_assert_true(timers->catalog->is_end_to_end);
    g_assert_cmpuint(tks_test_note_count(timers, "mixed-scales"), ==, 1);
    assert_records(timers, NULL,
                   "0 SchedulerTimer/Mul #2 Net +3000 iteration=1\n"
                   "0 Wall clock/Wall clock time Net +5000 iteration=1\n"
                   "3000 SchedulerTimer/Add #10 Net +1000 iteration=1\n"
                   "5000 SchedulerTimer/Mul #2 Net +4000 iteration=2\n"
                   "5000 Wall clock/Wall clock time Net +7000 iteration=2\n"
                   "9000 SchedulerTimer/Add #10 Net +2000 iteration=2\n");
    assert_records(pmu, "CPU cycles",
                   "0 PMU Counter:CPU cycles NEON/Gemm@M=64 value=412000 iteration=1\n"
                   "1 PMU Counter:CPU cycles NEON/Gemm@M=64 missing iteration=2\n"
                   "2 PMU Counter:CPU cycles NEON/Gemm@M=64 value=409000 iteration=3\n"
                   "3 PMU Counter:CPU cycles NEON/Gemm@M=64 value=655000 iteration=4\n");
}

static void test_acl_timestamps(void)
{
    assert_text("{\"tests\":{\"t\":{\"measurements\":{"
                "\"W/[end]x\":{\"raw\":[1798194800000003,1798194800000019],\"unit\":\"us\"},"
                "\"W/[start]x\":{\"raw\":[1798194800000001,1798194800000010],\"unit\":\"us\"}}},"
                "\"a \"quoted\" name\":{}}}",
                NULL,
                "1798194800000001000 W/x t +2000 iteration=1\n"
                "1798194800000010000 W/x t +9000 iteration=2\n",
                "damaged-json");
    assert_text("{\"tests\":{\"t\":{\"measurements\":{"
                "\"W/[end]x\":{\"raw\":[10,null,210,310,420],\"unit\":\"ns\"},"
                "\"W/[start]x\":{\"raw\":[0,100,200,[1],400],\"unit\":\"ns\"}}}}}",
                NULL,
                "0 W/x t +10 iteration=1\n200 W/x t +10 iteration=3\n400 W/x t +20 iteration=5\n",
                "compound-value");
    assert_text_refused("{\"tests\":{\"t\":{\"measurements\":{}}}}", NULL, "--instruments");
}

static void test_ittiam(void)
{
    g_autoptr(TksRecording) recording = open_fixture("benchmark/ittiam.txt", "ittiam");

    assert_records(recording, NULL,
                   "0 frame main +3000000 frame=1 type=IDR bytes=900\n"
                   "3000000 no picture main +10000 frame=1 type=NA bytes=0\n"
                   "3010000 frame main +1000000 frame=2 type=P bytes=100\n");
    assert_text("FrameNum:    1 TimeTaken(microsec):    459 AvgTime:    459 PeakAvgTimeMax:     "
                "57Output:  0 NumBytes:    243\nFrameNum:    2 TimeTaken(microsec):    4",
                NULL, "0 frame main +459000 frame=1 bytes=243 output=0\n", "damaged-line");
}

static void test_cyclictest(void)
{
    static const char text[] = "       0:       0:       8\n       0:       2:       9\n"
                               "       1:       0:       5\n       1:       1:    1";
    g_autoptr(TksRecording) recording = open_fixture("benchmark/cyclictest.txt", "cyclictest");
    g_autoptr(TksRecording) zero = NULL;

    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 12);
    g_assert_cmpuint(tks_test_note_count(recording, "microseconds"), ==, 1);
    g_assert_cmpint(recording->catalog->end, ==, 991000);
    assert_text(text, "time-unit = ns",
                "0 latency thread 0 +8 cycle=0\n0 latency thread 1 +5 cycle=0\n"
                "8 latency thread 0 +9 cycle=2\n",
                "skipped-cycles");
    zero = tks_test_open_text("0: 0: 3\n0: 0: 0\n0: 2: 4\n", "time-unit = ns");
    assert_records(zero, NULL,
                   "0 latency thread 0 +3 cycle=0\n3 latency thread 0 +0 cycle=1\n3 latency thread "
                   "0 +4 cycle=2\n");
    g_assert_cmpuint(zero->notes->len, ==, 0);
}

static void test_averages(void)
{
    tks_test_assert_refused(tks_test_fixture("benchmark/summary-acl.txt"), NULL,
                            "only averages.*--json-file");
    assert_text_refused("IHEVC : encode API call, Avg Process Time: 9 micro-seconds\n", NULL,
                        "only averages.*recorder");
    assert_text_refused("Summary\nAverage decode time(micro sec)  : 289\n", NULL,
                        "only averages.*TimeTaken");
    assert_text_refused("f (int n)\n    f_ref\n      profile: 12.5 ticks (std.dev. 1.2)\n", NULL,
                        "oil-inspect.*recorder");
    assert_text_refused("T: 0 ( 812) P:80 I:1000 C:  10000 Min:  3 Act:  5 Avg:  4 Max:  19\n",
                        NULL, "only averages.*-v");
    assert_text_refused("# Histogram\n000000 000000\n000001 000012\n", NULL, "only averages.*-v");
    assert_text_refused("\n Performance counter stats for 'a':\n\n  0.757943795 seconds time "
                        "elapsed\n",
                        NULL, "-I 100");
}

static void test_damage(void)
{
    assert_survives_damage("benchmark/acl-timers.json", "format = acl-json");
    assert_survives_damage("benchmark/acl-pmu.json", "format = acl-json");
    assert_survives_damage("benchmark/ittiam.txt", "format = ittiam");
    assert_survives_damage("benchmark/cyclictest.txt", "format = cyclictest");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/benchmark/acl", test_acl);
    g_test_add_func("/benchmark/acl-timestamps", test_acl_timestamps);
    g_test_add_func("/benchmark/ittiam", test_ittiam);
    g_test_add_func("/benchmark/cyclictest", test_cyclictest);
    g_test_add_func("/benchmark/averages", test_averages);
    g_test_add_func("/benchmark/damage", test_damage);
    return g_test_run();
}
