#include "app/calls/calls-tab.h"

#include <glib/gi18n.h>

#include "app/calls/call-list.h"
#include "app/calls/flame-view.h"
#include "app/core/helpers.h"
#include "app/widgets/activity.h"

struct _TksCallsTab {
    AdwBin parent;
    GtkToggleButton *bottom_up_button;
    GtkToggleButton *slow_button;
    GtkDropDown *call_source;
    GtkLabel *calls_heading;
    GtkLabel *calls_remarks;
    GtkLabel *calls_placeholder;
    GtkPaned *call_panes;
    TksFlameView *flame;
    TksCallList *call_list;

    TksDocument *document;
    TksWorker worker;
    gboolean is_outdated;
    gboolean is_filling;
    GStrv source_names; /* nullable: those in the drop-down */
};

G_DEFINE_FINAL_TYPE(TksCallsTab, tks_calls_tab, ADW_TYPE_BIN)

typedef struct {
    TksFilter *filter;
    TksIntervals *intervals; /* nullable */
    TksRange range;
    gboolean is_bottom_up;
    char *source_name; /* nullable */
    GStrv source_names;
    guint chosen_source; /* of those */
    TksCallTree *tree;
} Reading;

/* The source that was chosen stays so for as long as the recording has it. */
static gboolean choose_source(Reading *reading, guint32 *source, const TksJob *job, GError **error)
{
    const TksRecording *recording = reading->filter->recording;
    g_autoptr(GArray) sources = tks_call_sources(recording, job, error);

    if (!sources)
        return FALSE;
    reading->source_names = g_new0(char *, sources->len + 1);
    for (guint i = 0; i < sources->len; i++) {
        reading->source_names[i] =
            tks_text_printable(tks_call_source_name(recording, g_array_index(sources, guint32, i)));
        if (g_strcmp0(reading->source_names[i], reading->source_name) == 0)
            reading->chosen_source = i;
    }
    if (sources->len == 0)
        return tks_call_source_find(recording, NULL, source, job, error);
    *source = g_array_index(sources, guint32, reading->chosen_source);
    return TRUE;
}

static gboolean read_calls(gpointer data, const TksJob *job, GError **error)
{
    Reading *reading = data;
    TksCallRequest request = {reading->filter->recording, .lanes = reading->filter->lanes,
                              .range = reading->range, .is_bottom_up = reading->is_bottom_up};
    g_autoptr(TksLatency) latency = NULL;

    if (!choose_source(reading, &request.source, job, error) ||
        (reading->intervals &&
         !(latency = tks_latency_measure(reading->intervals, reading->range, job, error))))
        return FALSE;
    request.latency = latency;
    return (reading->tree = tks_call_tree_new(&request, job, error)) != NULL;
}

static void clear_reading(gpointer data)
{
    Reading *reading = data;

    tks_filter_unref(reading->filter);
    g_clear_pointer(&reading->intervals, tks_intervals_unref);
    g_clear_pointer(&reading->tree, tks_call_tree_unref);
    g_free(reading->source_name);
    g_strfreev(reading->source_names);
}

static void offer_sources(TksCallsTab *self, Reading *reading)
{
    const char *const *names = (const char *const *)reading->source_names;
    g_autoptr(GtkStringList) list = NULL;

    if (!names || (self->source_names && g_strv_equal(names, (const char **)self->source_names)))
        return;
    self->is_filling = TRUE;
    list = gtk_string_list_new(names);
    gtk_drop_down_set_model(self->call_source, G_LIST_MODEL(list));
    gtk_drop_down_set_selected(self->call_source, reading->chosen_source);
    self->is_filling = FALSE;
    gtk_widget_set_visible(GTK_WIDGET(self->call_source), names[0] && names[1]);
    g_strfreev(self->source_names);
    self->source_names = g_steal_pointer(&reading->source_names);
}

static void show_words(TksCallsTab *self, const TksCallTree *tree, const TksClock *clock)
{
    const TksFilter *filter = self->document->filter;
    g_autofree char *what = tree ? tks_call_tree_describe(tree) : NULL;
    g_autofree char *verdict = tree ? tks_call_tree_verdict(tree, clock) : NULL;
    g_autoptr(GString) remarks = g_string_new(verdict);

    for (guint i = 0; tree && i < tree->remarks->len; i++)
        g_string_append_printf(remarks, " %s", (char *)tree->remarks->pdata[i]);
    if (tree && (filter->events || filter->conditions->len > 0))
        g_string_append_printf(remarks, " %s", _("Of the filters, only the lane applies here."));
    gtk_label_set_text(self->calls_heading, what);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->calls_heading), what);
    tks_label_show(self->calls_remarks, g_strchug(remarks->str));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->calls_remarks), remarks->str);
}

