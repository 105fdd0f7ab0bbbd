/* A column headed "date" beside times of day, as data loggers write them. */
#pragma once

#include "import/text/heading.h"

typedef struct {
    guint32 column; /* or TKS_NONE */

    /* Private. */
    GString *latest; /* the last date seen, which an empty cell repeats */
    GString *joined;
    gboolean is_unused; /* the first date could not be read */
} TksDateColumn;

void tks_date_column_init(TksDateColumn *dates, const TksHeading *heading);
void tks_date_column_clear(TksDateColumn *dates);

/* Puts the row's date before `time`, if that is a time of day; the result lasts until the next
 * call. A date that cannot be read does no harm until it changes, and then it fails. */
gboolean tks_date_column_complete(TksDateColumn *dates, const TksCells *cells, TksText *time,
                                  TksPlace place, GError **error);
