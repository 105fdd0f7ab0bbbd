/* How a table of pairs writes its lengths. */
#pragma once

#include "model/measurement/measurement.h"

/* One unit and one number of decimals, so that the digits of a column line up. Where that would
 * give such as 43,458,523.0, each figure has its own unit instead. */
typedef struct {
    TksClock clock;
    gboolean has_one_unit;
    TksUnit unit;
    int decimals;
} TksNotation;

/* `clock` decides between cycles and time. */
TksNotation tks_notation_choose(const TksMeasurement *measurement, const TksClock *clock);

/* "71.42", or "71.42 µs" unless the table has one unit. */
char *tks_notation_format(const TksNotation *notation, long double ticks);

/* "Pair (µs)", or "Pair" unless the table has one unit. */
char *tks_notation_title(const TksNotation *notation);
