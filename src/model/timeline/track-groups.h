/* Decides which tracks a recording has, and in what groups and order. */
#pragma once

#include "model/timeline/track-list.h"

/* Groups are shared between lists, so they never change once they are filled. */
TksTrackGroup *tks_track_group_new(const char *id, const char *name);
TksTrackGroup *tks_track_group_ref(TksTrackGroup *group);
void tks_track_group_unref(TksTrackGroup *group);

/* An empty array that releases its groups. */
GPtrArray *tks_track_groups_new(void);

/* As tks_list_events(), but only as many of the most frequent as a person could look through.
 * `n_all` is nullable, and gets the number that there are. */
GArray *tks_list_frequent_events(const TksRecording *recording, guint *n_all);

/* Everything but pairs and fields. */
GPtrArray *tks_track_groups_of(TksRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTrackGroup, tks_track_group_unref)
