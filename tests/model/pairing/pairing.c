/* The matcher against a plain reading of the rules, which keeps one list of all open starts. */
#include "support/generated.h"

enum {
    START,
    END,
    ABORT,
    N_LANES = 3,
};

static const guint64 overheads[N_LANES] = {3, 0, 40};

typedef struct {
    TksMatch match;
    gboolean is_period;
    gboolean same_event;
    gboolean across;
    gboolean keyed;
    gboolean in_one_lane;
    gboolean aborts;
    gboolean filtered;
    gboolean all_overhead;
} Rule;

typedef struct {
    Rule rule;
    GArray *records;
    GArray *gaps;
    GArray *open;         /* record numbers, oldest first */
    TksInterval *results; /* by the number of the start, or of an unmatched end */
} Oracle;

static char *spell(const Rule *rule)
{
    static const char *const matches[] = {"first", "last", "nested", "fifo"};
    GString *text = g_string_new(NULL);

    if (rule->is_period)
        g_string_append(text, "period = e0\n");
    else
        g_string_printf(text, "start = e0\nend = e%d\nmatch = %s\n", !rule->same_event,
                        matches[rule->match]);
    g_string_append(text, rule->keyed    ? "key = key\n"
                          : rule->across ? "across-lanes = yes\n"
                                         : "within-lanes = yes\n");
    g_string_append(text, rule->in_one_lane ? "lane = l0\n" : "");
    g_string_append(text, rule->aborts ? "abort = e2\n" : "");
    g_string_append(text, rule->filtered ? "where = size > 1\n" : "");
    g_string_append(text, rule->all_overhead ? "overhead-all = yes\n" : "");
    return g_string_free(text, FALSE);
}

static const TksTestRecord *at(const Oracle *oracle, guint number)
{
    return tks_test_record(oracle->records, number);
}

static gboolean meets_gap(const Oracle *oracle, TksTime from, TksWide to, guint32 lane)
{
    for (guint i = 0; i < oracle->gaps->len; i++) {
        const TksGap *gap = &g_array_index(oracle->gaps, TksGap, i);

        if ((gap->lane == TKS_NONE || gap->lane == lane) && from < gap->to && to > gap->from)
            return TRUE;
    }
    return FALSE;
}

static void conclude(Oracle *oracle, guint first, guint last, TksOutcome outcome)
{
    const Rule *rule = &oracle->rule;
    const TksTestRecord *start = at(oracle, first);
    const TksTestRecord *end = at(oracle, last);
    TksInterval *result = &oracle->results[first];
    guint64 cost = rule->is_period ? 0 : overheads[end->record.lane];

    for (guint i = first + 1; i < last && rule->all_overhead && !rule->is_period; i++)
        cost += overheads[at(oracle, i)->record.lane];
    result->start = start->record.time;
    result->end = end->record.time;
    result->length = tks_time_distance(result->start, result->end);
    result->flags |= cost > result->length ? TKS_INTERVAL_CLAMPED : 0;
    result->length -= MIN(cost, result->length);
    result->lane = end->record.lane;
    result->outcome = outcome;
    if ((rule->filtered && (end->size >= 0 ? end->size : start->size) <= 1) ||
        (rule->in_one_lane && result->lane != 0))
        result->outcome = TKS_OUTCOME_EXCLUDED;
}

/* The place in the open list of the oldest or newest start that the record could close. */
static int find_open(const Oracle *oracle, guint number, gboolean newest)
{
    const TksTestRecord *record = at(oracle, number);
    int found = -1;

    for (guint i = 0; i < oracle->open->len && (newest || found < 0); i++) {
        const TksTestRecord *start = at(oracle, g_array_index(oracle->open, guint, i));

        if (oracle->rule.keyed ? start->key == record->key
                               : oracle->rule.across || start->record.lane == record->record.lane)
            found = (int)i;
    }
    return found;
}

static guint take_open(Oracle *oracle, int place)
{
    guint number = g_array_index(oracle->open, guint, place);

    g_array_remove_index(oracle->open, (guint)place);
    return number;
}

static void drop_open(Oracle *oracle, guint number)
{
    for (int place; (place = find_open(oracle, number, FALSE)) >= 0;) {
        guint start = take_open(oracle, place);

        conclude(oracle, start, start, TKS_OUTCOME_UNMATCHED_START);
    }
}

