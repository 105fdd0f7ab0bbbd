#include "model/timeline/strip.h"

#include "model/timeline/over-time.h"
#include "model/timeline/track-private.h"
#include "model/timeline/viewport.h"

/* Narrower spans fold into runs. */
#define MIN_SPAN_PIXELS 3

static TksThreadState state_of(const TksCatalog *catalog, const TksStoredTrack *stored)
{
    return stored->kind == TKS_TRACK_STATE
               ? tks_thread_state_of_event(TKS_TOPIC_SCHED,
                                           tks_catalog_event(catalog, stored->part)->name)
               : TKS_THREAD_UNKNOWN;
}

TksStrip *tks_strip_new(TksTrack *track, guint depth)
{
    const TksCatalog *catalog = track->recording->catalog;
    TksStrip *strip = g_new0(TksStrip, 1);
    guint n;
    const guint32 *stored = tks_track_stored(track, depth, &n);

    strip->track = tks_track_ref(track);
    strip->depth = depth;
    strip->n_layers = MAX(n, 1);
    strip->layers = g_new0(TksLayer, strip->n_layers);
    strip->layers[0].is_counted = TRUE;
    for (guint i = 0; i < n; i++) {
        TksLayer *layer = &strip->layers[i];

        layer->stored = tks_stored_track(catalog, stored[i]);
        layer->is_counted = tks_track_counts_stored(track, stored[i]);
        layer->state = state_of(catalog, layer->stored);
    }
    return strip;
}

void tks_strip_free(TksStrip *strip)
{
    for (guint i = 0; i < strip->n_layers; i++) {
        g_free(strip->layers[i].series);
        g_free(strip->layers[i].busy);
        g_clear_pointer(&strip->layers[i].blocks, g_array_unref);
    }
    g_free(strip->layers);
    g_free(strip->marked);
    tks_cause_series_clear(&strip->causes);
    g_clear_pointer(&strip->scheduled, g_array_unref);
    g_clear_pointer(&strip->wakings, g_array_unref);
    tks_track_unref(strip->track);
    g_free(strip);
}

static void check_labels(TksCell *cell, guint32 n_labels)
{
    if (cell->count > 0 && cell->last_label >= n_labels)
        cell->last_label = TKS_NONE;
    if (cell->count > 0 && cell->max_label >= n_labels)
        cell->max_label = TKS_NONE;
}

static void finish_layer(TksLayer *layer, const TksCatalog *catalog, const TksGrid *grid,
                         double ticks_per_pixel)
{
    TksTrackKind kind = layer->stored->kind;
    TksWide end = tks_timeline_bounds(catalog).to;
    guint32 n_labels = kind == TKS_TRACK_STATE                            ? TKS_NO_CPU
                       : kind == TKS_TRACK_EVENT || kind == TKS_TRACK_CPU ? catalog->lanes->len
                                                                          : catalog->events->len;

    if (kind == TKS_TRACK_COUNTER)
        return;
    check_labels(&layer->series->before, n_labels);
    for (guint bin = 0; bin < grid->n_bins; bin++)
        check_labels(&layer->series->cells[bin], n_labels);
    if (kind == TKS_TRACK_EVENT || kind == TKS_TRACK_LANE)
        return;
    layer->busy = tks_busy_of(layer->series, grid, end);
    layer->blocks = tks_blocks_of(layer->series, grid, end, MIN_SPAN_PIXELS * ticks_per_pixel);
}

/* The order in which shares are stacked. A thread's records come after its states. */
static int place_of(const TksLayer *layer)
{
    static const int places[TKS_N_THREAD_STATES] = {
        [TKS_THREAD_RUNNING] = 0, [TKS_THREAD_PREEMPTED] = 1, [TKS_THREAD_READY] = 2,
        [TKS_THREAD_BLOCKED] = 3, [TKS_THREAD_UNKNOWN] = 4,   [TKS_THREAD_SLEEPING] = 5,
    };

    return layer->blocks ? places[layer->state] : TKS_N_THREAD_STATES;
}

static int compare_states(gconstpointer a, gconstpointer b)
{
    return place_of(a) - place_of(b);
}

void tks_strip_finish(TksStrip *strip, const TksGrid *grid, double ticks_per_pixel)
{
    const TksTrack *track = strip->track;

    for (guint i = 0; i < track->stored->len && i < strip->n_layers; i++)
        finish_layer(&strip->layers[i], track->recording->catalog, grid, ticks_per_pixel);
    qsort(strip->layers, strip->n_layers, sizeof *strip->layers, compare_states);
    if (track->intervals)
        strip->limit = tks_limit_of(tks_intervals_plan(track->intervals));
}

/* Only the bins whose shortest and longest interval leave it open are read. */
gboolean tks_strip_mark(TksStrip *strip, const TksGrid *grid, TksRange range, TksSubset subset,
                        const TksJob *job, GError **error)
{
    const TksCell *cells = strip->layers[0].series->cells;
    TksLengthRange lengths = subset.lengths;
    gboolean is_any_group = subset.group == TKS_NONE;
    guint first = grid->n_bins;
    guint end = 0;

    strip->marked = tks_series_new(grid);
    for (guint bin = 0; bin < grid->n_bins; bin++) {
        TksLength min = (TksLength)cells[bin].min;
        TksLength max = (TksLength)cells[bin].max;

        if (cells[bin].count == 0 || max < lengths.min || min > lengths.max)
            continue;
        if (is_any_group && min >= lengths.min && max <= lengths.max) {
            strip->marked->cells[bin] = cells[bin];
        } else if (is_any_group && max <= lengths.max) {
            strip->marked->cells[bin] =
                (TksCell){.count = 1, .min = cells[bin].max, .max = cells[bin].max};
        } else {
            first = MIN(first, bin);
            end = bin + 1;
        }
    }
    range = (TksRange){MAX(range.from, tks_grid_edge(grid, first)),
                       MIN(range.to, tks_grid_edge(grid, end))};
    return first >= end || tks_series_recount(strip->marked, grid, strip->track->intervals, range,
                                              subset, job, error);
}
