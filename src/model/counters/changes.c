/* One walk over the counters picks up the readings at the starts. They are sorted by their
 * interval's end, and a second walk meets them there. So memory is bounded. */
#include "model/counters/changes.h"

#include "model/counters/walk.h"
#include "store/write/sorter.h"

#include <glib/gi18n.h>

typedef struct {
    TksCounterSet *set;
    guint64 n_intervals;
} Part;

struct TksCounterChanges {
    GArray *parts; /* the first is always empty */
    TksIntMap index_of;
};

typedef struct {
    TksCounterChanges *changes;
    const TksCounterRole *roles;
    gboolean has_groups;
    TksSorter *sorter; /* a record's event is the group, and its fields are the start's readings */
    TksCounterWalk walk;
    GArray *readings;
    GError **error;
    gboolean has_failed;
} Measuring;

static inline guint64 key_of(TksScope scope, guint32 number)
{
    return (guint64)scope << 32 | number;
}

static Part *get_part(TksCounterChanges *changes, TksScope scope, guint32 number)
{
    guint32 index = tks_int_map_get(&changes->index_of, key_of(scope, number));

    if (index == TKS_NONE) {
        index = changes->parts->len;
        g_array_append_vals(changes->parts, &(Part){tks_counter_set_new(), 0}, 1);
        tks_int_map_set(&changes->index_of, key_of(scope, number), index);
    }
    return &g_array_index(changes->parts, Part, index);
}

static gboolean read_starts(const TksInterval *entries, gsize n, gpointer data)
{
    Measuring *measuring = data;
    GArray *readings = measuring->walk.readings;

    for (const TksInterval *entry = entries; entry < entries + n; entry++) {
        TksRecord record = {.time = entry->end, .event = entry->group, .lane = entry->lane};
        guint from, to;

        if (entry->outcome != TKS_OUTCOME_MATCHED)
            continue;
        get_part(measuring->changes, TKS_SCOPE_PAIR, 0)->n_intervals++;
        get_part(measuring->changes, TKS_SCOPE_LANE, entry->lane)->n_intervals++;
        if (measuring->has_groups)
            get_part(measuring->changes, TKS_SCOPE_GROUP, entry->group)->n_intervals++;
        tks_counter_walk_to(&measuring->walk, entry->start);
        from = tks_readings_count_below(readings, tks_reading_key(entry->start_lane, 0));
        to = tks_readings_count_below(readings, tks_reading_key(entry->start_lane, TKS_NONE));
        if (from == to)
            continue;
        record.fields = (const guint8 *)&g_array_index(readings, TksCounterReading, from);
        record.fields_size = (to - from) * sizeof(TksCounterReading);
        if (!tks_sorter_add(measuring->sorter, &record, 0, measuring->error)) {
            measuring->has_failed = TRUE;
            return FALSE;
        }
    }
    return TRUE;
}

static TksValue subtract(const TksValue *end, const TksValue *start)
{
    gint64 whole;

    if (!tks_value_is_number(end) || !tks_value_is_number(start))
        return (TksValue){.type = TKS_VALUE_MISSING};
    if (end->type == TKS_VALUE_INT && start->type == TKS_VALUE_INT &&
        !__builtin_sub_overflow(end->integer, start->integer, &whole))
        return tks_value_int(whole);
    return tks_value_real((double)(tks_value_number(end) - tks_value_number(start)));
}

/* Turns the start's readings into changes, by event, and drops those without a partner. */
static void find_changes(Measuring *measuring, const TksRecord *interval)
{
    GArray *readings = measuring->readings;
    guint kept = 0;

    g_array_set_size(readings, 0);
    g_array_append_vals(readings, interval->fields,
                        interval->fields_size / sizeof(TksCounterReading));
    tks_counter_walk_to(&measuring->walk, interval->time);
    for (guint i = 0; i < readings->len; i++) {
        TksCounterReading start = g_array_index(readings, TksCounterReading, i);
        guint32 event = (guint32)start.key;
        const TksCounterReading *end =
            tks_readings_find(measuring->walk.readings, tks_reading_key(interval->lane, event));

        if (end && end->key != start.key && measuring->roles[event].sort != TKS_COUNTER_PLAIN)
            start.value.type = TKS_VALUE_MISSING;
        if (end)
            g_array_index(readings, TksCounterReading, kept++) =
                (TksCounterReading){event, subtract(&end->value, &start.value)};
    }
    g_array_set_size(readings, kept);
}

