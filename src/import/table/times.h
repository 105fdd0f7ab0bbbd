/* The rule for the times of a table or a log pattern. With no unit, integers are ticks, and one
 * decimal makes them all seconds. Durations follow the times unless they have their own unit.
 *
 * It keeps what it learns in the low TKS_TIMES_LESSON_BITS of the import's lessons. */
#pragma once

#include "import/table/heading.h"
#include "import/table/numerals.h"

#define TKS_TIMES_LESSON_BITS 8

typedef struct {
    TksImport *import;
    TksNumerals numerals;
    TksScale time;
    TksScale duration;
    gint64 whole_unit; /* the ticks in a time of 1; 0 if that is no whole number */
    guint64 lessons;   /* at the start of the pass */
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

/* Check it after each row, and return tks_import_read_again() if it is set. */
static inline gboolean tks_time_columns_have_learnt(const TksTimeColumns *columns)
{
    return columns->lessons != columns->import->lessons;
}

/* After the last row. */
gboolean tks_time_columns_finish(const TksTimeColumns *columns, GError **error);
