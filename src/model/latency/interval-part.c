#include "model/latency/interval-part.h"

#include <glib/gi18n.h>

/* Each block of the ledger has its tally. A range is then whole blocks, and a little at either end
 * that is read. */
enum {
    BLOCK_ENTRIES = TKS_LEDGER_BLOCK,
    WORTH_A_THREAD = 16 * BLOCK_ENTRIES,
};

/* Entry numbers [from, to). */
typedef struct {
    guint64 from;
    guint64 to;
} Stretch;

static gboolean visit(const TksIntervalPart *part, Stretch stretch, TksIntervalsFunc func,
                      gpointer data, const TksJob *job, GError **error)
{
    TksInterval entries[BLOCK_ENTRIES];

    for (gsize n; stretch.from < stretch.to; stretch.from += n) {
        gsize skipped = stretch.from % BLOCK_ENTRIES;

        n = MIN(stretch.to - stretch.from, BLOCK_ENTRIES - skipped);
        if (!tks_job_check(job, error) ||
            !tks_ledger_read(part->ledger, stretch.from / BLOCK_ENTRIES, entries, error))
            return FALSE;
        if (!func(entries + skipped, n, data))
            break;
    }
    return TRUE;
}

typedef struct {
    TksTally *tally;
    TksLength deadline;
} Tallying;

static gboolean add_to_tally(const TksInterval *entries, gsize n, gpointer data)
{
    Tallying *tallying = data;
    TksTally tally = *tallying->tally;

    for (gsize i = 0; i < n; i++)
        tks_tally_add(&tally, &entries[i], tallying->deadline);
    *tallying->tally = tally;
    return TRUE;
}

static gboolean index_block(const TksInterval *entries, gsize n, gpointer data)
{
    TksIntervalPart *part = data;
    TksTally tally = {0};

    add_to_tally(entries, n, &(Tallying){&tally, part->deadline});
    part->first = MIN(part->first, entries[0].start);
    part->last = entries[n - 1].start;
    g_array_append_val(part->blocks, tally);
    tks_tally_merge(&part->total, &tally);
    tks_interval_tiles_add(part->tiles, entries, n);
    return TRUE;
}

static gboolean index_blocks(TksIntervalPart *part, const TksJob *job, GError **error)
{
    guint64 count = tks_ledger_count(part->ledger);

    for (guint64 first = 0; first < count; first += BLOCK_ENTRIES)
        if (!tks_job_step(job, _("Indexing"), (double)first / (double)count, error) ||
            !visit(part, (Stretch){first, MIN(first + BLOCK_ENTRIES, count)}, index_block, part,
                   NULL, error))
            return FALSE;
    return tks_interval_tiles_finish(part->tiles, error);
}

typedef struct {
    TksIntervalPart *part;
    TksJob job;
    GError *failure;
} Sorting;

static gpointer sort_lengths(gpointer data)
{
    Sorting *sorting = data;

    return tks_length_index_new(sorting->part->ledger, &sorting->job, &sorting->failure);
}

/* The two indexes take about as long as each other, so each gets a core. */
static gboolean build_indexes(TksIntervalPart *part, const TksJob *job, GError **error)
{
    Sorting sorting = {part, {.cancellable = job ? job->cancellable : NULL}, NULL};
    GThread *sorter = tks_ledger_count(part->ledger) >= WORTH_A_THREAD
                          ? g_thread_new("tks-lengths", sort_lengths, &sorting)
                          : NULL;
    gboolean has_blocks = index_blocks(part, job, error);

    part->lengths = sorter ? g_thread_join(sorter) : sort_lengths(&sorting);
    if (sorting.failure)
        g_propagate_error(has_blocks ? error : NULL, sorting.failure);
    return has_blocks && part->lengths;
}

static void clear_part(gpointer data)
{
    TksIntervalPart *part = data;

    tks_interval_tiles_free(part->tiles);
    g_clear_pointer(&part->lengths, tks_length_index_free);
    g_array_unref(part->blocks);
    tks_ledger_free(part->ledger);
}

TksIntervalPart *tks_interval_part_new(TksLedger *ledger, TksLength deadline, const TksJob *job,
                                       GError **error)
{
    TksIntervalPart *part = g_atomic_rc_box_new0(TksIntervalPart);

    part->ledger = ledger;
    part->deadline = deadline;
    part->first = G_MAXINT64;
    part->last = G_MININT64;
    part->blocks = g_array_new(FALSE, FALSE, sizeof(TksTally));
    part->tiles = tks_interval_tiles_new();
    if (!build_indexes(part, job, error))
        g_clear_pointer(&part, tks_interval_part_unref);
    return part;
}

TksIntervalPart *tks_interval_part_ref(TksIntervalPart *part)
{
    return g_atomic_rc_box_acquire(part);
}

void tks_interval_part_unref(TksIntervalPart *part)
{
    g_atomic_rc_box_release_full(part, clear_part);
}

