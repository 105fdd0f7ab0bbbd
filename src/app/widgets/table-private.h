#pragma once

#include "app/widgets/helpers.h"
#include "app/widgets/table-cell.h"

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

    GArray *optional; /* TksOptionalColumn, in the order in which they give way */
    guint n_squeezed; /* of those */
    guint fitting;    /* an idle source */
};

/* NULL if there is none at that place. */
const TksRow *tks_table_row_at(TksTable *self, guint position);
/* Shows the rows again, as they are now sorted and expanded. */
void tks_table_fill(TksTable *self);
/* Whether the column is shown, or would be if there were room. */
gboolean tks_table_has_column(TksTable *self, guint index);
