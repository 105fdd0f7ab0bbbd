/* A firmware that puts the recorder through one of several trials, and drains it to the UART. */
#include "scenarios.h"

#include "board.h"
#include "tickscope-port.h"

#define SYSTICK_PERIOD 0x1000000U
#define TWICE(statement) statement, statement

static TICKSCOPE_BUFFER(trace, SCENARIO_ROOM);

static volatile uint32_t n_interrupts;

void systick_handler(void)
{
    tickscope_now();
}

void timer_0_handler(void)
{
    board_timer_acknowledge(BOARD_TIMER_0);
    TICKSCOPE_CHECKPOINT_VALUE(0, 2, n_interrupts++);
}

void timer_1_handler(void)
{
    board_timer_acknowledge(BOARD_TIMER_1);
}

/* Runs of eight checkpoints with nothing between them, for more than a lap of the buffer. */
static void measure_cost(void)
{
    for (int round = 0; round < SCENARIO_ROOM / 4; round++) {
        TICKSCOPE_CHECKPOINT(0, 0);
        TWICE(TWICE(TWICE(TICKSCOPE_CHECKPOINT(200, 60000))));
    }
}

/* A second timer tells the true time. */
static uint32_t true_time(void)
{
    return ~board_timer_read(BOARD_TIMER_1);
}

static void mark_true_time(void)
{
    uint32_t state = tickscope_port_lock();

    TICKSCOPE_CHECKPOINT_VALUE(0, 1, true_time());
    tickscope_port_unlock(state);
}

static void wait_ticks(uint32_t ticks)
{
    for (uint32_t start = true_time(); true_time() - start < ticks;)
        for (volatile int i = 0; i < 200; i++)
            continue;
}

/* Each ends with a wrap while interrupts are masked, when the handler cannot have told of it. */
static void keep_silences(void)
{
    board_timer_start(BOARD_TIMER_1, 0);
    mark_true_time();
    for (uint32_t i = 0; i < SCENARIO_N_SILENCES; i++) {
        uint32_t state;

        wait_ticks(i * (SYSTICK_PERIOD / 2));
        mark_true_time();
        state = tickscope_port_lock();
        wait_ticks(SYSTICK_PERIOD + 1000);
        mark_true_time();
        tickscope_port_unlock(state);
    }
}

/* The interrupt lands anywhere in the recorder's calls. The last record gives its count. */
static void record_under_interrupts(int drains)
{
    board_timer_start(BOARD_TIMER_0, drains ? 150013 : 15013);
    for (uint32_t round = 0; round < SCENARIO_ROUNDS; round++) {
        TICKSCOPE_CHECKPOINT_VALUE(0, 1, round);
        if (drains)
            tickscope_drain_text(board_write, NULL, round % 8);
    }
    board_timer_stop(BOARD_TIMER_0);
    (drains ? tickscope_drain_text : tickscope_drain)(board_write, NULL, SIZE_MAX);
    TICKSCOPE_CHECKPOINT_VALUE(0, 3, n_interrupts);
}

void firmware_main(void)
{
    uint32_t scenario = *(volatile uint32_t *)SCENARIO_ADDRESS;
    int as_text = scenario == SCENARIO_DRAIN_AS_TEXT;
    int overwrites = scenario == SCENARIO_COST || scenario == SCENARIO_OVERWRITE;

    TICKSCOPE_CHECKPOINT(0, 9); /* too early, and harmless */
    tickscope_cortex_m_start(trace, sizeof trace, BOARD_HZ,
                             overwrites ? TICKSCOPE_OVERWRITE : TICKSCOPE_STOP_WHEN_FULL);
    if (scenario == SCENARIO_COST)
        measure_cost();
    else if (scenario == SCENARIO_SILENCES)
        keep_silences();
    else
        record_under_interrupts(as_text);
    (as_text ? tickscope_drain_text : tickscope_drain)(board_write, NULL, SIZE_MAX);
}
