#include "model/sched/wakings.h"

#include "model/sched/schedule-private.h"

/* A search backwards starts with this share of the recording, and widens from there. */
#define FIRST_SHARE 65536
#define WIDENING 4

static void add_wakings(TksSchedule *schedule, guint32 lane, TksStretch stretch, GArray *wakings)
{
    const TksFacts *wakes = tks_schedule_list(schedule, lane, TKS_LANE_WAKES);
    const TksFacts *facts =
        wakes->count > 0 ||
                tks_source_is_ftrace(schedule->catalog, tks_source_of_lane(schedule->catalog, lane))
            ? wakes
            : tks_schedule_list(schedule, lane, TKS_LANE_STATES);

    for (guint32 i = 0; i < facts->count; i++) {
        const TksFact *fact = &facts->items[i];
        TksWait wait = {fact->kind, fact->stretch.from, fact->lane, .waker_cpu = fact->cpu};
        TksWaking waking;

        if (wait.woken_at < stretch.from || wait.woken_at > stretch.to ||
            (facts != wakes && fact->kind != TKS_THREAD_READY))
            continue;
        if (facts != wakes)
            tks_schedule_find_waker(schedule, lane, fact, &wait);
        waking = (TksWaking){wait.woken_at,   lane,           fact->event,
                             wait.waker_lane, wait.waker_cpu, wait.waker != TKS_WAKER_THREAD};
        if (waking.waker != TKS_NONE)
            g_array_append_val(wakings, waking);
    }
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return (((const TksWaking *)a)->time > ((const TksWaking *)b)->time) -
           (((const TksWaking *)a)->time < ((const TksWaking *)b)->time);
}

GArray *tks_wakings_read(TksRecording *recording, TksRange range, const TksJob *job, GError **error)
{
    g_autoptr(GArray) wakings = g_array_new(FALSE, FALSE, sizeof(TksWaking));
    g_autoptr(TksInterner) labels = tks_interner_new();
    g_autoptr(TksSchedule) schedule = NULL;
    TksRange all = tks_recording_range(recording);

    if (!recording->has_thread_states && !recording->is_linux)
        return g_steal_pointer(&wakings);
    schedule = tks_schedule_new(recording, labels, job);
    for (TksWide from = MAX(range.from, all.from); from < MIN(range.to, all.to);) {
        TksStretch stretch = {(TksTime)from, (TksTime)(MIN(range.to, all.to) - 1)};

        if (!tks_schedule_load(schedule, &stretch, error))
            return NULL;
        for (guint i = 0; i < schedule->used_lanes->len; i++)
            add_wakings(schedule, g_array_index(schedule->used_lanes, guint32, i), stretch,
                        wakings);
        from = (TksWide)stretch.to + 1;
    }
    g_array_sort(wakings, compare_times);
    return tks_schedule_check(schedule, error) ? g_steal_pointer(&wakings) : NULL;
}

GArray *tks_wakings_of_lane(GArray *wakings, const TksRecording *recording, guint32 lane)
{
    GArray *own = g_array_new(FALSE, FALSE, sizeof(TksWaking));

    for (guint i = 0; !tks_catalog_lane(recording->catalog, lane)->is_idle && i < wakings->len; i++)
        if (g_array_index(wakings, TksWaking, i).lane == lane)
            g_array_append_val(own, g_array_index(wakings, TksWaking, i));
    return own;
}

GArray *tks_wakings_find_last(TksRecording *recording, guint32 lane, TksWide time,
                              const TksJob *job, GError **error)
{
    TksRange all = tks_recording_range(recording);
    TksWide first_width = (all.to - all.from) / FIRST_SHARE + 1;

    for (TksWide to = time + 1, width = first_width;;) {
        g_autoptr(GArray) wakings =
            tks_wakings_read(recording, (TksRange){to - width, to}, job, error);
        g_autoptr(GArray) own = wakings ? tks_wakings_of_lane(wakings, recording, lane) : NULL;

        if (!own)
            return NULL;
        to -= width;
        if (own->len > 0)
            g_array_remove_range(own, 0, own->len - 1);
        if (own->len > 0 || to <= all.from)
            return g_steal_pointer(&own);
        /* The cap bounds what is held at once. */
        width = MIN(width * WIDENING, first_width * (FIRST_SHARE / 256));
    }
}
