#include "model/latency/group-view.h"

#include "model/statistics/ranking.h"

#define RUN_LENGTH 131072

typedef struct {
    const TksLatency *view;
    TksRanking ranking;
    TksScratch *scratch;
    TksDistribution *lengths;
    TksLength *run; /* with as much spare room behind it */
    gsize run_length;
    GError *failure;
} Gathering;

static void seal_run(Gathering *gathering)
{
    g_autoptr(TksRun) run =
        tks_run_new(gathering->run, gathering->run + RUN_LENGTH, gathering->run_length,
                    gathering->scratch, &gathering->failure);

    if (run)
        tks_distribution_add(gathering->lengths, run);
    gathering->run_length = 0;
}

static gboolean gather(const TksInterval *entries, gsize n, gpointer data)
{
    Gathering *gathering = data;

    for (const TksInterval *entry = entries; entry < entries + n && !gathering->failure; entry++) {
        if (!tks_latency_holds(gathering->view, entry))
            continue;
        tks_ranking_offer(&gathering->ranking, entry);
        gathering->run[gathering->run_length++] = entry->length;
        if (gathering->run_length == RUN_LENGTH)
            seal_run(gathering);
    }
    return !gathering->failure;
}

TksLatency *tks_group_view_new(const TksLatency *latency, const TksGroup *group, guint n_worst,
                               GArray **worst, const TksJob *job, GError **error)
{
    TksScratch *scratch = tks_scratch_new();
    g_autoptr(TksLatency) view = g_atomic_rc_box_new0(TksLatency);
    g_autoptr(GArray) ranking = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    g_autofree TksLength *run = g_new(TksLength, 2 * RUN_LENGTH);
    Gathering gathering = {
        .view = view,
        .ranking = {ranking, n_worst, 0},
        .scratch = scratch,
        .lengths = tks_distribution_new(scratch, (GDestroyNotify)tks_scratch_free),
        .run = run,
    };

    *view = (TksLatency){
        .intervals = tks_intervals_ref(latency->intervals),
        .plan = latency->plan,
        .range = latency->range,
        .group = group->number,
        .statistics = group->statistics,
        .lengths = gathering.lengths,
    };
    if (!tks_intervals_foreach(latency->intervals, latency->range, gather, &gathering, job, error))
        return NULL;
    if (!gathering.failure && gathering.run_length > 0)
        seal_run(&gathering);
    if (gathering.failure) {
        g_propagate_error(error, gathering.failure);
        return NULL;
    }
    *worst = g_steal_pointer(&ranking);
    return g_steal_pointer(&view);
}

typedef struct {
    const TksPairPlan *plan;
    guint32 group;
    TksRanking ranking;
} Finding;

static gboolean offer_members(const TksInterval *entries, gsize n, gpointer data)
{
    Finding *finding = data;

    for (const TksInterval *entry = entries; entry < entries + n; entry++)
        if (tks_group_holds(finding->plan, finding->group, entry))
            tks_ranking_offer(&finding->ranking, entry);
    return TRUE;
}

GArray *tks_group_find_worst(const TksIntervals *intervals, guint32 group, TksRange range,
                             const TksJob *job, GError **error)
{
    g_autoptr(GArray) worst = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    Finding finding = {tks_intervals_plan(intervals), group, {worst, 1, 0}};

    if (group == TKS_NONE)
        return tks_intervals_worst(intervals, range, 1, error);
    return tks_intervals_foreach(intervals, range, offer_members, &finding, job, error)
               ? g_steal_pointer(&worst)
               : NULL;
}
