/* Makes records of track events: what Chrome's JSON events become, on the lanes of their tracks. */
#pragma once

#include "import/formats/perfetto/track-event.h"
#include "import/formats/perfetto/tracks.h"
#include "import/trackers/trackers.h"

typedef struct TksSlices TksSlices;

/* `reparse_flag` is as for tks_span_edges_new(). */
TksSlices *tks_slices_new(TksTrackers *trackers, TksPerfettoTracks *tracks, guint64 reparse_flag);
void tks_slices_free(TksSlices *slices);

gboolean tks_slices_add(TksSlices *slices, TksSequence *sequence, TksTrackEvent *event,
                        TksTime time, guint64 offset, GError **error);

gboolean tks_slices_finish(TksSlices *slices, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksSlices, tks_slices_free)
