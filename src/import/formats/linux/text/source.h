/* The lines of a text trace, out of whatever wraps them: atrace's compression or a systrace page.
 * The lines of a stack trace are joined to the record that they belong to. */
#pragma once

#include "import/reader/reader.h"

typedef struct TksTraceText TksTraceText;

/* Reads `memory` if it is given, else the import's input. */
TksTraceText *tks_trace_text_new(TksImport *import, GBytes *memory);
void tks_trace_text_free(TksTraceText *text);

/* The line lasts until the next call. */
gboolean tks_trace_text_next(TksTraceText *text, TksText *line, guint64 *number);

gboolean tks_trace_text_is_page(TksText head);

/* Where the zlib stream of "atrace -z" starts, or 0. */
gsize tks_trace_text_find_packed(TksText head);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTraceText, tks_trace_text_free)
