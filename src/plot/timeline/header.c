/* Group headings, and what stands on either side of a row. */
#include "plot/draw/labels.h"
#include "plot/timeline/parts.h"

#define NAME_X 28
#define LOWEST_SCALE 32
#define TWO_LINES 40
#define TWO_TIGHT_LINES 30
#define ROOMY 56 /* from this height, the scale stands clear of the name and the count */

static TksArea full_width(const TksTimeline *timeline, const TksTrackRow *row)
{
    TksArea area = tks_timeline_row_area(timeline, row);

    return (TksArea){0, area.y, timeline->width, area.height};
}

static void draw_focus(const TksTimeline *timeline, TksPainter *painter, const char *id,
                       TksArea area)
{
    if (g_strcmp0(timeline->focus_id, id) != 0)
        return;
    tks_draw_fill(painter, (TksArea){0, area.y, timeline->header_width, area.height},
                  painter->theme->accent, 0.16);
    tks_draw_fill(painter, (TksArea){0, area.y, 3, area.height}, painter->theme->accent, 1);
}

static gboolean has_threads(const TksTrackGroup *group)
{
    for (guint i = 0; i < MIN(group->tracks->len, 16); i++)
        if (((const TksTrack *)group->tracks->pdata[i])->drawing == TKS_DRAW_THREAD)
            return TRUE;
    return FALSE;
}

/* At the right, unless it does not fit or would lie under `obstacle`. */
static void draw_state_key(TksPainter *painter, TksArea room, TksArea obstacle)
{
    const double swatch = 12, gap = 10;
    double x = tks_area_right(room) + gap;
    double y = tks_area_middle(room);

    for (TksThreadState state = TKS_THREAD_RUNNING; state < TKS_N_THREAD_STATES; state++)
        x -= swatch + tks_text_measure(painter, tks_state_name(state), TKS_FONT_TINY) + gap;
    if (x < room.x || (x < tks_area_right(obstacle) + 4 && room.y < tks_area_bottom(obstacle)))
        return;
    for (TksThreadState state = TKS_THREAD_RUNNING; state < TKS_N_THREAD_STATES; state++) {
        tks_draw_fill(painter, (TksArea){x, y - 4, 8, 8}, painter->theme->states[state], 1);
        x += swatch + gap +
             tks_draw_text(painter, tks_state_name(state), x + swatch, y,
                           (TksPen){.font = TKS_FONT_TINY, .colour = painter->theme->dim_text});
    }
}

void tks_paint_heading(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row)
{
    const TksTheme *theme = painter->theme;
    TksArea area = full_width(timeline, row);
    double y = tks_area_middle(area);
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(timeline->tracks, &n_rows);
    gboolean is_folded = row + 1 == rows + n_rows || !row[1].track;
    g_autofree char *count = tks_format_count(row->group->tracks->len);
    double x = 22;

    tks_draw_fill(painter, area, theme->band, 1);
    draw_focus(timeline, painter, row->group->id, area);
    tks_draw_arrow(painter, 12, y, is_folded, !is_folded, theme->text);
    x += tks_draw_text(painter, row->group->name, x, y,
                       (TksPen){TKS_FONT_SMALL_BOLD, theme->text, 0, area.width / 2}) +
         8;
    if (is_folded)
        tks_draw_text(painter, count, x, y,
                      (TksPen){.font = TKS_FONT_SMALL, .colour = theme->dim_text});
    else if (has_threads(row->group))
        draw_state_key(painter,
                       (TksArea){x, area.y, area.width - TKS_GUTTER_WIDTH - x, area.height},
                       tks_highlight_pill(timeline, painter));
}

/* The patch keeps it from being read as a value of the scale. Returns its width. */
static double draw_count(TksPainter *painter, guint64 count, double right, double y, int direction)
{
    g_autofree char *label = tks_label_compact((double)count);
    TksPen pen = {TKS_FONT_TINY, painter->theme->dim_text, 1, 0};
    double width = tks_text_measure(painter, label, pen.font) + 17;

    tks_draw_round_path(painter, (TksArea){right - width, round(y) - 7, width, 14}, 7);
    tks_draw_set_colour(painter, painter->theme->text, 0.08);
    cairo_fill(painter->cr);
    tks_draw_text(painter, label, right - (direction > 0 ? 12 : 5), y, pen);
    tks_draw_arrow(painter, direction > 0 ? right - 6 : right - width + 6, y, direction, 0,
                   pen.colour);
    return width;
}

