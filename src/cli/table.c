#include "cli/table.h"

#include "base/text.h"
#include "cli/terminal.h"

enum {
    ROWS_IN_A_PART = 10000
};

struct TksTextTable {
    char *alignments;
    guint n_columns;
    guint *widths;
    GPtrArray *cells;
};

TksTextTable *tks_text_table_new(const char *alignments)
{
    TksTextTable *table = g_new(TksTextTable, 1);

    table->alignments = g_strdup(alignments);
    table->n_columns = (guint)strlen(alignments);
    table->widths = g_new0(guint, table->n_columns);
    table->cells = g_ptr_array_new_with_free_func(g_free);
    return table;
}

static void print_part(TksTextTable *table)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (guint i = 0; i < table->cells->len; i++) {
        const char *text = table->cells->pdata[i];
        guint column = i % table->n_columns;
        int padding = (int)(table->widths[column] - tks_text_width(text));
        gboolean is_right = table->alignments[column] == 'r';

        g_string_append_printf(line, "%*s%s%*s  ", is_right ? padding : 0, "", text,
                               is_right ? 0 : padding, "");
        if (column + 1 == table->n_columns) {
            tks_print("%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_ptr_array_set_size(table->cells, 0);
}

void tks_text_table_finish(TksTextTable *table)
{
    print_part(table);
    g_ptr_array_unref(table->cells);
    g_free(table->widths);
    g_free(table->alignments);
    g_free(table);
}

void tks_text_table_add(TksTextTable *table, const char *text)
{
    char *printable = tks_text_printable(text);
    guint *width = &table->widths[table->cells->len % table->n_columns];

    *width = MAX(*width, tks_text_width(printable));
    g_ptr_array_add(table->cells, printable);
    if (table->cells->len == ROWS_IN_A_PART * table->n_columns)
        print_part(table);
}

void tks_text_table_take(TksTextTable *table, char *text)
{
    tks_text_table_add(table, text);
    g_free(text);
}

char *tks_text_table_heading(const char *title, const char *unit)
{
    return g_strdup_printf("%s (%s)", title, unit);
}
