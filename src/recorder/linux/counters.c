#include "counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In the order of the flags. */
static const struct {
    uint32_t type;
    uint32_t config;
} events[TICKSCOPE_MAX_COUNTERS] = {
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
};

/* A pinned group is never multiplexed: it counts all the time, or its reads fail. */
static int open_event(unsigned index, int leader)
{
    struct perf_event_attr attributes = {
        .type = events[index].type,
        .size = sizeof attributes,
        .config = events[index].config,
        .read_format =
            PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = leader < 0,
        .pinned = leader < 0,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };

    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

void tickscope_counters_open(TickscopeCounters *counters, unsigned wanted)
{
    *counters = (TickscopeCounters){.leader = -1};
    for (unsigned i = 0; i < TICKSCOPE_MAX_COUNTERS; i++) {
        int fd;

        if (!(wanted >> i & 1))
            continue;
        fd = open_event(i, counters->leader);
        counters->members[counters->count].tag = TICKSCOPE_TAG(TICKSCOPE_KIND_READING, 0, i);
        counters->members[counters->count].error = fd < 0 ? errno : 0;
        counters->members[counters->count++].fd = fd;
        if (counters->leader < 0)
            counters->leader = fd;
    }
    if (counters->leader >= 0)
        ioctl(counters->leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
}

void tickscope_counters_close(TickscopeCounters *counters)
{
    for (unsigned i = 0; i < counters->count; i++)
        if (counters->members[i].fd >= 0)
            close(counters->members[i].fd);
}

void tickscope_counters_read(const TickscopeCounters *counters, TickscopeRecord *readings)
{
    struct {
        uint64_t count, enabled, running;
        uint64_t totals[TICKSCOPE_MAX_COUNTERS];
    } group = {0};
    int callers_errno = errno;
    ssize_t size = counters->leader >= 0 ? read(counters->leader, &group, sizeof group) : 0;
    int error = size < 0 ? errno : 0;
    unsigned opened = 0;

    /* It stood still for a while, as on a core of another kind, or lost its place to others. */
    if (!error && (group.running == 0 || group.running < group.enabled))
        error = EBUSY;
    for (unsigned i = 0; i < counters->count; i++) {
        int failure = counters->members[i].fd < 0 ? counters->members[i].error : error;
        uint64_t total = failure ? 0 : group.totals[opened++];

        readings[i] = (TickscopeRecord){counters->members[i].tag, (uint32_t)failure,
                                        (uint32_t)total, (uint32_t)(total >> 32)};
    }
    errno = callers_errno;
}
