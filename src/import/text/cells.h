/* Splits a row into cells, quoted as in RFC 4180. Blanks around a cell are dropped. */
#pragma once

#include "import/io/input.h"

#define TKS_MAX_COLUMNS 4096

typedef struct {
    char separator;
    guint count;
    TksText texts[TKS_MAX_COLUMNS]; /* into the row, or into `unquoted` */
    gboolean is_malformed;          /* too many cells, or cut off within a quote */
    /* Private. */
    GString *unquoted;
    GString *joined;
} TksCells;

TksCells *tks_cells_new(char separator);
void tks_cells_free(TksCells *cells);

/* FALSE if a quote is still open at the row's end. */
gboolean tks_cells_split(TksCells *cells, TksText row);

/* Splits a row that starts with `line`, and reads on while a quote is open. */
gboolean tks_cells_read(TksCells *cells, TksText line, TksInput *input, GError **error);

/* The count without the empty cells at the end. */
guint tks_cells_used(const TksCells *cells);

static inline TksText tks_cells_get(const TksCells *cells, guint column)
{
    return column < cells->count ? cells->texts[column] : (TksText){"", 0};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCells, tks_cells_free)
