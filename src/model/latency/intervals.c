#include "model/latency/intervals.h"

#include "model/latency/resume.h"
#include "store/growing/snapshot.h"

struct TksIntervals {
    TksMatched matched;
    TksTally total;
    TksIntervals *with_match_last;    /* set once, atomically */
    TksIntervals *earlier_match_last; /* nullable: what that can go on from */
};

static guint count_parts(const TksIntervals *intervals)
{
    return intervals->matched.parts->len;
}

static const TksIntervalPart *part_at(const TksIntervals *intervals, guint index)
{
    return intervals->matched.parts->pdata[index];
}

static void clear_intervals(gpointer data)
{
    TksIntervals *intervals = data;

    g_clear_pointer(&intervals->with_match_last, tks_intervals_unref);
    g_clear_pointer(&intervals->earlier_match_last, tks_intervals_unref);
    tks_matched_clear(&intervals->matched);
}

TksIntervals *tks_intervals_advance(TksIntervals *earlier, TksRecording *recording,
                                    const TksPairRule *rule, const TksJob *job, GError **error)
{
    TksPairPlan *plan = tks_pair_plan_new(recording, rule, error);
    TksIntervals *match_last = earlier ? g_atomic_pointer_get(&earlier->with_match_last) : NULL;
    g_autoptr(TksIntervals) intervals = plan ? g_atomic_rc_box_new0(TksIntervals) : NULL;

    if (!plan || !tks_matched_init(&intervals->matched, plan, earlier ? &earlier->matched : NULL,
                                   job, error))
        return NULL;
    for (guint i = 0; i < count_parts(intervals); i++)
        tks_tally_merge(&intervals->total, &part_at(intervals, i)->total);
    match_last = match_last || !earlier ? match_last : earlier->earlier_match_last;
    if (match_last && match_last->matched.bookmarks->len > 0)
        intervals->earlier_match_last = tks_intervals_ref(match_last);
    return g_steal_pointer(&intervals);
}

TksIntervals *tks_intervals_new(TksRecording *recording, const TksPairRule *rule, const TksJob *job,
                                GError **error)
{
    return tks_intervals_advance(NULL, recording, rule, job, error);
}

TksWide tks_intervals_agree_until(const TksIntervals *earlier, const TksIntervals *later)
{
    TksWide until = TKS_RANGE_ALL.from;

    for (guint i = 0; earlier && i < MIN(count_parts(earlier), count_parts(later)) &&
                      part_at(earlier, i) == part_at(later, i);
         i++)
        until = part_at(later, i)->last;
    return until;
}

gboolean tks_intervals_are_alike(const TksIntervals *a, const TksIntervals *b)
{
    const TksPairPlan *x = a->matched.plan, *y = b->matched.plan;

    return a == b ||
           (tks_profile_is_snapshot(x->recording->profile) &&
            tks_profile_is_snapshot(y->recording->profile) &&
            g_strcmp0(x->rule->name, y->rule->name) == 0 && tks_pair_plan_has_rule(x, y->rule));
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
    return intervals->matched.plan;
}

const TksInterner *tks_intervals_group_names(const TksIntervals *intervals)
{
    return intervals->matched.groups;
}

const TksTally *tks_intervals_total(const TksIntervals *intervals)
{
    return &intervals->total;
}

typedef struct {
    TksIntervalsFunc func;
    gpointer data;
    gboolean goes_on;
} Visit;

static gboolean pass_on(const TksInterval *entries, gsize n, gpointer data)
{
    Visit *visit = data;

    return visit->goes_on = visit->func(entries, n, visit->data);
}

gboolean tks_intervals_foreach(const TksIntervals *intervals, TksRange range, TksIntervalsFunc func,
                               gpointer data, const TksJob *job, GError **error)
{
    Visit visit = {func, data, TRUE};

    for (guint i = 0; visit.goes_on && i < count_parts(intervals); i++)
        if (!tks_interval_part_foreach(part_at(intervals, i), range, pass_on, &visit, job, error))
            return FALSE;
    return TRUE;
}

