/* A firmware that records the span 0:1 on one of the port's clocks, and sends it in frames. */
#include "clocks.h"

#include "board.h"
#include "scenarios.h"
#include "tickscope-frames.h"
#include "tickscope-port.h"

#define SYST_CSR TICKSCOPE_REGISTER(0xe000e010U)
#define SYST_RVR TICKSCOPE_REGISTER(0xe000e014U)
#define SYST_CVR TICKSCOPE_REGISTER(0xe000e018U)
#define SECONDS TICKSCOPE_REGISTER(0x40028010U) /* the board counts them */
#define DEMCR_ADDRESS 0xe000edfcU
#define CYCCNT_ADDRESS 0xe0001004U

enum {
    MILLISECOND = BOARD_HZ / 1000,
    ON_CORE_CLOCK = 7,
    ON_REFERENCE_CLOCK = 3,
};

static TICKSCOPE_BUFFER(trace, 100);

static uint32_t trial;
static volatile uint32_t demcr;

volatile uint32_t *clocks_register(uint32_t address)
{
    static volatile uint32_t nothing;

    nothing = 0;
    if (trial == CLOCKS_NO_SYSTICK)
        return &nothing;
    if (trial <= CLOCKS_DEBUGGER_LEAVES && (address == DEMCR_ADDRESS || address == CYCCNT_ADDRESS))
        return address == DEMCR_ADDRESS ? &demcr : BOARD_COUNTER;
    return (volatile uint32_t *)(uintptr_t)address;
}

void systick_handler(void)
{
    tickscope_now();
}

void timer_0_handler(void)
{
}

void timer_1_handler(void)
{
}

static void run_systick(uint32_t period, uint32_t how)
{
    SYST_CSR = SYST_CVR = 0;
    SYST_RVR = period - 1;
    SYST_CSR = how;
}

static void wait_for_span(void)
{
    for (uint32_t start = *BOARD_COUNTER;
         *BOARD_COUNTER - start < CLOCKS_SPAN_US * (MILLISECOND / 1000);)
        continue;
}

static void start(void)
{
    static const TickscopeClock timer = {BOARD_HZ, UINT32_MAX, 0};

    if (trial == CLOCKS_REFERENCE)
        run_systick(0x1000000, ON_REFERENCE_CLOCK);
    else if (trial > CLOCKS_REFERENCE)
        run_systick(MILLISECOND, ON_CORE_CLOCK);
    if (trial == CLOCKS_MASKED_ON_TIMER ||
        !tickscope_cortex_m_start(trace, sizeof trace, BOARD_HZ, TICKSCOPE_STOP_WHEN_FULL))
        tickscope_cortex_m_start_timer(trace, sizeof trace, BOARD_COUNTER, &timer,
                                       TICKSCOPE_STOP_WHEN_FULL);
}

static void disturb(void)
{
    if (trial == CLOCKS_DEBUGGER_LEAVES)
        demcr = 0;
    if (trial == CLOCKS_NEW_PERIOD)
        run_systick(MILLISECOND / 2, ON_CORE_CLOCK);
    if (trial == CLOCKS_TICKLESS) {
        run_systick(20 * MILLISECOND, ON_CORE_CLOCK);
        while (SYST_CVR < MILLISECOND)
            continue;
        SYST_RVR = MILLISECOND - 1;
    }
    if (trial == CLOCKS_MASKED_ON_SYSTICK || trial == CLOCKS_MASKED_ON_TIMER)
        tickscope_port_lock();
}

void firmware_main(void)
{
    trial = *(volatile uint32_t *)SCENARIO_ADDRESS;
    start();
    TICKSCOPE_BEGIN(0, 1);
    disturb();
    while (trial == CLOCKS_LONG_SILENCE && SECONDS < CLOCKS_SILENT_SECONDS)
        __asm__ volatile("wfi");
    wait_for_span();
    TICKSCOPE_END(0, 1);
    TICKSCOPE_CHECKPOINT_VALUE(0, 2, demcr);
    tickscope_flush_frames(board_write, NULL);
}
