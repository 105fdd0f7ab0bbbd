/* Which tracks the timeline shows, and which of them has the keyboard. */
#include <glib/gi18n.h>

#include "app/timeline/timeline-private.h"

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
                                  id && (!track || tks_track_n_rows(track) > 1));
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
    guint index;

    if (!self->focus_id)
        return;
    if (flag == TKS_FLAG_PINNED &&
        g_ptr_array_find_with_equal_func(self->document->brought_ids, self->focus_id, g_str_equal,
                                         &index))
        g_ptr_array_remove_index(self->document->brought_ids, index);
    tks_track_list_set_flag(tracks, self->focus_id, flag,
                            !tks_track_list_get_flag(tracks, self->focus_id, flag));
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
}

static const TksTrack *find_cpu_track(const TksTrackList *tracks, guint32 cpu)
{
    const GPtrArray *groups = tks_track_list_groups(tracks);

    for (guint i = 0; cpu != TKS_NONE && i < groups->len; i++) {
        const GPtrArray *members = ((const TksTrackGroup *)groups->pdata[i])->tracks;

        for (guint j = 0; j < members->len; j++) {
            const TksTrack *track = members->pdata[j];

            if (track->drawing == TKS_DRAW_CPU && track->cpu == cpu)
                return track;
        }
    }
    return NULL;
}

static const TksTrack *find_thread_track(const TksTrackList *tracks, guint32 lane)
{
    const TksTrack *track = tks_track_list_find_lane(tracks, lane);

    return track && (track->drawing == TKS_DRAW_THREAD || track->drawing == TKS_DRAW_SPANS) ? track
                                                                                            : NULL;
}

static void bring(TksTimelineView *self, const TksTrack *track)
{
    TksTrackList *tracks = self->document->tracks;

    if (track && !tks_track_list_get_flag(tracks, track->id, TKS_FLAG_PINNED)) {
        g_ptr_array_add(self->document->brought_ids, g_strdup(track->id));
        tks_track_list_set_flag(tracks, track->id, TKS_FLAG_PINNED, TRUE);
    }
}

void tks_timeline_view_bring_tracks(TksTimelineView *self)
{
    const TksPick *pick = &self->document->pick;
    TksTrackList *tracks = self->document->tracks;
    g_autofree char *pair_id = g_strconcat("pair/", self->document->chosen_pair, NULL);
    const TksTrack *thread;

    if (!pick->wants_tracks &&
        (pick->kind != TKS_PICK_NOTHING || self->document->brought_ids->len == 0))
        return;
    for (guint i = 0; i < self->document->brought_ids->len; i++)
        tks_track_list_set_flag(tracks, self->document->brought_ids->pdata[i], TKS_FLAG_PINNED,
                                FALSE);
    g_ptr_array_set_size(self->document->brought_ids, 0);

    thread = pick->wants_tracks ? find_thread_track(tracks, pick->end_lane) : NULL;
    if (thread) {
        const TksTrack *starter = find_thread_track(tracks, pick->lane);
        const TksTrack *focused = pick->kind == TKS_PICK_RECORD && starter ? starter : thread;

        bring(self, tks_track_list_find(tracks, pair_id));
        bring(self, find_cpu_track(tracks, pick->cpu));
        bring(self, thread);
        bring(self, starter);
        tks_timeline_view_focus_row(self, focused->id);
        tks_track_list_reveal(tracks, focused->id);
    } else if (pick->kind == TKS_PICK_INTERVAL) {
        tks_track_list_reveal(tracks, pair_id);
    }
    tks_document_changed(self->document, TKS_CHANGE_TRACKS);
    if (thread)
        gtk_adjustment_set_value(self->scroll, 0);
    else if (pick->kind == TKS_PICK_INTERVAL)
        tks_timeline_view_scroll_to(self, tks_track_list_reveal(tracks, pair_id));
}
