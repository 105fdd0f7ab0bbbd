#include "model/pairing/interval-filter.h"

#define NO_GROUP "(none)"
#define EMPTY_PATH "(direct)"
#define LONG_PATH "(over " G_STRINGIFY(TKS_MAX_PATH_EVENTS) " events)"

enum {
    IDLE_KEY_BIT = 40,
    HISTORY_KEPT = TKS_MAX_PATH_EVENTS + 2, /* with the end, and one to show a path too long */
};

typedef struct {
    guint64 sequence;
    guint32 event;
} Step;

struct TksIntervalFilter {
    const TksPairPlan *plan;
    TksFieldReader *reader;
    TksInterner *groups;
    TksIntMap integer_groups;
    TksIntMap thread_lanes; /* by thread id; idle by its CPU and IDLE_KEY_BIT */
    guint32 all_conditions;
    gboolean removes_overhead;
    guint64 sequence;
    guint64 cost;
    guint64 last_cost;    /* of the record last seen */
    GPtrArray *histories; /* by lane, for paths: its latest Steps */
    GString *path;
};

gboolean tks_interval_filter_watches_all(const TksPairPlan *plan)
{
    return plan->by == TKS_BY_PATH || plan->rule->overhead_all;
}

static void index_threads(TksIntervalFilter *filter)
{
    const TksCatalog *catalog = filter->plan->recording->catalog;

    for (guint32 i = 0; i < catalog->lanes->len; i++) {
        const TksLane *lane = tks_catalog_lane(catalog, i);
        gint64 id = lane->thread_id;

        /* In a table, a thread's lane is named by its number. */
        if (!lane->is_idle &&
            (id != TKS_NO_ID || tks_parse_int(lane->name, strlen(lane->name), &id)))
            tks_int_map_set(&filter->thread_lanes, (guint64)id, i);
    }
}

TksIntervalFilter *tks_interval_filter_new(const TksPairPlan *plan, TksFieldReader *reader,
                                           TksInterner *groups)
{
    TksIntervalFilter *filter = g_new0(TksIntervalFilter, 1);

    filter->plan = plan;
    filter->reader = reader;
    filter->groups = groups;
    filter->all_conditions = (guint32)(((guint64)1 << plan->conditions->len) - 1);
    filter->removes_overhead = !plan->rule->raw && plan->subject != TKS_SUBJECT_PERIOD;
    filter->histories = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    filter->path = g_string_new(NULL);
    for (guint i = 0; plan->by == TKS_BY_PATH && i < plan->recording->catalog->lanes->len; i++)
        g_ptr_array_add(filter->histories, g_array_new(FALSE, FALSE, sizeof(Step)));
    if (plan->ends_at_switch_in)
        index_threads(filter);
    return filter;
}

void tks_interval_filter_free(TksIntervalFilter *filter)
{
    tks_int_map_clear(&filter->integer_groups);
    tks_int_map_clear(&filter->thread_lanes);
    g_ptr_array_unref(filter->histories);
    g_string_free(filter->path, TRUE);
    g_free(filter);
}

void tks_interval_filter_restore(TksIntervalFilter *filter, const TksIntervalFilter *saved)
{
    const TksIntMap *lanes = &saved->thread_lanes;

    filter->sequence = saved->sequence;
    filter->cost = saved->cost;
    filter->last_cost = saved->last_cost;
    for (gsize i = 0; lanes->slots && i <= lanes->mask; i++)
        if (lanes->slots[i].value != TKS_NONE && lanes->slots[i].key >> IDLE_KEY_BIT == 1)
            tks_int_map_set(&filter->thread_lanes, lanes->slots[i].key, lanes->slots[i].value);
    for (guint i = 0; i < saved->histories->len; i++) {
        const GArray *history = saved->histories->pdata[i];

        if (i == filter->histories->len)
            g_ptr_array_add(filter->histories, g_array_new(FALSE, FALSE, sizeof(Step)));
        g_array_append_vals(filter->histories->pdata[i], history->data, history->len);
    }
}

