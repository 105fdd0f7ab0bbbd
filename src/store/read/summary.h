/* The cells of some tracks for one view: from tiles where they are stored, else from records. */
#pragma once

#include "base/job.h"
#include "store/batch.h"

#define TKS_MAX_GRID_BINS 65536

/* Bins of 2^shift ticks, starting at a multiple of that, so that a pan never moves their edges. */
typedef struct {
    TksWide from;
    guint shift; /* at most 63 */
    guint n_bins;
} TksGrid;

/* The finest grid that covers `view` with about `max_bins` bins or fewer. */
TksGrid tks_grid_cover(TksRange view, guint max_bins);

static inline TksWide tks_grid_edge(const TksGrid *grid, guint bin)
{
    return grid->from + ((TksWide)bin << grid->shift);
}

/* One track over a grid. */
typedef struct {
    TksCell before;  /* everything that starts before the grid, so its last span may reach in */
    guint64 after;   /* how many records start after it */
    TksCell cells[]; /* by bin */
} TksSeries;

/* Empty; free it with g_free(). */
TksSeries *tks_series_new(const TksGrid *grid);

typedef struct TksSummary TksSummary;

/* Where a summary finds tiles and records. Two threads may call its functions at once. */
typedef struct {
    TksTime first; /* of the records, of which there is at least one */
    TksTime last;
    /* `*directory` is NULL if the tile is not stored, and empty if the level below answers. */
    gboolean (*get_directory)(gpointer data, guint64 tile_id, GBytes **directory, GError **error);
    GBytes *(*get_row)(gpointer data, guint64 id, GError **error);
    /* Calls tks_summary_add() with each batch that has records in `range`, in order. */
    gboolean (*scan)(gpointer data, TksRange range, TksSummary *summary, GError **error);
    gpointer data;
} TksTileSource;

/* For tks_summarise() to fill, given the number of records in the whole track. Free it with
 * g_free(). */
TksSeries *tks_series_prepare(const TksGrid *grid, guint64 total);

/* Fills the prepared series[i] for each of the distinct tracks[i]. */
gboolean tks_summarise(const TksTileSource *source, const TksGrid *grid, const guint32 *tracks,
                       TksSeries *const *series, guint n_tracks, const TksJob *job, GError **error);

/* For a source's scan. `routes` are the batch's own; they are rewritten in place. */
void tks_summary_add(TksSummary *summary, const TksBatch *batch, TksRoute *routes, TksRange range);
