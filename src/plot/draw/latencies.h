/* A pair's lengths along the time axis, as a track and a chart both draw them. */
#pragma once

#include "model/timeline/length-limit.h"
#include "plot/draw/axis.h"
#include "plot/draw/band.h"

typedef struct {
    const TksSeries *series;
    const TksSeries *marked; /* nullable: those that are picked out; the others fade */
    TksAxis axis;
    TksColour colour;
    TksLimit limit;
    const TksCauseSeries *causes;
} TksLatencies;

/* The intervals that start on view. */
TksCell tks_latencies_on_view(const TksBand *band, const TksSeries *series);

/* Whether an interval from before the grid reaches into view. */
gboolean tks_latencies_carry_in(const TksBand *band, const TksSeries *series);

void tks_latencies_draw(const TksBand *band, const TksLatencies *latencies);

/* The bin whose mark is nearest to the point, or TKS_NONE. */
guint tks_latencies_find(const TksBand *band, const TksLatencies *latencies, double x, double y);

/* Where the bin's intervals start, and the tooltip's two texts. */
TksRange tks_latencies_describe(const TksBand *band, const TksLatencies *latencies, guint bin,
                                const char *name, char **title, char **detail);

/* "budget 50 µs", "p99 budget 45 µs" or "deadline 2 ms". */
char *tks_label_limit(const TksClock *clock, const TksLimit *limit);
