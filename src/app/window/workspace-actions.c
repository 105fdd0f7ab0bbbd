/* What menus, buttons and keys can do to a document. */
#include <glib/gi18n.h>

#include "app/dialogs/compare-dialog.h"
#include "app/dialogs/export-dialog.h"
#include "app/dialogs/pair-dialog.h"
#include "app/dialogs/prompts.h"
#include "app/document/derived.h"
#include "app/document/edits.h"
#include "app/document/navigation.h"
#include "app/document/view.h"
#include "app/window/workspace-private.h"

#define KEY_ZOOM 1.6
#define KEY_PAN 0.15

static void zoom(TksWorkspace *self, GVariant *direction)
{
    tks_document_zoom(self->document, g_variant_get_int32(direction) > 0 ? KEY_ZOOM : 1 / KEY_ZOOM,
                      tks_timeline_view_anchor(self->timeline));
}

static void pan(TksWorkspace *self, GVariant *direction)
{
    tks_document_pan(self->document, KEY_PAN * g_variant_get_int32(direction));
}

static void zoom_to_selection(TksWorkspace *self, GVariant *unused)
{
    TksDocument *document = self->document;

    if (document->view.has_selection)
        tks_document_move(document,
                          tks_viewport_around(document->view.scope, 0.03, document->view.bounds),
                          TKS_MOVE_JUMP);
    else
        tks_document_visit_range(document, document->pick.range);
}

static void zoom_to_all(TksWorkspace *self, GVariant *unused)
{
    tks_document_move(self->document, tks_viewport_of(self->document->view.bounds), TKS_MOVE_JUMP);
}

static void go_back(TksWorkspace *self, GVariant *unused)
{
    tks_document_retrace(self->document, FALSE);
}

static void go_forward(TksWorkspace *self, GVariant *unused)
{
    tks_document_retrace(self->document, TRUE);
}

static void step_record(TksWorkspace *self, GVariant *step)
{
    tks_records_tab_step(self->records, g_variant_get_int32(step));
}

static void step_worst(TksWorkspace *self, GVariant *step)
{
    tks_latency_tab_step_worst(self->latency, g_variant_get_int32(step));
}

static void clear(TksWorkspace *self, GVariant *unused)
{
    tks_document_select(self->document, NULL);
    tks_document_mark(self->document, NULL);
    tks_document_pick(self->document, NULL);
    tks_document_choose_cause(self->document, TKS_NONE);
}

static void add_marker_here(TksWorkspace *self, GVariant *unused)
{
    TksWide time = tks_timeline_view_snapped_anchor(self->timeline);

    tks_markers_tab_name_marker(self->markers, (TksTime)MIN(time, G_MAXINT64));
}

static void add_marker(TksWorkspace *self, GVariant *unused)
{
    if (tks_document_pick_is_on_view(self->document))
        tks_markers_tab_name_marker(self->markers, (TksTime)self->document->pick.range.from);
    else
        add_marker_here(self, NULL);
}

