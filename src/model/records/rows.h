/* A filter's records, numbered in order: from a time to a row number and back, without a scan.
 * It never changes, so any thread may use it. */
#pragma once

#include "model/records/filter.h"

typedef struct TksRows TksRows;

/* Reads each chunk's counts, or with conditions every record. */
TksRows *tks_rows_new(TksFilter *filter, const TksJob *job, GError **error);
TksRows *tks_rows_ref(TksRows *rows);
void tks_rows_unref(TksRows *rows);

guint64 tks_rows_count(const TksRows *rows);

/* For each of `n` ascending times, the number of rows before it. */
gboolean tks_rows_rank(const TksRows *rows, const TksWide *times, guint64 *ranks, gsize n,
                       const TksJob *job, GError **error);

/* Visits the rows from number `first` on. */
gboolean tks_rows_foreach(const TksRows *rows, guint64 first, TksRecordFunc func, gpointer data,
                          const TksJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksRows, tks_rows_unref)
