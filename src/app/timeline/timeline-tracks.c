/* Which tracks the timeline shows, and which of them has the keyboard. */
#include <glib/gi18n.h>

#include "app/timeline/timeline-private.h"

#define CALLS_IN_VIEW 5

void tks_timeline_view_focus_row(TksTimelineView *self, const char *id)
{
    const TksTrack *track = id ? tks_track_list_find(self->document->tracks, id) : NULL;

    tks_set_string(&self->focus_id, id);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvas),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, track ? track->name : "",
                                   -1);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "track.pin", track != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "track.hide", id != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "track.fold",
                                  id && (!track || tks_track_can_fold(track)));
    gtk_widget_queue_draw(self->canvas);
}

void tks_timeline_view_scroll_to(TksTimelineView *self, const TksTrackRow *row)
{
    TksTimeline timeline = tks_timeline_view_describe(self);
    double held = tks_timeline_held_height(&timeline);

    if (row && row->y >= held)
        gtk_adjustment_clamp_page(self->scroll, row->y - held, row->y + row->height);
}

void tks_timeline_view_toggle_flag(TksTimelineView *self, TksTrackFlag flag)
{
    TksTrackList *tracks = self->document->tracks;

    if (!self->focus_id)
        return;
    tks_track_list_set_flag(tracks, self->focus_id, flag,
                            !tks_track_list_get_flag(tracks, self->focus_id, flag));
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
}

static gboolean is_on_screen(TksTimelineView *self, const TksTrack *track)
{
    TksTimeline timeline = tks_timeline_view_describe(self);
    g_autoptr(GPtrArray) shown = tks_timeline_list_shown(&timeline);

    for (guint i = 0; i < shown->len; i++)
        if (((const TksTrackRow *)shown->pdata[i])->track == track)
            return TRUE;
    return FALSE;
}

/* Gathers at the top those of the nullable tracks that are not on screen. */
static void bring(TksTimelineView *self, TksTrack *const *tracks, guint n_tracks)
{
    TksTrackList *list = self->document->tracks;
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    TksTimeline timeline;

    for (guint i = 0; i < n_tracks; i++)
        if (tracks[i] && !is_on_screen(self, tracks[i]))
            g_ptr_array_add(missing, tracks[i]);
    if (missing->len == 0)
        return;
    for (guint i = 0; i < missing->len; i++)
        tks_track_list_gather(list, _("Related"), missing->pdata[i]);
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
    timeline = tks_timeline_view_describe(self);
    if (tks_timeline_held_height(&timeline) == 0)
        gtk_adjustment_set_value(self->scroll, 0);
}

void tks_timeline_view_follow_pick(TksTimelineView *self)
{
    const TksPick *pick = &self->document->pick;
    TksTrackList *list = self->document->tracks;
    TksTrack *tracks[] = {tks_track_list_find_lane(list, pick->lane),
                          tks_track_list_find_lane(list, pick->end_lane)};

    if (pick->kind == TKS_PICK_NOTHING && tks_track_list_gathered(list)) {
        tks_track_list_scatter(list);
        tks_document_changed(self->document, TKS_CHANGE_TRACKS);
    } else if (pick->wants_tracks) {
        bring(self, tracks, G_N_ELEMENTS(tracks));
        tks_timeline_view_focus_row(self, tracks[0] ? tracks[0]->id : NULL);
    }
}

/* To the top, unless that leaves a deep call, and the first few inside it, out of view. */
static void scroll_to_place(TksTimelineView *self, const TksRowPlace *place)
{
    const TksTrack *track = tks_row_place_find(place, self->document->tracks);
    const TksTrackRow *last = NULL;
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(self->document->tracks, &n_rows);

    for (guint i = 0; place->depth != TKS_NONE && i < n_rows; i++)
        if (rows[i].track == track && rows[i].depth <= place->depth + CALLS_IN_VIEW)
            last = &rows[i];
    gtk_adjustment_set_value(self->scroll, 0);
    tks_timeline_view_scroll_to(self, last);
}

static void show_path(TksTimelineView *self)
{
    TksTrackList *list = self->document->tracks;
    g_autofree char *pair_id = g_strconcat("pair/", self->document->chosen_pair, NULL);

    tks_trail_gather(self->document->trail, list);
    tks_track_list_reveal(list, pair_id);
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
    if (tks_track_list_gathered(list))
        scroll_to_place(self, &g_array_index(self->document->trail->places, TksRowPlace, 0));
    else
        tks_timeline_view_scroll_to(self, tks_track_list_reveal(list, pair_id));
}

void tks_timeline_view_follow_trail(TksTimelineView *self)
{
    const TksTrail *trail = self->document->trail;
    g_autoptr(GPtrArray) tracks = g_ptr_array_new();

    if (trail && trail->is_path) {
        show_path(self);
        return;
    }
    for (guint i = 0; trail && i < trail->places->len; i++)
        g_ptr_array_add(tracks, tks_row_place_find(&g_array_index(trail->places, TksRowPlace, i),
                                                   self->document->tracks));
    bring(self, (TksTrack **)tracks->pdata, tracks->len);
}
