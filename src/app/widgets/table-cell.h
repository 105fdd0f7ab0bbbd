/* The items and the cell widgets of a TksTable. */
#pragma once

#include "app/widgets/table.h"

/* A place in the table. Its row is swapped rather than the item replaced, so that new figures
 * cost no new widgets and the keyboard focus stays. It emits "changed". */
#define TKS_TYPE_ROW_SLOT (tks_row_slot_get_type())
G_DECLARE_FINAL_TYPE(TksRowSlot, tks_row_slot, TKS, ROW_SLOT, GObject)

struct _TksRowSlot {
    GObject parent;
    const TksRow *row; /* borrowed */
    gboolean is_expanded;
};

typedef struct {
    guint index;
    TksColumnKind kind;
    int width_chars;
} TksColumn;

/* Its cells activate "table.toggle", "table.press" and "table.menu" with their position. */
GtkListItemFactory *tks_table_cell_factory_new(TksColumn column);
