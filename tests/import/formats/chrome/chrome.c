#include "import/reading.h"

static void test_every_phase(void)
{
    g_autoptr(TksRecording) recording = open_fixture("chrome/every-phase.json", "chrome-json");
    const TksLane *lane = tks_catalog_lane(recording->catalog, 0);

    assert_records(recording, NULL,
                   "-3000 tick game-7 on=true\n"
                   "1000 ui:draw render-8 +7000 at.x=1.5 at.y=[1, {z: 2}] n=2\n"
                   "2000 ui:blit render-8 +1\n"
                   "4000 heap game-7 value=10\n"
                   "4000 heap.free game-7 value=2.5\n"
                   "4000 heap.bad game-7 missing\n"
                   "5000 io:load game-7 +4000 id=16 bytes=3\n"
                   "6000 old game-7 +1000 id=1\n"
                   "10000 idle render-8 +open\n");
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-flow"), ==, 1);
    g_assert_cmpstr(lane->process, ==, "game");
    g_assert_cmpint(lane->process_id, ==, 7);
    g_assert_cmpint(lane->thread_id, ==, 8);
}

static void test_producers(void)
{
    g_autoptr(TksRecording) epoch = open_fixture("chrome/epoch-exponent.json", "chrome-json");
    g_autoptr(TksRecording) ties = open_fixture("chrome/mixed-equal-times.json", "chrome-json");
    g_autoptr(TksRecording) uftrace = open_fixture("chrome/uftrace.json.gz", "chrome-json");
    g_autoptr(TksLatency) frames = tks_test_measure(uftrace, "span = frame");

    assert_records(epoch, NULL, "1767225600123456500 c:w thread-1 +5001\n");
    assert_records(ties, NULL,
                   "0 c:w thread-1 +8000\n0 c:w thread-1 +8000\n8000 c:w thread-1 +8000\n"
                   "8000 c:w thread-1 +3000\n");
    g_assert_cmpuint(frames->statistics.count, ==, 120);
    g_assert_cmpuint(frames->statistics.max, ==, 1635520);
    g_assert_cmpstr(tks_recording_lane_name(uftrace, 1), ==, "demo_pg-11943");
}

/* The cases are easier to read with single quotes. */
static void assert_json(const char *text, const char *expected, const char *note)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');

    assert_text(json, NULL, expected, note);
}

static void test_async_keys(void)
{
    assert_json("[{'ph':'b','name':'a','pid':1,'tid':1,'ts':0,'id2':{'local':'x'}},"
                "{'ph':'b','name':'a','pid':2,'tid':1,'ts':1,'id2':{'local':'x'}},"
                "{'ph':'e','name':'a','pid':1,'tid':1,'ts':2,'id2':{'local':'x'}},"
                "{'ph':'b','name':'g','pid':1,'tid':1,'ts':3,'id2':{'global':'x'}},"
                "{'ph':'e','name':'g','pid':2,'tid':1,'ts':4,'id':'x','scope':'other'},"
                "{'ph':'e','name':'g','pid':2,'tid':1,'ts':5,'id2':{'global':'x'}}]",
                "0 a thread-1 (1) +2000 id=x\n1000 a thread-1 (2) +open id=x\n"
                "3000 g thread-1 (1) +2000 id=x\n",
                "unmatched-end");
}

