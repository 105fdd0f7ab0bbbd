/* A motor's speed loop at 2 kHz, with a simulated motor. Now and then a CAN frame arrives, whose
 * interrupt handler does too much and delays the loop. The recording leaves by the UART. */
#include "board.h"
#include "tickscope-port.h"

enum {
    MOTOR_TOPIC = 1,
};

enum {
    LOOP_CP,
    READ_CURRENTS_CP,
    CONTROL_CP,
    SAMPLE_READY_CP,
    PWM_UPDATED_CP,
    SPEED_CP,
};

enum {
    ADC_IRQ = BOARD_TIMER_IRQ(BOARD_TIMER_0),
    CAN_IRQ = BOARD_TIMER_IRQ(BOARD_TIMER_1),
    LOOPS = 1000,
    LOOP_TICKS = BOARD_HZ / 2000,
    MILLISECOND = BOARD_HZ / 1000,
};

static TICKSCOPE_BUFFER(trace, 12000);

static volatile int has_sample;
static volatile uint32_t n_samples;
static volatile int32_t wanted_rpm = 1500;

static uint32_t random_below(uint32_t limit)
{
    static uint32_t seed = 1;

    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % limit;
}

/* Stands in for filters and transforms. */
static void work(uint32_t rounds)
{
    for (volatile uint32_t i = 0; i < rounds; i++)
        continue;
}

void systick_handler(void)
{
    tickscope_now();
}

void timer_0_handler(void)
{
    TICKSCOPE_IRQ_ENTER(ADC_IRQ);
    board_timer_acknowledge(BOARD_TIMER_0);
    TICKSCOPE_CHECKPOINT_VALUE(MOTOR_TOPIC, SAMPLE_READY_CP, ++n_samples);
    has_sample = 1;
    TICKSCOPE_IRQ_EXIT(ADC_IRQ);
}

void timer_1_handler(void)
{
    TICKSCOPE_IRQ_ENTER(CAN_IRQ);
    board_timer_start(BOARD_TIMER_1, 4 * MILLISECOND + random_below(12 * MILLISECOND));
    work(250 + random_below(400));
    wanted_rpm = n_samples < LOOPS / 2 ? 1500 : 2400;
    TICKSCOPE_IRQ_EXIT(CAN_IRQ);
}

static void run_loop(uint32_t sample)
{
    static int32_t rpm, integral;
    int32_t error, drive;

    TICKSCOPE_BEGIN(MOTOR_TOPIC, LOOP_CP);

    TICKSCOPE_BEGIN(MOTOR_TOPIC, READ_CURRENTS_CP);
    work(120 + random_below(16));
    error = wanted_rpm - rpm + (int32_t)random_below(41) - 20;
    TICKSCOPE_END(MOTOR_TOPIC, READ_CURRENTS_CP);

    TICKSCOPE_BEGIN(MOTOR_TOPIC, CONTROL_CP);
    work(320 + random_below(30) + random_below(30));
    integral += error;
    drive = error + integral / 24;
    TICKSCOPE_END(MOTOR_TOPIC, CONTROL_CP);

    rpm += (drive - rpm) / 64;
    TICKSCOPE_CHECKPOINT_VALUE(MOTOR_TOPIC, PWM_UPDATED_CP, sample);
    TICKSCOPE_END(MOTOR_TOPIC, LOOP_CP);
    TICKSCOPE_COUNTER(MOTOR_TOPIC, SPEED_CP, rpm);
}

void firmware_main(void)
{
    tickscope_cortex_m_start(trace, sizeof trace, BOARD_HZ, TICKSCOPE_STOP_WHEN_FULL);
    TICKSCOPE_NAME_TOPIC(MOTOR_TOPIC, "motor");
    TICKSCOPE_NAME(MOTOR_TOPIC, LOOP_CP, "loop");
    TICKSCOPE_NAME(MOTOR_TOPIC, READ_CURRENTS_CP, "read currents");
    TICKSCOPE_NAME(MOTOR_TOPIC, CONTROL_CP, "control");
    TICKSCOPE_NAME(MOTOR_TOPIC, SAMPLE_READY_CP, "sample ready");
    TICKSCOPE_NAME(MOTOR_TOPIC, PWM_UPDATED_CP, "PWM updated");
    TICKSCOPE_NAME(MOTOR_TOPIC, SPEED_CP, "speed (rpm)");
    TICKSCOPE_NAME_IRQ(ADC_IRQ, "ADC");
    TICKSCOPE_NAME_IRQ(CAN_IRQ, "CAN receive");

    board_timer_start(BOARD_TIMER_0, LOOP_TICKS);
    board_timer_start(BOARD_TIMER_1, 7 * MILLISECOND);
    for (int loop = 0; loop < LOOPS; loop++) {
        while (!has_sample)
            continue;
        has_sample = 0;
        run_loop(n_samples);
    }
    board_timer_stop(BOARD_TIMER_0);
    board_timer_stop(BOARD_TIMER_1);
    tickscope_drain(board_write, NULL, SIZE_MAX);
}
