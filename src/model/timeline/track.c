#include "model/timeline/track-private.h"

#include "model/timeline/field-values.h"
#include "model/timeline/viewport.h"

enum {
    SEEK_BINS = 256,
    MAX_PID = 1 << 22,
};

TksTrack *tks_track_new(TksRecording *recording, TksDrawing drawing, char *id, const char *name,
                        const char *detail)
{
    TksTrack *track = g_atomic_rc_box_new0(TksTrack);

    track->id = id;
    track->name = tks_text_printable(name);
    track->detail = detail && *detail ? tks_text_printable(detail) : NULL;
    track->drawing = drawing;
    track->event = track->lane = track->cpu = TKS_NONE;
    track->recording = tks_recording_ref(recording);
    track->stored = g_array_new(FALSE, FALSE, sizeof(guint32));
    return track;
}

TksTrack *tks_track_new_pair(TksIntervals *intervals)
{
    const TksPairPlan *plan = tks_intervals_plan(intervals);
    TksTrack *track =
        tks_track_new(plan->recording, TKS_DRAW_PAIR, g_strconcat("pair/", plan->rule->name, NULL),
                      plan->rule->name, NULL);

    track->intervals = tks_intervals_ref(intervals);
    return track;
}

TksTrack *tks_track_new_field(TksRecording *recording, guint32 event, const char *field,
                              const TksJob *job, GError **error)
{
    const TksEvent *source = tks_catalog_event(recording->catalog, event);
    TksFieldValues *values = tks_field_values_read(recording, event, field, job, error);
    TksTrack *track;

    if (!values)
        return NULL;
    track = tks_track_new(recording, TKS_DRAW_FIELD,
                          g_strdup_printf("field/%s:%s/%s", source->topic, source->name, field),
                          field, recording->event_names[event].full);
    track->values = values;
    track->event = event;
    track->colour = tks_event_colour(recording, event);
    return track;
}

TksTrack *tks_track_ref(TksTrack *track)
{
    return g_atomic_rc_box_acquire(track);
}

static void clear(gpointer data)
{
    TksTrack *track = data;

    g_free(track->id);
    g_free(track->name);
    g_free(track->detail);
    g_free(track->owner);
    g_array_unref(track->stored);
    g_clear_pointer(&track->intervals, tks_intervals_unref);
    g_clear_pointer(&track->values, tks_field_values_free);
    tks_recording_unref(track->recording);
}

void tks_track_unref(TksTrack *track)
{
    g_atomic_rc_box_release_full(track, clear);
}

guint tks_track_n_rows(const TksTrack *track)
{
    return track->drawing == TKS_DRAW_SPANS ? track->stored->len : 1;
}

const guint32 *tks_track_stored(const TksTrack *track, guint depth, guint *n)
{
    if (track->drawing != TKS_DRAW_SPANS) {
        *n = track->stored->len;
        return (const guint32 *)track->stored->data;
    }
    *n = depth < track->stored->len;
    return &g_array_index(track->stored, guint32, *n ? depth : 0);
}

gboolean tks_track_counts_stored(const TksTrack *track, guint32 stored)
{
    const TksCatalog *catalog = track->recording->catalog;

    return tks_stored_track(catalog, stored)->kind != TKS_TRACK_STATE ||
           tks_catalog_lane(catalog, track->lane)->counts[TKS_LOG_SOURCE] == 0;
}

TksSeries *tks_track_summarise_own(const TksTrack *track, const TksGrid *grid, const TksJob *job,
                                   GError **error)
{
    if (track->intervals)
        return tks_intervals_summarise(track->intervals, grid, job, error);
    return track->values ? tks_field_values_summarise(track->values, grid) : tks_series_new(grid);
}

/* Only the counts of the result are set. */
static TksSeries *count_row(const TksTrack *track, guint depth, const TksGrid *grid,
                            const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) parts = NULL;
    TksSeries *sum;
    guint n;
    const guint32 *stored = tks_track_stored(track, depth, &n);

    if (track->intervals || track->values)
        return tks_track_summarise_own(track, grid, job, error);
    if (!(parts = tks_profile_summarise(track->recording->profile, grid, stored, n, job, error)))
        return NULL;
    sum = tks_series_new(grid);
    for (guint i = 0; i < n; i++) {
        const TksSeries *part = parts->pdata[i];

        if (!tks_track_counts_stored(track, stored[i]))
            continue;
        sum->before.count += part->before.count;
        sum->after += part->after;
        for (guint bin = 0; bin < grid->n_bins; bin++)
            sum->cells[bin].count += part->cells[bin].count;
    }
    return sum;
}

/* Narrows down, a grid at a time, the tick of the record that has `rank` others before it. */
static gboolean find_rank(const TksTrack *track, guint depth, guint64 rank, TksTime *start,
                          const TksJob *job, GError **error)
{
    TksRange range = tks_timeline_bounds(track->recording->catalog);

    while (range.to - range.from > 1) {
        TksGrid grid = tks_grid_cover(range, SEEK_BINS);
        g_autofree TksSeries *series = count_row(track, depth, &grid, job, error);
        guint bin = 0;

        if (!series)
            return FALSE;
        for (guint64 seen = series->before.count;
             bin + 1 < grid.n_bins && (seen += series->cells[bin].count) <= rank;)
            bin++;
        range = (TksRange){tks_grid_edge(&grid, bin), tks_grid_edge(&grid, bin + 1)};
    }
    *start = (TksTime)range.from;
    return TRUE;
}

gboolean tks_track_seek(const TksTrack *track, guint depth, TksWide time, gboolean backwards,
                        gboolean *found, TksTime *start, const TksJob *job, GError **error)
{
    TksRange bounds = tks_timeline_bounds(track->recording->catalog);
    TksGrid grid = {CLAMP(time, bounds.from, bounds.to), 0, 1};
    g_autofree TksSeries *series = count_row(track, depth, &grid, job, error);

    *found = FALSE;
    if (!series)
        return FALSE;
    *found = (backwards ? series->before.count : series->cells[0].count + series->after) > 0;
    return !*found ||
           find_rank(track, depth, series->before.count - (backwards ? 1 : 0), start, job, error);
}

guint tks_event_colour(const TksRecording *recording, guint32 event)
{
    return recording->event_colours[event];
}

guint tks_lane_colour(const TksRecording *recording, guint32 lane)
{
    const TksLane *source = tks_catalog_lane(recording->catalog, lane);

    /* An RTOS task's id is an aligned address, and would give all tasks one colour. */
    return source->thread_id == TKS_NO_ID || source->thread_id > MAX_PID ? g_str_hash(source->name)
                                                                         : (guint)source->thread_id;
}
