/* The recorder on a Cortex-M, for GCC and Clang. It needs privileged mode. MIT licence. */
#ifndef TICKSCOPE_PORT_H
#define TICKSCOPE_PORT_H

#include "tickscope-recorder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts on the cycle counter, or on SysTick where there is none; `hz` is the core's rate. Either
 * way, call tickscope_now() in SysTick's handler, so that no wrap goes unseen. Returns 0 if the
 * core has no SysTick, or the buffer is too small.
 *
 * A SysTick that is not running is started, with its interrupt. One that is running is left as it
 * is. If it is the clock and its period changes, the recorder freezes. */
TICKSCOPE_API(int tickscope_cortex_m_start(uint32_t *buffer, size_t size, uint32_t hz,
                                           TickscopeWhenFull when_full),
              (void)buffer;
              (void)size; (void)hz; (void)when_full; return 1)

/* The same for an RTOS whose tick is SysTick, at `tick_hz`, before or after its scheduler starts.
 * It leaves the interrupt to the RTOS. */
TICKSCOPE_API(int tickscope_cortex_m_start_rtos(uint32_t *buffer, size_t size, uint32_t hz,
                                                uint32_t tick_hz, TickscopeWhenFull when_full),
              (void)buffer;
              (void)size; (void)hz; (void)tick_hz; (void)when_full; return 1)

/* Starts on a timer that runs freely, whose count one 32-bit read of `counter` gives. Call
 * tickscope_now() more often than it wraps. */
TICKSCOPE_API(int tickscope_cortex_m_start_timer(uint32_t *buffer, size_t size,
                                                 const volatile uint32_t *counter,
                                                 const TickscopeClock *clock,
                                                 TickscopeWhenFull when_full),
              (void)buffer;
              (void)size; (void)counter; (void)clock; (void)when_full; return 1)

/* The rest is for the recorder. */

#define TICKSCOPE_PORT_INLINE static inline __attribute__((always_inline))

uint32_t tickscope_port_clock_after_change(uint32_t flags);

/* The flags tell of SysTick's wrap, also while interrupts are masked, or that a debugger has
 * stopped the cycle counter. */
TICKSCOPE_PORT_INLINE uint32_t tickscope_port_clock(void)
{
    uint32_t usual_flags = tickscope_state.usual_flags;
    const volatile uint32_t *count_at = tickscope_state.count, *flags_at = tickscope_state.flags;
    uint32_t count, flags;

    __asm__ volatile("" : : "r"(usual_flags)); /* so that it shares a load with its neighbour */
    count = *count_at;
    flags = *flags_at;
    if (flags != usual_flags)
        count = tickscope_port_clock_after_change(flags);
    return count;
}

TICKSCOPE_PORT_INLINE uint32_t tickscope_port_lock(void)
{
    uint32_t state;

    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(state) : : "memory");
    return state;
}

TICKSCOPE_PORT_INLINE void tickscope_port_unlock(uint32_t state)
{
    __asm__ volatile("msr primask, %0" : : "r"(state) : "memory");
}

/* The interrupt that is being handled, as CMSIS numbers them: SysTick is -1. */
#define TICKSCOPE_PORT_IRQ() ((int)tickscope_port_exception() - 16)
#define TICKSCOPE_PORT_IS_IN_IRQ() (tickscope_port_exception() != 0)

TICKSCOPE_PORT_INLINE uint32_t tickscope_port_exception(void)
{
    uint32_t number;

    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
}

#ifdef __cplusplus
}
#endif

#endif
