/* The calling thread's perf counters, as one group so that they are read at one instant. */
#pragma once

#include "tickscope-recorder.h"

#pragma GCC visibility push(hidden)

#define TICKSCOPE_MAX_COUNTERS 4

typedef struct {
    unsigned count;
    int leader; /* -1 if none could be opened */
    struct {
        uint32_t tag;
        int fd;    /* -1 if it could not be opened */
        int error; /* and why */
    } members[TICKSCOPE_MAX_COUNTERS];
} TickscopeCounters;

void tickscope_counters_open(TickscopeCounters *counters, unsigned wanted);
void tickscope_counters_close(TickscopeCounters *counters);

/* Fills a record for each of the `count` counters, with its total or an errno. */
void tickscope_counters_read(const TickscopeCounters *counters, TickscopeRecord *readings);

#pragma GCC visibility pop
