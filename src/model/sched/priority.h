/* Threads' priorities, on one scale for every source: higher is more urgent. */
#pragma once

#include "model/recording/recording.h"

typedef gint32 TksPriority;

#define TKS_NO_PRIORITY G_MININT32

/* From the kernel's own number, as in sched_switch. */
TksPriority tks_priority_of_linux(const TksValue *prio);

/* From the field `priority` of sched:running. */
TksPriority tks_priority_of_task(const TksValue *priority);

/* On Linux, whether it is of a real-time class. Any priority of an RTOS is. */
gboolean tks_priority_is_real_time(const TksRecording *recording, guint32 lane,
                                   TksPriority priority);

/* "real-time 50", "nice 5" or "priority 3"; NULL if it is unknown. */
char *tks_priority_format(const TksRecording *recording, guint32 lane, TksPriority priority);

/* By lane, the priority with which each mostly runs. It samples a long recording. */
TksPriority *tks_priorities_read(const TksRecording *recording, const TksJob *job, GError **error);
