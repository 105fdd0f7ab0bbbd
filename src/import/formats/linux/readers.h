/* The two readers, each of which hands some files to the other. */
#pragma once

#include "import/reader/reader.h"

#define TKS_DAT_MAGIC "\x17\x08\x44tracing"

extern const TksFormat tks_format_trace_dat;

/* Reads ftrace's text from `memory` if it is given, else from the import's input. */
gboolean tks_ftrace_read_text(TksImport *import, GBytes *memory, GError **error);
