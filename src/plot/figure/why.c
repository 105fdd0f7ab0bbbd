/* One interval's path as a figure: a timeline of just the tracks that it runs through. */
#include "base/error.h"
#include "plot/figure/contents.h"

#define MARGIN 0.15 /* of the interval's length, on either side */

static TksTrackList *choose_tracks(const TksExplanation *explanation, const TksTrail *trail,
                                   const TksJob *job, GError **error)
{
    TksRecording *recording = explanation->latency->plan->recording;
    guint16 cpu = explanation->chosen.interval.cpu;
    g_autoptr(TksTrackList) all = tks_track_list_new(recording);
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    TksPriority *priorities = tks_priorities_read(recording, job, error);
    const TksTrack *cpu_track =
        tks_track_list_find_drawing(all, TKS_DRAW_CPU, cpu == TKS_NO_CPU ? 0 : cpu);
    const TksTrackGroup *gathered;

    if (!priorities)
        return NULL;
    tks_track_list_set_priorities(all, priorities);
    tks_trail_gather(trail, all);
    /* Without threads or spans, it is the events that tell. */
    if (!(gathered = tks_track_list_gathered(all)))
        return g_steal_pointer(&all);
    for (guint i = 0; i < gathered->tracks->len; i++)
        g_ptr_array_add(ids, ((const TksTrack *)gathered->tracks->pdata[i])->id);
    if (cpu_track)
        g_ptr_array_add(ids, cpu_track->id);
    return tks_track_list_copy(all, (const char *const *)ids->pdata);
}

TksPlot *tks_why_plot_new(const TksPlotRequest *request, const TksJob *job, GError **error)
{
    const TksExplanation *explanation = request->explanation;
    const TksPairPlan *plan = explanation->latency->plan;
    TksClock clock = plan->recording->clock;
    g_autofree char *title = g_strdup_printf(_("%s: %s"), plan->rule->name, explanation->question);
    g_autoptr(TksTrail) trail = NULL;
    g_autoptr(TksTrackList) tracks = NULL;
    TksPlotRequest timeline = *request;

    if (request->show_ticks && clock.kind != TKS_TICK_TIME)
        clock.ticks = 0;
    trail = tks_trail_of_path(explanation, &clock);
    if (!(tracks = choose_tracks(explanation, trail, job, error)))
        return NULL;
    timeline.kind = TKS_PLOT_TIMELINE;
    timeline.title = request->title ? request->title : title;
    timeline.caption = *timeline.title ? explanation->answer : NULL;
    timeline.tracks = tracks;
    timeline.trail = trail;
    timeline.range = tks_viewport_range(
        tks_viewport_around(trail->range, MARGIN, tks_timeline_bounds(plan->recording->catalog)));
    return tks_plot_new(&timeline, job, error);
}
