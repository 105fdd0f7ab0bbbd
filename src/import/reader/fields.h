#pragma once

#include "store/catalog.h"

/* Appends a field unless it is empty or the list has one of that name. */
void tks_add_field_once(TksCatalog *catalog, GString *fields, TksText name, TksValue value);
