#include "model/latency/groups.h"

#include "base/error.h"
#include "model/statistics/partitions.h"

/* One scan counts the groups, and a second deals their lengths out to partitions. A partition holds
 * at most this many and is measured in memory, unless it is one larger group, which is sorted run
 * by run.
 */
enum {
    PARTITION_LENGTHS = 1 << 21,
    RUN_LENGTHS = 1 << 20,
};

typedef struct {
    const TksLatency *latency;
    gboolean by_lane;
    guint32 *index_of; /* by lane or group: its place in `groups` */
    GArray *groups;
    gboolean has_too_many;
    const TksJob *job;
    guint64 n_done; /* each length is passed three times */

    TksPartitions *partitions;
    guint32 *partition_of; /* by group; ascending */

    /* For the partition that is being measured. */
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

static gboolean advance(Split *split, guint64 n_lengths)
{
    split->n_done += n_lengths;
    return tks_job_step(split->job, _("Grouping"),
                        (double)split->n_done / 3 /
                            (double)MAX(split->latency->statistics.count, 1),
                        &split->failure);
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
    return !split->has_too_many && advance(split, n);
}

static gboolean add_run(Split *split, TksDistribution *distribution, TksLength *lengths, gsize n)
{
    g_autoptr(TksRun) run = tks_run_new(lengths, split->spare, n, split->scratch, &split->failure);

    if (run)
        tks_distribution_add(distribution, run);
    return run != NULL;
}

static gboolean deal_lengths(const TksInterval *entries, gsize n, gpointer data)
{
    Split *split = data;

    for (gsize i = 0; i < n; i++) {
        guint32 index;

        if (entries[i].outcome != TKS_OUTCOME_MATCHED)
            continue;
        index = split->index_of[split->by_lane ? entries[i].lane : entries[i].group];
        if (!tks_partitions_add(split->partitions, split->partition_of[index], index,
                                entries[i].length, &split->failure))
            return FALSE;
    }
    return advance(split, n);
}

static gboolean place_length(guint32 index, TksLength length, gpointer data)
{
    Split *split = data;

    split->lengths[split->filled[index]++] = length;
    if (!split->large || split->filled[index] < RUN_LENGTHS)
        return TRUE;
    split->filled[index] = 0;
    return add_run(split, split->large, split->lengths, RUN_LENGTHS) && advance(split, RUN_LENGTHS);
}

/* The partition of the groups [first, end). */
static gboolean measure_partition(Split *split, guint first, guint end)
{
    gboolean is_large = count_of(split, first) > PARTITION_LENGTHS;
    g_autoptr(TksScratch) scratch = is_large ? tks_scratch_new() : NULL;
    g_autoptr(TksDistribution) large = is_large ? tks_distribution_new(NULL, NULL) : NULL;

    split->scratch = scratch;
    split->large = large;
    for (guint i = first + 1; i < end; i++)
        split->filled[i] = split->filled[i - 1] + count_of(split, i - 1);
    if (!tks_partitions_foreach(split->partitions, split->partition_of[first], place_length, split,
                                &split->failure) ||
        split->failure)
        return FALSE;
    for (guint64 i = first, from = 0; i < end; from = split->filled[i++]) {
        g_autoptr(TksDistribution) lengths =
            large ? tks_distribution_ref(large) : tks_distribution_new(NULL, NULL);
        TksStatistics *statistics = &group_at(split, (guint)i)->statistics;
        TksTally tally = statistics->tally;

        if (!add_run(split, lengths, split->lengths + from, split->filled[i] - from) ||
            !tks_statistics_compute(statistics, &tally, lengths, split->latency->plan,
                                    &split->failure) ||
            !advance(split, split->filled[i] - from))
            return FALSE;
        statistics->lost = split->latency->statistics.lost;
    }
    return TRUE;
}

/* Returns the number of partitions. */
static guint assign_partitions(Split *split)
{
    guint n_partitions = 0;
    guint64 total = 0;

    for (guint i = 0; i < split->groups->len; i++) {
        total += count_of(split, i);
        if (i == 0 || total > PARTITION_LENGTHS) {
            total = count_of(split, i);
            n_partitions++;
        }
        split->partition_of[i] = n_partitions - 1;
    }
    return n_partitions;
}

static gboolean scan(Split *split, TksIntervalsFunc func)
{
    return tks_intervals_foreach(split->latency->intervals, split->latency->range, func, split,
                                 NULL, &split->failure) &&
           !split->failure;
}

static gboolean measure_groups(Split *split)
{
    guint n_groups = split->groups->len;
    gsize room = MIN(split->latency->statistics.count, PARTITION_LENGTHS) + 1;
    g_autofree TksLength *lengths = g_new(TksLength, 2 * room);
    g_autofree guint64 *filled = g_new0(guint64, n_groups + 1);
    g_autofree guint32 *partition_of = g_new0(guint32, n_groups + 1);
    g_autoptr(TksPartitions) partitions = NULL;

    split->lengths = lengths;
    split->spare = lengths + room;
    split->filled = filled;
    split->partition_of = partition_of;
    partitions = tks_partitions_new(assign_partitions(split));
    split->partitions = partitions;
    if (!scan(split, deal_lengths))
        return FALSE;
    for (guint first = 0, end = 0; first < n_groups; first = end) {
        while (end < n_groups && partition_of[end] == partition_of[first])
            end++;
        if (!measure_partition(split, first, end))
            return FALSE;
    }
    return TRUE;
}

static gboolean find_groups(Split *split)
{
    if (!scan(split, tally_groups))
        return FALSE;
    if (split->has_too_many)
        return tks_fail(
            &split->failure, TKS_ERROR_LIMIT,
            _("That would make more than 200,000 groups. Split by something coarser, or "
              "narrow the pair with --where."));
    if (!split->by_lane || split->groups->len != 1)
        return measure_groups(split);
    group_at(split, 0)->statistics = split->latency->statistics;
    return TRUE;
}

static GArray *split_up(const TksLatency *latency, gboolean by_lane, const TksJob *job,
                        GError **error)
{
    gsize n_numbers = by_lane ? latency->plan->recording->catalog->lanes->len
                              : tks_interner_count(tks_intervals_group_names(latency->intervals));
    g_autofree guint32 *index_of = g_new(guint32, n_numbers + 1);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(TksGroup));
    Split split = {latency, by_lane, index_of, groups, .job = job};

    memset(index_of, 0xff, n_numbers * sizeof *index_of);
    if (find_groups(&split))
        return g_steal_pointer(&groups);
    g_propagate_error(error, split.failure);
    return NULL;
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

char *tks_group_label(const char *name)
{
    TksValue value = tks_value_parse(tks_text(name), '.');

    return value.type == TKS_VALUE_UINT ? tks_value_show(&value) : g_strdup(name);
}
