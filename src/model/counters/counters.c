#include "model/counters/counters.h"

#include <glib/gi18n.h>

/* A count of instructions and its cycles, in one lane. Each array is indexed by is_instructions. */
typedef struct {
    guint32 event; /* the instructions */
    TksTime time;
    TksValue waiting[2]; /* read at `time` */
    guint64 count;
    long double first[2];
    long double last[2];
    long double sum[2];
    gboolean has_fallen;
} Couple;

typedef struct {
    const TksCounterRole *roles;
    GArray *couples;
    TksIntMap index_of;
} Couples;

static Couple *find_couple(Couples *couples, guint32 instructions, guint32 lane)
{
    guint64 key = (guint64)instructions << 32 | lane;

    if (tks_int_map_get(&couples->index_of, key) == TKS_NONE) {
        tks_int_map_set(&couples->index_of, key, couples->couples->len);
        g_array_append_vals(couples->couples, &(Couple){.event = instructions}, 1);
    }
    return &g_array_index(couples->couples, Couple, tks_int_map_get(&couples->index_of, key));
}

static void add_to_couple(Couples *couples, const TksRecord *record)
{
    const TksCounterRole *role = &couples->roles[record->event];
    gboolean is_instructions = role->sort == TKS_COUNTER_INSTRUCTIONS;
    Couple *couple =
        find_couple(couples, is_instructions ? record->event : role->partner, record->lane);

    if (couple->time != record->time)
        couple->waiting[!is_instructions].type = TKS_VALUE_MISSING;
    couple->time = record->time;
    couple->waiting[is_instructions] = tks_record_get_counter(record);
    if (!tks_value_is_number(&couple->waiting[0]) || !tks_value_is_number(&couple->waiting[1]))
        return;
    for (guint i = 0; i < 2; i++) {
        long double value = tks_value_number(&couple->waiting[i]);

        if (couple->count == 0)
            couple->first[i] = value;
        else
            couple->has_fallen |= value < couple->last[i];
        couple->last[i] = value;
        couple->sum[i] += value;
        couple->waiting[i].type = TKS_VALUE_MISSING;
    }
    couple->count++;
}

static void sum_couples(GArray *couples, gboolean are_amounts, TksCounterSet *set)
{
    for (guint i = 0; i < couples->len; i++)
        are_amounts |= g_array_index(couples, Couple, i).has_fallen;
    for (guint i = 0; i < couples->len; i++) {
        const Couple *couple = &g_array_index(couples, Couple, i);
        TksCounter *counter;

        if (couple->count == 0)
            continue;
        counter = tks_counter_set_get(set, couple->event);
        counter->cycles += are_amounts ? couple->sum[0] : couple->last[0] - couple->first[0];
        counter->instructions += are_amounts ? couple->sum[1] : couple->last[1] - couple->first[1];
    }
}

static guint8 *choose_counters(const TksFilter *filter, const TksCounterRole *roles,
                               TksCounterSet *set)
{
    guint n_events = filter->recording->catalog->events->len;
    guint8 *marks = g_new0(guint8, n_events + 1);

    for (guint32 event = 0; event < n_events; event++) {
        marks[event] =
            roles[event].sort != TKS_COUNTER_NONE &&
            (filter->events ? filter->events[event] != 0 : roles[event].sort != TKS_COUNTER_LEVEL);
        if (marks[event])
            tks_counter_set_get(set, event);
    }
    return marks;
}

TksCounterSet *tks_counters_measure(const TksFilter *filter, TksRange range, const TksJob *job,
                                    GError **error)
{
    TksRecording *recording = filter->recording;
    g_autoptr(TksCounterSet) set = tks_counter_set_new();
    g_autofree TksCounterRole *roles = tks_counter_roles(recording);
    g_autofree guint8 *marks = choose_counters(filter, roles, set);
    g_autoptr(GArray) all_couples = g_array_new(FALSE, FALSE, sizeof(Couple));
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    g_autoptr(TksCursor) cursor = NULL;
    TksScan scan = tks_filter_scan(filter, range);
    Couples couples = {roles, all_couples, {0}};

    scan.events = marks;
    scan.with_derived = TRUE;
    scan.stage = _("Counting");
    cursor = tks_cursor_new(recording->profile, &scan, job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        TksValue value = tks_record_get_counter(record);

        if (!tks_kind_is_counter(record->kind) ||
            !tks_conditions_hold(filter->conditions, reader, record))
            continue;
        tks_counter_add(tks_counter_set_get(set, record->event), &value);
        if (roles[record->event].partner != TKS_NONE)
            add_to_couple(&couples, record);
    }
    tks_int_map_clear(&couples.index_of);
    sum_couples(all_couples, tks_counters_are_amounts(recording), set);
    return tks_cursor_check(cursor, error) ? g_steal_pointer(&set) : NULL;
}
