#pragma once

#include "import/reader/reader.h"

/* Notes events or lanes whose names differ only in letter case. In a table typed by hand, that is
 * more likely a slip than a distinction. */
void tks_note_case_duplicates(TksImport *import);
