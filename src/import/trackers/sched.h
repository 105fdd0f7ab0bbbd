/* Thread states, from a scheduler's events in time order. Threads are given by their lanes, and an
 * idle lane only ever runs.
 *
 * A wait is written only when its thread runs again, so it can be described after its wake-up. */
#pragma once

#include "import/trackers/sink.h"
#include "store/thread-state.h"

typedef struct TksSched TksSched;

TksSched *tks_sched_new(TksSink *sink);
void tks_sched_free(TksSched *sched);

/* The lane that runs on a CPU, or TKS_NONE. */
guint32 tks_sched_running(const TksSched *sched, guint16 cpu);

/* Since the thread last came in or left: a wait stays the state after its wake-up. */
TksThreadState tks_sched_state(const TksSched *sched, guint32 lane);

/* Adds a field to the wait that the thread is in, has been woken from, or is about to enter. The
 * first value of a name holds. The model reads object_kind, object, holder, iowait and caller. */
void tks_sched_describe_wait(TksSched *sched, guint32 lane, const char *name, TksValue value);

/* The thread is gone: now or, if it is running, when it is switched out. */
void tks_sched_exit(TksSched *sched, guint32 lane, TksTime time);

/* Writes the states that last to the end. It changes nothing, so more records may follow. */
void tks_sched_finish(const TksSched *sched);

/* For a kernel whose switch tells all, as Linux's does. */

/* `previous` enters `state`; TKS_THREAD_UNKNOWN means that it has exited. It may be TKS_NONE. */
void tks_sched_switch(TksSched *sched, const TksMoment *at, guint32 previous, TksThreadState state,
                      guint32 next);

/* The moment's lane is the waker. Only the first wake-up of a wait counts. */
void tks_sched_wake(TksSched *sched, const TksMoment *at, guint32 woken);

/* For an RTOS, which tells a step at a time. The moment's lane is the task that the step concerns.
 *
 * A task that leaves its CPU with no block since it came in is preempted. Some kernels leave blocks
 * out, so a ready or a block for a preempted task shows that it was sleeping, and only the last
 * ready before an in counts. After tks_sched_trust_blocks(), such a ready is ignored instead. */
void tks_sched_trust_blocks(TksSched *sched);

/* Switches out whichever other task runs on that CPU. */
void tks_sched_in(TksSched *sched, const TksMoment *at);

/* The lane is used only if nothing is known to run on that CPU, and may be TKS_NONE. */
void tks_sched_out(TksSched *sched, const TksMoment *at);

/* The waker is the task that runs on the moment's CPU. */
void tks_sched_ready(TksSched *sched, const TksMoment *at);

/* The same where the source knows better who woke it: this field stands in place of the waker. */
void tks_sched_ready_by(TksSched *sched, const TksMoment *at, const char *name, TksValue value);

/* `wait` is TKS_THREAD_BLOCKED or TKS_THREAD_SLEEPING. A running task enters it at its out. */
void tks_sched_block(TksSched *sched, const TksMoment *at, TksThreadState wait);

/* Higher is more urgent. It is a field of the task's running spans from now on. */
void tks_sched_set_priority(TksSched *sched, guint32 lane, gint64 priority);

/* Spans of the topic irq, in a lane of their own for each CPU. `number` may be TKS_NO_ID, and
 * `name` empty. An exit ends the innermost. */
void tks_sched_enter_irq(TksSched *sched, TksTime time, guint16 cpu, gint64 number, TksText name);
void tks_sched_exit_irq(TksSched *sched, TksTime time, guint16 cpu);
gboolean tks_sched_is_in_irq(const TksSched *sched, guint16 cpu);

/* Records were lost on a CPU, or with TKS_NO_CPU on all. What ran there, and every state off the
 * CPUs, ends at `time` or at the sink's gap before it, with the field `cut`, and is unknown after.
 */
void tks_sched_cut(TksSched *sched, guint16 cpu, TksTime time);
