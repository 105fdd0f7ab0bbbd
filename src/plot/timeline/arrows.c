#include "plot/timeline/arrows.h"

#define HEAD_LENGTH 7
#define HEAD_WIDTH 8
#define LEAST_BEND 14 /* of an arrow between rows that touch, or within one row */

void tks_paint_arrow(TksPainter *painter, TksArea from, double from_x, TksArea to, double to_x,
                     TksColour colour)
{
    cairo_t *cr = painter->cr;
    int leaving = to.y > from.y ? 1 : -1;
    int arriving = to.y >= from.y ? 1 : -1;
    double x0 = round(from_x), x1 = round(to_x);
    double y0 = leaving > 0 ? tks_area_bottom(from) : from.y;
    double y1 = arriving > 0 ? to.y : tks_area_bottom(to);
    double neck = y1 - arriving * HEAD_LENGTH;
    double bend = MAX(fabs(neck - y0) / 2, MIN(fabs(x1 - x0), LEAST_BEND));

    cairo_move_to(cr, x0, y0);
    cairo_curve_to(cr, x0, y0 + leaving * bend, x1, neck - arriving * bend, x1, neck);
    /* A pale edge keeps it clear of the spans that it crosses. */
    tks_draw_set_colour(painter, painter->theme->background, 0.7);
    cairo_set_line_width(cr, 4);
    cairo_stroke_preserve(cr);
    tks_draw_set_colour(painter, colour, 1);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
    tks_draw_dot(painter, x0, y0, 2.5, colour);
    cairo_move_to(cr, x1, y1);
    cairo_line_to(cr, x1 - HEAD_WIDTH / 2.0, neck);
    cairo_line_to(cr, x1 + HEAD_WIDTH / 2.0, neck);
    cairo_fill(cr);
}
