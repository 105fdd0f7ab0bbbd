#include "model/calls/call-tree.h"
#include "support/generated.h"

enum {
    N_NAMES = 3, /* few, so that calls are often recursive */
    N_LANES = 2,
    FRAME = N_NAMES, /* the event of the asynchronous spans that serve as intervals */
    FILLER,
};

/* Path to TksCallFigures. */
typedef GHashTable Expected;

static Expected *expected_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static TksCallFigures *expected_at(Expected *expected, const char *path)
{
    if (!g_hash_table_contains(expected, path))
        g_hash_table_insert(expected, g_strdup(path), g_new0(TksCallFigures, 1));
    return g_hash_table_lookup(expected, path);
}

static void assert_tree(const TksCallTree *tree, Expected *expected, gboolean of_usual)
{
    guint n_met = 0;

    for (guint32 i = 1; i < tree->n_nodes; i++) {
        const TksCall *node = &tree->nodes[i];
        const TksCallFigures *found = of_usual ? &node->usual : &node->figures;
        g_autofree char *path = tks_call_path(tree, i);
        const TksCallFigures *wanted = g_hash_table_lookup(expected, path);

        n_met += wanted != NULL;
        g_assert_cmpuint(found->count, ==, wanted ? wanted->count : 0);
        g_assert_cmpuint(found->total, ==, wanted ? wanted->total : 0);
        g_assert_cmpuint(found->self, ==, wanted ? wanted->self : 0);
        g_assert_true(node->parent < i && node->end <= tree->nodes[node->parent].end);
        if (node->end < tree->nodes[node->parent].end)
            g_assert_true(tks_call_excess(tree, i) >= tks_call_excess(tree, node->end));
        g_assert_cmpuint(tks_call_find_like(tree, tree, i), ==, i);
    }
    g_assert_cmpuint(n_met, ==, g_hash_table_size(expected));
}

static TksCallTree *tree_of(TksCallRequest request)
{
    g_autoptr(GError) error = NULL;
    TksCallTree *tree = NULL;

    if (tks_call_source_find(request.recording, NULL, &request.source, NULL, &error))
        tree = tks_call_tree_new(&request, NULL, &error);
    g_assert_no_error(error);
    return tree;
}

static void add_span(GArray *records, guint32 event, guint32 lane, TksTime start, gint64 extent)
{
    TksRecord span = {start, extent, event, lane, TKS_NO_CPU, TKS_KIND_SPAN, 0, 0, NULL};

    span.layer = event == FRAME ? TKS_SPAN_LAYER_ASYNC : TKS_SPAN_LAYER_CALLS;
    g_array_append_vals(records, &(TksTestRecord){span, TKS_LOG_SOURCE, -1, -1}, 1);
}

/* They nest, cross, tie and are empty, in any order. */
static GArray *random_spans(GRand *rand)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(TksTestRecord));

    for (guint i = 0; i < 120; i++)
        add_span(records, i % 4, g_rand_int_range(rand, 0, N_LANES), g_rand_int_range(rand, 0, 200),
                 (gint64)tks_test_random_bits(rand, g_rand_int_range(rand, 0, 8)));
    return records;
}

static const TksRecord *span_at(GArray *records, guint index)
{
    return &tks_test_record(records, index)->record;
}

static gboolean holds_tick(const TksRecord *span, TksWide tick)
{
    return tick >= span->time && tick < span->time + span->extent;
}

static gboolean is_further_out(const TksRecord *a, const TksRecord *b)
{
    return a->time != b->time ? a->time < b->time
                              : (a->extent != b->extent ? a->extent > b->extent : a < b);
}

static const TksRecord *caller_of(GArray *records, const TksRecord *span)
{
    const TksRecord *caller = NULL;

    for (guint i = 0; i < records->len; i++) {
        const TksRecord *other = span_at(records, i);

        if (other->event != FRAME && other->lane == span->lane && is_further_out(other, span) &&
            holds_tick(other, span->time) &&
            other->time + other->extent >= span->time + span->extent &&
            (!caller || is_further_out(caller, other)))
            caller = other;
    }
    return caller;
}

static char *path_of(GArray *records, const TksRecord *span)
{
    const TksRecord *caller = caller_of(records, span);
    g_autofree char *above = caller ? path_of(records, caller) : NULL;

    return g_strdup_printf("%s%se%u", above ? above : "", above ? ";" : "", span->event);
}

