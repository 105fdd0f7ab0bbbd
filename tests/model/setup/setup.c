#include "base/error.h"
#include "model/recording/recording-file.h"
#include "model/setup/setup-file.h"
#include "support/support.h"

static const char clean[] =
    "[import]\nclock = 25MHz\ncounter-down = true\n\n[names]\n0:2 = call start\n\n"
    "[pair psa_call]\nstart = 0:2\nend-lane = secure\nwhere = a < 1; b ~ x*\n";

static void test_as_people_type_it(void)
{
    g_autoptr(TksSetup) setup = tks_setup_parse(
        "\xef\xbb\xbf; Motor\r\n[ Import ]\r\n  Clock=25MHz  # measured\r\n--counter_down = "
        "Yes\r\n# names\r\n[NAMES]\r\n"
        "0:2 = \"call start\"\r\n\r\n[Pair  psa_call]\r\nSTART\t=\u00a00:2\u00a0\r\nend lane "
        "= secure\r\nlane =\r\n"
        "where = a < 1\r\nwhere = b ~ x*",
        NULL);
    g_autofree char *text = tks_setup_to_text(setup);

    g_assert_cmpstr(text, ==, clean);
}

static void test_any_name_survives(void)
{
    static const char *const names[] = {"a]b[", " x ", "\"q\"",  "l1\nl2", "#=;",    "\\d+\\n",
                                        "[",    "µ",   "a  # b", "a\"b",   "\u00a0x"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(TksSetup) setup = tks_setup_new();
        g_autoptr(TksSetup) parsed = NULL;
        g_autofree char *text = NULL;

        tks_setup_set(setup, TKS_SECTION_NAMES, names[i], names[i]);
        tks_setup_put_pair(setup, tks_pair_rule_new(names[i]));
        text = tks_setup_to_text(setup);
        parsed = tks_setup_parse(text, NULL);
        g_assert_cmpstr(tks_setup_get(parsed, TKS_SECTION_NAMES, names[i]), ==, names[i]);
        g_assert_nonnull(tks_setup_find_pair(parsed, names[i]));
    }
}

static void test_mistakes_are_named(void)
{
    static const char *const cases[][2] = {
        {"[import]\nclokc = 1", "line 2: .*“clokc”.*clock"},
        {"[import]\nclock = 1\nclock = 2", "line 3: .*twice"},
        {"[pairs a]", "line 1: .*not one of"},
        {"[pair a]\n[pair a]", "line 2: .*already"},
        {"clock = 1", "line 1: Expected a section"},
        {"[import]\nrestarts = perhaps", "true or false"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(tks_setup_parse(cases[i][0], &error));
        tks_assert_matches(error->message, cases[i][1]);
    }
}

static guint64 clock_of(TksOpenRequest request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TksRecording) recording = tks_recording_open(&request, NULL, &error);

    g_assert_no_error(error);
    return recording->clock.ticks;
}

static void test_precedence(void)
{
    const char *path = tks_test_write("run.csv", "cycles,event\n1,a\n", -1);
    const char *named = tks_test_write("named.ini", "[import]\nclock = 2", -1);
    const char *profile = tks_test_path("run.tks");
    g_autoptr(TksSetup) flags = tks_setup_parse("[import]\nclock = 3", NULL);
    g_autoptr(TksRecording) reshaped = NULL;

    tks_test_write(TKS_SETUP_FILE_NAME, "[import]\nclock = 1", -1);
    g_assert_cmpuint(clock_of((TksOpenRequest){.path = path}), ==, 1);
    g_assert_cmpuint(clock_of((TksOpenRequest){path, .setup_path = named}), ==, 2);
    g_assert_cmpuint(clock_of((TksOpenRequest){path, named, flags, .output = profile}), ==, 3);
    g_assert_cmpuint(clock_of((TksOpenRequest){.path = profile}), ==, 3);
    g_assert_cmpuint(clock_of((TksOpenRequest){profile, .setup_path = named}), ==, 2);
    reshaped = tks_test_open(profile, "counter-bits = 8");
    g_assert_cmpuint(tks_test_note_count(reshaped, "option-unused"), ==, 1);
}

