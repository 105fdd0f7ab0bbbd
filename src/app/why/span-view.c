#include "app/why/span-view.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/why/pane-parts.h"
#include "base/error.h"
#include "plot/draw/labels.h"

#define SPAN_KEY "tks-span"

struct _TksSpanView {
    AdwBin parent;
    GtkLabel *span_title;
    GtkLabel *span_place;
    GtkLabel *span_wait;
    GtkListBox *span_facts;
    GtkLabel *span_fields;
    GtkSizeGroup *name_widths;

    TksDocument *document;
    TksWorker worker;
};

G_DEFINE_FINAL_TYPE(TksSpanView, tks_span_view, ADW_TYPE_BIN)

typedef struct {
    TksRecording *recording;
    TksSpan span;
    gboolean is_state;
    TksSpanDetails *details;
    guint64 rank;
    guint64 count;
} Reading;

static void clear_reading(gpointer data)
{
    Reading *reading = data;

    tks_recording_unref(reading->recording);
    g_clear_pointer(&reading->details, tks_span_details_free);
}

static void start_reading(TksSpanView *self, const TksWork *work, Reading reading)
{
    reading.recording = tks_recording_ref(self->document->recording);
    tks_worker_restart(&self->worker, work, self, g_memdup2(&reading, sizeof reading));
}

/* Takes `text`. `target` is nullable: the span that a click leads to. */
static void add_fact(TksSpanView *self, int position, const char *name, char *text,
                     const TksSpan *target)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "yalign", 0.0, NULL);
    GtkWidget *box = tks_box_of(GTK_ORIENTATION_HORIZONTAL, 12, label,
                                tks_paragraph_new(text, target ? "accent" : NULL), NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                  target != NULL, "focusable", target != NULL, NULL);

    gtk_widget_add_css_class(label, "dim-label");
    gtk_size_group_add_widget(self->name_widths, label);
    if (target)
        g_object_set_data_full(G_OBJECT(row), SPAN_KEY, g_memdup2(target, sizeof *target), g_free);
    gtk_list_box_insert(self->span_facts, row, position);
    g_free(text);
}

static void visit_fact(TksSpanView *self, GtkListBoxRow *row)
{
    const TksSpan *span = g_object_get_data(G_OBJECT(row), SPAN_KEY);
    TksPick pick = {TKS_PICK_RECORD, span->range, span->event,         span->lane,
                    span->lane,      TKS_NONE,    .wants_tracks = TRUE};

    tks_document_visit_range(self->document, pick.range);
    tks_document_pick(self->document, &pick);
}

static gboolean read_rank(gpointer data, const TksJob *job, GError **error)
{
    Reading *reading = data;

    return tks_span_rank(reading->recording, &reading->span, reading->is_state, &reading->rank,
                         &reading->count, job, error);
}

static void take_rank(gpointer owner, gpointer data, const GError *error)
{
    const Reading *reading = data;
    g_autofree char *rank = tks_format_count(reading->rank);
    g_autofree char *count = tks_format_count(reading->count);

    add_fact(owner, 1, _("Rank"),
             error                 ? g_strdup(error->message)
             : reading->count == 1 ? g_strdup(_("the only one"))
                                   : g_strdup_printf(_("%s of %s, from the longest"), rank, count),
             NULL);
}

static void add_link(TksSpanView *self, const TksSpanLink *link, const TksClock *clock)
{
    const TksRecording *recording = self->document->recording;
    g_autofree char *name = tks_span_describe(&link->other, recording);
    g_autofree char *lane = tks_label_lane(recording, link->other.lane);
    g_autofree char *delay =
        tks_format_length(clock, (long double)ABS((TksWide)link->arrived_at - link->left_at));
    gboolean is_later = link->leaves == (link->arrived_at >= link->left_at);

    add_fact(self, -1, link->leaves ? _("Leads to") : _("Comes from"),
             g_strdup_printf(is_later ? _("%s in %s, %s later") : _("%s in %s, %s earlier"), name,
                             lane, delay),
             &link->other);
}

