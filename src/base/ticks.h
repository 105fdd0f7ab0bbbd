/* The integer types that carry time. */
#pragma once

#include <glib.h>

/* A place on a recording's axis, in ticks. */
typedef gint64 TksTime;

/* The distance between two times, which can exceed G_MAXINT64. */
typedef guint64 TksLength;

/* Holds any edge, sum or difference of times without overflow. */
__extension__ typedef __int128 TksWide;
__extension__ typedef unsigned __int128 TksUnsignedWide;

/* Half-open: [from, to). The edges are wide so that a range can hold G_MAXINT64. */
typedef struct {
    TksWide from;
    TksWide to;
} TksRange;

#define TKS_RANGE_ALL ((TksRange){G_MININT64, (TksWide)G_MAXINT64 + 1})

static inline gboolean tks_range_contains(TksRange range, TksWide time)
{
    return time >= range.from && time < range.to;
}

/* Edge `index` of `n_bins` equal bins. */
static inline TksWide tks_range_edge(TksRange range, guint index, guint n_bins)
{
    return range.from + (range.to - range.from) * index / n_bins;
}

/* Requires from <= to. */
static inline TksLength tks_time_distance(TksTime from, TksTime to)
{
    return (TksLength)to - (TksLength)from;
}

/* Rounds towards minus infinity; the divisor is positive. */
static inline TksWide tks_wide_floor_divide(TksWide dividend, TksWide divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* The index of the first of `n` ascending times that is at or after `edge`. */
static inline gsize tks_times_lower_bound(const TksTime *times, gsize n, TksWide edge)
{
    gsize low = 0;

    while (low < n) {
        gsize middle = low + (n - low) / 2;

        if (times[middle] < edge)
            low = middle + 1;
        else
            n = middle;
    }
    return low;
}

/* The greatest. 0 has every divisor. */
static inline guint64 tks_common_divisor(guint64 divisor, guint64 value)
{
    while (divisor != 0) {
        guint64 rest = value % divisor;

        value = divisor;
        divisor = rest;
    }
    return value;
}
