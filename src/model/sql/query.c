#include "base/error.h"
#include "model/sql/virtual-table.h"

#include <math.h>

enum {
    STEPS_BETWEEN_CHECKS = 10000
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Whatever writes is refused as a whole statement. These are what does not count as writing. */
static int authorise(void *data, int action, const char *first, const char *second,
                     const char *database, const char *trigger)
{
    gboolean loads = action == SQLITE_FUNCTION && (sqlite3_stricmp(second, "load_extension") == 0 ||
                                                   sqlite3_stricmp(second, "fts3_tokenizer") == 0);

    return loads || action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA ||
                   action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT
               ? SQLITE_DENY
               : SQLITE_OK;
}

static int is_cancelled(void *data)
{
    return !tks_job_check(((TksTableSource *)data)->job, NULL);
}

static gboolean set_up(sqlite3 *database, TksTableSource *source)
{
    static const char *kept_modules[] = {"json_each", "json_tree", NULL};

    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_progress_handler(database, STEPS_BETWEEN_CHECKS, is_cancelled, source);
    return sqlite3_drop_modules(database, kept_modules) == SQLITE_OK &&
           sqlite3_create_module(database, "records", &tks_record_module, source) == SQLITE_OK &&
           sqlite3_create_module(database, "derived", &tks_record_module, source) == SQLITE_OK &&
           sqlite3_create_module(database, "intervals", &tks_interval_module, source) ==
               SQLITE_OK &&
           sqlite3_set_authorizer(database, authorise, NULL) == SQLITE_OK;
}

static gboolean refuse_writing(GError **error)
{
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("A query can only read. It cannot write, attach or load anything."));
}

static gboolean fail_query(sqlite3 *database, TksTableSource *source, GError **error)
{
    const char *message = sqlite3_errmsg(database);

    if (source->failure) {
        g_propagate_error(error, g_steal_pointer(&source->failure));
        return FALSE;
    }
    if (!tks_job_check(source->job, error))
        return FALSE;
    if (sqlite3_errcode(database) == SQLITE_AUTH)
        return refuse_writing(error);
    if (!g_str_has_prefix(message, "no such"))
        return tks_fail(error, TKS_ERROR_USAGE, _("The query failed: %s."), message);
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("The query failed: %s. The tables are records(time, topic, name, lane, "
                      "duration, value, fields), derived with the same columns, and "
                      "intervals(pair, start, end, duration, lane)."),
                    message);
}

static TksValue read_column(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    const char *text;

    if (type == SQLITE_NULL)
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (type == SQLITE_INTEGER)
        return tks_value_int(sqlite3_column_int64(statement, column));
    if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(statement, column)))
        return tks_value_real(sqlite3_column_double(statement, column));
    text = (const char *)sqlite3_column_text(statement, column);
    return tks_value_text(
        (TksText){text ? text : "", (gsize)sqlite3_column_bytes(statement, column)});
}

static gboolean deliver_rows(sqlite3_stmt *statement, const TksQuery *query)
{
    int status = sqlite3_step(statement);
    int n = sqlite3_column_count(statement);
    g_autofree const char **names = g_new(const char *, n + 1);
    g_autofree TksValue *values = g_new(TksValue, n + 1);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return FALSE;
    for (int i = 0; i < n; i++)
        names[i] = sqlite3_column_name(statement, i);
    query->on_columns(names, (guint)n, query->data);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
        for (int i = 0; i < n; i++)
            values[i] = read_column(statement, i);
        if (!query->on_row(values, (guint)n, query->data))
            return TRUE;
    }
    return status == SQLITE_DONE;
}

static gboolean run(sqlite3 *database, TksTableSource *source, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) further = NULL;
    const char *rest = NULL;

    if (!set_up(database, source) ||
        sqlite3_prepare_v2(database, source->query->sql, -1, &statement, &rest) != SQLITE_OK)
        return fail_query(database, source, error);
    if (!statement || sqlite3_prepare_v2(database, rest, -1, &further, NULL) != SQLITE_OK ||
        further)
        return tks_fail(error, TKS_ERROR_USAGE, _("Give exactly one statement."));
    if (!sqlite3_stmt_readonly(statement) || sqlite3_column_count(statement) == 0)
        return refuse_writing(error);
    return deliver_rows(statement, source->query) || fail_query(database, source, error);
}

gboolean tks_query_run(const TksQuery *query, const TksJob *job, GError **error)
{
    TksTableSource source = {query, .job = job};
    sqlite3 *database = NULL;
    gboolean done = sqlite3_open_v2(":memory:", &database,
                                    SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK
                        ? run(database, &source, error)
                        : fail_query(database, &source, error);

    sqlite3_close(database);
    g_clear_pointer(&source.pairs, g_ptr_array_unref);
    return done;
}
