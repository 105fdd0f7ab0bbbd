/* A small preemptive scheduler for a Cortex-M3, which calls tickscope-freertos.h's macros where
 * FreeRTOS does. So it has the members and the function names that those rely on. */
#pragma once

#include "board.h"

#define configCPU_CLOCK_HZ BOARD_HZ
#define configTICK_RATE_HZ 1000
#define configUSE_MUTEXES 1

#include "tickscope-freertos.h"

#define TASK_STACK_WORDS 256

typedef struct {
    uint32_t uxTCBNumber, uxTaskNumber, uxPriority, uxBasePriority;
    const char *pcTaskName;
    enum {
        TASK_GONE,
        TASK_READY,
        TASK_WAITING,
        TASK_WOKEN /* while the scheduler was suspended */
    } state;
    const void *awaited;
    uint32_t wake_tick; /* 0 for never */
    uint32_t n_notifications;
    uint32_t *stack_pointer;
    _Alignas(8) uint32_t stack[TASK_STACK_WORDS];
} Task;

/* A queue only counts its items. */
typedef struct {
    const void *pcHead; /* NULL in a mutex */
    uint32_t uxItemSize, uxLength, uxQueueNumber;
    uint32_t count;
    Task *holder;
} Queue_t;

/* The task is deleted when `run` returns, and its memory can be used again. */
void task_create(Task *task, const char *name, uint32_t priority, void (*run)(void));
void task_sleep_until(uint32_t tick);
void task_await_notification(void);
void task_notify_from_irq(Task *task);

void queue_create(Queue_t *queue, TickscopeWait kind, const char *name);
void queue_take(Queue_t *queue);
void queue_give(Queue_t *queue);
void queue_give_from_irq(Queue_t *queue);

/* Without `traces_tick` it is like FreeRTOS 10, whose tick has no hooks. */
void scheduler_start(int traces_tick);
void scheduler_suspend(void);
void xTaskResumeAll(void);
