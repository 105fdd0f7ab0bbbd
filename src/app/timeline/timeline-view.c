#include <glib/gi18n.h>

#include "app/timeline/timeline-private.h"

#define SCROLL_STEP 48

G_DEFINE_FINAL_TYPE(TksTimelineView, tks_timeline_view, ADW_TYPE_BIN)

TksTimeline tks_timeline_view_describe(TksTimelineView *self)
{
    const TksDocument *document = self->document;

    return (TksTimeline){
        .tracks = document->tracks,
        .frame = self->frame,
        .view = document->view.viewport,
        .width = MAX(gtk_widget_get_width(self->canvas), 2 * TKS_HEADER_WIDTH),
        .height = gtk_widget_get_height(self->canvas),
        .header_width = TKS_HEADER_WIDTH,
        .scroll = (int)gtk_adjustment_get_value(self->scroll),
        .has_overview = TRUE,
        .has_selection = document->view.has_selection,
        .selection = document->view.scope,
        .has_highlight = document->pick.kind != TKS_PICK_NOTHING,
        .highlight = document->pick.range,
        .highlight_label = document->pick.label,
        .trail = document->trail,
        .markers = &g_array_index(document->markers, TksMarker, 0),
        .n_markers = document->markers->len,
        .wall_clock = document->wall_clock,
        .focus_id = self->focus_id,
    };
}

void tks_timeline_view_hit(TksTimelineView *self, double x, double y, TksHit *hit)
{
    TksTimeline timeline = tks_timeline_view_describe(self);

    tks_timeline_hit(&timeline, self->painter, x, y, hit);
}

typedef struct {
    TksFrameRequest *request;
    TksFrame *frame;
} Framing;

static gboolean compute_frame(gpointer data, const TksJob *job, GError **error)
{
    Framing *framing = data;

    return (framing->frame = tks_frame_compute(framing->request, job, error)) != NULL;
}

static void take_frame(gpointer owner, gpointer data, const GError *error)
{
    TksTimelineView *self = owner;

    if (error)
        tks_toast(self, error->message);
    g_clear_pointer(&self->frame, tks_frame_unref);
    self->frame = g_steal_pointer(&((Framing *)data)->frame);
    gtk_widget_queue_draw(self->canvas);
}

static void clear_framing(gpointer data)
{
    Framing *framing = data;

    tks_frame_request_free(framing->request);
    g_clear_pointer(&framing->frame, tks_frame_unref);
}

static void request_frame(TksTimelineView *self)
{
    static const TksWork work = {compute_frame, take_frame, .clear = clear_framing};
    const TksDocument *document = self->document;
    TksTimeline timeline = tks_timeline_view_describe(self);
    Framing *framing;

    gtk_widget_queue_draw(self->canvas);
    if (timeline.height <= 0)
        return;
    framing = g_new0(Framing, 1);
    framing->request = tks_timeline_request(&timeline);
    if (document->has_marked) {
        g_autofree char *id = g_strconcat("pair/", document->chosen_pair, NULL);

        tks_frame_request_mark(framing->request, id, document->marked);
    }
    tks_frame_request_mark_causes(framing->request, document->causes);
    self->worker.is_continual = TRUE;
    tks_worker_follow(&self->worker, &work, self, framing);
}

static void lay_out(TksTimelineView *self)
{
    TksTimeline timeline = tks_timeline_view_describe(self);
    double page = MAX(timeline.height - tks_timeline_tracks_top(&timeline), 1);
    int height = tks_track_list_height(timeline.tracks);

    gtk_adjustment_configure(self->scroll, timeline.scroll, 0, MAX(height, page), SCROLL_STEP,
                             0.9 * page, page);
    request_frame(self);
}

static void explain_emptiness(TksTimelineView *self)
{
    const char *text = *gtk_editable_get_text(self->search_entry)
                           ? _("No track has that in its name.")
                           : _("Every track is hidden. Right-click to show them again.");

    tks_label_show(self->placeholder, tks_track_list_height(self->document->tracks) ? NULL : text);
}

static void on_document_changed(TksTimelineView *self, TksChange changes)
{
    if (changes & TKS_CHANGE_RECORDING) {
        tks_worker_cancel(&self->worker);
        g_clear_pointer(&self->frame, tks_frame_unref);
        tks_worker_cancel(&self->asking);
        self->wait.lane = TKS_NONE;
        tks_track_list_set_search(self->document->tracks,
                                  gtk_editable_get_text(self->search_entry));
    }
    if (changes & TKS_CHANGE_TRACKS) {
        explain_emptiness(self);
        lay_out(self);
    } else if (changes & (TKS_CHANGE_VIEW | TKS_CHANGE_MARKED | TKS_CHANGE_CAUSES)) {
        request_frame(self);
    }
    if (changes & TKS_CHANGE_TRAIL)
        tks_timeline_view_follow_trail(self);
    if (changes & TKS_CHANGE_PICK)
        tks_timeline_view_follow_pick(self);
    gtk_widget_queue_draw(self->canvas);
}

