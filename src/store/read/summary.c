#include "store/read/summary.h"

#include "base/error.h"
#include "base/radix-sort.h"
#include "store/fold.h"
#include "store/tile.h"

/* A tile this many levels down is as wide as one cell. */
enum {
    LEVELS_PER_CELL = TKS_TILE_CELL_BITS / 2
};

/* A frame that is done sooner is not worth a second thread. */
#define MICROSECONDS_ALONE 200

/* The grid's tiles that are left. One thread takes them from the front and one from the back, so
 * that each reads neighbours, and they never write to the same cell. */
typedef struct {
    guint level;
    TksWide step; /* a whole number of bins, and of that level's tiles */
    GMutex lock;
    TksRange range;
} Remainder;

struct TksSummary {
    const TksTileSource *source;
    const TksGrid *grid;
    const TksJob *job;
    TksSeries *const *series;
    guint32 *series_of;  /* by track, plus one; 0 for any other, as at `other_track` */
    guint32 other_track; /* stands for all above those asked for */
    guint64 *tracks;     /* ascending */
    guint n_tracks;
    guint64 first_bin; /* as a position, shifted; wraps for a grid that starts before time */
    Remainder *remainder;

    /* Each thread has its own of these. */
    TksTileEntry *entries;
    guint64 *added;     /* by series: the number of records */
    TksRange unscanned; /* neighbouring tiles that are not stored, so that a batch is read once */
    gboolean is_before; /* the records being added lie before the grid */
    GError *failure;
};

TksGrid tks_grid_cover(TksRange view, guint max_bins)
{
    TksGrid grid = {0};
    TksWide width = MAX(view.to - view.from, 1);
    TksWide bin;

    max_bins = CLAMP(max_bins, 1, TKS_MAX_GRID_BINS - 2);
    while (grid.shift < 63 && width > (TksWide)max_bins << grid.shift)
        grid.shift++;
    bin = (TksWide)1 << grid.shift;
    grid.from = tks_wide_floor_divide(view.from, bin) * bin;
    grid.n_bins = (guint)MIN((view.from + width - grid.from + bin - 1) / bin, TKS_MAX_GRID_BINS);
    return grid;
}

TksSeries *tks_series_new(const TksGrid *grid)
{
    return g_malloc0(sizeof(TksSeries) + grid->n_bins * sizeof(TksCell));
}

/* Its cells are cleared a tile at a time, just before they are filled and so are in the cache. */
TksSeries *tks_series_prepare(const TksGrid *grid, guint64 total)
{
    TksSeries *series = g_malloc(sizeof(TksSeries) + grid->n_bins * sizeof(TksCell));

    series->before = (TksCell){0};
    series->after = total;
    return series;
}

static void clear_cells(const TksSummary *summary, TksWide from, TksWide to)
{
    gsize first = (gsize)((from - summary->grid->from) >> summary->grid->shift);
    gsize count = (gsize)((to - from) >> summary->grid->shift);

    for (guint i = 0; i < summary->n_tracks; i++)
        memset(summary->series[i]->cells + first, 0, count * sizeof(TksCell));
}

typedef struct {
    TksSeries *const *series;
    gsize offset; /* of a cell within each */
} Place;

static inline Place place_at(const TksSummary *summary, guint64 position)
{
    gsize bin = (position >> summary->grid->shift) - summary->first_bin;

    return (Place){summary->series, summary->is_before
                                        ? offsetof(TksSeries, before)
                                        : offsetof(TksSeries, cells) + bin * sizeof(TksCell)};
}

static inline TksCell *cell_of(gpointer place, guint32 index)
{
    return G_STRUCT_MEMBER_P(((Place *)place)->series[index], ((Place *)place)->offset);
}

/* TKS_NONE if the track is not asked for. */
static inline guint32 series_of(const TksSummary *summary, guint32 track)
{
    return summary->series_of[MIN(track, summary->other_track)] - 1;
}

/* Turns tracks into the numbers of their series, and drops those that are not asked for. */
static void redirect(const TksSummary *summary, TksRoute *route)
{
    guint kept = 0;

    for (guint t = 0; t < route->n_targets; t++) {
        guint32 index = series_of(summary, route->targets[t].track);

        route->targets[kept] = route->targets[t];
        route->targets[kept].track = index;
        kept += index != TKS_NONE;
    }
    route->n_targets = kept;
}

