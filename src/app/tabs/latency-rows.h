/* A measurement as the rows and sentences of the Latency tab. */
#pragma once

#include "app/document/document.h"
#include "app/widgets/table.h"
#include "model/measurement/measurement.h"

void tks_latency_rows_add_columns(TksTable *table);
/* The tag of the row that stands for the folded pairs. */
#define TKS_FOLDED_PAIRS G_MAXUINT64

/* Pairs of little prominence are folded, unless they are all there is or one of them is chosen. */
guint tks_measurement_count_folded(const TksMeasurement *measurement);

/* A row's tag is its pair's number. A pair's id is its name, and a group's is the pair's name, a
 * line end and its own. */
void tks_latency_rows_show(TksTable *table, const TksMeasurement *measurement,
                           const TksDocument *document, gboolean shows_all);

/* Lines about the chosen pair or group; either may be empty. */
char *tks_measurement_describe(const TksMeasurement *measurement, const TksClock *clock);
char *tks_measured_pair_warnings(const TksMeasuredPair *measured);
