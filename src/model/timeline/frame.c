#include "model/timeline/frame-contents.h"
#include "model/timeline/messages.h"

#include "model/timeline/over-time.h"
#include "model/timeline/scheduled.h"
#include "model/timeline/track-private.h"
#include "store/read/cursor.h"

/* Up to this many records on view are read for their exact times. */
#define MAX_INSTANTS 8192
/* And up to this many for their handlers and system calls. */
#define MAX_SCHEDULED 32768

typedef struct {
    TksTrack *track;
    guint depth;
} Row;

struct TksFrameRequest {
    TksRecording *recording;
    TksViewport view;
    double width;
    GArray *rows;
    char *marked_id; /* nullable */
    TksSubset marked;
    TksCauseMarks causes;
};

static void clear_row(gpointer row)
{
    tks_track_unref(((Row *)row)->track);
}

static void add_rows(TksFrameRequest *request, const TksTrackList *list, double top, double bottom)
{
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(list, &n_rows);

    for (guint i = tks_track_list_row_at(list, top); i < n_rows && rows[i].y < bottom; i++)
        if (rows[i].track)
            g_array_append_vals(request->rows, &(Row){tks_track_ref(rows[i].track), rows[i].depth},
                                1);
}

TksFrameRequest *tks_frame_request_new(const TksTrackList *list, TksViewport view, double width,
                                       double held, double top, double bottom)
{
    TksFrameRequest *request = g_new0(TksFrameRequest, 1);

    request->recording = tks_recording_ref(tks_track_list_recording(list));
    request->view = view;
    request->width = CLAMP(width, 4, TKS_MAX_GRID_BINS);
    request->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(request->rows, clear_row);
    add_rows(request, list, 0, held);
    add_rows(request, list, MAX(top, held), bottom);
    return request;
}

void tks_frame_request_free(TksFrameRequest *request)
{
    g_array_unref(request->rows);
    g_free(request->marked_id);
    tks_cause_marks_clear(&request->causes);
    tks_recording_unref(request->recording);
    g_free(request);
}

void tks_frame_request_mark(TksFrameRequest *request, const char *track_id, TksSubset subset)
{
    g_free(request->marked_id);
    request->marked_id = g_strdup(track_id);
    request->marked = subset;
}

void tks_frame_request_mark_causes(TksFrameRequest *request, TksCauseMarks causes)
{
    tks_cause_marks_clear(&request->causes);
    request->causes = tks_cause_marks_copy(causes);
}

static guint32 number_of(const TksCatalog *catalog, const TksStoredTrack *stored)
{
    return (guint32)(stored - tks_stored_track(catalog, 0));
}

/* Summarises every stored track in one pass, and counts the records on view. */
static gboolean summarise_stored(TksFrame *frame, guint32 all, guint64 *n_records,
                                 const TksJob *job, GError **error)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    g_autoptr(GPtrArray) series = NULL;

    for (guint s = 0; s < frame->strips->len; s++) {
        TksStrip *strip = frame->strips->pdata[s];

        for (guint i = 0; i < strip->n_layers && strip->layers[i].stored; i++) {
            guint32 number = number_of(strip->track->recording->catalog, strip->layers[i].stored);

            g_array_append_val(numbers, number);
            g_ptr_array_add(layers, &strip->layers[i]);
        }
    }
    if (all != TKS_NONE)
        g_array_append_val(numbers, all);
    series = tks_profile_summarise(frame->recording->profile, &frame->grid,
                                   (const guint32 *)numbers->data, numbers->len, job, error);
    if (!series)
        return FALSE;
    for (guint i = 0; i < layers->len; i++)
        ((TksLayer *)layers->pdata[i])->series = g_steal_pointer(&series->pdata[i]);
    for (guint bin = 0; all != TKS_NONE && bin < frame->grid.n_bins; bin++)
        *n_records += ((const TksSeries *)series->pdata[layers->len])->cells[bin].count;
    return TRUE;
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return (*(const TksTime *)a > *(const TksTime *)b) -
           (*(const TksTime *)a < *(const TksTime *)b);
}

