#include "scheduler.h"

#define REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define SYST_CSR REGISTER(0xe000e010U)
#define SYST_RVR REGISTER(0xe000e014U)
#define SYST_CVR REGISTER(0xe000e018U)
#define ICSR REGISTER(0xe000ed04U)
#define SHPR3 REGISTER(0xe000ed20U)

#define SYST_RUN_AND_INTERRUPT 7U
#define ICSR_PENDSV 0x10000000U
#define LOWEST_PRIORITIES 0xffff0000U /* for PendSV and SysTick */
#define THUMB_STATE 0x1000000U

/* Runs the statement after it with interrupts masked, and then the most urgent task. */
#define LOCKED                                                                                     \
    for (uint32_t state = tickscope_port_lock(), once = 1; once;                                   \
         once = 0, reschedule(), tickscope_port_unlock(state), __extension__({ __asm__("isb"); }))

#define xQueueGetMutexHolderFromISR(queue) ((queue)->holder)
#define uxTaskGetTaskNumber(task) ((task)->uxTaskNumber)

enum {
    MOST_TASKS = 8,
    SAVED_WORDS = 16, /* r4 to r11, and what the core itself saves */
};

static Task *tasks[MOST_TASKS], *pxCurrentTCB;
static uint32_t n_tasks, n_made, now;
static int is_started, is_suspended, has_tick_hooks;

static Task *most_urgent(int state, const void *awaited)
{
    Task *best = NULL;

    for (uint32_t i = 0; i < n_tasks; i++)
        if ((int)tasks[i]->state == state && tasks[i]->awaited == awaited &&
            (!best || tasks[i]->uxPriority > best->uxPriority))
            best = tasks[i];
    return best;
}

static void reschedule(void)
{
    if (is_started && !is_suspended && most_urgent(TASK_READY, NULL) != pxCurrentTCB)
        ICSR = ICSR_PENDSV;
}

__attribute__((used)) static uint32_t *switch_stacks(uint32_t *stack_pointer)
{
    if (pxCurrentTCB)
        pxCurrentTCB->stack_pointer = stack_pointer;
    pxCurrentTCB = most_urgent(TASK_READY, NULL);
    traceTASK_SWITCHED_IN();
    return pxCurrentTCB->stack_pointer;
}

__attribute__((naked)) void pendsv_handler(void)
{
    __asm__("cpsid i\n mrs r0, psp\n stmdb r0!, {r4-r11}\n bl switch_stacks\n"
            "ldmia r0!, {r4-r11}\n msr psp, r0\n cpsie i\n mvn lr, #2\n bx lr");
}

#define MAKE_READY(task)                                                                           \
    do {                                                                                           \
        traceMOVED_TASK_TO_READY_STATE(task);                                                      \
        (task)->state = TASK_READY;                                                                \
    } while (0)

static void wake_waiter(const void *awaited)
{
    Task *task = most_urgent(TASK_WAITING, awaited);

    if (!task)
        return;
    task->awaited = NULL;
    if (is_suspended)
        task->state = TASK_WOKEN;
    else
        MAKE_READY(task);
}

static void wait_for(const void *awaited, uint32_t wake_tick)
{
    pxCurrentTCB->state = TASK_WAITING;
    pxCurrentTCB->awaited = awaited;
    pxCurrentTCB->wake_tick = wake_tick;
}

static void xTaskIncrementTick(void)
{
    traceTASK_INCREMENT_TICK(now);
    now++;
    for (uint32_t i = 0; i < n_tasks; i++)
        if (tasks[i]->state == TASK_WAITING && tasks[i]->wake_tick == now)
            MAKE_READY(tasks[i]);
}

void systick_handler(void)
{
    LOCKED
    {
        if (has_tick_hooks)
            traceISR_ENTER();
        xTaskIncrementTick();
        if (has_tick_hooks)
            traceISR_EXIT();
    }
}

void scheduler_start(int traces_tick)
{
    static uint32_t first_stack[SAVED_WORDS];

    __asm__ volatile("msr psp, %0" : : "r"(first_stack + SAVED_WORDS));
    LOCKED
    {
        has_tick_hooks = traces_tick;
        is_started = 1;
        SHPR3 = LOWEST_PRIORITIES;
        SYST_CSR = SYST_CVR = 0;
        SYST_RVR = configCPU_CLOCK_HZ / configTICK_RATE_HZ - 1;
        SYST_CSR = SYST_RUN_AND_INTERRUPT;
    }
}

