/* Consecutive records on their way into cells. The log and a pair's intervals both come in this
 * form, so they share the tile builder and the summary. */
#pragma once

#include "store/cell.h"
#include "store/record.h"

#define TKS_MAX_TARGETS 5

typedef struct {
    guint32 track;
    guint32 label;
    guint8 kind; /* how to read the extent; TKS_KIND_CHECKPOINT only counts */
} TksTarget;

/* The tracks that one sort of record goes to. */
typedef struct {
    guint n_targets;
    TksTarget targets[TKS_MAX_TARGETS];
} TksRoute;

typedef struct {
    guint count;
    const TksTime *times; /* ascending */
    const gint64 *extents;
    const guint16 *route_of;
    const TksRoute *routes;
    guint n_routes;
} TksBatch;

/* For a target that does more than count. */
static inline void tks_cell_add(TksCell *cell, const TksTarget *target, TksTime time, gint64 extent)
{
    TksCell one = {1, 0, extent, extent, time, extent, target->label, target->label};
    double real = (double)extent;

    switch (target->kind) {
    case TKS_KIND_SPAN:
        one.sum = (guint64)extent;
        break;
    case TKS_KIND_OPEN_SPAN:
        one.min = one.max = G_MAXINT64;
        one.last_extent = TKS_EXTENT_OPEN;
        break;
    case TKS_KIND_MISSING_COUNTER:
        one = (TksCell){1, 1, G_MAXINT64, G_MININT64, time, 0, 1, 0};
        break;
    default:
        if (target->kind == TKS_KIND_REAL_COUNTER)
            memcpy(&real, &extent, sizeof real);
        one.min = one.max = one.last_extent = tks_cell_from_real(real);
    }
    tks_cell_merge(cell, &one);
}
