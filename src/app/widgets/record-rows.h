/* Records as the rows of a table. */
#pragma once

#include "app/widgets/table.h"
#include "model/records/record-search.h"

void tks_record_rows_add_columns(TksTable *table);
/* `records` are TksListedRecord; a row's tag is its number. `matches` is nullable. */
void tks_record_rows_show(TksTable *table, GArray *records, const TksRecording *recording,
                          const TksClock *clock, const TksMatches *matches);
