/* The two readers, each of which hands some files to the other. */
#pragma once

#include "import/reader.h"

extern const TksFormat tks_format_trace_dat;

/* Reads ftrace's text from `memory` if it is given, else from the import's input. */
gboolean tks_ftrace_read_text(TksImport *import, GBytes *memory, GError **error);
