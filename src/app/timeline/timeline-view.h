/* The overview, the ruler and the tracks. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define TKS_TYPE_TIMELINE_VIEW (tks_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(TksTimelineView, tks_timeline_view, TKS, TIMELINE_VIEW, AdwBin)

void tks_timeline_view_bind(TksTimelineView *self, TksDocument *document);
void tks_timeline_view_focus(TksTimelineView *self);
/* Where a key acts, as a fraction of the view: the pointer, else the pick, else the middle. */
double tks_timeline_view_anchor(TksTimelineView *self);
/* The time at the anchor, or that of a record near it. */
TksWide tks_timeline_view_snapped_anchor(TksTimelineView *self);
/* The ids of the tracks that are on screen. */
GStrv tks_timeline_view_list_visible(TksTimelineView *self);
void tks_timeline_view_find_track(TksTimelineView *self);
/* As it is painted now; valid until the document changes. */
TksTimeline tks_timeline_view_describe(TksTimelineView *self);
