/* Fits one straight line between points that it must pass above and points that it must pass
 * below. */
#pragma once

#include <glib.h>

typedef struct {
    double x;
    double y;
    int side; /* 1 if the line must pass above it, -1 if below */
} TksBound;

typedef struct {
    double x; /* a point on it */
    double y;
    double slope;
    gboolean has_slope; /* else the points are too few, and it is level */
    gboolean is_held;   /* the two sides alternate, so that they limit the slope */
    double margin;      /* to the nearest points; negative if no line passes them all */
} TksLine;

/* `bounds` are by `x`, and at least one. The line keeps as far from both sides as it can. With only
 * one side, it touches that, and is as near to all of it as it can be. */
TksLine tks_line_fit(const TksBound *bounds, guint n);

/* Whether each side has a point between two of the other's. */
gboolean tks_bounds_alternate(const TksBound *bounds, guint n);

/* How far from `y` any line may be at `x` that misses no bound by more than `slack`. `line` is the
 * fit of the bounds, which have both sides. */
double tks_line_reach(const TksLine *line, const TksBound *bounds, guint n, double slack, double x,
                      double y);

static inline double tks_line_at(const TksLine *line, double x)
{
    return line->y + line->slope * (x - line->x);
}

/* Negative if the line passes on the wrong side. */
static inline double tks_line_clearance(const TksLine *line, const TksBound *bound)
{
    return bound->side * (tks_line_at(line, bound->x) - bound->y);
}
