#include "model/pairing/pairs.h"
#include "model/latency/groups.h"
#include "model/recording/selector.h"
#include "support/support.h"

static void assert_pairs(TksRecording *recording, const char *expected)
{
    g_autoptr(TksRecording) owned = recording;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) rules = tks_pairs_resolve(owned, NULL, NULL, &error);
    g_autoptr(GString) names = g_string_new(error ? error->message : NULL);

    for (guint i = 0; rules && i < rules->len; i++)
        g_string_append_printf(names, "%s;", ((TksPairRule *)rules->pdata[i])->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_suggestions(void)
{
    const char *psa = tks_test_fixture("tfm/psa.bin");

    assert_pairs(tks_test_open(psa, NULL), "0:0 -> 0:1;0:2 -> 0:3;0:5 -> 0:6;0:7 -> 0:8;");
    assert_pairs(tks_test_open(psa, "[names]\n0:2 = call start\n0:3 = call end"),
                 "call;0:0 -> 0:1;0:5 -> 0:6;0:7 -> 0:8;");
    assert_pairs(tks_test_open_text(
                     "time,event,duration\n1,BeginDraw,\n2,EndDraw,\n3,ISR_ENTRY,\n4,ISR_EXIT,\n"
                     "5,restart,\n6,reend,\n7,light,1\n8,heavy,9\n",
                     NULL),
                 "Draw;ISR;heavy;light;");
    assert_pairs(tks_test_open_text("time,event\n1,1\n1,1\n1,1\n1,1\n2,2\n3,3\n4,2\n5,3\n", NULL),
                 "2 -> 3;");
}

static void test_defined_pairs(void)
{
    const char *table = tks_test_fixture("csv/psa.csv");
    g_autoptr(TksRecording) recording =
        tks_test_open(table, "[pair call]\npair = call\nlane = secure");
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "pair = call");

    g_assert_cmpuint(latency->statistics.count, ==, 20);
    assert_pairs(tks_test_open(table, "[pair all]\nchain = a,b,c"), "all;a -> b;b -> c;");
    assert_pairs(tks_test_open(table, "[pair x]\npair = y\n[pair y]\npair = x"),
                 "Pair “x”: Pairs start from each other in a circle.");
    assert_pairs(tks_test_open(table, "[pair x]\nstart = a"),
                 "Pair “x”: --start and --end need each other.");
}

static guint count_selected(const TksRecording *recording, const char *selector)
{
    g_autofree guint8 *marks = tks_select_events(recording, selector, NULL);
    guint count = 0;

    for (guint i = 0; marks && i < recording->catalog->events->len; i++)
        count += marks[i];
    return count;
}

static void test_selectors(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open(tks_test_fixture("tfm/retry.bin"), "[names]\n1 = uart\n1:16 = send");
    g_autoptr(GError) error = NULL;

    g_assert_cmpuint(count_selected(recording, "1:16"), ==, 1);
    g_assert_cmpuint(count_selected(recording, "uart:16"), ==, 1);
    g_assert_cmpuint(count_selected(recording, "SEND"), ==, 1);
    g_assert_cmpuint(count_selected(recording, "16"), ==, 2);
    g_assert_cmpuint(count_selected(recording, "uart:*"), ==, 3);
    g_assert_null(tks_select_events(recording, "sned", &error));
    tks_assert_matches(error->message, "No event matches “sned”. Nearest: send,");
}

static void test_lost_end_warning(void)
{
    g_autoptr(TksRecording) recording = tks_test_open(tks_test_fixture("tfm/retry.bin"), NULL);
    g_autoptr(TksLatency) lossy = tks_test_measure(recording, "start = 1:16\nend = 1:17");
    g_autoptr(TksLatency) sound = tks_test_measure(recording, "start = 2:16\nend = 2:17");
    g_autoptr(TksLatency) across = tks_test_measure(recording, "start = 1:16\nend = 1:32");

    tks_assert_matches(lossy->remarks[TKS_REMARK_LOST_END],
                       "--match last the maximum is 2,944 cycles");
    tks_assert_matches(lossy->remarks[TKS_REMARK_UNMATCHED], "93 of 343 starts");
    for (TksRemark remark = 0; remark < TKS_N_REMARKS; remark++)
        g_assert_null(sound->remarks[remark]);
    g_assert_nonnull(across->remarks[TKS_REMARK_ACROSS_LANES]);
    g_assert_cmpuint(across->statistics.count, ==, 286);
}

static void assert_groups(TksRecording *recording, const char *options, const char *expected)
{
    g_autoptr(TksLatency) latency = tks_test_measure(recording, options);
    g_autoptr(GArray) groups = tks_latency_groups(latency, NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < groups->len; i++) {
        const TksGroup *group = &g_array_index(groups, TksGroup, i);

        g_string_append_printf(text, "%s=%u;", group->name, (guint)group->statistics.all.total);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_keys_and_groups(void)
{
    g_autoptr(TksRecording) recording =
        tks_test_open_text("time,event,lane,id,reply,kind\n0,ask,x,1,,big\n1,ask,x,two,,\n2,retry,"
                           "y,,,\n3,ask,x,3,,small\n"
                           "10,answer,y,,1.0,\n21,answer,y,,two,\n33,answer,z,,0x3,\"a;b\"\n",
                           NULL);

    assert_groups(recording, "start = ask\nend = answer\nkey = id=reply\nby = kind",
                  "a;b=30;(none)=20;big=10;");
    assert_groups(recording, "start = ask\nend = answer\nkey = id=reply\nby = path",
                  "(direct)=30;retry > answer=20;retry=10;");
    assert_groups(recording, "start = ask\nend = answer\nkey = id=reply\nwhere = kind == 'a;b'",
                  "z=30;");
    assert_groups(recording, "start = ask\nend = answer\nkey = id=reply\nwhere = kind ~ b*; id < 2",
                  "y=10;");
}

static void test_spans(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "time,event,duration\n0,f,100\n10,f,50\n20,tick,\n70,tick,\n200,f,1\n", "overhead = 2");

    assert_groups(recording, "span = f", "main=146;");
    assert_groups(recording, "span = f\nraw = yes\nwhere = duration > 10", "main=150;");
    assert_groups(recording, "span = f\noverhead-all = yes\nby = path",
                  "f > tick > tick=92;tick=46;(direct)=0;");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/pairs/suggestions", test_suggestions);
    g_test_add_func("/pairs/defined", test_defined_pairs);
    g_test_add_func("/pairs/selectors", test_selectors);
    g_test_add_func("/pairs/lost-end-warning", test_lost_end_warning);
    g_test_add_func("/pairs/keys-and-groups", test_keys_and_groups);
    g_test_add_func("/pairs/spans", test_spans);
    return g_test_run();
}
