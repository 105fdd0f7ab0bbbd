/* Hooks for any RTOS, on top of those in tickscope-recorder.h. Compile tickscope-rtos.c with it.
 * MIT licence.
 *
 * A task or an object is a number or a pointer other than 0. A number that is never used again is
 * best. An object is what a task can wait for. A higher priority is more urgent. */
#ifndef TICKSCOPE_RTOS_H
#define TICKSCOPE_RTOS_H

#include "tickscope-recorder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These may come before the start. The name must stay where it is until the deletion. */
#define TICKSCOPE_TASK_CREATE(task, name)                                                          \
    tickscope_keep_name(TICKSCOPE_KIND_TASK_NAME, (uint32_t)(uintptr_t)(task), name)
#define TICKSCOPE_OBJECT_CREATE(object, name)                                                      \
    tickscope_keep_name(TICKSCOPE_KIND_OBJECT_NAME, (uint32_t)(uintptr_t)(object), name)
#define TICKSCOPE_TASK_DELETE(task)                                                                \
    tickscope_delete(TICKSCOPE_KIND_TASK_NAME, (uint32_t)(uintptr_t)(task))
#define TICKSCOPE_OBJECT_DELETE(object)                                                            \
    tickscope_delete(TICKSCOPE_KIND_OBJECT_NAME, (uint32_t)(uintptr_t)(object))

/* TICKSCOPE_TASK_RUN() with the task's own priority, leaving out what it has inherited. */
#define TICKSCOPE_TASK_RUN_AT(task, priority)                                                      \
    tickscope_task_run((uint32_t)(uintptr_t)(task), (uint32_t)(priority))

/* TICKSCOPE_TASK_READY() for a task that the running one did not wake. */
#define TICKSCOPE_TASK_READY_BY_IRQ(task, number)                                                  \
    TICKSCOPE_LOG(TASK_READY_BY, TICKSCOPE_BY_IRQ, number, (uintptr_t)(task))
#define TICKSCOPE_TASK_READY_BY_TICK(task)                                                         \
    TICKSCOPE_LOG(TASK_READY_BY, TICKSCOPE_BY_TICK, 0, (uintptr_t)(task))

/* The running task is about to wait for a TickscopeWait. The object may be 0. If another task
 * holds it, say so next. */
#define TICKSCOPE_TASK_WAIT(what, object) TICKSCOPE_LOG(TASK_WAIT, what, 0, (uintptr_t)(object))
#define TICKSCOPE_TASK_HOLDER(task) TICKSCOPE_LOG(TASK_HOLDER, 0, 0, (uintptr_t)(task))

/* For a semaphore that may serve as a lock, but has no owner: the running task took or gave it. */
#define TICKSCOPE_OBJECT_TAKE(object) TICKSCOPE_LOG(OBJECT_TAKE, 0, 0, (uintptr_t)(object))
#define TICKSCOPE_OBJECT_GIVE(object) TICKSCOPE_LOG(OBJECT_GIVE, 0, 0, (uintptr_t)(object))

/* Any task, the running one too, waits from now until it is ready again. */
#define TICKSCOPE_TASK_SUSPEND(task) TICKSCOPE_LOG(TASK_SUSPEND, 0, 0, (uintptr_t)(task))

/* A task's priority is set, is raised by a waiter, or falls back from that. */
#define TICKSCOPE_TASK_PRIORITY(task, priority)                                                    \
    TICKSCOPE_LOG(TASK_PRIORITY, TICKSCOPE_PRIORITY_SET, priority, (uintptr_t)(task))
#define TICKSCOPE_TASK_INHERIT(task, priority)                                                     \
    TICKSCOPE_LOG(TASK_PRIORITY, TICKSCOPE_PRIORITY_INHERITED, priority, (uintptr_t)(task))
#define TICKSCOPE_TASK_DISINHERIT(task, priority)                                                  \
    TICKSCOPE_LOG(TASK_PRIORITY, TICKSCOPE_PRIORITY_RESTORED, priority, (uintptr_t)(task))

/* How many names of tasks and objects can wait for the start. */
#ifndef TICKSCOPE_KEPT_NAMES
#define TICKSCOPE_KEPT_NAMES 32
#endif

typedef enum {
    TICKSCOPE_WAIT_DELAY,
    TICKSCOPE_WAIT_QUEUE,
    TICKSCOPE_WAIT_SEMAPHORE,
    TICKSCOPE_WAIT_MUTEX,
    TICKSCOPE_WAIT_NOTIFICATION,
    TICKSCOPE_WAIT_EVENT_GROUP
} TickscopeWait;

/* TICKSCOPE_IRQ_ENTER() and TICKSCOPE_IRQ_EXIT(), but an exit without its entry is left out. */
TICKSCOPE_API(void tickscope_irq_enter(int number), (void)number)
TICKSCOPE_API(void tickscope_irq_exit(int number), (void)number)

/* 1, 2, 3 and so on, for objects. */
TICKSCOPE_API(uint32_t tickscope_new_number(void), return 0)

/* The rest is for the macros above and for readers. */

TICKSCOPE_API(void tickscope_keep_name(uint32_t kind, uint32_t subject, const char *name),
              (void)kind;
              (void)subject; (void)name)
TICKSCOPE_API(void tickscope_delete(uint32_t kind, uint32_t subject), (void)kind; (void)subject)
TICKSCOPE_API(void tickscope_task_run(uint32_t task, uint32_t priority), (void)task; (void)priority)

/* An RTOS's header leaves the number of an interrupt here, for a wake-up that it puts off. */
extern volatile int tickscope_latest_irq;

#define TICKSCOPE_NO_IRQ (-0x8000)

enum {
    TICKSCOPE_BY_IRQ,
    TICKSCOPE_BY_TICK
};

enum {
    TICKSCOPE_PRIORITY_SET,
    TICKSCOPE_PRIORITY_INHERITED,
    TICKSCOPE_PRIORITY_RESTORED
};

#ifdef __cplusplus
}
#endif

#endif
