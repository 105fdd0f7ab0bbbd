/* Follows intervals of one pair through a schedule, to their paths. It is for one thread, and is
 * quickest when the intervals come in the order of their starts. */
#pragma once

#include "model/explain/path.h"
#include "model/pairing/plan.h"

typedef struct TksTracer TksTracer;

/* Names are put in `labels`. All three arguments must outlive the tracer. */
TksTracer *tks_tracer_new(const TksPairPlan *plan, TksInterner *labels, const TksJob *job);
void tks_tracer_free(TksTracer *tracer);

/* It has the interval that was traced last. */
TksSchedule *tks_tracer_schedule(const TksTracer *tracer);

/* Replaces what `path` held. */
gboolean tks_tracer_trace(TksTracer *tracer, const TksInterval *interval, TksPath *path,
                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTracer, tks_tracer_free)
