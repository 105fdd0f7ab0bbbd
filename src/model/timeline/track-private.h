/* For the code that builds and summarises tracks. */
#pragma once

#include "model/timeline/track.h"

/* Takes `id`. `name` and the nullable `detail` may be any text. */
TksTrack *tks_track_new(TksRecording *recording, TksDrawing drawing, char *id, const char *name,
                        const char *detail);
TksTrack *tks_track_new_pair(TksIntervals *intervals);

/* The stored tracks that one row draws. */
const guint32 *tks_track_stored(const TksTrack *track, guint depth, guint *n);

/* For a track of which the profile stores nothing, such as a pair or a field. */
TksSeries *tks_track_summarise_own(const TksTrack *track, const TksGrid *grid, const TksJob *job,
                                   GError **error);

static inline const TksStoredTrack *tks_stored_track(const TksCatalog *catalog, guint32 number)
{
    return &g_array_index(catalog->tracks, TksStoredTrack, number);
}

/* Whether its cells count towards the row's: a thread's states only restate its records. */
gboolean tks_track_counts_stored(const TksTrack *track, guint32 stored);
