#include "app/why/why-pane.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/why/cause-list.h"
#include "app/why/explanation-view.h"
#include "app/why/span-view.h"
#include "app/widgets/table.h"

#define NOT_VISITED (-1)
#define START_COLUMN 2
#define N_RANKED_OF_CAUSE 100

struct _TksWhyPane {
    AdwBin parent;
    GtkLabel *why_title;
    GtkLabel *interval_title; /* shown in the bar unless a span comes between */
    GtkScrolledWindow *why_scroller;
    TksSpanView *span;
    GtkWidget *interval_section;
    TksExplanationView *explanation;
    TksCauseList *cause_list;
    TksTable *worst_table;

    TksDocument *document;
    gboolean is_open;
    TksLatency *latency; /* these three are nullable */
    GArray *worst;
    GArray *ranking; /* those, or the worst of the chosen cause */
    int visited;     /* a place in the ranking */

    /* Nullable. A picked interval stays explained, and set against the same others, while the
     * user zooms in on it or clicks along its path. */
    TksLatency *held_latency;
    TksInterval held;
};

G_DEFINE_FINAL_TYPE(TksWhyPane, tks_why_pane, ADW_TYPE_BIN)

static int count_ranked(const TksWhyPane *self)
{
    return self->ranking ? (int)self->ranking->len : 0;
}

static const TksInterval *ranked(const TksWhyPane *self, int place)
{
    return &g_array_index(self->ranking, TksInterval, place);
}

static void update_visibility(TksWhyPane *self)
{
    gtk_widget_set_visible(self->interval_section, self->latency != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self),
                           self->is_open &&
                               (self->latency || gtk_widget_get_visible(GTK_WIDGET(self->span))));
}

static void scroll_to_top(TksWhyPane *self)
{
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->why_scroller), 0);
}

static void place_title(TksWhyPane *self)
{
    gboolean has_span = gtk_widget_get_visible(GTK_WIDGET(self->span));

    gtk_label_set_text(self->why_title,
                       has_span ? _("Span") : gtk_label_get_text(self->interval_title));
    gtk_widget_set_visible(GTK_WIDGET(self->interval_title), has_span);
}

static void on_span_shown(TksWhyPane *self)
{
    self->is_open |= gtk_widget_get_visible(GTK_WIDGET(self->span));
    place_title(self);
    scroll_to_top(self);
    update_visibility(self);
}

/* The interval to explain, and what to set it against. FALSE if there is none. */
static gboolean find_subject(TksWhyPane *self, TksLatency **latency, TksInterval *interval)
{
    if (!self->held_latency && count_ranked(self) == 0)
        return FALSE;
    *latency = self->held_latency ? self->held_latency : self->latency;
    *interval = self->held_latency ? self->held : *ranked(self, MAX(self->visited, 0));
    return TRUE;
}

static gboolean is_held(const TksWhyPane *self, int place)
{
    const TksInterval *interval = ranked(self, place);

    return interval->start == self->held.start && interval->end == self->held.end &&
           interval->lane == self->held.lane;
}

/* With `draws_path`, a held interval's path is put on the timeline. */
static void show_subject(TksWhyPane *self, gboolean draws_path)
{
    g_autofree char *id = NULL;
    TksLatency *latency = NULL;
    TksInterval interval;
    gboolean has_subject;

    /* Intervals can be alike in everything, so a place that fits is kept. */
    if (self->held_latency && (self->visited == NOT_VISITED || !is_held(self, self->visited))) {
        self->visited = NOT_VISITED;
        for (int place = count_ranked(self) - 1; place >= 0; place--)
            if (is_held(self, place))
                self->visited = place;
    }
    id = g_strdup_printf("%d", self->visited);
    tks_table_choose(self->worst_table, id);
    if (!(has_subject = find_subject(self, &latency, &interval))) {
        gtk_label_set_text(self->interval_title, "");
        place_title(self);
    }
    tks_explanation_view_show(self->explanation, latency, has_subject ? &interval : NULL,
                              draws_path && self->held_latency);
}

static void show_title(TksWhyPane *self, const TksExplanation *explanation)
{
    g_autofree char *name = tks_text_printable(explanation->latency->plan->rule->name);
    g_autofree char *rank = tks_format_count(explanation->rank);
    g_autofree char *count = tks_format_count(explanation->latency->statistics.count);
    g_autofree char *title = explanation->rank == 1
                                 ? g_strdup_printf(_("%s · worst of %s"), name, count)
                                 : g_strdup_printf(_("%s · number %s of %s"), name, rank, count);

    gtk_label_set_text(self->interval_title, title);
    place_title(self);
}

static void show_ranking(TksWhyPane *self)
{
    const TksCauseMarks *causes = &self->document->causes;
    TksClock clock = tks_document_clock(self->document);
    GPtrArray *rows = tks_rows_array_new();

    g_clear_pointer(&self->ranking, g_array_unref);
    if (self->worst)
        self->ranking = tks_cause_marks_choose(causes)
                            ? tks_cause_marks_rank(causes, N_RANKED_OF_CAUSE)
                            : g_array_ref(self->worst);
    if (self->visited >= count_ranked(self))
        self->visited = NOT_VISITED;
    for (int place = 0; self->latency && place < count_ranked(self); place++) {
        const TksInterval *interval = ranked(self, place);
        TksRow *row = tks_row_new(rows, NULL, place);

        tks_row_add_count(row, place + 1)->style = "dim-label";
        tks_row_add_length(row, &clock, interval->length);
        tks_row_add_time(row, &clock, interval->start)->style = "dim-label";
        tks_row_add_text(row,
                         tks_recording_lane_name(self->latency->plan->recording, interval->lane));
    }
    tks_table_set_rows(self->worst_table, rows);
}

