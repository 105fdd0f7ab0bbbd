/* Makes the records of a trace's kernel events, and passes them to the deriver. */
#pragma once

#include "import/formats/perfetto/bundles.h"
#include "import/formats/perfetto/sequences.h"
#include "import/trackers/trackers.h"

gboolean tks_perfetto_add_kernel_events(TksTrackers *trackers, TksBundles *bundles,
                                        TksPerfettoClocks *clocks, const TksSequences *sequences,
                                        GError **error);
