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

/* Ties a recording to the time of day. It is zeroed where there is no such tie. */
typedef struct {
    TksWide time;
    gint64 microseconds; /* since 1970 */
} TksWallClock;

/* In microseconds since 1970. The clock's rate is known. */
double tks_wall_clock_read(TksWallClock wall, const TksClock *clock, TksWide time);

/* The same with local times of day. The clock's rate is known. */
void tks_time_axis_init_by_wall(TksTimeAxis *axis, TksViewport view, const TksClock *clock,
                                TksWallClock wall, double width);

void tks_time_axis_clear(TksTimeAxis *axis);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksTimeAxis, tks_time_axis_clear)
