/* The catalog as one BLOB. */
#pragma once

#include "store/catalog.h"

GBytes *tks_catalog_encode(TksCatalog *catalog);

/* NULL if the bytes are malformed or refer to something that they do not hold. */
TksCatalog *tks_catalog_decode(GBytes *bytes);

/* The sources of a merged profile are a BLOB of their own, which is decoded into the catalog. */
GBytes *tks_catalog_encode_sources(TksCatalog *catalog);
gboolean tks_catalog_decode_sources(TksCatalog *catalog, GBytes *bytes);

/* The catalog as a profile would have it: without the keys that add events and lanes. */
TksCatalog *tks_catalog_copy(TksCatalog *catalog);