static void draw(GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
    TksTimelineView *self = data;
    TksTimeline timeline = tks_timeline_view_describe(self);

    tks_screen_painter_update(self->painter, canvas, self->document->show_ticks);
    tks_timeline_paint(&timeline, self->painter, cr);
}

static void on_search_changed(TksTimelineView *self)
{
    tks_track_list_set_search(self->document->tracks, gtk_editable_get_text(self->search_entry));
    gtk_adjustment_set_value(self->scroll, 0);
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
}

void tks_timeline_view_find_track(TksTimelineView *self)
{
    gtk_search_bar_set_search_mode(self->search_bar, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
}

void tks_timeline_view_focus(TksTimelineView *self)
{
    gtk_widget_grab_focus(self->canvas);
}

double tks_timeline_view_anchor(TksTimelineView *self)
{
    TksTimeline timeline = tks_timeline_view_describe(self);
    TksWide picked = (timeline.highlight.from + timeline.highlight.to) / 2;

    if (self->has_pointer && self->pointer_x >= timeline.header_width)
        return tks_timeline_fraction(&timeline, self->pointer_x);
    if (timeline.has_highlight && tks_range_contains(tks_viewport_range(timeline.view), picked))
        return tks_viewport_fraction(timeline.view, picked);
    return 0.5;
}

GStrv tks_timeline_view_list_visible(TksTimelineView *self)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    TksTimeline timeline = tks_timeline_view_describe(self);
    g_autoptr(GPtrArray) shown = tks_timeline_list_shown(&timeline);

    for (guint i = 0; i < shown->len; i++)
        g_strv_builder_add(ids, ((const TksTrackRow *)shown->pdata[i])->track->id);
    return g_strv_builder_end(ids);
}

void tks_timeline_view_bind(TksTimelineView *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->canvas), draw, self, NULL);
    tks_connect(self->canvas, "resize", lay_out, self);
    tks_connect(self->scroll, "value-changed", request_frame, self);
    tks_connect(self->search_entry, "changed", on_search_changed, self);
    tks_connect(self->search_entry, "activate", tks_timeline_view_focus, self);
    tks_connect(self->search_entry, "stop-search", tks_timeline_view_focus, self);
    tks_timeline_view_add_pointer(self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_timeline_view_dispose(GObject *object)
{
    TksTimelineView *self = TKS_TIMELINE_VIEW(object);

    g_clear_pointer(&self->popover, gtk_widget_unparent);
    G_OBJECT_CLASS(tks_timeline_view_parent_class)->dispose(object);
}

static void tks_timeline_view_finalize(GObject *object)
{
    TksTimelineView *self = TKS_TIMELINE_VIEW(object);

    tks_worker_cancel(&self->worker);
    g_clear_object(&self->document);
    g_clear_pointer(&self->frame, tks_frame_unref);
    tks_painter_free(self->painter);
    tks_worker_cancel(&self->asking);
    g_free(self->wait_text);
    g_free(self->focus_id);
    G_OBJECT_CLASS(tks_timeline_view_parent_class)->finalize(object);
}

static void tks_timeline_view_class_init(TksTimelineViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_timeline_view_dispose;
    G_OBJECT_CLASS(klass)->finalize = tks_timeline_view_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("timeline-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksTimelineView, canvas);
    gtk_widget_class_bind_template_child(widget_class, TksTimelineView, scroll);
    gtk_widget_class_bind_template_child(widget_class, TksTimelineView, search_bar);
    gtk_widget_class_bind_template_child(widget_class, TksTimelineView, search_entry);
    gtk_widget_class_bind_template_child(widget_class, TksTimelineView, placeholder);
    gtk_widget_class_bind_template_child(widget_class, TksTimelineView, menu);
    tks_timeline_view_add_keys(widget_class);
}

static void tks_timeline_view_init(TksTimelineView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->painter = tks_screen_painter_new(self->canvas);
    self->popover = tks_context_menu_new(GTK_WIDGET(self), self->menu);
    gtk_search_bar_connect_entry(self->search_bar, self->search_entry);
}
