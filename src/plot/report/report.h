/* One PDF for a design review: the source and its notes, a summary, and a page for each pair. */
#pragma once

#include "model/latency/latency.h"

/* `latencies` holds a TksLatency of `recording` for each pair. With `show_ticks`, cycles stay
 * cycles although the clock rate is known. The file is written whole or not at all. */
gboolean tks_report_save(const TksRecording *recording, GPtrArray *latencies, gboolean show_ticks,
                         const char *path, gboolean replace, const TksJob *job, GError **error);
