#include "model/groups.h"

#include "base/error.h"

/* Groups are measured in passes that each hold at most this many lengths. A larger group gets a
 * pass to itself, and goes to scratch space run by run. */
enum {
    PASS_LENGTHS = 1 << 21,
    RUN_LENGTHS = 1 << 20,
};

typedef struct {
    const TksLatency *latency;
    gboolean by_lane;
    guint32 *index_of; /* by lane or group: its place in `groups` */
    GArray *groups;
    gboolean has_too_many;

    /* The current pass takes the groups [first, end). */
    guint first;
    guint end;
    TksLength *lengths;
    TksLength *spare;
    guint64 *filled;        /* by group: where its next length goes */
    TksScratch *scratch;    /* for a large group, */
    TksDistribution *large; /* with its runs so far */
    GError *failure;
} Split;

static inline TksGroup *group_at(const Split *split, guint index)
{
    return &g_array_index(split->groups, TksGroup, index);
}

static guint64 count_of(const Split *split, guint index)
{
    return group_at(split, index)->statistics.tally.outcomes[TKS_OUTCOME_MATCHED];
}

static void add_group(Split *split, guint32 number)
{
    const TksLatency *latency = split->latency;
    TksGroup group = {
        .name = split->by_lane
                    ? tks_recording_lane_name(latency->plan->recording, number)
                    : tks_interner_get(tks_intervals_group_names(latency->intervals), number).data,
        .number = number,
    };

    split->index_of[number] = split->groups->len;
    g_array_append_val(split->groups, group);
}

static gboolean tally_groups(const TksInterval *entries, gsize n, gpointer data)
{
    Split *split = data;
    const TksExtras *extras = &split->latency->plan->extras;

    for (gsize i = 0; i < n; i++) {
        guint32 number = split->by_lane ? entries[i].lane : entries[i].group;

        if (entries[i].outcome == TKS_OUTCOME_EXCLUDED || number == TKS_NONE)
            continue;
        if (split->index_of[number] == TKS_NONE)
            add_group(split, number);
        tks_tally_add(&group_at(split, split->index_of[number])->statistics.tally, &entries[i],
                      extras->has_deadline ? extras->deadline : G_MAXUINT64);
    }
    split->has_too_many = !split->by_lane && split->groups->len > TKS_MAX_GROUPS;
    return !split->has_too_many;
}

static gboolean add_run(Split *split, TksDistribution *distribution, TksLength *lengths, gsize n)
{
    g_autoptr(TksRun) run = tks_run_new(lengths, split->spare, n, split->scratch, &split->failure);

    if (run)
        tks_distribution_add(distribution, run);
    return run != NULL;
}

static gboolean collect_lengths(const TksInterval *entries, gsize n, gpointer data)
{
    Split *split = data;

    for (gsize i = 0; i < n; i++) {
        guint32 index;

        if (entries[i].outcome != TKS_OUTCOME_MATCHED)
            continue;
        index = split->index_of[split->by_lane ? entries[i].lane : entries[i].group];
        if (index < split->first || index >= split->end)
            continue;
        split->lengths[split->filled[index]++] = entries[i].length;
        if (split->large && split->filled[index] == RUN_LENGTHS) {
            split->filled[index] = 0;
            if (!add_run(split, split->large, split->lengths, RUN_LENGTHS))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean run_pass(Split *split, const TksJob *job, GError **error)
{
    const TksLatency *latency = split->latency;
    gboolean is_large = count_of(split, split->first) > PASS_LENGTHS;
    g_autoptr(TksScratch) scratch = is_large ? tks_scratch_new() : NULL;
    g_autoptr(TksDistribution) large = is_large ? tks_distribution_new(NULL, NULL) : NULL;
    guint64 total = 0;

    split->scratch = scratch;
    split->large = large;
    split->end = split->first;
    do {
        split->filled[split->end] = total;
        total += count_of(split, split->end++);
    } while (split->end < split->groups->len &&
             total + count_of(split, split->end) <= PASS_LENGTHS);
    if (!tks_intervals_foreach(latency->intervals, latency->range, collect_lengths, split, job,
                               error))
        return FALSE;
    for (guint64 i = split->first, from = 0; i < split->end; from = split->filled[i++]) {
        g_autoptr(TksDistribution) lengths =
            large ? tks_distribution_ref(large) : tks_distribution_new(NULL, NULL);
        TksStatistics *statistics = &group_at(split, (guint)i)->statistics;
        TksTally tally = statistics->tally;

        if (split->failure ||
            !add_run(split, lengths, split->lengths + from, split->filled[i] - from)) {
            g_propagate_error(error, g_steal_pointer(&split->failure));
            return FALSE;
        }
        if (!tks_statistics_compute(statistics, &tally, lengths, latency->plan, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean measure_groups(Split *split, const TksJob *job, GError **error)
{
    gsize room = MIN(split->latency->statistics.count, PASS_LENGTHS) + 1;
    g_autofree TksLength *lengths = g_new(TksLength, 2 * room);
    g_autofree guint64 *filled = g_new0(guint64, split->groups->len + 1);

    split->lengths = lengths;
    split->spare = lengths + room;
    split->filled = filled;
    for (; split->first < split->groups->len; split->first = split->end)
        if (!run_pass(split, job, error))
            return FALSE;
    return TRUE;
}

static GArray *split_up(const TksLatency *latency, gboolean by_lane, const TksJob *job,
                        GError **error)
{
    gsize n_numbers = by_lane ? latency->plan->recording->catalog->lanes->len
                              : tks_interner_count(tks_intervals_group_names(latency->intervals));
    g_autofree guint32 *index_of = g_new(guint32, n_numbers + 1);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(TksGroup));
    Split split = {.latency = latency, .by_lane = by_lane, .index_of = index_of, .groups = groups};

    memset(index_of, 0xff, n_numbers * sizeof *index_of);
    if (!tks_intervals_foreach(latency->intervals, latency->range, tally_groups, &split, job,
                               error))
        return NULL;
    if (split.has_too_many) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_LIMIT,
                    _("That would make more than 200,000 groups. Split by something coarser, or "
                      "narrow the pair with --where."));
        return NULL;
    }
    if (by_lane && groups->len == 1)
        group_at(&split, 0)->statistics = latency->statistics;
    else if (!measure_groups(&split, job, error))
        return NULL;
    return g_steal_pointer(&groups);
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (int)((const TksGroup *)a)->number - (int)((const TksGroup *)b)->number;
}

GArray *tks_latency_lanes(const TksLatency *latency, const TksJob *job, GError **error)
{
    GArray *lanes = split_up(latency, TRUE, job, error);

    if (lanes)
        g_array_sort(lanes, compare_numbers);
    return lanes;
}

static int compare_largest_first(gconstpointer a, gconstpointer b)
{
    const TksStatistics *x = &((const TksGroup *)a)->statistics;
    const TksStatistics *y = &((const TksGroup *)b)->statistics;

    if ((x->count == 0) != (y->count == 0))
        return x->count == 0 ? 1 : -1;
    return (x->max < y->max) - (x->max > y->max);
}

GArray *tks_latency_groups(const TksLatency *latency, const TksJob *job, GError **error)
{
    GArray *groups = split_up(latency, tks_groups_are_lanes(latency->plan), job, error);

    if (groups)
        g_array_sort(groups, compare_largest_first);
    return groups;
}
