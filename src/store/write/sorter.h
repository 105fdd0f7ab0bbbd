/* Sorts any number of records by time and then by `order`, in about 30 MiB: what does not fit is
 * spilled by a second thread in sorted runs, which are merged on the way out. */
#pragma once

#include "store/record.h"

typedef struct TksSorter TksSorter;

/* Spills after `run_records`; 0 takes the usual size. */
TksSorter *tks_sorter_new(guint run_records);
void tks_sorter_free(TksSorter *sorter);

/* Copies the record and its fields. Equal times and orders keep the order of adding. */
gboolean tks_sorter_add(TksSorter *sorter, const TksRecord *record, guint64 order, GError **error);

guint64 tks_sorter_count(const TksSorter *sorter);

/* Call it tks_sorter_count() times, after the last addition. The record's fields last until the
 * next call. */
gboolean tks_sorter_take(TksSorter *sorter, TksRecord *record, guint64 *order, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSorter, tks_sorter_free)
