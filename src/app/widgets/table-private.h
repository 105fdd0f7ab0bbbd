/* What the table's files share. */
#pragma once

#include "app/core/helpers.h"
#include "app/widgets/table-cell.h"

#define TKS_MIN_ROW_HEIGHT 26 /* as in the style sheet */

typedef struct {
    guint index;
    int width; /* when it gave way */
} TksOptionalColumn;

struct _TksTable {
    GtkWidget parent;
    GtkWidget *overlay;
    GtkScrolledWindow *scroller;
    GtkColumnView *view;
    GtkLabel *placeholder;
    GtkWidget *popover; /* nullable */

    GListStore *slots;
    GtkSingleSelection *selection;
    GPtrArray *rows;
    GArray *columns;      /* TksColumn */
    GHashTable *expanded; /* ids */
    char *chosen;
    gboolean is_filling;
    guint catching_up; /* a source, while rows out of sight show old text */

    GArray *optional; /* TksOptionalColumn, in the order in which they give way */
    guint n_squeezed; /* of those */
    guint fitting;    /* an idle source */
};

/* NULL if there is none at that place. */
const TksRow *tks_table_row_at(TksTable *self, guint position);
/* Shows the rows again, as they are now sorted and expanded. */
void tks_table_fill(TksTable *self);
/* Brings the rows out of sight up to date before the next frame. */
void tks_table_catch_up_soon(TksTable *self);
/* Whether the column is shown, or would be if there were room. */
gboolean tks_table_has_column(TksTable *self, guint index);
