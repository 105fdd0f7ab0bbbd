/* A line that says how the counters changed during a pair's intervals. */
#pragma once

#include <gtk/gtk.h>

#include "app/core/worker.h"
#include "model/latency/latency.h"

/* Hides the label until there is something to say. `latency` is the whole pair's, and nullable;
 * `group` is TKS_NONE for all of it. */
void tks_counter_note_show(GtkLabel *label, TksWorker *worker, TksLatency *latency, guint32 group);
