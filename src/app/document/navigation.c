#include "app/document/navigation.h"

#include <glib/gi18n.h>

#include "app/document/view.h"
#include "model/latency/group-view.h"
#include "model/sched/wakings.h"

typedef struct {
    TksRecording *recording;
    TksIntervals *intervals; /* these two are nullable */
    TksTrack *track;
    guint32 group;
    guint depth;
    gboolean backwards;
    TksPick pick;
    GArray *results;
    gboolean is_found;
} Lead;

static void clear_lead(gpointer data)
{
    Lead *lead = data;

    tks_recording_unref(lead->recording);
    g_clear_pointer(&lead->intervals, tks_intervals_unref);
    g_clear_pointer(&lead->track, tks_track_unref);
    g_clear_pointer(&lead->results, g_array_unref);
}

static void follow(TksDocument *self, const TksWork *work, Lead lead)
{
    lead.recording = tks_recording_ref(self->recording);
    tks_worker_restart(&self->leading, work, self, g_memdup2(&lead, sizeof lead));
}

static gboolean has_arrived(TksDocument *self, const Lead *lead, const GError *error)
{
    if (error || !lead->is_found)
        g_signal_emit_by_name(self, "message",
                              error ? error->message : _("The recording holds no such record"));
    return !error && lead->is_found;
}

static gboolean find_worst(gpointer data, const TksJob *job, GError **error)
{
    Lead *lead = data;

    lead->results =
        tks_group_find_worst(lead->intervals, lead->group, lead->pick.range, job, error);
    lead->is_found = lead->results && lead->results->len > 0;
    return lead->results != NULL;
}

static void visit_worst(gpointer owner, gpointer data, const GError *error)
{
    Lead *lead = data;

    if (!has_arrived(owner, lead, error))
        return;
    tks_document_choose_pair(owner, tks_intervals_plan(lead->intervals)->rule->name);
    tks_document_visit_interval(owner, &g_array_index(lead->results, TksInterval, 0));
}

void tks_document_lead_to_worst(TksDocument *self, TksIntervals *intervals, guint32 group,
                                TksRange range)
{
    static const TksWork work = {find_worst, visit_worst, .clear = clear_lead};

    follow(self, &work,
           (Lead){.intervals = tks_intervals_ref(intervals), .group = group, .pick.range = range});
}

static gboolean find_record(gpointer data, const TksJob *job, GError **error)
{
    Lead *lead = data;
    TksTime start = 0;

    if (!tks_track_seek(lead->track, lead->depth, lead->pick.range.from, lead->backwards,
                        &lead->is_found, &start, job, error))
        return FALSE;
    lead->pick.range = (TksRange){start, start};
    return TRUE;
}

static void visit_record(gpointer owner, gpointer data, const GError *error)
{
    Lead *lead = data;

    if (!has_arrived(owner, lead, error))
        return;
    tks_document_bring_into_view(owner, lead->pick.range.from);
    tks_document_pick(owner, &lead->pick);
}

void tks_document_lead_to_record(TksDocument *self, TksTrack *track, guint depth,
                                 gboolean backwards, const TksPick *like)
{
    static const TksWork work = {find_record, visit_record, .clear = clear_lead};

    follow(
        self, &work,
        (Lead){
            .track = tks_track_ref(track), .depth = depth, .backwards = backwards, .pick = *like});
}

static gboolean find_waker(gpointer data, const TksJob *job, GError **error)
{
    Lead *lead = data;

    lead->results =
        tks_wakings_find_last(lead->recording, lead->pick.lane, lead->pick.range.from, job, error);
    lead->is_found = lead->results && lead->results->len > 0;
    if (lead->is_found) {
        const TksWaking *waking = &g_array_index(lead->results, TksWaking, 0);
        guint32 woken = lead->pick.lane;

        lead->pick = tks_pick_of_record(&(TksRecord){.time = waking->time,
                                                     .event = waking->event,
                                                     .lane = waking->waker,
                                                     .cpu = waking->cpu});
        lead->pick.end_lane = woken;
        lead->pick.wants_tracks = lead->pick.wants_fields = TRUE;
    }
    return lead->results != NULL;
}

void tks_document_lead_to_waker(TksDocument *self, guint32 lane, TksWide time)
{
    static const TksWork work = {find_waker, visit_record, .clear = clear_lead};

    follow(self, &work, (Lead){.pick = {.range = {time, time}, .lane = lane}});
}
