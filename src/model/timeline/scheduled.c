#include "model/timeline/scheduled.h"

#include "model/sched/schedule.h"
#include "model/timeline/track-private.h"

typedef struct {
    TksSchedule *schedule;
    TksRange range;
    TksWide end; /* of the recording */
    double min_length;
} Reading;

/* An `event` of TKS_NONE takes all. */
static void add_facts(const Reading *reading, GArray *blocks, const TksFacts *facts, guint32 event)
{
    for (guint32 i = 0; i < facts->count; i++) {
        const TksFact *fact = &facts->items[i];
        TksRange range = {fact->stretch.from, MIN(fact->stretch.to, reading->end)};
        TksBlock block = {range, 1, fact->name,
                          (double)(range.to - range.from) < reading->min_length,
                          fact->stretch.to == G_MAXINT64};
        TksBlock *run = blocks->len > 0 ? &g_array_index(blocks, TksBlock, blocks->len - 1) : NULL;

        if ((event != TKS_NONE && fact->event != event) || range.to < reading->range.from ||
            range.from >= reading->range.to)
            continue;
        if (run && run->is_short && block.is_short && range.from >= run->range.from &&
            (double)(range.from - run->range.to) < reading->min_length) {
            run->count++;
            run->range.to = MAX(run->range.to, range.to);
        } else {
            g_array_append_val(blocks, block);
        }
    }
}

static void read_strip(const Reading *reading, TksStrip *strip)
{
    const TksTrack *track = strip->track;
    const TksCatalog *catalog = track->recording->catalog;

    strip->scheduled = g_array_new(FALSE, FALSE, sizeof(TksBlock));
    if (track->drawing == TKS_DRAW_SYSCALLS) {
        add_facts(reading, strip->scheduled,
                  tks_schedule_of_lane(reading->schedule, track->lane, TKS_LANE_SYSCALLS),
                  TKS_NONE);
        return;
    }
    for (guint32 i = 0; i < catalog->tracks->len; i++) {
        const TksStoredTrack *cpu = tks_stored_track(catalog, i);

        if (cpu->kind == TKS_TRACK_CPU && (track->cpu == TKS_NONE || track->cpu == cpu->owner))
            add_facts(reading, strip->scheduled,
                      tks_schedule_of_cpu(reading->schedule, (guint16)cpu->owner, TKS_CPU_HANDLERS),
                      track->event);
    }
}

gboolean tks_frame_read_scheduled(TksFrame *frame, double min_length, const TksJob *job,
                                  GError **error)
{
    g_autoptr(TksSchedule) schedule = NULL;
    Reading reading = {NULL, tks_viewport_range(frame->view),
                       tks_timeline_bounds(frame->recording->catalog).to, min_length};
    TksStretch stretch = {(TksTime)CLAMP(reading.range.from, G_MININT64, G_MAXINT64),
                          (TksTime)CLAMP(reading.range.to, G_MININT64, G_MAXINT64)};

    for (guint i = 0; i < frame->strips->len; i++) {
        TksStrip *strip = frame->strips->pdata[i];
        TksDrawing drawing = strip->track->drawing;

        if (drawing != TKS_DRAW_CPU && drawing != TKS_DRAW_HANDLER && drawing != TKS_DRAW_SYSCALLS)
            continue;
        if (!schedule) {
            frame->labels = tks_interner_new();
            reading.schedule = schedule = tks_schedule_new(frame->recording, frame->labels, job);
            if (!tks_schedule_load(schedule, &stretch, error))
                return FALSE;
        }
        read_strip(&reading, strip);
    }
    return !schedule || tks_schedule_check(schedule, error);
}