/* Tick by tick. */
static void expect_spans(Expected *expected, GArray *records, guint32 lane, TksRange range)
{
    g_autofree const TksRecord **callers = g_new0(const TksRecord *, records->len);

    for (guint i = 0; i < records->len; i++)
        callers[i] =
            span_at(records, i)->event == FRAME ? NULL : caller_of(records, span_at(records, i));
    for (guint i = 0; i < records->len; i++) {
        const TksRecord *span = span_at(records, i);
        g_autofree char *path = NULL;
        TksCallFigures *figures;

        if (span->event == FRAME || span->lane != lane ||
            MAX(span->time, range.from) >= MIN(span->time + MAX(span->extent, 1), range.to))
            continue;
        path = path_of(records, span);
        figures = expected_at(expected, path);
        figures->count++;
        for (TksWide tick = MAX(span->time, range.from); tick < range.to && holds_tick(span, tick);
             tick++) {
            gboolean is_own = TRUE;

            for (guint j = 0; j < records->len; j++)
                is_own &= callers[j] != span || !holds_tick(span_at(records, j), tick);
            figures->total++;
            figures->self += is_own;
        }
    }
}

static void test_spans_in_ranges(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 10; round++) {
        g_autoptr(GArray) records = random_spans(rand);
        g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);

        for (guint i = 0; i < 8; i++) {
            TksRange range = tks_test_random_range(rand, records);
            guint8 lanes[N_LANES] = {i % 3 != 0, i % 3 != 1};
            g_autoptr(GHashTable) expected = expected_new();
            g_autoptr(TksCallTree) tree =
                tree_of((TksCallRequest){recording, .lanes = lanes, .range = range});

            for (guint32 lane = 0; lane < N_LANES; lane++)
                if (lanes[lane])
                    expect_spans(expected, records, lane, range);
            assert_tree(tree, expected, FALSE);
        }
    }
}

static void test_slow_against_usual(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 10; round++) {
        g_autoptr(GArray) records = random_spans(rand);
        g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
        g_autoptr(TksLatency) latency = tks_test_measure(recording, "span = e3\ndeadline = 6");
        g_autoptr(TksCallTree) tree = tree_of((TksCallRequest){recording, .latency = latency});
        g_autoptr(GHashTable) slow = expected_new();
        g_autoptr(GHashTable) usual = expected_new();

        for (guint i = 0; i < records->len; i++) {
            const TksRecord *frame = span_at(records, i);

            if (frame->event == FRAME &&
                (frame->extent > 6 || (TksLength)frame->extent <= latency->statistics.steady_limit))
                expect_spans(frame->extent > 6 ? slow : usual, records, frame->lane,
                             (TksRange){frame->time, frame->time + frame->extent});
        }
        g_assert_cmpuint(tree->n_slow, ==, latency->statistics.tally.misses);
        assert_tree(tree, slow, FALSE);
        assert_tree(tree, usual, TRUE);
    }
}

/* 40 frames of 100 ticks. Every twentieth spends 900 more in `flush`. */
static TksRecording *open_frames(void)
{
    g_autoptr(GString) text = g_string_new("ticks,event,duration\n");

    for (guint i = 0; i < 40; i++) {
        g_string_append_printf(text, "%u,frame,%u\n%u,draw,60\n", i * 2000,
                               i % 20 == 7 ? 1000 : 100, i * 2000 + 10);
        if (i % 20 == 7)
            g_string_append_printf(text, "%u,flush,900\n", i * 2000 + 80);
    }
    return tks_test_open_text(text->str, NULL);
}

static void test_outliers(void)
{
    g_autoptr(TksRecording) recording = open_frames();
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "span = frame");
    g_autoptr(TksLatency) steady = tks_test_measure(recording, "span = draw");
    g_autoptr(TksLatency) all_slow = tks_test_measure(recording, "span = draw\ndeadline = 1");
    g_autoptr(TksCallTree) tree = tree_of((TksCallRequest){recording, .latency = latency});
    g_autoptr(TksCallTree) none = tree_of((TksCallRequest){recording, .latency = steady});
    g_autoptr(TksCallTree) alone = tree_of((TksCallRequest){recording, .latency = all_slow});
    g_autofree char *verdict = tks_call_tree_verdict(tree, &recording->clock);

    g_assert_cmpuint(tree->n_slow, ==, 2);
    g_assert_cmpstr(tks_call_name(tree, 2), ==, "flush");
    g_assert_cmpint(tks_call_excess(tree, 2), ==, 1800);
    g_assert_cmpstr(tks_call_name(tree, 3), ==, "draw");
    g_assert_cmpuint(tks_call_usual(tree, 3).total, ==, 120);
    g_assert_cmpuint(tks_call_usual(tree, 3).count, ==, 2);
    tks_assert_matches(verdict, "in flush itself: 1,800 ");
    g_assert_cmpuint(none->n_nodes, ==, 1);
    g_assert_false(tks_call_tree_compares(alone));
    g_assert_cmpuint(alone->nodes[0].figures.total, ==, 2400);
}

