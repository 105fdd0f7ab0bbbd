/* Who had an interval's time in a kernel trace, whenever its own thread did not. */
#pragma once

#include "model/explain/thread-states.h"

typedef struct TksKernelTime TksKernelTime;

/* Handlers and threads are named in `labels`. Both arguments must outlive the result. */
TksKernelTime *tks_kernel_time_new(const TksPairPlan *plan, TksInterner *labels);
void tks_kernel_time_free(TksKernelTime *kernel);

/* Starts on an interval, and appends to `claims` until the end. Both arrays are borrowed. */
void tks_kernel_time_begin(TksKernelTime *kernel, const TksInterval *interval, GArray *phases,
                           GArray *claims);

/* Give it every source record with its fields, from a little before the interval. It returns
 * whether the record is a thread's own doing, rather than the scheduler's or an interrupt's. */
gboolean tks_kernel_time_see(TksKernelTime *kernel, const TksRecord *record);

/* See tks_kernel_events_label_call(). */
guint32 tks_kernel_time_label_call(TksKernelTime *kernel, const TksRecord *record);

void tks_kernel_time_end(TksKernelTime *kernel, TksTime end);
