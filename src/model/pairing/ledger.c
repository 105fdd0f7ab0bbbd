#include "model/pairing/ledger.h"

#include "base/scratch.h"

enum {
    WINDOW = 1 << 16,
    FLUSHED_AT_ONCE = WINDOW / 8,
};

struct TksLedger {
    TksScratch *scratch;
    TksInterval *window; /* a ring of the entries from `n_flushed` on */
    guint64 n_flushed;
    guint64 count;
    GError *failure;
};

TksLedger *tks_ledger_new(void)
{
    TksLedger *ledger = g_new0(TksLedger, 1);

    ledger->scratch = tks_scratch_new();
    ledger->window = g_new(TksInterval, WINDOW);
    return ledger;
}

void tks_ledger_free(TksLedger *ledger)
{
    tks_scratch_free(ledger->scratch);
    g_free(ledger->window);
    g_clear_error(&ledger->failure);
    g_free(ledger);
}

static void flush_some(TksLedger *ledger)
{
    gsize n = MIN(ledger->count - ledger->n_flushed, FLUSHED_AT_ONCE);

    if (!ledger->failure)
        tks_scratch_append(ledger->scratch, ledger->window + ledger->n_flushed % WINDOW,
                           n * sizeof(TksInterval), &ledger->failure);
    ledger->n_flushed += n;
}

guint64 tks_ledger_append(TksLedger *ledger, const TksInterval *entry)
{
    if (ledger->count - ledger->n_flushed == WINDOW)
        flush_some(ledger);
    ledger->window[ledger->count % WINDOW] = *entry;
    return ledger->count++;
}

void tks_ledger_amend(TksLedger *ledger, guint64 number, const TksInterval *entry)
{
    if (number >= ledger->n_flushed)
        ledger->window[number % WINDOW] = *entry;
    else if (!ledger->failure)
        tks_scratch_overwrite(ledger->scratch, number * sizeof *entry, entry, sizeof *entry,
                              &ledger->failure);
}

gboolean tks_ledger_close(TksLedger *ledger, GError **error)
{
    while (ledger->n_flushed < ledger->count)
        flush_some(ledger);
    g_clear_pointer(&ledger->window, g_free);
    if (ledger->failure)
        g_propagate_error(error, g_error_copy(ledger->failure));
    return !ledger->failure;
}

guint64 tks_ledger_count(const TksLedger *ledger)
{
    return ledger->count;
}

gboolean tks_ledger_read(const TksLedger *ledger, guint64 first, gsize n, TksInterval *entries,
                         GError **error)
{
    return tks_scratch_read(ledger->scratch, first * sizeof *entries, entries, n * sizeof *entries,
                            error);
}
