#include "model/timeline/trail.h"

#include "base/error.h"

/* The chain's threads always have rows. Others get one while there are fewer than this, if they
 * have the root or a leg of at least the interval over PLACE_DIVISOR. */
#define MAX_PLACES 6
#define PLACE_DIVISOR 20

/* A leg shorter than the interval over this is left out. Stray interrupts would otherwise cut
 * every leg into pieces. */
enum {
    ROOT_DIVISOR = 2000,
    THREAD_DIVISOR = 400,
    HANDLER_DIVISOR = 25,
};

static void clear_leg(gpointer leg)
{
    g_free(((TksLeg *)leg)->label);
}

static void clear_caption(gpointer caption)
{
    g_free(((TksCaption *)caption)->text);
}

static TksTrail *trail_new(TksRange range)
{
    TksTrail *trail = g_atomic_rc_box_new0(TksTrail);

    trail->range = range;
    trail->places = g_array_new(FALSE, FALSE, sizeof(TksRowPlace));
    trail->legs = g_array_new(FALSE, FALSE, sizeof(TksLeg));
    trail->arrows = g_array_new(FALSE, FALSE, sizeof(TksArrow));
    trail->captions = g_array_new(FALSE, FALSE, sizeof(TksCaption));
    g_array_set_clear_func(trail->legs, clear_leg);
    g_array_set_clear_func(trail->captions, clear_caption);
    return trail;
}

TksTrail *tks_trail_ref(TksTrail *trail)
{
    return g_atomic_rc_box_acquire(trail);
}

static void clear(gpointer data)
{
    TksTrail *trail = data;

    g_clear_pointer(&trail->latency, tks_latency_unref);
    g_array_unref(trail->places);
    g_array_unref(trail->legs);
    g_array_unref(trail->arrows);
    g_array_unref(trail->captions);
}

void tks_trail_unref(TksTrail *trail)
{
    g_atomic_rc_box_release_full(trail, clear);
}

static TksRowPlace place_of_lane(guint32 lane, guint32 depth)
{
    return (TksRowPlace){lane, depth, TKS_NONE, TKS_NONE};
}

static gboolean places_equal(TksRowPlace a, TksRowPlace b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

guint tks_trail_place_number(const TksTrail *trail, const TksRowPlace *place)
{
    guint number = 0;

    while (number < trail->places->len &&
           !places_equal(g_array_index(trail->places, TksRowPlace, number), *place))
        number++;
    return number;
}

static gboolean has_place(const TksTrail *trail, TksRowPlace place)
{
    return tks_trail_place_number(trail, &place) < trail->places->len;
}

static void add_place(TksTrail *trail, TksRowPlace place)
{
    if (!has_place(trail, place))
        g_array_append_val(trail->places, place);
}

/* Stretches that follow each other in one row. */
typedef struct {
    TksRowPlace place;
    TksStretch stretch;
    gboolean is_root;
    const TksPathStretch *longest;
} Run;

static Run run_of(const TksExplanation *explanation, const TksPathStretch *stretch)
{
    Run run = {place_of_lane(stretch->lane, TKS_NONE), stretch->stretch,
               tks_explanation_is_root(explanation, stretch), stretch};

    /* With no thread states there are no rows for CPUs and handlers, which are spans of a lane. */
    if (stretch->kind == TKS_PATH_INTERRUPT &&
        explanation->latency->plan->recording->has_thread_states)
        run.place = (TksRowPlace){TKS_NONE, TKS_NONE, stretch->event,
                                  stretch->cpu == TKS_NO_CPU ? TKS_NONE : stretch->cpu};
    else if ((stretch->kind != TKS_PATH_PREEMPTED && stretch->kind != TKS_PATH_INTERRUPT) ||
             stretch->lane == TKS_NONE)
        run.place.lane = tks_path_hop(explanation->path, stretch->hop)->lane;
    return run;
}

/* Lengthens the last run instead, if that is of the same sort and ends at most `gap` before. */
static void append_run(GArray *runs, const Run *run, TksLength gap)
{
    Run *last = runs->len > 0 ? &g_array_index(runs, Run, runs->len - 1) : NULL;

    if (!last || !places_equal(last->place, run->place) || last->is_root != run->is_root ||
        last->longest->kind != run->longest->kind ||
        tks_time_distance(last->stretch.to, run->stretch.from) > gap) {
        g_array_append_vals(runs, run, 1);
        return;
    }
    last->stretch.to = run->stretch.to;
    if (tks_stretch_length(run->longest->stretch) > tks_stretch_length(last->longest->stretch))
        last->longest = run->longest;
}

static GArray *list_runs(const TksExplanation *explanation)
{
    TksLength length = tks_anatomy_length(&explanation->chosen);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Run));
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Run));

    for (guint i = 0; i < explanation->path->stretches->len; i++) {
        Run run = run_of(explanation, tks_path_stretch(explanation->path, i));

        append_run(all, &run, 0);
    }
    for (guint i = 0; i < all->len; i++) {
        const Run *run = &g_array_index(all, Run, i);
        guint divisor = run->is_root                               ? ROOT_DIVISOR
                        : run->longest->kind == TKS_PATH_INTERRUPT ? HANDLER_DIVISOR
                                                                   : THREAD_DIVISOR;

        if (tks_stretch_length(run->stretch) >= length / divisor)
            append_run(kept, run, length / HANDLER_DIVISOR);
    }
    return kept;
}

