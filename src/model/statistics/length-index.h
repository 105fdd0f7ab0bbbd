/* A ledger's matched lengths as sorted runs of two sizes. Any stretch of it is then some large
 * runs, a few small ones, and a little at either end that is read and sorted. */
#pragma once

#include "base/job.h"
#include "model/pairing/ledger.h"
#include "model/statistics/distribution.h"

#define TKS_LARGE_RUN_ENTRIES (1 << 20)

typedef struct TksLengthIndex TksLengthIndex;

/* The ledger is closed, and outlives the index. */
TksLengthIndex *tks_length_index_new(const TksLedger *ledger, const TksJob *job, GError **error);
void tks_length_index_free(TksLengthIndex *index);

/* Adds the lengths of entries [from, to). The index must outlive the distribution. */
gboolean tks_length_index_collect(const TksLengthIndex *index, guint64 from, guint64 to,
                                  TksDistribution *distribution, GError **error);
