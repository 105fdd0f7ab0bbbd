/* Records that keep coming, seen as a series of profiles that never change. A snapshot costs what
 * is new in it, and shares the rest with those before. For one thread; its snapshots are for any.
 */
#pragma once

#include "store/read/profile.h"

typedef struct TksGrowingStore TksGrowingStore;

/* The caller goes on filling `catalog`. `chunk_records` is 0 for the usual size. */
TksGrowingStore *tks_growing_store_new(TksCatalog *catalog, guint chunk_records, GError **error);
void tks_growing_store_free(TksGrowingStore *store);

/* As tks_writer_add(), in any order; `order` takes 63 bits. */
void tks_growing_store_add(TksGrowingStore *store, TksLog log, const TksRecord *record,
                           guint64 order);

/* The records from here to the next snapshot are in that one only, as spans that are still open. */
void tks_growing_store_begin_provisional(TksGrowingStore *store);

/* Whether so much is in memory that it is time for a snapshot. */
gboolean tks_growing_store_is_full(const TksGrowingStore *store);

/* As tks_writer_finish() does, it sorts the catalog's gaps and gives them their ends. `attachment`
 * is nullable. After a failure the store can only be freed. */
TksProfile *tks_growing_store_snapshot(TksGrowingStore *store, GBytes *attachment, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksGrowingStore, tks_growing_store_free)
