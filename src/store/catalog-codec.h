/* The catalog as rows of the table `head`. Merged sources and the excerpt have a row each. */
#pragma once

#include "store/catalog.h"
#include "store/database.h"

gboolean tks_catalog_write(TksCatalog *catalog, TksDatabase *database, GError **error);

/* Bytes that are malformed, or refer to something that they do not hold, are damage. */
TksCatalog *tks_catalog_read(TksDatabase *database, GError **error);

/* The catalog as a profile would have it: without the keys that add events and lanes, and without
 * sources or an excerpt. */
TksCatalog *tks_catalog_copy(TksCatalog *catalog);
