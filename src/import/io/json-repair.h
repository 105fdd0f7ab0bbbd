/* Makes JSON of what Python and PyTorch write as such: strings with bare backslashes or raw control
 * codes, and the words NaN and Infinity. No byte moves, so offsets stay true: each fault is
 * replaced by bytes that UTF-8 never uses, which are turned back once the string has been parsed.
 */
#pragma once

#include "base/text.h"

/* Zeroed at the start of a file. */
typedef struct {
    gboolean is_in_string; /* that is longer than a block */
    gboolean is_escaped;
} TksJsonRepair;

/* Returns how many bytes were dealt with, at least one. The rest must start the next block. */
gsize tks_json_repair_block(TksJsonRepair *repair, char *bytes, gsize size, gboolean is_last);

/* For a parsed string, which it changes in place. */
TksText tks_json_repair_undo(char *string, gsize length);
