/* Arrows from one row to another, for wake-ups, links and the path alike. */
#pragma once

#include "plot/timeline/row.h"

/* From the edge of `from` that faces `to`, at `from_x`, to the facing edge of `to` at `to_x`. */
void tks_paint_arrow(TksPainter *painter, TksArea from, double from_x, TksArea to, double to_x,
                     TksColour colour);
