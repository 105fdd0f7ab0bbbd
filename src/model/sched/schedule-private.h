#pragma once

#include "model/recording/field.h"
#include "model/sched/schedule.h"
#include "store/read/cursor.h"

typedef struct {
    TksFacts lists[TKS_N_LANE_LISTS];
    gboolean has_earlier_states; /* whether they were looked up since the scan began */
    gboolean has_earlier_calls;
} TksLaneFacts;

typedef struct {
    TksFacts lists[TKS_N_CPU_LISTS];
    guint32 first_lane; /* of the first kernel record on it since the scan began, or TKS_NONE */
    gboolean has_earlier_threads;
} TksCpuFacts;

/* What an event's records are to a schedule, besides a TksThreadState. */
enum {
    TKS_USE_NONE = TKS_N_THREAD_STATES,
    TKS_USE_OWN, /* a call or a mark */
    TKS_USE_HANDLER,
    TKS_USE_LINK_FROM,
    TKS_USE_LINK_TO,
};

enum {
    TKS_LANE_HAS_STATES = 1 << 0,
    TKS_LANE_IS_IDLE = 1 << 1,
    TKS_LANE_HAS_HANDLERS = 1 << 2,
    TKS_LANE_HAS_CALLS = 1 << 3,
};

typedef struct TksLinuxEvents TksLinuxEvents;

struct TksSchedule {
    TksRecording *recording;
    const TksCatalog *catalog;
    TksInterner *labels;
    const TksJob *job;
    TksFieldReader *reader;
    TksLinuxEvents *linux_events; /* NULL without them */
    TksTraced traced;
    guint64 sleeping_is_delay; /* the source tells a sleep from any other wait */
    gboolean has_state_fields;

    guint8 *uses;          /* by event */
    guint32 *event_names;  /* labels by event, each TKS_NONE until it is needed */
    guint32 *thread_names; /* the same by lane */
    guint8 *lane_flags;
    TksIntMap lane_of_thread;
    struct {
        TksField waker, waker_cpu, tick, interrupt, priority, object_kind, object, holder, caller,
            name, irq, link, period;
    } fields;

    TksCursor *cursor;     /* NULL before the first load */
    const TksRecord *next; /* the first that is not yet taken; NULL at the end */
    TksTime scan_start;
    TksTime floor;      /* what ended before it may have been dropped */
    TksTime asked_from; /* the start of the loaded stretch */
    guint64 held;       /* about as many facts as are in memory */
    guint64 drop_at;
    TksLaneFacts **lanes; /* by lane; NULL where there are none */
    GArray *used_lanes;   /* guint32 */
    GPtrArray *cpus;      /* TksCpuFacts */
    TksFacts departures;  /* of links; `value` is the link */
    TksIntMap departure_of;
    TksFacts arrivals; /* `detail` is the lane of the arrival */
    GError *failure;
};

TksLaneFacts *tks_schedule_add_lane(TksSchedule *schedule, guint32 lane);
TksCpuFacts *tks_schedule_cpu(TksSchedule *schedule, guint16 cpu);

static inline TksLaneFacts *tks_schedule_lane(TksSchedule *schedule, guint32 lane)
{
    return schedule->lanes[lane] ? schedule->lanes[lane] : tks_schedule_add_lane(schedule, lane);
}

static inline TksFacts *tks_schedule_list(TksSchedule *schedule, guint32 lane, TksLaneList list)
{
    return &tks_schedule_lane(schedule, lane)->lists[list];
}

/* A field that no record has is missing. */
TksField tks_schedule_find_field(const TksSchedule *schedule, const char *name);

static inline TksValue tks_schedule_get(TksSchedule *schedule, const TksRecord *record,
                                        TksField field)
{
    return field.name == TKS_NONE ? (TksValue){.type = TKS_VALUE_MISSING}
                                  : tks_field_reader_get(schedule->reader, record, field);
}

/* These give TKS_NONE for a missing value, or an id that no lane has. */
guint32 tks_schedule_label(TksSchedule *schedule, TksValue value);
/* A record's fields have its own source's numbers. TKS_NONE and TKS_NO_CPU stand for none. */
guint32 tks_schedule_lane_in(TksSchedule *schedule, const TksRecord *record, TksField field);
guint16 tks_schedule_cpu_in(const TksSchedule *schedule, const TksRecord *record, TksValue cpu);

void tks_schedule_set_priority(TksSchedule *schedule, guint32 lane, TksTime time,
                               TksPriority priority);

/* Whether a handler of that name serves timers or the tick. */
gboolean tks_handler_name_is_tick(const char *name);

/* The facts of a state's record and of a handler's. */
TksFact tks_schedule_read_state(TksSchedule *schedule, const TksRecord *record);
TksFact tks_schedule_read_handler(TksSchedule *schedule, const TksRecord *record);

/* Sets who woke a thread, from the ready state that begins at `wait->woken_at`. Not for Linux. */
void tks_schedule_find_waker(TksSchedule *schedule, guint32 lane, const TksFact *ready,
                             TksWait *wait);

/* Adds the handlers that are under way where a scan begins. */
void tks_schedule_add_earlier_handlers(TksSchedule *schedule);

/* Linux has no spans for its handlers, calls and wake-ups: they are read from its own events. */
TksLinuxEvents *tks_linux_events_new(TksSchedule *schedule);
void tks_linux_events_free(TksLinuxEvents *events);

/* Forgets what was open, for a new scan. */
void tks_linux_events_restart(TksLinuxEvents *events);

/* Takes each source record in turn. Returns whether it is a mark. */
gboolean tks_linux_events_add(TksLinuxEvents *events, const TksRecord *record);

gboolean tks_linux_events_is_mark(TksLinuxEvents *events, const TksRecord *record);
guint32 tks_linux_events_name(TksLinuxEvents *events, const TksRecord *record);
