#include "model/statistics/length-index.h"

#include <glib/gi18n.h>

/* A query costs a read for each run, and a sort for what is left over at the ends. */
enum {
    SMALL_ENTRIES = 1 << 16,
    LARGE_ENTRIES = TKS_LARGE_RUN_ENTRIES,
};

struct TksLengthIndex {
    const TksLedger *ledger;
    TksScratch *sorted;
    GPtrArray *small; /* the last may be short */
    GPtrArray *large; /* all are full */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLengthIndex, tks_length_index_free)

static gboolean add_run(TksLengthIndex *index, GPtrArray *runs, TksLength *lengths,
                        TksLength *spare, gsize n, GError **error)
{
    TksRun *run = tks_run_new(lengths, spare, n, index->sorted, error);

    if (run)
        g_ptr_array_add(runs, run);
    return run != NULL;
}

TksLengthIndex *tks_length_index_new(const TksLedger *ledger, const TksJob *job, GError **error)
{
    g_autoptr(TksLengthIndex) index = g_new0(TksLengthIndex, 1);
    guint64 count = tks_ledger_count(ledger);
    gsize room = MIN(count, LARGE_ENTRIES) + 1;
    g_autofree TksLength *lengths = g_new(TksLength, room);
    g_autofree TksLength *spare = g_new(TksLength, room);
    gsize filled = 0;

    index->ledger = ledger;
    index->sorted = tks_scratch_new();
    index->small = g_ptr_array_new_with_free_func((GDestroyNotify)tks_run_unref);
    index->large = g_ptr_array_new_with_free_func((GDestroyNotify)tks_run_unref);
    for (guint64 from = 0; from < count; from += SMALL_ENTRIES) {
        guint64 to = MIN(from + SMALL_ENTRIES, count);
        gsize n = 0;

        if (!tks_job_step(job, _("Indexing"), (double)from / (double)count, error) ||
            !tks_ledger_read_lengths(ledger, from, to, lengths + filled, &n, error) ||
            !add_run(index, index->small, lengths + filled, spare, n, error))
            return NULL;
        filled += n;
        if (to % LARGE_ENTRIES != 0)
            continue;
        if (!add_run(index, index->large, lengths, spare, filled, error))
            return NULL;
        filled = 0;
    }
    return g_steal_pointer(&index);
}

void tks_length_index_free(TksLengthIndex *index)
{
    g_ptr_array_unref(index->small);
    g_ptr_array_unref(index->large);
    tks_scratch_free(index->sorted);
    g_free(index);
}

static TksRun *read_run(const TksLedger *ledger, guint64 from, guint64 to, GError **error)
{
    g_autofree TksLength *lengths = g_new(TksLength, 2 * (to - from) + 1);
    gsize n = 0;

    if (!tks_ledger_read_lengths(ledger, from, to, lengths, &n, error))
        return NULL;
    return tks_run_new(lengths, lengths + (to - from), n, NULL, error);
}

gboolean tks_length_index_collect(const TksLengthIndex *index, guint64 from, guint64 to,
                                  TksDistribution *distribution, GError **error)
{
    for (guint64 next; from < to; from = next) {
        g_autoptr(TksRun) run = NULL;

        next = MIN((from / SMALL_ENTRIES + 1) * SMALL_ENTRIES, tks_ledger_count(index->ledger));
        if (from % LARGE_ENTRIES == 0 && to - from >= LARGE_ENTRIES) {
            run = tks_run_ref(index->large->pdata[from / LARGE_ENTRIES]);
            next = from + LARGE_ENTRIES;
        } else if (from % SMALL_ENTRIES == 0 && next <= to) {
            run = tks_run_ref(index->small->pdata[from / SMALL_ENTRIES]);
        } else if (!(run = read_run(index->ledger, from, MIN(next, to), error))) {
            return FALSE;
        }
        tks_distribution_add(distribution, run);
    }
    return TRUE;
}
