/* Spans from the function-graph tracer's entries and exits. */
#pragma once

#include "import/trackers/sink.h"

#define TKS_NO_DURATION (-1)

typedef struct TksCalls TksCalls;

TksCalls *tks_calls_new(TksSink *sink);
void tks_calls_free(TksCalls *calls);

/* The event of a function's spans. */
guint32 tks_calls_event(TksCalls *calls, TksText function);

void tks_calls_enter(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event);

/* `event` is TKS_NONE where the exit does not name its function. With TKS_NO_DURATION the call
 * lasts from record to record. */
void tks_calls_exit(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event,
                    gint64 duration);

/* Adds the calls that never returned. */
void tks_calls_finish(const TksCalls *calls);
