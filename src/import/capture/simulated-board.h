/* A board for those who have none: a motor's control loop under an RTOS, as the recorder's lines.
 * Every few seconds a burst of interrupts, or a more urgent task, makes the loop late. */
#pragma once

#include <glib.h>

#define TKS_SIMULATED_SOURCE "simulated:"

/* The pairs to watch it with. */
#define TKS_SIMULATED_SETUP                                                                        \
    "[pair control loop]\nspan = motor:loop\ndeadline = 600us\n"                                   \
    "[pair sample to PWM]\nstart = motor:sample ready\nend = motor:PWM updated\n"

typedef struct TksSimulatedBoard TksSimulatedBoard;

TksSimulatedBoard *tks_simulated_board_new(void);
void tks_simulated_board_free(TksSimulatedBoard *board);

/* Some of what it has sent by now, in real time; perhaps nothing. */
gsize tks_simulated_board_read(TksSimulatedBoard *board, guint8 *bytes, gsize room);
