/* A grid of cells laid across an area, under a view that need not be the one it was made for. */
#pragma once

#include "model/timeline/gap-list.h"
#include "model/timeline/viewport.h"
#include "plot/draw/draw.h"

/* What is not empty is at least this wide and high. */
#define TKS_MIN_MARK 2

/* How near the pointer must be to a mark. */
#define TKS_REACH 5

typedef struct {
    TksPainter *painter;
    const TksRecording *recording;
    TksClock clock;
    TksArea area;
    TksViewport view;
    const TksGrid *grid;
    double grid_x;
    double bin_width;
    guint first_bin; /* the bins on view */
    guint end_bin;
} TksBand;

TksBand tks_band_of(TksPainter *painter, const TksRecording *recording, TksArea area,
                    TksViewport view, const TksGrid *grid);

/* Where a time is drawn; never far outside the area, which cairo could not take. */
double tks_time_x(TksViewport view, TksArea area, TksWide time);

static inline double tks_band_x(const TksBand *band, TksWide time)
{
    return tks_time_x(band->view, band->area, time);
}

static inline double tks_band_bin_x(const TksBand *band, guint bin)
{
    return band->grid_x + bin * band->bin_width;
}

static inline TksRange tks_band_bin_range(const TksBand *band, guint bin)
{
    return (TksRange){tks_grid_edge(band->grid, bin), tks_grid_edge(band->grid, bin + 1)};
}

typedef struct {
    double x0;
    double x1;
} TksColumn;

/* Where the mark of a bin on view goes, wholly inside the area. A bin of one tick is an instant,
 * however wide it is. */
TksColumn tks_band_column(const TksBand *band, guint bin);

/* The bin on view that is not empty and nearest to `x`, within reach; else TKS_NONE. */
guint tks_band_nearest(const TksBand *band, const TksSeries *series, double x);

/* Whose gaps to take: each is TKS_NONE to take everyone's. */
typedef struct {
    guint32 lane;
    guint32 cpu;
    guint32 source;
} TksGapOwner;

/* Hatches the TksGapRun. With `labelled` it says what was lost, where there is room. */
void tks_band_draw_gaps(const TksBand *band, const GArray *gaps, TksGapOwner owner,
                        gboolean labelled);

/* NULL if there is none at `x`. */
const TksGapRun *tks_band_find_gap(const TksBand *band, const GArray *gaps, TksGapOwner owner,
                                   double x);

/* "212 lost on CPU 1". */
char *tks_gap_run_label(const TksGapRun *run, gboolean with_cpu);

/* Whether the records on view are so few that each can get a dot. */
gboolean tks_band_has_room_for_dots(const TksBand *band, const TksSeries *series);
