/* The recorder on a Cortex-M, for GCC and Clang. It needs privileged mode. MIT licence. */
#ifndef TICKSCOPE_PORT_H
#define TICKSCOPE_PORT_H

#include "tickscope-recorder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts on the cycle counter, or on SysTick where there is none; `hz` is that counter's rate.
 * Either way, call tickscope_now() in SysTick's handler, so that no wrap goes unseen.
 *
 * A SysTick that is needed but not running is started, with its interrupt. One that is running is
 * left as it is, so start after the RTOS has set it up. If its period changes, the recorder
 * freezes. */
TICKSCOPE_API(int tickscope_cortex_m_start(uint32_t *buffer, size_t size, uint32_t hz,
                                           TickscopeWhenFull when_full),
              (void)buffer;
              (void)size; (void)hz; (void)when_full; return 1)

/* The rest is for the recorder. */

#define TICKSCOPE_PORT_INLINE static inline __attribute__((always_inline))
#define TICKSCOPE_PORT_WRAPPED 0x10000U /* SysTick's COUNTFLAG, which a read clears */

typedef struct {
    const volatile uint32_t *count;
    const volatile uint32_t *flags;
} TickscopePortRegisters;

extern TickscopePortRegisters tickscope_port_registers;

uint32_t tickscope_port_clock_after_wrap(void);

/* The flag, unlike the interrupt, tells of a wrap also while interrupts are masked. */
TICKSCOPE_PORT_INLINE uint32_t tickscope_port_clock(void)
{
    TickscopePortRegisters registers = tickscope_port_registers;
    uint32_t count = *registers.count;

    if (*registers.flags & TICKSCOPE_PORT_WRAPPED)
        count = tickscope_port_clock_after_wrap();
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

#ifdef __cplusplus
}
#endif

#endif
