/* The table of formats, and the choice among them. */
#pragma once

#include "import/reader/reader.h"

/* Ends with NULL. */
extern const TksFormat *const tks_formats[];

/* The format that --format names, else the one that the input's content fits best. */
const TksFormat *tks_format_choose(TksInput *input, const TksImportOptions *options,
                                   GError **error);
