/* Text from a recording stays text wherever it is shown or written. */
#include "robustness/child.h"

/* Markup, a table's bar, a link, quotes, a formula, terminal codes, a line end, a right-to-left
 * override, a non-character and bytes that are not UTF-8. */
#define HOSTILE                                                                                    \
    "=1<script>]]>&x;|[a](b)`'\"\\%s\033[2J\a\n\xc2\x9b"                                           \
    "\xe2\x80\xae\xef\xbf\xbf\xff\xc3("

static char *make_valid(const char *suffix)
{
    g_autofree char *name = g_strconcat(HOSTILE, suffix, NULL);

    return g_utf8_make_valid(name, -1);
}

/* Every kind of name is hostile: the file's, and those of topics, events, lanes, fields and groups.
 */
static const char *write_recording(void)
{
    g_autoptr(GString) cell = g_string_new(HOSTILE);
    g_autoptr(GString) table = g_string_new("time_us,topic,event,lane,duration,value,\"@f\",id\n");

    g_string_replace(cell, "\"", "\"\"", 0);
    for (guint i = 0; i < 40; i++)
        g_string_append_printf(table,
                               "%u,\"@t\",\"@_start\",\"@l\",,,\"@v\",\"@g\"\n"
                               "%u,\"@t\",\"@s\",\"@l\",2,,,\n"
                               "%u,\"@t\",\"@c\",\"@l\",,7,,\n"
                               "%u,\"@t\",\"@_end\",\"@l\",,,\"@v\",\"@g\"\n",
                               i * 1000, i * 1000 + 1, i * 1000 + 4, i * 1000 + (i == 9 ? 900 : 9));
    g_string_replace(table, "@", cell->str, 0);
    return tks_test_write(HOSTILE ".csv", table->str, -1);
}

/* XML may carry any character beyond ASCII as it is. A terminal would act on some. */
static void assert_harmless(const char *text, gboolean is_for_terminal)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (c != '\n' && (c < ' ' || (is_for_terminal && (g_unichar_iscntrl(c) || c == 0x202e))))
            g_error("U+%04X is left in: %s", c, g_strescape(text, NULL));
    }
}

static TksTestRun *run_harmlessly(int status, const char *const *arguments)
{
    TksTestRun *run = tks_test_run_under((TksTestConditions){0}, arguments);

    if (run->status != status)
        g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpint(run->status, ==, status);
    assert_harmless(run->out, TRUE);
    assert_harmless(run->err, TRUE);
    return run;
}

#define run(status, ...) run_harmlessly(status, TKS_TEST_ARGUMENTS(__VA_ARGS__))

static void assert_shows_name(TksTestRun *result)
{
    tks_assert_matches(result->out, "=1<script>");
    tks_test_run_free(result);
}

