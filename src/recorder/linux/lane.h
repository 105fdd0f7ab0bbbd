/* One thread's records on their way to the file: a ring with one writer and one reader. */
#pragma once

#include "counters.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#pragma GCC visibility push(hidden)

#define TICKSCOPE_CACHE_LINE 64

typedef struct TickscopeLane {
    /* The recording thread's. */
    unsigned session;
    atomic_bool is_busy; /* in a record, which a signal handler must not join */
    size_t mask;
    atomic_size_t written;
    TickscopeCounters counters;
    /* While this is not 0 nothing is written, so a loss lies after everything in the ring. */
    _Atomic uint64_t lost;
    atomic_bool was_frozen; /* during that loss; set before the count rises */

    /* The draining thread's. */
    _Alignas(TICKSCOPE_CACHE_LINE) atomic_size_t drained;
    atomic_uint owners; /* the thread and the session, until each ends */
    uint32_t thread_id;
    struct TickscopeLane *next;

    _Alignas(TICKSCOPE_CACHE_LINE) TickscopeRecord records[];
} TickscopeLane;

/* For the calling thread. NULL without the memory. */
TickscopeLane *tickscope_lane_new(unsigned session, size_t n_records, unsigned counters);

/* Called by both owners. */
void tickscope_lane_release(TickscopeLane *lane);

/* Hands over what the ring holds and, with `tells_loss`, what it lost after that. */
void tickscope_lane_drain(TickscopeLane *lane, bool tells_loss, TickscopeWrite write,
                          void *context);

static inline uint64_t tickscope_read_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void tickscope_lane_add_readings(TickscopeLane *lane, size_t at);

static inline void tickscope_lane_record(TickscopeLane *lane, uint32_t tag, uint32_t value)
{
    unsigned n_readings = (tag & 0xff) == TICKSCOPE_KIND_COUNTER ? 0 : lane->counters.count;
    bool was_busy = atomic_load_explicit(&lane->is_busy, memory_order_relaxed);
    size_t at;

    atomic_store_explicit(&lane->is_busy, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    at = atomic_load_explicit(&lane->written, memory_order_relaxed);
    if (was_busy || atomic_load_explicit(&lane->lost, memory_order_relaxed) ||
        at + n_readings - atomic_load_explicit(&lane->drained, memory_order_acquire) > lane->mask) {
        atomic_fetch_add(&lane->lost, 1);
    } else {
        uint64_t now = tickscope_read_clock();

        lane->records[at & lane->mask] =
            (TickscopeRecord){tag, value, (uint32_t)now, (uint32_t)(now >> 32)};
        if (n_readings > 0)
            tickscope_lane_add_readings(lane, at + 1);
        atomic_store_explicit(&lane->written, at + 1 + n_readings, memory_order_release);
    }
    atomic_signal_fence(memory_order_seq_cst);
    atomic_store_explicit(&lane->is_busy, was_busy, memory_order_relaxed);
}

#pragma GCC visibility pop