static void add_changes(const Measuring *measuring, TksScope scope, guint32 number)
{
    TksCounterSet *set = get_part(measuring->changes, scope, number)->set;

    for (guint i = 0; i < measuring->readings->len; i++) {
        const TksCounterReading *change = &g_array_index(measuring->readings, TksCounterReading, i);
        const TksCounterRole *role = &measuring->roles[change->key];
        TksCounter *counter = tks_counter_set_get(set, (guint32)change->key);
        const TksCounterReading *cycles =
            role->sort == TKS_COUNTER_INSTRUCTIONS
                ? tks_readings_find(measuring->readings, role->partner)
                : NULL;

        tks_counter_add(counter, &change->value);
        if (cycles && tks_value_is_number(&cycles->value) && tks_value_is_number(&change->value)) {
            counter->instructions += tks_value_number(&change->value);
            counter->cycles += tks_value_number(&cycles->value);
        }
    }
}

static gboolean read_ends(Measuring *measuring, GError **error)
{
    for (guint64 left = tks_sorter_count(measuring->sorter); left > 0; left--) {
        TksRecord interval;
        guint64 order;

        if (!tks_sorter_take(measuring->sorter, &interval, &order, error))
            return FALSE;
        find_changes(measuring, &interval);
        add_changes(measuring, TKS_SCOPE_PAIR, 0);
        add_changes(measuring, TKS_SCOPE_LANE, interval.lane);
        if (measuring->has_groups)
            add_changes(measuring, TKS_SCOPE_GROUP, interval.event);
    }
    return tks_cursor_check(measuring->walk.cursor, error);
}

static int compare_events(gconstpointer a, gconstpointer b)
{
    guint32 x = ((const TksCounter *)a)->event, y = ((const TksCounter *)b)->event;

    return (x > y) - (x < y);
}

static void finish_part(Part *part)
{
    GArray *counters = part->set->counters;

    g_array_sort(counters, compare_events);
    for (guint i = 0; i < counters->len; i++) {
        TksCounter *counter = &g_array_index(counters, TksCounter, i);

        counter->missing = part->n_intervals - counter->count;
        tks_int_map_set(&part->set->index_of, counter->event, i);
    }
}

static gboolean measure(Measuring *measuring, const TksLatency *latency, const guint8 *events,
                        const TksJob *job, GError **error)
{
    TksProfile *profile = latency->plan->recording->profile;
    TksScan scan = {.range = {latency->range.from, TKS_RANGE_ALL.to},
                    .events = events,
                    .with_derived = TRUE,
                    .stage = _("Reading counters")};

    tks_counter_walk_start(&measuring->walk, profile, &scan, job);
    if (!tks_intervals_foreach(latency->intervals, latency->range, read_starts, measuring, job,
                               error) ||
        measuring->has_failed || !tks_cursor_check(measuring->walk.cursor, error))
        return FALSE;
    tks_counter_walk_start(&measuring->walk, profile, &scan, job);
    if (!read_ends(measuring, error))
        return FALSE;
    for (guint i = 0; i < measuring->changes->parts->len; i++)
        finish_part(&g_array_index(measuring->changes->parts, Part, i));
    return TRUE;
}

static void clear_part(gpointer part)
{
    tks_counter_set_free(((Part *)part)->set);
}

TksCounterChanges *tks_counter_changes_new(const TksLatency *latency, const TksJob *job,
                                           GError **error)
{
    const TksRecording *recording = latency->plan->recording;
    g_autoptr(TksCounterChanges) changes = g_new0(TksCounterChanges, 1);
    g_autofree TksCounterRole *roles = tks_counter_roles(recording);
    g_autofree guint8 *events = g_new0(guint8, recording->catalog->events->len + 1);
    g_autoptr(TksSorter) sorter = tks_sorter_new(0);
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(TksCounterReading));
    Measuring measuring = {
        .changes = changes,
        .roles = roles,
        .has_groups = latency->plan->by == TKS_BY_FIELD || latency->plan->by == TKS_BY_PATH,
        .sorter = sorter,
        .readings = readings,
        .error = error,
    };
    gboolean has_counters = FALSE;
    gboolean is_sound;

    changes->parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(changes->parts, clear_part);
    g_array_append_vals(changes->parts, &(Part){tks_counter_set_new(), 0}, 1);
    for (guint event = 0; event < recording->catalog->events->len; event++) {
        events[event] =
            roles[event].sort != TKS_COUNTER_NONE && roles[event].sort != TKS_COUNTER_LEVEL;
        has_counters |= events[event];
    }
    is_sound = !has_counters || tks_counters_are_amounts(recording) ||
               measure(&measuring, latency, events, job, error);
    tks_counter_walk_clear(&measuring.walk);
    return is_sound ? g_steal_pointer(&changes) : NULL;
}

void tks_counter_changes_free(TksCounterChanges *changes)
{
    g_array_unref(changes->parts);
    tks_int_map_clear(&changes->index_of);
    g_free(changes);
}

const TksCounterSet *tks_counter_changes_get(const TksCounterChanges *changes, TksScope scope,
                                             guint32 number)
{
    guint32 index = tks_int_map_get(&changes->index_of, key_of(scope, number));

    return g_array_index(changes->parts, Part, index == TKS_NONE ? 0 : index).set;
}
