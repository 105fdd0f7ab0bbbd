/* Dragging, scrolling and hovering in the timeline. */
#include <math.h>

#include "app/timeline/timeline-private.h"

#define DRAG_THRESHOLD 4
#define SNAP_PIXELS 6
#define WHEEL_ZOOM 1.35
#define WHEEL_PIXELS 60

static double pixels_to_fraction(TksTimelineView *self, double pixels)
{
    TksTimeline timeline = tks_timeline_view_describe(self);

    return tks_timeline_fraction(&timeline, pixels) - tks_timeline_fraction(&timeline, 0);
}

static double fraction_at(TksTimelineView *self, double x)
{
    TksTimeline timeline = tks_timeline_view_describe(self);

    return CLAMP(tks_timeline_fraction(&timeline, x), 0, 1);
}

static TksWide overview_time_at(TksTimelineView *self, double x)
{
    return tks_viewport_edge_at(tks_viewport_of(self->document->view.bounds), fraction_at(self, x));
}

static TksWide snap(TksTimelineView *self, double fraction)
{
    TksViewport view = self->document->view.viewport;
    TksWide time = tks_viewport_edge_at(view, fraction);

    if (self->frame)
        tks_frame_snap(self->frame, &time,
                       tks_viewport_length(view) * pixels_to_fraction(self, SNAP_PIXELS));
    return time;
}

static TksWide snapped_time_at(TksTimelineView *self, double x)
{
    return snap(self, fraction_at(self, x));
}

TksWide tks_timeline_view_snapped_anchor(TksTimelineView *self)
{
    return snap(self, tks_timeline_view_anchor(self));
}

static TksDrag choose_drag(TksTimelineView *self, const TksHit *hit, double x)
{
    const TksDocument *document = self->document;
    TksRange visible = tks_viewport_range(document->view.viewport);
    gboolean shows_all =
        tks_viewport_equal(document->view.viewport, tks_viewport_of(document->view.bounds));

    switch (hit->kind) {
    case TKS_HIT_HANDLE:
    case TKS_HIT_OVERVIEW:
        self->drag_anchor = overview_time_at(self, x);
        return hit->kind == TKS_HIT_HANDLE && !shows_all ? TKS_DRAG_HANDLE
                                                         : TKS_DRAG_OVERVIEW_RANGE;
    case TKS_HIT_HANDLE_START:
    case TKS_HIT_HANDLE_END:
        self->drag_anchor = hit->kind == TKS_HIT_HANDLE_START ? visible.to : visible.from;
        return TKS_DRAG_OVERVIEW_RANGE;
    case TKS_HIT_SELECTION_START:
    case TKS_HIT_SELECTION_END:
        self->drag_anchor = hit->kind == TKS_HIT_SELECTION_START ? document->view.scope.to
                                                                 : document->view.scope.from;
        return TKS_DRAG_SELECT;
    default:
        self->drag_anchor = snapped_time_at(self, x);
        return x < TKS_HEADER_WIDTH ? TKS_DRAG_NONE : TKS_DRAG_SELECT;
    }
}

static void on_drag_begin(TksTimelineView *self, double x, double y, GtkGestureSingle *gesture)
{
    GdkModifierType state =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    guint button = gtk_gesture_single_get_current_button(gesture);
    g_auto(TksHit) hit = {0};

    gtk_widget_grab_focus(self->canvas);
    tks_timeline_view_hit(self, x, y, &hit);
    self->has_moved = FALSE;
    self->drag_view = self->document->view.viewport;
    self->drag_scroll = gtk_adjustment_get_value(self->scroll);
    self->drag = button == GDK_BUTTON_MIDDLE || state & GDK_SHIFT_MASK ? TKS_DRAG_PAN
                                                                       : choose_drag(self, &hit, x);
}

static TksRange range_from_anchor(const TksTimelineView *self, TksWide time)
{
    TksWide from = MIN(time, self->drag_anchor);

    return (TksRange){from, MAX(MAX(time, self->drag_anchor), from + 1)};
}

