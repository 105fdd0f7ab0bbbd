#include "model/timeline/over-time.h"

#include "model/timeline/gap-list.h"
#include "model/timeline/viewport.h"

typedef struct {
    TksSeries *series;
    const TksGrid *grid;
    const TksPairPlan *plan;
    TksSubset subset;
} Recount;

static TksCell *cell_at(const Recount *recount, TksWide time)
{
    return &recount->series->cells[(guint)((time - recount->grid->from) >> recount->grid->shift)];
}

static gboolean add_entries(const TksInterval *entries, gsize n, gpointer data)
{
    static const TksTarget span = {.kind = TKS_KIND_SPAN};
    const Recount *recount = data;

    for (const TksInterval *entry = entries; entry < entries + n; entry++)
        if (tks_group_holds(recount->plan, recount->subset.group, entry) &&
            entry->length >= recount->subset.lengths.min &&
            entry->length <= recount->subset.lengths.max)
            tks_cell_add(cell_at(recount, entry->start), &span, entry->start,
                         (gint64)MIN(entry->length, G_MAXINT64));
    return TRUE;
}

gboolean tks_series_recount(TksSeries *series, const TksGrid *grid, const TksIntervals *intervals,
                            TksRange range, TksSubset subset, const TksJob *job, GError **error)
{
    Recount recount = {series, grid, tks_intervals_plan(intervals), subset};

    for (TksCell *cell = cell_at(&recount, range.from); cell <= cell_at(&recount, range.to - 1);)
        *cell++ = (TksCell){0};
    return tks_intervals_foreach(intervals, range, add_entries, &recount, job, error);
}

gboolean tks_series_trim(TksSeries *series, const TksGrid *grid, const TksIntervals *intervals,
                         TksRange range, const TksJob *job, GError **error)
{
    const TksSubset any = {{0, G_MAXUINT64}, TKS_NONE};
    TksRange bounds = tks_timeline_bounds(tks_intervals_plan(intervals)->recording->catalog);
    TksRange first = {range.from, MIN(range.to, tks_grid_edge(grid, 1))};
    TksRange last = {MAX(range.from, tks_grid_edge(grid, grid->n_bins - 1)), range.to};
    guint64 total = tks_intervals_total(intervals)->outcomes[TKS_OUTCOME_MATCHED];

    if (range.from > MAX(grid->from, bounds.from)) {
        if (!tks_series_recount(series, grid, intervals, (TksRange){grid->from, range.from}, any,
                                job, error))
            return FALSE;
        if (series->cells[0].count > 0)
            tks_cell_merge(&series->before, &series->cells[0]);
        if (!tks_series_recount(series, grid, intervals, first, any, job, error))
            return FALSE;
    }
    if (range.to < MIN(tks_grid_edge(grid, grid->n_bins), bounds.to) &&
        !tks_series_recount(series, grid, intervals, last, any, job, error))
        return FALSE;
    series->after = total - series->before.count;
    for (guint bin = 0; bin < grid->n_bins; bin++)
        series->after -= series->cells[bin].count;
    return TRUE;
}

TksOverTime *tks_over_time_new(const TksLatency *latency, guint max_bins, const TksJob *job,
                               GError **error)
{
    const TksCatalog *catalog = latency->plan->recording->catalog;
    TksRange bounds = tks_timeline_bounds(catalog);
    g_autoptr(TksOverTime) over_time = g_new0(TksOverTime, 1);
    TksRange range = {MAX(latency->range.from, bounds.from), MIN(latency->range.to, bounds.to)};

    over_time->range = range.from < range.to ? range : bounds;
    over_time->grid = tks_grid_cover(over_time->range, max_bins);
    over_time->gaps = tks_gap_runs_of(catalog, &over_time->grid);
    /* The tiles cover the whole pair, so one group of it is counted afresh. */
    if (range.from >= range.to || latency->group != TKS_NONE) {
        Recount recount = {tks_series_new(&over_time->grid),
                           &over_time->grid,
                           latency->plan,
                           {{0, G_MAXUINT64}, latency->group}};

        over_time->series = recount.series;
        return tks_intervals_foreach(latency->intervals, range, add_entries, &recount, job, error)
                   ? g_steal_pointer(&over_time)
                   : NULL;
    }
    over_time->series = tks_intervals_summarise(latency->intervals, &over_time->grid, job, error);
    if (!over_time->series || !tks_series_trim(over_time->series, &over_time->grid,
                                               latency->intervals, range, job, error))
        return NULL;
    over_time->series->before = (TksCell){0};
    return g_steal_pointer(&over_time);
}

void tks_over_time_free(TksOverTime *over_time)
{
    g_free(over_time->series);
    g_array_unref(over_time->gaps);
    g_free(over_time);
}
