/* The forms in which debuggers write memory as text. */
#pragma once

#include "import/memory/image.h"

typedef struct {
    TksFit (*probe)(const TksProbe *probe);
    gboolean (*load)(TksImport *import, TksImage *image, GError **error);
} TksDumpForm;

extern const TksDumpForm tks_dump_intel_hex;
extern const TksDumpForm tks_dump_s_records;
extern const TksDumpForm tks_dump_words;
extern const TksDumpForm tks_dump_gdb_print;

/* The line without terminal codes, no-break spaces, the prompt of GDB's pager, or blanks at its
 * ends. It points into `line` or `buffer`. */
TksText tks_dump_clean_line(TksText line, GString *buffer);

/* Counts a line that holds no memory, unless it is empty. */
void tks_dump_note_other_line(TksImport *import, TksText line);

/* Appends the low `size` bytes of a word, the least significant first. */
void tks_dump_append_word(GByteArray *bytes, guint64 word, guint size);