static void on_drag_update(TksTimelineView *self, double dx, double dy, GtkGestureDrag *gesture)
{
    TksDocument *document = self->document;
    TksRange bounds = document->view.bounds;
    TksViewport view = self->drag_view;
    TksRange range;
    double x;

    if (!(self->has_moved |= hypot(dx, dy) >= DRAG_THRESHOLD))
        return;
    gtk_gesture_drag_get_start_point(gesture, &x, NULL);
    switch (self->drag) {
    case TKS_DRAG_NONE:
        return;
    case TKS_DRAG_SELECT:
        range = range_from_anchor(self, snapped_time_at(self, x + dx));
        tks_document_select(document, &range);
        return;
    case TKS_DRAG_PAN:
        gtk_adjustment_set_value(self->scroll, self->drag_scroll - dy);
        view = tks_viewport_pan(view, -pixels_to_fraction(self, dx), bounds);
        break;
    case TKS_DRAG_HANDLE:
        view = tks_viewport_pan(view,
                                pixels_to_fraction(self, dx) * (double)(bounds.to - bounds.from) /
                                    tks_viewport_length(view),
                                bounds);
        break;
    case TKS_DRAG_OVERVIEW_RANGE:
        range = range_from_anchor(self, overview_time_at(self, x + dx));
        view = tks_viewport_clamp(tks_viewport_of(range), bounds);
        break;
    }
    tks_document_move(document, view, TKS_MOVE_GLIDE);
}

static void on_drag_end(TksTimelineView *self, double dx, double dy, GtkGestureDrag *gesture)
{
    g_auto(TksHit) hit = {0};
    double x, y;

    if (!self->has_moved && self->drag != TKS_DRAG_PAN &&
        gtk_gesture_drag_get_start_point(gesture, &x, &y)) {
        tks_timeline_view_hit(self, x, y, &hit);
        tks_timeline_view_click(self, &hit);
    }
    self->drag = TKS_DRAG_NONE;
}

static gboolean on_scroll(TksTimelineView *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    GdkModifierType state =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
    double pixels = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL
                        ? WHEEL_PIXELS
                        : 2;

    if (state & GDK_CONTROL_MASK)
        tks_document_zoom(self->document, pow(WHEEL_ZOOM, -dy * pixels / WHEEL_PIXELS),
                          tks_timeline_view_anchor(self));
    else if (state & GDK_SHIFT_MASK || fabs(dx) > fabs(dy))
        tks_document_pan(self->document,
                         pixels_to_fraction(self, (fabs(dx) > fabs(dy) ? dx : dy) * pixels));
    else
        gtk_adjustment_set_value(self->scroll,
                                 gtk_adjustment_get_value(self->scroll) + dy * pixels);
    return TRUE;
}

static void on_pinch_begin(TksTimelineView *self)
{
    self->pinch_scale = 1;
    self->drag = TKS_DRAG_NONE;
    self->has_moved = TRUE;
}

static void on_pinch(TksTimelineView *self, double scale, GtkGesture *gesture)
{
    double x, y;

    if (scale > 0 && gtk_gesture_get_bounding_box_center(gesture, &x, &y)) {
        tks_document_zoom(self->document, scale / self->pinch_scale, fraction_at(self, x));
        self->pinch_scale = scale;
    }
}

static void on_motion(TksTimelineView *self, double x, double y)
{
    g_auto(TksHit) hit = {0};

    self->has_pointer = TRUE;
    self->pointer_x = x;
    if (self->drag == TKS_DRAG_NONE) {
        tks_timeline_view_hit(self, x, y, &hit);
        gtk_widget_set_cursor_from_name(self->canvas, tks_hit_cursor(hit.kind));
    }
}

static void on_leave(TksTimelineView *self)
{
    self->has_pointer = FALSE;
}

typedef struct {
    TksRecording *recording;
    TksSpan wait;
    char *text;
} Asking;

