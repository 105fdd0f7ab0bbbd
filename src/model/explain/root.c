#include "model/explain/root.h"

#define OWN_NAME ((1u << 30) - 1)

/* One sum, or the part of it within one call, over the usual intervals. */
typedef struct {
    GArray *times; /* TksLength, of the intervals that have it; NULL once the median is known */
    guint last_interval;
    TksLength median;
} Usual;

struct TksBaseline {
    const TksLatency *latency;
    TksTracer *tracer;
    guint n_intervals;
    GArray *usual;       /* Usual */
    TksIntMap by_key;    /* these two give places in `usual` */
    TksIntMap by_within; /* by the sum's place and the call */
    TksLength longest;   /* of the usual intervals, */
    guint32 last_event;  /* and that one's last checkpoint */
    GArray *sums;
    TksIntMap sum_of; /* stale entries are told by the sum's key */
};

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    return (*(const TksLength *)a > *(const TksLength *)b) -
           (*(const TksLength *)a < *(const TksLength *)b);
}

TksLength tks_lengths_median(GArray *lengths)
{
    g_array_sort(lengths, compare_lengths);
    return g_array_index(lengths, TksLength, (lengths->len - 1) / 2);
}

/* A pair may run in many threads, whose own time is one thing under different names. */
guint64 tks_sum_key(const TksPath *path, const TksPathStretch *stretch)
{
    gboolean is_own = stretch->hop == 0 &&
                      (stretch->kind == TKS_PATH_RUNNING || stretch->kind == TKS_PATH_TIMER ||
                       stretch->kind == TKS_PATH_THROTTLED || stretch->kind == TKS_PATH_UNKNOWN);

    return (guint64)stretch->kind << 60 | (guint64)(is_own ? OWN_NAME : stretch->name) << 30 |
           tks_path_hop(path, stretch->hop)->via;
}

static void clear_usual(gpointer usual)
{
    g_clear_pointer(&((Usual *)usual)->times, g_array_unref);
}

TksBaseline *tks_baseline_new(const TksLatency *latency, TksTracer *tracer)
{
    TksBaseline *baseline = g_new0(TksBaseline, 1);

    baseline->latency = latency;
    baseline->tracer = tracer;
    baseline->last_event = TKS_NONE;
    baseline->usual = g_array_new(FALSE, FALSE, sizeof(Usual));
    baseline->sums = g_array_new(FALSE, FALSE, sizeof(TksSum));
    g_array_set_clear_func(baseline->usual, clear_usual);
    return baseline;
}

void tks_baseline_free(TksBaseline *baseline)
{
    g_array_unref(baseline->usual);
    g_array_unref(baseline->sums);
    tks_int_map_clear(&baseline->by_key);
    tks_int_map_clear(&baseline->by_within);
    tks_int_map_clear(&baseline->sum_of);
    g_free(baseline);
}

static guint32 add_time(TksBaseline *baseline, TksIntMap *places, guint64 key, TksLength time)
{
    guint32 place = tks_int_map_get(places, key);
    Usual *usual;

    if (place == TKS_NONE) {
        Usual first = {g_array_new(FALSE, TRUE, sizeof(TksLength)), 0, 0};

        tks_int_map_set(places, key, place = baseline->usual->len);
        g_array_append_val(baseline->usual, first);
    }
    usual = &g_array_index(baseline->usual, Usual, place);
    if (usual->last_interval != baseline->n_intervals)
        g_array_set_size(usual->times, usual->times->len + 1);
    usual->last_interval = baseline->n_intervals;
    g_array_index(usual->times, TksLength, usual->times->len - 1) += time;
    return place;
}

/* The last checkpoint of the interval's lane in a stretch, other than the pair's own; with an
 * `event`, the last of that event. */
static guint32 find_last_mark(const TksBaseline *baseline, guint32 lane, TksStretch stretch,
                              guint32 event)
{
    const TksFacts *marks =
        tks_schedule_of_lane(tks_tracer_schedule(baseline->tracer), lane, TKS_LANE_MARKS);

    for (guint32 i = tks_facts_after(marks, stretch.to);
         i-- > 0 && marks->items[i].stretch.from >= stretch.from;)
        if (event == TKS_NONE ? !baseline->latency->plan->event_roles[marks->items[i].event]
                              : marks->items[i].event == event)
            return marks->items[i].event;
    return TKS_NONE;
}

