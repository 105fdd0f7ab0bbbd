/* What happened in a range: how often each event occurred, where the spans' time went, and what
 * each thread did. */
#pragma once

#include "model/records/filter.h"
#include "store/thread-state.h"

typedef struct {
    guint64 records; /* source records */
    /* Of the spans that reach into the range, and only their time within it. The states of idle
     * threads are left out. */
    guint64 spans;
    TksUnsignedWide total;
    TksUnsignedWide self; /* less the time of the calls directly inside them */
} TksEventSummary;

/* Only time within the range counts. */
typedef struct {
    TksLength times[TKS_N_THREAD_STATES];
    TksLength running_outside_gaps;
    TksLength longest_wait; /* blocked or sleeping */
    gboolean has_states;
} TksThreadSummary;

typedef struct {
    TksRange range;            /* the part of the asked range that the recording covers */
    TksLength lost;            /* of it, the time in a gap of any CPU or lane */
    TksEventSummary *events;   /* by event */
    TksThreadSummary *threads; /* by lane */
} TksScopeSummary;

/* Only the filter's lanes apply to the threads. */
TksScopeSummary *tks_scope_summary_new(const TksFilter *filter, TksRange range, const TksJob *job,
                                       GError **error);
void tks_scope_summary_free(TksScopeSummary *summary);

/* The share of one CPU that a thread had, over the time that was not lost. FALSE if all was. */
gboolean tks_scope_summary_cpu_share(const TksScopeSummary *summary, guint32 lane,
                                     long double *share);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksScopeSummary, tks_scope_summary_free)
