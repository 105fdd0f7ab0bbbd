#include "model/sched/wakings.h"

#include "model/records/filter.h"

/* A search backwards starts with this share of the recording, and widens from there. */
#define FIRST_SHARE 65536
#define WIDENING 4

typedef struct {
    GArray *wakings;
    TksField pid;
    TksField context;
    gboolean has_context;
} Reading;

static gboolean add_waking(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Reading *reading = data;
    TksValue pid = tks_field_reader_get(reader, record, reading->pid);
    TksWaking waking = {record->time, pid.integer, record->event, record->lane, record->cpu, FALSE};

    if (reading->has_context) {
        TksValue context = tks_field_reader_get(reader, record, reading->context);

        waking.in_interrupt =
            context.type == TKS_VALUE_TEXT && !tks_text_equal(context.text, tks_text("task"));
    }
    if (pid.type == TKS_VALUE_INT)
        g_array_append_val(reading->wakings, waking);
    return TRUE;
}

GArray *tks_wakings_read(TksRecording *recording, TksRange range, const TksJob *job, GError **error)
{
    g_autoptr(GArray) wakings = g_array_new(FALSE, FALSE, sizeof(TksWaking));
    g_autoptr(TksFilter) filter = tks_filter_new(recording, "sched_waking", NULL, NULL, NULL);
    Reading reading = {.wakings = wakings};

    /* sched_wakeup may run on the woken thread's CPU, so it is the poorer witness. */
    if (!filter)
        filter = tks_filter_new(recording, "sched_wakeup", NULL, NULL, NULL);
    if (!filter || !tks_field_find(recording, "pid", &reading.pid, NULL))
        return g_steal_pointer(&wakings);
    reading.has_context = tks_field_find(recording, "irq_context", &reading.context, NULL);
    return tks_filter_foreach(filter, range, add_waking, &reading, job, error)
               ? g_steal_pointer(&wakings)
               : NULL;
}

GArray *tks_wakings_of_lane(GArray *wakings, const TksRecording *recording, guint32 lane)
{
    const TksLane *thread = tks_catalog_lane(recording->catalog, lane);
    GArray *own = g_array_new(FALSE, FALSE, sizeof(TksWaking));

    for (guint i = 0; !thread->is_idle && i < wakings->len; i++)
        if (g_array_index(wakings, TksWaking, i).thread_id == thread->thread_id)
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
