/* A logic analyser's CSV: a column for each channel, and a row of all levels. */
#pragma once

#include "import/formats/logic/waveform.h"
#include "import/text/cells.h"
#include "import/text/lex.h"

#define TKS_LEVEL_PROBED_ROWS 20

typedef struct TksLevelTable TksLevelTable;

/* What differs between analysers. */
typedef struct {
    const char *const *time_headings; /* ends with NULL */
    gboolean (*begins_capture)(TksText line);
    void (*read_comment)(TksLevelTable *table, TksText line); /* nullable; above the heading */
    gboolean (*start_rows)(TksLevelTable *table,
                           GError **error); /* may change what the heading set */
    /* Of the row in `cells`. It may add to the import's reparse flags. */
    gboolean (*find_time)(TksLevelTable *table, TksPlace place, TksTime *time);
    void (*finish_rows)(TksLevelTable *table); /* nullable */
} TksLevelDialect;

struct TksLevelTable {
    TksImport *import;
    const TksLevelDialect *dialect;
    gpointer data; /* the dialect's */
    GStrv names;   /* by column; a channel whose name is empty gets a number */
    guint n_columns;
    guint time_column; /* or TKS_NONE */
    TksCells *cells;
    gboolean lacks_heading; /* the line that was taken for it is the first row */
    gint64 n_rows;          /* with the one in `cells` */
    gint64 n_changing_rows;

    /* Private. */
    GArray *channels;
    TksTime latest;
};

gboolean tks_level_table_is_comment(TksText line);

/* Splits at the first separator that the line has. */
TksCells *tks_level_table_split_heading(TksText line);

/* TKS_NONE if there is none. */
guint tks_level_table_find_time_column(const TksLevelDialect *dialect, const TksCells *heading);

/* Takes the lines up to and including the one that shows the format, and returns how many lay
 * above that one; TKS_NONE if there is none near the top. */
guint tks_level_table_find_beginning(const TksLevelDialect *dialect, TksText *head, TksText *line);

gboolean tks_level_table_read(TksImport *import, const TksLevelDialect *dialect, gpointer data,
                              GError **error);

static inline TksLevel tks_level_from_cell(TksText cell)
{
    return cell.length == 1 || tks_lex_is(cell, "0.0") || tks_lex_is(cell, "1.0")
               ? tks_level_from_letter(cell.data[0])
               : TKS_LEVEL_NONE;
}
