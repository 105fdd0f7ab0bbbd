/* A table of text rows that can be sorted, expanded and copied.
 *
 * It emits "chosen" (const TksRow *) when the user picks a row, "activated" (const TksRow *) on
 * Enter or a double click, and "toggled" when a row is expanded or folded. */
#pragma once

#include <adwaita.h>

#include "app/widgets/row.h"

#define TKS_TYPE_TABLE (tks_table_get_type())
G_DECLARE_FINAL_TYPE(TksTable, tks_table, TKS, TABLE, GtkWidget)

typedef enum {
    TKS_COLUMN_NAME, /* takes the spare width, and shows the row's swatch, expander and warning */
    TKS_COLUMN_TEXT,
    TKS_COLUMN_WIDE_TEXT, /* takes the spare width */
    TKS_COLUMN_CODE,      /* letters whose places matter */
    TKS_COLUMN_NUMBER,
} TksColumnKind;

void tks_table_add_column(TksTable *self, const char *title, TksColumnKind kind, int width_chars);
/* Borrowed. */
GtkColumnViewColumn *tks_table_column(TksTable *self, guint index);
/* After the last column. A `descending_column` of G_MAXUINT starts in the rows' own order. */
void tks_table_make_sortable(TksTable *self, guint descending_column);
/* Hides the column while the table is too narrow. The first such gives way first. */
void tks_table_make_optional(TksTable *self, guint index);
/* Shown on a right click, which first chooses the row. */
void tks_table_set_menu(TksTable *self, GMenuModel *menu);
/* What to show while there are no rows. */
void tks_table_set_placeholder(TksTable *self, const char *text);
/* For an owner that pages through more rows than GTK can hold: the table no longer scrolls, and
 * emits "resized". */
void tks_table_make_paged(TksTable *self);
guint tks_table_rows_that_fit(TksTable *self);

/* Takes the array of TksRow. */
void tks_table_set_rows(TksTable *self, GPtrArray *rows);
/* Chooses the row, or with NULL none, and emits nothing. */
void tks_table_choose(TksTable *self, const char *id);
void tks_table_scroll_to_top(TksTable *self);
/* Nullable; it lasts until the rows are set again. */
const TksRow *tks_table_chosen(TksTable *self);
void tks_table_fold_all(TksTable *self);
gboolean tks_table_is_expanded(TksTable *self, const char *id);

/* The headings and the rows as shown, separated by tabs. */
char *tks_table_to_text(TksTable *self);
