/* A pair's outcomes in order of their start, in scratch space. A start is entered when it is seen
 * and amended when its fate is known, which is usually while it is still in memory. */
#pragma once

#include "model/pairing/interval.h"

typedef struct TksLedger TksLedger;

TksLedger *tks_ledger_new(void);
void tks_ledger_free(TksLedger *ledger);

/* These two keep their first failure for tks_ledger_close(). */
guint64 tks_ledger_append(TksLedger *ledger, const TksInterval *entry);
void tks_ledger_amend(TksLedger *ledger, guint64 number, const TksInterval *entry);

/* After the last change. From then on, any thread may read. */
gboolean tks_ledger_close(TksLedger *ledger, GError **error);

guint64 tks_ledger_count(const TksLedger *ledger);
gboolean tks_ledger_read(const TksLedger *ledger, guint64 first, gsize n, TksInterval *entries,
                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLedger, tks_ledger_free)
