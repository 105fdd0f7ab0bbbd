/* Where a click on each of the timeline's marks leads. */
#include "app/document/navigation.h"
#include "app/timeline/timeline-private.h"

static TksPick pick_of_hit(const TksHit *hit, TksRange range)
{
    guint32 lane = hit->lane != TKS_NONE ? hit->lane : hit->track->lane;

    return (TksPick){
        .kind = TKS_PICK_RECORD,
        .range = range,
        .event = hit->event != TKS_NONE ? hit->event : hit->track->event,
        .lane = lane,
        .end_lane = lane,
        .cpu = hit->cpu,
    };
}

/* FALSE if no record is there. The pick is at once near enough for a menu, and exact soon after. */
static gboolean pick_record(TksTimelineView *self, const TksHit *hit)
{
    gboolean is_one_span = hit->kind == TKS_HIT_SPANS && hit->count == 1;
    TksPick pick;

    if (hit->kind != TKS_HIT_RECORDS && hit->kind != TKS_HIT_SPANS && hit->kind != TKS_HIT_VALUES)
        return FALSE;
    pick =
        pick_of_hit(hit, is_one_span ? hit->range : (TksRange){hit->range.from, hit->range.from});
    tks_document_pick(self->document, &pick);
    if (!is_one_span && hit->count > 0)
        tks_document_go_to_record(self->document, hit->track, hit->depth, FALSE, &pick);
    return TRUE;
}

static void focus_hit(TksTimelineView *self, const TksHit *hit)
{
    tks_timeline_view_focus_row(self, hit->track   ? hit->track->id
                                      : hit->group ? hit->group->id
                                                   : NULL);
}

void tks_timeline_view_click(TksTimelineView *self, const TksHit *hit)
{
    TksDocument *document = self->document;
    TksPick edge;

    focus_hit(self, hit);
    switch (hit->kind) {
    case TKS_HIT_OVERVIEW:
        tks_document_move(
            document,
            tks_viewport_centre(document->view.viewport, hit->time, document->view.bounds),
            TKS_MOVE_JUMP);
        break;
    case TKS_HIT_GROUP:
        tks_timeline_view_toggle_flag(self, TKS_FLAG_FOLDED);
        break;
    case TKS_HIT_HEADER:
        if (hit->track->intervals)
            tks_document_choose_pair(document,
                                     tks_intervals_plan(hit->track->intervals)->rule->name);
        else if (tks_track_n_rows(hit->track) > 1)
            tks_timeline_view_toggle_flag(self, TKS_FLAG_FOLDED);
        break;
    case TKS_HIT_BEFORE:
    case TKS_HIT_AFTER:
        edge = pick_of_hit(hit, (TksRange){hit->time, hit->time});
        tks_document_go_to_record(document, hit->track, hit->depth, hit->kind == TKS_HIT_BEFORE,
                                  &edge);
        break;
    case TKS_HIT_INTERVALS:
        tks_document_go_to_worst(document, hit->track->intervals, TKS_NONE, hit->range);
        break;
    case TKS_HIT_WAKING:
        tks_document_go_to_waker(document, hit->track->lane, hit->range.from);
        break;
    case TKS_HIT_RULER:
    case TKS_HIT_TRACK:
        tks_document_select(document, NULL);
        break;
    default:
        pick_record(self, hit);
    }
}

void tks_timeline_view_press(TksTimelineView *self, int n_presses, double x, double y,
                             GtkGestureSingle *gesture)
{
    g_auto(TksHit) hit = {0};

    tks_timeline_view_hit(self, x, y, &hit);
    if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY) {
        gtk_widget_grab_focus(self->canvas);
        focus_hit(self, &hit);
        if (!pick_record(self, &hit) && hit.track && !hit.track->intervals) {
            TksPick place = pick_of_hit(&hit, (TksRange){hit.time, hit.time});

            tks_document_pick(self->document, &place);
        }
        gtk_widget_translate_coordinates(self->canvas, GTK_WIDGET(self), x, y, &x, &y);
        tks_popup_at(self->popover, x, y);
    } else if (n_presses == 2 && hit.kind == TKS_HIT_SPANS && hit.range.from < hit.range.to) {
        tks_document_select(self->document, &hit.range);
    }
}

const char *tks_hit_cursor(TksHitKind kind)
{
    switch (kind) {
    case TKS_HIT_HANDLE:
        return "grab";
    case TKS_HIT_HANDLE_START:
    case TKS_HIT_HANDLE_END:
    case TKS_HIT_SELECTION_START:
    case TKS_HIT_SELECTION_END:
        return "col-resize";
    case TKS_HIT_GROUP:
    case TKS_HIT_BEFORE:
    case TKS_HIT_AFTER:
    case TKS_HIT_INTERVALS:
    case TKS_HIT_WAKING:
        return "pointer";
    default:
        return NULL;
    }
}
