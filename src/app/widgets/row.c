#include "app/widgets/row.h"

#include <math.h>

#include "base/text.h"

static void clear_cell(gpointer data)
{
    g_free(((TksRowCell *)data)->text);
}

static void free_row(gpointer data)
{
    TksRow *row = data;

    g_free(row->id);
    g_array_unref(row->cells);
    g_free(row->colour);
    g_free(row->warning);
    g_clear_pointer(&row->children, g_ptr_array_unref);
    g_free(row);
}

GPtrArray *tks_rows_array_new(void)
{
    return g_ptr_array_new_with_free_func(free_row);
}

TksRow *tks_row_new(GPtrArray *rows, const char *id, guint64 tag)
{
    TksRow *row = g_new0(TksRow, 1);

    row->id = id ? g_strdup(id) : g_strdup_printf("%" G_GUINT64_FORMAT, tag);
    row->tag = tag;
    row->cells = g_array_new(FALSE, FALSE, sizeof(TksRowCell));
    g_array_set_clear_func(row->cells, clear_cell);
    g_ptr_array_add(rows, row);
    return row;
}

TksRow *tks_row_new_child(TksRow *parent, const char *id, guint64 tag)
{
    TksRow *row;

    if (!parent->children)
        parent->children = tks_rows_array_new();
    row = tks_row_new(parent->children, id, tag);
    row->is_child = TRUE;
    return row;
}

TksRowCell *tks_row_add_number(TksRow *row, char *text, long double key)
{
    TksRowCell cell = {.text = text, .key = key};

    g_array_append_val(row->cells, cell);
    return &g_array_index(row->cells, TksRowCell, row->cells->len - 1);
}

TksRowCell *tks_row_add_text(TksRow *row, const char *text)
{
    return tks_row_add_number(row, tks_text_printable(text), 0);
}

TksRowCell *tks_row_add_count(TksRow *row, guint64 count)
{
    return tks_row_add_number(row, tks_format_count(count), count);
}

TksRowCell *tks_row_add_length(TksRow *row, const TksClock *clock, long double ticks)
{
    return tks_row_add_number(row, tks_format_length(clock, ticks), ticks);
}

TksRowCell *tks_row_add_time(TksRow *row, const TksClock *clock, TksWide time)
{
    return tks_row_add_number(row, tks_format_time(clock, time), (long double)time);
}

TksRowCell *tks_row_add_missing(TksRow *row)
{
    return tks_row_add_number(row, g_strdup("–"), -INFINITY);
}

const TksRowCell *tks_row_cell(const TksRow *row, guint column)
{
    static const TksRowCell empty = {.text = (char *)"", .key = -INFINITY};

    return column < row->cells->len ? &g_array_index(row->cells, TksRowCell, column) : &empty;
}
