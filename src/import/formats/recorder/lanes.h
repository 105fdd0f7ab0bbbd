/* Each lane's latest record, and any loss since, which the next record turns into a gap. */
#pragma once

#include "import/trackers/trackers.h"

typedef struct {
    TksTime latest; /* G_MININT64 before the first */
    gboolean has_loss;
    guint64 lost;
} TksOpenLane;

typedef struct {
    TksTrackers *trackers;
    TksSpans *spans;
    GArray *lanes;          /* TksOpenLane, by the catalog's lane */
    TksOpenLane everywhere; /* what the lane TKS_NONE stands for */
} TksOpenLanes;

void tks_open_lanes_init(TksOpenLanes *lanes, TksTrackers *trackers, TksSpans *spans);
void tks_open_lanes_clear(TksOpenLanes *lanes);

/* The result lasts until the next call. */
TksOpenLane *tks_open_lanes_get(TksOpenLanes *lanes, guint32 lane);

/* Records are missing from here on. The count may be 0 if it is unknown. */
void tks_open_lanes_lose(TksOpenLanes *lanes, guint32 lane, guint64 count);

/* Before each record. If it ends a loss, that becomes a gap, and what was open ends with it. */
void tks_open_lanes_reach(TksOpenLanes *lanes, guint32 lane, TksTime time);

/* Adds a gap for each loss that nothing followed. */
void tks_open_lanes_finish(const TksOpenLanes *lanes);
