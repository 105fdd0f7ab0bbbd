/* The states of a thread. A profile has them as derived spans "sched:NAME" on the state layer. */
#pragma once

#include <glib.h>

#define TKS_TOPIC_SCHED "sched"

typedef enum {
    TKS_THREAD_UNKNOWN,   /* no span: before its first switch, after its end, or in a gap */
    TKS_THREAD_RUNNING,   /* on the span's CPU */
    TKS_THREAD_READY,     /* woken, and waiting for a CPU */
    TKS_THREAD_PREEMPTED, /* taken off its CPU while it could run on */
    TKS_THREAD_BLOCKED,   /* waiting for a device or an object; on Linux, uninterruptibly */
    TKS_THREAD_SLEEPING,  /* in any other wait */
    TKS_N_THREAD_STATES,
} TksThreadState;

/* The name of the state's event, which profiles store. Empty for TKS_THREAD_UNKNOWN. */
static inline const char *tks_thread_state_name(TksThreadState state)
{
    static const char *const names[TKS_N_THREAD_STATES] = {"",          "running", "ready",
                                                           "preempted", "blocked", "sleeping"};

    return names[state];
}

/* TKS_THREAD_UNKNOWN for any other event. */
static inline TksThreadState tks_thread_state_of_event(const char *topic, const char *name)
{
    for (TksThreadState state = TKS_THREAD_RUNNING; state < TKS_N_THREAD_STATES; state++)
        if (g_str_equal(topic, TKS_TOPIC_SCHED) && g_str_equal(name, tks_thread_state_name(state)))
            return state;
    return TKS_THREAD_UNKNOWN;
}

/* A lane's thread_id is unique. Where an RTOS gives a task's id to a later task, each reuse adds
 * this step to it. */
#define TKS_THREAD_ID_STEP (G_GINT64_CONSTANT(1) << 48)
