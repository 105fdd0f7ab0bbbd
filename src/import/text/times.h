/* The rule for the times of a table or a log pattern. With no unit, a column's integers are ticks,
 * and one decimal or one cell with a unit makes them all seconds. Durations with no unit follow the
 * times, unless those only have units in their cells.
 *
 * It keeps what it learns in the low TKS_TIMES_REPARSE_BITS of the import's reparse flags. */
#pragma once

#include "import/text/heading.h"
#include "import/text/numerals.h"

#define TKS_TIMES_REPARSE_BITS 10

typedef enum {
    TKS_COLUMN_TIME,
    TKS_COLUMN_DURATION,
    TKS_N_TIME_COLUMNS,
} TksTimeColumn;

typedef struct {
    TksImport *import;
    TksNumerals numerals;
    TksScale time;
    TksScale duration;
    gint64 whole_unit;     /* the ticks in a time of 1; 0 if such a time must be parsed */
    guint64 reparse_flags; /* at the start of the pass */
    guint64
        n_read[TKS_N_TIME_COLUMNS]; /* a reader that parses a whole time itself counts it here */

    /* Private. */
    gboolean is_unstated[TKS_N_TIME_COLUMNS];    /* no heading or option gives the unit */
    gboolean follows_option[TKS_N_TIME_COLUMNS]; /* no heading gives the unit */
    gboolean has_bare_durations;
    guint64 n_bare_hex[TKS_N_TIME_COLUMNS];    /* cells like "10A0", which were not read */
    guint64 last_hex_line[TKS_N_TIME_COLUMNS]; /* so that a cell that is tried twice counts once */
    char field_mark; /* what fields were read with before the mark was known, or 0 */
} TksTimeColumns;

/* Sets the catalog's clock and the timebase's rule. `time` is NULL if there are only durations. */
gboolean tks_time_columns_init(TksTimeColumns *columns, TksImport *import, const TksScale *time,
                               TksScale duration, char usual_mark, GError **error);

/* FALSE if the text is no time, or is out of range. */
gboolean tks_time_columns_parse_time(TksTimeColumns *columns, TksText text, TksPlace place,
                                     TksTime *time);
gboolean tks_time_columns_parse_duration(TksTimeColumns *columns, TksText text, TksPlace place,
                                         gint64 *duration);

/* Missing unless the text is a number. */
TksValue tks_time_columns_parse_value(TksTimeColumns *columns, TksText text, TksPlace place);

/* A number or a text. With `may_guess`, fields show their own decimal mark where no time does. */
TksValue tks_time_columns_parse_field(TksTimeColumns *columns, TksText text, gboolean may_guess);

/* Check it after each row, and return tks_import_read_again() if it is set. */
static inline gboolean tks_time_columns_have_learnt(const TksTimeColumns *columns)
{
    return columns->reparse_flags != columns->import->reparse_flags;
}

/* After the last row. It may ask to read again. */
gboolean tks_time_columns_finish(const TksTimeColumns *columns, GError **error);
