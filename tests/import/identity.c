/* A field that looks like a number keeps its identity as a key, as a group and in SQL. */
#include "import/reading.h"
#include "model/latency/groups.h"

/* A line is these parts with the time, the event and the id between them. */
static const struct {
    const char *heading;
    const char *parts[3];
    const char *setup;
} containers[] = {
    {"time,event,id\n", {"", ",", ","}, ""},
    {"", {"[", ".0] ", " id="}, ""},
    {"", {"", " ", " "}, "pattern = (?<time>[0-9]+) (?<event>[a-z]+) (?<id>.+)"},
};

static TksRecording *open_two_intervals(guint container, const char *const ids[4])
{
    const char *const *parts = containers[container].parts;
    g_autoptr(GString) text = g_string_new(containers[container].heading);

    for (guint i = 0; i < 4; i++)
        g_string_append_printf(text, "%s%u%s%s%s%s\n", parts[0], i + 1, parts[1],
                               i < 2 ? "begin" : "end", parts[2], ids[i]);
    return tks_test_open_text(text->str, containers[container].setup);
}

static void test_keys_and_groups(void)
{
    static const char *const distinct[][2] = {
        {"00e1", "00e2"}, {"1.1", "1.10"}, {"1.0", "1.00"},
        {"1e3", "1000"},  {"2s", "2ms"},   {"0.10000000000000000001", "0.10000000000000000002"},
    };

    for (guint container = 0; container < G_N_ELEMENTS(containers); container++) {
        g_autoptr(TksRecording) integers =
            open_two_intervals(container, (const char *[]){"007", "0x1f", "31.0", "0x7"});
        g_autoptr(TksLatency) by_value =
            tks_test_measure(integers, "start = *begin*\nend = *end*\nkey = id");

        g_assert_cmpuint(by_value->statistics.count, ==, 2);
        for (guint i = 0; i < G_N_ELEMENTS(distinct); i++) {
            const char *a = distinct[i][0], *b = distinct[i][1];
            g_autoptr(TksRecording) recording =
                open_two_intervals(container, (const char *[]){a, b, b, a});
            g_autoptr(TksLatency) latency =
                tks_test_measure(recording, "start = *begin*\nend = *end*\nkey = id\nby = id");
            g_autoptr(GArray) groups = tks_latency_groups(latency, NULL, NULL);

            g_assert_cmpuint(latency->statistics.count, ==, 2);
            g_assert_cmpuint(groups->len, ==, 2);
            g_assert_cmpstr(g_array_index(groups, TksGroup, 0).name, ==, a);
            g_assert_cmpstr(g_array_index(groups, TksGroup, 1).name, ==, b);
        }
    }
    assert_text("time;event;v\n0,5;a;1,10\n", NULL, "500000000 a main v=1.10\n", NULL);
}

static void assert_selects(const char *path, const char *condition, const char *count)
{
    g_autoptr(TksTestRun) run = tks_test_cli("records", path, "--where", condition, "--json", NULL);

    g_assert_cmpstr(tks_test_json(run, "records.#"), ==, count);
}

static void test_conditions(void)
{
    const char *versions =
        tks_test_write("versions", "time,event,v\n1,a,1.1\n2,a,1.10\n3,a,0x1f\n", -1);
    const char *log = tks_test_write(
        "log", "[1.0] took=900us\n[2.0] took=15 ms\n[3.0] took=2s\n[4.0] took=500\n", -1);
    const char *table =
        tks_test_write("table", "time,event,took\n1,a,900us\n2,a,15 ms\n3,a,2s\n4,a,none\n", -1);
    g_autoptr(TksRecording) mixed = tks_test_open(log, NULL);
    g_autoptr(TksTestRun) json = tks_test_cli("records", versions, "--json", NULL);

    assert_selects(versions, "v == 1.1", "2");
    assert_selects(versions, "v == '1.1'", "1");
    assert_selects(versions, "v == '1.10'", "1");
    assert_selects(versions, "v ~ 0x1*", "1");
    assert_selects(versions, "v == 31", "1");
    g_assert_cmpstr(tks_test_json(json, "records.2.fields.v"), ==, "31");
    for (guint i = 0; i < 2; i++) {
        assert_selects(i ? table : log, "took > 100ms", "1");
        assert_selects(i ? table : log, "took <= 0.015 s", "2");
        assert_selects(i ? table : log, "took == 2000ms", "1");
    }
    assert_selects(log, "took > 100", "2");
    g_assert_cmpuint(tks_test_note_count(mixed, "mixed-units"), ==, 2);
}

static void test_addresses(void)
{
    const char *path = tks_test_write("pointers",
                                      "time,event,p\n1,a,0xffff888000000010\n2,a,"
                                      "18446612682070032408\n3,a,00e1\n4,a,00e2\n5,a,0x10\n",
                                      -1);
    g_autoptr(TksTestRun) sql = tks_test_cli("sql", path,
                                             "SELECT count(DISTINCT fields ->> 'p'), max(fields "
                                             "->> 'p'), min(fields ->> 'p') FROM records",
                                             "--json", NULL);
    g_autoptr(TksTestRun) text = tks_test_cli("records", path, NULL);
    g_autoptr(TksTestRun) json = tks_test_cli("records", path, "--json", NULL);
    g_autoptr(TksTestRun) groups =
        tks_test_cli("latency", path, "--period", "a", "--by", "p", NULL);

    tks_assert_matches(groups->out, " 0xffff888000000018 ");
    g_assert_cmpstr(tks_test_json(sql, "rows.0.0"), ==, "5");
    g_assert_cmpstr(tks_test_json(sql, "rows.0.1"), ==, "0xffff888000000018");
    g_assert_cmpstr(tks_test_json(sql, "rows.0.2"), ==, "16");
    tks_assert_matches(text->out, "p=0xffff888000000010.*p=0xffff888000000018");
    tks_assert_matches(json->out, "\"p\": ?18446612682070032400");
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/identity/keys-and-groups", test_keys_and_groups);
    g_test_add_func("/identity/conditions", test_conditions);
    g_test_add_func("/identity/addresses", test_addresses);
    return g_test_run();
}
