/* Round places on a recording's axis, exact however far along it they are. */
#pragma once

#include "model/timeline/viewport.h"
#include "plot/draw/axis.h"

typedef struct {
    GArray *ticks;      /* TksAxisTick; places count from the view's left edge */
    char *offset;       /* nullable: "14 s +", which belongs before every label */
    const char *symbol; /* the unit of the labels, unless they carry it */
} TksTimeAxis;

void tks_time_axis_init(TksTimeAxis *axis, TksViewport view, const TksClock *clock, double width);
void tks_time_axis_clear(TksTimeAxis *axis);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksTimeAxis, tks_time_axis_clear)
