/* The recorder on a Cortex-M. MIT licence. */
#include "tickscope-port.h"

#ifndef TICKSCOPE_DISABLE

#ifndef TICKSCOPE_REGISTER /* a test stands in for the hardware here */
#define TICKSCOPE_REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))
#endif
#define SYST_CSR TICKSCOPE_REGISTER(0xe000e010U)
#define SYST_RVR TICKSCOPE_REGISTER(0xe000e014U)
#define SYST_CVR TICKSCOPE_REGISTER(0xe000e018U)
#define SYST_CALIB TICKSCOPE_REGISTER(0xe000e01cU)
#define DEMCR TICKSCOPE_REGISTER(0xe000edfcU)
#define DWT_CTRL TICKSCOPE_REGISTER(0xe0001000U)
#define DWT_CYCCNT TICKSCOPE_REGISTER(0xe0001004U)
#define DWT_LAR TICKSCOPE_REGISTER(0xe0001fb0U)

#define SYST_ENABLE 1U
#define SYST_INTERRUPT 2U
#define SYST_CORE_CLOCK 4U
#define SYST_WRAPPED 0x10000U /* COUNTFLAG, which a read clears */
#define SYST_INEXACT 0x40000000U
#define SYST_LARGEST 0xffffffU
#define DEMCR_TRACE 0x1000000U
#define DWT_COUNT_CYCLES 1U
#define DWT_KEY 0xc5acce55U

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

/* The flag rises as SysTick reaches 0, which is still the old period's last tick. */
static void pass_zero(void)
{
    while (SYST_CVR == 0 && SYST_RVR != 0 && (SYST_CSR & SYST_ENABLE))
        continue;
}

static void follow_systick(uint32_t flags)
{
    TickscopeBuffer *buffer = tickscope_state.buffer;
    int is_changed =
        SYST_RVR != buffer->clock.low || ((flags ^ tickscope_state.usual_flags) & SYST_CORE_CLOCK);

    tickscope_state.usual_flags = flags & ~SYST_WRAPPED;
    if (flags & SYST_WRAPPED) {
        buffer->saw_wrap = 0; /* that was a write to the counter, which raises no flag */
        tickscope_overflow();
        pass_zero();
    }
    if (is_changed && !buffer->is_frozen) {
        TICKSCOPE_LOG(CLOCK_FAULT, 0, TICKSCOPE_CLOCK_CHANGED, 0);
        tickscope_freeze();
    }
}

/* Some debuggers clear DEMCR when they disconnect. */
static void follow_cycle_counter(uint32_t flags)
{
    tickscope_state.usual_flags = flags | DEMCR_TRACE;
    if (!(flags & DEMCR_TRACE)) {
        start_cycle_counter();
        TICKSCOPE_LOG(CLOCK_FAULT, 0, TICKSCOPE_CLOCK_STOPPED, 0);
    }
}

uint32_t tickscope_port_clock_after_change(uint32_t flags)
{
    static int is_following; /* since a fault's own record reads the clock again */

    if (!is_following) {
        is_following = 1;
        (tickscope_state.flags == &SYST_CSR ? follow_systick : follow_cycle_counter)(flags);
        is_following = 0;
    }
    return *tickscope_state.count;
}

int tickscope_cortex_m_start_timer(uint32_t *buffer, size_t size, const volatile uint32_t *counter,
                                   const TickscopeClock *clock, TickscopeWhenFull when_full)
{
    uint32_t state = tickscope_port_lock();
    int has_started;

    tickscope_state.count = counter;
    tickscope_state.flags = counter == &SYST_CVR     ? &SYST_CSR
                            : counter == &DWT_CYCCNT ? &DEMCR
                                                     : &tickscope_state.usual_flags;
    tickscope_state.usual_flags = *tickscope_state.flags;
    if (counter == &SYST_CVR)
        tickscope_state.usual_flags &= ~SYST_WRAPPED;
    has_started = tickscope_start(buffer, size, clock, when_full);
    tickscope_port_unlock(state);
    return has_started;
}

/* Returns 0 if there is none: its registers then stay 0. */
static int start_systick(uint32_t top, uint32_t interrupt)
{
    if (!(SYST_CSR & SYST_ENABLE)) {
        SYST_RVR = top;
        SYST_CVR = 0;
        SYST_CSR = SYST_ENABLE | SYST_CORE_CLOCK | interrupt;
        pass_zero();
    }
    return SYST_RVR != 0;
}

/* 0 if the chip does not tell it exactly. */
static uint32_t reference_hz(void)
{
    uint32_t calibration = SYST_CALIB, top_for_10_ms = calibration & SYST_LARGEST;

    return top_for_10_ms && !(calibration & SYST_INEXACT) ? (top_for_10_ms + 1) * 100 : 0;
}

/* `tick_hz` is 0 without an RTOS. */
int tickscope_cortex_m_start_rtos(uint32_t *buffer, size_t size, uint32_t hz, uint32_t tick_hz,
                                  TickscopeWhenFull when_full)
{
    TickscopeClock clock = {hz, 0xffffffffU, 0};
    const volatile uint32_t *counter = &DWT_CYCCNT;
    uint32_t state = tickscope_port_lock();
    uint32_t flags = 0;
    int has_started = tick_hz || start_systick(SYST_LARGEST, SYST_INTERRUPT);

    if (!start_cycle_counter()) {
        /* The RTOS will set the same period, so the recording goes on through its start. */
        has_started = start_systick(tick_hz ? hz / tick_hz - 1 : SYST_LARGEST, 0);
        counter = &SYST_CVR;
        clock.top = SYST_RVR;
        clock.counts_down = 1;
        if (!(SYST_CSR & SYST_CORE_CLOCK)) {
            clock.hz = tick_hz ? (clock.top + 1) * tick_hz : reference_hz();
            flags = tick_hz ? 0 : TICKSCOPE_TAG(0, TICKSCOPE_REFERENCE_CLOCK, 0);
        }
    }
    has_started =
        has_started && tickscope_cortex_m_start_timer(buffer, size, counter, &clock, when_full);
    if (has_started)
        tickscope_state.buffer->clock.tag |= flags;
    tickscope_port_unlock(state);
    return has_started;
}

int tickscope_cortex_m_start(uint32_t *buffer, size_t size, uint32_t hz,
                             TickscopeWhenFull when_full)
{
    return tickscope_cortex_m_start_rtos(buffer, size, hz, 0, when_full);
}

#endif
