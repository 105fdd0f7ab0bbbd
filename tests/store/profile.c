#include "model/recording/recording-file.h"
#include "model/records/filter.h"
#include "store/database.h"
#include "support/generated.h"

#include <gio/gio.h>
#include <sqlite3.h>

static gboolean hash_record(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    guint64 *hash = data;

    *hash = *hash * 31 + (guint64)record->time * 7 + record->event * 3 + record->lane;
    for (guint i = 0; i < record->fields_size; i++)
        *hash = *hash * 3 + record->fields[i];
    return TRUE;
}

/* Of all the records and a view of the whole. 0 if any of it is refused. */
static guint64 hash_profile(const char *path)
{
    g_autoptr(TksRecording) recording = tks_test_try_open(path, NULL, NULL);
    g_autoptr(TksFilter) filter =
        recording ? tks_filter_new(recording, NULL, NULL, NULL, NULL) : NULL;
    g_autoptr(GPtrArray) series = NULL;
    guint64 hash = 1;
    TksGrid grid;

    if (!filter || !tks_filter_foreach(filter, TKS_RANGE_ALL, hash_record, &hash, NULL, NULL))
        return 0;
    grid = tks_grid_cover(tks_recording_range(recording), 100);
    if (!(series = tks_profile_summarise(recording->profile, &grid, &(guint32){0}, 1, NULL, NULL)))
        return 0;
    for (guint bin = 0; bin < grid.n_bins; bin++)
        hash = hash * 31 + ((TksSeries *)series->pdata[0])->cells[bin].count;
    return hash;
}

static const char *make_profile(GRand *rand)
{
    g_autoptr(GArray) records =
        tks_test_generate(rand, TKS_CHUNK_RECORDS + 500, TKS_TEST_STEADY, 4, 2);
    g_autoptr(TksRecording) recording = tks_test_store(records, NULL, NULL);
    const char *path = tks_test_path("saved.tks");

    g_assert_true(tks_recording_save(recording, recording->setup, path, TRUE, NULL, NULL));
    return path;
}

static void test_damage_never_changes_figures(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    const char *path = make_profile(rand);
    guint64 expected = hash_profile(path);
    g_autofree char *bytes = NULL;
    guint refused = 0;
    gsize size;

    g_assert_cmpuint(expected, !=, 0);
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (guint round = 0; round < 300; round++) {
        g_autofree char *damaged = g_memdup2(bytes, size);
        gsize at = (gsize)g_rand_int_range(rand, 0, (gint)size);
        guint64 hash;

        if (round % 3 == 0)
            at = at / 16384 * 16384 + at % 120; /* a page's header */
        damaged[at] = (char)(damaged[at] ^ 1 << round % 8);
        hash =
            hash_profile(tks_test_write("damaged.tks", damaged, (gssize)(round % 10 ? size : at)));
        refused += hash == 0;
        g_assert_true(hash == 0 || hash == expected);
    }
    g_assert_cmpuint(refused, >, 30);
}

static void execute(const char *path, const char *sql)
{
    sqlite3 *database = NULL;

    g_assert_cmpint(sqlite3_open(path, &database), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_exec(database, sql, NULL, NULL, NULL), ==, SQLITE_OK);
    sqlite3_close(database);
}

static void test_identity(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    const char *path = make_profile(rand);

    execute(path, "PRAGMA user_version = 99");
    tks_test_assert_refused(path, NULL, "format 99.*later release");
    execute(path, "PRAGMA user_version = 1; DELETE FROM head WHERE id = 0");
    tks_test_assert_refused(path, NULL, "saved.tks: the profile is damaged");
    execute(path, "PRAGMA application_id = 7");
    tks_test_assert_refused(path, NULL, "not a Tickscope profile");
}

static void test_stays_readable_when_replaced(void)
{
    g_autoptr(GRand) rand = tks_test_rand();
    const char *path = make_profile(rand);
    g_autoptr(TksRecording) recording = tks_test_open(path, "clock = 1MHz");
    g_autoptr(TksRecording) reopened = NULL;
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;
    TksJob job = {.cancellable = g_cancellable_new()};

    g_cancellable_cancel(job.cancellable);
    g_assert_false(tks_recording_save(recording, recording->setup, path, TRUE, &job, NULL));
    g_object_unref(job.cancellable);
    g_assert_false(tks_recording_save(recording, recording->setup, path, FALSE, NULL, NULL));
    g_assert_true(tks_recording_save(recording, recording->setup, path, TRUE, NULL, NULL));
    reopened = tks_test_open(path, NULL);
    g_assert_cmpuint(reopened->clock.ticks, ==, 1000000);
    before = tks_test_dump(recording, NULL);
    after = tks_test_dump(reopened, NULL);
    g_assert_true(g_str_equal(before, after));
}

int main(int argc, char **argv)
{
    tks_test_init(&argc, &argv);
    g_test_add_func("/profile/damage-never-changes-figures", test_damage_never_changes_figures);
    g_test_add_func("/profile/identity", test_identity);
    g_test_add_func("/profile/stays-readable-when-replaced", test_stays_readable_when_replaced);
    return g_test_run();
}