static void drop_at_gaps(Oracle *oracle, TksWide now)
{
    for (guint i = oracle->open->len; i-- > 0;) {
        guint start = g_array_index(oracle->open, guint, i);

        if (meets_gap(oracle, at(oracle, start)->record.time, now, at(oracle, start)->record.lane))
            conclude(oracle, take_open(oracle, (int)i), start, TKS_OUTCOME_ACROSS_GAP);
    }
}

static void open_start(Oracle *oracle, guint number)
{
    const Rule *rule = &oracle->rule;
    int earlier = find_open(oracle, number, FALSE);

    if (earlier >= 0 && rule->match == TKS_MATCH_FIRST)
        oracle->results[g_array_index(oracle->open, guint, earlier)].flags |=
            TKS_INTERVAL_RESTARTED;
    if ((earlier >= 0 && rule->match == TKS_MATCH_FIRST) ||
        (rule->keyed && at(oracle, number)->key < 0)) {
        conclude(oracle, number, number, TKS_OUTCOME_UNMATCHED_START);
        return;
    }
    if (rule->match == TKS_MATCH_LAST)
        drop_open(oracle, number);
    g_array_append_val(oracle->open, number);
}

static void step(Oracle *oracle, guint number)
{
    const Rule *rule = &oracle->rule;
    const TksRecord *record = &at(oracle, number)->record;
    gboolean closes = record->event == (rule->same_event || rule->is_period ? START : END);
    int place;

    drop_at_gaps(oracle, record->time);
    if (rule->in_one_lane && !rule->keyed && record->lane != 0)
        return;
    if (record->event == ABORT && rule->aborts)
        drop_open(oracle, number);
    place = closes ? find_open(oracle, number, rule->match == TKS_MATCH_NESTED) : -1;
    if (place >= 0) {
        guint start = take_open(oracle, place);

        conclude(oracle, start, number,
                 meets_gap(oracle, at(oracle, start)->record.time, record->time, record->lane)
                     ? TKS_OUTCOME_ACROSS_GAP
                     : TKS_OUTCOME_MATCHED);
    } else if (closes && record->event != START) {
        conclude(oracle, number, number, TKS_OUTCOME_UNMATCHED_END);
    }
    if (record->event == START && (place < 0 || rule->is_period))
        open_start(oracle, number);
}

static void run_oracle(Oracle *oracle)
{
    for (guint i = 0; i < oracle->records->len; i++)
        oracle->results[i] = (TksInterval){.outcome = TKS_OUTCOME_EXCLUDED};
    for (guint i = 0; i < oracle->records->len; i++)
        step(oracle, i);
    while (oracle->open->len > 0 && !oracle->rule.is_period) {
        guint start = take_open(oracle, 0);

        conclude(oracle, start, start, TKS_OUTCOME_UNMATCHED_START);
    }
}

static gboolean collect(const TksInterval *entries, gsize n, gpointer all)
{
    for (gsize i = 0; i < n; i++)
        if (entries[i].outcome != TKS_OUTCOME_EXCLUDED)
            g_array_append_val(all, entries[i]);
    return TRUE;
}

static void check_rule(TksRecording *recording, GArray *records, GArray *gaps, Rule rule)
{
    g_autofree char *options = spell(&rule);
    g_autoptr(TksIntervals) intervals = tks_test_pair(recording, options);
    g_autoptr(GArray) got = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree TksInterval *results = g_new0(TksInterval, records->len);
    guint next = 0;

    run_oracle(&(Oracle){rule, records, gaps, open, results});
    g_assert_true(tks_intervals_foreach(intervals, TKS_RANGE_ALL, collect, got, NULL, NULL));
    for (const TksInterval *wanted = results; wanted < results + records->len; wanted++) {
        const TksInterval *entry;

        if (wanted->outcome == TKS_OUTCOME_EXCLUDED)
            continue;
        g_assert_cmpuint(next, <, got->len);
        entry = &g_array_index(got, TksInterval, next++);
        if (entry->outcome != wanted->outcome)
            g_test_message("%s", options);
        g_assert_cmpint(entry->start, ==, wanted->start);
        g_assert_cmpuint(entry->outcome, ==, wanted->outcome);
        g_assert_cmpuint(entry->lane, ==, wanted->lane);
        if (wanted->outcome == TKS_OUTCOME_MATCHED) {
            g_assert_cmpint(entry->end, ==, wanted->end);
            g_assert_cmpuint(entry->length, ==, wanted->length);
            g_assert_cmpuint(entry->flags, ==, wanted->flags);
        }
    }
    g_assert_cmpuint(next, ==, got->len);
}

