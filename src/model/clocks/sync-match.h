/* Finds which records of two sources are the two ends of one message, or one moment. */
#pragma once

#include "base/int-map.h"
#include "base/job.h"
#include "base/ticks.h"

typedef struct {
    TksTime time; /* on its source's own clock, in nanoseconds */
    guint32 key;  /* numbered from 0; all are 0 for a sync without a key */
    guint32 lane;
} TksSyncMark;

typedef struct {
    TksTime from;
    TksTime to;
    guint32 from_lane;
    guint32 to_lane;
} TksSyncMatch;

typedef enum {
    TKS_SYNC_MATCHED,
    TKS_SYNC_FITS_NOWHERE,
    TKS_SYNC_FITS_TWICE,
} TksSyncOutcome;

typedef struct {
    GArray *from; /* TksSyncMark, by time */
    GArray *to;
    guint n_keys; /* 0 without a key */
    gboolean same_instant;
    TksLength resolution; /* the coarser tick of the two clocks */
} TksSyncMarks;

/* Appends TksSyncMatch. Marks go by their keys; where there are none, or they come round again, by
 * the pattern of their spacings. Once the job is cancelled, the result is of no use. */
TksSyncOutcome tks_sync_match(const TksSyncMarks *marks, const TksJob *job, GArray *matches);
