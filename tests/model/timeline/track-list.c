#include "model/timeline/frame-contents.h"
#include "support/support.h"

#define FIRMWARE                                                                                   \
    "time,event,lane,value\n1,tick,main,\n2,Überlauf,irq,\n3,depth,main,7\n9,tick,main,\n"

/* Headings in brackets, and a name for each row. */
static void assert_rows(const TksTrackList *list, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint n;
    const TksTrackRow *rows = tks_track_list_rows(list, &n);

    for (guint i = 0; i < n; i++) {
        g_string_append_printf(text, rows[i].track ? "%s%s" : "%s[%s]", i ? " " : "",
                               rows[i].track ? rows[i].track->name : rows[i].group->name);
        g_assert_cmpuint(tks_track_list_row_at(list, rows[i].y), ==, i);
        g_assert_cmpuint(tks_track_list_row_at(list, rows[i].y + rows[i].height), ==, i + 1);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_arranges(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(FIRMWARE, NULL);
    g_autoptr(TksTrackList) list = tks_track_list_new(recording);
    g_autoptr(TksIntervals) pair = tks_test_pair(recording, "period = tick");
    g_autoptr(TksTrackList) chosen = NULL;

    assert_rows(list, "[Events] tick Überlauf [Counters] depth [Lanes] main irq");
    tks_track_list_set_flag(list, "lane/irq", TKS_FLAG_PINNED, TRUE);
    tks_track_list_set_flag(list, "group/events", TKS_FLAG_FOLDED, TRUE);
    tks_track_list_set_flag(list, "counter/:depth/main", TKS_FLAG_HIDDEN, TRUE);
    assert_rows(list, "[Pinned] irq [Events] [Lanes] main");
    tks_track_list_set_search(list, " üBER");
    assert_rows(list, "[Pinned] irq [Events] Überlauf");
    g_assert_cmpstr(tks_track_list_reveal(list, "counter/:depth/main")->track->name, ==, "depth");
    assert_rows(list, "[Pinned] irq [Events] [Counters] depth [Lanes] main");

    chosen = tks_track_list_copy(list, (const char *[]){"lane/main", "event/:tick", "gone", NULL});
    assert_rows(chosen, "[Events] tick [Lanes] main");
    tks_track_list_set_pairs(chosen, &pair, 1);
    tks_track_list_set_pairs(chosen, &pair, 1);
    g_assert_cmpuint(tks_track_list_groups(chosen)->len, ==, 3);
    tks_track_list_set_pairs(chosen, NULL, 0);
    assert_rows(chosen, "[Events] tick [Lanes] main");
}

static void test_pairs_keep_their_colours(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(FIRMWARE, NULL);
    g_autoptr(TksTrackList) list = tks_track_list_new(recording);
    g_autoptr(GPtrArray) pairs =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_intervals_unref);
    const struct {
        const char *names;
        const char *colours;
    } edits[] = {{"abc", "012"}, {"bc", "12"}, {"abc", "012"}, {"ac", "02"}, {"acd", "023"}};

    for (guint i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_ptr_array_set_size(pairs, 0);
        for (const char *name = edits[i].names; *name; name++) {
            TksPairRule rule = {.name = (char[]){*name, '\0'}, .period = (char *)"tick"};

            g_ptr_array_add(pairs, tks_intervals_new(recording, &rule, NULL, NULL));
        }
        tks_track_list_set_pairs(list, (TksIntervals **)pairs->pdata, pairs->len);
        for (guint j = 0; j < pairs->len; j++) {
            g_autofree char *id = g_strdup_printf("pair/%c", edits[i].names[j]);

            g_assert_cmpuint(tks_track_list_find(list, id)->colour, ==, edits[i].colours[j] - '0');
        }
    }
}

static void test_few_events_differ_in_colour(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 20; round++) {
        g_autoptr(GString) forwards = g_string_new("time,event\n");
        g_autoptr(GString) backwards = g_string_new("time,event\n");
        g_autoptr(TksRecording) one = NULL;
        g_autoptr(TksRecording) other = NULL;
        guint names[8];
        guint seen = 0;

        for (guint i = 0; i < 8; i++)
            names[i] = g_rand_int(rand);
        for (guint i = 0; i < 8; i++) {
            g_string_append_printf(forwards, "%u,e%u\n", i, names[i]);
            g_string_append_printf(backwards, "%u,e%u\n", i, names[7 - i]);
        }
        one = tks_test_open_text(forwards->str, NULL);
        other = tks_test_open_text(backwards->str, NULL);
        for (guint32 i = 0; i < 8; i++) {
            g_assert_cmpuint(tks_event_colour(one, i), ==, tks_event_colour(other, 7 - i));
            seen |= 1U << tks_event_colour(one, i);
        }
        g_assert_cmphex(seen, ==, 0xff);
    }
}

