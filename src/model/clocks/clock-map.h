/* From a source's own time to the axis, both in nanoseconds: straight between knots, and parallel
 * to the axis beyond them. Without knots it changes nothing. */
#pragma once

#include "base/ticks.h"

/* In a map, `own` rises and `axis` never falls. */
typedef struct {
    TksTime own;
    TksTime axis;
} TksKnot;

GArray *tks_clock_map_new(void);

/* Leaves out a knot that is not later than the last, and raises one that would fall. */
void tks_clock_map_add(GArray *map, TksTime own, TksWide axis);

/* Rounds down, and saturates. */
TksTime tks_clock_map_apply(const GArray *map, TksTime own);

static inline TksTime tks_time_saturate(TksWide time)
{
    return (TksTime)CLAMP(time, G_MININT64, G_MAXINT64);
}