static gboolean locate(const TksIntervalPart *part, TksRange range, Stretch *stretch,
                       GError **error)
{
    *stretch = (Stretch){0, tks_ledger_count(part->ledger)};
    if (range.from <= part->first && range.to > part->last)
        return TRUE;
    stretch->to = 0;
    if (range.from > part->last || range.to <= part->first)
        return TRUE;
    return tks_ledger_count_before(part->ledger, range.from, &stretch->from, error) &&
           tks_ledger_count_before(part->ledger, MAX(range.from, range.to), &stretch->to, error);
}

/* The part of `stretch` that is whole blocks; the ledger's last may be short. */
static Stretch whole_blocks(const TksIntervalPart *part, Stretch stretch)
{
    guint64 from =
        MIN((stretch.from + BLOCK_ENTRIES - 1) / BLOCK_ENTRIES * BLOCK_ENTRIES, stretch.to);
    guint64 to = stretch.to == tks_ledger_count(part->ledger)
                     ? stretch.to
                     : stretch.to / BLOCK_ENTRIES * BLOCK_ENTRIES;

    return (Stretch){from, MAX(from, to)};
}

gboolean tks_interval_part_foreach(const TksIntervalPart *part, TksRange range,
                                   TksIntervalsFunc func, gpointer data, const TksJob *job,
                                   GError **error)
{
    Stretch stretch;

    return locate(part, range, &stretch, error) && visit(part, stretch, func, data, job, error);
}

gboolean tks_interval_part_tally(const TksIntervalPart *part, TksRange range, TksTally *tally,
                                 GError **error)
{
    Tallying tallying = {tally, part->deadline};
    Stretch all, whole;

    if (range.from <= part->first && range.to > part->last) {
        tks_tally_merge(tally, &part->total);
        return TRUE;
    }
    if (!locate(part, range, &all, error))
        return FALSE;
    whole = whole_blocks(part, all);
    if (!visit(part, (Stretch){all.from, whole.from}, add_to_tally, &tallying, NULL, error))
        return FALSE;
    for (guint64 at = whole.from; at < whole.to; at += BLOCK_ENTRIES)
        tks_tally_merge(tally, &g_array_index(part->blocks, TksTally, at / BLOCK_ENTRIES));
    return visit(part, (Stretch){whole.to, all.to}, add_to_tally, &tallying, NULL, error);
}

gboolean tks_interval_part_collect(const TksIntervalPart *part, TksRange range,
                                   TksDistribution *distribution, GError **error)
{
    Stretch all;

    return locate(part, range, &all, error) &&
           tks_length_index_collect(part->lengths, all.from, all.to, distribution, error);
}

static gboolean rank_entries(const TksInterval *entries, gsize n, gpointer ranking)
{
    for (gsize i = 0; i < n; i++)
        tks_ranking_offer(ranking, &entries[i]);
    return TRUE;
}

static const TksTally *block_at(const TksIntervalPart *part, guint64 entry)
{
    return &g_array_index(part->blocks, TksTally, entry / BLOCK_ENTRIES);
}

gboolean tks_interval_part_rank_blocks(const TksIntervalPart *part, TksRange range,
                                       TksRanking *ranking, GError **error)
{
    Stretch all, whole;

    if (!tks_ranking_admits(ranking, part->total.worst.length))
        return TRUE;
    if (!locate(part, range, &all, error))
        return FALSE;
    whole = whole_blocks(part, all);
    for (guint64 at = whole.from; at < whole.to; at += BLOCK_ENTRIES)
        if (block_at(part, at)->outcomes[TKS_OUTCOME_MATCHED] > 0)
            tks_ranking_offer(ranking, &block_at(part, at)->worst);
    return TRUE;
}

gboolean tks_interval_part_rank(const TksIntervalPart *part, TksRange range, TksRanking *ranking,
                                GError **error)
{
    Stretch all;

    if (!tks_ranking_admits(ranking, part->total.worst.length))
        return TRUE;
    if (!locate(part, range, &all, error))
        return FALSE;
    for (guint64 at = all.from, next; at < all.to; at = next) {
        next = MIN((at / BLOCK_ENTRIES + 1) * BLOCK_ENTRIES, all.to);
        if (tks_ranking_admits(ranking, block_at(part, at)->worst.length) &&
            !visit(part, (Stretch){at, next}, rank_entries, ranking, NULL, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_to_summary(const TksInterval *entries, gsize n, gpointer summary)
{
    tks_interval_tiles_scanned(summary, entries, n);
    return TRUE;
}

static gboolean scan(gpointer part, TksRange range, TksSummary *summary, GError **error)
{
    return tks_interval_part_foreach(part, range, add_to_summary, summary, NULL, error);
}

TksSeries *tks_interval_part_summarise(const TksIntervalPart *part, const TksGrid *grid,
                                       const TksJob *job, GError **error)
{
    return tks_interval_tiles_summarise(part->tiles, grid, scan, (gpointer)part, job, error);
}
