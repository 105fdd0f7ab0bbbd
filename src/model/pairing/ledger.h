/* A pair's outcomes in order of their start, as blocks of columns in scratch space. A start is
 * entered when it is seen and amended when its fate is known, which is usually while it is still in
 * memory. Later amendments are sorted, and applied when the ledger is closed. */
#pragma once

#include "base/job.h"
#include "model/pairing/interval.h"

#define TKS_LEDGER_BLOCK 2048

typedef struct TksLedger TksLedger;

typedef struct {
    guint64 number;
    TksInterval entry;
} TksAmendment;

/* It continues a ledger of `first` entries. Those count in the numbers that appending gives and
 * amending takes, and nowhere else. */
TksLedger *tks_ledger_new(guint64 first);
void tks_ledger_free(TksLedger *ledger);

/* These two keep their first failure for tks_ledger_close(). An amendment keeps the start. */
guint64 tks_ledger_append(TksLedger *ledger, const TksInterval *entry);
void tks_ledger_amend(TksLedger *ledger, guint64 number, const TksInterval *entry);

/* After the last change. From then on, any thread may read. */
gboolean tks_ledger_close(TksLedger *ledger, GError **error);

/* For a closed ledger whose entries were not appended in order of their start: a copy that is. */
TksLedger *tks_ledger_sort(const TksLedger *ledger, const TksJob *job, GError **error);

guint64 tks_ledger_first(const TksLedger *ledger);

/* The TksAmendment to entries before its first, in order of number and then as they were made. */
const GArray *tks_ledger_earlier_amendments(const TksLedger *ledger);

guint64 tks_ledger_count(const TksLedger *ledger);

/* The number of entries that start before `time`. */
gboolean tks_ledger_count_before(const TksLedger *ledger, TksWide time, guint64 *count,
                                 GError **error);

/* Every block but the last is full. */
gboolean tks_ledger_read(const TksLedger *ledger, guint64 block,
                         TksInterval entries[TKS_LEDGER_BLOCK], GError **error);

/* Only the lengths of the matched entries among [from, to), which is much quicker. `lengths` has
 * room for one more than there are entries. */
gboolean tks_ledger_read_lengths(const TksLedger *ledger, guint64 from, guint64 to,
                                 TksLength *lengths, gsize *n, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLedger, tks_ledger_free)
