/* Tickscope for FreeRTOS 10 and 11: include this at the end of FreeRTOSConfig.h. MIT licence.
 *
 * The macros expand inside the kernel's files, where its tasks and queues are open to them. Tasks
 * and objects go by numbers, since the heap gives the same address out again. */
#if !defined(TICKSCOPE_FREERTOS_H) && !defined(__ASSEMBLER__) && !defined(__IAR_SYSTEMS_ASM__)
#define TICKSCOPE_FREERTOS_H

#include "tickscope-frames.h"
#include "tickscope-rtos.h"

#ifdef __has_include
#if __has_include("tickscope-port.h")
#include "tickscope-port.h"
#endif
#endif

/* Without these from the port or from you, an interrupt's wake-ups look like the task's doing. */
#ifndef TICKSCOPE_PORT_IRQ
#define TICKSCOPE_PORT_IRQ() 0
#define TICKSCOPE_PORT_IS_IN_IRQ() 0
#endif

#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#error "Tickscope's recorder follows one core."
#endif

/* Starts the recorder on a Cortex-M, before or after the scheduler. */
#if defined(configUSE_TICKLESS_IDLE) && configUSE_TICKLESS_IDLE && !defined(TICKSCOPE_DISABLE)
#define tickscope_freertos_start(buffer, size, when_full)                                          \
    _Pragma(                                                                                       \
        "GCC error \"Tickless idle needs a free timer: call tickscope_cortex_m_start_timer()\"") 0
#else
#define tickscope_freertos_start(buffer, size, when_full)                                          \
    tickscope_cortex_m_start_rtos(buffer, size, configCPU_CLOCK_HZ, configTICK_RATE_HZ, when_full)
#endif

/* First and last in a handler. FreeRTOS 11 has them in its tick, and the exit in
 * portYIELD_FROM_ISR(). */
#define traceISR_ENTER() tickscope_irq_enter(TICKSCOPE_PORT_IRQ())
#define traceISR_EXIT() tickscope_irq_exit(TICKSCOPE_PORT_IRQ())
#define traceISR_EXIT_TO_SCHEDULER() traceISR_EXIT()

#ifndef TICKSCOPE_DISABLE

/* What the hooks need of the kernel: its numbers, a mutex's holder, and names for queues. */
#undef configUSE_TRACE_FACILITY
#define configUSE_TRACE_FACILITY 1
#undef INCLUDE_xSemaphoreGetMutexHolder
#define INCLUDE_xSemaphoreGetMutexHolder 1
#if !defined(configQUEUE_REGISTRY_SIZE) || configQUEUE_REGISTRY_SIZE < 1
#undef configQUEUE_REGISTRY_SIZE
#define configQUEUE_REGISTRY_SIZE 16
#endif

#if defined(configUSE_MUTEXES) && configUSE_MUTEXES
#define TICKSCOPE_OWN_PRIORITY(task) ((task)->uxBasePriority)
#define TICKSCOPE_HOLDER_OF(queue) uxTaskGetTaskNumber(xQueueGetMutexHolderFromISR(queue))
#else
#define TICKSCOPE_OWN_PRIORITY(task) ((task)->uxPriority)
#define TICKSCOPE_HOLDER_OF(queue) 0U
#endif

/* One hook can serve several of the kernel's functions, which only their names tell apart. The
 * compiler works these out. */
#define TICKSCOPE_IS_IN_PRIORITY_CHANGE (__func__[5] == 'P') /* vTaskPrioritySet() and its kin */
#define TICKSCOPE_IS_IN_PLACE_ON_LIST (__func__[5] == 'P')   /* the timer task's wait */
#define TICKSCOPE_IS_IN_TICK (__func__[5] == 'I')            /* xTaskIncrementTick() */
#define TICKSCOPE_IS_IN_RESUME_ALL                                                                 \
    (__func__[5] == 'R' && sizeof __func__ == sizeof "xTaskResumeAll")