/* Returns the width that the count before the view takes. */
static double draw_outside(const TksRowView *view)
{
    TksPainter *painter = view->band.painter;
    TksArea area = view->band.area;
    double y = tks_area_middle(area);
    guint64 before, after;

    tks_row_count_outside(view, &before, &after);
    if (after > 0)
        draw_count(painter, after, tks_area_right(area) + TKS_GUTTER_WIDTH - 3, y, 1);
    return before > 0 ? draw_count(painter, before, area.x - 3, y, -1) : 0;
}

static void draw_key(const TksTimeline *timeline, TksPainter *painter, const TksTrack *track,
                     double y)
{
    const TksTheme *theme = painter->theme;
    gboolean is_folded = tks_track_list_get_flag(timeline->tracks, track->id, TKS_FLAG_FOLDED);

    if (tks_track_can_fold(track))
        tks_draw_arrow(painter, track->is_owner ? 7 : 17, y, is_folded, !is_folded,
                       theme->dim_text);
    if (track->drawing == TKS_DRAW_SPANS || track->drawing == TKS_DRAW_CPU ||
        track->drawing == TKS_DRAW_LANE || track->drawing == TKS_DRAW_SYSCALLS)
        return;
    tks_draw_round_path(painter, (TksArea){13, round(y) - 5, 10, 10}, 2);
    tks_draw_set_colour(painter, tks_theme_colour(theme, track->colour), 1);
    cairo_fill(painter->cr);
}

/* `room` leaves out what stands on the header's right. */
static void draw_name(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row,
                      const char *summary, TksArea room)
{
    const TksTheme *theme = painter->theme;
    const TksTrack *track = row->track;
    g_autofree char *priority = tks_track_list_format_priority(timeline->tracks, track);
    g_autofree char *detail = track->detail && summary
                                  ? g_strconcat(track->detail, " · ", summary, NULL)
                                  : g_strdup(summary    ? summary
                                             : priority ? priority
                                                        : track->detail);
    gboolean has_two_lines = detail && room.height >= (priority ? TWO_TIGHT_LINES : TWO_LINES);
    double pitch = !has_two_lines ? 0 : room.height >= TWO_LINES ? 16 : 13;
    double y = tks_area_middle(room) - pitch / 2;
    double beside =
        detail && !has_two_lines ? tks_text_measure(painter, detail, TKS_FONT_TINY) + 6 : 0;
    /* A lane's tracks share its name, and only the detail tells them apart. */
    double reserved = track->lane != TKS_NONE && beside < room.width / 2 ? beside : 0;
    double width;

    draw_key(timeline, painter, track, y);
    if (row->depth == 0 && tks_row_continues(row)) {
        tks_draw_text(painter, detail, room.x, y - 1,
                      (TksPen){TKS_FONT_TINY, theme->dim_text, 0, room.width});
        return;
    }
    width = tks_draw_text(painter, track->name, room.x, y,
                          (TksPen){TKS_FONT_NORMAL, theme->text, 0, room.width - reserved});
    if (has_two_lines)
        tks_draw_text(
            painter, detail, room.x, y + pitch,
            (TksPen){priority ? TKS_FONT_TINY : TKS_FONT_SMALL, theme->dim_text, 0, room.width});
    else if (detail && beside <= room.width - width)
        tks_draw_text(painter, detail, room.x + width + 6, y + 1,
                      (TksPen){.font = TKS_FONT_TINY, .colour = theme->dim_text});
}

void tks_paint_header(const TksTimeline *timeline, TksPainter *painter, const TksTrackRow *row,
                      const TksRowView *view, const TksRowLegend *legend, gboolean is_named)
{
    TksArea area = tks_timeline_row_area(timeline, row);
    TksPen scale = {TKS_FONT_TINY, painter->theme->dim_text, 1, 0};
    double taken = 0;

    draw_focus(timeline, painter, row->track->id, area);
    if (view)
        taken = draw_outside(view);
    if (legend->top && area.height >= LOWEST_SCALE) {
        double inset = area.height < TWO_LINES ? 6 : 8;
        double top = tks_draw_text(painter, legend->top, area.x - 6, area.y + inset, scale);
        double bottom = tks_draw_text(painter, legend->bottom, area.x - 6,
                                      tks_area_bottom(area) - inset, scale);

        if (area.height < ROOMY)
            taken = MAX(taken, MAX(top, bottom));
    }
    if (is_named)
        draw_name(timeline, painter, row, legend->summary,
                  (TksArea){NAME_X, area.y, MAX(area.x - NAME_X - taken - 9, 1), area.height});
}
