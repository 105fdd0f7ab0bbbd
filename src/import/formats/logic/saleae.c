/* The CSV of Saleae's Logic. */
#include "import/formats/logic/level-table.h"
#include "import/text/times.h"

static const TksLevelDialect dialect;

static gboolean begins_capture(TksText line)
{
    g_autoptr(TksCells) cells = tks_level_table_split_heading(line);

    return tks_cells_used(cells) >= 2 &&
           tks_level_table_find_time_column(&dialect, cells) != TKS_NONE;
}

static gboolean start_rows(TksLevelTable *table, GError **error)
{
    const TksScale seconds = {TKS_SCALE_SECONDS, 0};

    return tks_time_columns_init(table->data, table->import, &seconds, seconds,
                                 table->cells->separator == ';' ? ',' : '.', error);
}

static gboolean find_time(TksLevelTable *table, TksPlace place, TksTime *time)
{
    return tks_time_columns_parse_time(table->data, tks_cells_get(table->cells, table->time_column),
                                       place, time);
}

static const char *const time_headings[] = {"Time [s]", "Time[s]", NULL};
static const TksLevelDialect dialect = {time_headings, begins_capture, NULL,
                                        start_rows,    find_time,      NULL};

/* Without `must_all`, as beside a column of remarks, most of the filled cells will do. */
static gboolean holds_levels(const TksCells *row, guint n_columns, guint time_column,
                             gboolean must_all)
{
    guint n_levels = 0, n_filled = 0;

    for (guint column = 0; column < n_columns; column++) {
        TksText cell = tks_cells_get(row, column);

        n_filled += column != time_column && cell.length > 0;
        n_levels += column != time_column && tks_level_from_cell(cell) != TKS_LEVEL_NONE;
    }
    return must_all ? n_levels == n_columns - 1 : 2 * n_levels > n_filled;
}

static TksFit probe(const TksProbe *probe)
{
    g_auto(TksHeading) heading = {0};
    g_autoptr(TksCells) cells = NULL;
    TksText head = tks_text_trim(probe->head);
    guint n_rows = 0, n_levels = 0, n_columns, time_column;
    gboolean is_table;
    TksText line;

    if (!probe->is_text || tks_level_table_find_beginning(&dialect, &head, &line) == TKS_NONE)
        return TKS_FIT_NONE;
    is_table =
        tks_heading_find(probe->head, NULL, &heading, NULL) && tks_heading_is_complete(&heading);
    cells = tks_level_table_split_heading(line);
    n_columns = tks_cells_used(cells);
    time_column = tks_level_table_find_time_column(&dialect, cells);
    while (n_rows < TKS_LEVEL_PROBED_ROWS && tks_text_next_line(&head, &line)) {
        n_levels +=
            tks_cells_split(cells, line) && holds_levels(cells, n_columns, time_column, is_table);
        n_rows += tks_cells_used(cells) > 0;
    }
    if (n_rows > 0 ? 2 * n_levels <= n_rows : is_table)
        return TKS_FIT_NONE;
    return is_table ? TKS_FIT_GENERAL : TKS_FIT_SPECIFIC;
}

static gboolean read_capture(TksImport *import, GError **error)
{
    TksTimeColumns times = {0};

    return tks_level_table_read(import, &dialect, &times, error) &&
           tks_time_columns_finish(&times, error);
}

const TksFormat tks_format_saleae = {"saleae-csv", FALSE, probe, read_capture};
