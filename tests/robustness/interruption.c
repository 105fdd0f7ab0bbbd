/* Whatever stops a command, its output is the old file or the new one, whole. */
#include "base/error.h"
#include "base/output-file.h"
#include "model/setup/setup-file.h"
#include "robustness/child.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <utime.h>

#define OLD "what was there before"
#define DRAFT ".tickscope-draft-"

enum {
    LAST_POINTS = 6, /* around the closing, the sync and the rename */
    DISK_SIZES = 12,
};

typedef struct {
    const char *name;
    const char *output;
    guint n_calls;
    gboolean from_profile;
    const char *words[6]; /* the command, its options, and the option that names the output */
} Writer;

static const Writer writers[] = {
    {"import", "out.tks", 12000, FALSE, {"import", "--force", "-o"}},
    {"save", "out.tks", 12000, TRUE, {"import", "--force", "--overhead=3", "-o"}},
    {"csv", "out.csv", 300, TRUE, {"export", "--as=csv", "-o"}},
    {"sqlite", "out.db", 1000, TRUE, {"export", "--as=sqlite", "-o"}},
    {"chrome-json", "out.json", 300, TRUE, {"export", "--as=chrome-json", "-o"}},
    {"svg", "out.svg", 10, TRUE, {"plot", "--kind=histogram", "-o"}},
    {"png", "out.png", 10, TRUE, {"plot", "--kind=timeline", "-o"}},
    {"pdf", "out.pdf", 10, TRUE, {"plot", "--kind=tail", "-o"}},
    {"report", "out.pdf", 10, TRUE, {"report", "-o"}},
    {"junit", "out.xml", 10, TRUE, {"check", "--period=start", "--budget=max<1s", "--junit"}},
};

typedef struct {
    const char *arguments[8];
    const char *name;
    const char *path;
    GBytes *whole;
} Fixture;

static guint count_drafts(void)
{
    g_autoptr(GDir) dir = g_dir_open(g_get_home_dir(), 0, NULL);
    guint count = 0;

    for (const char *name; (name = g_dir_read_name(dir));)
        count += g_str_has_prefix(name, DRAFT);
    return count;
}

static void assert_runs(const char *const *arguments)
{
    g_autoptr(TksTestRun) run = tks_test_run_under((TksTestConditions){0}, arguments);

    if (run->status != 0)
        g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpint(run->status, ==, 0);
}

static void set_up(Fixture *fixture, gconstpointer data)
{
    const Writer *writer = data;
    const char *input = tks_test_write_calls("calls.csv", writer->n_calls);
    guint n = g_strv_length((GStrv)writer->words);

    if (writer->from_profile) {
        assert_runs(TKS_TEST_ARGUMENTS("import", input, "-o", tks_test_path("calls.tks")));
        input = tks_test_path("calls.tks");
    }
    memcpy(fixture->arguments, writer->words, sizeof writer->words);
    fixture->name = writer->output;
    fixture->arguments[n] = fixture->path = tks_test_path(writer->output);
    fixture->arguments[n + 1] = input;
    assert_runs(fixture->arguments);
    fixture->whole = tks_test_read(fixture->path);
}

static void tear_down(Fixture *fixture, gconstpointer data)
{
    g_bytes_unref(fixture->whole);
}

/* A PDF holds the time at which it was made. */
static gboolean is_whole(const Fixture *fixture, GBytes *bytes)
{
    static const char ending[] = "%%EOF\n";
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);

    if (!g_str_has_suffix(fixture->name, ".pdf"))
        return g_bytes_equal(bytes, fixture->whole);
    return size == g_bytes_get_size(fixture->whole) &&
           memcmp(data + size - strlen(ending), ending, strlen(ending)) == 0;
}

/* Runs the command over an old file, and says whether that was replaced. */
static gboolean replaces(const Fixture *fixture, TksTestConditions conditions, TksTestRun **run)
{
    g_autoptr(GBytes) old = g_bytes_new_static(OLD, strlen(OLD));
    g_autoptr(GBytes) left = NULL;

    tks_test_write(fixture->name, OLD, -1);
    *run = tks_test_run_under(conditions, fixture->arguments);
    left = tks_test_read(fixture->path);
    g_assert_nonnull(left);
    g_assert_true(g_bytes_equal(left, old) || is_whole(fixture, left));
    return !g_bytes_equal(left, old);
}

static gboolean replaces_if_killed_at(const Fixture *fixture, guint64 point, guint *kills)
{
    g_autoptr(TksTestRun) run = NULL;
    gboolean is_replaced = replaces(fixture, (TksTestConditions){.killed_at = point}, &run);

    g_assert_true(run->status == -SIGKILL || (run->status == 0 && is_replaced));
    *kills += run->status == -SIGKILL;
    return is_replaced;
}

