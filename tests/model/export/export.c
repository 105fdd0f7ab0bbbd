#include "model/export/export.h"
#include "support/generated.h"

#include <sqlite3.h>

#define MIXED                                                                                      \
    "time_ns,topic,event,lane,duration,value,size,note\n"                                          \
    "-1500,t,\"a, \"\"b\"\"\",0,,,3,\"two\nlines\"\n"                                              \
    "-1500,,span,main,2001,,1.5,\n7,,level,main,,-2.5,,\n9007199254740993,,last,wörker,,,,x\n"

static char *export_records(TksRecording *recording, TksForm form, const char *path)
{
    g_autoptr(TksFilter) filter = tks_filter_new(recording, NULL, NULL, NULL, NULL);
    TksExportRequest request = {form, filter, .range = TKS_RANGE_ALL};
    g_autoptr(GError) error = NULL;
    g_autoptr(TksExported) exported = tks_export(&request, path, TRUE, NULL, &error);

    g_assert_no_error(error);
    g_assert_cmpuint(exported->n_rows, ==, recording->catalog->counts[TKS_LOG_SOURCE]);
    g_ptr_array_add(exported->notes, NULL);
    return g_strjoinv("\n", (char **)exported->notes->pdata);
}

static void assert_round_trip(TksRecording *recording, TksForm form)
{
    const char *path = tks_test_path("exported");
    g_autofree char *notes = export_records(recording, form, path);
    g_autoptr(TksRecording) again = tks_test_open(path, NULL);
    g_autofree char *before = tks_test_dump(recording, NULL);
    g_autofree char *after = tks_test_dump(again, NULL);

    tks_assert_matches(notes, "^(Times (are in ticks|were shifted).*)?$");
    g_assert_cmpstr(after, ==, before);
}

static void test_round_trips(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    g_autoptr(TksRecording) mixed = tks_test_open_text(MIXED, NULL);
    g_autoptr(TksRecording) wrapped = tks_test_open(tks_test_fixture("tfm/psa-wrap.bin"), NULL);

    assert_round_trip(mixed, TKS_FORM_CSV);
    assert_round_trip(mixed, TKS_FORM_CHROME_JSON);
    assert_round_trip(wrapped, TKS_FORM_CSV);
    for (TksTestPace pace = 0; pace < TKS_TEST_N_PACES; pace++) {
        g_autoptr(GArray) records = tks_test_generate(rand, 500, pace, 4, 3);
        g_autoptr(TksRecording) recording = NULL;

        /* Fields come back in the order of the columns. */
        tks_test_record(records, 0)->key = tks_test_record(records, 0)->size = 1;
        recording = tks_test_store(records, NULL, "clock = 1GHz");
        assert_round_trip(recording, TKS_FORM_CSV);
        assert_round_trip(recording, TKS_FORM_CHROME_JSON);
    }
}

static void test_awkward_names(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "[{\"ph\":\"i\",\"ts\":1,\"name\":\"=1+1\",\"cat\":\"@t\",\"tid\":\"+l\",\"args\":"
        "{\"tag\":\"-x\",\"ts\":-4,\"=f\":\" =y\"}}]",
        NULL);
    const char *path = tks_test_path("out.csv");
    g_autofree char *notes = export_records(recording, TKS_FORM_CSV, path);
    g_autoptr(TksRecording) again = tks_test_open(path, NULL);
    g_autofree char *csv = NULL;

    g_assert_true(g_file_get_contents(path, &csv, NULL, NULL));
    g_assert_cmpstr(csv, ==,
                    "time_ns,topic,event,lane,duration_ns,value,tag,field_ts,'=f\n"
                    "1000,'@t,'=1+1,'+l,,,'-x,-4,' =y\n");
    tks_assert_matches(notes, "field_ts.*apostrophe");
    g_assert_cmpint(again->catalog->first, ==, 1000);
}

static void test_losses_are_noted(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "cycles,event\n10,a\n20,b\n5,a\n", "restarts = true\noverhead = 2\nclock = 3MHz");
    g_autofree char *csv = export_records(recording, TKS_FORM_CSV, tks_test_path("a"));
    g_autofree char *json = export_records(recording, TKS_FORM_CHROME_JSON, tks_test_path("b"));

    tks_assert_matches(csv, "calibration.*1 gap.*--clock 3000000");
    tks_assert_matches(json, "calibration.*1 gap.*rounded");
}

static void assert_answer(const char *path, const char *sql, const char *expected)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *statement = NULL;

    g_assert_cmpint(sqlite3_open(path, &database), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_step(statement), ==, SQLITE_ROW);
    g_assert_cmpstr((const char *)sqlite3_column_text(statement, 0), ==, expected);
    sqlite3_finalize(statement);
    sqlite3_close(database);
}

static void test_sqlite(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(MIXED, NULL);
    const char *path = tks_test_path("out.db");
    g_autofree char *notes = export_records(recording, TKS_FORM_SQLITE, path);

    g_assert_cmpstr(notes, ==, "");
    assert_answer(path, "SELECT max(time) FROM records", "9007199254740993");
    assert_answer(path, "SELECT sum(duration) + sum(value) FROM records", "1998.5");
    assert_answer(path, "SELECT fields ->> 'note' FROM records WHERE topic = 't'", "two\nlines");
    assert_answer(path, "SELECT clock_hz = 1e9 FROM recording", "1");
}

static void test_intervals(void)
{
    const char *dump = tks_test_fixture("tfm/psa.bin");
    const char *csv = tks_test_path("out.csv");
    const char *json = tks_test_path("out.json");
    g_autoptr(TksTestRun) direct =
        tks_test_cli("latency", dump, "--start=0:2", "--end=0:3", "--json", NULL);
    g_autoptr(TksTestRun) written =
        tks_test_cli("export", dump, "--start=0:2", "--end=0:3", "-o", csv, NULL);
    g_autoptr(TksTestRun) again = tks_test_cli("latency", csv, "--span=0:2 -> 0:3", "--json", NULL);
    g_autoptr(TksTestRun) onto_input = tks_test_cli("export", csv, "-o", csv, NULL);
    g_autoptr(TksTestRun) no_clock = tks_test_cli("export", dump, "-o", json, NULL);

    tks_assert_matches(written->out, "Wrote 40 intervals");
    g_assert_cmpstr(tks_test_json(again, "pairs.0.total"), ==,
                    tks_test_json(direct, "pairs.0.total"));
    tks_assert_matches(onto_input->err, "is an input");
    tks_assert_matches(no_clock->err, "--clock");
    g_assert_false(g_file_test(json, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/export/round-trips", test_round_trips);
    g_test_add_func("/export/awkward-names", test_awkward_names);
    g_test_add_func("/export/losses-are-noted", test_losses_are_noted);
    g_test_add_func("/export/sqlite", test_sqlite);
    g_test_add_func("/export/intervals", test_intervals);
    return g_test_run();
}