/* Either the tree or the reason is NULL. */
static void show(TksCallsTab *self, TksCallTree *tree, const char *reason)
{
    TksClock clock = tks_document_clock(self->document);
    const TksCallTree *old = tks_flame_view_describe(self->flame).tree;

    /* A path means something else the other way up. */
    if (tree && old && tree->is_bottom_up != old->is_bottom_up)
        tks_flame_view_show(self->flame, NULL, FALSE);
    tks_flame_view_show(self->flame, tree, self->document->show_ticks);
    tks_call_list_show(self->call_list, tree, clock);
    if (tree)
        tks_call_list_choose(self->call_list, tks_flame_view_describe(self->flame).chosen);
    show_words(self, tree, &clock);
    tks_label_show(self->calls_placeholder, reason);
    gtk_widget_set_visible(GTK_WIDGET(self->call_panes), !reason || !*reason);
    gtk_widget_remove_css_class(GTK_WIDGET(self->call_panes), "outdated");
}

static void take_calls(gpointer owner, gpointer data, const GError *error)
{
    TksCallsTab *self = owner;
    Reading *reading = data;
    g_autofree char *reason = error                         ? g_strdup(error->message)
                              : reading->tree->n_nodes == 1 ? tks_call_tree_why_empty(reading->tree)
                                                            : NULL;

    self->is_outdated = tks_error_is_cancellation(error);
    offer_sources(self, reading);
    show(self, reason ? NULL : reading->tree, reason);
}

static TksIntervals *chosen_intervals(TksCallsTab *self)
{
    const TksPair *pair = tks_document_chosen_pair(self->document);

    /* After a reload, the earlier recording's pairs stay until the new ones are matched. */
    return pair && pair->intervals &&
                   tks_intervals_plan(pair->intervals)->recording == self->document->recording
               ? pair->intervals
               : NULL;
}

/* It reads every call of the scope, so it waits until it is looked at. */
static void refresh(TksCallsTab *self)
{
    static const TksWork work = {read_calls, take_calls, clear_reading, tks_activity_show,
                                 N_("Reading calls…")};
    GtkStringObject *source = gtk_drop_down_get_selected_item(self->call_source);
    Reading *reading;

    if (!self->is_outdated || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->is_outdated = FALSE;
    reading = g_new0(Reading, 1);
    reading->filter = tks_filter_ref(self->document->filter);
    reading->range = self->document->view.scope;
    reading->is_bottom_up = gtk_toggle_button_get_active(self->bottom_up_button);
    reading->source_name = source ? g_strdup(gtk_string_object_get_string(source)) : NULL;
    if (gtk_toggle_button_get_active(self->slow_button) && chosen_intervals(self))
        reading->intervals = tks_intervals_ref(chosen_intervals(self));
    tks_worker_follow_at_rest(&self->worker, &work, self, reading);
}

static void outdate(TksCallsTab *self)
{
    if (self->is_filling)
        return;
    tks_worker_cancel(&self->worker);
    self->is_outdated = TRUE;
    gtk_widget_add_css_class(GTK_WIDGET(self->call_panes), "outdated");
    refresh(self);
}

static void on_document_changed(TksCallsTab *self, TksChange changes)
{
    TksChange of_pair = TKS_CHANGE_PAIRS | TKS_CHANGE_CHOSEN_PAIR;

    if (changes & of_pair)
        gtk_widget_set_visible(GTK_WIDGET(self->slow_button), chosen_intervals(self) != NULL);
    if (changes & (TKS_CHANGE_SCOPE | TKS_CHANGE_FILTER | TKS_CHANGE_UNITS) ||
        (changes & of_pair && gtk_toggle_button_get_active(self->slow_button)))
        outdate(self);
}

void tks_calls_tab_bind(TksCallsTab *self, TksDocument *document)
{
    self->document = g_object_ref(document);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    tks_connect(self->bottom_up_button, "toggled", outdate, self);
    tks_connect(self->slow_button, "toggled", outdate, self);
    tks_connect(self->call_source, "notify::selected", outdate, self);
    tks_connect(self->flame, "chosen", tks_call_list_choose, self->call_list);
    tks_connect(self->call_list, "chosen", tks_flame_view_choose, self->flame);
    tks_connect(self->call_list, "activated", tks_flame_view_zoom, self->flame);
    tks_document_watch(document, on_document_changed, self);
}

TksFlame tks_calls_tab_flame(TksCallsTab *self)
{
    return gtk_widget_get_mapped(GTK_WIDGET(self)) ? tks_flame_view_describe(self->flame)
                                                   : (TksFlame){0};
}

static void tks_calls_tab_dispose(GObject *object)
{
    TksCallsTab *self = TKS_CALLS_TAB(object);

    self->is_filling = TRUE; /* the drop-down empties itself as it goes */
    tks_worker_cancel(&self->worker);
    g_clear_object(&self->document);
    g_clear_pointer(&self->source_names, g_strfreev);
    G_OBJECT_CLASS(tks_calls_tab_parent_class)->dispose(object);
}

static void tks_calls_tab_class_init(TksCallsTabClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_calls_tab_dispose;
    g_type_ensure(TKS_TYPE_CALL_LIST);
    g_type_ensure(TKS_TYPE_FLAME_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("calls-tab.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, bottom_up_button);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, slow_button);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, call_source);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, calls_heading);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, calls_remarks);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, calls_placeholder);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, call_panes);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, flame);
    gtk_widget_class_bind_template_child(widget_class, TksCallsTab, call_list);
}

static void tks_calls_tab_init(TksCallsTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
