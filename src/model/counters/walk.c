#include "model/counters/walk.h"

void tks_counter_walk_clear(TksCounterWalk *walk)
{
    g_clear_pointer(&walk->cursor, tks_cursor_free);
    g_clear_pointer(&walk->readings, g_array_unref);
    tks_int_map_clear(&walk->index_of);
}

void tks_counter_walk_start(TksCounterWalk *walk, TksProfile *profile, const TksScan *scan,
                            const TksJob *job)
{
    tks_counter_walk_clear(walk);
    *walk = (TksCounterWalk){.cursor = tks_cursor_new(profile, scan, job),
                             .readings = g_array_new(FALSE, FALSE, sizeof(TksCounterReading))};
    walk->next = tks_cursor_next(walk->cursor);
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
    guint64 x = ((const TksCounterReading *)a)->key, y = ((const TksCounterReading *)b)->key;

    return (x > y) - (x < y);
}

static void add_reading(TksCounterWalk *walk, const TksRecord *record)
{
    TksCounterReading reading = {tks_reading_key(record->lane, record->event),
                                 tks_record_get_counter(record)};
    guint32 index = tks_int_map_get(&walk->index_of, reading.key);
    TksValue *known;

    if (index == TKS_NONE) {
        tks_int_map_set(&walk->index_of, reading.key, walk->readings->len);
        g_array_append_val(walk->readings, reading);
        return;
    }
    known = &g_array_index(walk->readings, TksCounterReading, index).value;
    if (known->type != reading.value.type || known->large != reading.value.large)
        known->type = TKS_VALUE_MISSING;
}

void tks_counter_walk_to(TksCounterWalk *walk, TksTime time)
{
    if (walk->has_time && walk->time == time)
        return;
    walk->has_time = TRUE;
    walk->time = time;
    g_array_set_size(walk->readings, 0);
    for (; walk->next && walk->next->time <= time; walk->next = tks_cursor_next(walk->cursor))
        if (walk->next->time == time && tks_kind_is_counter(walk->next->kind))
            add_reading(walk, walk->next);
    for (guint i = 0; i < walk->readings->len; i++)
        tks_int_map_remove(&walk->index_of,
                           g_array_index(walk->readings, TksCounterReading, i).key);
    g_array_sort(walk->readings, compare_keys);
}

guint tks_readings_count_below(GArray *readings, guint64 key)
{
    guint low = 0;

    for (guint high = readings->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(readings, TksCounterReading, middle).key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const TksCounterReading *tks_readings_find(GArray *readings, guint64 key)
{
    guint index = tks_readings_count_below(readings, key);

    return index < readings->len && g_array_index(readings, TksCounterReading, index).key == key
               ? &g_array_index(readings, TksCounterReading, index)
               : NULL;
}
