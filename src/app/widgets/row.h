/* One row of a TksTable, as text. */
#pragma once

#include <glib.h>

#include "base/units.h"

typedef struct {
    char *text;
    long double key;   /* sorts a column of numbers */
    const char *style; /* nullable: a static style class */
} TksRowCell;

typedef struct {
    char *id;    /* keeps the row chosen or expanded when the table is filled again */
    guint64 tag; /* for the table's owner */
    GArray *cells;
    char *colour;  /* nullable: of a swatch before the first cell, as "#rrggbb" */
    char *warning; /* nullable: the tooltip of a warning sign after it */
    gboolean is_expandable;
    gboolean is_child;
    GPtrArray *children; /* nullable */
} TksRow;

/* An empty array that frees its rows. */
GPtrArray *tks_rows_array_new(void);
/* Appends a row to `rows`, which owns it. */
TksRow *tks_row_new(GPtrArray *rows, const char *id, guint64 tag);
TksRow *tks_row_new_child(TksRow *parent, const char *id, guint64 tag);

/* Each adds the next cell; the pointer lasts until the one after. Text is made printable. */
TksRowCell *tks_row_add_text(TksRow *row, const char *text);
/* Takes `text`. */
TksRowCell *tks_row_add_number(TksRow *row, char *text, long double key);
TksRowCell *tks_row_add_count(TksRow *row, guint64 count);
TksRowCell *tks_row_add_length(TksRow *row, const TksClock *clock, long double ticks);
TksRowCell *tks_row_add_time(TksRow *row, const TksClock *clock, TksWide time);
TksRowCell *tks_row_add_missing(TksRow *row);

/* An empty cell if the row has no such column. */
const TksRowCell *tks_row_cell(const TksRow *row, guint column);