static void let_go(TksWhyPane *self)
{
    g_clear_pointer(&self->held_latency, tks_latency_unref);
}

static gboolean has_path(const TksWhyPane *self)
{
    return self->document->trail && self->document->trail->is_path;
}

static void hold_pick(TksWhyPane *self)
{
    const TksPick *pick = &self->document->pick;

    let_go(self);
    if (self->latency &&
        g_strcmp0(self->latency->plan->rule->name, self->document->chosen_pair) == 0) {
        self->held_latency = tks_latency_ref(self->latency);
        self->held = pick->interval;
    }
}

void tks_why_pane_show(TksWhyPane *self, TksLatency *latency, GArray *worst)
{
    gboolean is_other = !tks_latencies_are_alike(self->latency, latency);

    if (worst != self->worst) {
        g_clear_pointer(&self->latency, tks_latency_unref);
        g_clear_pointer(&self->worst, g_array_unref);
        self->latency = latency ? tks_latency_ref(latency) : NULL;
        self->worst = worst ? g_array_ref(worst) : NULL;
        self->visited = NOT_VISITED;
        tks_table_scroll_to_top(self->worst_table);
    }
    if (is_other) {
        let_go(self);
        if (has_path(self))
            tks_document_set_trail(self->document, NULL);
        /* A click on another pair's track picks its interval before it is measured. */
        if (latency && self->document->pick.kind == TKS_PICK_INTERVAL &&
            tks_latency_holds(latency, &self->document->pick.interval))
            hold_pick(self);
    }
    tks_cause_list_show(self->cause_list, latency);
    show_ranking(self);
    show_subject(self, has_path(self) || self->document->pick.kind == TKS_PICK_INTERVAL);
    update_visibility(self);
}

static void visit(TksWhyPane *self, int place)
{
    self->visited = place;
    tks_document_visit_interval(self->document, ranked(self, place));
}

void tks_why_pane_step(TksWhyPane *self, int step)
{
    if (count_ranked(self) == 0) {
        tks_toast(self, _("There is no interval to go to here"));
        return;
    }
    self->is_open = TRUE;
    update_visibility(self);
    scroll_to_top(self);
    visit(self, CLAMP(self->visited + step, 0, count_ranked(self) - 1));
}

void tks_why_pane_toggle(TksWhyPane *self)
{
    self->is_open = !self->is_open;
    update_visibility(self);
}

static void on_row_chosen(TksWhyPane *self, const TksRow *row)
{
    visit(self, (int)row->tag);
}

static void on_document_changed(TksWhyPane *self, TksChange changes)
{
    TksPickKind kind = self->document->pick.kind;

    if (changes & TKS_CHANGE_RECORDING)
        return;
    if (changes & TKS_CHANGE_CHOSEN_CAUSE) {
        let_go(self);
        self->visited = NOT_VISITED;
        tks_table_scroll_to_top(self->worst_table);
    }
    if (changes & TKS_CHANGE_CAUSES)
        show_ranking(self);
    if (changes & TKS_CHANGE_PICK && kind == TKS_PICK_INTERVAL)
        hold_pick(self);
    else if (changes & TKS_CHANGE_PICK && kind == TKS_PICK_NOTHING)
        let_go(self);
    if (changes & TKS_CHANGE_CAUSES || (changes & TKS_CHANGE_PICK && kind != TKS_PICK_RECORD))
        show_subject(self, kind == TKS_PICK_INTERVAL || has_path(self));
}

void tks_why_pane_bind(TksWhyPane *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_span_view_bind(self->span, document);
    tks_explanation_view_bind(self->explanation, document);
    tks_cause_list_bind(self->cause_list, document);
    tks_connect(self->span, "notify::visible", on_span_shown, self);
    tks_connect(self->explanation, "explained", show_title, self);
    tks_connect(self->worst_table, "chosen", on_row_chosen, self);
    tks_connect(self->worst_table, "activated", on_row_chosen, self);
    tks_document_watch(document, on_document_changed, self);
    update_visibility(self);
}

static void tks_why_pane_dispose(GObject *object)
{
    TksWhyPane *self = TKS_WHY_PANE(object);

    let_go(self);
    g_clear_pointer(&self->latency, tks_latency_unref);
    g_clear_pointer(&self->worst, g_array_unref);
    g_clear_pointer(&self->ranking, g_array_unref);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_why_pane_parent_class)->dispose(object);
}

static void tks_why_pane_class_init(TksWhyPaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_why_pane_dispose;
    g_type_ensure(TKS_TYPE_CAUSE_LIST);
    g_type_ensure(TKS_TYPE_EXPLANATION_VIEW);
    g_type_ensure(TKS_TYPE_SPAN_VIEW);
    g_type_ensure(TKS_TYPE_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("why-pane.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, why_title);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, interval_title);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, why_scroller);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, span);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, interval_section);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, explanation);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, cause_list);
    gtk_widget_class_bind_template_child(widget_class, TksWhyPane, worst_table);
}

static void tks_why_pane_init(TksWhyPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->is_open = TRUE;
    self->visited = NOT_VISITED;
    tks_table_add_column(self->worst_table, "#", TKS_COLUMN_NUMBER, 1);
    tks_table_add_column(self->worst_table, _("Worst"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->worst_table, _("Start"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->worst_table, _("Lane"), TKS_COLUMN_WIDE_TEXT, 12);
    tks_table_make_optional(self->worst_table, START_COLUMN);
    tks_table_set_placeholder(self->worst_table, _("No interval starts in this range."));
}