/* Tasks */

#define traceTASK_CREATE(task)                                                                     \
    do {                                                                                           \
        (task)->uxTaskNumber = (task)->uxTCBNumber;                                                \
        TICKSCOPE_TASK_CREATE((task)->uxTCBNumber, (task)->pcTaskName);                            \
    } while (0)
#define traceTASK_DELETE(task) TICKSCOPE_TASK_DELETE((task)->uxTCBNumber)
#define traceTASK_SUSPEND(task) TICKSCOPE_TASK_SUSPEND((task)->uxTCBNumber)
#define traceTASK_SWITCHED_IN()                                                                    \
    TICKSCOPE_TASK_RUN_AT(pxCurrentTCB->uxTCBNumber, TICKSCOPE_OWN_PRIORITY(pxCurrentTCB))
#define traceTASK_PRIORITY_SET(task, priority)                                                     \
    TICKSCOPE_TASK_PRIORITY((task)->uxTCBNumber, priority)
#define traceTASK_PRIORITY_INHERIT(task, priority)                                                 \
    TICKSCOPE_TASK_INHERIT((task)->uxTCBNumber, priority)
#define traceTASK_PRIORITY_DISINHERIT(task, priority)                                              \
    TICKSCOPE_TASK_DISINHERIT((task)->uxTCBNumber, priority)

/* So that no wrap of the counter goes unseen. */
#define traceTASK_INCREMENT_TICK(count) ((void)tickscope_now())

/* Wake-ups. A change of priority only moves a task between lists. What an interrupt wakes while
 * the scheduler is suspended becomes ready later, in whichever task resumes it. */

#define traceMOVED_TASK_TO_READY_STATE(task)                                                       \
    do {                                                                                           \
        if (TICKSCOPE_IS_IN_TICK)                                                                  \
            TICKSCOPE_TASK_READY_BY_TICK((task)->uxTCBNumber);                                     \
        else if (TICKSCOPE_IS_IN_RESUME_ALL && tickscope_latest_irq != TICKSCOPE_NO_IRQ)           \
            TICKSCOPE_TASK_READY_BY_IRQ((task)->uxTCBNumber, tickscope_latest_irq);                \
        else if (TICKSCOPE_PORT_IS_IN_IRQ())                                                       \
            TICKSCOPE_TASK_READY_BY_IRQ((task)->uxTCBNumber, TICKSCOPE_PORT_IRQ());                \
        else if (!TICKSCOPE_IS_IN_PRIORITY_CHANGE)                                                 \
            TICKSCOPE_TASK_READY((task)->uxTCBNumber);                                             \
    } while (0)

#define TICKSCOPE_MAY_WAKE()                                                                       \
    (tickscope_latest_irq = TICKSCOPE_PORT_IS_IN_IRQ() ? TICKSCOPE_PORT_IRQ() : TICKSCOPE_NO_IRQ)
#define traceQUEUE_SEND_FROM_ISR(queue) TICKSCOPE_MAY_WAKE()
#define traceQUEUE_RECEIVE_FROM_ISR(queue) TICKSCOPE_MAY_WAKE()
#define traceTASK_RESUME_FROM_ISR(task) TICKSCOPE_MAY_WAKE()
#define traceTASK_NOTIFY_FROM_ISR(...) TICKSCOPE_MAY_WAKE()
#define traceTASK_NOTIFY_GIVE_FROM_ISR(...) TICKSCOPE_MAY_WAKE()

/* Queues, semaphores and mutexes, which are all queues to the kernel */

#define TICKSCOPE_NUMBER_OF(queue) (((Queue_t *)(queue))->uxQueueNumber)
#define TICKSCOPE_IS_MUTEX(queue) ((queue)->pcHead == NULL)
#define TICKSCOPE_IS_BINARY(queue)                                                                 \
    ((queue)->uxItemSize == 0 && (queue)->uxLength == 1 && !TICKSCOPE_IS_MUTEX(queue))

