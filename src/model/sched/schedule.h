/* What state a thread was in, what had a CPU, and who woke whom, for any source.
 *
 * A schedule holds one part of the recording in memory. Load a stretch, then ask about times in it.
 * Stretches that are loaded in the order of their starts share one scan. It is for one thread. */
#pragma once

#include "model/sched/facts.h"
#include "model/sched/priority.h"
#include "store/thread-state.h"

/* A lane's lists, with the members of their facts. */
typedef enum {
    /* kind: TksThreadState; cpu: while running. Of a wait, name: the kind of object, such as
     * "mutex"; detail: the object, or the kernel function that waited; lane: the holder. */
    TKS_LANE_STATES,
    TKS_LANE_CALLS,    /* nested spans; event, name */
    TKS_LANE_SYSCALLS, /* name */
    TKS_LANE_MARKS,    /* checkpoints that are the thread's own doing; event */
    TKS_LANE_LINKS,    /* where one leaves or arrives; lane and value: where and when it left */
    TKS_LANE_CPUS,     /* cpu: where its records are logged from then on */
    TKS_LANE_QUEUES,   /* it was queued on `cpu`, having been on `value` */
    TKS_LANE_PRIORITIES,
    TKS_LANE_WAKES,
    TKS_LANE_STACKS,
    TKS_N_LANE_LISTS,
} TksLaneList;

typedef enum {
    TKS_CPU_THREADS, /* lane */
    /* Nested. kind: TksHandlerKind; name: "eth0"; detail: "irq eth0"; event and lane: its entry's.
     */
    TKS_CPU_HANDLERS,
    TKS_N_CPU_LISTS,
} TksCpuList;

typedef enum {
    TKS_HANDLER_IRQ,
    TKS_HANDLER_TIMER,
    TKS_HANDLER_SOFTIRQ,
    TKS_HANDLER_OTHER,
    TKS_HANDLER_UNNAMED, /* the recording only shows that it was an interrupt */
} TksHandlerKind;

#define TKS_UNNAMED_HANDLER "hard interrupt"

enum {
    TKS_FACT_ONLY_SLEEPS = 1 << 0, /* a wait or a system call that nothing but time ends */
    TKS_FACT_IS_TICK = 1 << 1,     /* a handler of timers or of the tick */
    TKS_FACT_ARRIVES = 1 << 2,     /* of a link */
};

typedef enum {
    TKS_WAKER_UNRECORDED,
    TKS_WAKER_THREAD,
    TKS_WAKER_TIMER,
    TKS_WAKER_DEVICE,
    TKS_WAKER_UNNAMED, /* an interrupt, of which no more is known */
} TksWakerKind;

/* A wait, and how it ended. Its names are labels of the schedule, or TKS_NONE. */
typedef struct {
    TksWakerKind waker;
    TksTime woken_at;
    guint32 waker_lane; /* the thread that was running, also under a handler; or TKS_NONE */
    guint16 waker_cpu;
    guint32 handler;     /* that woke it */
    guint32 call;        /* the system call that waited, else the innermost span */
    guint32 function;    /* the kernel function that waited */
    guint32 object_kind; /* "mutex" */
    guint32 object;
    guint32 holder;     /* a lane, or TKS_NONE */
    gboolean timed_out; /* a timer ended a wait that something else could have ended */
} TksWait;

typedef struct TksSchedule TksSchedule;

/* Names are put in `labels`, which must outlive the schedule, as must the job. */
TksSchedule *tks_schedule_new(TksRecording *recording, TksInterner *labels, const TksJob *job);
void tks_schedule_free(TksSchedule *schedule);

/* Lowers `stretch->to` if the stretch holds more than fits in memory. */
gboolean tks_schedule_load(TksSchedule *schedule, TksStretch *stretch, GError **error);

/* A question may read from the profile too. After questions, this says whether one failed. */
gboolean tks_schedule_check(const TksSchedule *schedule, GError **error);

/* These last until the next load. They include what is under way at the stretch's start, however
 * long ago it began. */
const TksFacts *tks_schedule_of_lane(TksSchedule *schedule, guint32 lane, TksLaneList list);
const TksFacts *tks_schedule_of_cpu(TksSchedule *schedule, guint16 cpu, TksCpuList list);

/* The state at `time`, with its whole stretch. Before a thread's first switch it follows from that
 * switch, and a lane with no states runs. Where a switch is missing it is TKS_THREAD_UNKNOWN. */
TksFact tks_schedule_state_at(TksSchedule *schedule, guint32 lane, TksTime time);

/* The thread that has the CPU, as a fact whose `lane` is TKS_NONE if that is unknown. */
TksFact tks_schedule_on_cpu(TksSchedule *schedule, guint16 cpu, TksTime time);

/* The CPU that a thread in that state, ready or preempted, is waiting for at `time`; TKS_NO_CPU if
 * it is unknown. Lowers `*until` to where that changes. */
guint16 tks_schedule_awaited_cpu(TksSchedule *schedule, guint32 lane, const TksFact *state,
                                 TksTime time, TksTime *until);

/* Of a state that is blocked or sleeping. Its waker is known only if its end is loaded. */
TksWait tks_schedule_wait(TksSchedule *schedule, guint32 lane, const TksFact *state);

/* Where a link arrives that leaves `lane` and takes exactly that stretch; else TKS_NONE. */
guint32 tks_schedule_link_target(const TksSchedule *schedule, guint32 lane, TksStretch stretch);

TksPriority tks_schedule_priority(TksSchedule *schedule, guint32 lane, TksTime time);

/* The labels of an event's short name, and of a lane's bare name. */
guint32 tks_schedule_event_name(TksSchedule *schedule, guint32 event);
guint32 tks_schedule_thread_name(TksSchedule *schedule, guint32 lane);

gboolean tks_schedule_is_idle(const TksSchedule *schedule, guint32 lane);
gboolean tks_schedule_has_states(const TksSchedule *schedule, guint32 lane);

gboolean tks_event_enters_system_call(const TksRecording *recording, guint32 event);

/* What the recording has of interrupts and wake-ups. */
typedef struct {
    gboolean handlers;
    gboolean contexts; /* wake-ups say whether they come from an interrupt */
    gboolean timers;   /* these three are Linux's events */
    gboolean waking;
    gboolean wakeup;
} TksTraced;

TksTraced tks_schedule_traced(const TksSchedule *schedule);

/* A label that says more than the event of a record with its fields, such as a marker's text or
 * "end of vfs_read"; else TKS_NONE. The record's time is loaded. */
guint32 tks_schedule_name_record(TksSchedule *schedule, const TksRecord *record);

/* Whether a record with its fields is a thread's own doing, and not the scheduler's, an interrupt's
 * or one end of a call. */
gboolean tks_schedule_is_own_doing(TksSchedule *schedule, const TksRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSchedule, tks_schedule_free)
