/* Numbers as spreadsheets write them, with either decimal mark and with grouped thousands.
 *
 * "1,234" alone could be either. Such cells are read as decimals until another cell shows which
 * mark the file uses. If none does and the reading is not the file's usual one, it is refused. */
#pragma once

#include "base/number.h"
#include "import/io/notes.h"

typedef struct {
    char usual;               /* the mark that goes with the file's separator */
    char known;               /* or 0 */
    gboolean must_read_again; /* `known` contradicts how an earlier cell was read */

    /* Private: the first cell that was assumed to have a decimal point, or comma. */
    struct {
        gboolean is_set;
        gboolean is_doubtful;
        TksPlace place;
        char text[16];
    } assumed[2];
} TksNumerals;

/* `expects_whole` is for counts of ticks, where no decimal is usual. */
gboolean tks_numerals_parse(TksNumerals *numerals, TksText text, gboolean expects_whole,
                            TksPlace place, TksNumber *number);

/* Whether the text is a number in which `mark` can only be the decimal mark. */
gboolean tks_numerals_show_mark(TksText text, char mark);

/* The text with ASCII for its full-width characters and minus signs; NULL if it has none. */
char *tks_numerals_narrow(TksText text);

/* After the last cell: fails if one could be read two ways. */
gboolean tks_numerals_check(const TksNumerals *numerals, GError **error);
