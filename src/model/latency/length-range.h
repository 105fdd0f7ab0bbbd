#pragma once

#include "base/ticks.h"

/* The lengths from `min` to `max`, both included. */
typedef struct {
    TksLength min;
    TksLength max;
} TksLengthRange;

/* Some of a pair's intervals. */
typedef struct {
    TksLengthRange lengths;
    guint32 group; /* or TKS_NONE for any */
} TksSubset;