/* The root first, and then the longest. */
static int compare_runs(gconstpointer first, gconstpointer second)
{
    const Run *a = first, *b = second;
    TksLength one = tks_stretch_length(a->stretch), other = tks_stretch_length(b->stretch);

    return a->is_root != b->is_root ? b->is_root - a->is_root : (one < other) - (one > other);
}

static void choose_places(TksTrail *trail, const TksExplanation *explanation, GArray *runs)
{
    const TksInterval *interval = &explanation->chosen.interval;
    g_autoptr(GArray) ranked = g_array_copy(runs);

    add_place(trail, place_of_lane(interval->lane, TKS_NONE));
    for (guint i = 0; i < explanation->chain->len; i++)
        if (g_array_index(explanation->chain, TksChainItem, i).lane != TKS_NONE)
            add_place(trail, place_of_lane(g_array_index(explanation->chain, TksChainItem, i).lane,
                                           TKS_NONE));
    g_array_sort(ranked, compare_runs);
    for (guint i = 0; i < ranked->len && (i == 0 || trail->places->len < MAX_PLACES); i++) {
        const Run *run = &g_array_index(ranked, Run, i);

        if (run->is_root || tks_stretch_length(run->stretch) >= interval->length / PLACE_DIVISOR)
            add_place(trail, run->place);
    }
    if (trail->places->len < MAX_PLACES)
        add_place(trail, place_of_lane(interval->start_lane, TKS_NONE));
}

static void add_caption(TksTrail *trail, guint32 lane, TksStretch stretch, char *text)
{
    g_array_append_vals(trail->captions, &(TksCaption){lane, {stretch.from, stretch.to}, text}, 1);
}

static void caption_waits(TksTrail *trail, const TksExplanation *explanation)
{
    const TksPath *path = explanation->path;
    const TksCatalog *catalog = explanation->latency->plan->recording->catalog;

    for (guint i = 1; i < path->hops->len; i++) {
        const TksHop *hop = tks_path_hop(path, i);
        g_autofree char *bare = NULL;
        g_autofree char *name = NULL;

        if (tks_stretch_length(hop->stretch) <
            tks_anatomy_length(&explanation->chosen) / HANDLER_DIVISOR)
            continue;
        bare = tks_text_dup(tks_lane_bare_name(tks_catalog_lane(catalog, hop->lane)));
        name = tks_text_printable(bare);
        add_caption(trail, tks_path_hop(path, hop->parent)->lane, hop->stretch,
                    g_strdup_printf(_("waiting for %s"), name));
    }
}

static void add_run(TksTrail *trail, const TksExplanation *explanation, const Run *run,
                    const TksClock *clock)
{
    const TksLeg *last =
        trail->legs->len > 0 ? &g_array_index(trail->legs, TksLeg, trail->legs->len - 1) : NULL;
    guint32 hop = run->longest->hop;
    g_autofree char *what = tks_explanation_describe_stretch(explanation, run->longest);
    g_autofree char *length = tks_format_length(clock, tks_stretch_length(run->stretch));
    TksLeg leg = {run->place,
                  {run->stretch.from, run->stretch.to},
                  run->is_root,
                  g_strconcat(what, " · ", length, NULL)};

    if (run->longest->kind != TKS_PATH_RUNNING)
        add_caption(trail, tks_path_hop(explanation->path, hop)->lane, run->stretch,
                    g_steal_pointer(&what));
    /* What has no row is shown in that of the nearest thread that it held up. */
    for (; !has_place(trail, leg.place); hop = tks_path_hop(explanation->path, hop)->parent)
        leg.place = place_of_lane(tks_path_hop(explanation->path, hop)->lane, TKS_NONE);
    if (last && !places_equal(last->place, leg.place))
        g_array_append_vals(
            trail->arrows,
            &(TksArrow){last->place, leg.place, (TksTime)last->range.to, run->stretch.from}, 1);
    g_array_append_val(trail->legs, leg);
}

