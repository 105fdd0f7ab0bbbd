#include "store/database.h"

#include "base/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <libdeflate.h>

#define PAGES_AT_ONCE 256

static const char *const table_names[TKS_N_TABLES] = {"head",   "signatures", "core",
                                                      "fields", "tiles",      "cells"};

struct TksDatabase {
    sqlite3 *connection;
    char *name;
    gboolean is_writable;
    gboolean is_disposable;
    sqlite3_stmt *statements[TKS_N_TABLES]; /* insertions if writable, else selections */
};

gboolean tks_database_fail_damaged(const TksDatabase *database, GError **error)
{
    if (database->is_disposable) {
        g_unlink(sqlite3_db_filename(database->connection, "main"));
        return tks_fail(error, TKS_ERROR_DAMAGED,
                        _("The cached profile was damaged, and has been removed. Open the "
                          "recording again."));
    }
    return tks_fail(error, TKS_ERROR_DAMAGED,
                    _("%s: the profile is damaged. Import the recording again."), database->name);
}

static gboolean is_system_failure(sqlite3 *connection)
{
    int code = sqlite3_errcode(connection);

    return code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
}

const char *tks_sqlite_cause(sqlite3 *connection)
{
    int code =
        sqlite3_errcode(connection) == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(connection);

    /* SQLite forgets the system's code when a commit fails, but its file does not. */
    if (code == 0 && sqlite3_errcode(connection) == SQLITE_IOERR)
        sqlite3_file_control(connection, "main", SQLITE_FCNTL_LAST_ERRNO, &code);
    return is_system_failure(connection) && code ? g_strerror(code) : sqlite3_errmsg(connection);
}

static gboolean fail(const TksDatabase *database, GError **error)
{
    const char *cause = tks_sqlite_cause(database->connection);
    g_autofree char *folder = g_path_get_dirname(database->name);

    if (database->is_writable)
        return tks_fail(error, TKS_ERROR_IO, _("Cannot write the profile in %s: %s."), folder,
                        cause);
    if (is_system_failure(database->connection))
        return tks_fail(error, TKS_ERROR_IO, _("Cannot read %s: %s."), database->name, cause);
    return tks_database_fail_damaged(database, error);
}

static gboolean execute(TksDatabase *database, const char *sql, GError **error)
{
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           fail(database, error);
}

static TksDatabase *connect_to(const char *path, gboolean is_writable, GError **error)
{
    g_autoptr(TksDatabase) database = g_new0(TksDatabase, 1);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *escaped = g_uri_escape_string(absolute, "/", FALSE);
    g_autofree char *uri = g_strconcat("file:", escaped, is_writable ? "" : "?immutable=1", NULL);
    int access = is_writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;

    database->name = g_filename_display_name(path);
    database->is_writable = is_writable;
    if (sqlite3_open_v2(uri, &database->connection, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK) {
        fail(database, error);
        return NULL;
    }
    /* The file may be anyone's, so none of its schema gets to run. */
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_drop_modules(database->connection, NULL);
    if (!execute(database,
                 is_writable ? "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF;"
                               "PRAGMA synchronous = OFF"
                             : "PRAGMA cell_size_check = ON",
                 error))
        return NULL;
    return g_steal_pointer(&database);
}

static gboolean prepare(TksDatabase *database, GError **error)
{
    for (guint table = 0; table < TKS_N_TABLES; table++) {
        g_autofree char *sql =
            database->is_writable
                ? g_strdup_printf("REPLACE INTO %s (id, crc, data) VALUES (?, ?, ?)",
                                  table_names[table])
                : g_strdup_printf("SELECT crc, data FROM %s WHERE id = ?", table_names[table]);

        if (sqlite3_prepare_v2(database->connection, sql, -1, &database->statements[table], NULL) !=
            SQLITE_OK)
            return fail(database, error);
    }
    return TRUE;
}

TksDatabase *tks_database_create(const char *path, GError **error)
{
    g_autoptr(TksDatabase) database = connect_to(path, TRUE, error);
    g_autoptr(GString) schema = g_string_new(NULL);

    g_string_printf(schema, "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d;",
                    TKS_APPLICATION_ID, TKS_FORMAT_VERSION);
    for (guint table = 0; table < TKS_N_TABLES; table++)
        g_string_append_printf(
            schema,
            "CREATE TABLE %s (id INTEGER PRIMARY KEY, crc INTEGER NOT NULL, data BLOB NOT NULL);",
            table_names[table]);
    if (!database || !execute(database, schema->str, error) || !prepare(database, error))
        return NULL;
    return g_steal_pointer(&database);
}

/* Returns how much is done. */
static double copy_some_pages(sqlite3_backup *backup, GMutex *lock, int *result)
{
    g_mutex_lock(lock);
    *result = sqlite3_backup_step(backup, PAGES_AT_ONCE);
    g_mutex_unlock(lock);
    return 1 - (double)sqlite3_backup_remaining(backup) / MAX(sqlite3_backup_pagecount(backup), 1);
}

TksDatabase *tks_database_copy(TksDatabase *source, GMutex *lock, const char *path,
                               const TksJob *job, GError **error)
{
    g_autoptr(TksDatabase) copy = connect_to(path, TRUE, error);
    gboolean goes_on = TRUE;
    sqlite3_backup *backup;
    int result = SQLITE_OK;

    if (!copy)
        return NULL;
    g_mutex_lock(lock);
    backup = sqlite3_backup_init(copy->connection, "main", source->connection, "main");
    g_mutex_unlock(lock);
    while (backup && goes_on && result == SQLITE_OK)
        goes_on = tks_job_step(job, _("Saving"), copy_some_pages(backup, lock, &result), error);
    g_mutex_lock(lock);
    sqlite3_backup_finish(backup);
    g_mutex_unlock(lock);
    if (!goes_on || (result != SQLITE_DONE && !fail(copy, error)))
        return NULL;
    return execute(copy, "BEGIN", error) && prepare(copy, error) ? g_steal_pointer(&copy) : NULL;
}

gboolean tks_database_commit(TksDatabase *database, GError **error)
{
    return execute(database, "COMMIT", error);
}

static gboolean read_pragma(TksDatabase *database, const char *sql, int *value, GError **error)
{
    sqlite3_stmt *statement = NULL;
    gboolean found =
        sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW;

    if (found)
        *value = sqlite3_column_int(statement, 0);
    else
        fail(database, error);
    sqlite3_finalize(statement);
    return found;
}

static gboolean check_version(TksDatabase *database, GError **error)
{
    int application = 0;
    int version = 0;

    if (!read_pragma(database, "PRAGMA application_id", &application, error) ||
        !read_pragma(database, "PRAGMA user_version", &version, error))
        return FALSE;
    if (application != TKS_APPLICATION_ID)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("%s is an SQLite database, but not a Tickscope profile."),
                        database->name);
    if (version > TKS_FORMAT_VERSION)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("%s has profile format %d, and this Tickscope reads up to %d. Open it "
                          "with a later release."),
                        database->name, version, TKS_FORMAT_VERSION);
    return version > 0 || tks_database_fail_damaged(database, error);
}

