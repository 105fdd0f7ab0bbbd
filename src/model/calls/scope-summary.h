/* What happened in a range: how often each event occurred, where the spans' time went, and which
 * threads held the CPUs. */
#pragma once

#include "model/records/filter.h"

typedef struct {
    guint64 records; /* source records */
    /* Of the spans that reach into the range, and only their time within it. The states of idle
     * threads are left out. */
    guint64 spans;
    TksUnsignedWide total;
    TksUnsignedWide self; /* less the time of the calls directly inside them */
} TksEventSummary;

typedef struct {
    TksRange range;          /* the part of the asked range that the recording covers */
    TksEventSummary *events; /* by event */
    TksLength *running;      /* by lane: time on a CPU within the range; 0 for idle */
} TksScopeSummary;

/* Only the filter's lanes apply to the running times. */
TksScopeSummary *tks_scope_summary_new(const TksFilter *filter, TksRange range, const TksJob *job,
                                       GError **error);
void tks_scope_summary_free(TksScopeSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksScopeSummary, tks_scope_summary_free)
