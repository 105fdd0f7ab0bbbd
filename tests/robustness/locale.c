/* A locale with decimal commas changes no result. */
#include "robustness/child.h"

#include <locale.h>

static gboolean make_locale(void)
{
    const char *words[] = {"localedef", "-i", "de_DE", "-f", "UTF-8", tks_test_path("de_DE.UTF-8"),
                           NULL};
    int status = 1;
    gboolean has_commas;

    if (!g_spawn_sync(NULL, (GStrv)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, NULL, NULL, &status, NULL) ||
        status != 0)
        return FALSE;
    g_setenv("LOCPATH", g_get_home_dir(), TRUE);
    has_commas = setlocale(LC_NUMERIC, "de_DE.UTF-8") && *localeconv()->decimal_point == ',';
    setlocale(LC_NUMERIC, "C");
    g_unsetenv("LOCPATH");
    g_assert_true(has_commas);
    return TRUE;
}

/* Compares what is printed, and the file that the last argument names. */
static void assert_same(const char *const *arguments)
{
    const char *last = arguments[g_strv_length((GStrv)arguments) - 1];
    g_autoptr(TksTestRun) plain = tks_test_run_under((TksTestConditions){0}, arguments);
    g_autoptr(GBytes) plain_file = tks_test_read(last);
    g_autoptr(TksTestRun) german =
        tks_test_run_under((TksTestConditions){.locale_dir = g_get_home_dir()}, arguments);
    g_autoptr(GBytes) german_file = tks_test_read(last);

    if (plain->status != 0)
        g_assert_cmpstr(plain->err, ==, "");
    g_assert_cmpint(german->status, ==, 0);
    g_assert_cmpstr(german->out, ==, plain->out);
    g_assert_cmpstr(german->err, ==, plain->err);
    g_assert_true(!plain_file || g_bytes_equal(plain_file, german_file));
}

#define same(...) assert_same(TKS_TEST_ARGUMENTS(__VA_ARGS__))

static void test_decimal_commas(void)
{
    const char *calls = tks_test_write_calls("calls.csv", 50);
    const char *out = tks_test_path("out");

    if (!make_locale()) {
        g_test_skip("localedef cannot make de_DE");
        return;
    }
    same("info", tks_test_fixture("tfm/psa.bin"), "--clock=12.5MHz", "--json");
    same("records", calls, "--where=load > 0.25", "--from=1.5ms", "--json");
    same("records", calls);
    same("counters", calls, "--json");
    same("latency", calls, "--percentile=99.99", "--deadline=0.5ms", "--json");
    same("latency", calls);
    same("explain", calls, "--json");
    same("compare", calls, tks_test_write_calls("other.csv", 60), "--threshold=2.5%", "--json");
    same("sql", calls, "SELECT avg(value) * 1.5 FROM records", "--json");
    same("check", calls, "--budget=mean < 1.5ms", "--junit", out);
    same("export", calls, "--as=csv", "-o", out);
    same("export", calls, "--as=chrome-json", "-o", out);
    same("plot", calls, "--kind=tail", "-o", tks_test_path("out.svg"));
    same("import", calls, "--force", "-o", out);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/locale/decimal-commas", test_decimal_commas);
    return g_test_run();
}
