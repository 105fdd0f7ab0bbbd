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
} Search;

static void clear_search(gpointer data)
{
    Search *search = data;

    tks_recording_unref(search->recording);
    g_clear_pointer(&search->intervals, tks_intervals_unref);
    g_clear_pointer(&search->track, tks_track_unref);
    g_clear_pointer(&search->results, g_array_unref);
}

static void follow(TksDocument *self, const TksWork *work, Search search)
{
    search.recording = tks_recording_ref(self->recording);
    tks_worker_restart(&self->navigating, work, self, g_memdup2(&search, sizeof search));
}

static gboolean has_arrived(TksDocument *self, const Search *search, const GError *error)
{
    if (error || !search->is_found)
        g_signal_emit_by_name(self, "message",
                              error ? error->message : _("The recording holds no such record"));
    return !error && search->is_found;
}

static gboolean find_worst(gpointer data, const TksJob *job, GError **error)
{
    Search *search = data;

    search->results =
        tks_group_find_worst(search->intervals, search->group, search->pick.range, job, error);
    search->is_found = search->results && search->results->len > 0;
    return search->results != NULL;
}

static void visit_worst(gpointer owner, gpointer data, const GError *error)
{
    Search *search = data;

    if (!has_arrived(owner, search, error))
        return;
    tks_document_choose_pair(owner, tks_intervals_plan(search->intervals)->rule->name);
    tks_document_visit_interval(owner, &g_array_index(search->results, TksInterval, 0));
}

void tks_document_go_to_worst(TksDocument *self, TksIntervals *intervals, guint32 group,
                              TksRange range)
{
    static const TksWork work = {find_worst, visit_worst, .clear = clear_search};

    follow(
        self, &work,
        (Search){.intervals = tks_intervals_ref(intervals), .group = group, .pick.range = range});
}

static gboolean find_record(gpointer data, const TksJob *job, GError **error)
{
    Search *search = data;
    TksTime start = 0;

    if (!tks_track_seek(search->track, search->depth, search->pick.range.from, search->backwards,
                        &search->is_found, &start, job, error))
        return FALSE;
    search->pick.range = (TksRange){start, start};
    return TRUE;
}

static void visit_record(gpointer owner, gpointer data, const GError *error)
{
    Search *search = data;

    if (!has_arrived(owner, search, error))
        return;
    tks_document_bring_into_view(owner, search->pick.range.from);
    tks_document_pick(owner, &search->pick);
}

void tks_document_go_to_record(TksDocument *self, TksTrack *track, guint depth, gboolean backwards,
                               const TksPick *like)
{
    static const TksWork work = {find_record, visit_record, .clear = clear_search};

    follow(
        self, &work,
        (Search){
            .track = tks_track_ref(track), .depth = depth, .backwards = backwards, .pick = *like});
}

static gboolean find_waker(gpointer data, const TksJob *job, GError **error)
{
    Search *search = data;

    search->results = tks_wakings_find_last(search->recording, search->pick.lane,
                                            search->pick.range.from, job, error);
    search->is_found = search->results && search->results->len > 0;
    if (search->is_found) {
        const TksWaking *waking = &g_array_index(search->results, TksWaking, 0);
        guint32 woken = search->pick.lane;

        search->pick = tks_pick_of_record(&(TksRecord){.time = waking->time,
                                                       .event = waking->event,
                                                       .lane = waking->waker,
                                                       .cpu = waking->cpu});
        search->pick.end_lane = woken;
        search->pick.wants_tracks = search->pick.wants_fields = TRUE;
    }
    return search->results != NULL;
}

void tks_document_go_to_waker(TksDocument *self, guint32 lane, TksWide time)
{
    static const TksWork work = {find_waker, visit_record, .clear = clear_search};

    follow(self, &work, (Search){.pick = {.range = {time, time}, .lane = lane}});
}