/* Spreads over the whole run, and then closes in on the moment when the file is replaced. */
static void test_killed(Fixture *fixture, gconstpointer data)
{
    guint64 before = 0;
    guint64 after = 1;
    guint kills = 0;

    for (; !replaces_if_killed_at(fixture, after, &kills); after += 1 + after / 3)
        before = after;
    while (after - before > 1) {
        guint64 middle = (before + after) / 2;

        *(replaces_if_killed_at(fixture, middle, &kills) ? &after : &before) = middle;
    }
    for (guint64 back = 0; back < MIN(after, LAST_POINTS); back++)
        g_assert_cmpint(replaces_if_killed_at(fixture, after - back, &kills), ==, back == 0);
    g_assert_cmpuint(kills, >, LAST_POINTS);
    g_test_message("Killed %u times, over %" G_GUINT64_FORMAT " points", kills, after);
}

static void test_full_disk(Fixture *fixture, gconstpointer data)
{
    gsize size = g_bytes_get_size(fixture->whole);

    for (guint i = 0; i < DISK_SIZES; i++) {
        TksTestConditions conditions = {.file_size = 1 + (size - 2) * i / (DISK_SIZES - 1)};
        g_autoptr(TksTestRun) run = NULL;

        g_assert_false(replaces(fixture, conditions, &run));
        g_assert_cmpint(run->status, ==, 2);
        tks_assert_matches(run->err,
                           "Cannot write [^\n]*: (File too large|No space left on device)\\.");
        g_assert_cmpuint(count_drafts(), ==, 0);
    }
}

static void test_setup_on_full_disk(void)
{
    g_autoptr(TksSetup) setup = tks_setup_parse("[import]\nclock = 25MHz\n", NULL);
    const char *path = tks_test_write("tickscope.ini", OLD, -1);
    g_autoptr(GError) error = NULL;
    g_autofree char *left = NULL;
    struct rlimit limit;

    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, limit.rlim_max});
    tks_setup_save(setup, path, &error);
    setrlimit(RLIMIT_FSIZE, &limit);
    g_assert_error(error, TKS_ERROR, TKS_ERROR_IO);
    g_assert_true(g_file_get_contents(path, &left, NULL, NULL));
    g_assert_cmpstr(left, ==, OLD);
    g_assert_cmpuint(count_drafts(), ==, 0);
}

static const char *make_old(const char *path)
{
    g_assert_cmpint(g_utime(path, &(struct utimbuf){1000, 1000}), ==, 0);
    return path;
}

static void test_only_abandoned_drafts_are_swept(void)
{
    const char *table = tks_test_write_calls("calls.csv", 10);
    g_autoptr(TksOutputFile) slow = tks_output_file_new(tks_test_path("slow"), FALSE, NULL);
    const char *abandoned = make_old(tks_test_write(DRAFT "aaaaaa", "", 0));
    const char *kept[] = {
        make_old(tks_output_file_draft(slow)),
        make_old(tks_test_write(DRAFT "of-my-own", "", 0)),
        tks_test_write(DRAFT "recent", "", 0),
    };

    assert_runs(TKS_TEST_ARGUMENTS("import", table, "-o", tks_test_path("calls.tks")));
    g_assert_false(g_file_test(abandoned, G_FILE_TEST_EXISTS));
    for (guint i = 0; i < G_N_ELEMENTS(kept); i++)
        g_assert_true(g_file_test(kept[i], G_FILE_TEST_EXISTS));
    g_assert_true(tks_output_file_commit(slow, NULL));
}

static void test_two_processes_share_a_profile(void)
{
    const char *path = tks_test_path("calls.tks");
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(TksLatency) latency = NULL;
    g_autoptr(TksTestRun) read = NULL;
    g_autoptr(TksTestRun) read_again = NULL;

    assert_runs(TKS_TEST_ARGUMENTS("import", tks_test_write_calls("a.csv", 12000), "-o", path));
    recording = tks_test_open(path, NULL);
    read = tks_test_cli("latency", path, "--json", NULL);
    g_assert_cmpstr(tks_test_json(read, "pairs.0.count"), ==, "12000");

    assert_runs(
        TKS_TEST_ARGUMENTS("import", tks_test_write_calls("b.csv", 7), "-o", path, "--force"));
    read_again = tks_test_cli("latency", path, "--json", NULL);
    g_assert_cmpstr(tks_test_json(read_again, "pairs.0.count"), ==, "7");
    latency = tks_test_measure(recording, "start = start\nend = end");
    g_assert_cmpuint(latency->statistics.count, ==, 12000);
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    for (const Writer *writer = writers; writer < writers + G_N_ELEMENTS(writers); writer++) {
        g_autofree char *killed = g_strconcat("/killed/", writer->name, NULL);
        g_autofree char *full = g_strconcat("/full-disk/", writer->name, NULL);

        g_test_add(killed, Fixture, writer, set_up, test_killed, tear_down);
        g_test_add(full, Fixture, writer, set_up, test_full_disk, tear_down);
    }
    g_test_add_func("/full-disk/setup", test_setup_on_full_disk);
    g_test_add_func("/drafts/only-abandoned-are-swept", test_only_abandoned_drafts_are_swept);
    g_test_add_func("/sharing/two-processes", test_two_processes_share_a_profile);
    return g_test_run();
}
