#include "lane.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEAST_RECORDS = 16,
    MOST_RECORDS = 1 << 26,
};

TickscopeLane *tickscope_lane_new(unsigned session, size_t n_records, unsigned counters)
{
    size_t capacity = LEAST_RECORDS;
    TickscopeLane *lane;
    size_t size;

    while (capacity < n_records && capacity < MOST_RECORDS)
        capacity *= 2;
    size = sizeof *lane + capacity * sizeof(TickscopeRecord);
    if (!(lane = aligned_alloc(TICKSCOPE_CACHE_LINE, size)))
        return NULL;
    /* This also takes the page faults, which would otherwise fall into the user's intervals. */
    explicit_bzero(lane, size);
    lane->session = session;
    lane->mask = capacity - 1;
    lane->owners = 2;
    lane->thread_id = (uint32_t)gettid();
    tickscope_counters_open(&lane->counters, counters);
    return lane;
}

void tickscope_lane_release(TickscopeLane *lane)
{
    if (atomic_fetch_sub(&lane->owners, 1) > 1)
        return;
    tickscope_counters_close(&lane->counters);
    free(lane);
}

void tickscope_lane_add_readings(TickscopeLane *lane, size_t at)
{
    TickscopeRecord readings[TICKSCOPE_MAX_COUNTERS];

    tickscope_counters_read(&lane->counters, readings);
    for (unsigned i = 0; i < lane->counters.count; i++)
        lane->records[(at + i) & lane->mask] = readings[i];
}

void tickscope_lane_drain(TickscopeLane *lane, bool tells_loss, TickscopeWrite write, void *context)
{
    bool has_loss = tells_loss && atomic_load(&lane->lost) > 0;
    size_t at = atomic_load(&lane->drained);
    size_t end = atomic_load(&lane->written);
    TickscopeRecord mark = {TICKSCOPE_KIND_THREAD, lane->thread_id, 0, 0};

    if (at != end || has_loss)
        write(&mark, sizeof mark, context);
    while (at != end) {
        size_t to_edge = lane->mask + 1 - (at & lane->mask);
        size_t count = end - at < to_edge ? end - at : to_edge;

        write(&lane->records[at & lane->mask], count * sizeof mark, context);
        at += count;
        atomic_store(&lane->drained, at);
    }
    if (has_loss) {
        uint64_t lost = atomic_exchange(&lane->lost, 0);
        uint32_t loss_cause =
            atomic_exchange(&lane->was_frozen, false) ? TICKSCOPE_LOSS_FROZEN : TICKSCOPE_LOSS_FULL;

        mark = (TickscopeRecord){TICKSCOPE_TAG(TICKSCOPE_KIND_LOSS, loss_cause, 0), 0,
                                 (uint32_t)lost, (uint32_t)(lost >> 32)};
        write(&mark, sizeof mark, context);
    }
}
