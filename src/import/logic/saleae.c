/* The CSV of Saleae's Logic. */
#include "import/logic/level-table.h"
#include "import/table/times.h"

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
static const TksLevelDialect dialect = {time_headings, begins_capture, NULL, start_rows, find_time};

static TksFit probe(const TksProbe *probe)
{
    g_auto(TksHeading) heading = {0};
    g_autoptr(TksCells) cells = NULL;
    TksText head = tks_text_trim(probe->head);
    guint n_rows = 0, n_levels = 0, n_columns, time_column;
    TksText line;

    if (!probe->is_text || tks_level_table_find_beginning(&dialect, &head, &line) == TKS_NONE)
        return TKS_FIT_NONE;
    cells = tks_level_table_split_heading(line);
    n_columns = tks_cells_used(cells);
    time_column = tks_level_table_find_time_column(&dialect, cells);
    while (n_rows < TKS_LEVEL_PROBED_ROWS && tks_text_next_line(&head, &line)) {
        gboolean has_levels = tks_cells_split(cells, line);

        for (guint column = 0; column < n_columns; column++)
            has_levels &= column == time_column ||
                          tks_level_from_cell(tks_cells_get(cells, column)) != TKS_LEVEL_NONE;
        n_rows += tks_cells_used(cells) > 0;
        n_levels += has_levels;
    }
    if (2 * n_levels <= n_rows)
        return TKS_FIT_NONE;
    return tks_heading_find(probe->head, NULL, &heading, NULL) && heading.names &&
                   tks_heading_is_complete(&heading)
               ? TKS_FIT_GENERAL
               : TKS_FIT_SPECIFIC;
}

static gboolean read_capture(TksImport *import, GError **error)
{
    TksTimeColumns times = {0};

    return tks_level_table_read(import, &dialect, &times, error) &&
           tks_time_columns_finish(&times, error);
}

const TksFormat tks_format_saleae = {"saleae-csv", FALSE, probe, read_capture};
