#include "app/document/view.h"

#include "app/core/helpers.h"

#define INTERVAL_MARGIN 0.2

static void announce_move(TksDocument *self, gboolean is_new_scope)
{
    tks_document_changed(self, TKS_CHANGE_VIEW | (is_new_scope ? TKS_CHANGE_SCOPE : 0));
}

void tks_document_move(TksDocument *self, TksViewport viewport, TksMove move)
{
    announce_move(self, tks_view_move(&self->view, viewport, move));
}

void tks_document_zoom(TksDocument *self, double factor, double anchor)
{
    tks_document_move(self,
                      tks_viewport_zoom(self->view.viewport, factor, anchor, self->view.bounds),
                      TKS_MOVE_GLIDE);
}

void tks_document_pan(TksDocument *self, double fraction)
{
    tks_document_move(self, tks_viewport_pan(self->view.viewport, fraction, self->view.bounds),
                      TKS_MOVE_GLIDE);
}

void tks_document_bring_into_view(TksDocument *self, TksWide time)
{
    if (!tks_range_contains(tks_viewport_range(self->view.viewport), time))
        tks_document_move(self, tks_viewport_centre(self->view.viewport, time, self->view.bounds),
                          TKS_MOVE_VISIT);
}

void tks_document_visit_range(TksDocument *self, TksRange range)
{
    tks_document_move(self, tks_viewport_around(range, INTERVAL_MARGIN, self->view.bounds),
                      TKS_MOVE_VISIT);
}

void tks_document_retrace(TksDocument *self, gboolean forwards)
{
    announce_move(self, tks_view_retrace(&self->view, forwards));
}

void tks_document_select(TksDocument *self, const TksRange *range)
{
    if (tks_view_select(&self->view, range))
        tks_document_changed(self, TKS_CHANGE_SCOPE);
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
    if (self->pick.kind == TKS_PICK_INTERVAL || (self->trail && self->trail->is_path))
        tks_document_pick(self, NULL);
    tks_track_list_choose_pair(self->tracks, name);
    tks_document_changed(self, TKS_CHANGE_CHOSEN_PAIR | TKS_CHANGE_MARKED | TKS_CHANGE_TRACKS);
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
    if (!pick || (self->trail && !self->trail->is_path && !pick->label))
        tks_document_set_trail(self, NULL);
    tks_document_changed(self, TKS_CHANGE_PICK);
}

void tks_document_set_trail(TksDocument *self, TksTrail *trail)
{
    if (trail == self->trail)
        return;
    g_clear_pointer(&self->trail, tks_trail_unref);
    self->trail = trail ? tks_trail_ref(trail) : NULL;
    tks_document_changed(self, TKS_CHANGE_TRAIL);
}

void tks_document_step_trail(TksDocument *self, int step)
{
    const TksLeg *legs = (const TksLeg *)self->trail->legs->data;
    int n_legs = (int)self->trail->legs->len;
    int at = step > 0 ? -1 : 0;
    const TksLeg *leg;

    if (n_legs == 0)
        return;
    for (int i = 0; self->pick.kind == TKS_PICK_RECORD && i < n_legs; i++)
        if (legs[i].range.from == self->pick.range.from &&
            legs[i].range.to == self->pick.range.to && legs[i].place.lane == self->pick.lane)
            at = i;
    leg = &legs[(at + step + n_legs) % n_legs];
    tks_document_bring_into_view(self, leg->range.from);
    tks_document_pick(self, &(TksPick){TKS_PICK_RECORD, leg->range, leg->place.handler,
                                       leg->place.lane, leg->place.lane, leg->place.cpu,
                                       .wants_tracks = TRUE, .label = leg->label});
}

void tks_document_set_causes(TksDocument *self, TksCauseMarks causes)
{
    TksCauseMarks old = self->causes;

    self->causes = tks_cause_marks_copy(causes);
    tks_document_changed(self, TKS_CHANGE_CAUSES);
    tks_cause_marks_clear(&old);
}

void tks_document_choose_cause(TksDocument *self, guint32 class)
{
    if (class == self->causes.chosen)
        return;
    self->causes.chosen = class;
    self->has_marked = FALSE;
    tks_document_pick(self, NULL);
    tks_document_changed(self, TKS_CHANGE_CAUSES | TKS_CHANGE_CHOSEN_CAUSE | TKS_CHANGE_MARKED);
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
           tks_range_contains(tks_viewport_range(self->view.viewport), self->pick.range.from);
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

void tks_document_store_view(const TksDocument *self, TksSetup *setup)
{
    g_autofree char *flags = tks_track_list_save_flags(self->tracks);

    tks_view_store(&self->view, setup);
    tks_setup_set(setup, TKS_SECTION_VIEW, "tracks", *flags ? flags : NULL);
    tks_setup_set(setup, TKS_SECTION_VIEW, "pair", self->chosen_pair);
    tks_setup_set(setup, TKS_SECTION_VIEW, "unit", self->show_ticks ? "ticks" : NULL);
}

void tks_document_restore_view(TksDocument *self)
{
    const char *flags = tks_setup_get(self->setup, TKS_SECTION_VIEW, "tracks");

    tks_view_clear(&self->view);
    tks_view_init(&self->view, self->recording, self->setup);
    if (flags)
        tks_track_list_restore_flags(self->tracks, flags);
    tks_set_string(&self->chosen_pair, tks_setup_get(self->setup, TKS_SECTION_VIEW, "pair"));
    self->show_ticks =
        g_strcmp0(tks_setup_get(self->setup, TKS_SECTION_VIEW, "unit"), "ticks") == 0;

    g_clear_pointer(&self->trail, tks_trail_unref);
    tks_cause_marks_clear(&self->causes);
    self->has_marked = FALSE;
    set_pick(self, NULL);
    if (!set_filter(self, self->filter_event, self->filter_lane, NULL)) {
        g_ptr_array_set_size(self->filter_conditions, 0);
        set_filter(self, NULL, NULL, NULL);
    }
}