TksIntervalFilter *tks_interval_filter_save(const TksIntervalFilter *filter)
{
    TksIntervalFilter *saved = g_new0(TksIntervalFilter, 1);

    saved->histories = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    saved->path = g_string_new(NULL);
    tks_interval_filter_restore(saved, filter);
    return saved;
}

void tks_interval_filter_see(TksIntervalFilter *filter, const TksRecord *record, gboolean is_source)
{
    Step step = {++filter->sequence, record->event};
    GArray *history;

    filter->last_cost = 0;
    if (filter->plan->rule->overhead_all && is_source && !tks_kind_is_counter(record->kind))
        filter->last_cost = filter->plan->recording->overheads[record->lane];
    filter->cost += filter->last_cost;
    if (filter->plan->by != TKS_BY_PATH || !is_source)
        return;
    history = filter->histories->pdata[record->lane];
    if (history->len == 2 * HISTORY_KEPT)
        g_array_remove_range(history, 0, HISTORY_KEPT);
    g_array_append_val(history, step);
}

static TksValue read_field(TksIntervalFilter *filter, const TksRecord *record, TksField field,
                           gboolean is_start)
{
    const TksPairPlan *plan = filter->plan;
    TksField other_key = is_start ? plan->end_key : plan->start_key;
    TksValue value = tks_field_reader_get(filter->reader, record, field);

    if (value.type == TKS_VALUE_MISSING && plan->keys_differ && field.name == other_key.name &&
        field.implied == other_key.implied)
        return tks_field_reader_get(filter->reader, record,
                                    is_start ? plan->start_key : plan->end_key);
    return value;
}

static guint32 group_of_value(TksIntervalFilter *filter, const TksValue *value)
{
    g_autofree char *name = NULL;
    guint32 group = TKS_NONE;

    if (value->type == TKS_VALUE_MISSING)
        return TKS_NONE;
    if (G_UNLIKELY(value->spelling_length > 0)) {
        TksValue identity = tks_value_identity(value);

        return group_of_value(filter, &identity);
    }
    if (value->type == TKS_VALUE_TEXT)
        group = tks_interner_find(filter->groups, value->text);
    else if (value->type == TKS_VALUE_INT)
        group = tks_int_map_get(&filter->integer_groups, value->large);
    if (group != TKS_NONE)
        return group;
    name = tks_value_to_string(value);
    group = tks_interner_add(filter->groups, tks_text(name));
    if (value->type == TKS_VALUE_INT)
        tks_int_map_set(&filter->integer_groups, value->large, group);
    return group;
}

static guint32 waiting_lane(TksIntervalFilter *filter, const TksRecord *record, gboolean is_start)
{
    const TksPairPlan *plan = filter->plan;
    TksValue thread =
        tks_field_reader_get(filter->reader, record, is_start ? plan->start_key : plan->end_key);
    guint64 idle_key = (guint64)1 << IDLE_KEY_BIT | record->cpu;
    guint32 lane = TKS_NONE;

    /* Idle's lane on a CPU shows when idle switches out there, which is before it waits. */
    if (tks_catalog_lane(plan->recording->catalog, record->lane)->is_idle)
        tks_int_map_set(&filter->thread_lanes, idle_key, record->lane);
    if (thread.type == TKS_VALUE_INT)
        lane = tks_int_map_get(
            &filter->thread_lanes,
            thread.large == 0 && record->cpu != TKS_NO_CPU
                ? idle_key
                : (guint64)tks_merged_id(
                      tks_source_of_lane(filter->plan->recording->catalog, record->lane),
                      thread.integer));
    return lane == TKS_NONE ? record->lane : lane;
}

