/* Rows of inputs that edit a setup's sources and syncs in place. */
#pragma once

#include <gtk/gtk.h>

#include "model/setup/setup.h"

typedef void (*TksRowsChanged)(gpointer owner);

/* Each replaces all that the grid holds. The setup must outlive the rows. */
void tks_source_rows_fill(GtkGrid *grid, TksSetup *setup, TksRowsChanged changed, gpointer owner);
void tks_sync_rows_fill(GtkGrid *grid, TksSetup *setup, TksRowsChanged changed, gpointer owner);
