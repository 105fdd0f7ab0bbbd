/* What the test firmware can be asked to do. QEMU puts the choice at SCENARIO_ADDRESS. */
#pragma once

#define SCENARIO_ADDRESS 0x20100000

enum {
    SCENARIO_COST,
    SCENARIO_SILENCES,
    SCENARIO_STOP_WHEN_FULL,
    SCENARIO_OVERWRITE,
    SCENARIO_DRAIN_AS_TEXT,
};

enum {
    SCENARIO_ROOM = 200, /* records */
    SCENARIO_ROUNDS = 500,
    SCENARIO_N_SILENCES = 8,
};
