/* A firmware with tasks. Every 5 ms, `control` needs a bus that `logger` is about to give up. In
 * some cycles `telemetry` preempts `logger` first. The recording leaves by the UART, in frames. */
#include "tasks.h"

#include "scenarios.h"
#include "scheduler.h"

enum {
    MICROSECOND = BOARD_HZ / 1000000,
    CYCLE_TICKS = 5,
};

static TICKSCOPE_BUFFER(trace, 300);

static Task control, telemetry, logger, visitor, idle;
static Queue_t spi_bus, can_frames;
static uint32_t choices;
static volatile int is_done;

static void work(uint32_t microseconds)
{
    static uint32_t seed = 1;

    seed = seed * 1664525 + 1013904223;
    for (volatile uint32_t i = 0; i < microseconds * 9 / 2 + (seed >> 27); i++)
        continue;
}

/* portYIELD_FROM_ISR() of FreeRTOS 11 gives an exit whether or not there was an entry. */
void timer_0_handler(void)
{
    if (!(choices & TASKS_LACK_IRQ_HOOKS))
        traceISR_ENTER();
    board_timer_stop(BOARD_TIMER_0);
    task_notify_from_irq(&control);
    traceISR_EXIT_TO_SCHEDULER();
    traceISR_EXIT();
}

void timer_1_handler(void)
{
    if (!(choices & TASKS_LACK_IRQ_HOOKS))
        traceISR_ENTER();
    board_timer_stop(BOARD_TIMER_1);
    queue_give_from_irq(&can_frames);
    traceISR_EXIT_TO_SCHEDULER();
}

static void run_visitor(void)
{
    work(50);
}

static void run_control(void)
{
    for (uint32_t cycle = 0; cycle < TASKS_CYCLES; cycle++) {
        task_await_notification();
        TICKSCOPE_BEGIN(1, 1);
        work(100);
        queue_take(&spi_bus);
        work(60);
        queue_give(&spi_bus);
        TICKSCOPE_END(1, 1);
        if (choices & TASKS_COME_AND_GO)
            task_create(&visitor, cycle % 2 ? "shell" : "ota", 3, run_visitor);
    }
    is_done = 1;
    task_sleep_until(UINT32_MAX);
}

static void run_telemetry(void)
{
    for (;;) {
        queue_take(&can_frames);
        work(2000);
    }
}

static void run_logger(void)
{
    for (uint32_t cycle = 1;; cycle++) {
        int is_planted = cycle % TASKS_PLANTED_EVERY == 0;

        task_sleep_until(cycle * CYCLE_TICKS);
        queue_take(&spi_bus);
        board_timer_start(BOARD_TIMER_0, 100 * MICROSECOND);
        if (is_planted)
            board_timer_start(BOARD_TIMER_1, 300 * MICROSECOND);
        if (choices & TASKS_PUT_OFF_WAKING)
            scheduler_suspend();
        work(120);
        xTaskResumeAll();
        work(is_planted && (choices & TASKS_USE_MUTEX) ? 1500 : 200);
        queue_give(&spi_bus);
    }
}

static void run_idle(void)
{
    while (!is_done)
        tickscope_drain_frames(board_write, NULL, 8);
    tickscope_flush_frames(board_write, NULL);
    board_write("done\r\n", 6, NULL);
    board_reset();
}

void firmware_main(void)
{
    choices = *(volatile uint32_t *)SCENARIO_ADDRESS;
    queue_create(&spi_bus,
                 choices & TASKS_USE_MUTEX ? TICKSCOPE_WAIT_MUTEX : TICKSCOPE_WAIT_SEMAPHORE,
                 "spi_bus");
    queue_create(&can_frames, TICKSCOPE_WAIT_QUEUE, NULL);
    task_create(&control, "control", 5, run_control);
    task_create(&logger, "logger", 2, run_logger);
    tickscope_freertos_start(trace, sizeof trace, TICKSCOPE_STOP_WHEN_FULL);
    task_create(&telemetry, "telemetry", 4, run_telemetry);
    task_create(&idle, "IDLE", 0, run_idle);
    TICKSCOPE_NAME(1, 1, "step");
    TICKSCOPE_NAME_IRQ(BOARD_TIMER_IRQ(BOARD_TIMER_0), "ADC");
    TICKSCOPE_NAME_IRQ(BOARD_TIMER_IRQ(BOARD_TIMER_1), "CAN");
    scheduler_start(!(choices & TASKS_LACK_IRQ_HOOKS));
}
