/* The links from a thread to its wakers: a wedge in its row at each waking, where there is room,
 * and an arrow from the waker's row for a waking at the start of the highlight. */
#pragma once

#include "plot/timeline/row.h"

void tks_wakings_paint(const TksRowView *row);
void tks_wakings_paint_arrows(const TksTimeline *timeline, TksPainter *painter);

/* FALSE if no wedge is at the point. */
gboolean tks_wakings_hit(const TksRowView *row, double x, double y, TksHit *hit);

/* "woken by kworker-7", or NULL if no waking is known at that time. */
char *tks_wakings_describe(const TksRowView *row, TksWide time);
