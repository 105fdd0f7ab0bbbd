/* Who woke a thread. */
#pragma once

#include "model/recording/recording.h"

typedef struct {
    TksTime time;
    guint32 lane; /* of the thread that was woken */
    guint32 event;
    guint32 waker; /* the lane that was running */
    guint16 cpu;
    gboolean in_interrupt;
} TksWaking;

/* The TksWaking in `range`, in order. Those whose waker is unknown are left out. */
GArray *tks_wakings_read(TksRecording *recording, TksRange range, const TksJob *job,
                         GError **error);

/* Those of one lane's thread. */
GArray *tks_wakings_of_lane(GArray *wakings, const TksRecording *recording, guint32 lane);

/* The last of that thread's at or before `time`, or none. */
GArray *tks_wakings_find_last(TksRecording *recording, guint32 lane, TksWide time,
                              const TksJob *job, GError **error);
