#include "app/document/view.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"

#define GLIDE_PAUSE (700 * G_TIME_SPAN_MILLISECOND)
#define MAX_PLACES 200
#define INTERVAL_MARGIN 0.75
#define WHOLE_SCOPE "all"

TksRange tks_document_bounds(const TksDocument *self)
{
    return tks_timeline_bounds(self->recording->catalog);
}

static gboolean ranges_equal(TksRange a, TksRange b)
{
    return a.from == b.from && a.to == b.to;
}

static void go_to(TksDocument *self, TksViewPlace place)
{
    gboolean is_new_scope = !self->has_selection && !ranges_equal(place.scope, self->scope);

    self->view = place.view;
    if (is_new_scope)
        self->scope = place.scope;
    tks_document_changed(self, TKS_CHANGE_VIEW | (is_new_scope ? TKS_CHANGE_SCOPE : 0));
}

static void remember_place(TksDocument *self, GArray *places)
{
    TksViewPlace here = {self->view,
                         self->has_selection ? tks_viewport_range(self->view) : self->scope};

    if (places->len == MAX_PLACES)
        g_array_remove_index(places, 0);
    g_array_append_val(places, here);
}

void tks_document_move(TksDocument *self, TksViewport view, TksMove move)
{
    gint64 now = g_get_monotonic_time();

    if (!tks_viewport_equal(view, self->view)) {
        if (move != TKS_MOVE_GLIDE || now - self->last_glide > GLIDE_PAUSE)
            remember_place(self, self->back);
        g_array_set_size(self->forward, 0);
        self->last_glide = move == TKS_MOVE_GLIDE ? now : 0;
    }
    go_to(self,
          (TksViewPlace){view, move == TKS_MOVE_VISIT ? self->scope : tks_viewport_range(view)});
}

void tks_document_zoom(TksDocument *self, double factor, double anchor)
{
    tks_document_move(self,
                      tks_viewport_zoom(self->view, factor, anchor, tks_document_bounds(self)),
                      TKS_MOVE_GLIDE);
}

void tks_document_pan(TksDocument *self, double fraction)
{
    tks_document_move(self, tks_viewport_pan(self->view, fraction, tks_document_bounds(self)),
                      TKS_MOVE_GLIDE);
}

void tks_document_bring_into_view(TksDocument *self, TksWide time)
{
    if (!tks_range_contains(tks_viewport_range(self->view), time))
        tks_document_move(self, tks_viewport_centre(self->view, time, tks_document_bounds(self)),
                          TKS_MOVE_VISIT);
}

void tks_document_visit_range(TksDocument *self, TksRange range)
{
    tks_document_move(self, tks_viewport_around(range, INTERVAL_MARGIN, tks_document_bounds(self)),
                      TKS_MOVE_VISIT);
}

void tks_document_retrace(TksDocument *self, gboolean forwards)
{
    GArray *places = forwards ? self->forward : self->back;
    TksViewPlace place;

    if (places->len == 0)
        return;
    place = g_array_index(places, TksViewPlace, places->len - 1);
    g_array_set_size(places, places->len - 1);
    remember_place(self, forwards ? self->back : self->forward);
    self->last_glide = 0;
    go_to(self, place);
}

void tks_document_select(TksDocument *self, const TksRange *range)
{
    if (!range && !self->has_selection)
        return;
    self->has_selection = range != NULL;
    self->scope = range ? *range : tks_viewport_range(self->view);
    tks_document_changed(self, TKS_CHANGE_SCOPE);
}

char *tks_document_describe_scope(const TksDocument *self)
{
    TksClock clock = tks_document_clock(self);
    g_autofree char *from = tks_format_time(&clock, self->scope.from);
    g_autofree char *time = tks_format_time(&clock, self->scope.to);
    g_autofree char *to = tks_clock_is_known(&clock)
                              ? g_strdup(time)
                              : g_strconcat(time, " ", tks_unit_choose(&clock, 1).symbol, NULL);

    if (self->has_selection)
        return g_strdup_printf(_("Selection: %s to %s"), from, to);
    if (ranges_equal(self->scope, tks_document_bounds(self)))
        return g_strdup(_("Whole recording"));
    if (ranges_equal(self->scope, tks_viewport_range(self->view)))
        return g_strdup_printf(_("Visible range: %s to %s"), from, to);
    return g_strdup_printf(_("Earlier view: %s to %s"), from, to);
}