/* Deeper than a lane has rows, and begun many chunks before the range. */
static void test_deep_and_long_ago(void)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(TksTestRecord));
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksCallTree) tree = NULL;

    for (TksTime time = 0; time < 120000; time++)
        add_span(records, time % 400 ? FILLER : 0, time % 400 != 0, time,
                 time % 400 ? 0 : 500000 - 2 * time);
    recording = tks_test_store(records, NULL, NULL);
    tree = tree_of((TksCallRequest){recording, .range = {200000, 200010}});
    g_assert_cmpuint(tree->depth, ==, 300);
    g_assert_cmpuint(tree->n_nodes, ==, 301);
    g_assert_cmpuint(tree->nodes[300].figures.self, ==, 10);
    g_assert_cmpuint(tree->nodes[299].figures.self, ==, 0);
}

/* A chain counts once in a sample, however often it recurs. `frames` has a letter for each, from
 * the leaf. */
static void expect_sample(Expected *down, Expected *up, const char *frames, guint period)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    gsize n = strlen(frames);

    for (gsize i = n; i-- > 0;) {
        TksCallFigures *figures;

        g_string_append_printf(path, "%s%c", path->len ? ";" : "", frames[i]);
        figures = expected_at(down, path->str);
        *figures = (TksCallFigures){figures->total + period, figures->self + (i == 0 ? period : 0),
                                    figures->count + 1};
    }
    for (gsize first = 0; first < n; first++) {
        g_string_truncate(path, 0);
        for (gsize i = first; i < n; i++) {
            TksCallFigures *figures;

            g_string_append_printf(path, "%s%c", path->len ? ";" : "", frames[i]);
            figures = expected_at(up, path->str);
            if (g_hash_table_add(seen, g_strdup(path->str)))
                *figures =
                    (TksCallFigures){figures->total + period,
                                     figures->self + (first == 0 ? period : 0), figures->count + 1};
        }
    }
}

static void test_samples(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) down = expected_new();
    g_autoptr(GHashTable) up = expected_new();
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < 400; i++) {
        guint period = g_rand_int_range(rand, 1, 1000);
        char frames[8] = {0};

        g_string_append_printf(text, "app 7 [000] 1.%06u: %u %s:\n", i, period,
                               i % 10 ? "cycles" : "instructions");
        for (int depth = g_rand_int_range(rand, 1, 8), j = 0; j < depth; j++)
            g_string_append_printf(text, "\t 4005d0 %c+0x10 (/app)\n",
                                   frames[j] = (char)g_rand_int_range(rand, 'p', 's'));
        g_string_append_c(text, '\n');
        if (i % 10 && i >= 50)
            expect_sample(down, up, frames, period);
    }
    recording = tks_test_open_text(text->str, NULL);
    g_assert_true(tks_recording_has_stacks(recording));
    for (gboolean is_bottom_up = FALSE; is_bottom_up <= TRUE; is_bottom_up++) {
        g_autoptr(TksCallTree) tree = tree_of((TksCallRequest){
            recording, .range = {1000050000, TKS_RANGE_ALL.to}, .is_bottom_up = is_bottom_up});

        g_assert_false(tree->is_time);
        assert_tree(tree, is_bottom_up ? up : down, FALSE);
    }
}

static void test_recursive_spans_bottom_up(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "ticks,event,duration\n0,main,100\n10,walk,80\n20,walk,50\n30,walk,10\n", NULL);
    g_autoptr(TksCallTree) tree =
        tree_of((TksCallRequest){recording, .range = TKS_RANGE_ALL, .is_bottom_up = TRUE});
    g_autoptr(GHashTable) expected = expected_new();

    *expected_at(expected, "main") = (TksCallFigures){100, 20, 1};
    *expected_at(expected, "walk") = (TksCallFigures){80, 80, 3};
    *expected_at(expected, "walk;main") = (TksCallFigures){80, 30, 1};
    *expected_at(expected, "walk;walk") = (TksCallFigures){50, 50, 2};
    *expected_at(expected, "walk;walk;main") = (TksCallFigures){50, 40, 1};
    *expected_at(expected, "walk;walk;walk") = (TksCallFigures){10, 10, 1};
    *expected_at(expected, "walk;walk;walk;main") = (TksCallFigures){10, 10, 1};
    assert_tree(tree, expected, FALSE);
}

