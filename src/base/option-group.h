/* Offers a table of options on a command line. */
#pragma once

#include "base/option.h"

/* What is parsed is stored in `owner`, which must outlive the group. An option that is no list may
 * be given only once. "output" is also -o. */
GOptionGroup *tks_option_group_new(const char *name, const char *title, const TksOption *table,
                                   gpointer owner);