static guint64 counting_key(TksTrackKind kind, guint32 owner)
{
    return (guint64)kind << 32 | owner;
}

static TksLayer *last_layer(const TksFrame *frame, guint32 strip_number)
{
    const TksStrip *strip = frame->strips->pdata[strip_number];

    return &strip->layers[strip->n_layers - 1];
}

static gboolean read_instants(TksFrame *frame, const TksJob *job, GError **error)
{
    const TksGrid *grid = &frame->grid;
    TksScan scan = {.range = {grid->from, tks_grid_edge(grid, grid->n_bins)}};
    g_autoptr(TksCursor) cursor = tks_cursor_new(frame->recording->profile, &scan, job);
    g_auto(TksIntMap) strips = {0};
    const TksRecord *record;

    for (guint i = 0; i < frame->strips->len; i++) {
        const TksStoredTrack *stored = last_layer(frame, i)->stored;

        if (stored && ((TksStrip *)frame->strips->pdata[i])->track->drawing != TKS_DRAW_HANDLER)
            tks_int_map_set(&strips, counting_key(stored->kind, stored->owner), i);
    }
    while ((record = tks_cursor_next(cursor))) {
        guint bin = (guint)((record->time - grid->from) >> grid->shift);
        guint32 counting[] = {
            tks_int_map_get(&strips, counting_key(TKS_TRACK_EVENT, record->event)),
            tks_int_map_get(&strips, counting_key(TKS_TRACK_LANE, record->lane))};
        TksTime end = (TksTime)MIN((TksWide)record->time + record->extent, G_MAXINT64);

        for (guint i = 0; i < G_N_ELEMENTS(counting); i++)
            if (counting[i] != TKS_NONE)
                last_layer(frame, counting[i])->series->cells[bin].last_start = record->time;
        g_array_append_val(frame->instants, record->time);
        if (record->kind == TKS_KIND_SPAN)
            g_array_append_val(frame->instants, end);
    }
    g_array_sort(frame->instants, compare_times);
    frame->has_times = TRUE;
    return tks_cursor_check(cursor, error);
}

static gboolean read_messages(TksFrame *frame, const TksJob *job, GError **error)
{
    return frame->recording->catalog->sources->len == 0 ||
           (frame->messages =
                tks_messages_read(frame->recording, tks_viewport_range(frame->view), job, error));
}

static gboolean read_wakings(TksFrame *frame, const TksJob *job, GError **error)
{
    const TksGrid *grid = &frame->grid;
    TksRange range = {grid->from, tks_grid_edge(grid, grid->n_bins)};
    g_autoptr(GArray) wakings = NULL;

    for (guint i = 0; i < frame->strips->len; i++) {
        TksStrip *strip = frame->strips->pdata[i];

        if (strip->track->drawing != TKS_DRAW_THREAD)
            continue;
        if (!wakings && !(wakings = tks_wakings_read(frame->recording, range, job, error)))
            return FALSE;
        strip->wakings = tks_wakings_of_lane(wakings, frame->recording, strip->track->lane);
    }
    return TRUE;
}

static gboolean summarise_overview(TksFrame *frame, guint32 all, double width, const TksJob *job,
                                   GError **error)
{
    const TksCatalog *catalog = frame->recording->catalog;
    g_autoptr(GPtrArray) series = NULL;

    frame->overview_grid = tks_grid_cover(tks_timeline_bounds(catalog), (guint)(width / 2));
    frame->overview_gaps = tks_gap_runs_of(catalog, &frame->overview_grid);
    if (all == TKS_NONE) {
        frame->overview = tks_series_new(&frame->overview_grid);
        return TRUE;
    }
    series = tks_profile_summarise(frame->recording->profile, &frame->overview_grid, &all, 1, job,
                                   error);
    frame->overview = series ? g_ptr_array_steal_index(series, 0) : NULL;
    return series != NULL;
}

