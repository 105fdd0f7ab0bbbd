/* One line of `perf stat -I`: plain, separated (-x) or JSON (-j). */
#pragma once

#include "base/value.h"

typedef struct {
    TksTime time;   /* of the interval's end */
    TksText place;  /* a CPU, core, socket or thread; may be empty */
    TksText cgroup; /* may be empty */
    TksText event;
    TksText unit;
    TksValue value; /* missing if it was not counted */
    gboolean is_multiplexed;
} TksStatLine;

typedef enum {
    TKS_STAT_OTHER,
    TKS_STAT_METRIC, /* only something that perf worked out from the counts */
    TKS_STAT_COUNT,
} TksStatKind;

TksStatKind tks_stat_line_parse(TksText text, TksStatLine *line);
