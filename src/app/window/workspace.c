#include "app/document/view.h"
#include "app/widgets/activity.h"
#include "app/widgets/table.h"
#include "app/window/workspace-private.h"

#define LEAST_WIDTH_WITH_CHART 780 /* beside the side pane */

G_DEFINE_FINAL_TYPE(TksWorkspace, tks_workspace, ADW_TYPE_BIN)

static void on_tab_changed(TksWorkspace *self)
{
    gpointer tab = gtk_stack_get_visible_child(self->tabs);

    gtk_widget_set_visible(GTK_WIDGET(self->filters),
                           tab == self->summary || tab == self->records || tab == self->calls);
    gtk_widget_set_visible(GTK_WIDGET(self->scope_label),
                           tab == self->summary || tab == self->latency || tab == self->calls);
    gtk_widget_set_visible(self->new_pair_button, tab == self->latency);
}

/* In a narrow window the side pane takes the place of the chart. */
static void fit_chart(TksWorkspace *self, gboolean has_pane)
{
    gtk_widget_set_visible(GTK_WIDGET(tks_latency_tab_chart(self->latency)),
                           !has_pane ||
                               gtk_paned_get_position(self->side_paned) >= LEAST_WIDTH_WITH_CHART);
}

static gboolean fit_when_idle(gpointer data)
{
    TksWorkspace *self = data;

    self->fitting = 0;
    fit_chart(self, gtk_widget_get_visible(GTK_WIDGET(self->why)));
    return G_SOURCE_REMOVE;
}

/* The width is learnt during the layout, which is no time to change it. */
static void queue_fitting(TksWorkspace *self)
{
    if (!self->fitting)
        self->fitting = g_idle_add(fit_when_idle, self);
}

static void on_document_changed(TksWorkspace *self, TksChange changes)
{
    if (changes & (TKS_CHANGE_SCOPE | TKS_CHANGE_VIEW | TKS_CHANGE_UNITS)) {
        TksClock clock = tks_document_clock(self->document);
        g_autofree char *scope = tks_view_describe_scope(&self->document->view, &clock);

        gtk_label_set_text(self->scope_label, scope);
    }
    if (changes & TKS_CHANGE_FILE)
        tks_toast_withdraw_undo(self);
    if (changes & TKS_CHANGE_PICK && self->document->pick.wants_fields)
        gtk_stack_set_visible_child(self->tabs, GTK_WIDGET(self->records));
    gtk_widget_set_visible(self->reload_bar, self->document->is_stale);
    tks_workspace_update_actions(self);
}

TksWorkspace *tks_workspace_new(TksDocument *document, int width, int height)
{
    TksWorkspace *self = g_object_new(TKS_TYPE_WORKSPACE, NULL);

    self->document = g_object_ref(document);
    self->actions = g_simple_action_group_new();
    tks_workspace_add_actions(self);
    /* A profiler's samples show little on a timeline, so their flame graph gets the room. */
    if (tks_recording_has_stacks(document->recording) && document->setup->pairs->len == 0) {
        gtk_stack_set_visible_child(self->tabs, GTK_WIDGET(self->calls));
        gtk_paned_set_position(self->paned, height / 3);
    } else {
        tks_paned_remember(self->paned, "timeline-share", height);
    }
    tks_paned_remember(self->side_paned, "workspace-share", width);
    tks_why_pane_bind(self->why, document);
    tks_notes_bar_bind(self->notes, document);
    tks_timeline_view_bind(self->timeline, document);
    tks_filter_bar_bind(self->filters, document);
    tks_latency_tab_bind(self->latency, document, self->why,
                         gtk_paned_get_position(self->side_paned));
    tks_summary_tab_bind(self->summary, document);
    tks_records_tab_bind(self->records, document);
    tks_markers_tab_bind(self->markers, document);
    tks_calls_tab_bind(self->calls, document);
    tks_connect(self->tabs, "notify::visible-child", on_tab_changed, self);
    tks_connect(self->side_paned, "notify::position", queue_fitting, self);
    tks_connect(self->why, "notify::visible", queue_fitting, self);
    tks_connect(document, "message", tks_toast, self);
    tks_connect(document, "progress", tks_activity_show, self);
    tks_document_watch(document, on_document_changed, self);
    on_tab_changed(self);
    fit_chart(self, TRUE);
    return self;
}

GActionGroup *tks_workspace_actions(TksWorkspace *self)
{
    return G_ACTION_GROUP(self->actions);
}

static void tks_workspace_dispose(GObject *object)
{
    TksWorkspace *self = TKS_WORKSPACE(object);

    tks_worker_cancel(&self->copying);
    tks_worker_cancel(&self->exporting);
    g_clear_handle_id(&self->fitting, g_source_remove);
    g_signal_handlers_disconnect_by_data(self->tabs, self);
    g_signal_handlers_disconnect_by_data(self->side_paned, self);
    g_signal_handlers_disconnect_by_data(self->why, self);
    g_clear_object(&self->document);
    g_clear_object(&self->actions);
    g_clear_pointer(&self->pair_start, g_free);
    G_OBJECT_CLASS(tks_workspace_parent_class)->dispose(object);
}

static void tks_workspace_class_init(TksWorkspaceClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_workspace_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("workspace.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, reload_bar);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, notes);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, side_paned);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, why);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, paned);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, timeline);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, tabs);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, filters);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, scope_label);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, new_pair_button);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, latency);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, summary);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, records);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, markers);
    gtk_widget_class_bind_template_child(widget_class, TksWorkspace, calls);
    g_type_ensure(TKS_TYPE_ACTIVITY);
    g_type_ensure(TKS_TYPE_NOTES_BAR);
    g_type_ensure(TKS_TYPE_TIMELINE_VIEW);
    g_type_ensure(TKS_TYPE_FILTER_BAR);
    g_type_ensure(TKS_TYPE_LATENCY_TAB);
    g_type_ensure(TKS_TYPE_SUMMARY_TAB);
    g_type_ensure(TKS_TYPE_RECORDS_TAB);
    g_type_ensure(TKS_TYPE_MARKERS_TAB);
    g_type_ensure(TKS_TYPE_CALLS_TAB);
    g_type_ensure(TKS_TYPE_TABLE);
    g_type_ensure(TKS_TYPE_WHY_PANE);
}

static void tks_workspace_init(TksWorkspace *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