void tks_baseline_add(TksBaseline *baseline, const TksInterval *interval, const TksPath *path)
{
    baseline->n_intervals++;
    for (guint i = 0; i < path->stretches->len; i++) {
        const TksPathStretch *stretch = tks_path_stretch(path, i);
        TksLength time = tks_stretch_length(stretch->stretch);
        guint64 place = add_time(baseline, &baseline->by_key, tks_sum_key(path, stretch), time);

        add_time(baseline, &baseline->by_within, place << 32 | stretch->within, time);
    }
    if (baseline->n_intervals == 1 || interval->length > baseline->longest) {
        baseline->longest = interval->length;
        baseline->last_event = find_last_mark(
            baseline, interval->lane, (TksStretch){interval->start, interval->end}, TKS_NONE);
    }
}

static TksLength find_median(TksBaseline *baseline, guint32 place)
{
    Usual *usual;

    if (place == TKS_NONE)
        return 0;
    usual = &g_array_index(baseline->usual, Usual, place);
    if (usual->times) {
        g_array_set_size(usual->times, baseline->n_intervals);
        usual->median = tks_lengths_median(usual->times);
        clear_usual(usual);
    }
    return usual->median;
}

static TksLength length_at(const TksPath *path, guint place)
{
    return tks_stretch_length(tks_path_stretch(path, place)->stretch);
}

static TksSum *add_to_sum(TksBaseline *baseline, const TksPath *path, guint place, guint64 key,
                          gboolean *is_new)
{
    guint32 index = tks_int_map_get(&baseline->sum_of, key);
    TksSum *sum;

    *is_new =
        index >= baseline->sums->len || g_array_index(baseline->sums, TksSum, index).key != key;
    if (*is_new) {
        TksSum first = {key, 0, 0, place};

        tks_int_map_set(&baseline->sum_of, key, index = baseline->sums->len);
        g_array_append_val(baseline->sums, first);
    }
    sum = &g_array_index(baseline->sums, TksSum, index);
    sum->time += length_at(path, place);
    if (length_at(path, place) > length_at(path, sum->longest))
        sum->longest = place;
    return sum;
}

GArray *tks_baseline_sums(TksBaseline *baseline, const TksPath *path)
{
    g_array_set_size(baseline->sums, 0);
    for (guint i = 0; i < path->stretches->len; i++) {
        guint64 key = tks_sum_key(path, tks_path_stretch(path, i));
        gboolean is_new;
        TksSum *sum = add_to_sum(baseline, path, i, key, &is_new);

        if (is_new)
            sum->usual = find_median(baseline, tks_int_map_get(&baseline->by_key, key));
    }
    return baseline->sums;
}

static TksWide extra_of(const TksSum *sum)
{
    return (TksWide)sum->time - sum->usual;
}

/* The array is not empty. */
static TksSum find_most_extra(GArray *sums)
{
    const TksSum *best = &g_array_index(sums, TksSum, 0);

    for (guint i = 1; i < sums->len; i++)
        if (extra_of(&g_array_index(sums, TksSum, i)) > extra_of(best))
            best = &g_array_index(sums, TksSum, i);
    return *best;
}

/* Splits a sum by span or call, and gives the part with the most extra. */
static TksSum find_within(TksBaseline *baseline, const TksPath *path, guint64 key)
{
    guint64 place = tks_int_map_get(&baseline->by_key, key);

    g_array_set_size(baseline->sums, 0);
    for (guint i = 0; i < path->stretches->len; i++) {
        const TksPathStretch *stretch = tks_path_stretch(path, i);
        gboolean is_new;
        TksSum *sum;

        if (tks_sum_key(path, stretch) != key)
            continue;
        sum = add_to_sum(baseline, path, i, stretch->within, &is_new);
        if (is_new)
            sum->usual = find_median(
                baseline, tks_int_map_get(&baseline->by_within, place << 32 | stretch->within));
    }
    return find_most_extra(baseline->sums);
}

