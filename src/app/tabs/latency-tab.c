#include "app/tabs/latency-tab.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/tabs/counter-note.h"
#include "app/tabs/latency-rows.h"
#include "app/widgets/activity.h"
#include "app/widgets/option-links.h"

struct _TksLatencyTab {
    AdwBin parent;
    GtkStack *pages;
    GtkLabel *failure;
    GtkPaned *table_paned;
    TksTable *pair_table;
    GtkLabel *pair_title;
    GtkLabel *pair_warnings;
    GtkLabel *pair_details;
    GtkLabel *pair_counters;
    GtkLabel *left_out;
    GtkWidget *retry_button;
    TksChartView *chart;
    GMenuModel *menu;

    TksDocument *document;
    TksWhyPane *why;
    TksWorker worker;
    TksWorker counting;
    TksMeasurement shown; /* zeroed until the first */
    char *group_id;       /* nullable: the chosen row, if it is a group's */
    int pending_steps;
    gboolean shows_all; /* also the pairs that start folded */
};

G_DEFINE_FINAL_TYPE(TksLatencyTab, tks_latency_tab, ADW_TYPE_BIN)

static void show_measurement(TksLatencyTab *self)
{
    const TksMeasurement *shown = &self->shown;
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *name = NULL;
    g_autofree char *title = NULL;
    g_autofree char *details = NULL;
    g_autofree char *warnings = NULL;

    if (!shown->measured)
        return;
    if (shown->chosen) {
        name =
            g_strconcat(shown->chosen_name, shown->group ? " · " : NULL, shown->group_name, NULL);
        title = tks_text_printable(name);
        details = tks_measurement_describe(shown, &clock);
        warnings = tks_measured_pair_warnings(shown->chosen);
    }
    gtk_stack_set_visible_child_name(self->pages, shown->pairs->len ? "pairs" : "empty");
    tks_latency_rows_show(self->pair_table, shown, self->document, self->shows_all);
    tks_table_choose(self->pair_table,
                     self->group_id && shown->group ? self->group_id : self->document->chosen_pair);
    tks_label_show(self->pair_title, title);
    tks_label_show_with_options(self->pair_warnings, warnings, tks_pair_option_table);
    tks_label_show(self->pair_details, details);
    gtk_widget_set_visible(GTK_WIDGET(self->left_out),
                           self->document->left_out &&
                               (self->shows_all || tks_measurement_count_folded(shown) == 0));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->left_out), self->document->left_out);
    tks_chart_view_show(self->chart, shown->latency, shown->group ? title : NULL);
    tks_why_pane_show(self->why, shown->latency, shown->worst);
}

static void take_steps(TksLatencyTab *self)
{
    if (self->pending_steps == 0 || !self->document->pairs || tks_worker_is_busy(&self->worker))
        return;
    tks_why_pane_step(self->why, self->pending_steps);
    self->pending_steps = 0;
}

static void take_measurement(gpointer owner, gpointer data, const GError *error)
{
    TksLatencyTab *self = owner;
    TksMeasurement *measurement = data;
    TksMeasurement old = self->shown;

    if (!tks_worker_is_busy(&self->worker))
        gtk_widget_remove_css_class(GTK_WIDGET(self->pages), "outdated");
    if (error) {
        /* The last figures belong to another scope, and groups are what takes long or fails. */
        tks_table_fold_all(self->pair_table);
        gtk_label_set_text(self->failure, error->message);
        gtk_stack_set_visible_child_name(self->pages, "failed");
        return;
    }
    self->shown = *measurement;
    *measurement = old;
    show_measurement(self);
    tks_counter_note_show(self->pair_counters, &self->counting,
                          self->shown.chosen ? self->shown.chosen->latency : NULL,
                          self->shown.group ? self->shown.group->number : TKS_NONE);
    take_steps(self);
}

static void ask_for_figures(TksLatencyTab *self, gboolean is_view_moving)
{
    static const TksWork work = {tks_measurement_run, take_measurement, tks_measurement_clear,
                                 tks_activity_show, N_("Measuring…")};
    const TksDocument *document = self->document;
    g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
    TksMeasurement *measurement;

    if (!document->pairs)
        return;
    for (guint i = 0; i < document->pairs->len; i++) {
        const char *name = ((const TksPair *)document->pairs->pdata[i])->rule->name;

        if (tks_table_is_expanded(self->pair_table, name))
            g_strv_builder_add(expanded, name);
    }
    measurement = g_new0(TksMeasurement, 1);
    measurement->pairs = g_ptr_array_ref(document->pairs);
    measurement->scope = document->view.scope;
    measurement->expanded = g_strv_builder_end(expanded);
    measurement->chosen_name = g_strdup(document->chosen_pair);
    if (self->group_id)
        measurement->group_name = g_strdup(self->group_id + strlen(document->chosen_pair) + 1);
    if (is_view_moving)
        gtk_widget_add_css_class(GTK_WIDGET(self->pages), "outdated");
    (is_view_moving ? tks_worker_follow_at_rest : tks_worker_follow)(&self->worker, &work, self,
                                                                     measurement);
}

