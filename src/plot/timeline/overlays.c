/* What the user has picked out, across the ruler and all tracks. */
#include "base/error.h"
#include "plot/timeline/parts.h"

#define MAX_FLAG_WIDTH 160

static gboolean is_on_view(const TksTimeline *timeline, TksRange range)
{
    return tks_viewport_fraction(timeline->view, range.to) >= 0 &&
           tks_viewport_fraction(timeline->view, range.from) <= 1;
}

static void draw_range(const TksTimeline *timeline, TksPainter *painter, TksRange range,
                       TksColour colour)
{
    TksArea ruler = tks_timeline_ruler_area(timeline);
    double edges[] = {tks_time_x(timeline->view, ruler, range.from),
                      tks_time_x(timeline->view, ruler, range.to)};
    double x0 = MAX(edges[0], ruler.x);
    double x1 = MIN(edges[1], tks_area_right(ruler));
    double top = tks_area_bottom(ruler);

    tks_draw_fill(painter, (TksArea){x0, top, x1 - x0, timeline->height - top}, colour, 0.07);
    for (guint i = 0; i < G_N_ELEMENTS(edges); i++)
        if (edges[i] >= ruler.x && edges[i] <= tks_area_right(ruler))
            tks_draw_line(painter, edges[i], top - 4, edges[i], timeline->height, colour);
}

/* Where the range's label goes in a row `within` the time axis. */
static TksArea pill_of(const TksTimeline *timeline, TksPainter *painter, TksRange range,
                       const char *label, TksArea within)
{
    double x0 = MAX(tks_time_x(timeline->view, within, range.from), within.x);
    double x1 = MIN(tks_time_x(timeline->view, within, range.to), tks_area_right(within));

    return tks_pill_area(painter, label, (x0 + x1) / 2, within);
}

/* NULL if no selection is on view. */
static char *label_selection(const TksTimeline *timeline, TksPainter *painter, TksArea *pill)
{
    TksArea ruler = tks_timeline_ruler_area(timeline);
    TksClock clock = tks_painter_clock(painter, tks_track_list_recording(timeline->tracks));
    g_autofree char *length = NULL;
    char *label;

    if (!timeline->has_selection || !is_on_view(timeline, timeline->selection))
        return NULL;
    length =
        tks_format_length(&clock, (long double)(timeline->selection.to - timeline->selection.from));
    label = g_strdup_printf(_("%s selected"), length);
    *pill = pill_of(timeline, painter, timeline->selection, label,
                    (TksArea){ruler.x, ruler.y + 4, ruler.width, 20});
    return label;
}

TksArea tks_highlight_pill(const TksTimeline *timeline, TksPainter *painter)
{
    TksArea tracks = tks_timeline_tracks_area(timeline);
    g_autofree char *label = NULL;

    if (!timeline->has_highlight || !timeline->highlight_label ||
        !is_on_view(timeline, timeline->highlight))
        return (TksArea){0};
    label = tks_text_printable(timeline->highlight_label);
    return pill_of(timeline, painter, timeline->highlight, label,
                   (TksArea){tracks.x, tracks.y + 2, tracks.width, 18});
}

static void draw_highlight(const TksTimeline *timeline, TksPainter *painter)
{
    g_autofree char *label =
        timeline->highlight_label ? tks_text_printable(timeline->highlight_label) : NULL;
    /* A state or a call that was merely clicked is no cause. */
    TksColour colour = label ? painter->theme->warning : painter->theme->dim_text;

    draw_range(timeline, painter, timeline->highlight, colour);
    if (label)
        tks_draw_pill(painter, label, tks_highlight_pill(timeline, painter), colour);
}

TksArea tks_marker_flag(const TksTimeline *timeline, TksPainter *painter, guint marker)
{
    TksArea ruler = tks_timeline_ruler_area(timeline);
    TksTime time = timeline->markers[marker].time;
    g_autofree char *name = NULL;
    double x = tks_time_x(timeline->view, ruler, time);
    double width;

    if (!is_on_view(timeline, (TksRange){time, time}))
        return (TksArea){0};
    name = tks_text_printable(timeline->markers[marker].name);
    width = MIN(tks_text_measure(painter, name, TKS_FONT_SMALL) + 10, MAX_FLAG_WIDTH);
    return (TksArea){x + width > timeline->width ? x - width + 1 : x, ruler.y + 6, width, 17};
}

static void draw_marker(const TksTimeline *timeline, TksPainter *painter, guint marker)
{
    TksColour colour = painter->theme->mark;
    TksArea flag = tks_marker_flag(timeline, painter, marker);
    double x = tks_time_x(timeline->view, tks_timeline_ruler_area(timeline),
                          timeline->markers[marker].time);
    g_autofree char *name = NULL;

    if (flag.width == 0)
        return;
    name = tks_text_printable(timeline->markers[marker].name);
    tks_draw_dashes(painter, x, flag.y, x, timeline->height, colour);
    tks_draw_fill(painter, flag, colour, 1);
    tks_draw_text(painter, name, flag.x + 5, tks_area_middle(flag),
                  (TksPen){TKS_FONT_SMALL, tks_colour_ink(colour), 0, flag.width - 9});
}

gboolean tks_overlays_cover_ruler(const TksTimeline *timeline, TksPainter *painter,
                                  TksColumn column)
{
    TksArea area = {0};

    g_free(label_selection(timeline, painter, &area));
    for (guint i = 0;; area = tks_marker_flag(timeline, painter, i++)) {
        if (area.width > 0 && area.x < column.x1 && tks_area_right(area) > column.x0)
            return TRUE;
        if (i == timeline->n_markers)
            return FALSE;
    }
}

void tks_paint_overlays(const TksTimeline *timeline, TksPainter *painter)
{
    TksArea pill;
    g_autofree char *selected = label_selection(timeline, painter, &pill);

    for (guint i = 0; i < timeline->n_markers; i++)
        draw_marker(timeline, painter, i);
    if (timeline->has_highlight && is_on_view(timeline, timeline->highlight))
        draw_highlight(timeline, painter);
    if (selected) {
        draw_range(timeline, painter, timeline->selection, painter->theme->accent);
        tks_draw_pill(painter, selected, pill, painter->theme->accent);
    }
}
