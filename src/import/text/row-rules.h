/* The rules that a table's rows and the lines of a log pattern share. */
#pragma once

#include "import/text/times.h"

typedef struct {
    TksTimeColumns times;
    TksTime end; /* of the last span, where there are no times */

    /* Private. */
    gsize least_digits[TKS_N_TIME_COLUMNS]; /* 0 before the first */
} TksRowRules;

/* Makes the record a span. FALSE if the text is no duration. */
gboolean tks_row_rules_read_duration(TksRowRules *rules, TksText text, TksPlace place,
                                     TksRecord *record);

/* Makes a checkpoint a counter value. A span's value, and one that is no number, go to `fields`. */
void tks_row_rules_read_value(TksRowRules *rules, TksText text, TksPlace place, TksRecord *record,
                              GString *fields);

/* For a time or duration that was read. Many editors save no last line end, so the lack of one is
 * noted only if the text ends that line and has fewer digits than every one before. */
void tks_row_rules_check_digits(TksRowRules *rules, TksTimeColumn column, TksText text,
                                gboolean ends_line, TksPlace place);
