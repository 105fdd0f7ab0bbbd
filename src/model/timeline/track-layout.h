/* Turns groups and the user's flags into rows. */
#pragma once

#include "model/timeline/track-list.h"

/* More than these must make room for other tracks. */
#define TKS_FEW_PAIRS 4

typedef struct {
    GArray *rows;          /* TksTrackRow */
    TksTrackGroup *pinned; /* made up for the rows */
    int height;
    int pinned_height;
} TksTrackLayout;

/* `search` is nullable, and case-folded. `chosen_pair` is nullable, and a track's id. */
void tks_track_layout_init(TksTrackLayout *layout, const TksTrackList *list, const char *search,
                           const char *chosen_pair);
void tks_track_layout_clear(TksTrackLayout *layout);