static void go_to_time(gpointer owner, const char *text)
{
    TksDocument *document = TKS_WORKSPACE(owner)->document;
    /* Times are shown with commas between the thousands, and may be pasted so. */
    g_autoptr(GRegex) comma = g_regex_new("(?<=\\d),(?=\\d{3}(\\D|$))", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(comma, text, -1, 0, "", 0, NULL);
    TksPick pick = {TKS_PICK_RECORD, .event = TKS_NONE, .lane = TKS_NONE, .end_lane = TKS_NONE,
                    .cpu = TKS_NONE};
    TksRange bounds = document->view.bounds;
    g_autoptr(GError) error = NULL;

    if (!tks_ticks_parse(plain, &document->recording->clock, &pick.range.from, &error)) {
        tks_toast(owner, error->message);
    } else if (!tks_range_contains(bounds, pick.range.from)) {
        tks_toast(owner, _("That time lies outside the recording"));
    } else {
        pick.range.to = pick.range.from;
        tks_document_move(document,
                          tks_viewport_centre(document->view.viewport, pick.range.from, bounds),
                          TKS_MOVE_JUMP);
        tks_document_pick(document, &pick);
    }
}

static void ask_for_time(TksWorkspace *self, GVariant *unused)
{
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *now =
        tks_format_time(&clock, tks_viewport_tick_at(self->document->view.viewport, 0.5));

    tks_ask_text(self, _("Go to Time"), _("Ticks, or a number with a unit such as 1.5ms"), now,
                 _("_Go"), go_to_time);
}

static void show_tab(TksWorkspace *self, GVariant *number)
{
    gpointer tabs[] = {self->latency, self->summary, self->records, self->markers, self->calls};
    GtkWidget *tab = tabs[g_variant_get_int32(number) - 1];

    gtk_stack_set_visible_child(self->tabs, tab);
    gtk_widget_child_focus(tab, GTK_DIR_TAB_FORWARD);
}

static void search(TksWorkspace *self, GVariant *unused)
{
    gtk_stack_set_visible_child(self->tabs, GTK_WIDGET(self->records));
    tks_records_tab_focus_search(self->records);
}

static void find_track(TksWorkspace *self, GVariant *unused)
{
    tks_timeline_view_find_track(self->timeline);
}

static void focus_timeline(TksWorkspace *self, GVariant *unused)
{
    tks_timeline_view_focus(self->timeline);
}

static void new_pair(TksWorkspace *self, GVariant *unused)
{
    tks_pair_dialog_show(self, self->document, &(TksPairRule){0});
}

/* A chain's stages are edited and deleted as the chain. */
static const TksPairRule *find_chosen_rule(const TksDocument *document)
{
    const TksPair *pair = tks_document_chosen_pair(document);
    const TksPairRule *defined =
        pair->origin ? tks_setup_find_pair(document->setup, pair->origin) : NULL;

    return defined && defined->chain ? defined : pair->rule;
}

static void edit_pair(TksWorkspace *self, GVariant *unused)
{
    tks_pair_dialog_show(self, self->document, find_chosen_rule(self->document));
}

static void delete_pair(TksWorkspace *self, GVariant *unused)
{
    g_autofree char *name = g_strdup(find_chosen_rule(self->document)->name);
    g_autofree char *message = g_strdup_printf(_("Deleted “%s”"), name);

    tks_document_remove_pair(self->document, name);
    tks_toast_with_undo(self, message);
}

static void undo(TksWorkspace *self, GVariant *unused)
{
    tks_document_undo(self->document);
}

static void redo(TksWorkspace *self, GVariant *unused)
{
    tks_document_redo(self->document);
}

static const char *picked_event(const TksWorkspace *self)
{
    return self->document->recording->event_names[self->document->pick.event].full;
}

static void start_pair(TksWorkspace *self, GVariant *unused)
{
    tks_set_string(&self->pair_start, picked_event(self));
    tks_toast(self, _("Now right-click the record that ends the pair"));
}

static void end_pair(TksWorkspace *self, GVariant *unused)
{
    g_autofree char *start = g_steal_pointer(&self->pair_start);
    char *end = (char *)picked_event(self);
    TksPairRule rule = g_strcmp0(start, end) == 0 ? (TksPairRule){.period = end}
                                                  : (TksPairRule){.start = start, .end = end};

    gtk_stack_set_visible_child(self->tabs, GTK_WIDGET(self->latency));
    tks_pair_dialog_show(self, self->document, &rule);
}

static void filter(TksWorkspace *self, const char *event, const char *lane)
{
    g_autoptr(GError) error = NULL;

    if (!tks_document_filter(self->document, event, lane, &error))
        tks_toast(self, error->message);
    else if (!gtk_widget_get_visible(GTK_WIDGET(self->filters)))
        gtk_stack_set_visible_child(self->tabs, GTK_WIDGET(self->records));
}

static void filter_event(TksWorkspace *self, GVariant *unused)
{
    filter(self, picked_event(self), self->document->filter_lane);
}

static void filter_lane(TksWorkspace *self, GVariant *unused)
{
    const TksDocument *document = self->document;

    filter(self, document->filter_event,
           tks_recording_lane_name(document->recording, document->pick.end_lane));
}

/* A wait is ended by its waker, and anything else follows one. */
static void go_to_waker(TksWorkspace *self, GVariant *unused)
{
    const TksPick *pick = &self->document->pick;
    const TksEvent *event =
        pick->event == TKS_NONE
            ? NULL
            : tks_catalog_event(self->document->recording->catalog, pick->event);
    TksThreadState state =
        event ? tks_thread_state_of_event(event->topic, event->name) : TKS_THREAD_UNKNOWN;

    tks_document_go_to_waker(
        self->document, pick->kind == TKS_PICK_INTERVAL ? pick->end_lane : pick->lane,
        state == TKS_THREAD_BLOCKED || state == TKS_THREAD_SLEEPING ? pick->range.to
                                                                    : pick->range.from);
}

static void step_trail(TksWorkspace *self, GVariant *step)
{
    if (self->document->trail)
        tks_document_step_trail(self->document, g_variant_get_int32(step));
    else
        g_action_group_activate_action(G_ACTION_GROUP(self->actions), "go-to-waker", NULL);
}

static void toggle_why(TksWorkspace *self, GVariant *unused)
{
    tks_why_pane_toggle(self->why);
}

static void pin_pair(TksWorkspace *self, GVariant *unused)
{
    TksTrackList *tracks = self->document->tracks;
    g_autofree char *id = g_strconcat("pair/", self->document->chosen_pair, NULL);

    tks_track_list_set_flag(tracks, id, TKS_FLAG_PINNED,
                            !tks_track_list_get_flag(tracks, id, TKS_FLAG_PINNED));
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
}

static void plot_field(TksWorkspace *self, GVariant *field)
{
    tks_document_plot_field(self->document, self->document->pick.event,
                            g_variant_get_string(field, NULL));
}

static void export(TksWorkspace *self, GVariant *unused)
{
    g_auto(GStrv) ids = tks_timeline_view_list_visible(self->timeline);

    tks_export_dialog_show(self, self->document, (const char *const *)ids,
                           tks_chart_view_request(tks_latency_tab_chart(self->latency)),
                           tks_calls_tab_flame(self->calls));
}

static void compare_with(gpointer owner, const char *path)
{
    tks_compare_dialog_show(owner, TKS_WORKSPACE(owner)->document, path);
}

static void compare(TksWorkspace *self, GVariant *unused)
{
    tks_choose_input(self, _("Choose the Earlier Recording"), self->document->path, compare_with);
}

static void copy_timeline(TksWorkspace *self, GVariant *unused)
{
    g_auto(GStrv) ids = tks_timeline_view_list_visible(self->timeline);

    tks_plot_job_copy_to_clipboard(
        tks_plot_job_new_timeline(self->document, (const char *const *)ids), &self->copying, self);
}

static void copy_chart(TksWorkspace *self, GVariant *unused)
{
    TksChartView *chart = tks_latency_tab_chart(self->latency);

    if (tks_chart_view_request(chart)->latency)
        tks_plot_job_copy_to_clipboard(tks_plot_job_new_chart(self->document,
                                                              tks_chart_view_kind(chart),
                                                              tks_chart_view_request(chart)),
                                       &self->copying, self);
}

static void toggle_ticks(TksWorkspace *self, GVariant *unused)
{
    tks_document_show_ticks(self->document, !self->document->show_ticks);
}

typedef enum {
    NEEDS_NOTHING,
    NEEDS_RANGE,
    NEEDS_BACK,
    NEEDS_FORWARD,
    NEEDS_UNDO,
    NEEDS_REDO,
    NEEDS_PAIRS,
    NEEDS_CHOSEN_PAIR,
    NEEDS_EVENT,
    NEEDS_LANE,
    NEEDS_THREAD,
    N_NEEDS,
} Need;

static const struct {
    const char *name;
    void (*activate)(TksWorkspace *self, GVariant *parameter);
    Need need;
    const char *parameter_type;
} actions[] = {
    {"zoom", zoom, NEEDS_NOTHING, "i"},
    {"pan", pan, NEEDS_NOTHING, "i"},
    {"zoom-to-selection", zoom_to_selection, NEEDS_RANGE, NULL},
    {"zoom-to-all", zoom_to_all, NEEDS_NOTHING, NULL},
    {"back", go_back, NEEDS_BACK, NULL},
    {"forward", go_forward, NEEDS_FORWARD, NULL},
    {"step-record", step_record, NEEDS_NOTHING, "i"},
    {"step-worst", step_worst, NEEDS_NOTHING, "i"},
    {"step-trail", step_trail, NEEDS_NOTHING, "i"},
    {"toggle-why", toggle_why, NEEDS_NOTHING, NULL},
    {"clear", clear, NEEDS_NOTHING, NULL},
    {"add-marker", add_marker, NEEDS_NOTHING, NULL},
    {"add-marker-here", add_marker_here, NEEDS_NOTHING, NULL},
    {"go-to-time", ask_for_time, NEEDS_NOTHING, NULL},
    {"show-tab", show_tab, NEEDS_NOTHING, "i"},
    {"search", search, NEEDS_NOTHING, NULL},
    {"find-track", find_track, NEEDS_NOTHING, NULL},
    {"focus-timeline", focus_timeline, NEEDS_NOTHING, NULL},
    {"new-pair", new_pair, NEEDS_PAIRS, NULL},
    {"edit-pair", edit_pair, NEEDS_CHOSEN_PAIR, NULL},
    {"delete-pair", delete_pair, NEEDS_CHOSEN_PAIR, NULL},
    {"pin-pair", pin_pair, NEEDS_CHOSEN_PAIR, NULL},
    {"undo", undo, NEEDS_UNDO, NULL},
    {"redo", redo, NEEDS_REDO, NULL},
    {"start-pair", start_pair, NEEDS_EVENT, NULL},
    {"end-pair", end_pair, NEEDS_EVENT, NULL},
    {"filter-event", filter_event, NEEDS_EVENT, NULL},
    {"filter-lane", filter_lane, NEEDS_LANE, NULL},
    {"go-to-waker", go_to_waker, NEEDS_THREAD, NULL},
    {"plot-field", plot_field, NEEDS_EVENT, "s"},
    {"export", export, NEEDS_NOTHING, NULL},
    {"export-records", tks_workspace_export_records, NEEDS_NOTHING, NULL},
    {"export-intervals", tks_workspace_export_intervals, NEEDS_CHOSEN_PAIR, NULL},
    {"export-report", tks_workspace_export_report, NEEDS_CHOSEN_PAIR, NULL},
    {"compare", compare, NEEDS_NOTHING, NULL},
    {"copy-timeline", copy_timeline, NEEDS_NOTHING, NULL},
    {"copy-chart", copy_chart, NEEDS_CHOSEN_PAIR, NULL},
};

static GSimpleAction *find_action(TksWorkspace *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

void tks_workspace_add_actions(TksWorkspace *self)
{
    g_autoptr(GSimpleAction) ticks =
        g_simple_action_new_stateful("show-ticks", NULL, g_variant_new_boolean(FALSE));

    for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_autoptr(GSimpleAction) action =
            g_simple_action_new(actions[i].name, (const GVariantType *)actions[i].parameter_type);

        tks_connect(action, "activate", actions[i].activate, self);
        g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
    }
    tks_connect(ticks, "activate", toggle_ticks, self);
    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(ticks));
}

