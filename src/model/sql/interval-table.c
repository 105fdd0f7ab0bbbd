#include "model/latency/intervals.h"
#include "model/sql/virtual-table.h"

#include <glib/gi18n.h>

enum {
    COLUMN_PAIR,
    COLUMN_START,
    COLUMN_END,
    COLUMN_DURATION,
    COLUMN_LANE,
    COLUMN_PAIR_NUMBER, /* these two, with the start, are a row's identity */
    COLUMN_TIE,
};

enum {
    PAGE_ROWS = 4096
};

typedef struct {
    sqlite3_vtab_cursor base;
    TksTableSource *source;
    TksRange range;
    char *name;   /* nullable: of the only pair wanted */
    guint pair;   /* the one under way */
    TksWide from; /* where its next page starts */
    GArray *page; /* TksInterval; intervals that start together are on one page */
    guint row;
    gint64 tie;
} Rows;

static int connect_table(sqlite3 *database, void *source, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **message)
{
    return tks_virtual_table_connect(database, source,
                                     "CREATE TABLE x(" TKS_INTERVAL_COLUMNS
                                     ", pair_number HIDDEN, tie HIDDEN, "
                                     "PRIMARY KEY(pair_number, start, tie)) WITHOUT ROWID",
                                     TKS_LOG_SOURCE, table);
}

static int plan_scan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    return tks_virtual_table_plan(plan, COLUMN_START, COLUMN_PAIR);
}

static gboolean match_pairs(TksTableSource *source)
{
    const TksQuery *query = source->query;
    g_autoptr(GPtrArray) rules =
        tks_pairs_resolve(query->recording, query->pairs, source->job, &source->failure);

    source->pairs = g_ptr_array_new_with_free_func((GDestroyNotify)tks_intervals_unref);
    for (guint i = 0; rules && i < rules->len; i++) {
        const TksPairRule *rule = rules->pdata[i];
        TksIntervals *pair =
            tks_intervals_new(query->recording, rule, source->job, &source->failure);

        if (!pair) {
            g_prefix_error(&source->failure, _("Pair “%s”: "), rule->name);
            return FALSE;
        }
        g_ptr_array_add(source->pairs, pair);
    }
    return rules != NULL;
}

static int open_rows(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    TksTableSource *source = ((TksVirtualTable *)table)->source;
    Rows *rows;

    if (!source->pairs && !match_pairs(source))
        return SQLITE_ERROR;
    rows = g_new0(Rows, 1);
    rows->source = source;
    rows->page = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    *cursor = &rows->base;
    return SQLITE_OK;
}

static int close_rows(sqlite3_vtab_cursor *cursor)
{
    Rows *rows = (Rows *)cursor;

    g_array_unref(rows->page);
    g_free(rows->name);
    g_free(rows);
    return SQLITE_OK;
}

static const TksInterval *interval_at(const Rows *rows, guint row)
{
    return &g_array_index(rows->page, TksInterval, row);
}

static const char *pair_name(const Rows *rows)
{
    return tks_intervals_plan(rows->source->pairs->pdata[rows->pair])->rule->name;
}

static gboolean fill_page(const TksInterval *entries, gsize n, gpointer data)
{
    Rows *rows = data;

    for (gsize i = 0; i < n; i++) {
        if (rows->page->len >= PAGE_ROWS && entries[i].start >= rows->from)
            return FALSE;
        if (entries[i].outcome == TKS_OUTCOME_MATCHED)
            g_array_append_val(rows->page, entries[i]);
        rows->from = (TksWide)entries[i].start + 1;
    }
    return TRUE;
}

static int turn_page(Rows *rows)
{
    TksTableSource *source = rows->source;

    g_array_set_size(rows->page, 0);
    rows->row = 0;
    rows->tie = 0;
    for (; rows->pair < source->pairs->len; rows->pair++, rows->from = rows->range.from) {
        if ((!rows->name || g_str_equal(rows->name, pair_name(rows))) &&
            !tks_intervals_foreach(source->pairs->pdata[rows->pair],
                                   (TksRange){rows->from, rows->range.to}, fill_page, rows,
                                   source->job, &source->failure))
            return SQLITE_ERROR;
        if (rows->page->len > 0)
            break;
    }
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *cursor)
{
    Rows *rows = (Rows *)cursor;

    if (++rows->row == rows->page->len)
        return turn_page(rows);
    rows->tie = interval_at(rows, rows->row)->start == interval_at(rows, rows->row - 1)->start
                    ? rows->tie + 1
                    : 0;
    return SQLITE_OK;
}

static int start_rows(sqlite3_vtab_cursor *cursor, int number, const char *plan, int argc,
                      sqlite3_value **argv)
{
    Rows *rows = (Rows *)cursor;
    const char *name = NULL;

    rows->range = rows->source->query->range;
    tks_virtual_table_narrow(plan, argv, &rows->range, &name);
    g_free(rows->name);
    rows->name = g_strdup(name);
    rows->pair = 0;
    rows->from = rows->range.from;
    return turn_page(rows);
}

static int is_past_the_end(sqlite3_vtab_cursor *cursor)
{
    return ((Rows *)cursor)->page->len == 0;
}

static int give_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
    const Rows *rows = (Rows *)cursor;
    const TksInterval *interval = interval_at(rows, rows->row);
    const char *lane = tks_recording_lane_name(rows->source->query->recording, interval->lane);

    if (column == COLUMN_PAIR || column == COLUMN_LANE)
        sqlite3_result_text(context, column == COLUMN_PAIR ? pair_name(rows) : lane, -1,
                            SQLITE_STATIC);
    else if (column == COLUMN_START || column == COLUMN_END)
        sqlite3_result_int64(context, column == COLUMN_START ? interval->start : interval->end);
    else if (column != COLUMN_DURATION)
        sqlite3_result_int64(context, column == COLUMN_TIE ? rows->tie : rows->pair);
    else if (interval->length <= G_MAXINT64)
        sqlite3_result_int64(context, (gint64)interval->length);
    else
        sqlite3_result_double(context, (double)interval->length);
    return SQLITE_OK;
}

const sqlite3_module tks_interval_module = {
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