static Rule random_rule(GRand *rand)
{
    guint32 bits = g_rand_int(rand);
    Rule rule = {bits & 3,       (bits >> 2 & 7) == 0,  (bits >> 5 & 7) == 0,
                 bits >> 8 & 1,  (bits >> 9 & 3) == 0,  (bits >> 11 & 3) == 0,
                 bits >> 13 & 1, (bits >> 14 & 3) == 0, (bits >> 16 & 3) == 0};

    if (rule.is_period)
        rule.match = TKS_MATCH_FIRST;
    return rule;
}

static GArray *random_gaps(GRand *rand, GArray *records, guint count)
{
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(TksGap));

    for (guint i = 0; i < count; i++) {
        guint first = (guint)g_rand_int_range(rand, 0, (gint)records->len - 3);
        TksGap gap = {tks_test_record(records, first)->record.time,
                      tks_test_record(records, first + 1 + i % 3)->record.time, TKS_NO_CPU,
                      (guint32)g_rand_int_range(rand, -1, N_LANES), 0};

        if (gap.from < gap.to)
            g_array_append_val(gaps, gap);
    }
    return gaps;
}

static void check_recording(GRand *rand, guint size, TksTestPace pace, guint n_gaps, guint n_rules)
{
    g_autoptr(GArray) records = tks_test_generate(rand, size, pace, 4, N_LANES);
    g_autoptr(GArray) gaps = random_gaps(rand, records, n_gaps);
    g_autoptr(TksRecording) recording = NULL;

    tks_test_record(records, 3)->record.lane = N_LANES - 1;
    recording = tks_test_store(records, gaps, "overhead = l0=3, l2=40");
    for (guint i = 0; i < n_rules; i++) {
        Rule rule = random_rule(rand);

        rule.aborts |= size > 1000; /* which keeps the oracle's list short */
        check_rule(recording, records, gaps, rule);
    }
}

static void test_small_recordings(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (guint round = 0; round < 80; round++)
        check_recording(rand, (guint)g_rand_int_range(rand, 6, 400), round % TKS_TEST_N_PACES,
                        round / 4 % 5, 25);
}

static void test_across_chunks(void)
{
    g_autoptr(GRand) rand = tks_test_rand();

    for (TksTestPace pace = 0; pace < TKS_TEST_N_PACES; pace++)
        check_recording(rand, 5 * TKS_CHUNK_RECORDS, pace, 2 * pace, 4);
}

/* Its entry has left memory by the time that it ends. */
static void test_start_that_stays_open_long(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records = tks_test_generate(rand, 300000, TKS_TEST_STEADY, 2, 1);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;
    TksRecord *first = &tks_test_record(records, 0)->record;
    TksRecord *last = &tks_test_record(records, records->len - 1)->record;

    first->lane = last->lane = 1;
    last->event = END;
    recording = tks_test_store(records, NULL, NULL);
    latency = tks_test_measure(recording, "start = e0\nend = e1");
    g_assert_cmpuint(latency->statistics.tally.first, ==, last->time - first->time);
}

static void test_losses_outside_the_recording(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(GArray) records = tks_test_generate(rand, 2, TKS_TEST_STEADY, 2, 1);
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(TksGap));
    const TksGap losses[] = {
        {G_MININT64, tks_test_record(records, 0)->record.time, TKS_NO_CPU, TKS_NONE, 0},
        {tks_test_record(records, 1)->record.time, G_MAXINT64, TKS_NO_CPU, TKS_NONE, 0},
    };
    g_autoptr(TksRecording) recording =
        tks_test_store(records, g_array_append_vals(gaps, losses, G_N_ELEMENTS(losses)), NULL);
    g_autoptr(TksLatency) latency = tks_test_measure(recording, "start = e0\nend = e1");

    g_assert_cmpuint(latency->statistics.count, ==, 1);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/pairing/small-recordings", test_small_recordings);
    g_test_add_func("/pairing/across-chunks", test_across_chunks);
    g_test_add_func("/pairing/start-that-stays-open-long", test_start_that_stays_open_long);
    g_test_add_func("/pairing/losses-outside-the-recording", test_losses_outside_the_recording);
    return g_test_run();
}
