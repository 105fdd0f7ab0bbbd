/* Fits a source's clock to the axis, from moments whose time is bounded on both. */
#pragma once

#include "model/clocks/clock-map.h"
#include "store/sources.h"

typedef enum {
    TKS_SYNC_ARRIVAL,   /* the source received, at `own`, what was sent at `axis` */
    TKS_SYNC_DEPARTURE, /* the other way */
    TKS_SYNC_INSTANT,
} TksSyncKind;

/* In nanoseconds, as is all here. */
typedef struct {
    TksTime own;
    TksTime axis;
    TksSyncKind kind;
} TksSyncPoint;

typedef struct {
    GArray *map;
    TksTie tie;
    /* The most that the map can be wrong from `first` to `last`, if the clock's rate changes no
     * faster than the points can show. 0 for messages one way. */
    TksLength uncertainty;
    gboolean has_drift;
    double drift; /* on average; 1e-6 for a clock that is fast by 1 ppm */
    guint n_pieces;
    guint n_strays; /* instants that lay far from their neighbours, and were left out */
    /* Messages that no map lets arrive after they left, and by how much at most; or where most of
     * them contradict any steady clock, by how much they do. */
    guint n_early;
    TksLength earliness;
} TksClockFit;

/* `points` holds at least one TksSyncPoint, and is sorted here. `first` and `last` are the source's
 * own ends, and `resolution` the coarser tick of the two clocks. */
TksClockFit tks_clock_fit(GArray *points, TksTime first, TksTime last, TksLength resolution);

void tks_clock_fit_clear(TksClockFit *fit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksClockFit, tks_clock_fit_clear)