TksDatabase *tks_database_open(const char *path, GError **error)
{
    g_autoptr(TksDatabase) database = connect_to(path, FALSE, error);

    if (!database || !check_version(database, error) || !prepare(database, error))
        return NULL;
    return g_steal_pointer(&database);
}

void tks_database_set_disposable(TksDatabase *database)
{
    database->is_disposable = TRUE;
}

void tks_database_free(TksDatabase *database)
{
    for (guint table = 0; table < TKS_N_TABLES; table++)
        sqlite3_finalize(database->statements[table]);
    sqlite3_close(database->connection);
    g_free(database->name);
    g_free(database);
}

static sqlite3_int64 checksum(TksDatabaseTable table, guint64 id, gconstpointer data, gsize size)
{
    guint64 key[] = {GUINT64_TO_LE((guint64)table), GUINT64_TO_LE(id)};
    guint32 seed = libdeflate_crc32(0, key, sizeof key);

    return (sqlite3_int64)(size ? libdeflate_crc32(seed, data, size) : seed);
}

gboolean tks_database_put(TksDatabase *database, TksDatabaseTable table, guint64 id, GBytes *bytes,
                          GError **error)
{
    sqlite3_stmt *statement = database->statements[table];
    gsize size;
    gconstpointer data = g_bytes_get_data(bytes, &size);
    gboolean done;

    sqlite3_bind_int64(statement, 1, (sqlite3_int64)id);
    sqlite3_bind_int64(statement, 2, checksum(table, id, data, size));
    done = (sqlite3_bind_blob64(statement, 3, size ? data : "", size, SQLITE_STATIC) == SQLITE_OK &&
            sqlite3_step(statement) == SQLITE_DONE) ||
           fail(database, error);
    sqlite3_reset(statement);
    return done;
}

gboolean tks_database_find(TksDatabase *database, TksDatabaseTable table, guint64 id,
                           GBytes **bytes, GError **error)
{
    sqlite3_stmt *statement = database->statements[table];
    gboolean done = TRUE;
    int result;

    *bytes = NULL;
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)id);
    result = sqlite3_step(statement);
    if (result == SQLITE_ROW) {
        gconstpointer data = sqlite3_column_blob(statement, 1);
        gsize size = (gsize)sqlite3_column_bytes(statement, 1);

        if (sqlite3_column_int64(statement, 0) == checksum(table, id, data, size))
            *bytes = g_bytes_new(data, size);
        else
            done = tks_database_fail_damaged(database, error);
    } else if (result != SQLITE_DONE) {
        done = fail(database, error);
    }
    sqlite3_reset(statement);
    return done;
}

GBytes *tks_database_get(TksDatabase *database, TksDatabaseTable table, guint64 id, GError **error)
{
    GBytes *bytes;

    if (tks_database_find(database, table, id, &bytes, error) && !bytes)
        tks_database_fail_damaged(database, error);
    return bytes;
}

static gboolean verify_table(TksDatabase *database, TksDatabaseTable table, GError **error)
{
    g_autofree char *sql = g_strdup_printf("SELECT id, crc, data FROM %s", table_names[table]);
    sqlite3_stmt *rows = NULL;
    gboolean is_sound = TRUE;
    int result;

    if (sqlite3_prepare_v2(database->connection, sql, -1, &rows, NULL) != SQLITE_OK)
        return fail(database, error);
    while (is_sound && (result = sqlite3_step(rows)) == SQLITE_ROW) {
        gconstpointer data = sqlite3_column_blob(rows, 2);

        is_sound =
            sqlite3_column_int64(rows, 1) == checksum(table, (guint64)sqlite3_column_int64(rows, 0),
                                                      data, (gsize)sqlite3_column_bytes(rows, 2));
    }
    is_sound = is_sound ? result == SQLITE_DONE || fail(database, error)
                        : tks_database_fail_damaged(database, error);
    sqlite3_finalize(rows);
    return is_sound;
}

gboolean tks_database_verify(TksDatabase *database, GError **error)
{
    for (guint table = 0; table < TKS_N_TABLES; table++)
        if (!verify_table(database, table, error))
            return FALSE;
    return TRUE;
}
