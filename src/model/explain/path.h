/* An interval's path: who had each of its ticks, through the threads that it waited for. */
#pragma once

#include "model/pairing/interval.h"
#include "model/sched/schedule.h"

typedef enum {
    TKS_PATH_RUNNING,   /* `name` is the thread */
    TKS_PATH_EVENT,     /* the event, of which it ran through a burst */
    TKS_PATH_INTERRUPT, /* the handler */
    TKS_PATH_PREEMPTED, /* the thread that had the CPU */
    TKS_PATH_THROTTLED, /* the thread that was held back */
    TKS_PATH_TIMER,     /* the sleeper */
    TKS_PATH_DEVICE,    /* the handler that ended the wait */
    TKS_PATH_UNKNOWN,   /* the thread */
    /* No stretch is of these kinds, but a root may be. */
    TKS_PATH_LOST_END,
    TKS_PATH_RESTART,
    TKS_PATH_OVERRUN,
} TksPathKind;

/* What else is known of a stretch. */
typedef enum {
    TKS_DETAIL_NONE,
    TKS_DETAIL_SYSCALL,  /* running: `within` is a system call */
    TKS_DETAIL_NO_YIELD, /* preempted: by a thread of lower priority, which kept the CPU */
    TKS_DETAIL_IDLE,     /* throttled: the CPU idled */
    TKS_DETAIL_UNNAMED,  /* an interrupt that the recording does not name took it or ended it */
    TKS_DETAIL_GAP,      /* the rest say why it is unknown */
    TKS_DETAIL_NO_SWITCH,
    TKS_DETAIL_NO_WAKER,
    TKS_DETAIL_CYCLE,
    TKS_DETAIL_TOO_FULL,
    TKS_N_DETAILS,
} TksDetail;

/* One thread that the path was followed into, for one wait of the thread before it. */
typedef struct {
    guint32 lane;
    guint32 parent;     /* the hop that waited for it; TKS_NONE for the interval's own lane */
    guint32 via;        /* numbers the threads' names from the nearest to this one; 0 is none */
    TksStretch stretch; /* of the wait that is in the interval; it ends with the wake-up */
    TksWait wait;       /* the parent's */
} TksHop;

typedef struct {
    TksStretch stretch;
    TksPathKind kind;
    TksDetail detail;
    guint32 name;   /* these two are labels */
    guint32 within; /* the span, system call or object; or TKS_NONE */
    guint32 hop;    /* whose time it is */
    guint32 lane;   /* of the thread that preempted or of the handler, else the hop's */
    guint32 event;  /* of a burst or a handler, or TKS_NONE */
    guint16 cpu;    /* or TKS_NO_CPU */
} TksPathStretch;

typedef enum {
    TKS_PART_OWN,
    TKS_PART_INTERRUPTS,
    TKS_PART_PREEMPTION,
    TKS_PART_BLOCKING,
    TKS_PART_IDLE, /* runnable, while the CPU that it waited for was idle */
    TKS_N_PARTS,
} TksPart;

/* Time that the interval's own thread did not have. */
typedef struct {
    TksPart part;
    TksFact by;         /* the handler, the thread on the CPU, or the wait */
    TksStretch stretch; /* the part of that */
} TksAbsence;

typedef struct {
    GArray *stretches; /* TksPathStretch, in order; they cover the interval exactly */
    GArray *hops;      /* TksHop; the first is the lane of the interval's end */
    GArray *absences;  /* TksAbsence, in order */
} TksPath;

TksPath *tks_path_new(void);
void tks_path_free(TksPath *path);

static inline const TksHop *tks_path_hop(const TksPath *path, guint32 hop)
{
    return &g_array_index(path->hops, TksHop, hop);
}

static inline const TksPathStretch *tks_path_stretch(const TksPath *path, guint index)
{
    return &g_array_index(path->stretches, TksPathStretch, index);
}

/* FALSE if the interval holds so many records that its last part was not examined. */
gboolean tks_path_is_whole(const TksPath *path);

/* The stretch that holds `time`, which is inside the interval. */
const TksPathStretch *tks_path_stretch_at(const TksPath *path, TksTime time);

/* The bare names of the threads followed to a hop, nearest first; not yet printable. */
GStrv tks_path_via(const TksPath *path, guint32 hop, const TksRecording *recording);

const char *tks_path_kind_key(TksPathKind kind); /* stable: "preempted" */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPath, tks_path_free)
