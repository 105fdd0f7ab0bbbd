/* A part of the recording's axis. */
#pragma once

#include "store/record.h"

typedef struct {
    TksTime from;
    TksTime to;
} TksStretch;

static inline TksLength tks_stretch_length(TksStretch stretch)
{
    return tks_time_distance(stretch.from, stretch.to);
}

/* Leaves `from` after `to` if they do not meet. */
static inline TksStretch tks_stretch_overlap(TksStretch a, TksStretch b)
{
    return (TksStretch){MAX(a.from, b.from), MIN(a.to, b.to)};
}

/* The end of a span; the end of time for an open one. */
static inline TksTime tks_span_end(const TksRecord *record)
{
    return record->kind == TKS_KIND_OPEN_SPAN ? G_MAXINT64 : record->time + record->extent;
}
