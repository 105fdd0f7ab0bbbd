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

struct TksJudge {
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

gboolean tks_judge_watches_all(const TksPairPlan *plan)
{
    return plan->by == TKS_BY_PATH || plan->rule->overhead_all;
}

static void index_threads(TksJudge *judge)
{
    const TksCatalog *catalog = judge->plan->recording->catalog;

    for (guint32 i = 0; i < catalog->lanes->len; i++) {
        const TksLane *lane = tks_catalog_lane(catalog, i);
        gint64 id = lane->thread_id;

        /* In a table, a thread's lane is named by its number. */
        if (!lane->is_idle &&
            (id != TKS_NO_ID || tks_parse_int(lane->name, strlen(lane->name), &id)))
            tks_int_map_set(&judge->thread_lanes, (guint64)id, i);
    }
}

TksJudge *tks_judge_new(const TksPairPlan *plan, TksFieldReader *reader, TksInterner *groups)
{
    TksJudge *judge = g_new0(TksJudge, 1);

    judge->plan = plan;
    judge->reader = reader;
    judge->groups = groups;
    judge->all_conditions = (guint32)(((guint64)1 << plan->conditions->len) - 1);
    judge->removes_overhead = !plan->rule->raw && plan->subject != TKS_SUBJECT_PERIOD;
    judge->histories = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    judge->path = g_string_new(NULL);
    for (guint i = 0; plan->by == TKS_BY_PATH && i < plan->recording->catalog->lanes->len; i++)
        g_ptr_array_add(judge->histories, g_array_new(FALSE, FALSE, sizeof(Step)));
    if (plan->ends_at_switch_in)
        index_threads(judge);
    return judge;
}

void tks_judge_free(TksJudge *judge)
{
    tks_int_map_clear(&judge->integer_groups);
    tks_int_map_clear(&judge->thread_lanes);
    g_ptr_array_unref(judge->histories);
    g_string_free(judge->path, TRUE);
    g_free(judge);
}

void tks_judge_see(TksJudge *judge, const TksRecord *record, gboolean is_source)
{
    Step step = {++judge->sequence, record->event};
    GArray *history;

    judge->last_cost = 0;
    if (judge->plan->rule->overhead_all && is_source && !tks_kind_is_counter(record->kind))
        judge->last_cost = judge->plan->recording->overheads[record->lane];
    judge->cost += judge->last_cost;
    if (judge->plan->by != TKS_BY_PATH || !is_source)
        return;
    history = judge->histories->pdata[record->lane];
    if (history->len == 2 * HISTORY_KEPT)
        g_array_remove_range(history, 0, HISTORY_KEPT);
    g_array_append_val(history, step);
}

static TksValue read_field(TksJudge *judge, const TksRecord *record, TksField field,
                           gboolean is_start)
{
    const TksPairPlan *plan = judge->plan;
    TksField other_key = is_start ? plan->end_key : plan->start_key;
    TksValue value = tks_field_reader_get(judge->reader, record, field);

    if (value.type == TKS_VALUE_MISSING && plan->keys_differ && field.name == other_key.name &&
        field.implied == other_key.implied)
        return tks_field_reader_get(judge->reader, record,
                                    is_start ? plan->start_key : plan->end_key);
    return value;
}

static guint32 group_of_value(TksJudge *judge, const TksValue *value)
{
    g_autofree char *name = NULL;
    guint32 group = TKS_NONE;

    if (value->type == TKS_VALUE_MISSING)
        return TKS_NONE;
    if (value->type == TKS_VALUE_TEXT)
        group = tks_interner_find(judge->groups, value->text);
    else if (value->type == TKS_VALUE_INT)
        group = tks_int_map_get(&judge->integer_groups, value->large);
    if (group != TKS_NONE)
        return group;
    name = tks_value_to_string(value);
    group = tks_interner_add(judge->groups, tks_text(name));
    if (value->type == TKS_VALUE_INT)
        tks_int_map_set(&judge->integer_groups, value->large, group);
    return group;
}

static guint32 waiting_lane(TksJudge *judge, const TksRecord *record, gboolean is_start)
{
    const TksPairPlan *plan = judge->plan;
    TksValue thread =
        tks_field_reader_get(judge->reader, record, is_start ? plan->start_key : plan->end_key);
    guint64 idle_key = (guint64)1 << IDLE_KEY_BIT | record->cpu;
    guint32 lane = TKS_NONE;

    /* Idle's lane on a CPU shows when idle switches out there, which is before it waits. */
    if (tks_catalog_lane(plan->recording->catalog, record->lane)->is_idle)
        tks_int_map_set(&judge->thread_lanes, idle_key, record->lane);
    if (thread.type == TKS_VALUE_INT)
        lane = tks_int_map_get(&judge->thread_lanes, thread.large == 0 && record->cpu != TKS_NO_CPU
                                                         ? idle_key
                                                         : thread.large);
    return lane == TKS_NONE ? record->lane : lane;
}

TksMark tks_judge_mark(TksJudge *judge, const TksRecord *record, gboolean is_start)
{
    const TksPairPlan *plan = judge->plan;
    TksMark mark = {
        .time = record->time,
        .sequence = judge->sequence,
        .cost = judge->cost,
        .lane = record->lane,
        .own_lane = plan->ends_at_switch_in ? waiting_lane(judge, record, is_start) : record->lane,
        .group = TKS_NONE,
        .cpu = record->cpu,
    };

    for (guint i = 0; i < plan->conditions->len; i++) {
        const TksCondition *condition = &g_array_index(plan->conditions, TksCondition, i);
        TksValue value = read_field(judge, record, condition->field, is_start);

        mark.present |= (guint32)(value.type != TKS_VALUE_MISSING) << i;
        mark.passed |= (guint32)tks_condition_holds(condition, &value) << i;
    }
    if (plan->by == TKS_BY_FIELD) {
        TksValue value = read_field(judge, record, plan->by_field, is_start);

        mark.group = group_of_value(judge, &value);
    }
    return mark;
}

TksMark tks_judge_mark_span_end(const TksJudge *judge, const TksMark *start, TksTime end)
{
    TksMark mark = *start;

    mark.time = end;
    mark.sequence = judge->sequence + 1;
    mark.cost = judge->cost;
    return mark;
}

static guint32 group_of_path(TksJudge *judge, guint32 lane, guint64 after, guint64 before)
{
    GArray *history = judge->histories->pdata[lane];
    guint to = history->len;
    guint from;

    while (to > 0 && g_array_index(history, Step, to - 1).sequence >= before)
        to--;
    for (from = to; from > 0 && g_array_index(history, Step, from - 1).sequence > after;)
        from--;
    if (from == to || to - from > TKS_MAX_PATH_EVENTS)
        return tks_interner_add(judge->groups, tks_text(from == to ? EMPTY_PATH : LONG_PATH));
    g_string_truncate(judge->path, 0);
    for (guint i = from; i < to; i++) {
        g_string_append(judge->path, i > from ? " > " : "");
        g_string_append(
            judge->path,
            judge->plan->recording->event_names[g_array_index(history, Step, i).event].full);
    }
    return tks_interner_add(judge->groups, (TksText){judge->path->str, judge->path->len});
}

/* Applies the filters, and turns the lack of a field into its group. */
static inline void classify(TksJudge *judge, TksInterval *interval, guint32 passed)
{
    const TksPairPlan *plan = judge->plan;

    if (passed != judge->all_conditions || (plan->kept_lanes && !plan->kept_lanes[interval->lane]))
        interval->outcome = TKS_OUTCOME_EXCLUDED;
    else if (plan->by == TKS_BY_FIELD && interval->group == TKS_NONE)
        interval->group = tks_interner_add(judge->groups, tks_text(NO_GROUP));
}

TksInterval tks_judge_unmatched(TksJudge *judge, const TksMark *mark, TksOutcome outcome)
{
    TksInterval interval = {mark->time, mark->time, 0, mark->own_lane, mark->lane, mark->group,
                            mark->cpu,  outcome,    0};

    classify(judge, &interval, mark->passed);
    return interval;
}

TksInterval tks_judge_matched(TksJudge *judge, const TksMark *start, const TksMark *end,
                              TksOutcome outcome)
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

    if (judge->removes_overhead) {
        gboolean end_is_record = end->sequence == judge->sequence;
        guint64 between = end->cost - start->cost - (end_is_record ? judge->last_cost : 0);
        TksUnsignedWide cost =
            (TksUnsignedWide)judge->plan->recording->overheads[end->lane] + between;

        interval.flags = cost > interval.length ? TKS_INTERVAL_CLAMPED : 0;
        interval.length -= (TksLength)MIN(cost, interval.length);
    }
    if (judge->plan->by == TKS_BY_PATH && outcome == TKS_OUTCOME_MATCHED)
        interval.group = group_of_path(judge, interval.lane, start->sequence, end->sequence);
    classify(judge, &interval, end->passed | (start->passed & ~end->present));
    return interval;
}
