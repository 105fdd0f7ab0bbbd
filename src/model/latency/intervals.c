#include "model/latency/intervals.h"

#include "model/latency/interval-tiles.h"
#include "model/pairing/matcher.h"
#include "model/statistics/length-index.h"
#include "model/statistics/ranking.h"

#include <glib/gi18n.h>

#define MATCHING_SHARE 0.8 /* of the time that a new pair takes */

/* Each block of the ledger has its tally. A range is then whole blocks, and a little at either end
 * that is read. */
enum {
    BLOCK_ENTRIES = TKS_LEDGER_BLOCK
};

struct TksIntervals {
    TksPairPlan *plan;
    TksInterner *groups;
    TksLedger *ledger;
    GArray *blocks; /* TksTally */
    TksTally total;
    TksLengthIndex *lengths;
    TksIntervalTiles *tiles;
    TksIntervals *with_match_last; /* set once, atomically */
};

/* Entry numbers [from, to). */
typedef struct {
    guint64 from;
    guint64 to;
} Stretch;

static TksLength deadline_of(const TksIntervals *intervals)
{
    return intervals->plan->extras.has_deadline ? intervals->plan->extras.deadline : G_MAXUINT64;
}

static gboolean visit(const TksIntervals *intervals, Stretch stretch, TksIntervalsFunc func,
                      gpointer data, const TksJob *job, GError **error)
{
    TksInterval entries[BLOCK_ENTRIES];

    for (gsize n; stretch.from < stretch.to; stretch.from += n) {
        gsize skipped = stretch.from % BLOCK_ENTRIES;

        n = MIN(stretch.to - stretch.from, BLOCK_ENTRIES - skipped);
        if (!tks_job_check(job, error) ||
            !tks_ledger_read(intervals->ledger, stretch.from / BLOCK_ENTRIES, entries, error))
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
    TksIntervals *intervals = data;
    TksTally tally = {0};

    add_to_tally(entries, n, &(Tallying){&tally, deadline_of(intervals)});
    g_array_append_val(intervals->blocks, tally);
    tks_tally_merge(&intervals->total, &tally);
    tks_interval_tiles_add(intervals->tiles, entries, n);
    return TRUE;
}

static gboolean index_blocks(TksIntervals *intervals, const TksJob *job, GError **error)
{
    guint64 count = tks_ledger_count(intervals->ledger);

    for (guint64 first = 0; first < count; first += BLOCK_ENTRIES)
        if (!tks_job_step(job, _("Indexing"), (double)first / (double)count, error) ||
            !visit(intervals, (Stretch){first, MIN(first + BLOCK_ENTRIES, count)}, index_block,
                   intervals, NULL, error))
            return FALSE;
    return tks_interval_tiles_finish(intervals->tiles, error);
}

typedef struct {
    TksIntervals *intervals;
    TksJob job;
    GError *failure;
} Sorting;

static gpointer sort_lengths(gpointer data)
{
    Sorting *sorting = data;

    return tks_length_index_new(sorting->intervals->ledger, &sorting->job, &sorting->failure);
}

/* The two indexes take about as long as each other, so each gets a core. */
static gboolean build_indexes(TksIntervals *intervals, const TksJob *job, GError **error)
{
    Sorting sorting = {intervals, {.cancellable = job ? job->cancellable : NULL}, NULL};
    GThread *sorter = g_thread_new("tks-lengths", sort_lengths, &sorting);
    gboolean has_blocks = index_blocks(intervals, job, error);

    intervals->lengths = g_thread_join(sorter);
    if (sorting.failure)
        g_propagate_error(has_blocks ? error : NULL, sorting.failure);
    return has_blocks && intervals->lengths;
}

static void clear_intervals(gpointer data)
{
    TksIntervals *intervals = data;

    g_clear_pointer(&intervals->with_match_last, tks_intervals_unref);
    tks_interval_tiles_free(intervals->tiles);
    g_clear_pointer(&intervals->lengths, tks_length_index_free);
    g_array_unref(intervals->blocks);
    g_clear_pointer(&intervals->ledger, tks_ledger_free);
    tks_interner_free(intervals->groups);
    g_clear_pointer(&intervals->plan, tks_pair_plan_free);
}

TksIntervals *tks_intervals_new(TksRecording *recording, const TksPairRule *rule, const TksJob *job,
                                GError **error)
{
    g_autoptr(TksIntervals) intervals = g_atomic_rc_box_new0(TksIntervals);
    TksJob matching = tks_job_part(job, 0, MATCHING_SHARE);
    TksJob indexing = tks_job_part(job, MATCHING_SHARE, 1);

    intervals->groups = tks_interner_new();
    intervals->blocks = g_array_new(FALSE, FALSE, sizeof(TksTally));
    intervals->tiles = tks_interval_tiles_new();
    if (!(intervals->plan = tks_pair_plan_new(recording, rule, error)) ||
        !(intervals->ledger = tks_match(intervals->plan, intervals->groups, &matching, error)) ||
        !build_indexes(intervals, &indexing, error))
        return NULL;
    return g_steal_pointer(&intervals);
}

TksIntervals *tks_intervals_ref(TksIntervals *intervals)
{
    return g_atomic_rc_box_acquire(intervals);
}

void tks_intervals_unref(TksIntervals *intervals)
{
    g_atomic_rc_box_release_full(intervals, clear_intervals);
}

const TksPairPlan *tks_intervals_plan(const TksIntervals *intervals)
{
    return intervals->plan;
}

const TksInterner *tks_intervals_group_names(const TksIntervals *intervals)
{
    return intervals->groups;
}

const TksTally *tks_intervals_total(const TksIntervals *intervals)
{
    return &intervals->total;
}

static gboolean locate(const TksIntervals *intervals, TksRange range, Stretch *stretch,
                       GError **error)
{
    return tks_ledger_count_before(intervals->ledger, range.from, &stretch->from, error) &&
           tks_ledger_count_before(intervals->ledger, MAX(range.from, range.to), &stretch->to,
                                   error);
}

/* The part of `stretch` that is whole blocks; the ledger's last may be short. */
static Stretch whole_blocks(const TksIntervals *intervals, Stretch stretch)
{
    guint64 from =
        MIN((stretch.from + BLOCK_ENTRIES - 1) / BLOCK_ENTRIES * BLOCK_ENTRIES, stretch.to);
    guint64 to = stretch.to == tks_ledger_count(intervals->ledger)
                     ? stretch.to
                     : stretch.to / BLOCK_ENTRIES * BLOCK_ENTRIES;

    return (Stretch){from, MAX(from, to)};
}

gboolean tks_intervals_foreach(const TksIntervals *intervals, TksRange range, TksIntervalsFunc func,
                               gpointer data, const TksJob *job, GError **error)
{
    Stretch stretch;

    return locate(intervals, range, &stretch, error) &&
           visit(intervals, stretch, func, data, job, error);
}

gboolean tks_intervals_tally(const TksIntervals *intervals, TksRange range, TksTally *tally,
                             GError **error)
{
    Tallying tallying = {tally, deadline_of(intervals)};
    Stretch all, whole;

    *tally = (TksTally){0};
    if (!locate(intervals, range, &all, error))
        return FALSE;
    whole = whole_blocks(intervals, all);
    if (!visit(intervals, (Stretch){all.from, whole.from}, add_to_tally, &tallying, NULL, error))
        return FALSE;
    for (guint64 at = whole.from; at < whole.to; at += BLOCK_ENTRIES)
        tks_tally_merge(tally, &g_array_index(intervals->blocks, TksTally, at / BLOCK_ENTRIES));
    return visit(intervals, (Stretch){whole.to, all.to}, add_to_tally, &tallying, NULL, error);
}

TksDistribution *tks_intervals_lengths(TksIntervals *intervals, TksRange range, GError **error)
{
    g_autoptr(TksDistribution) distribution =
        tks_distribution_new(tks_intervals_ref(intervals), (GDestroyNotify)tks_intervals_unref);
    Stretch all;

    if (!locate(intervals, range, &all, error) ||
        !tks_length_index_collect(intervals->lengths, all.from, all.to, distribution, error))
        return NULL;
    return g_steal_pointer(&distribution);
}

static gboolean rank_entries(const TksInterval *entries, gsize n, gpointer ranking)
{
    for (gsize i = 0; i < n; i++)
        tks_ranking_offer(ranking, &entries[i]);
    return TRUE;
}

static const TksTally *block_at(const TksIntervals *intervals, guint64 entry)
{
    return &g_array_index(intervals->blocks, TksTally, entry / BLOCK_ENTRIES);
}

/* The blocks' own worst intervals set a floor, so that few blocks have to be read. */
GArray *tks_intervals_worst(const TksIntervals *intervals, TksRange range, guint n, GError **error)
{
    g_autoptr(GArray) worst = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    TksRanking ranking = {worst, n, 0};
    Stretch all, whole;

    if (n == 0)
        return g_steal_pointer(&worst);
    if (!locate(intervals, range, &all, error))
        return NULL;
    whole = whole_blocks(intervals, all);
    for (guint64 at = whole.from; at < whole.to; at += BLOCK_ENTRIES)
        if (block_at(intervals, at)->outcomes[TKS_OUTCOME_MATCHED] > 0)
            tks_ranking_offer(&ranking, &block_at(intervals, at)->worst);
    ranking.floor = worst->len == n ? g_array_index(worst, TksInterval, n - 1).length : 0;
    g_array_set_size(worst, 0);
    for (guint64 at = all.from, next; at < all.to; at = next) {
        next = MIN((at / BLOCK_ENTRIES + 1) * BLOCK_ENTRIES, all.to);
        if (tks_ranking_admits(&ranking, block_at(intervals, at)->worst.length) &&
            !visit(intervals, (Stretch){at, next}, rank_entries, &ranking, NULL, error))
            return NULL;
    }
    return g_steal_pointer(&worst);
}

static gboolean add_to_summary(const TksInterval *entries, gsize n, gpointer summary)
{
    tks_interval_tiles_scanned(summary, entries, n);
    return TRUE;
}

static gboolean scan(gpointer intervals, TksRange range, TksSummary *summary, GError **error)
{
    return tks_intervals_foreach(intervals, range, add_to_summary, summary, NULL, error);
}

TksSeries *tks_intervals_summarise(const TksIntervals *intervals, const TksGrid *grid,
                                   const TksJob *job, GError **error)
{
    return tks_interval_tiles_summarise(intervals->tiles, grid, scan, (gpointer)intervals, job,
                                        error);
}

TksIntervals *tks_intervals_with_match_last(TksIntervals *intervals, const TksJob *job,
                                            GError **error)
{
    g_autoptr(TksPairRule) rule = NULL;
    TksIntervals *other = g_atomic_pointer_get(&intervals->with_match_last);

    if (other)
        return other;
    rule = tks_pair_rule_copy(intervals->plan->rule);
    g_free(rule->match);
    rule->match = g_strdup("last");
    if (!(other = tks_intervals_new(intervals->plan->recording, rule, job, error)))
        return NULL;
    if (!g_atomic_pointer_compare_and_exchange(&intervals->with_match_last, NULL, other))
        tks_intervals_unref(other);
    return g_atomic_pointer_get(&intervals->with_match_last);
}
