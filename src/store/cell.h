/* A cell sums up the records of one track that start in one stretch of time. Tiles are made of
 * cells, and so is every frame: painters never see raw records. */
#pragma once

#include "base/ticks.h"

#define TKS_EXTENT_OPEN (-1)

/* Tracks that only count use `count` and `last_label`, and leave the rest 0.
 *
 * Span tracks use everything, with durations. Their spans do not overlap, so only a cell's last
 * span can reach past the cell, and any span longer than the cell is that last one. A span that
 * never closes has `last_extent` TKS_EXTENT_OPEN and adds nothing to `sum`.
 *
 * Counter tracks hold values in `min`, `max` and `last_extent`, to be read with tks_cell_real().
 * `sum` counts the missing ones, `last_label` is 1 if the last was missing, and min > max if all
 * were. */
typedef struct {
    guint64 count;
    guint64 sum;
    gint64 min;
    gint64 max;
    TksTime last_start;
    gint64 last_extent;
    guint32 last_label;
    guint32 max_label;
} TksCell;

/* A double as an integer of the same order, and back. */
static inline gint64 tks_cell_from_real(double real)
{
    gint64 bits;

    memcpy(&bits, &real, sizeof bits);
    return bits < 0 ? bits ^ G_MAXINT64 : bits;
}

static inline double tks_cell_real(gint64 ordered)
{
    gint64 bits = ordered < 0 ? ordered ^ G_MAXINT64 : ordered;
    double real;

    memcpy(&real, &bits, sizeof real);
    return real;
}

/* `later` holds at least one record, and none from before those of `cell`. */
static inline void tks_cell_merge(TksCell *cell, const TksCell *later)
{
    if (cell->count == 0) {
        *cell = *later;
        return;
    }
    cell->count += later->count;
    cell->sum += later->sum;
    cell->min = MIN(cell->min, later->min);
    if (later->max > cell->max) {
        cell->max = later->max;
        cell->max_label = later->max_label;
    }
    cell->last_start = later->last_start;
    cell->last_extent = later->last_extent;
    cell->last_label = later->last_label;
}
