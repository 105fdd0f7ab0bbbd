#include "model/calls/calls-private.h"
#include "model/explain/slow.h"

/* At least this many usual intervals are read, if there are, so that one odd one does not count. */
#define USUAL_SAMPLES 4096

/* A start or an end of an interval. */
typedef struct {
    TksWide sum; /* of the times up to and with its own */
    TksTime time;
} Edge;

/* The intervals of one lane, which may overlap. Each list is sorted by itself. */
typedef struct {
    GArray *starts;
    GArray *ends;
} Cover;

static void free_cover(gpointer data)
{
    Cover *cover = data;

    if (!cover)
        return;
    g_array_unref(cover->starts);
    g_array_unref(cover->ends);
    g_free(cover);
}

static void add_interval(TksCallScope *scope, GPtrArray *covers, const TksInterval *interval)
{
    Cover *cover = covers->pdata[interval->lane];

    if (interval->end <= interval->start)
        return;
    if (!cover) {
        cover = covers->pdata[interval->lane] = g_new(Cover, 1);
        cover->starts = g_array_new(FALSE, FALSE, sizeof(Edge));
        cover->ends = g_array_new(FALSE, FALSE, sizeof(Edge));
    }
    g_array_append_vals(cover->starts, &(Edge){.time = interval->start}, 1);
    g_array_append_vals(cover->ends, &(Edge){.time = interval->end}, 1);
    scope->lanes[interval->lane] = TRUE;
    scope->range.from = MIN(scope->range.from, interval->start);
    scope->range.to = MAX(scope->range.to, interval->end);
}

static int compare_edges(gconstpointer a, gconstpointer b)
{
    return (((const Edge *)a)->time > ((const Edge *)b)->time) -
           (((const Edge *)a)->time < ((const Edge *)b)->time);
}

static void sum_edges(GArray *edges)
{
    TksWide sum = 0;

    g_array_sort(edges, compare_edges);
    for (guint i = 0; i < edges->len; i++)
        g_array_index(edges, Edge, i).sum = sum += g_array_index(edges, Edge, i).time;
}

static void sum_cover(gpointer cover, gpointer unused)
{
    if (!cover)
        return;
    sum_edges(((Cover *)cover)->starts);
    sum_edges(((Cover *)cover)->ends);
}

typedef struct {
    TksCallScope *scope;
    const TksCallRequest *request;
    TksCallTree *tree;
    TksLength slow_above;
    TksLength usual_up_to;
    guint64 unseen; /* the usual intervals still to come */
    guint64 wanted; /* of those */
    GRand *rand;
} Choosing;

static gboolean choose(const TksInterval *entries, gsize n, gpointer data)
{
    Choosing *choosing = data;
    const guint8 *lanes = choosing->request->lanes;

    for (const TksInterval *entry = entries; entry < entries + n; entry++) {
        if (!tks_latency_holds(choosing->request->latency, entry) || entry->lane == TKS_NONE ||
            (lanes && !lanes[entry->lane]))
            continue;
        if (entry->length > choosing->slow_above) {
            add_interval(choosing->scope, choosing->scope->slow, entry);
            choosing->tree->n_slow++;
        } else if (entry->length <= choosing->usual_up_to &&
                   g_rand_double(choosing->rand) * (double)choosing->unseen-- <
                       (double)choosing->wanted) {
            add_interval(choosing->scope, choosing->scope->usual, entry);
            choosing->tree->n_usual++;
            choosing->wanted--;
        }
    }
    return TRUE;
}

static gboolean choose_intervals(TksCallScope *scope, const TksCallRequest *request,
                                 TksCallTree *tree, const TksJob *job, GError **error)
{
    const TksLatency *latency = request->latency;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Choosing choosing = {scope, request, tree, .rand = rand};

    tree->are_misses = latency->plan->extras.has_deadline;
    choosing.slow_above = tks_latency_slow_limit(latency);
    choosing.usual_up_to = MIN(choosing.slow_above, latency->statistics.steady_limit);
    if (latency->statistics.count == 0)
        return TRUE;
    if (!tks_distribution_count_up_to(latency->lengths, choosing.usual_up_to, &choosing.unseen,
                                      error))
        return FALSE;
    choosing.wanted = MAX(latency->statistics.count - choosing.unseen, USUAL_SAMPLES);
    return tks_intervals_foreach(latency->intervals, latency->range, choose, &choosing, job, error);
}

gboolean tks_call_scope_init(TksCallScope *scope, const TksCallRequest *request, TksCallTree *tree,
                             const TksJob *job, GError **error)
{
    guint n_lanes = request->recording->catalog->lanes->len;

    if (!request->latency) {
        *scope = (TksCallScope){request->range, g_memdup2(request->lanes, n_lanes), NULL, NULL};
        return TRUE;
    }
    *scope = (TksCallScope){{TKS_RANGE_ALL.to, TKS_RANGE_ALL.from},
                            g_new0(guint8, n_lanes + 1),
                            g_ptr_array_new_with_free_func(free_cover),
                            g_ptr_array_new_with_free_func(free_cover)};
    g_ptr_array_set_size(scope->slow, (int)n_lanes);
    g_ptr_array_set_size(scope->usual, (int)n_lanes);
    if (!choose_intervals(scope, request, tree, job, error))
        return FALSE;
    if (tree->n_slow == 0)
        scope->range.to = scope->range.from;
    g_ptr_array_foreach(scope->slow, sum_cover, NULL);
    g_ptr_array_foreach(scope->usual, sum_cover, NULL);
    return TRUE;
}

void tks_call_scope_clear(TksCallScope *scope)
{
    g_free(scope->lanes);
    g_clear_pointer(&scope->slow, g_ptr_array_unref);
    g_clear_pointer(&scope->usual, g_ptr_array_unref);
}

static guint count_before(const GArray *edges, TksWide time)
{
    guint low = 0;

    for (guint high = edges->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(edges, Edge, middle).time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The ticks from each edge before `time` until then, added up. */
static TksWide ticks_since(const GArray *edges, TksWide time)
{
    guint n = count_before(edges, time);

    return n == 0 ? 0 : time * n - g_array_index(edges, Edge, n - 1).sum;
}

static TksWide ticks_before(const Cover *cover, TksWide time)
{
    return ticks_since(cover->starts, time) - ticks_since(cover->ends, time);
}

static TksCallShare weigh_in(const Cover *cover, TksRange stretch)
{
    TksCallShare share = {0};

    if (cover)
        share.count = count_before(cover->starts, MAX(stretch.to, stretch.from + 1)) -
                      count_before(cover->ends, stretch.from + 1);
    if (share.count > 0)
        share.ticks = ticks_before(cover, stretch.to) - ticks_before(cover, stretch.from);
    return share;
}

void tks_call_scope_weigh(const TksCallScope *scope, guint32 lane, TksRange stretch,
                          TksCallShare *share, TksCallShare *usual)
{
    TksWide ticks = MIN(stretch.to, scope->range.to) - MAX(stretch.from, scope->range.from);

    if (scope->slow) {
        *share = weigh_in(scope->slow->pdata[lane], stretch);
        *usual = weigh_in(scope->usual->pdata[lane], stretch);
        return;
    }
    *share =
        (TksCallShare){MAX(ticks, 0), ticks > 0 || tks_range_contains(scope->range, stretch.from)};
    *usual = (TksCallShare){0};
}
