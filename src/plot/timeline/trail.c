/* The trail: its legs outlined and joined by arrows, over everything else faded. */
#include "plot/timeline/arrows.h"
#include "plot/timeline/parts.h"
#include "plot/timeline/span-shapes.h"

#define FADE 0.62
#define OUTSET 1.5

typedef struct {
    const TksTimeline *timeline;
    GArray
        *areas; /* TksArea, as the trail's places; without height for one that is not on screen */
} Places;

static TksArea area_in_row(const TksTimeline *timeline, const TksTrackRow *row)
{
    TksArea area = tks_timeline_row_area(timeline, row);

    return row->track->drawing == TKS_DRAW_CPU ? tks_handlers_area(area)
                                               : tks_spans_area_of(row->track, row->depth, area);
}

static TksArea find_area(const TksTimeline *timeline, const GPtrArray *shown,
                         const TksRowPlace *place)
{
    const TksTrack *track = tks_row_place_find(place, timeline->tracks);
    TksArea found = {0};

    for (guint i = 0; track && i < shown->len; i++) {
        const TksTrackRow *row = shown->pdata[i];
        TksArea area;

        if (row->track != track || row->depth > place->depth)
            continue;
        area = area_in_row(timeline, row);
        if (found.height == 0 || place->depth != TKS_NONE)
            found = area;
        else
            found.height = tks_area_bottom(area) - found.y;
    }
    return found;
}

static TksArea area_of(const Places *places, const TksRowPlace *place)
{
    return g_array_index(places->areas, TksArea,
                         tks_trail_place_number(places->timeline->trail, place));
}

static double x_of(const TksTimeline *timeline, TksWide time)
{
    return tks_time_x(timeline->view, tks_timeline_tracks_area(timeline), time);
}

static void fade(TksPainter *painter, TksArea area, double from, double to)
{
    from = MAX(from, area.x);
    to = MIN(to, tks_area_right(area));
    if (to > from)
        tks_draw_fill(painter, (TksArea){from, area.y, to - from, area.height},
                      painter->theme->background, FADE);
}

/* A pair's track stays, since it shows where the other slow intervals are. */
void tks_trail_fade_row(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row)
{
    const TksTrail *trail = timeline->trail;
    const TksTrackGroup *gathered = tks_track_list_gathered(timeline->tracks);
    TksArea area = tks_timeline_row_area(timeline, row);
    double x0, x1;

    if (!trail || !trail->is_path || !gathered || row->track->drawing == TKS_DRAW_PAIR)
        return;
    x0 = x_of(timeline, trail->range.from);
    x1 = x_of(timeline, trail->range.to);
    /* Nothing recedes behind a path that is too small to see, or out of view. */
    if (MIN(x1, tks_area_right(area)) - MAX(x0, area.x) < area.width / 50)
        return;
    fade(painter, area, area.x, row->group == gathered ? x0 : x1);
    fade(painter, area, x1, tks_area_right(area));
}

static TksArea grow(TksArea area)
{
    return (TksArea){area.x, area.y - OUTSET, area.width, area.height + 2 * OUTSET};
}

static void outline_leg(const Places *places, TksPainter *painter, const TksLeg *leg,
                        TksColour colour)
{
    TksArea row = area_of(places, &leg->place);
    double x0 = round(x_of(places->timeline, leg->range.from));
    double x1 = MAX(round(x_of(places->timeline, leg->range.to)), x0 + 2);

    if (row.height == 0 || x1 < row.x || x0 > tks_area_right(row))
        return;
    tks_draw_round_path(painter, (TksArea){x0, row.y - 1, x1 - x0, row.height + 2}, 2);
    tks_draw_set_colour(painter, colour, 1);
    cairo_set_line_width(painter->cr, 2);
    cairo_stroke(painter->cr);
}

void tks_paint_trail(const TksTimeline *timeline, TksPainter *painter)
{
    const TksTrail *trail = timeline->trail;
    g_autoptr(GPtrArray) shown = tks_timeline_list_shown(timeline);
    g_autoptr(GArray) areas = g_array_new(FALSE, FALSE, sizeof(TksArea));
    Places places = {timeline, areas};
    TksColour colour = trail->is_path ? painter->theme->warning : painter->theme->text;

    for (guint i = 0; i < trail->places->len; i++) {
        TksArea area = find_area(timeline, shown, &g_array_index(trail->places, TksRowPlace, i));

        g_array_append_val(areas, area);
    }
    tks_draw_clip(painter, tks_timeline_tracks_area(timeline));
    for (guint i = 0; i < trail->legs->len; i++)
        outline_leg(&places, painter, &g_array_index(trail->legs, TksLeg, i), colour);
    for (guint i = 0; i < trail->arrows->len; i++) {
        const TksArrow *arrow = &g_array_index(trail->arrows, TksArrow, i);
        TksArea from = area_of(&places, &arrow->from), to = area_of(&places, &arrow->to);

        if (from.height > 0 && to.height > 0)
            tks_paint_arrow(painter, grow(from), x_of(timeline, arrow->left_at), grow(to),
                            x_of(timeline, arrow->arrived_at), colour);
    }
    cairo_restore(painter->cr);
}
