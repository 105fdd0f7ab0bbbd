#include "model/sql/query.h"
#include "support/generated.h"

#include <gio/gio.h>

#define PAIRS "[pair p]\nstart = e0\nend = e1\nmatch = fifo\n[pair q]\nperiod = e1\n"

static void ignore_columns(const char *const *names, guint n_columns, gpointer data)
{
}

static gboolean append_row(const TksValue *values, guint n_columns, gpointer text)
{
    for (guint i = 0; i < n_columns; i++) {
        g_autofree char *cell = tks_value_to_string(&values[i]);

        g_string_append_printf(text, "%s%c", cell, i + 1 < n_columns ? ',' : ';');
    }
    return TRUE;
}

static char *try_query(TksRecording *recording, const char *sql, const TksJob *job, GError **error)
{
    GString *text = g_string_new(NULL);
    TksQuery query = {recording, NULL, TKS_RANGE_ALL, sql, ignore_columns, append_row, text};

    return g_string_free(text, !tks_query_run(&query, job, error));
}

static char *run_query(TksRecording *recording, const char *sql)
{
    g_autoptr(GError) error = NULL;
    char *text = try_query(recording, sql, NULL, &error);

    g_assert_no_error(error);
    return text;
}

static void assert_rows(TksRecording *recording, const char *sql, const char *expected)
{
    g_autofree char *text = run_query(recording, sql);

    g_assert_cmpstr(text, ==, expected);
}

/* T and N stand for the columns of times and names. With a + before them, SQLite tests every row.
 */
static void assert_same_as_scan(TksRecording *recording, gboolean of_intervals, const char *where,
                                TksTime low, TksTime high)
{
    g_autofree char *low_text = g_strdup_printf("%" G_GINT64_FORMAT, low);
    g_autofree char *high_text = g_strdup_printf("%" G_GINT64_FORMAT, high);
    g_autofree char *expected = NULL;

    for (guint narrows = 0; narrows < 2; narrows++) {
        g_autoptr(GString) sql = g_string_new(where);

        g_string_prepend(sql, of_intervals
                                  ? "select count(*), sum(start % 97) from intervals where "
                                  : "select count(*), sum(time % 97) from records where ");
        g_string_replace(sql, "T", narrows ? "T" : "+T", 0);
        g_string_replace(sql, "N", narrows ? "N" : "+N", 0);
        g_string_replace(sql, "T", of_intervals ? "start" : "time", 0);
        g_string_replace(sql, "N", of_intervals ? "pair" : "name", 0);
        g_string_replace(sql, "L", low_text, 0);
        g_string_replace(sql, "H", high_text, 0);
        if (narrows)
            assert_rows(recording, sql->str, expected);
        else
            expected = run_query(recording, sql->str);
    }
}

static void test_conditions(void)
{
    static const char *const conditions[] = {
        "T >= L and T < H",
        "T > L and T <= H and N in ('e1', 'q')",
        "T = L or T = H or T between L and H",
        "T in (L, H)",
        "T < H + 0.5 and T > L - 0.5",
        "(T <= H and N = 'e0') or (T >= L and N = 'p') or T = L",
        "N = 'E1' collate nocase or T > null",
    };
    g_autoptr(GRand) rand = tks_test_rand();

    for (TksTestPace pace = 0; pace < TKS_TEST_N_PACES; pace++) {
        g_autoptr(GArray) records = tks_test_generate(rand, 40000, pace, 3, 2);
        g_autoptr(TksRecording) recording = tks_test_store(records, NULL, PAIRS);
        g_autoptr(TksLatency) period = tks_test_measure(recording, "period = e1");
        g_autofree char *count =
            g_strdup_printf("%" G_GUINT64_FORMAT ";", period->statistics.count);

        assert_rows(recording, "select count(*) from records", "40000;");
        assert_rows(recording, "select count(*) from intervals where pair = 'q'", count);
        for (guint i = 0; i < 2 * G_N_ELEMENTS(conditions); i++)
            assert_same_as_scan(
                recording, i % 2 == 1, conditions[i / 2],
                tks_test_record(records, (guint)g_rand_int_range(rand, 0, 20000))->record.time,
                tks_test_record(records, (guint)g_rand_int_range(rand, 20000, 40000))->record.time);
    }
}

static void test_columns(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text(
        "cycles,topic,event,duration,value,id\n1,t,a,,,7\n2,t,b,5,,x\n3,,c,,2.5,\n", NULL);

    assert_rows(
        recording, "select * from records; -- all",
        "1,t,a,main,,,{\"id\":7};2,t,b,main,5,,{\"id\":\"x\"};3,,c,main,,2.5,{\"value\":2.5};");
    assert_rows(recording, "select * from intervals", "b,2,7,5,main;");
    assert_rows(recording, "select key from records, json_each(fields) where time = 2", "id;");
    assert_rows(recording, "select count(*) from derived", "0;");
}

static void test_only_reads(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("cycles,event\n1,a\n", NULL);
    const char *path = tks_test_path("made.db");
    g_autofree char *attach = g_strdup_printf("attach '%s' as made", path);
    g_autofree char *vacuum = g_strdup_printf("vacuum into '%s'", path);
    const char *const refused[] = {
        attach,
        vacuum,
        "delete from records",
        "create table t(a)",
        "create temp table t(a)",
        "pragma query_only = 0",
        "begin",
        "select load_extension('none')",
        "select 1; select 2",
        "",
        "select * from record",
    };

    for (guint i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(try_query(recording, refused[i], NULL, &error));
        g_assert_nonnull(error);
    }
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_cancel(void)
{
    g_autoptr(TksRecording) recording = tks_test_open_text("cycles,event\n1,a\n", NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_null(try_query(recording,
                            "with recursive n(i) as (select 1 union all select i + 1 from n) "
                            "select count(*) from n",
                            &(TksJob){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/query/conditions", test_conditions);
    g_test_add_func("/query/columns", test_columns);
    g_test_add_func("/query/only-reads", test_only_reads);
    g_test_add_func("/query/cancel", test_cancel);
    return g_test_run();
}
