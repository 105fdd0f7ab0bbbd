/* What is under way in each lane of a recorder's dump: open spans, a thread state, a loss. */
#pragma once

#include "import/reader/reader.h"

typedef struct {
    TksRecord record;
    guint64 order;
    TksPlace place;
    TksValue value; /* may be missing */
} TksOpenSpan;

typedef struct {
    GArray *spans;     /* TksOpenSpan, the newest last */
    TksOpenSpan state; /* its event is TKS_NONE while the state is unknown */
    TksTime latest;    /* of its records; G_MININT64 before the first */
    gboolean has_loss; /* since then */
    guint64 lost;
} TksOpenLane;

typedef struct {
    TksImport *import;
    GPtrArray *lanes;       /* TksOpenLane, by the catalog's lane */
    TksOpenLane everywhere; /* what the lane TKS_NONE stands for */
    GString *fields;
} TksOpenLanes;

void tks_open_lanes_init(TksOpenLanes *lanes, TksImport *import);
void tks_open_lanes_clear(TksOpenLanes *lanes);

TksOpenLane *tks_open_lanes_get(TksOpenLanes *lanes, guint32 lane);

/* Adds a checkpoint or a counter at once, with a field unless `value` is missing. */
gboolean tks_open_lanes_add(TksOpenLanes *lanes, TksRecord record, const char *field,
                            TksValue value, TksPlace place, GError **error);

gboolean tks_open_lanes_begin(TksOpenLanes *lanes, TksRecord record, TksValue value, TksPlace place,
                              GError **error);

/* Closes the newest open span of the record's event and lane. */
gboolean tks_open_lanes_end(TksOpenLanes *lanes, TksRecord record, TksPlace place, GError **error);

/* The record's lane enters the state that is its event. */
gboolean tks_open_lanes_set_state(TksOpenLanes *lanes, TksRecord record, TksPlace place,
                                  GError **error);

/* Records are missing from here on. The count may be 0 if it is unknown. */
void tks_open_lanes_lose(TksOpenLanes *lanes, guint32 lane, guint64 count);

/* Before each record. If it ends a loss, that becomes a gap, and what was open ends with it. */
gboolean tks_open_lanes_reach(TksOpenLanes *lanes, guint32 lane, TksTime time, GError **error);

/* Adds what is still open, and a gap for each loss that nothing followed. */
gboolean tks_open_lanes_finish(TksOpenLanes *lanes, GError **error);