/* A lane with no states is outlined in the row of the innermost call that holds the interval. */
static void narrow_to_call(TksTrail *trail, TksRecording *recording)
{
    TksRowPlace *own = &g_array_index(trail->places, TksRowPlace, 0);
    TksSpan call = {trail->range, TKS_NONE, own->lane, TKS_NONE};

    if (recording->has_thread_states ||
        !tks_span_find_around(recording, &call, G_MAXUINT, NULL, NULL))
        return;
    own->depth = call.depth;
    for (guint i = 0; i < trail->legs->len; i++)
        if (g_array_index(trail->legs, TksLeg, i).place.lane == own->lane)
            g_array_index(trail->legs, TksLeg, i).place = *own;
    for (guint i = 0; i < trail->arrows->len; i++) {
        TksArrow *arrow = &g_array_index(trail->arrows, TksArrow, i);

        arrow->from = arrow->from.lane == own->lane ? *own : arrow->from;
        arrow->to = arrow->to.lane == own->lane ? *own : arrow->to;
    }
}

TksTrail *tks_trail_of_path(const TksExplanation *explanation, const TksClock *clock)
{
    const TksInterval *interval = &explanation->chosen.interval;
    TksTrail *trail = trail_new((TksRange){interval->start, interval->end});
    g_autoptr(GArray) runs = list_runs(explanation);

    trail->is_path = TRUE;
    trail->latency = tks_latency_ref(explanation->latency);
    trail->interval = *interval;
    choose_places(trail, explanation, runs);
    caption_waits(trail, explanation);
    for (guint i = 0; i < runs->len; i++)
        add_run(trail, explanation, &g_array_index(runs, Run, i), clock);
    narrow_to_call(trail, explanation->latency->plan->recording);
    return trail;
}

static TksRowPlace add_span(TksTrail *trail, const TksSpan *span, const TksRecording *recording)
{
    TksLeg leg = {place_of_lane(span->lane, span->depth), span->range, TRUE,
                  tks_span_describe(span, recording)};

    add_place(trail, leg.place);
    g_array_append_val(trail->legs, leg);
    trail->range =
        (TksRange){MIN(trail->range.from, span->range.from), MAX(trail->range.to, span->range.to)};
    return leg.place;
}

TksTrail *tks_trail_of_links(const TksSpanDetails *details, const TksRecording *recording)
{
    TksTrail *trail;
    TksRowPlace own;

    if (details->links->len == 0)
        return NULL;
    trail = trail_new(details->span.range);
    own = add_span(trail, &details->span, recording);
    for (guint i = 0; i < details->links->len; i++) {
        const TksSpanLink *link = &g_array_index(details->links, TksSpanLink, i);
        TksRowPlace other = add_span(trail, &link->other, recording);
        TksArrow arrow = {link->leaves ? own : other, link->leaves ? other : own, link->left_at,
                          link->arrived_at};

        g_array_append_val(trail->arrows, arrow);
    }
    return trail;
}

TksTrack *tks_row_place_find(const TksRowPlace *place, const TksTrackList *list)
{
    TksTrack *track;

    if (place->lane == TKS_NONE) {
        track = tks_track_list_find_drawing(list, TKS_DRAW_HANDLER, place->handler);
        return track ? track : tks_track_list_find_drawing(list, TKS_DRAW_CPU, place->cpu);
    }
    track = place->depth == TKS_NONE
                ? NULL
                : tks_track_list_find_drawing(list, TKS_DRAW_SPANS, place->lane);
    return track ? track : tks_track_list_find_lane(list, place->lane);
}

void tks_trail_gather(const TksTrail *trail, TksTrackList *list)
{
    tks_track_list_scatter(list);
    for (guint i = 0; i < trail->places->len; i++) {
        TksTrack *track = tks_row_place_find(&g_array_index(trail->places, TksRowPlace, i), list);

        /* A lane of mere checkpoints is best read where it is, among the events. */
        if (track && track->drawing != TKS_DRAW_LANE)
            tks_track_list_gather(list, _("This interval"), track);
    }
}

const TksCaption *tks_trail_caption(const TksTrail *trail, guint32 lane, TksRange range)
{
    TksWide most = (MIN(range.to, trail->range.to) - MAX(range.from, trail->range.from)) / 2;
    const TksCaption *best = NULL;

    for (guint i = 0; i < trail->captions->len; i++) {
        const TksCaption *caption = &g_array_index(trail->captions, TksCaption, i);
        TksWide shared = MIN(range.to, caption->range.to) - MAX(range.from, caption->range.from);

        if (caption->lane == lane && shared > MAX(most, 0)) {
            most = shared;
            best = caption;
        }
    }
    return best;
}