static void test_a_lane_leads_to_its_spans(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "time,event,lane,duration\n1,tick,main,\n2,work,main,5\n3,tick,irq,\n", NULL);
    g_autoptr(TksTrackList) list = tks_track_list_new(recording);

    g_assert_cmpint(tks_track_list_find_lane(list, 0)->drawing, ==, TKS_DRAW_SPANS);
    g_assert_cmpint(tks_track_list_find_lane(list, 1)->drawing, ==, TKS_DRAW_LANE);
}

static void test_flags_survive_a_reload(void)
{
    g_autoptr(TksRecording) old = tks_test_open_text("time,event,lane\n1,a b%,x\n2,c,x\n", NULL);
    g_autoptr(TksRecording) new = tks_test_open_text("time,event,lane\n1,c,y\n2,a b%,x\n", NULL);
    g_autoptr(TksTrackList) before = tks_track_list_new(old);
    g_autoptr(TksTrackList) after = tks_track_list_new(new);
    g_autofree char *flags = NULL;

    tks_track_list_set_flag(before, "event/:a b%", TKS_FLAG_PINNED, TRUE);
    tks_track_list_set_flag(before, tks_track_list_find_lane(before, 0)->id, TKS_FLAG_HIDDEN, TRUE);
    flags = tks_track_list_save_flags(before);
    tks_track_list_restore_flags(after, flags);
    tks_track_list_restore_flags(after, "% 9 x1 2%zz");
    assert_rows(after, "[Pinned] a b% [Events] c [Lanes] y");
    tks_track_list_show_all(after);
    assert_rows(after, "[Pinned] a b% [Events] c [Lanes] y x");
}

static void test_orders_a_trace_of_spans(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"app\"}},"
        "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":2,\"args\":{\"name\":\"ui\"}},"
        "{\"ph\":\"X\",\"name\":\"outer\",\"pid\":1,\"tid\":2,\"ts\":0,\"dur\":9},"
        "{\"ph\":\"X\",\"name\":\"inner\",\"pid\":1,\"tid\":2,\"ts\":1,\"dur\":2}]",
        NULL);
    g_autoptr(TksTrackList) list = tks_track_list_new(recording);
    g_autoptr(TksIntervals) pair = tks_test_pair(recording, "span = inner");

    assert_rows(list, "[app (1)] ui-2 ui-2 [Events]");
    tks_track_list_set_flag(list, "spans/ui-2", TKS_FLAG_FOLDED, TRUE);
    assert_rows(list, "[app (1)] ui-2 [Events]");
    tks_track_list_set_pairs(list, (TksIntervals *[]){pair}, 1);
    assert_rows(list, "[Pairs] tested [app (1)] ui-2 [Events]");
    tks_track_list_set_pairs(list, (TksIntervals *[]){pair, pair, pair, pair, pair}, 5);
    assert_rows(list, "[app (1)] ui-2 [Pairs] tested tested tested tested tested [Events]");
}

static void test_computes_only_visible_rows(void)
{
    g_autoptr(GString) table = g_string_new("time,event,lane\n");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksTrackList) list = NULL;
    g_autoptr(TksFrameRequest) request = NULL;
    g_autoptr(TksFrame) frame = NULL;
    const TksTrackRow *row;

    for (int i = 0; i < 6000; i++)
        g_string_append_printf(table, "%d,e,lane%d\n", i, i);
    recording = tks_test_open_text(table->str, NULL);
    list = tks_track_list_new(recording);
    row = tks_track_list_reveal(list, "lane/lane5000");
    request = tks_frame_request_new(list, tks_viewport_of((TksRange){0, 6000}), 1000, 0, row->y,
                                    row->y + 10 * row->height);
    frame = tks_frame_compute(request, NULL, NULL);
    g_assert_cmpuint(frame->strips->len, ==, 10);
    g_assert_cmpuint(tks_frame_find(frame, row)->layers[0].series->cells[5000 / 8].count, ==, 1);
    g_assert_null(tks_frame_find(frame, row - 1));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/track-list/arranges", test_arranges);
    g_test_add_func("/track-list/pairs-keep-their-colours", test_pairs_keep_their_colours);
    g_test_add_func("/track-list/few-events-differ-in-colour", test_few_events_differ_in_colour);
    g_test_add_func("/track-list/a-lane-leads-to-its-spans", test_a_lane_leads_to_its_spans);
    g_test_add_func("/track-list/flags-survive-a-reload", test_flags_survive_a_reload);
    g_test_add_func("/track-list/orders-a-trace-of-spans", test_orders_a_trace_of_spans);
    g_test_add_func("/track-list/computes-only-visible-rows", test_computes_only_visible_rows);
    return g_test_run();
}
