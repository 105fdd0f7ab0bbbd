#include "plot/report/report.h"
#include "plot/report/step-bars.h"
#include "support/support.h"

#include <gio/gio.h>

/* The text of each page. */
static GStrv read_pages(const char *path)
{
    const char *command[] = {"pdftotext", "-layout", path, "-", NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    int status;

    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL,
                 &status, &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
    return g_strsplit(g_strchomp(text), "\f", -1);
}

static guint count_pages(const char *path)
{
    g_auto(GStrv) pages = read_pages(path);

    return g_strv_length(pages);
}

static void test_text(void)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture("tfm/retry.bin"), NULL);
    g_autoptr(TksLatency) latency =
        tks_test_measure(recording, "start = 1:16\nend = 1:17\nbudget = max <= 9");
    g_autoptr(GPtrArray) latencies = g_ptr_array_new();
    const char *path = tks_test_path("report.pdf");
    g_auto(GStrv) pages = NULL;

    g_ptr_array_add(latencies, latency);
    g_assert_true(tks_report_save(recording, latencies, FALSE, path, FALSE, NULL, NULL));
    pages = read_pages(path);
    tks_assert_matches(pages[0], "^Latency report: retry.bin\n.*2,048 records in the format tfm");
    tks_assert_matches(pages[0], "Import notes\n.*The last of the 2,048 slots is in use");
    tks_assert_matches(pages[0], " 250 +589 +4,235 +805 +11,539 +44,654 +62,716 [^\n]*fails");
    tks_assert_matches(pages[1], "93 starts had no end.*23 ends had no start");
    tks_assert_matches(pages[1], "max is 62,716 cycles, over the limit of 9 cycles");
    tks_assert_matches(pages[1], "Worst intervals\n.*secure +3,787,948 +3,850,664 +62,716 cycles");
    tks_assert_matches(pages[1], "Why 62,716 cycles, when 805 cycles is usual");
}

static void test_pages(void)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture("tfm/retry.bin"), NULL);
    g_autoptr(GPtrArray) latencies =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_latency_unref);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    const char *path = tks_test_path("report.pdf");

    g_ptr_array_add(latencies,
                    tks_test_measure(recording, "start = 1:16\nend = 1:17\nbudget = max <= 9"));
    g_ptr_array_add(latencies, tks_test_measure(recording, "period = 2:16\nwhere = lane == none"));
    g_assert_true(tks_report_save(recording, latencies, FALSE, path, FALSE, NULL, NULL));
    g_assert_cmpuint(count_pages(path), ==, 4);

    /* The groups run on to a further page. A cancelled report leaves the old one. */
    g_ptr_array_add(latencies, tks_test_measure(recording, "start = 1:16\nend = 1:17\nby = path"));
    g_cancellable_cancel(cancellable);
    g_assert_false(tks_report_save(recording, latencies, FALSE, path, TRUE,
                                   &(TksJob){.cancellable = cancellable}, NULL));
    g_assert_cmpuint(count_pages(path), ==, 4);
    g_assert_true(tks_report_save(recording, latencies, FALSE, path, TRUE, NULL, NULL));
    g_assert_cmpuint(count_pages(path), ==, 6);
}

static void test_step_bars(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "cycles,topic,event,lane,duration\n0,,a,main,\n400,,b,main,\n1000,,a,main,\n"
        "1300,irq,dma,interrupts,600\n2000,,b,main,\n",
        NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = a\nend = b");
    g_autoptr(TksExplanation) explanation =
        tks_explanation_new_for_rank(latency, 1, NULL, NULL, NULL);
    g_autoptr(TksPainter) painter = tks_painter_new(NULL);
    g_auto(TksStepHit) cause = {0};
    g_auto(TksStepHit) usual = {0};
    g_auto(TksStepHit) nothing = {0};

    g_assert_true(tks_step_bars_hit(explanation, painter, 1000, 600, 10, &cause));
    g_assert_cmpstr(cause.title, ==, "dma");
    g_assert_cmpint(cause.stretch.from, ==, 1300);
    g_assert_cmpstr(tks_recording_lane_name(recording, cause.lane), ==, "interrupts");
    g_assert_true(tks_step_bars_hit(explanation, painter, 1000, 200, 50, &usual));
    g_assert_cmpstr(usual.title, ==, "a → b");
    g_assert_cmpint(usual.stretch.to, ==, 400);
    g_assert_false(tks_step_bars_hit(explanation, painter, 1000, 600, 50, &nothing));
}

static void test_root_cause(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("causes/inversion.txt.gz"), NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "span = cycle\ndeadline = 1ms");
    g_autoptr(GPtrArray) latencies = g_ptr_array_new();
    const char *path = tks_test_path("report.pdf");
    g_auto(GStrv) pages = NULL;

    g_ptr_array_add(latencies, latency);
    g_assert_true(tks_report_save(recording, latencies, FALSE, path, FALSE, NULL, NULL));
    pages = read_pages(path);
    tks_assert_matches(pages[2], "Priority inversion: ctrl-loop");
    tks_assert_matches(pages[2], "ctrl-loop-97.*logger-101.*compressor-102");
    tks_assert_matches(pages[2], "Slow intervals by cause.*compressor, through logger +2 ");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/report/text", test_text);
    g_test_add_func("/report/root-cause", test_root_cause);
    g_test_add_func("/report/pages", test_pages);
    g_test_add_func("/report/step-bars", test_step_bars);
    return g_test_run();
}