TksMark tks_interval_filter_mark(TksIntervalFilter *filter, const TksRecord *record,
                                 gboolean is_start)
{
    const TksPairPlan *plan = filter->plan;
    TksMark mark = {
        .time = record->time,
        .sequence = filter->sequence,
        .cost = filter->cost,
        .lane = record->lane,
        .own_lane = plan->ends_at_switch_in ? waiting_lane(filter, record, is_start) : record->lane,
        .group = TKS_NONE,
        .cpu = record->cpu,
    };

    for (guint i = 0; i < plan->conditions->len; i++) {
        const TksCondition *condition = &g_array_index(plan->conditions, TksCondition, i);
        TksValue value = read_field(filter, record, condition->field, is_start);

        mark.present |= (guint32)(value.type != TKS_VALUE_MISSING) << i;
        mark.passed |= (guint32)tks_condition_holds(condition, &value) << i;
    }
    if (plan->by == TKS_BY_FIELD) {
        TksValue value = read_field(filter, record, plan->by_field, is_start);

        mark.group = group_of_value(filter, &value);
    }
    return mark;
}

TksMark tks_interval_filter_mark_span_end(const TksIntervalFilter *filter, const TksMark *start,
                                          TksTime end)
{
    TksMark mark = *start;

    mark.time = end;
    mark.sequence = filter->sequence + 1;
    mark.cost = filter->cost;
    return mark;
}

static guint32 group_of_path(TksIntervalFilter *filter, guint32 lane, guint64 after, guint64 before)
{
    GArray *history = filter->histories->pdata[lane];
    guint to = history->len;
    guint from;

    while (to > 0 && g_array_index(history, Step, to - 1).sequence >= before)
        to--;
    for (from = to; from > 0 && g_array_index(history, Step, from - 1).sequence > after;)
        from--;
    if (from == to || to - from > TKS_MAX_PATH_EVENTS)
        return tks_interner_add(filter->groups, tks_text(from == to ? EMPTY_PATH : LONG_PATH));
    g_string_truncate(filter->path, 0);
    for (guint i = from; i < to; i++) {
        g_string_append(filter->path, i > from ? " > " : "");
        g_string_append(
            filter->path,
            filter->plan->recording->event_names[g_array_index(history, Step, i).event].full);
    }
    return tks_interner_add(filter->groups, (TksText){filter->path->str, filter->path->len});
}

/* Applies the filters, and turns the lack of a field into its group. */
static inline void classify(TksIntervalFilter *filter, TksInterval *interval, guint32 passed)
{
    const TksPairPlan *plan = filter->plan;

    if (passed != filter->all_conditions || (plan->kept_lanes && !plan->kept_lanes[interval->lane]))
        interval->outcome = TKS_OUTCOME_EXCLUDED;
    else if (plan->by == TKS_BY_FIELD && interval->group == TKS_NONE)
        interval->group = tks_interner_add(filter->groups, tks_text(NO_GROUP));
}

TksInterval tks_interval_filter_unmatched(TksIntervalFilter *filter, const TksMark *mark,
                                          TksOutcome outcome)
{
    TksInterval interval = {mark->time, mark->time, 0, mark->own_lane, mark->lane, mark->group,
                            mark->cpu,  outcome,    0};

    classify(filter, &interval, mark->passed);
    return interval;
}

TksInterval tks_interval_filter_matched(TksIntervalFilter *filter, const TksMark *start,
                                        const TksMark *end, TksOutcome outcome)
{
    TksInterval interval = {
        .start = start->time,
        .end = end->time,
        .length = tks_time_distance(start->time, end->time),
        .lane = end->own_lane,
        .start_lane = start->lane,
        .group = end->group != TKS_NONE ? end->group : start->group,
        .cpu = end->cpu,
        .outcome = outcome,
    };

    if (filter->removes_overhead) {
        gboolean end_is_record = end->sequence == filter->sequence;
        guint64 between = end->cost - start->cost - (end_is_record ? filter->last_cost : 0);
        TksUnsignedWide cost =
            (TksUnsignedWide)filter->plan->recording->overheads[end->lane] + between;

        interval.flags = cost > interval.length ? TKS_INTERVAL_CLAMPED : 0;
        interval.length -= (TksLength)MIN(cost, interval.length);
    }
    if (filter->plan->by == TKS_BY_PATH && outcome == TKS_OUTCOME_MATCHED)
        interval.group = group_of_path(filter, interval.lane, start->sequence, end->sequence);
    classify(filter, &interval, end->passed | (start->passed & ~end->present));
    return interval;
}
