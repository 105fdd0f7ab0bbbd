#include "model/calls/scope-summary.h"
#include "support/generated.h"

static TksScopeSummary *summarise(TksRecording *recording, const char *event, TksRange range)
{
    g_autoptr(TksFilter) filter = tks_filter_new(recording, event, NULL, NULL, NULL);
    TksScopeSummary *summary = tks_scope_summary_new(filter, range, NULL, NULL);

    g_assert_nonnull(summary);
    return summary;
}

static void test_self_time(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "ticks,event,duration\n0,outer,100\n10,inner,30\n15,leaf,5\n60,inner,20\n"
        "200,outer,7\n",
        NULL);
    g_autoptr(TksScopeSummary) whole = summarise(recording, NULL, TKS_RANGE_ALL);
    g_autoptr(TksScopeSummary) start = summarise(recording, "outer", (TksRange){12, 70});

    g_assert_cmpuint(whole->events[0].spans, ==, 2);
    g_assert_true(whole->events[0].total == 107 && whole->events[0].self == 57);
    g_assert_true(whole->events[1].total == 50 && whole->events[1].self == 45);
    /* Calls are cut to the range, and children count against them even if filtered out. */
    g_assert_true(start->events[0].total == 58 && start->events[0].self == 20);
    g_assert_cmpuint(start->events[0].spans, ==, 1);
    g_assert_cmpuint(start->events[1].records, ==, 0);
}

static gboolean keep_record(const TksRecord *record, TksFieldReader *reader, gpointer records)
{
    g_array_append_vals(records, record, 1);
    return TRUE;
}

static TksLength count_lost(const TksCatalog *catalog, TksRange range)
{
    TksLength lost = 0;

    /* From each edge of a gap to the next. */
    for (TksWide from = range.from, to; from < range.to; from = to) {
        gboolean is_lost = FALSE;

        to = range.to;
        for (guint i = 0; i < catalog->gaps->len; i++) {
            const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);

            is_lost |= gap->from <= from && from < gap->to;
            to = gap->from > from ? MIN(to, gap->from) : gap->to > from ? MIN(to, gap->to) : to;
        }
        lost += is_lost ? to - from : 0;
    }
    return lost;
}

static void check_range(TksRecording *recording, GArray *records, TksRange range)
{
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(TksScopeSummary) summary = summarise(recording, NULL, range);
    g_autofree TksLength *totals = g_new0(TksLength, catalog->events->len);
    g_autofree TksThreadSummary *threads = g_new0(TksThreadSummary, catalog->lanes->len);

    for (guint i = 0; i < records->len; i++) {
        const TksRecord *span = &g_array_index(records, TksRecord, i);
        const TksEventName *name = &recording->event_names[span->event];
        TksThreadState state = tks_thread_state_of_event(name->topic, name->name);
        TksThreadSummary *thread = &threads[span->lane];
        TksWide end = span->kind == TKS_KIND_SPAN ? span->time + span->extent : catalog->end;
        TksRange inside = {MAX(span->time, range.from), MIN(end, range.to)};
        TksLength length = MAX(inside.to - inside.from, 0);

        if (!tks_kind_is_span(span->kind))
            continue;
        if (!state || !tks_catalog_lane(catalog, span->lane)->is_idle)
            totals[span->event] += length;
        thread->times[state] += state ? length : 0;
        if (state == TKS_THREAD_RUNNING)
            thread->running_outside_gaps += length - count_lost(catalog, inside);
        if (state == TKS_THREAD_BLOCKED || state == TKS_THREAD_SLEEPING)
            thread->longest_wait = MAX(thread->longest_wait, length);
    }
    g_assert_cmpuint(summary->lost, ==, count_lost(catalog, summary->range));
    for (guint event = 0; event < catalog->events->len; event++)
        g_assert_cmpuint(summary->events[event].total, ==, totals[event]);
    for (guint lane = 0; lane < catalog->lanes->len; lane++) {
        const TksThreadSummary *found = &summary->threads[lane], *wanted = &threads[lane];

        g_assert_cmpmem(found->times, sizeof found->times, wanted->times, sizeof wanted->times);
        g_assert_cmpuint(found->running_outside_gaps, ==, wanted->running_outside_gaps);
        g_assert_cmpuint(found->longest_wait, ==, wanted->longest_wait);
    }
}

static void test_spans_and_threads(gconstpointer fixture)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture(fixture), NULL);
    g_autoptr(TksFilter) all = tks_filter_new(recording, "*", NULL, NULL, NULL);
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(TksRecord));
    const TksCatalog *catalog = recording->catalog;

    g_assert_true(tks_filter_foreach(all, TKS_RANGE_ALL, keep_record, records, NULL, NULL));
    check_range(recording, records, TKS_RANGE_ALL);
    for (guint round = 0; round < 20; round++) {
        TksWide from =
            catalog->first + tks_test_random_bits(rand, 40) % (catalog->end - catalog->first);

        check_range(recording, records,
                    (TksRange){from, from + 1 + tks_test_random_bits(rand, 10 + round)});
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/summary/self-time", test_self_time);
    g_test_add_data_func("/summary/spans-and-threads", "answers/sched.v7.dat",
                         test_spans_and_threads);
    g_test_add_data_func("/summary/with-gaps", "kernel/lost.dat", test_spans_and_threads);
    return g_test_run();
}
