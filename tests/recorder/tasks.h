/* What the firmware with tasks can be asked to do: a sum of these, at SCENARIO_ADDRESS. */
#pragma once

enum {
    TASKS_USE_MUTEX = 1,      /* rather than a semaphore; the holder then runs long */
    TASKS_LACK_IRQ_HOOKS = 2, /* as with FreeRTOS 10 and handlers that were left as they were */
    TASKS_COME_AND_GO = 4,    /* "ota" and "shell" take turns in one piece of memory */
    TASKS_PUT_OFF_WAKING = 8, /* the scheduler is suspended when the ADC interrupts */
};

enum {
    TASKS_CYCLES = 120,
    TASKS_PLANTED_EVERY = 20,
};
