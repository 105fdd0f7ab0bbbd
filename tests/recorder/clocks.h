/* The trials of the Cortex-M port's clocks. This comes first in every file of their firmware, since
 * QEMU's core has SysTick and no cycle counter, and some trials need the reverse. */
#pragma once

#include <stdint.h>

enum {
    CLOCKS_LONG_SILENCE, /* on the cycle counter */
    CLOCKS_DEBUGGER_LEAVES,
    CLOCKS_NO_SYSTICK,
    CLOCKS_REFERENCE,
    CLOCKS_MASKED_ON_SYSTICK,
    CLOCKS_MASKED_ON_TIMER,
    CLOCKS_NEW_PERIOD,
    CLOCKS_TICKLESS,
};

enum {
    CLOCKS_SPAN_US = 5000,
    CLOCKS_SILENT_SECONDS = 400, /* over two periods of the cycle counter */
};

volatile uint32_t *clocks_register(uint32_t address);

#define TICKSCOPE_REGISTER(address) (*clocks_register(address))