static void test_says_which_file_applied(void)
{
    const char *path = tks_test_write("run.csv", "cycles,event\n1,a\n", -1);
    g_autoptr(TksTestRun) without = tks_test_cli("info", path, "--json", NULL);
    const char *beside = tks_test_write(TKS_SETUP_FILE_NAME, "[import]\nclock = 1", -1);
    g_autoptr(TksTestRun) with = tks_test_cli("info", path, "--json", NULL);
    g_autoptr(TksTestRun) import =
        tks_test_cli("import", path, "-o", tks_test_path("run.tks"), NULL);
    g_autoptr(TksTestRun) stored = tks_test_cli("info", tks_test_path("run.tks"), "--json", NULL);

    g_assert_cmpstr(tks_test_json(without, "setup"), ==, "null");
    g_assert_cmpstr(tks_test_json(with, "setup"), ==, beside);
    g_assert_cmpint(import->status, ==, 0);
    g_assert_cmpstr(tks_test_json(stored, "setup"), ==, "null");
}

static void test_names_that_fit_nothing(void)
{
    const char *path = tks_test_write("run.csv", "cycles,topic,event\n1,0,2\n", -1);
    g_autoptr(TksRecording) fitting = tks_test_open(path, "[names]\n0 = api\n0:2 = call");
    g_autoptr(TksRecording) mistyped = tks_test_open(path, "[names]\n0 = api\n0.2 = call\n7 = x");

    g_assert_cmpuint(fitting->notes->len, ==, 0);
    g_assert_cmpuint(tks_test_note_count(mistyped, "name-unused"), ==, 2);
    tks_assert_matches(g_array_index(mistyped->notes, TksNote, 0).message, "the first “0.2”");
}

static void test_rules_follow_renamed_events(void)
{
    g_autoptr(TksSetup) setup = tks_setup_parse(
        "[pair ends]\nstart = a\nend = b\nabort = c\n[pair stages]\nchain = a, b, c, d", NULL);
    const char *names[][2] = {{"a", "b"}, {"b", "a"}, {"c", "x, y"}};
    g_autoptr(GHashTable) renames = g_hash_table_new(g_str_hash, g_str_equal);
    TksPairRule *ends = setup->pairs->pdata[0];
    TksPairRule *stages = setup->pairs->pdata[1];

    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_hash_table_insert(renames, (gpointer)names[i][0], (gpointer)names[i][1]);
    tks_pair_rule_rename_events(ends, renames);
    tks_pair_rule_rename_events(stages, renames);
    g_assert_cmpstr(ends->start, ==, "b");
    g_assert_cmpstr(ends->end, ==, "a");
    g_assert_cmpstr(ends->abort, ==, "x, y");
    g_assert_cmpstr(stages->chain, ==, "b,a,c,d");
}

static void test_errors_name_their_option(void)
{
    static const char *const cases[][3] = {
        {"time,event\n1,a\n", "time-unit = parsec", "time-unit"},
        {"time,event\n1,a\n", "overhead = 1us", "clock"},
        {"time,event\n1,a\n300,a\n", "counter-bits = 8", "counter-bits"},
        {"", NULL, NULL},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(
            tks_test_try_open(tks_test_write("run.csv", cases[i][0], -1), cases[i][1], &error));
        g_assert_cmpstr(tks_error_option(error), ==, cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/setup/as-people-type-it", test_as_people_type_it);
    g_test_add_func("/setup/any-name-survives", test_any_name_survives);
    g_test_add_func("/setup/mistakes-are-named", test_mistakes_are_named);
    g_test_add_func("/setup/precedence", test_precedence);
    g_test_add_func("/setup/says-which-file-applied", test_says_which_file_applied);
    g_test_add_func("/setup/names-that-fit-nothing", test_names_that_fit_nothing);
    g_test_add_func("/setup/rules-follow-renamed-events", test_rules_follow_renamed_events);
    g_test_add_func("/setup/errors-name-their-option", test_errors_name_their_option);
    return g_test_run();
}