static void test_cut_and_damaged(void)
{
    assert_json("[{'ph':'i','name':'a','ts':1},", "1000 a main\n", NULL);
    assert_json("[{'ph':'B','name':'a','ts':1},{'ph':'E','ts':2},]", "1000 a main +1000\n", NULL);
    assert_json("[{'ph':'i','name':'a','ts':1},{'ph':'X','ts':2,'dur':1", "1000 a main\n",
                "cut-off");
    assert_json("[{'ph':'i','name':'a','ts':1},{'ph':'i','ts':'soon'}]", "1000 a main\n",
                "bad-time");
    assert_json("[{'ph':'i','name':'a','ts':1},{'ph':'X','ts':1,'dur':-1}]", "1000 a main\n",
                "bad-duration");
    assert_json("[{'ph':'B','name':'outer','ts':1},{'ph':'B','name':'inner','ts':2},"
                "{'ph':'E','ts':oops},{'ph':'X','name':'later','ts':4,'dur':1},{'ph':'E','ts':9}]",
                "1000 outer main +open\n2000 inner main +open\n4000 later main +1000\n",
                "damaged-json");
    assert_json("[{'ph':'B','name':'outer','ts':1},{'ph':'B','name':'inner','ts':2},"
                "{'ph':'E','ts':NaN},{'ph':'E','ts':9}]",
                "1000 outer main +open\n2000 inner main +open\n", "bad-time");
    assert_text_refused("{\"traceEvents\": []}", NULL, "no records");
    assert_text_refused("{\"name\": 1}", NULL, "traceEvents");
    assert_survives_damage("chrome/every-phase.json", "format = chrome-json");
}

static void test_long_strings(void)
{
    for (guint is_damaged = 0; is_damaged < 2; is_damaged++) {
        g_autoptr(GString) json = g_string_new("[{'ph':'i','name':'a','ts':1,'unused':'");

        for (guint i = 0; i < 100000; i++)
            g_string_append(json, is_damaged && i == 50000 ? "\n" : "\\'text\\' \\n");
        g_string_append(json, "\\\\'},{'ph':'i','name':'b','ts':2}]");
        assert_json(json->str, is_damaged ? "2000 b main\n" : "1000 a main\n2000 b main\n",
                    is_damaged ? "damaged-json" : NULL);
    }
}

static void test_limits(void)
{
    g_autofree char *letters = g_strnfill(17 << 20, 'x');
    g_autofree char *brackets = g_strnfill(20000, '[');
    g_autofree char *wordy =
        g_strdup_printf("[{'ph':'i','name':'a','ts':1,'unused':'%s'}]", letters);
    g_autofree char *deep =
        g_strdup_printf("[{'args':{'a':%s}},{'ph':'i','name':'a','ts':1}]", brackets);

    assert_json(wordy, "1000 a main\n", "long-text");
    assert_json(deep, "1000 a main\n", "deep-json");
}

typedef struct {
    int time;
    int thread;
    int name; /* 0 for an end without one */
    gboolean is_begin;
    int duration; /* -1 while it is open */
    int place;    /* in the file */
} Edge;

static int compare_times(gconstpointer a, gconstpointer b)
{
    return ((const Edge *)a)->time - ((const Edge *)b)->time;
}

static char *match_slowly(GArray *edges)
{
    GString *dump = g_string_new(NULL);
    Edge *all;

    g_array_sort(edges, compare_times);
    all = &g_array_index(edges, Edge, 0);
    for (Edge *end = all; end < all + edges->len; end++) {
        Edge *begin = NULL;

        for (gssize i = end - all; !end->is_begin && i-- > 0;) {
            if (!all[i].is_begin || all[i].duration >= 0 || all[i].thread != end->thread ||
                (end->name != 0 && end->name != all[i].name))
                continue;
            /* Against a begin at the end's own time, an earlier one wins by its place. */
            if (!begin || (all[i].time < end->time && all[i].place > begin->place &&
                           all[i].place < end->place))
                begin = &all[i];
            if (all[i].time < end->time)
                break;
        }
        if (begin)
            begin->duration = end->time - begin->time;
    }
    for (const Edge *edge = all; edge < all + edges->len; edge++) {
        if (!edge->is_begin)
            continue;
        g_string_append_printf(dump, "%d f%d thread-%d ", edge->time * 1000, edge->name,
                               edge->thread);
        if (edge->duration < 0)
            g_string_append(dump, "+open\n");
        else
            g_string_append_printf(dump, "+%d\n", edge->duration * 1000);
    }
    return g_string_free(dump, FALSE);
}

