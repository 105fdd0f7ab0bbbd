/* An axis of lengths, counts or shares, and its round ticks. */
#pragma once

#include "base/units.h"

#include <math.h>

typedef struct {
    long double min; /* less than `max` */
    long double max;
    gboolean is_logarithmic;
    double shift; /* added before a logarithm is taken, so that 0 has a place */
    double from;  /* where `min` and `max` are drawn */
    double to;
} TksAxis;

static inline double tks_axis_place(const TksAxis *axis, long double value)
{
    double share = (double)((value - axis->min) / (axis->max - axis->min));

    if (axis->is_logarithmic)
        share = log((double)((MAX(value, axis->min) + axis->shift) / (axis->min + axis->shift))) /
                log((double)((axis->max + axis->shift) / (axis->min + axis->shift)));
    return axis->from + share * (axis->to - axis->from);
}

typedef struct {
    double place;
    char *label;
} TksAxisTick;

/* An empty array of TksAxisTick that frees their labels. */
GArray *tks_axis_ticks_new(void);

/* Each gives TksAxisTick in order of value, at least about `spacing` apart. */

/* Sets `*symbol` to the labels' unit, or to NULL if each has its own. */
GArray *tks_axis_length_ticks(const TksAxis *axis, const TksClock *clock, double spacing,
                              const char **symbol);
GArray *tks_axis_count_ticks(const TksAxis *axis, double spacing);
GArray *tks_axis_share_ticks(const TksAxis *axis, double spacing);

/* A round length, in the unit in which it is shown, that is at least `length` and a tick. */
long double tks_round_length_up(const TksClock *clock, long double length);

/* "80 µs", without the zeros that a round length would have after its point. */
char *tks_label_round_length(const TksClock *clock, long double length);
