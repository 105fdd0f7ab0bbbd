#include "model/recording/fields-json.h"
#include "model/sql/virtual-table.h"
#include "store/read/cursor.h"

enum {
    COLUMN_TIME,
    COLUMN_TOPIC,
    COLUMN_NAME,
    COLUMN_LANE,
    COLUMN_DURATION,
    COLUMN_VALUE,
    COLUMN_FIELDS,
    COLUMN_TIE, /* its place among the records of one time; with the time, it is a row's identity */
};

typedef struct {
    sqlite3_vtab_cursor base;
    const TksVirtualTable *table;
    TksFieldReader *reader;
    TksCursor *cursor;
    guint8 *wanted; /* by event */
    const TksRecord *record;
    TksWide time;
    gint64 tie;
} Rows;

static int connect_table(sqlite3 *database, void *source, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **message)
{
    return tks_virtual_table_connect(
        database, source,
        "CREATE TABLE x(" TKS_RECORD_COLUMNS ", tie HIDDEN, PRIMARY KEY(time, tie)) WITHOUT ROWID",
        g_str_equal(argv[0], "derived") ? TKS_LOG_DERIVED : TKS_LOG_SOURCE, table);
}

static int plan_scan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    plan->idxNum = (plan->colUsed & (1 << COLUMN_FIELDS | 1 << COLUMN_VALUE)) != 0;
    plan->orderByConsumed =
        plan->nOrderBy == 1 && plan->aOrderBy->iColumn == COLUMN_TIME && !plan->aOrderBy->desc;
    return tks_virtual_table_plan(plan, COLUMN_TIME, COLUMN_NAME);
}

static int open_rows(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    Rows *rows = g_new0(Rows, 1);
    const TksRecording *recording;

    rows->table = (const TksVirtualTable *)table;
    recording = rows->table->source->query->recording;
    rows->reader = tks_field_reader_new(recording);
    rows->wanted = g_new(guint8, recording->catalog->events->len + 1);
    *cursor = &rows->base;
    return SQLITE_OK;
}

static int close_rows(sqlite3_vtab_cursor *cursor)
{
    Rows *rows = (Rows *)cursor;

    g_clear_pointer(&rows->cursor, tks_cursor_free);
    tks_field_reader_free(rows->reader);
    g_free(rows->wanted);
    g_free(rows);
    return SQLITE_OK;
}

/* The events are chosen here rather than by the scan, so that ties keep their numbers. */
static int next_row(sqlite3_vtab_cursor *cursor)
{
    Rows *rows = (Rows *)cursor;

    while ((rows->record = tks_cursor_next(rows->cursor))) {
        rows->tie = rows->record->time == rows->time ? rows->tie + 1 : 0;
        rows->time = rows->record->time;
        if (rows->wanted[rows->record->event] && tks_cursor_log(rows->cursor) == rows->table->log)
            return SQLITE_OK;
    }
    return tks_cursor_check(rows->cursor, &rows->table->source->failure) ? SQLITE_OK : SQLITE_ERROR;
}

static int start_rows(sqlite3_vtab_cursor *cursor, int with_fields, const char *plan, int argc,
                      sqlite3_value **argv)
{
    Rows *rows = (Rows *)cursor;
    const TksTableSource *source = rows->table->source;
    const TksRecording *recording = source->query->recording;
    TksScan scan = {source->query->range, .with_derived = rows->table->log == TKS_LOG_DERIVED,
                    .with_fields = with_fields};
    const char *name = NULL;

    tks_virtual_table_narrow(plan, argv, &scan.range, &name);
    for (guint i = 0; i < recording->catalog->events->len; i++)
        rows->wanted[i] = !name || g_str_equal(recording->event_names[i].name, name);
    g_clear_pointer(&rows->cursor, tks_cursor_free);
    rows->cursor = tks_cursor_new(recording->profile, &scan, source->job);
    rows->time = TKS_RANGE_ALL.to;
    return next_row(cursor);
}

static int is_past_the_end(sqlite3_vtab_cursor *cursor)
{
    return ((Rows *)cursor)->record == NULL;
}

static void give_value(sqlite3_context *context, TksValue value)
{
    if (value.type == TKS_VALUE_INT)
        sqlite3_result_int64(context, value.integer);
    else if (tks_value_is_number(&value))
        sqlite3_result_double(context, (double)tks_value_number(&value));
}

static int give_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
    const Rows *rows = (Rows *)cursor;
    const TksRecord *record = rows->record;
    const TksRecording *recording = rows->table->source->query->recording;
    const TksEventName *names = &recording->event_names[record->event];

    if (column == COLUMN_TIME || column == COLUMN_TIE)
        sqlite3_result_int64(context, column == COLUMN_TIME ? record->time : rows->tie);
    else if (column == COLUMN_TOPIC || column == COLUMN_NAME)
        sqlite3_result_text(context, column == COLUMN_NAME ? names->name : names->topic, -1,
                            SQLITE_STATIC);
    else if (column == COLUMN_LANE)
        sqlite3_result_text(context, tks_recording_lane_name(recording, record->lane), -1,
                            SQLITE_STATIC);
    else if (column == COLUMN_DURATION && record->kind == TKS_KIND_SPAN)
        sqlite3_result_int64(context, record->extent);
    else if (column == COLUMN_VALUE)
        give_value(context, tks_record_value(recording, rows->reader, record));
    else if (column == COLUMN_FIELDS)
        sqlite3_result_text(context, tks_fields_to_json(rows->reader, record), -1, g_free);
    return SQLITE_OK;
}

const sqlite3_module tks_record_module = {
    .xConnect = connect_table,
    .xBestIndex = plan_scan,
    .xDisconnect = tks_virtual_table_disconnect,
    .xOpen = open_rows,
    .xClose = close_rows,
    .xFilter = start_rows,
    .xNext = next_row,
    .xEof = is_past_the_end,
    .xColumn = give_column,
};
