#include "robustness/child.h"

#include <sys/resource.h>
#include <sys/wait.h>

enum {
    MEMORY_CAP = 768 << 20,
    PROCESSOR_SECONDS = 30,
};

static void set_limit(int resource, rlim_t limit)
{
    setrlimit(resource, &(struct rlimit){limit, limit});
}

static void set_limits(gpointer data)
{
    const TksTestConditions *conditions = data;

    if (conditions->file_size)
        set_limit(RLIMIT_FSIZE, conditions->file_size);
    if (!TKS_TEST_SANITIZED) {
        set_limit(RLIMIT_DATA, MEMORY_CAP);
        set_limit(RLIMIT_CPU, PROCESSOR_SECONDS);
    }
}

static GStrv make_environment(const TksTestConditions *conditions)
{
    GStrv environment =
        g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", g_get_user_cache_dir(), TRUE);

    if (conditions->killed_at) {
        g_autofree char *point = g_strdup_printf("%" G_GUINT64_FORMAT, conditions->killed_at);

        environment = g_environ_setenv(environment, "LD_PRELOAD", TKS_TEST_KILLER, TRUE);
        environment = g_environ_setenv(environment, "TKS_TEST_KILLED_AT", point, TRUE);
        environment = g_environ_setenv(environment, "ASAN_OPTIONS",
                                       "verify_asan_link_order=0:detect_leaks=0", TRUE);
    }
    if (conditions->locale_dir) {
        environment = g_environ_setenv(environment, "LOCPATH", conditions->locale_dir, TRUE);
        environment = g_environ_setenv(environment, "LC_ALL", "de_DE.UTF-8", TRUE);
        environment = g_environ_setenv(environment, "LANGUAGE", "en", TRUE);
    }
    return environment;
}

TksTestRun *tks_test_run_under(TksTestConditions conditions, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) environment = make_environment(&conditions);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    TksTestRun *run = g_new0(TksTestRun, 1);
    int status = 0;

    g_strv_builder_add(builder, g_getenv("TKS_TEST_CLI"));
    g_strv_builder_addv(builder, (const char **)arguments);
    words = g_strv_builder_end(builder);
    g_spawn_sync(NULL, words, environment, G_SPAWN_DEFAULT, set_limits, &conditions, &run->out,
                 &run->err, &status, &error);
    g_assert_no_error(error);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    return run;
}

GBytes *tks_test_read(const char *path)
{
    char *bytes = NULL;
    gsize size = 0;

    return g_file_get_contents(path, &bytes, &size, NULL) ? g_bytes_new_take(bytes, size) : NULL;
}

const char *tks_test_write_calls(const char *name, guint count)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(count);
    g_autoptr(GString) table = g_string_new("time_us,event,duration,value,load\n");

    for (guint i = 0; i < count; i++)
        g_string_append_printf(table, "%u.5,start,,,0.%u\n%u,level,,%u.25,\n%u.125,end,,,\n",
                               i * 1000, g_rand_int(rand), i * 1000 + 1, i % 7,
                               i * 1000 + (guint)g_rand_int_range(rand, 2, 900));
    return tks_test_write(name, table->str, -1);
}
