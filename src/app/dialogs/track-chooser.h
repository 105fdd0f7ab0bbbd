/* A list of every track, each with a check button. It emits "changed". */
#pragma once

#include <adwaita.h>

#include "model/timeline/track-list.h"

#define TKS_TYPE_TRACK_CHOOSER (tks_track_chooser_get_type())
G_DECLARE_FINAL_TYPE(TksTrackChooser, tks_track_chooser, TKS, TRACK_CHOOSER, AdwBin)

/* The tracks with `chosen_ids` come first, and are checked. */
void tks_track_chooser_fill(TksTrackChooser *self, const TksTrackList *tracks,
                            const char *const *chosen_ids);
GStrv tks_track_chooser_list_chosen(TksTrackChooser *self);
