/* Whether a stretch of time overlaps lost data. */
#pragma once

#include "store/catalog.h"

typedef struct TksGapIndex TksGapIndex;

/* With `any_cpu`, a gap on one CPU counts for all of its source's. The catalog must outlive the
 * index. */
TksGapIndex *tks_gap_index_new(const TksCatalog *catalog, gboolean any_cpu);
void tks_gap_index_free(TksGapIndex *index);

/* Merely touching a gap is no overlap, unless its two records have the same time, which leaves
 * the order open. */
gboolean tks_gap_index_overlaps(const TksGapIndex *index, TksTime start, TksTime end, guint32 lane,
                                guint16 cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksGapIndex, tks_gap_index_free)