/* The files are several blocks long, so tokens are split between them. */
static void test_against_brute_force(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (int disorder = 1; disorder <= 1000; disorder *= 31) {
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
        g_autoptr(GString) json = g_string_new("[");
        g_autofree char *expected = NULL;

        for (int i = 0; i < 20000; i++) {
            gboolean is_begin = g_rand_boolean(rand);
            Edge edge = {i / 3 + g_rand_int_range(rand, 0, disorder),
                         g_rand_int_range(rand, 1, 4),
                         g_rand_int_range(rand, is_begin, 4),
                         is_begin,
                         -1,
                         i};

            g_array_append_val(edges, edge);
            g_string_append_printf(json, "{\"ph\":\"%c\",\"ts\":%d,\"pid\":1,\"tid\":%d",
                                   is_begin ? 'B' : 'E', edge.time, edge.thread);
            if (edge.name)
                g_string_append_printf(json, ",\"name\":\"%s%d\"", i % 2 ? "f" : "\\u0066",
                                       edge.name);
            g_string_append(json, "},\n");
        }
        expected = match_slowly(edges);
        assert_text(json->str, NULL, expected, NULL);
    }
}

static void test_joined_runs(void)
{
    static const char *const cases[][2] = {
        {"[A,\n[B,C]", NULL},          {"[A,[B],C]", NULL},
        {"[A,]\n[B,]\n[C]", NULL},     {"[A,7,B,'x',null,C]", "other-value"},
        {"[A,B,C] A", "other-value"},  {"[A],B,C]", "damaged-json"},
        {"[A],[B,C]", "damaged-json"}, {"{'traceEvents':[A],A,B,C]}", "damaged-json"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) json = g_string_new(cases[i][0]);

        g_string_replace(json, "A", "{'ph':'i','name':'a','ts':1}", 0);
        g_string_replace(json, "B", "{'ph':'i','name':'b','ts':2}", 0);
        g_string_replace(json, "C", "{'ph':'i','name':'c','ts':3}", 0);
        assert_json(json->str, "1000 a main\n2000 b main\n3000 c main\n", cases[i][1]);
    }
}

static TksRecording *open_json(const char *text, const char *setup)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');

    return tks_test_open_text(json, setup);
}

static void test_writers_habits(void)
{
    g_autoptr(TksRecording) recording = open_json(
        "{'otherData':{'cwd':'C:\\work'},'traceEvents':["
        "{'ph':'i','name':'app\\models\\new.py','ts':1,'args':{'a':NaN,'b':[-Infinity,inf]}},\n"
        "{'ph':'i','name':'nan','ts':2,'tid':1.0,'args':{'raw':'7e\t01\n','ok':'\\u00e9\\\\'}},\n"
        "{'ph':'C','name':'loss','ts':3,'tid':1,'args':{'value':nan}},{}]}",
        NULL);

    assert_records(recording, NULL,
                   "1000 app\\models\\new.py main a=NaN b=[-inf, inf]\n"
                   "2000 nan thread-1 raw=7e\\t01\\n ok=é\\\n3000 loss thread-1 missing\n");
    g_assert_cmpuint(recording->notes->len, ==, 0);
}

/* Over several blocks, with one line cut off in a string, which costs only its own event. */
static void test_repairs_anywhere(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) json = g_string_new("[");
    g_autoptr(GString) expected = g_string_new(NULL);

    for (int i = 1; i <= 12000; i++) {
        int length = g_rand_int_range(rand, 1, 9);

        g_string_append_printf(json,
                               "{'ph':'i','name':'%.*s\\d','ts':%d,'args':{'x':-Infinity}},\n",
                               length, "abcdefgh", i);
        g_string_append_printf(expected, "%d000 %.*s\\d main x=-inf\n", i, length, "abcdefgh");
        if (i == 5000)
            g_string_append(json, "{'ph':'i','name':'cut}\n");
    }
    assert_json(json->str, expected->str, "damaged-json");
}