static gboolean explain_wait(gpointer data, const TksJob *job, GError **error)
{
    Asking *asking = data;

    asking->text =
        tks_wait_explain(asking->recording, asking->wait.lane, asking->wait.range, job, error);
    return asking->text != NULL;
}

static void take_wait(gpointer owner, gpointer data, const GError *error)
{
    TksTimelineView *self = owner;

    tks_set_string(&self->wait_text, error ? error->message : ((Asking *)data)->text);
    gtk_widget_trigger_tooltip_query(self->canvas);
}

static void clear_asking(gpointer data)
{
    tks_recording_unref(((Asking *)data)->recording);
    g_free(((Asking *)data)->text);
}

/* What a wait was in is not in the frame. It is looked up, and the tooltip is then made again. */
static void describe_wait(TksTimelineView *self, TksHit *hit)
{
    static const TksWork work = {explain_wait, take_wait, .clear = clear_asking};

    if (hit->lane != self->wait.lane || hit->range.from != self->wait.range.from) {
        Asking asking = {tks_recording_ref(self->document->recording),
                         {hit->range, hit->event, hit->lane, TKS_NONE},
                         NULL};

        self->wait = asking.wait;
        g_clear_pointer(&self->wait_text, g_free);
        tks_worker_restart(&self->asking, &work, self, g_memdup2(&asking, sizeof asking));
    } else if (self->wait_text && *self->wait_text) {
        g_autofree char *detail = hit->detail;

        hit->detail = g_strconcat(self->wait_text, "\n", detail, NULL);
    }
}

static gboolean on_tooltip(TksTimelineView *self, int x, int y, gboolean by_key,
                           GtkTooltip *tooltip)
{
    g_auto(TksHit) hit = {0};

    if (by_key || self->drag != TKS_DRAG_NONE)
        return FALSE;
    tks_timeline_view_hit(self, x, y, &hit);
    if (hit.is_wait)
        describe_wait(self, &hit);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 8, y - 8, 16, 16});
    return tks_tooltip_fill(tooltip, hit.title, hit.detail);
}

static GtkGesture *add_gesture(TksTimelineView *self, GtkGesture *gesture, guint button)
{
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(gesture), button);
    return tks_add_controller(self->canvas, gesture);
}

/* Each button has gestures of its own. A menu swallows the release of the click that opened it,
 * and a shared gesture would go on waiting for that. */
static void add_buttons(TksTimelineView *self)
{
    for (guint button = GDK_BUTTON_PRIMARY; button <= GDK_BUTTON_MIDDLE; button++) {
        GtkGesture *drag = add_gesture(self, gtk_gesture_drag_new(), button);

        tks_connect(drag, "drag-begin", on_drag_begin, self);
        tks_connect(drag, "drag-update", on_drag_update, self);
        tks_connect(drag, "drag-end", on_drag_end, self);
    }
    tks_connect(add_gesture(self, gtk_gesture_click_new(), GDK_BUTTON_PRIMARY), "pressed",
                tks_timeline_view_press, self);
    tks_connect(add_gesture(self, gtk_gesture_click_new(), GDK_BUTTON_SECONDARY), "pressed",
                tks_timeline_view_press, self);
}

void tks_timeline_view_add_pointer(TksTimelineView *self)
{
    GtkGesture *pinch = tks_add_controller(self->canvas, gtk_gesture_zoom_new());
    GtkEventController *motion =
        tks_add_controller(self->canvas, gtk_event_controller_motion_new());
    GtkEventController *scroll = tks_add_controller(
        self->canvas, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));

    add_buttons(self);
    tks_connect(pinch, "begin", on_pinch_begin, self);
    tks_connect(pinch, "scale-changed", on_pinch, self);
    tks_connect(motion, "enter", on_motion, self);
    tks_connect(motion, "motion", on_motion, self);
    tks_connect(motion, "leave", on_leave, self);
    tks_connect(scroll, "scroll", on_scroll, self);
    tks_connect(self->canvas, "query-tooltip", on_tooltip, self);
}