static char *read_text(const char *path)
{
    char *text = NULL;

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void refuse_script(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, gpointer data, GError **error)
{
    g_assert_cmpstr(element, !=, "script");
}

static void assert_plain_xml(const char *path)
{
    static const GMarkupParser parser = {.start_element = refuse_script};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_autofree char *xml = read_text(path);
    g_autoptr(GError) error = NULL;

    assert_harmless(xml, FALSE);
    /* XML allows these neither as they are nor by number. */
    g_assert_false(g_regex_match_simple("\\x{ffff}|&#x(1b|7|ffff);", xml, 0, 0));
    if (g_markup_parse_context_parse(context, xml, -1, &error))
        g_markup_parse_context_end_parse(context, &error);
    g_assert_no_error(error);
}

static void test_terminal(void)
{
    const char *path = write_recording();

    assert_shows_name(run(0, "info", path));
    assert_shows_name(run(0, "records", path));
    assert_shows_name(run(0, "counters", path));
    assert_shows_name(run(0, "latency", path, "--by=id"));
    assert_shows_name(run(0, "latency", path, "--by=path"));
    assert_shows_name(run(0, "explain", path));
    assert_shows_name(run(0, "compare", path, path));
    assert_shows_name(run(1, "check", path, "--budget=max<1"));
    assert_shows_name(run(0, "sql", path, "SELECT * FROM records"));
    assert_shows_name(run(0, "import", path, "-o", tks_test_path(HOSTILE ".tks")));
    assert_shows_name(run(0, "export", path, "--as=csv", "-o", tks_test_path(HOSTILE ".out")));
    tks_test_run_free(run(2, "records", path, "--event=script"));
    tks_test_run_free(run(2, "records", path, "--where=script==1"));
}

static void test_json(void)
{
    const char *path = write_recording();
    g_autofree char *lane = make_valid("l");
    g_autofree char *group = make_valid("g");
    g_autoptr(TksTestRun) records = run(0, "records", path, "--json");
    g_autoptr(TksTestRun) latency = run(0, "latency", path, "--by=id", "--json");
    g_autoptr(TksTestRun) explain = run(0, "explain", path, "--json");
    g_autoptr(TksTestRun) sql = run(0, "sql", path, "SELECT lane FROM records", "--json");

    g_assert_cmpstr(tks_test_json(records, "records.0.lane"), ==, lane);
    g_assert_cmpstr(tks_test_json(latency, "pairs.0.groups.0.name"), ==, group);
    g_assert_cmpstr(tks_test_json(explain, "interval.lane"), ==, lane);
    g_assert_cmpstr(tks_test_json(sql, "rows.0.0"), ==, lane);
}

static void test_junit(void)
{
    const char *xml = tks_test_path("junit.xml");

    tks_test_run_free(run(1, "check", write_recording(), "--budget=max<1", "--junit", xml));
    assert_plain_xml(xml);
}

static void test_markdown(void)
{
    const char *path = write_recording();
    g_autoptr(TksTestRun) compared = run(0, "compare", path, path, "--markdown");
    g_autoptr(GRegex) escapes = g_regex_new("\\\\[[:punct:]]", 0, 0, NULL);
    g_autofree char *live = g_regex_replace_literal(escapes, compared->out, -1, 0, "", 0, NULL);

    tks_assert_matches(live, "script");
    g_assert_false(g_regex_match_simple("<script|&x;|\\|\\[?a\\b|\\]\\(|`", live, 0, 0));
}

/* An apostrophe keeps a formula from running, and the names still come back as they were. */
static void test_csv_export(void)
{
    const char *csv = tks_test_path("out.csv");
    g_autofree char *lane = make_valid("l");
    g_autofree char *text = NULL;
    g_autoptr(TksRecording) again = NULL;

    tks_test_run_free(run(0, "export", write_recording(), "--as=csv", "-o", csv));
    text = read_text(csv);
    g_assert_true(g_utf8_validate(text, -1, NULL));
    g_assert_false(g_regex_match_simple("(?<!')=1<", text, 0, 0));
    again = tks_test_open(csv, NULL);
    g_assert_cmpuint(again->catalog->counts[TKS_LOG_SOURCE], ==, 160);
    g_assert_cmpstr(tks_recording_lane_name(again, 0), ==, lane);
}

static void test_chrome_export(void)
{
    const char *json = tks_test_path("out.json");
    g_autofree char *name = make_valid("_start");
    g_autoptr(TksRecording) again = NULL;

    tks_test_run_free(run(0, "export", write_recording(), "--as=chrome-json", "-o", json));
    again = tks_test_open(json, NULL);
    g_assert_cmpuint(again->catalog->counts[TKS_LOG_SOURCE], ==, 160);
    g_assert_cmpstr(again->event_names[0].name, ==, name);
}

static void test_plots(void)
{
    static const char *const kinds[] = {"timeline", "histogram", "over-time", "tail"};
    const char *path = write_recording();
    const char *svg = tks_test_path("plot.svg");

    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        tks_test_run_free(run(0, "plot", path, "--kind", kinds[i], "-o", svg));
        assert_plain_xml(svg);
    }
    tks_test_run_free(run(0, "report", path, "-o", tks_test_path("report.pdf")));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/names/terminal", test_terminal);
    g_test_add_func("/names/json", test_json);
    g_test_add_func("/names/junit", test_junit);
    g_test_add_func("/names/markdown", test_markdown);
    g_test_add_func("/names/csv-export", test_csv_export);
    g_test_add_func("/names/chrome-export", test_chrome_export);
    g_test_add_func("/names/plots", test_plots);
    return g_test_run();
}
