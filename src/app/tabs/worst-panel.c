#include "app/tabs/worst-panel.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/tabs/explanation-view.h"
#include "app/widgets/table.h"

#define NOT_VISITED (-1)
#define START_COLUMN 2

struct _TksWorstPanel {
    AdwBin parent;
    TksTable *worst_table;
    TksExplanationView *explanation;

    TksDocument *document;
    TksLatency *latency; /* these two are nullable */
    GArray *worst;
    int visited; /* a place in the ranking */
};

G_DEFINE_FINAL_TYPE(TksWorstPanel, tks_worst_panel, ADW_TYPE_BIN)

static int count_ranked(const TksWorstPanel *self)
{
    return self->worst ? (int)self->worst->len : 0;
}

static const TksInterval *ranked(const TksWorstPanel *self, int place)
{
    return &g_array_index(self->worst, TksInterval, place);
}

static gboolean is_picked(const TksWorstPanel *self, int place)
{
    const TksPick *pick = &self->document->pick;
    const TksInterval *interval = ranked(self, place);

    return pick->kind == TKS_PICK_INTERVAL && pick->range.from == interval->start &&
           pick->range.to == interval->end && pick->end_lane == interval->lane;
}

static void show_pick(TksWorstPanel *self)
{
    const TksPick *pick = &self->document->pick;
    g_autofree char *id = NULL;
    const TksInterval *explained = NULL;

    /* Intervals can be alike in everything, so a place that fits is kept. */
    if (pick->kind == TKS_PICK_INTERVAL &&
        (self->visited == NOT_VISITED || !is_picked(self, self->visited))) {
        self->visited = NOT_VISITED;
        for (int place = count_ranked(self) - 1; place >= 0; place--)
            if (is_picked(self, place))
                self->visited = place;
    }
    id = g_strdup_printf("%d", self->visited);
    tks_table_choose(self->worst_table, id);
    if (pick->kind == TKS_PICK_INTERVAL && self->latency &&
        g_strcmp0(self->latency->plan->rule->name, self->document->chosen_pair) == 0)
        explained = &pick->interval;
    else if (count_ranked(self) > 0)
        explained = ranked(self, MAX(self->visited, 0));
    tks_explanation_view_show(self->explanation, self->latency, explained);
}

void tks_worst_panel_show(TksWorstPanel *self, TksLatency *latency, GArray *worst)
{
    TksClock clock = tks_document_clock(self->document);
    GPtrArray *rows = tks_rows_array_new();

    if (worst != self->worst) {
        g_clear_pointer(&self->latency, tks_latency_unref);
        g_clear_pointer(&self->worst, g_array_unref);
        self->latency = latency ? tks_latency_ref(latency) : NULL;
        self->worst = worst ? g_array_ref(worst) : NULL;
        self->visited = NOT_VISITED;
        tks_table_scroll_to_top(self->worst_table);
    }
    for (int place = 0; latency && place < count_ranked(self); place++) {
        const TksInterval *interval = ranked(self, place);
        TksRow *row = tks_row_new(rows, NULL, place);

        tks_row_add_count(row, place + 1)->style = "dim-label";
        tks_row_add_length(row, &clock, interval->length);
        tks_row_add_time(row, &clock, interval->start)->style = "dim-label";
        tks_row_add_text(row, tks_recording_lane_name(latency->plan->recording, interval->lane));
    }
    tks_table_set_rows(self->worst_table, rows);
    show_pick(self);
}

static void visit(TksWorstPanel *self, int place)
{
    self->visited = place;
    tks_document_visit_interval(self->document, ranked(self, place));
}

void tks_worst_panel_step(TksWorstPanel *self, int step)
{
    if (count_ranked(self) == 0)
        tks_toast(self, _("There is no interval to go to here"));
    else
        visit(self, CLAMP(self->visited + step, 0, count_ranked(self) - 1));
}

static void on_row_chosen(TksWorstPanel *self, const TksRow *row)
{
    visit(self, (int)row->tag);
}

static void on_document_changed(TksWorstPanel *self, TksChange changes)
{
    if (changes & TKS_CHANGE_PICK && !(changes & TKS_CHANGE_RECORDING))
        show_pick(self);
}

void tks_worst_panel_bind(TksWorstPanel *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    tks_explanation_view_bind(self->explanation, document);
    tks_connect(self->worst_table, "chosen", on_row_chosen, self);
    tks_connect(self->worst_table, "activated", on_row_chosen, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_worst_panel_dispose(GObject *object)
{
    TksWorstPanel *self = TKS_WORST_PANEL(object);

    g_clear_pointer(&self->latency, tks_latency_unref);
    g_clear_pointer(&self->worst, g_array_unref);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_worst_panel_parent_class)->dispose(object);
}

static void tks_worst_panel_class_init(TksWorstPanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_worst_panel_dispose;
    g_type_ensure(TKS_TYPE_EXPLANATION_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("worst-panel.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksWorstPanel, worst_table);
    gtk_widget_class_bind_template_child(widget_class, TksWorstPanel, explanation);
}

static void tks_worst_panel_init(TksWorstPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->visited = NOT_VISITED;
    tks_table_add_column(self->worst_table, "#", TKS_COLUMN_NUMBER, 1);
    tks_table_add_column(self->worst_table, _("Worst"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->worst_table, _("Start"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->worst_table, _("Lane"), TKS_COLUMN_WIDE_TEXT, 12);
    tks_table_make_optional(self->worst_table, START_COLUMN);
    tks_table_set_placeholder(self->worst_table, _("No interval starts in this range."));
}
