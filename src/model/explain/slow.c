#include "model/explain/slow.h"

#include "model/statistics/ranking.h"

enum {
    /* Among more intervals than this, neighbours are sampled together, as they share a chunk. */
    SCATTERED_UP_TO = 20000,
    CLUSTERS = 32,
};

typedef struct {
    const TksLatency *latency;
    TksRanking ranking;
} Finding;

static gboolean offer_members(const TksInterval *entries, gsize n, gpointer data)
{
    Finding *finding = data;

    for (gsize i = 0; i < n; i++)
        if (tks_latency_holds(finding->latency, &entries[i]))
            tks_ranking_offer(&finding->ranking, &entries[i]);
    return TRUE;
}

GArray *tks_latency_worst(const TksLatency *latency, guint n, const TksJob *job, GError **error)
{
    g_autoptr(GArray) worst = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    Finding finding = {latency, {worst, n, 0}};

    if (latency->group == TKS_NONE)
        return tks_intervals_worst(latency->intervals, latency->range, n, error);
    return n == 0 || tks_intervals_foreach(latency->intervals, latency->range, offer_members,
                                           &finding, job, error)
               ? g_steal_pointer(&worst)
               : NULL;
}

typedef struct {
    const TksLatency *latency;
    const TksInterval *except;
    TksLength limit;
    GArray *usual;
    guint wanted;
    guint64 unseen; /* the candidates to choose from at random; 0 takes the first */
    GRand *rand;
} Choosing;

static gboolean take_usual(const TksInterval *entries, gsize n, gpointer data)
{
    Choosing *choosing = data;

    for (gsize i = 0; i < n && choosing->usual->len < choosing->wanted; i++) {
        if (!tks_latency_holds(choosing->latency, &entries[i]) ||
            entries[i].length > choosing->limit)
            continue;
        if ((choosing->unseen == 0 || g_rand_double(choosing->rand) * (double)choosing->unseen-- <
                                          choosing->wanted - choosing->usual->len) &&
            !(choosing->except && tks_interval_is_same(&entries[i], choosing->except)))
            g_array_append_val(choosing->usual, entries[i]);
    }
    return choosing->usual->len < choosing->wanted;
}

GArray *tks_latency_usual(const TksLatency *latency, guint n, const TksInterval *except,
                          const TksJob *job, GError **error)
{
    g_autoptr(GArray) usual = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Choosing choosing = {latency, except, latency->statistics.p50, usual, .rand = rand};
    TksRange all = tks_recording_range(latency->plan->recording);
    TksRange range = {MAX(all.from, latency->range.from), MIN(all.to, latency->range.to)};
    guint clusters = latency->statistics.count > SCATTERED_UP_TO ? CLUSTERS : 1;

    if (clusters == 1 &&
        !tks_distribution_count_up_to(latency->lengths, choosing.limit, &choosing.unseen, error))
        return NULL;
    for (guint i = 0; i < clusters; i++) {
        TksRange part = clusters == 1 ? latency->range
                                      : (TksRange){tks_range_edge(range, i, clusters),
                                                   tks_range_edge(range, i + 1, clusters)};

        choosing.wanted = (i + 1) * n / clusters;
        if (!tks_intervals_foreach(latency->intervals, part, take_usual, &choosing, job, error))
            return NULL;
    }
    return g_steal_pointer(&usual);
}
