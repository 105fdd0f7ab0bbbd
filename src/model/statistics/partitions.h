/* Lengths dealt out to partitions in scratch space, so that one scan serves any number of passes.
 */
#pragma once

#include "base/ticks.h"

typedef struct TksPartitions TksPartitions;

TksPartitions *tks_partitions_new(guint n_partitions);
void tks_partitions_free(TksPartitions *partitions);

gboolean tks_partitions_add(TksPartitions *partitions, guint partition, guint32 label,
                            TksLength length, GError **error);

/* Return FALSE to stop. */
typedef gboolean (*TksPartitionFunc)(guint32 label, TksLength length, gpointer data);

/* Visits a partition in the order of adding. */
gboolean tks_partitions_foreach(const TksPartitions *partitions, guint partition,
                                TksPartitionFunc func, gpointer data, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPartitions, tks_partitions_free)
