/* Finds the names that occur more than once. Each result is a set that holds its own copies. */
#pragma once

#include "store/catalog.h"

GHashTable *tks_find_shared_names(const GPtrArray *names);
GHashTable *tks_find_shared_lane_names(const TksCatalog *catalog);
