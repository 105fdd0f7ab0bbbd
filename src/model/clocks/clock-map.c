#include "model/clocks/clock-map.h"

GArray *tks_clock_map_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TksKnot));
}

void tks_clock_map_add(GArray *map, TksTime own, TksWide axis)
{
    const TksKnot *last = map->len > 0 ? &g_array_index(map, TksKnot, map->len - 1) : NULL;
    TksKnot knot = {own, tks_time_saturate(last ? MAX(axis, last->axis) : axis)};

    if (!last || own > last->own)
        g_array_append_val(map, knot);
}

TksTime tks_clock_map_apply(const GArray *map, TksTime own)
{
    const TksKnot *knots = (const TksKnot *)map->data;
    const TksKnot *knot;
    guint low = 0;

    if (map->len == 0)
        return own;
    for (guint high = map->len; high - low > 1;) {
        guint middle = low + (high - low) / 2;

        if (knots[middle].own <= own)
            low = middle;
        else
            high = middle;
    }
    knot = &knots[low];
    if (own < knot->own || low + 1 == map->len)
        return tks_time_saturate((TksWide)knot->axis + own - knot->own);
    return (TksTime)(knot->axis + (TksWide)((TksUnsignedWide)tks_time_distance(knot->own, own) *
                                            tks_time_distance(knot->axis, knot[1].axis) /
                                            tks_time_distance(knot->own, knot[1].own)));
}