static void test_equal_stamps(void)
{
    assert_json("[{'ph':'B','name':'late','ts':300},{'ph':'E','ts':364},"
                "{'ph':'B','name':'early','ts':17},{'ph':'B','name':'brief','ts':20},"
                "{'ph':'E','ts':20},{'ph':'E','ts':300}]",
                "17000 early main +283000\n20000 brief main +0\n300000 late main +64000\n", NULL);
    assert_json("[{'ph':'b','name':'a','id':1,'ts':3},{'ph':'e','name':'a','id':1,'ts':7},"
                "{'ph':'b','name':'a','id':1,'ts':1},{'ph':'e','name':'a','id':1,'ts':3}]",
                "1000 a main +2000 id=1\n3000 a main +4000 id=1\n", NULL);
}

static void test_thread_time(void)
{
    assert_json(
        "[{'ph':'X','name':'a','ts':1,'dur':9,'tts':5,'tdur':2},"
        "{'ph':'B','name':'b','ts':20,'tts':7.1},{'ph':'E','ts':30,'tts':7.4},"
        "{'ph':'B','name':'c','ts':40},{'ph':'E','ts':41}]",
        "1000 a main +9000 tdur=2\n20000 b main +10000 tts=7.1 tdur=0.3\n40000 c main +1000\n",
        NULL);
}

static void test_time_unit(void)
{
    static const char json[] = "[{'ph':'X','name':'a','ts':5,'dur':340}]";
    g_autoptr(TksRecording) cycles = open_json(json, "time-unit = cycles");
    g_autoptr(TksRecording) milliseconds = open_json(json, "time-unit = ms");

    assert_records(cycles, NULL, "5 a main +340\n");
    g_assert_cmpint(cycles->clock.kind, ==, TKS_TICK_CYCLE);
    assert_records(milliseconds, NULL, "5000000 a main +340000000\n");
    g_assert_cmpuint(milliseconds->notes->len, ==, 0);
}

static void test_flows(void)
{
    g_autoptr(TksRecording) recording =
        open_json("[{'ph':'f','cat':'q','name':'job','id':1,'tid':3,'ts':9},"
                  "{'ph':'s','cat':'q','name':'job','id':1,'tid':1,'ts':1},"
                  "{'ph':'t','cat':'q','name':'job','id':1,'tid':2,'ts':4},"
                  "{'ph':'s','cat':'other','name':'launch','id':1,'tid':1,'ts':2},"
                  "{'ph':'f','cat':'other','name':'kernel','id':1,'tid':2,'ts':12},"
                  "{'ph':'f','name':'now','id':2,'tid':2,'ts':15},{'ph':'s','name':'now','id':2,'"
                  "tid':1,'ts':15},"
                  "{'ph':'f','name':'skewed','id':3,'tid':2,'ts':16},"
                  "{'ph':'s','name':'skewed','id':3,'tid':1,'ts':17},"
                  "{'ph':'X','name':'job','tid':1,'ts':0,'dur':30,'bind_id':'0xa','flow_out':true},"
                  "{'ph':'X','name':'run','tid':2,'ts':20,'dur':1,'bind_id':'0xa','flow_in':true},"
                  "{'ph':'X','name':'run','tid':3,'ts':25,'dur':1,'bind_id':'0xa','flow_in':true}]",
                  NULL);

    assert_records(recording, "flow:*",
                   "0 flow:job thread-1 +20000 link=5\n0 flow:job thread-1 +25000 link=6\n"
                   "1000 flow:job thread-1 +3000 link=1\n2000 flow:launch thread-1 +10000 link=3\n"
                   "4000 flow:job thread-2 +5000 link=2\n15000 flow:now thread-1 +0 link=4\n");
    assert_records(recording, "link:to",
                   "4000 link:to thread-2 link=1\n9000 link:to thread-3 link=2\n"
                   "12000 link:to thread-2 link=3\n15000 link:to thread-2 link=4\n"
                   "20000 link:to thread-2 link=5\n25000 link:to thread-3 link=6\n");
    assert_records(recording, "job", "0 job thread-1 +30000\n");
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 3);
    g_assert_cmpuint(tks_test_note_count(recording, "unmatched-flow"), ==, 2);
}

