#pragma once

#include "import/io/notes.h"

/* Labels the catalog's numbered topics and checkpoints from the constants of a C header. */
gboolean tks_names_apply(const char *header_path, TksCatalog *catalog, TksNotes *notes,
                         GError **error);
