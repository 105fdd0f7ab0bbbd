/* Logs with very many different words. */
#include "import/reading.h"

static void append_word(GString *text, guint number)
{
    for (guint i = 0; i < 5; i++, number /= 20)
        g_string_append_c(text, (char)('g' + number % 20));
}

/* Each "@" in `lines` is the round's own word. */
static void append_rounds(GString *text, guint n_rounds, const char *lines)
{
    g_auto(GStrv) split = g_strsplit(lines, "\n", -1);

    for (guint round = 0; round < n_rounds; round++) {
        for (guint line = 0; split[line]; line++) {
            g_string_append_printf(text, "%u.0 box ", 1000000000 + (guint)text->len);
            for (const char *at = split[line]; *at; at++) {
                if (*at == '@')
                    append_word(text, round);
                else
                    g_string_append_c(text, *at);
            }
            g_string_append_c(text, '\n');
        }
    }
}

static void assert_names(const GString *text, const char *setup, const char *expected)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(text->str, setup);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < MIN(recording->catalog->events->len, 10); i++)
        g_string_append_printf(names, "%s%s", i ? "\n" : "", recording->event_names[i].full);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_shapes(void)
{
    static const struct {
        guint n_rounds;
        const char *lines;
        const char *names;
    } cases[] = {
        {700, "a: session @ opened\na: session @ closed", "a:session # opened\na:session # closed"},
        {700, "a: job start\na: job @\na: job end", "a:job start\na:job #\na:job end"},
        {700, "a: GET /srv/@/1.png took 3 ms.", "a:GET # took # ms."},
        {700, "a: login user=@ ok", "a:login user=# ok"},
        {700, "a: set @=1", "a:set #=#"},
        {700, "a: lost '@'.", "a:lost '#'."},
        {1500, "a: move @ to x@", "a:move # to #"},
        {6000, "a: @ connected\na: link up", "a:# connected\na:link up"},
        {6000, "@: started\ncron: started", "#:started\ncron:started"},
        {3, "a: session @", "a:session ggggg\na:session hgggg\na:session igggg"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(NULL);

        append_rounds(text, cases[i].n_rounds, cases[i].lines);
        assert_names(text, NULL, cases[i].names);
    }
}

static void test_frequent_word_that_comes_late(void)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_rounds(text, 3000, "a: job @");
    append_rounds(text, 300, "a: job done");
    assert_names(text, NULL, "a:job #\na:job done");
    assert_names(text, "pattern = ^(?<time>[0-9.]+)", "# box a: job #\n# box a: job done");
}

static void test_word_is_a_key(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;

    append_rounds(text, 700, "a: request @ start");
    append_rounds(text, 699, "a: request @ end");
    recording = tks_test_open_text(text->str, NULL);
    latency = tks_test_measure(recording, "start = request # start\nend = request # end\nkey = n1");
    g_assert_cmpuint(latency->statistics.count, ==, 699);
    g_assert_cmpuint(tks_test_note_count(recording, "varying-word"), ==, 1399);
}

/* No place has many words, but their combinations are many. */
static void test_limit(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 0; i < 21000; i++) {
        g_string_append(text, "[1.0] a ");
        append_word(text, i / 200);
        append_word(g_string_append_c(text, ' '), i % 200);
        g_string_append_c(text, '\n');
    }
    recording = tks_test_open_text(text->str, NULL);
    g_assert_cmpuint(recording->catalog->events->len, ==, 20001);
    g_assert_cmpuint(recording->catalog->counts[TKS_LOG_SOURCE], ==, 21000);
    g_assert_cmpuint(tks_test_note_count(recording, "many-names"), ==, 1000);
}

static void test_many_processes(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(TksRecording) recording = NULL;

    for (guint i = 1; i <= 20100; i++)
        g_string_append_printf(text, "Jan  1 00:00:01 box cron[%u]: run\n", i);
    g_string_append(text,
                    "Jan  1 00:00:02 box cron[7]: end\nJan  1 00:00:02 box cron[20050]: end\n");
    recording = tks_test_open_text(text->str, NULL);
    g_assert_cmpuint(recording->catalog->lanes->len, ==, 20001);
    assert_records(recording, "end",
                   "2000000000 cron:end thread-7 text=end\n2000000000 cron:end (other) text=end "
                   "thread=20050\n");
}

static void test_id_without_a_digit(void)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_rounds(
        text, 1, "a: request 3fa29c01 start\na: request dfbaaafa start\na: request 12345678 start");
    assert_names(text, NULL, "a:request # start");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/log-names/shapes", test_shapes);
    g_test_add_func("/log-names/frequent-word-that-comes-late", test_frequent_word_that_comes_late);
    g_test_add_func("/log-names/word-is-a-key", test_word_is_a_key);
    g_test_add_func("/log-names/limit", test_limit);
    g_test_add_func("/log-names/id-without-a-digit", test_id_without_a_digit);
    g_test_add_func("/log-names/many-processes", test_many_processes);
    return g_test_run();
}