static void measure(TksLatencyTab *self)
{
    ask_for_figures(self, FALSE);
}

static void on_document_changed(TksLatencyTab *self, TksChange changes)
{
    if (changes & TKS_CHANGE_RECORDING) {
        tks_worker_cancel(&self->worker);
        tks_chart_view_show(self->chart, NULL, NULL);
        tks_why_pane_show(self->why, NULL, NULL);
        tks_measurement_clear(&self->shown);
        gtk_stack_set_visible_child_name(self->pages, "waiting");
    }
    if (changes & TKS_CHANGE_CHOSEN_PAIR)
        g_clear_pointer(&self->group_id, g_free);
    if (changes & (TKS_CHANGE_PAIRS | TKS_CHANGE_CHOSEN_PAIR))
        measure(self);
    else if (changes & TKS_CHANGE_SCOPE)
        ask_for_figures(self, !self->document->view.has_selection);
    else if (changes & TKS_CHANGE_UNITS)
        show_measurement(self);
}

static void on_row_chosen(TksLatencyTab *self, const TksRow *row)
{
    const TksPair *pair;

    if (row->tag == TKS_FOLDED_PAIRS) {
        self->shows_all = TRUE;
        measure(self);
        return;
    }
    pair = self->shown.pairs->pdata[row->tag];
    tks_document_choose_pair(self->document, pair->rule->name);
    if (g_strcmp0(self->group_id, row->is_child ? row->id : NULL) != 0)
        tks_document_mark(self->document, NULL);
    tks_set_string(&self->group_id, row->is_child ? row->id : NULL);
    measure(self);
}

static void on_row_activated(TksLatencyTab *self, const TksRow *row)
{
    if (row->tag != TKS_FOLDED_PAIRS)
        tks_latency_tab_step_worst(self, 1);
}

static gboolean edit_pair(TksLatencyTab *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "doc.edit-pair", NULL);
    return TRUE;
}

void tks_latency_tab_step_worst(TksLatencyTab *self, int step)
{
    self->pending_steps += step;
    take_steps(self);
}

TksChartView *tks_latency_tab_chart(TksLatencyTab *self)
{
    return self->chart;
}

void tks_latency_tab_bind(TksLatencyTab *self, TksDocument *document, TksWhyPane *why, int width)
{
    self->document = g_object_ref(document);
    self->why = why;
    tks_paned_remember(self->table_paned, "table-share", width);
    tks_chart_view_bind(self->chart, document);
    tks_connect(self->pair_table, "chosen", on_row_chosen, self);
    tks_connect(self->pair_table, "activated", on_row_activated, self);
    tks_connect(self->pair_table, "toggled", measure, self);
    tks_connect(self->pair_warnings, "activate-link", edit_pair, self);
    tks_connect(self->retry_button, "clicked", measure, self);
    tks_connect(adw_style_manager_get_default(), "notify::dark", show_measurement, self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_latency_tab_dispose(GObject *object)
{
    TksLatencyTab *self = TKS_LATENCY_TAB(object);

    tks_worker_cancel(&self->worker);
    tks_worker_cancel(&self->counting);
    tks_measurement_clear(&self->shown);
    g_clear_pointer(&self->group_id, g_free);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_latency_tab_parent_class)->dispose(object);
}

static void tks_latency_tab_class_init(TksLatencyTabClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_latency_tab_dispose;
    g_type_ensure(TKS_TYPE_TABLE);
    g_type_ensure(TKS_TYPE_CHART_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("latency-tab.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, pages);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, failure);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, table_paned);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, pair_table);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, pair_title);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, pair_warnings);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, pair_details);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, pair_counters);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, retry_button);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, chart);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, left_out);
    gtk_widget_class_bind_template_child(widget_class, TksLatencyTab, menu);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "doc.delete-pair", NULL);
}

static void tks_latency_tab_init(TksLatencyTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_latency_rows_add_columns(self->pair_table);
    tks_table_set_menu(self->pair_table, self->menu);
}