static gboolean finish_strip(TksStrip *strip, const TksFrameRequest *request, const TksGrid *grid,
                             const TksJob *job, GError **error)
{
    const TksTrack *track = strip->track;
    TksLayer *layer = &strip->layers[0];

    if (!layer->series && !(layer->series = tks_track_summarise_own(track, grid, job, error)))
        return FALSE;
    if (track->intervals && !tks_series_trim(layer->series, grid, track->intervals,
                                             tks_viewport_range(request->view), job, error))
        return FALSE;
    tks_strip_finish(strip, grid, tks_viewport_length(request->view) / request->width);
    if (request->causes.classes && track->intervals &&
        tks_intervals_are_alike(request->causes.classes->latency->intervals, track->intervals))
        tks_cause_series_init(&strip->causes, &request->causes, grid,
                              tks_viewport_range(request->view));
    return !track->intervals || g_strcmp0(track->id, request->marked_id) != 0 ||
           tks_strip_mark(strip, grid, tks_viewport_range(request->view), request->marked, job,
                          error);
}

TksFrame *tks_frame_compute(const TksFrameRequest *request, const TksJob *job, GError **error)
{
    const TksCatalog *catalog = request->recording->catalog;
    guint32 all = tks_catalog_find_track(catalog, (TksStoredTrack){.kind = TKS_TRACK_ALL});
    g_autoptr(TksFrame) frame = g_atomic_rc_box_new0(TksFrame);
    guint64 n_records = 0;

    frame->recording = tks_recording_ref(request->recording);
    frame->view = request->view;
    frame->grid = tks_grid_cover(tks_viewport_range(request->view), (guint)request->width);
    frame->gaps = tks_gap_runs_of(catalog, &frame->grid);
    frame->instants = g_array_new(FALSE, FALSE, sizeof(TksTime));
    frame->strips = g_ptr_array_new_with_free_func((GDestroyNotify)tks_strip_free);
    for (guint i = 0; i < request->rows->len; i++) {
        const Row *row = &g_array_index(request->rows, Row, i);

        g_ptr_array_add(frame->strips, tks_strip_new(row->track, row->depth));
    }
    if (!summarise_stored(frame, all, &n_records, job, error) ||
        !summarise_overview(frame, all, request->width, job, error) ||
        (n_records <= MAX_INSTANTS &&
         !(read_instants(frame, job, error) && read_wakings(frame, job, error) &&
           read_messages(frame, job, error))) ||
        (n_records <= MAX_SCHEDULED &&
         !tks_frame_read_scheduled(frame, tks_viewport_length(request->view) / request->width, job,
                                   error)))
        return NULL;
    for (guint i = 0; i < frame->strips->len; i++)
        if (!finish_strip(frame->strips->pdata[i], request, &frame->grid, job, error))
            return NULL;
    return g_steal_pointer(&frame);
}

static void clear(gpointer data)
{
    TksFrame *frame = data;

    g_ptr_array_unref(frame->strips);
    g_array_unref(frame->gaps);
    g_array_unref(frame->instants);
    g_clear_pointer(&frame->messages, g_array_unref);
    g_clear_pointer(&frame->labels, tks_interner_free);
    g_free(frame->overview);
    g_clear_pointer(&frame->overview_gaps, g_array_unref);
    tks_recording_unref(frame->recording);
}

void tks_frame_unref(TksFrame *frame)
{
    g_atomic_rc_box_release_full(frame, clear);
}

const TksStrip *tks_frame_find(const TksFrame *frame, const TksTrackRow *row)
{
    for (guint i = 0; row->track && i < frame->strips->len; i++) {
        const TksStrip *strip = frame->strips->pdata[i];

        if (strip->depth == row->depth && strip->track->drawing == row->track->drawing &&
            g_str_equal(strip->track->id, row->track->id))
            return strip;
    }
    return NULL;
}

gboolean tks_frame_snap(const TksFrame *frame, TksWide *time, double reach)
{
    const TksTime *times = (const TksTime *)frame->instants->data;
    gsize n = frame->instants->len;
    gsize nearest = tks_times_lower_bound(times, n, *time);

    if (n == 0)
        return FALSE;
    if (nearest == n || (nearest > 0 && *time - times[nearest - 1] < times[nearest] - *time))
        nearest--;
    if ((double)ABS(times[nearest] - *time) > reach)
        return FALSE;
    *time = times[nearest];
    return TRUE;
}
