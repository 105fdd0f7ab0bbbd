/* The stretch of time that is on view. Its edges are finer than a tick, so zooming stays smooth
 * down to one tick, and they are integers, so it stays exact anywhere on the axis. Places across
 * it are fractions: 0 at the left edge and 1 at the right. */
#pragma once

#include "store/catalog.h"

#define TKS_SUBTICKS 65536

/* Both are in 1 / TKS_SUBTICKS of a tick, and at least a tick apart. A plain value. */
typedef struct {
    TksWide from;
    TksWide to;
} TksViewport;

/* What a view may show: from the first record to just after the last record or span. */
TksRange tks_timeline_bounds(const TksCatalog *catalog);

/* Exactly `range`, or one tick if it is empty. */
TksViewport tks_viewport_of(TksRange range);

/* Every tick that is at least partly on view. */
TksRange tks_viewport_range(TksViewport view);

gboolean tks_viewport_equal(TksViewport a, TksViewport b);

/* In ticks. */
double tks_viewport_length(TksViewport view);

/* Where a tick begins; outside [0, 1] if that is not on view. */
double tks_viewport_fraction(TksViewport view, TksWide time);

/* The tick that covers a place, and the edge between ticks that is nearest to it. */
TksWide tks_viewport_tick_at(TksViewport view, double fraction);
TksWide tks_viewport_edge_at(TksViewport view, double fraction);

/* Each of the following returns a view within `bounds`. */

TksViewport tks_viewport_clamp(TksViewport view, TksRange bounds);

/* A factor above 1 zooms in. The time at the fraction `anchor` stays where it is. */
TksViewport tks_viewport_zoom(TksViewport view, double factor, double anchor, TksRange bounds);

/* Moves later by that share of the view's length. */
TksViewport tks_viewport_pan(TksViewport view, double fraction, TksRange bounds);

/* The same length, with `time` in the middle. */
TksViewport tks_viewport_centre(TksViewport view, TksWide time, TksRange bounds);

/* Shows `range` with `margin` times its length on either side. */
TksViewport tks_viewport_around(TksRange range, double margin, TksRange bounds);
