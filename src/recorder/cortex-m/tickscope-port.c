/* The recorder on a Cortex-M. MIT licence. */
#include "tickscope-port.h"

#ifndef TICKSCOPE_DISABLE

#define REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define SYST_CSR REGISTER(0xe000e010U)
#define SYST_RVR REGISTER(0xe000e014U)
#define SYST_CVR REGISTER(0xe000e018U)
#define DEMCR REGISTER(0xe000edfcU)
#define DWT_CTRL REGISTER(0xe0001000U)
#define DWT_CYCCNT REGISTER(0xe0001004U)
#define DWT_LAR REGISTER(0xe0001fb0U)

#define SYST_ENABLE 1U
#define SYST_INTERRUPT 2U
#define SYST_CORE_CLOCK 4U
#define SYST_LARGEST 0xffffffU
#define DEMCR_TRACE 0x1000000U
#define DWT_COUNT_CYCLES 1U
#define DWT_KEY 0xc5acce55U

TickscopePortRegisters tickscope_port_registers;

static uint32_t systick_top;

uint32_t tickscope_port_clock_after_wrap(void)
{
    uint32_t count;

    if (SYST_RVR != systick_top)
        tickscope_freeze();
    tickscope_overflow();
    /* The flag rises as SysTick reaches 0, which is still the old period's last tick. */
    while ((count = SYST_CVR) == 0 && SYST_RVR != 0 && (SYST_CSR & SYST_ENABLE))
        continue;
    return count;
}

/* ARMv6-M and ARMv8-M Baseline have none, and elsewhere it is optional. */
static int start_cycle_counter(void)
{
#if defined(__ARM_ARCH_ISA_THUMB) && __ARM_ARCH_ISA_THUMB < 2
    return 0;
#else
    uint32_t first;

    DEMCR |= DEMCR_TRACE;
    DWT_LAR = DWT_KEY;
    DWT_CTRL |= DWT_COUNT_CYCLES;
    first = DWT_CYCCNT;
    for (int tries = 0; tries < 8; tries++)
        if (DWT_CYCCNT != first)
            return 1;
    return 0;
#endif
}

static void start_systick(void)
{
    if (!(SYST_CSR & SYST_ENABLE)) {
        SYST_RVR = SYST_LARGEST;
        SYST_CVR = 0;
        SYST_CSR = SYST_ENABLE | SYST_INTERRUPT | SYST_CORE_CLOCK;
        while (SYST_CVR == 0)
            continue;
    }
    systick_top = SYST_RVR;
}

int tickscope_cortex_m_start(uint32_t *buffer, size_t size, uint32_t hz,
                             TickscopeWhenFull when_full)
{
    static const uint32_t no_flags = 0;
    TickscopeClock clock = {hz, 0xffffffffU, 0};
    uint32_t state = tickscope_port_lock();
    int has_started;

    tickscope_port_registers.count = &DWT_CYCCNT;
    tickscope_port_registers.flags = &no_flags;
    if (!start_cycle_counter()) {
        start_systick();
        clock.top = systick_top;
        clock.counts_down = 1;
        tickscope_port_registers.count = &SYST_CVR;
        tickscope_port_registers.flags = &SYST_CSR;
    }
    has_started = tickscope_start(buffer, size, &clock, when_full);
    tickscope_port_unlock(state);
    return has_started;
}

#endif
