/* Where a histogram's bars and axes go. */
#pragma once

#include "plot/chart/contents.h"

typedef struct {
    const TksChartView *view;
    TksArea inner;
    TksAxis lengths; /* on a cut axis it is in slots, and `stops` leads there */
    TksAxis heights;
    GArray *height_ticks;
    GArray *stops;
} TksHistogramLayout;

void tks_histogram_layout_init(TksHistogramLayout *layout, const TksChartView *view);
void tks_histogram_layout_clear(TksHistogramLayout *layout);

/* The lowest and the highest bar: as counts, or as shares where two runs are compared. */
void tks_histogram_heights(const TksChart *chart, double *lowest, double *highest);

/* On a cut axis, only for a length that has a bar or is the budget. */
double tks_histogram_place(const TksHistogramLayout *layout, TksLength length);

/* Without height if the run has nothing there. */
TksArea tks_histogram_box(const TksHistogramLayout *layout, guint bar, guint run);

void tks_histogram_draw_axes(const TksHistogramLayout *layout);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksHistogramLayout, tks_histogram_layout_clear)
