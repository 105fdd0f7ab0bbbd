#include "import/formats/logic/level-table.h"

typedef struct {
    guint column;
    TksWaveform waveform;
} Channel;

static void table_clear(TksLevelTable *table)
{
    g_strfreev(table->names);
    g_clear_pointer(&table->cells, tks_cells_free);
    g_array_unref(table->channels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksLevelTable, table_clear)

gboolean tks_level_table_is_comment(TksText line)
{
    line = tks_text_trim(line);
    tks_lex_literal(&line, "\""); /* as a spreadsheet saves it */
    return line.length == 0 || line.data[0] == ';' || tks_text_has_prefix(line, "META ");
}

TksCells *tks_level_table_split_heading(TksText line)
{
    char separator = ',';
    TksCells *cells;

    for (gsize i = line.length; i-- > 0;)
        if (line.data[i] == ',' || line.data[i] == ';' || line.data[i] == '\t')
            separator = line.data[i];
    cells = tks_cells_new(separator);
    tks_cells_split(cells, line);
    return cells;
}

static gboolean is_one_of(TksText cell, const char *const *names)
{
    for (; *names; names++)
        if (cell.length == strlen(*names) &&
            g_ascii_strncasecmp(cell.data, *names, cell.length) == 0)
            return TRUE;
    return FALSE;
}

guint tks_level_table_find_time_column(const TksLevelDialect *dialect, const TksCells *heading)
{
    for (guint column = 0; column < heading->count; column++)
        if (is_one_of(heading->texts[column], dialect->time_headings))
            return column;
    return TKS_NONE;
}

guint tks_level_table_find_beginning(const TksLevelDialect *dialect, TksText *head, TksText *line)
{
    for (guint n = 0; n < TKS_LEVEL_PROBED_ROWS && tks_text_next_line(head, line); n++)
        if (dialect->begins_capture(*line))
            return n;
    return TKS_NONE;
}

static void read_comment(TksLevelTable *table, TksText line)
{
    if (table->dialect->read_comment)
        table->dialect->read_comment(table, line);
}

static void read_heading(TksLevelTable *table, TksText line)
{
    table->cells = tks_level_table_split_heading(line);
    table->n_columns = tks_cells_used(table->cells);
    table->time_column = tks_level_table_find_time_column(table->dialect, table->cells);
    table->names = g_new0(char *, table->n_columns + 1);
    for (guint column = 0; column < table->n_columns; column++)
        table->names[column] = tks_text_dup(table->cells->texts[column]);
}

static gboolean check_sole_time(const TksLevelTable *table, GError **error)
{
    for (guint column = 0; column < table->n_columns; column++)
        if (column != table->time_column &&
            is_one_of(table->cells->texts[column], table->dialect->time_headings))
            return tks_fail_at(error, TKS_LINE(table->import->input->line),
                               _("The channels have separate time columns. Export the digital "
                                 "channels alone, with one time column."));
    return TRUE;
}

static void number_unnamed_channels(TksLevelTable *table)
{
    for (guint column = 0; column < table->n_columns; column++) {
        if (*table->names[column])
            continue;
        g_free(table->names[column]);
        table->names[column] = g_strdup_printf("D%u", column - (column > table->time_column));
    }
}

static gboolean holds_only_digits(const TksCells *row)
{
    for (guint column = 0; column < tks_cells_used(row); column++)
        if (!tks_lex_is_digits(row->texts[column]))
            return FALSE;
    return tks_cells_used(row) > 0;
}

/* Titles may also lie between the comments that show the format and the heading or first row. */
static guint count_titles(const TksLevelDialect *dialect, TksText head)
{
    TksText line;
    guint n = tks_level_table_find_beginning(dialect, &head, &line);

    if (n == TKS_NONE || !tks_level_table_is_comment(line))
        return n;
    for (guint more = 1; more < TKS_LEVEL_PROBED_ROWS && tks_text_next_line(&head, &line); more++) {
        g_autoptr(TksCells) cells = tks_level_table_split_heading(line);

        if (!tks_level_table_is_comment(line) &&
            (dialect->begins_capture(line) || holds_only_digits(cells) ||
             tks_level_table_find_time_column(dialect, cells) != TKS_NONE))
            return n + more;
    }
    return n;
}

static void skip_titles(TksLevelTable *table)
{
    TksImport *import = table->import;
    guint n = count_titles(table->dialect, tks_input_peek(import->input, TKS_PROBE_BYTES));
    TksText line;

    for (; n != TKS_NONE && n > 0 && tks_input_next_line(import->input, &line); n--) {
        if (tks_level_table_is_comment(line))
            read_comment(table, line);
        else
            tks_notes_count(import->notes, "title-row", TKS_LINE(import->input->line),
                            _("A line above the heading was skipped."));
    }
}

/* The first row tells the digital columns from the analogue ones. */
static void add_channels(TksLevelTable *table, TksPlace place)
{
    for (guint column = 0; column < table->n_columns; column++) {
        Channel channel = {.column = column};

        if (column == table->time_column)
            continue;

        if (tks_level_from_cell(table->cells->texts[column]) == TKS_LEVEL_NONE) {
            g_autofree char *name = tks_text_excerpt(tks_text(table->names[column]));

            tks_notes_count(table->import->notes, "analogue", place,
                            _("The column “%s” holds no logic levels, and was skipped."), name);
            continue;
        }
        channel.waveform = tks_waveform_new(table->import->catalog, tks_text(table->names[column]));
        g_array_append_val(table->channels, channel);
    }
}

static gboolean is_row_sound(TksLevelTable *table, TksTime *time, TksPlace place)
{
    if (table->cells->count < table->n_columns || tks_cells_used(table->cells) > table->n_columns ||
        !table->dialect->find_time(table, place, time))
        return FALSE;
    if (table->channels->len == 0)
        add_channels(table, place);
    for (guint i = 0; i < table->channels->len; i++)
        if (tks_level_from_cell(
                table->cells->texts[g_array_index(table->channels, Channel, i).column]) ==
            TKS_LEVEL_NONE)
            return FALSE;
    return *time >= table->latest;
}

static gboolean read_row(TksLevelTable *table, TksText line, GError **error)
{
    TksImport *import = table->import;
    TksPlace place = TKS_LINE(import->input->line);
    guint64 reparse_flags = import->reparse_flags;
    gboolean is_sound, changes = FALSE;
    TksTime time = 0;

    tks_cells_split(table->cells, line);
    if (tks_cells_used(table->cells) == 0)
        return TRUE;
    table->n_rows++;
    is_sound = is_row_sound(table, &time, place);
    if (import->reparse_flags != reparse_flags)
        return tks_import_read_again(error);
    if (!is_sound) {
        tks_notes_count(import->notes, "bad-row", place,
                        _("A row that cannot be read, or whose time steps back, was skipped."));
        return TRUE;
    }
    table->latest = time;
    for (guint i = 0; i < table->channels->len; i++) {
        Channel *channel = &g_array_index(table->channels, Channel, i);
        TksLevel level = tks_level_from_cell(table->cells->texts[channel->column]);

        if (level == channel->waveform.level)
            continue;
        changes = TRUE;
        if (!tks_waveform_set(&channel->waveform, import, time, level, error))
            return FALSE;
    }
    table->n_changing_rows += changes;
    return TRUE;
}

gboolean tks_level_table_read(TksImport *import, const TksLevelDialect *dialect, gpointer data,
                              GError **error)
{
    g_auto(TksLevelTable) table = {.import = import,
                                   .dialect = dialect,
                                   .data = data,
                                   .channels = g_array_new(FALSE, FALSE, sizeof(Channel)),
                                   .latest = G_MININT64};
    TksText line;

    tks_waveforms_start(import);
    skip_titles(&table);
    while (!table.cells && tks_input_next_line(import->input, &line))
        (tks_level_table_is_comment(line) ? read_comment : read_heading)(&table, line);
    if (!table.cells)
        return TRUE;
    if (!check_sole_time(&table, error) || !dialect->start_rows(&table, error))
        return FALSE;
    number_unnamed_channels(&table);
    if (table.lacks_heading && !read_row(&table, line, error))
        return FALSE;
    while (tks_input_next_line(import->input, &line))
        if (!tks_level_table_is_comment(line) && !read_row(&table, line, error))
            return FALSE;
    if (dialect->finish_rows)
        dialect->finish_rows(&table);
    if (table.n_rows == 0)
        tks_notes_add(import->notes, "no-rows", 1, _("No row follows the heading."));
    else
        tks_waveforms_finish(import);
    return TRUE;
}
