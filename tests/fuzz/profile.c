#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "model/recording/recording-file.h"
#include "store/database.h"

#include <sqlite3.h>

/* A row is this mark, its table, its id and its data. With no length to keep right, a mutation may
 * insert and remove bytes. */
#define MARK "\xffROW"

enum {
    MARK_SIZE = sizeof MARK - 1,
    ROW_HEADER = MARK_SIZE + 1 + sizeof(guint64),
};

static void write_rows(const char *path, TksText bytes)
{
    g_autoptr(TksDatabase) database = tks_database_create(path, NULL);
    const char *end = bytes.data + bytes.length;

    for (const char *row = bytes.data; row && end - row >= ROW_HEADER;) {
        const char *data = row + ROW_HEADER;
        const char *next = memmem(data, (gsize)(end - data), MARK, MARK_SIZE);
        g_autoptr(GBytes) blob = g_bytes_new_static(data, (gsize)((next ? next : end) - data));
        guint64 id;

        memcpy(&id, row + MARK_SIZE + 1, sizeof id);
        g_assert_true(tks_database_put(database, (guchar)row[MARK_SIZE] % TKS_N_TABLES,
                                       GUINT64_FROM_LE(id), blob, NULL));
        row = next;
    }
    g_assert_true(tks_database_commit(database, NULL));
}

void tks_fuzz_profile(const TksFuzzCase *fuzz)
{
    g_autofree char *path = tks_fuzz_write("profile", tks_text(""));
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GError) error = NULL;

    write_rows(path, fuzz->bytes);
    recording = tks_recording_open(&(TksOpenRequest){.path = path}, NULL, &error);
    g_assert_true(!recording != !error);
    if (recording)
        tks_fuzz_exercise(recording, fuzz->depth, TRUE);
}

GString *tks_fuzz_profile_seed(const char *profile_path)
{
    static const char query[] =
        "SELECT 0, id, data FROM head UNION ALL SELECT 1, id, data FROM signatures UNION ALL "
        "SELECT 2, id, data FROM core UNION ALL SELECT 3, id, data FROM fields UNION ALL "
        "SELECT 4, id, data FROM tiles UNION ALL SELECT 5, id, data FROM cells";
    GString *seed = g_string_new(NULL);
    sqlite3 *database = NULL;
    sqlite3_stmt *rows = NULL;

    g_assert_cmpint(sqlite3_open_v2(profile_path, &database, SQLITE_OPEN_READONLY, NULL), ==,
                    SQLITE_OK);
    g_assert_cmpint(sqlite3_prepare_v2(database, query, -1, &rows, NULL), ==, SQLITE_OK);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        guint64 id = GUINT64_TO_LE((guint64)sqlite3_column_int64(rows, 1));
        const char *data = sqlite3_column_blob(rows, 2);

        g_string_append(seed, MARK);
        g_string_append_c(seed, (char)sqlite3_column_int(rows, 0));
        g_string_append_len(seed, (const char *)&id, sizeof id);
        g_string_append_len(seed, data, sqlite3_column_bytes(rows, 2));
    }
    sqlite3_finalize(rows);
    sqlite3_close(database);
    return seed;
}