void tks_document_show_ticks(TksDocument *self, gboolean show_ticks)
{
    self->show_ticks = show_ticks;
    tks_document_changed(self, TKS_CHANGE_UNITS);
}

void tks_document_choose_pair(TksDocument *self, const char *name)
{
    if (g_strcmp0(name, self->chosen_pair) == 0)
        return;
    tks_set_string(&self->chosen_pair, name);
    self->has_marked = FALSE;
    if (self->pick.kind == TKS_PICK_INTERVAL)
        tks_document_pick(self, NULL);
    tks_document_changed(self, TKS_CHANGE_CHOSEN_PAIR | TKS_CHANGE_MARKED);
}

void tks_document_mark(TksDocument *self, const TksSubset *subset)
{
    if ((self->has_marked = subset != NULL))
        self->marked = *subset;
    tks_document_changed(self, TKS_CHANGE_MARKED);
}

static void set_pick(TksDocument *self, const TksPick *pick)
{
    char *old_label = self->pick.label;

    self->pick = pick ? *pick : (TksPick){.event = TKS_NONE, .lane = TKS_NONE};
    self->pick.label = g_strdup(self->pick.label);
    g_free(old_label);
}

void tks_document_pick(TksDocument *self, const TksPick *pick)
{
    set_pick(self, pick);
    tks_document_changed(self, TKS_CHANGE_PICK);
}

TksPick tks_pick_of_record(const TksRecord *record)
{
    return (TksPick){
        .kind = TKS_PICK_RECORD,
        .range = {record->time,
                  (TksWide)record->time + (record->kind == TKS_KIND_SPAN ? record->extent : 0)},
        .event = record->event,
        .lane = record->lane,
        .end_lane = record->lane,
        .cpu = record->cpu == TKS_NO_CPU ? TKS_NONE : record->cpu,
    };
}

gboolean tks_document_pick_is_on_view(const TksDocument *self)
{
    return self->pick.kind != TKS_PICK_NOTHING &&
           tks_range_contains(tks_viewport_range(self->view), self->pick.range.from);
}

/* TKS_NONE if several events can start the chosen pair. */
static guint32 find_start_event(const TksDocument *self)
{
    const TksPair *pair = tks_document_chosen_pair(self);

    if (!pair || !pair->intervals)
        return TKS_NONE;
    return tks_pair_plan_sole_event(tks_intervals_plan(pair->intervals), TKS_ROLE_OPENS);
}

void tks_document_visit_interval(TksDocument *self, const TksInterval *interval)
{
    TksClock clock = tks_document_clock(self);
    g_autofree char *length = tks_format_length(&clock, interval->length);
    TksPick pick = {
        .kind = TKS_PICK_INTERVAL,
        .range = {interval->start, interval->end},
        .event = find_start_event(self),
        .lane = interval->start_lane,
        .end_lane = interval->lane,
        .cpu = interval->cpu == TKS_NO_CPU ? TKS_NONE : interval->cpu,
        .interval = *interval,
        .wants_tracks = TRUE,
        .label = length,
    };

    tks_document_visit_range(self, pick.range);
    tks_document_pick(self, &pick);
}

static gboolean set_filter(TksDocument *self, const char *event, const char *lane, GError **error)
{
    g_autofree char *where = g_strjoinv(";", (char **)self->filter_conditions->pdata);
    TksFilter *filter = tks_filter_new(self->recording, event, lane, where, error);

    if (!filter)
        return FALSE;
    g_clear_pointer(&self->filter, tks_filter_unref);
    self->filter = filter;
    tks_set_string(&self->filter_event, event);
    tks_set_string(&self->filter_lane, lane);
    return TRUE;
}

gboolean tks_document_filter(TksDocument *self, const char *event, const char *lane, GError **error)
{
    if (!set_filter(self, event, lane, error))
        return FALSE;
    tks_document_changed(self, TKS_CHANGE_FILTER);
    return TRUE;
}

gboolean tks_document_add_condition(TksDocument *self, const char *condition, GError **error)
{
    g_ptr_array_add(self->filter_conditions, g_strdup(condition));
    if (tks_document_filter(self, self->filter_event, self->filter_lane, error))
        return TRUE;
    g_ptr_array_remove_index(self->filter_conditions, self->filter_conditions->len - 1);
    return FALSE;
}

void tks_document_remove_condition(TksDocument *self, guint index)
{
    g_ptr_array_remove_index(self->filter_conditions, index);
    tks_document_filter(self, self->filter_event, self->filter_lane, NULL);
}