static void show_details(TksSpanView *self, const TksSpanDetails *details)
{
    const TksRecording *recording = self->document->recording;
    const TksSpan *span = &details->span;
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *name = tks_span_describe(span, recording);
    g_autofree char *lane = tks_label_lane(recording, span->lane);
    g_autofree char *start = tks_format_time(&clock, span->range.from);
    g_autofree char *place = g_strdup_printf(_("in %s, from %s"), lane, start);
    g_autofree char *n_more = tks_format_count(details->n_links - details->links->len);

    gtk_label_set_text(self->span_title, name);
    tks_label_show_figures(self->span_place, place);
    tks_label_show_figures(self->span_wait, details->wait);
    tks_label_show(self->span_fields, details->fields);
    tks_list_box_clear(self->span_facts);
    add_fact(self, -1, _("Length"),
             details->is_open ? g_strdup(_("never ends"))
                              : tks_label_length(&clock, span->range.to - span->range.from),
             NULL);
    if (details->layer == TKS_SPAN_LAYER_CALLS && !details->is_open)
        add_fact(self, -1, _("Self time"), tks_label_length(&clock, details->self), NULL);
    if (details->parent.event != TKS_NONE)
        add_fact(self, -1, _("Parent"), tks_span_describe(&details->parent, recording),
                 &details->parent);
    for (guint i = 0; i < details->links->len; i++)
        add_link(self, &g_array_index(details->links, TksSpanLink, i), &clock);
    if (details->n_links > details->links->len)
        add_fact(self, -1, _("More links"), g_steal_pointer(&n_more), NULL);
}

/* Widens the view, if need be, to where the first link leads. */
static void show_links(TksDocument *document, const TksSpanDetails *details)
{
    g_autoptr(TksTrail) trail = tks_trail_of_links(details, document->recording);
    TksRange visible = tks_viewport_range(document->view.viewport);
    TksRange other;

    if (!trail)
        return;
    other = g_array_index(details->links, TksSpanLink, 0).other.range;
    if (other.to < visible.from || other.from >= visible.to)
        tks_document_visit_range(document, (TksRange){MIN(other.from, details->span.range.from),
                                                      MAX(other.to, details->span.range.to)});
    tks_document_set_trail(document, trail);
}

static gboolean read_details(gpointer data, const TksJob *job, GError **error)
{
    Reading *reading = data;

    reading->details = tks_span_details_new(reading->recording, reading->span.event,
                                            reading->span.lane, reading->span.range, job, error);
    return reading->details != NULL;
}

static void take_details(gpointer owner, gpointer data, const GError *error)
{
    static const TksWork work = {read_rank, take_rank, .clear = clear_reading};
    TksSpanView *self = owner;
    const TksSpanDetails *details = ((Reading *)data)->details;

    gtk_widget_set_visible(GTK_WIDGET(self), details != NULL);
    if (!details) {
        if (!g_error_matches(error, TKS_ERROR, TKS_ERROR_NO_MATCH))
            tks_toast(self, error->message);
        return;
    }
    show_details(self, details);
    show_links(self->document, details);
    if (!details->is_open)
        start_reading(
            self, &work,
            (Reading){.span = details->span, .is_state = details->layer == TKS_SPAN_LAYER_STATE});
}

static void on_document_changed(TksSpanView *self, TksChange changes)
{
    static const TksWork work = {read_details, take_details, .clear = clear_reading};
    const TksPick *pick = &self->document->pick;
    gboolean has_links = self->document->trail && !self->document->trail->is_path;

    /* A step along the links leaves their span on show. */
    if (!(changes & (TKS_CHANGE_PICK | TKS_CHANGE_UNITS)) ||
        (has_links && pick->kind == TKS_PICK_RECORD && pick->label))
        return;
    if (pick->kind == TKS_PICK_RECORD && pick->range.to > pick->range.from && !pick->label) {
        start_reading(self, &work,
                      (Reading){.span = {pick->range, pick->event, pick->lane, TKS_NONE}});
    } else {
        tks_worker_cancel(&self->worker);
        gtk_widget_hide(GTK_WIDGET(self));
    }
}

void tks_span_view_bind(TksSpanView *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_connect(self->span_facts, "row-activated", visit_fact, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_span_view_dispose(GObject *object)
{
    TksSpanView *self = TKS_SPAN_VIEW(object);

    tks_worker_cancel(&self->worker);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_span_view_parent_class)->dispose(object);
}

static void tks_span_view_class_init(TksSpanViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_span_view_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("span-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksSpanView, span_title);
    gtk_widget_class_bind_template_child(widget_class, TksSpanView, span_place);
    gtk_widget_class_bind_template_child(widget_class, TksSpanView, span_wait);
    gtk_widget_class_bind_template_child(widget_class, TksSpanView, span_facts);
    gtk_widget_class_bind_template_child(widget_class, TksSpanView, span_fields);
    gtk_widget_class_bind_template_child(widget_class, TksSpanView, name_widths);
}

static void tks_span_view_init(TksSpanView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
