/* The readers of ftrace's records, for the readers that hand files or parts of files to them. */
#pragma once

#include "import/trackers/trackers.h"

#define TKS_DAT_MAGIC "\x17\x08\x44tracing"

extern const TksFormat tks_format_trace_dat;

/* Reads ftrace's text from `memory` if it is given, else from the import's input. */
gboolean tks_ftrace_read_text(TksImport *import, GBytes *memory, GError **error);

/* Adds ftrace's text that another format carries, to an import that is sorting, and finishes the
 * trackers. */
gboolean tks_ftrace_add_text(TksTrackers *trackers, GBytes *text, GError **error);