#define traceQUEUE_CREATE(queue) (TICKSCOPE_NUMBER_OF(queue) = tickscope_new_number())
#define traceQUEUE_REGISTRY_ADD(queue, name)                                                       \
    TICKSCOPE_OBJECT_CREATE(TICKSCOPE_NUMBER_OF(queue), name)
#define traceQUEUE_DELETE(queue) TICKSCOPE_OBJECT_DELETE(TICKSCOPE_NUMBER_OF(queue))

#define traceQUEUE_RECEIVE(queue)                                                                  \
    do {                                                                                           \
        tickscope_latest_irq = TICKSCOPE_NO_IRQ;                                                   \
        if (TICKSCOPE_IS_BINARY(queue))                                                            \
            TICKSCOPE_OBJECT_TAKE(TICKSCOPE_NUMBER_OF(queue));                                     \
    } while (0)
#define traceQUEUE_SEND(queue)                                                                     \
    do {                                                                                           \
        tickscope_latest_irq = TICKSCOPE_NO_IRQ;                                                   \
        if (TICKSCOPE_IS_BINARY(queue))                                                            \
            TICKSCOPE_OBJECT_GIVE(TICKSCOPE_NUMBER_OF(queue));                                     \
    } while (0)

/* Waits */

#define traceBLOCKING_ON_QUEUE_RECEIVE(queue)                                                      \
    do {                                                                                           \
        TICKSCOPE_TASK_WAIT(TICKSCOPE_IS_MUTEX(queue)  ? TICKSCOPE_WAIT_MUTEX                      \
                            : (queue)->uxItemSize == 0 ? TICKSCOPE_WAIT_SEMAPHORE                  \
                                                       : TICKSCOPE_WAIT_QUEUE,                     \
                            TICKSCOPE_NUMBER_OF(queue));                                           \
        if (TICKSCOPE_IS_MUTEX(queue))                                                             \
            TICKSCOPE_TASK_HOLDER(TICKSCOPE_HOLDER_OF(queue));                                     \
    } while (0)
#define traceBLOCKING_ON_QUEUE_PEEK(queue) traceBLOCKING_ON_QUEUE_RECEIVE(queue)
#define traceBLOCKING_ON_QUEUE_SEND(queue)                                                         \
    TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_QUEUE, TICKSCOPE_NUMBER_OF(queue))

#define traceTASK_DELAY() TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_DELAY, 0)
#define traceTASK_DELAY_UNTIL(tick)                                                                \
    TICKSCOPE_TASK_WAIT(                                                                           \
        TICKSCOPE_IS_IN_PLACE_ON_LIST ? TICKSCOPE_WAIT_QUEUE : TICKSCOPE_WAIT_DELAY, 0)

/* These have an argument from 10.4 on. */
#define traceTASK_NOTIFY_TAKE_BLOCK(...) TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_NOTIFICATION, 0)
#define traceTASK_NOTIFY_WAIT_BLOCK(...) TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_NOTIFICATION, 0)

#define TICKSCOPE_GROUP_NUMBER(group) (((EventGroup_t *)(group))->uxEventGroupNumber)
#define traceEVENT_GROUP_CREATE(group) (TICKSCOPE_GROUP_NUMBER(group) = tickscope_new_number())
#define traceEVENT_GROUP_DELETE(group) TICKSCOPE_OBJECT_DELETE(TICKSCOPE_GROUP_NUMBER(group))
#define traceEVENT_GROUP_WAIT_BITS_BLOCK(group, bits)                                              \
    TICKSCOPE_TASK_WAIT(TICKSCOPE_WAIT_EVENT_GROUP, TICKSCOPE_GROUP_NUMBER(group))
#define traceEVENT_GROUP_SYNC_BLOCK(group, set, bits) traceEVENT_GROUP_WAIT_BITS_BLOCK(group, bits)

#endif

#endif
