#include "plot/report/report.h"
#include "plot/report/step-bars.h"
#include "support/support.h"

static guint count_pages(const char *path)
{
    g_autofree char *pdf = NULL;
    gsize size = 0;
    const char *count;

    g_assert_true(g_file_get_contents(path, &pdf, &size, NULL));
    g_assert_true(g_str_has_prefix(pdf, "%PDF-"));
    for (gsize i = 0; i < size; i++)
        pdf[i] = pdf[i] ? pdf[i] : ' ';
    count = strstr(pdf, "/Type /Pages");
    g_assert_nonnull(count);
    return (guint)g_ascii_strtoull(strstr(count, "/Count ") + strlen("/Count "), NULL, 10);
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
    g_assert_cmpuint(count_pages(path), ==, 3);

    /* The groups run on to a further page. A cancelled report leaves the old one. */
    g_ptr_array_add(latencies, tks_test_measure(recording, "start = 1:16\nend = 1:17\nby = path"));
    g_cancellable_cancel(cancellable);
    g_assert_false(tks_report_save(recording, latencies, FALSE, path, TRUE,
                                   &(TksJob){.cancellable = cancellable}, NULL));
    g_assert_cmpuint(count_pages(path), ==, 3);
    g_assert_true(tks_report_save(recording, latencies, FALSE, path, TRUE, NULL, NULL));
    g_assert_cmpuint(count_pages(path), ==, 5);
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

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/report/pages", test_pages);
    g_test_add_func("/report/step-bars", test_step_bars);
    return g_test_run();
}
