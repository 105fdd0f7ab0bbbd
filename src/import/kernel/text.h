#pragma once

#include "import/reader.h"

/* Reads ftrace's text from `memory` if it is given, else from the import's input. */
gboolean tks_ftrace_read_text(TksImport *import, GBytes *memory, GError **error);