static void store_range(TksSetup *setup, const char *key, const TksRange *range)
{
    char from[TKS_WIDE_TEXT_SIZE];
    char to[TKS_WIDE_TEXT_SIZE];
    g_autofree char *text = range ? g_strconcat(tks_wide_to_text(range->from, from), " ",
                                                tks_wide_to_text(range->to, to), NULL)
                                  : NULL;

    tks_setup_set(setup, TKS_SECTION_VIEW, key, text);
}

/* The scope that a jump to an interval left behind. The whole recording stays whole, however long
 * it is when it is next read. */
static void store_kept_scope(const TksDocument *self, TksSetup *setup)
{
    gboolean is_kept =
        !self->has_selection && !ranges_equal(self->scope, tks_viewport_range(self->view));

    if (is_kept && ranges_equal(self->scope, tks_document_bounds(self)))
        tks_setup_set(setup, TKS_SECTION_VIEW, "scope", WHOLE_SCOPE);
    else
        store_range(setup, "scope", is_kept ? &self->scope : NULL);
}

static char *save_own_flags(const TksDocument *self)
{
    g_autoptr(TksTrackList) tracks = tks_track_list_copy(self->tracks, NULL);

    for (guint i = 0; i < self->brought_ids->len; i++)
        tks_track_list_set_flag(tracks, self->brought_ids->pdata[i], TKS_FLAG_PINNED, FALSE);
    return tks_track_list_save_flags(tracks);
}

void tks_document_store_view(const TksDocument *self, TksSetup *setup)
{
    TksRange visible = tks_viewport_range(self->view);
    g_autofree char *flags = save_own_flags(self);

    store_range(setup, "range", ranges_equal(visible, tks_document_bounds(self)) ? NULL : &visible);
    store_range(setup, "selection", self->has_selection ? &self->scope : NULL);
    store_kept_scope(self, setup);
    tks_setup_set(setup, TKS_SECTION_VIEW, "tracks", *flags ? flags : NULL);
    tks_setup_set(setup, TKS_SECTION_VIEW, "pair", self->chosen_pair);
    tks_setup_set(setup, TKS_SECTION_VIEW, "unit", self->show_ticks ? "ticks" : NULL);
}

/* FALSE unless a range is stored, and has some of the recording in it. */
static gboolean restore_range(TksDocument *self, const char *key, TksRange *range)
{
    const char *text = tks_setup_get(self->setup, TKS_SECTION_VIEW, key);
    g_auto(GStrv) edges = tks_option_split(text, " ");
    TksRange bounds = tks_document_bounds(self);

    return g_strv_length(edges) == 2 &&
           tks_recording_parse_range(self->recording, edges[0], edges[1], range, NULL) &&
           range->from < bounds.to && range->to > bounds.from;
}

void tks_document_restore_view(TksDocument *self)
{
    const char *flags = tks_setup_get(self->setup, TKS_SECTION_VIEW, "tracks");
    TksRange bounds = tks_document_bounds(self);
    TksRange range = bounds;

    self->view = tks_viewport_clamp(
        tks_viewport_of(restore_range(self, "range", &range) ? range : bounds), bounds);
    self->has_selection = restore_range(self, "selection", &range);
    if (self->has_selection || restore_range(self, "scope", &range))
        self->scope = range;
    else if (g_strcmp0(tks_setup_get(self->setup, TKS_SECTION_VIEW, "scope"), WHOLE_SCOPE) == 0)
        self->scope = bounds;
    else
        self->scope = tks_viewport_range(self->view);
    if (flags)
        tks_track_list_restore_flags(self->tracks, flags);
    tks_set_string(&self->chosen_pair, tks_setup_get(self->setup, TKS_SECTION_VIEW, "pair"));
    self->show_ticks =
        g_strcmp0(tks_setup_get(self->setup, TKS_SECTION_VIEW, "unit"), "ticks") == 0;

    g_ptr_array_set_size(self->brought_ids, 0);
    g_array_set_size(self->back, 0);
    g_array_set_size(self->forward, 0);
    self->has_marked = FALSE;
    set_pick(self, NULL);
    if (!set_filter(self, self->filter_event, self->filter_lane, NULL)) {
        g_ptr_array_set_size(self->filter_conditions, 0);
        set_filter(self, NULL, NULL, NULL);
    }
}