gboolean tks_root_only_ran(const TksRoot *root, const TksPath *path)
{
    return root->kind == TKS_PATH_RUNNING && root->hop == 0 &&
           tks_path_stretch_at(path, root->longest.from)->detail != TKS_DETAIL_SYSCALL;
}

gboolean tks_find_root(TksBaseline *baseline, const TksInterval *interval, const TksPath *path,
                       const TksRoot *further, TksRoot *root)
{
    TksLength excess = tks_excess(baseline->latency, interval);
    const TksPathStretch *longest;
    TksSum best, within;

    if (excess == 0 || baseline->n_intervals == 0 || path->stretches->len == 0)
        return FALSE;
    best = find_most_extra(tks_baseline_sums(baseline, path));
    within = find_within(baseline, path, best.key);
    longest = tks_path_stretch(path, within.longest);
    *root = (TksRoot){longest->kind, longest->name,  longest->within,  longest->hop,
                      longest->lane, longest->event, best.time,        best.usual,
                      within.time,   within.usual,   longest->stretch, FALSE};
    /* After a lost end, what follows only fills the pause. An overrun has a cause of its own. */
    if (further->time > 0 &&
        (tks_root_only_ran(root, path) || 4 * extra_of(&best) < excess ||
         (further->kind != TKS_PATH_OVERRUN && further->time >= extra_of(&best)))) {
        *root = *further;
        return TRUE;
    }
    return 4 * extra_of(&best) >= excess;
}

typedef struct {
    const TksInterval *interval;
    TksTime last_start;
} Restart;

static gboolean find_same_end(const TksInterval *entries, gsize n, gpointer data)
{
    Restart *restart = data;

    for (gsize i = 0; i < n; i++)
        if (entries[i].outcome == TKS_OUTCOME_MATCHED && entries[i].end == restart->interval->end &&
            entries[i].lane == restart->interval->lane)
            restart->last_start = entries[i].start;
    return TRUE;
}

/* An attempt that never reached the usual last checkpoint was given up, and lost no end. */
static gboolean was_retried(const TksBaseline *baseline, const TksInterval *interval,
                            TksTime last_start)
{
    guint32 last = baseline->last_event;

    return last != TKS_NONE &&
           find_last_mark(baseline, interval->lane, (TksStretch){interval->start, last_start - 1},
                          last) == TKS_NONE &&
           find_last_mark(baseline, interval->lane, (TksStretch){last_start, interval->end},
                          TKS_NONE) == last;
}

gboolean tks_find_further_start(TksBaseline *baseline, const TksInterval *interval, TksRoot *root,
                                const TksJob *job, GError **error)
{
    const TksLatency *latency = baseline->latency;
    TksLength excess = tks_excess(latency, interval);
    Restart restart = {interval, interval->start};
    gboolean overran;
    TksIntervals *other;

    *root = (TksRoot){.within = TKS_NONE, .lane = interval->lane, .event = TKS_NONE};
    if (!(interval->flags & TKS_INTERVAL_RESTARTED) || excess == 0)
        return TRUE;
    if (!(other = tks_intervals_with_match_last(latency->intervals, job, error)) ||
        !tks_intervals_foreach(other, (TksRange){interval->start, (TksWide)interval->end + 1},
                               find_same_end, &restart, job, error) ||
        !tks_latency_overran(latency, interval, &overran, error))
        return FALSE;
    root->longest = (TksStretch){interval->start, restart.last_start};
    if (tks_stretch_length(root->longest) <= excess / 8)
        return TRUE;
    root->time = MIN(tks_stretch_length(root->longest), overran ? excess : G_MAXUINT64);
    root->kind = overran                                               ? TKS_PATH_OVERRUN
                 : was_retried(baseline, interval, restart.last_start) ? TKS_PATH_RESTART
                                                                       : TKS_PATH_LOST_END;
    root->name = tks_schedule_thread_name(tks_tracer_schedule(baseline->tracer), interval->lane);
    return TRUE;
}