/* It is longer than any other string may be, and shares its threads with the events. */
static void test_kernel_text(void)
{
    g_autofree char *comment = g_strnfill(1 << 20, 'x');
    g_autoptr(GString) json = g_string_new("{'systemTraceEvents':'");
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < 18; i++)
        g_string_append_printf(json, "# %s\\n", comment);
    g_string_append(json, "app-7 [000] 0.000002: sched_switch: app:7 [1] R ==> rival:8 [1]\\n");
    g_string_append_printf(json, "# %s\\n", comment);
    g_string_append(json,
                    "rival-8 [000] 0.000005: sched_switch: rival:8 [1] S ==> app:7 [1]\\n',"
                    "'traceEvents':[{'ph':'X','name':'work','pid':6,'tid':7,'ts':1,'dur':9}]}");
    recording = open_json(json->str, NULL);
    assert_records(recording, "sched:preempted", "2000 sched:preempted app-7 +3000\n");
    assert_records(recording, "work", "1000 work app-7 +9000\n");
    g_assert_cmpuint(recording->catalog->lanes->len, ==, 2);
    g_assert_cmpuint(recording->notes->len, ==, 0);
}

static void test_export_for_perfetto(void)
{
    const char *table = tks_test_write("in.csv",
                                       "time_ns,topic,name,lane,value\n-2000,a,data,x,1\n"
                                       "-1000,b,data,x,2\n0,b,data,y,3\n500,b,level,y,4\n",
                                       -1);
    const char *path = tks_test_path("out.json");
    g_autoptr(TksTestRun) run =
        tks_test_cli("export", table, "--as", "chrome-json", "-o", path, NULL);
    g_autoptr(TksRecording) again = tks_test_open(path, NULL);
    g_autofree char *json = NULL;

    g_assert_true(g_file_get_contents(path, &json, NULL, NULL));
    tks_assert_matches(json, "\"id\":\"a in x\".*\"id\":\"b in x\".*\"id\":\"b in y\"");
    g_assert_null(strstr(json, "\"ts\":-"));
    g_assert_null(strstr(strstr(json, "level"), "\"id\""));
    assert_records(
        again, NULL,
        "-2000 a:data x value=1\n-1000 b:data x value=2\n0 b:data y value=3\n500 b:level "
        "y value=4\n");
    g_assert_true(strstr(run->out, "shifted") || strstr(run->err, "shifted"));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/chrome/every-phase", test_every_phase);
    g_test_add_func("/chrome/producers", test_producers);
    g_test_add_func("/chrome/async-keys", test_async_keys);
    g_test_add_func("/chrome/cut-and-damaged", test_cut_and_damaged);
    g_test_add_func("/chrome/long-strings", test_long_strings);
    g_test_add_func("/chrome/limits", test_limits);
    g_test_add_func("/chrome/against-brute-force", test_against_brute_force);
    g_test_add_func("/chrome/joined-runs", test_joined_runs);
    g_test_add_func("/chrome/writers-habits", test_writers_habits);
    g_test_add_func("/chrome/repairs-anywhere", test_repairs_anywhere);
    g_test_add_func("/chrome/equal-stamps", test_equal_stamps);
    g_test_add_func("/chrome/thread-time", test_thread_time);
    g_test_add_func("/chrome/time-unit", test_time_unit);
    g_test_add_func("/chrome/flows", test_flows);
    g_test_add_func("/chrome/kernel-text", test_kernel_text);
    g_test_add_func("/chrome/export-for-perfetto", test_export_for_perfetto);
    return g_test_run();
}