gboolean tks_intervals_tally(const TksIntervals *intervals, TksRange range, TksTally *tally,
                             GError **error)
{
    *tally = (TksTally){0};
    for (guint i = 0; i < count_parts(intervals); i++)
        if (!tks_interval_part_tally(part_at(intervals, i), range, tally, error))
            return FALSE;
    return TRUE;
}

TksDistribution *tks_intervals_lengths(TksIntervals *intervals, TksRange range, GError **error)
{
    g_autoptr(TksDistribution) distribution =
        tks_distribution_new(tks_intervals_ref(intervals), (GDestroyNotify)tks_intervals_unref);

    for (guint i = 0; i < count_parts(intervals); i++)
        if (!tks_interval_part_collect(part_at(intervals, i), range, distribution, error))
            return NULL;
    return g_steal_pointer(&distribution);
}

/* The blocks' own worst intervals set a floor, so that few blocks have to be read. */
GArray *tks_intervals_worst(const TksIntervals *intervals, TksRange range, guint n, GError **error)
{
    g_autoptr(GArray) worst = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    TksRanking ranking = {worst, n, 0};

    if (n == 0)
        return g_steal_pointer(&worst);
    for (guint i = 0; i < count_parts(intervals); i++)
        if (!tks_interval_part_rank_blocks(part_at(intervals, i), range, &ranking, error))
            return NULL;
    ranking.floor = worst->len == n ? g_array_index(worst, TksInterval, n - 1).length : 0;
    g_array_set_size(worst, 0);
    for (guint i = 0; i < count_parts(intervals); i++)
        if (!tks_interval_part_rank(part_at(intervals, i), range, &ranking, error))
            return NULL;
    return g_steal_pointer(&worst);
}

static guint bin_at(const TksGrid *grid, TksTime time)
{
    return (guint)MIN(MAX(time - grid->from, 0) >> grid->shift, grid->n_bins - 1);
}

/* A part is asked only for the bins that it has. */
static gboolean add_to_series(const TksIntervalPart *part, const TksGrid *grid, TksSeries *series,
                              const TksJob *job, GError **error)
{
    guint first = bin_at(grid, part->first);
    TksGrid bins = {tks_grid_edge(grid, first), grid->shift, bin_at(grid, part->last) + 1 - first};
    g_autofree TksSeries *own = tks_interval_part_summarise(part, &bins, job, error);

    if (!own)
        return FALSE;
    if (own->before.count > 0)
        tks_cell_merge(&series->before, &own->before);
    for (guint bin = 0; bin < bins.n_bins; bin++)
        if (own->cells[bin].count > 0)
            tks_cell_merge(&series->cells[first + bin], &own->cells[bin]);
    series->after += own->after;
    return TRUE;
}

TksSeries *tks_intervals_summarise(const TksIntervals *intervals, const TksGrid *grid,
                                   const TksJob *job, GError **error)
{
    g_autofree TksSeries *series = NULL;

    if (count_parts(intervals) == 1)
        return tks_interval_part_summarise(part_at(intervals, 0), grid, job, error);
    series = tks_series_new(grid);
    for (guint i = 0; i < count_parts(intervals); i++)
        if (!add_to_series(part_at(intervals, i), grid, series, job, error))
            return NULL;
    return g_steal_pointer(&series);
}

TksIntervals *tks_intervals_with_match_last(TksIntervals *intervals, const TksJob *job,
                                            GError **error)
{
    const TksPairPlan *plan = intervals->matched.plan;
    g_autoptr(TksPairRule) rule = NULL;
    TksIntervals *other = g_atomic_pointer_get(&intervals->with_match_last);

    if (other)
        return other;
    rule = tks_pair_rule_copy(plan->rule);
    g_free(rule->match);
    rule->match = g_strdup("last");
    if (!(other = tks_intervals_advance(intervals->earlier_match_last, plan->recording, rule, job,
                                        error)))
        return NULL;
    if (!g_atomic_pointer_compare_and_exchange(&intervals->with_match_last, NULL, other))
        tks_intervals_unref(other);
    return g_atomic_pointer_get(&intervals->with_match_last);
}
