#pragma once

#include "base/ticks.h"

/* The lengths from `min` to `max`, both included. */
typedef struct {
    TksLength min;
    TksLength max;
} TksLengthRange;
