/* Tickscope's recorder for Linux programs: `pkg-config --cflags --libs tickscope-recorder`.
 *
 * The checkpoints, spans, counters, names and freezing of tickscope-recorder.h work as in firmware,
 * in nanoseconds of CLOCK_MONOTONIC. Each thread has a lane and a buffer of its own, which a thread
 * of the library empties into a file. A thread's first record allocates that buffer, so it must not
 * come from a signal handler. A child of fork() records nothing until it starts for itself. */
#ifndef TICKSCOPE_LINUX_H
#define TICKSCOPE_LINUX_H

#include "tickscope-recorder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What to read with each checkpoint, begin and end, for the calling thread in user space. */
enum {
    TICKSCOPE_CYCLES = 1,
    TICKSCOPE_INSTRUCTIONS = 2,
    TICKSCOPE_TASK_CLOCK = 4, /* these two need no hardware counters */
    TICKSCOPE_PAGE_FAULTS = 8
};

typedef struct {
    unsigned counters;
    size_t records_per_thread; /* 0 means 65,536, which take 1 MiB */
} TickscopeLinuxOptions;

/* `options` may be NULL. Returns 0 and sets errno if it cannot write the file or has started. */
TICKSCOPE_API(int tickscope_linux_start(const char *path, const TickscopeLinuxOptions *options),
              (void)path;
              (void)options; return 1)

/* Names the calling thread's lane, and makes its buffer now rather than at its first record. */
TICKSCOPE_API(void tickscope_linux_name_thread(const char *name), (void)name)

/* Writes the rest and closes the file, as exit() also does. Returns 0 and sets errno if a write
 * failed. */
TICKSCOPE_API(int tickscope_linux_stop(void), return 1)

#ifdef __cplusplus
}
#endif

#endif