void tks_workspace_update_actions(TksWorkspace *self)
{
    const TksDocument *document = self->document;
    const TksPick *pick = &document->pick;
    gboolean has_pick = pick->kind != TKS_PICK_NOTHING;
    gboolean is_met[N_NEEDS] = {
        [NEEDS_NOTHING] = TRUE,
        [NEEDS_RANGE] = document->view.has_selection || pick->range.to > pick->range.from,
        [NEEDS_BACK] = document->view.back->len > 0,
        [NEEDS_FORWARD] = document->view.forward->len > 0,
        [NEEDS_UNDO] = document->undo->len > 0,
        [NEEDS_REDO] = document->redo->len > 0,
        [NEEDS_PAIRS] = document->pairs != NULL,
        [NEEDS_CHOSEN_PAIR] = tks_document_chosen_pair(document) != NULL,
        [NEEDS_EVENT] = has_pick && pick->event != TKS_NONE,
        [NEEDS_LANE] = has_pick && pick->end_lane != TKS_NONE,
        [NEEDS_THREAD] = has_pick && pick->lane != TKS_NONE &&
                         (document->recording->has_thread_states || document->recording->is_linux),
    };

    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        g_simple_action_set_enabled(find_action(self, actions[i].name), is_met[actions[i].need]);
    g_simple_action_set_enabled(find_action(self, "show-ticks"),
                                tks_clock_is_known(&document->recording->clock));
    g_simple_action_set_state(find_action(self, "show-ticks"),
                              g_variant_new_boolean(document->show_ticks));
}
