#include "model/intervals.h"

#include "model/interval-tiles.h"
#include "model/pairing/matcher.h"

#include <glib/gi18n.h>

/* The ledger is cut into blocks, each with its tally, and into runs, each with its lengths sorted.
 * A range is then whole blocks or runs, and a little at either end that is read. */
enum {
    BLOCK_ENTRIES = TKS_LEDGER_BLOCK,
    RUN_ENTRIES = 1 << 19,
};

struct TksIntervals {
    TksPairPlan *plan;
    TksInterner *groups;
    TksLedger *ledger;
    GArray *blocks; /* TksTally */
    TksTally total;
    TksScratch *sorted;
    GPtrArray *runs;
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

typedef struct {
    TksIntervals *intervals;
    TksLength *lengths;
    gsize count;
} Collecting;

static gboolean index_block(const TksInterval *entries, gsize n, gpointer data)
{
    Collecting *collecting = data;
    TksIntervals *intervals = collecting->intervals;
    gsize count = collecting->count;
    TksTally tally = {0};

    add_to_tally(entries, n, &(Tallying){&tally, deadline_of(intervals)});
    g_array_append_val(intervals->blocks, tally);
    tks_tally_merge(&intervals->total, &tally);
    tks_interval_tiles_add(intervals->tiles, entries, n);
    for (gsize i = 0; i < n; i++) {
        collecting->lengths[count] = entries[i].length;
        count += entries[i].outcome == TKS_OUTCOME_MATCHED;
    }
    collecting->count = count;
    return TRUE;
}

static gboolean build_index(TksIntervals *intervals, const TksJob *job, GError **error)
{
    guint64 count = tks_ledger_count(intervals->ledger);
    gsize room = MIN(count, RUN_ENTRIES);
    g_autofree TksLength *lengths = g_new(TksLength, 2 * room + 1);

    for (guint64 first = 0; first < count; first += RUN_ENTRIES) {
        Collecting collecting = {intervals, lengths, 0};
        TksRun *run;

        if (!tks_job_step(job, _("Indexing"), (double)first / (double)count, error) ||
            !visit(intervals, (Stretch){first, MIN(first + RUN_ENTRIES, count)}, index_block,
                   &collecting, job, error) ||
            !(run =
                  tks_run_new(lengths, lengths + room, collecting.count, intervals->sorted, error)))
            return FALSE;
        g_ptr_array_add(intervals->runs, run);
    }
    tks_interval_tiles_finish(intervals->tiles);
    return TRUE;
}

static void clear_intervals(gpointer data)
{
    TksIntervals *intervals = data;

    g_clear_pointer(&intervals->with_match_last, tks_intervals_unref);
    tks_interval_tiles_free(intervals->tiles);
    g_ptr_array_unref(intervals->runs);
    tks_scratch_free(intervals->sorted);
    g_array_unref(intervals->blocks);
    g_clear_pointer(&intervals->ledger, tks_ledger_free);
    tks_interner_free(intervals->groups);
    g_clear_pointer(&intervals->plan, tks_pair_plan_free);
}

TksIntervals *tks_intervals_new(TksRecording *recording, const TksPairRule *rule, const TksJob *job,
                                GError **error)
{
    g_autoptr(TksIntervals) intervals = g_atomic_rc_box_new0(TksIntervals);

    intervals->groups = tks_interner_new();
    intervals->blocks = g_array_new(FALSE, FALSE, sizeof(TksTally));
    intervals->sorted = tks_scratch_new();
    intervals->runs = g_ptr_array_new_with_free_func((GDestroyNotify)tks_run_unref);
    intervals->tiles = tks_interval_tiles_new();
    if (!(intervals->plan = tks_pair_plan_new(recording, rule, error)) ||
        !(intervals->ledger = tks_match(intervals->plan, intervals->groups, job, error)) ||
        !build_index(intervals, job, error))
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

/* The part of `stretch` that is whole pieces of `size` entries; the ledger's last may be short. */
static Stretch whole_pieces(const TksIntervals *intervals, Stretch stretch, guint64 size)
{
    guint64 from = MIN((stretch.from + size - 1) / size * size, stretch.to);
    guint64 to =
        stretch.to == tks_ledger_count(intervals->ledger) ? stretch.to : stretch.to / size * size;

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
    whole = whole_pieces(intervals, all, BLOCK_ENTRIES);
    if (!visit(intervals, (Stretch){all.from, whole.from}, add_to_tally, &tallying, NULL, error))
        return FALSE;
    for (guint64 at = whole.from; at < whole.to; at += BLOCK_ENTRIES)
        tks_tally_merge(tally, &g_array_index(intervals->blocks, TksTally, at / BLOCK_ENTRIES));
    return visit(intervals, (Stretch){whole.to, all.to}, add_to_tally, &tallying, NULL, error);
}

static gboolean add_partial_run(TksIntervals *intervals, Stretch stretch,
                                TksDistribution *distribution, GError **error)
{
    gsize room = stretch.to - stretch.from;
    g_autofree TksLength *lengths = g_new(TksLength, 2 * room + 1);
    g_autoptr(TksRun) run = NULL;
    gsize n = 0;

    if (!tks_ledger_read_lengths(intervals->ledger, stretch.from, stretch.to, lengths, &n, error) ||
        !(run = tks_run_new(lengths, lengths + room, n, NULL, error)))
        return FALSE;
    tks_distribution_add(distribution, run);
    return TRUE;
}

TksDistribution *tks_intervals_lengths(TksIntervals *intervals, TksRange range, GError **error)
{
    g_autoptr(TksDistribution) distribution =
        tks_distribution_new(tks_intervals_ref(intervals), (GDestroyNotify)tks_intervals_unref);
    Stretch all, whole;

    if (!locate(intervals, range, &all, error))
        return NULL;
    whole = whole_pieces(intervals, all, RUN_ENTRIES);
    for (guint64 at = whole.from; at < whole.to; at += RUN_ENTRIES)
        tks_distribution_add(distribution, intervals->runs->pdata[at / RUN_ENTRIES]);
    if (!add_partial_run(intervals, (Stretch){all.from, whole.from}, distribution, error) ||
        !add_partial_run(intervals, (Stretch){whole.to, all.to}, distribution, error))
        return NULL;
    return g_steal_pointer(&distribution);
}

/* Keeps the `limit` longest in order. Of equals, those that come first stay first. */
typedef struct {
    GArray *worst;
    guint limit;
    TksLength floor; /* nothing shorter can be among them */
} Ranking;

static inline gboolean would_rank(const Ranking *ranking, TksLength length)
{
    return length >= ranking->floor &&
           (ranking->worst->len < ranking->limit ||
            length > g_array_index(ranking->worst, TksInterval, ranking->limit - 1).length);
}

static gboolean rank_entries(const TksInterval *entries, gsize n, gpointer data)
{
    Ranking *ranking = data;
    GArray *worst = ranking->worst;

    for (gsize i = 0; i < n; i++) {
        guint at = worst->len;

        if (entries[i].outcome != TKS_OUTCOME_MATCHED || !would_rank(ranking, entries[i].length))
            continue;
        while (at > 0 && g_array_index(worst, TksInterval, at - 1).length < entries[i].length)
            at--;
        g_array_insert_val(worst, at, entries[i]);
        g_array_set_size(worst, MIN(worst->len, ranking->limit));
    }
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
    Ranking ranking = {worst, n, 0};
    Stretch all, whole;

    if (n == 0)
        return g_steal_pointer(&worst);
    if (!locate(intervals, range, &all, error))
        return NULL;
    whole = whole_pieces(intervals, all, BLOCK_ENTRIES);
    for (guint64 at = whole.from; at < whole.to; at += BLOCK_ENTRIES)
        if (block_at(intervals, at)->outcomes[TKS_OUTCOME_MATCHED] > 0)
            rank_entries(&block_at(intervals, at)->worst, 1, &ranking);
    ranking.floor = worst->len == n ? g_array_index(worst, TksInterval, n - 1).length : 0;
    g_array_set_size(worst, 0);
    for (guint64 at = all.from, next; at < all.to; at = next) {
        next = MIN((at / BLOCK_ENTRIES + 1) * BLOCK_ENTRIES, all.to);
        if (would_rank(&ranking, block_at(intervals, at)->worst.length) &&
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
