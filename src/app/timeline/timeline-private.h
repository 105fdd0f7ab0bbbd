#pragma once

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/timeline/timeline-view.h"

typedef enum {
    TKS_DRAG_NONE,
    TKS_DRAG_PAN,
    TKS_DRAG_SELECT,
    TKS_DRAG_HANDLE,
    TKS_DRAG_OVERVIEW_RANGE,
} TksDrag;

struct _TksTimelineView {
    AdwBin parent;
    GtkWidget *canvas;
    GtkAdjustment *scroll;
    GtkSearchBar *search_bar;
    GtkEditable *search_entry;
    GtkLabel *placeholder;
    GMenuModel *menu;
    GtkWidget *popover;

    TksDocument *document;
    TksPainter *painter;
    TksFrame *frame; /* nullable */
    TksWorker worker;

    char *focus_id; /* nullable: a track or a group */
    gboolean has_pointer;
    double pointer_x;

    TksWorker asking; /* about the wait under the pointer */
    TksSpan wait;
    char *wait_text; /* NULL until it is known */

    TksDrag drag;
    gboolean has_moved;
    TksWide drag_anchor; /* the end that stays */
    TksViewport drag_view;
    double drag_scroll;
    double pinch_scale;
};

void tks_timeline_view_add_pointer(TksTimelineView *self);
void tks_timeline_view_add_keys(GtkWidgetClass *widget_class);
/* Fills `hit`, which must be cleared afterwards. */
void tks_timeline_view_hit(TksTimelineView *self, double x, double y, TksHit *hit);
void tks_timeline_view_click(TksTimelineView *self, const TksHit *hit);
/* For a right or a double click. */
void tks_timeline_view_press(TksTimelineView *self, int n_presses, double x, double y,
                             GtkGestureSingle *gesture);
/* NULL for the usual one. */
const char *tks_hit_cursor(TksHitKind kind);

/* Gives the keyboard to a track or a group, or with NULL to none. */
void tks_timeline_view_focus_row(TksTimelineView *self, const char *id);
void tks_timeline_view_scroll_to(TksTimelineView *self, const TksTrackRow *row);
void tks_timeline_view_toggle_flag(TksTimelineView *self, TksTrackFlag flag);
/* Each brings the tracks that the document's pick or trail is about into view. */
void tks_timeline_view_follow_pick(TksTimelineView *self);
void tks_timeline_view_follow_trail(TksTimelineView *self);