void tks_summary_add(TksSummary *summary, const TksBatch *batch, TksRoute *routes, TksRange range)
{
    gsize from = tks_times_lower_bound(batch->times, batch->count, range.from);
    gsize to = tks_times_lower_bound(batch->times, batch->count, range.to);
    g_auto(TksFold) fold = {0};

    for (guint i = 0; i < batch->n_routes; i++)
        redirect(summary, &routes[i]);
    fold = tks_fold_for(batch);
    for (gsize end; from < to; from = end) {
        Place place = place_at(summary, tks_tile_position(batch->times[from]));

        end = summary->is_before ? to : tks_fold_cell_end(&fold, from, to, summary->grid->shift);
        tks_fold_cell(&fold, from, end, cell_of, &place);
    }
    for (guint i = 0; i < fold.n_targets; i++)
        summary->added[fold.targets[i].track] += fold.totals[fold.routes[i]];
}

static gboolean row_is_wanted(const TksSummary *summary, const TksTileRow *row)
{
    gsize next =
        tks_times_lower_bound((const gint64 *)summary->tracks, summary->n_tracks, row->first_track);

    return next < summary->n_tracks && summary->tracks[next] <= row->last_track;
}

static gboolean fail_damaged(GError **error)
{
    return tks_fail(error, TKS_ERROR_DAMAGED, _("The profile is damaged: a summary is malformed."));
}

/* Adds the tile's cells [from, to), which count from its `first_cell`. */
static gboolean add_row(TksSummary *summary, const TksTileRow *row, guint level, guint64 first_cell,
                        guint from, guint to, GError **error)
{
    g_autoptr(GBytes) bytes = summary->source->get_row(summary->source->data, row->id, error);
    int n;

    if (!bytes)
        return FALSE;
    n = tks_tile_decode_row(bytes, summary->entries);
    for (int i = 0; i < n; i++) {
        const TksTileEntry *entry = &summary->entries[i];
        Place place = place_at(summary, (first_cell + entry->index) << 2 * level);
        guint32 index = series_of(summary, entry->track);

        if (index == TKS_NONE || entry->index < from || entry->index >= to)
            continue;
        tks_cell_merge(cell_of(&place, index), &entry->cell);
        summary->added[index] += entry->cell.count;
    }
    return n >= 0 || fail_damaged(error);
}

static gboolean scan_unscanned(TksSummary *summary, GError **error)
{
    TksRange range = summary->unscanned;

    summary->unscanned = (TksRange){0};
    return range.from == range.to ||
           summary->source->scan(summary->source->data, range, summary, error);
}

static gboolean add_range(TksSummary *summary, guint level, TksRange range, GError **error);

/* `range` lies within the tile, and starts on the edge of a cell. */
static gboolean add_tile(TksSummary *summary, guint level, guint64 index, TksRange range,
                         GError **error)
{
    const TksTileSource *source = summary->source;
    TksWide start = tks_tile_start(index, level);
    guint from = (guint)((range.from - start) >> 2 * level);
    guint to = (guint)((range.to - start) >> 2 * level);
    g_autoptr(GBytes) directory = NULL;
    g_autoptr(GArray) rows = NULL;

    if (!source->get_directory(source->data, tks_tile_id(level, index), &directory, error))
        return FALSE;
    if (!directory) {
        if (summary->unscanned.from == summary->unscanned.to)
            summary->unscanned.from = range.from;
        summary->unscanned.to = range.to;
        return TRUE;
    }
    if (g_bytes_get_size(directory) == 0 && level > 0)
        return add_range(summary, level - 1, range, error);
    if (!scan_unscanned(summary, error))
        return FALSE;
    rows = tks_tile_decode_directory(directory);
    if (!rows)
        return fail_damaged(error);
    for (guint i = 0; from < to && i < rows->len; i++) {
        const TksTileRow *row = &g_array_index(rows, TksTileRow, i);

        if (row_is_wanted(summary, row) &&
            !add_row(summary, row, level, index << TKS_TILE_CELL_BITS, from, to, error))
            return FALSE;
    }
    range.from = start + ((TksWide)to << 2 * level);
    return add_range(summary, MAX(level, LEVELS_PER_CELL) - LEVELS_PER_CELL, range, error);
}

