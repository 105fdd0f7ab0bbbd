/* A fixed-priority scheduler on two CPUs, with locks, queues, timers and a device. It writes what
 * happens as ftrace text, and remembers every tick as the truth to test against. */
#pragma once

#include "model/explain/path.h"

#define TICK_NS 10000
#define N_CPUS 2

typedef enum {
    OP_RUN,    /* for that many ticks */
    OP_UNTIL,  /* sleeps until that tick */
    OP_SLEEP,  /* for that many ticks */
    OP_DEVICE, /* waits that many ticks for the interrupt "disk" */
    OP_LOCK,   /* these four take a number below 4 */
    OP_UNLOCK,
    OP_SEND,
    OP_RECEIVE,
    OP_BEGIN, /* of the span "cycle" */
    OP_END,
} OpKind;

typedef struct Simulator Simulator;

Simulator *simulator_new(guint n_ticks);
void simulator_free(Simulator *simulator);

/* Returns its number. Priorities differ, from 1 to 99. */
int simulator_add_thread(Simulator *simulator, const char *name, int priority, int cpu);

/* Adds to a thread's program. At the end it waits for ever. */
void simulator_add_op(Simulator *simulator, int thread, OpKind kind, int argument);

/* `name` is static. */
void simulator_add_interrupt(Simulator *simulator, int cpu, int tick, int length, const char *name);

/* Returns the trace, which the simulator owns. */
const char *simulator_run(Simulator *simulator);

/* Who has a tick of a thread's time, as "KIND NAME VIA...". */
char *simulator_tell(const Simulator *simulator, int thread, guint tick);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulator, simulator_free)