void scheduler_suspend(void)
{
    LOCKED is_suspended = 1;
}

void xTaskResumeAll(void)
{
    LOCKED
    {
        is_suspended = 0;
        for (Task *task; (task = most_urgent(TASK_WOKEN, NULL));)
            MAKE_READY(task);
    }
}

static void end_task(void)
{
    LOCKED
    {
        traceTASK_DELETE(pxCurrentTCB);
        pxCurrentTCB->state = TASK_GONE;
    }
}

void task_create(Task *task, const char *name, uint32_t priority, void (*run)(void))
{
    uint32_t *top = task->stack + TASK_STACK_WORDS;

    top[-1] = THUMB_STATE;
    top[-2] = (uint32_t)(uintptr_t)run & ~1U;
    top[-3] = (uint32_t)(uintptr_t)end_task;
    task->stack_pointer = top - SAVED_WORDS;
    task->pcTaskName = name;
    task->uxPriority = task->uxBasePriority = priority;
    LOCKED
    {
        if (task->uxTCBNumber == 0)
            tasks[n_tasks++] = task;
        task->uxTCBNumber = ++n_made;
        traceTASK_CREATE(task);
        MAKE_READY(task);
    }
}

void task_sleep_until(uint32_t tick)
{
    LOCKED
    {
        if (tick > now) {
            traceTASK_DELAY_UNTIL(tick);
            wait_for(NULL, tick);
        }
    }
}

void task_await_notification(void)
{
    LOCKED
    {
        if (pxCurrentTCB->n_notifications == 0) {
            traceTASK_NOTIFY_TAKE_BLOCK(0);
            wait_for(pxCurrentTCB, 0);
        }
    }
    pxCurrentTCB->n_notifications = 0;
}

void task_notify_from_irq(Task *task)
{
    LOCKED
    {
        task->n_notifications++;
        traceTASK_NOTIFY_GIVE_FROM_ISR(0);
        wake_waiter(task);
    }
}

void queue_create(Queue_t *queue, TickscopeWait kind, const char *name)
{
    queue->pcHead = kind == TICKSCOPE_WAIT_MUTEX ? NULL : queue;
    queue->uxItemSize = kind == TICKSCOPE_WAIT_QUEUE;
    queue->uxLength = 1;
    queue->count = kind != TICKSCOPE_WAIT_QUEUE;
    traceQUEUE_CREATE(queue);
    if (name)
        traceQUEUE_REGISTRY_ADD(queue, name);
}

/* Both tell of a ready task, which is no wake-up. */
static void xTaskPriorityInherit(Task *holder)
{
    if (holder->uxPriority < pxCurrentTCB->uxPriority) {
        holder->uxPriority = pxCurrentTCB->uxPriority;
        traceMOVED_TASK_TO_READY_STATE(holder);
        traceTASK_PRIORITY_INHERIT(holder, holder->uxPriority);
    }
}

static void xTaskPriorityDisinherit(Task *holder)
{
    if (holder->uxPriority != holder->uxBasePriority) {
        traceTASK_PRIORITY_DISINHERIT(holder, holder->uxBasePriority);
        holder->uxPriority = holder->uxBasePriority;
        traceMOVED_TASK_TO_READY_STATE(holder);
    }
}

void queue_take(Queue_t *queue)
{
    for (int has_taken = 0; !has_taken;) {
        LOCKED
        {
            has_taken = queue->count > 0;
            if (has_taken) {
                traceQUEUE_RECEIVE(queue);
                queue->count--;
                queue->holder = pxCurrentTCB;
            } else {
                traceBLOCKING_ON_QUEUE_RECEIVE(queue);
                if (!queue->pcHead)
                    xTaskPriorityInherit(queue->holder);
                wait_for(queue, 0);
            }
        }
    }
}

void queue_give(Queue_t *queue)
{
    LOCKED
    {
        traceQUEUE_SEND(queue);
        queue->count++;
        if (!queue->pcHead)
            xTaskPriorityDisinherit(pxCurrentTCB);
        wake_waiter(queue);
    }
}

void queue_give_from_irq(Queue_t *queue)
{
    LOCKED
    {
        traceQUEUE_SEND_FROM_ISR(queue);
        queue->count++;
        wake_waiter(queue);
    }
}