static gboolean add_range(TksSummary *summary, guint level, TksRange range, GError **error)
{
    TksWide from = MAX(range.from, summary->source->first);
    TksWide last = MIN(range.to - 1, summary->source->last);

    if (from > last)
        return TRUE;
    for (guint64 index = tks_tile_index(tks_tile_position((TksTime)from), level);
         index <= tks_tile_index(tks_tile_position((TksTime)last), level); index++) {
        TksRange part = {MAX(range.from, tks_tile_start(index, level)),
                         MIN(range.to, tks_tile_start(index + 1, level))};

        if (!tks_job_check(summary->job, error) || !add_tile(summary, level, index, part, error))
            return FALSE;
    }
    return scan_unscanned(summary, error);
}

/* FALSE if none is left. */
static gboolean add_next_tile(TksSummary *summary, gboolean from_back)
{
    Remainder *remainder = summary->remainder;
    TksRange range;

    g_mutex_lock(&remainder->lock);
    range = remainder->range;
    if (range.from < range.to) {
        TksWide time = from_back ? range.to - 1 : range.from;
        TksWide start = tks_wide_floor_divide(time, remainder->step) * remainder->step;

        if (from_back)
            remainder->range.to = range.from = MAX(range.from, start);
        else
            remainder->range.from = range.to = MIN(range.to, start + remainder->step);
    }
    g_mutex_unlock(&remainder->lock);
    if (range.from == range.to)
        return FALSE;
    clear_cells(summary, range.from, range.to);
    return add_range(summary, remainder->level, range, &summary->failure);
}

static gpointer add_from_the_back(gpointer summary)
{
    while (add_next_tile(summary, TRUE))
        continue;
    return NULL;
}

static void begin_share(TksSummary *summary)
{
    summary->entries = g_new(TksTileEntry, TKS_TILE_ROW_ENTRIES);
    summary->added = g_new0(guint64, summary->n_tracks + 1);
}

static gboolean end_share(TksSummary *summary, GError **error)
{
    for (guint i = 0; i < summary->n_tracks; i++)
        summary->series[i]->after -= summary->added[i];
    g_free(summary->entries);
    g_free(summary->added);
    if (summary->failure)
        g_propagate_error(error, summary->failure);
    return !summary->failure;
}

static gboolean add_all(const TksSummary *common, guint top, GError **error)
{
    gint64 helper_due = g_get_monotonic_time() + MICROSECONDS_ALONE;
    TksSummary front = *common;
    TksSummary back = *common;
    GThread *helper = NULL;
    gboolean goes_on, done;

    begin_share(&front);
    begin_share(&back);
    front.is_before = TRUE;
    goes_on = add_range(&front, top, (TksRange){G_MININT64, front.grid->from}, &front.failure);
    front.is_before = FALSE;
    for (; goes_on; goes_on = add_next_tile(&front, FALSE))
        if (!helper && g_get_monotonic_time() >= helper_due)
            helper = g_thread_try_new("summary", add_from_the_back, &back, NULL);
    if (helper)
        g_thread_join(helper);
    done = end_share(&front, error);
    return end_share(&back, done ? error : NULL) && done;
}

gboolean tks_summarise(const TksTileSource *source, const TksGrid *grid, const guint32 *tracks,
                       TksSeries *const *series, guint n_tracks, const TksJob *job, GError **error)
{
    guint top = tks_tile_common_level(source->first, source->last);
    Remainder remainder = {
        .level = MIN(top, grid->shift / 2),
        .step = (TksWide)1 << (grid->shift / 2 * 2 + TKS_TILE_CELL_BITS),
        .range = {grid->from, tks_grid_edge(grid, grid->n_bins)},
    };
    TksSummary summary = {
        .source = source,
        .grid = grid,
        .job = job,
        .series = series,
        .tracks = g_new(guint64, 2 * (gsize)n_tracks + 1),
        .n_tracks = n_tracks,
        .first_bin =
            (guint64)tks_wide_floor_divide(grid->from - G_MININT64, (TksWide)1 << grid->shift),
        .remainder = &remainder,
    };
    gboolean done;

    for (guint i = 0; i < n_tracks; i++) {
        summary.tracks[i] = tracks[i];
        summary.other_track = MAX(summary.other_track, tracks[i] + 1);
    }
    summary.series_of = g_new0(guint32, (gsize)summary.other_track + 1);
    for (guint i = 0; i < n_tracks; i++)
        summary.series_of[tracks[i]] = i + 1;
    tks_radix_sort(summary.tracks, summary.tracks + n_tracks, n_tracks);
    g_mutex_init(&remainder.lock);
    done = add_all(&summary, top, error);
    g_mutex_clear(&remainder.lock);
    g_free(summary.series_of);
    g_free(summary.tracks);
    return done;
}