static void test_command(void)
{
    const char *path = tks_test_write(
        "perf.txt",
        "app 7 1.000001: 30 cpu-clock:\n\t 10 _ZN4Mesh4drawEi+0x1 (/a)\n\t 20 main (/a)\n\n"
        "app 7 1.000002: 12 cpu-clock:\n\t 30 _Z4sortv@plt (/a)\n\t 40 _Zno;pe (/a)\n\t 20 main "
        "(/a)\n\n"
        "io 8 1.000003: 5 cpu-clock: 50 read (/a)\n",
        -1);
    g_autoptr(TksTestRun) json = tks_test_cli("calls", path, "--json", NULL);
    g_autoptr(TksTestRun) folded = tks_test_cli("calls", path, "--folded", "--lane", "7", NULL);
    g_autoptr(TksTestRun) upward = tks_test_cli("calls", path, "--folded", "--bottom-up", NULL);
    g_autoptr(TksTestRun) table = tks_test_cli("calls", path, "--limit", "2", NULL);
    g_autoptr(TksTestRun) wrong = tks_test_cli("calls", path, "--source", "spans", NULL);
    g_autoptr(TksTestRun) none = tks_test_cli("calls", tks_test_fixture("tfm/psa.bin"), NULL);

    g_assert_cmpstr(tks_test_json(json, "calls.1.path"), ==, "main;Mesh::draw(int)");
    g_assert_cmpstr(tks_test_json(json, "calls.0.total"), ==, "42");
    g_assert_cmpstr(tks_test_json(json, "unit"), ==, "ticks");
    g_assert_cmpstr(folded->out, ==, "main;Mesh::draw(int) 30\nmain;_Zno:pe;sort()@plt 12\n");
    g_assert_cmpstr(upward->out, ==,
                    "Mesh::draw(int);main 30\nsort()@plt;_Zno:pe;main 12\nread 5\n");
    tks_assert_matches(table->out, "^3 samples of cpu-clock\n.*\n42 ns .*  main\n.*3 lighter rows");
    tks_assert_matches(wrong->err, "no source of calls.*cpu-clock");
    g_assert_cmpint(none->status, ==, 2);
    tks_assert_matches(none->err, "has no calls");
}

/* Neither a thread's states nor a flow between lanes is a call. */
static void test_only_calls(void)
{
    g_autoptr(TksRecording) kernel = tks_test_open(tks_test_fixture("answers/sched.v7.dat"), NULL);
    g_autoptr(TksRecording) flows = tks_test_open_text(
        "[{\"ph\":\"X\",\"name\":\"launch\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":10},"
        "{\"ph\":\"s\",\"name\":\"go\",\"cat\":\"c\",\"id\":1,\"pid\":1,\"tid\":1,\"ts\":1},"
        "{\"ph\":\"X\",\"name\":\"kernel\",\"pid\":1,\"tid\":2,\"ts\":20,\"dur\":5},"
        "{\"ph\":\"f\",\"name\":\"go\",\"cat\":\"c\",\"id\":1,\"bp\":\"e\",\"pid\":1,\"tid\":2,"
        "\"ts\":20}]",
        NULL);
    g_autoptr(TksCallTree) of_flows = tree_of((TksCallRequest){flows, .range = TKS_RANGE_ALL});
    g_autoptr(TksCallTree) of_kernel = tks_call_tree_new(
        &(TksCallRequest){kernel, TKS_CALLS_OF_SPANS, .range = TKS_RANGE_ALL}, NULL, NULL);

    g_assert_cmpuint(of_flows->n_nodes, ==, 3);
    g_assert_cmpuint(of_flows->nodes[0].figures.total, ==, 15000);
    g_assert_true(kernel->has_thread_states);
    g_assert_cmpuint(tks_interner_find(of_kernel->names, tks_text("running")), ==, TKS_NONE);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/calls/spans-in-ranges", test_spans_in_ranges);
    g_test_add_func("/calls/slow-against-usual", test_slow_against_usual);
    g_test_add_func("/calls/outliers", test_outliers);
    g_test_add_func("/calls/deep-and-long-ago", test_deep_and_long_ago);
    g_test_add_func("/calls/samples", test_samples);
    g_test_add_func("/calls/recursive-spans-bottom-up", test_recursive_spans_bottom_up);
    g_test_add_func("/calls/command", test_command);
    g_test_add_func("/calls/only-calls", test_only_calls);
    return g_test_run();
}
