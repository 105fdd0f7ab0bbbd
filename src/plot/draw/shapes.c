#include "plot/draw/draw.h"

#define HATCH_PITCH 7

static double snap(const TksPainter *painter, double place)
{
    double scale = painter->style.scale > 0 ? painter->style.scale : 1;

    return round(place * scale) / scale;
}

static void add_rectangle(TksPainter *painter, TksArea area)
{
    double x = snap(painter, area.x);
    double y = snap(painter, area.y);

    cairo_rectangle(painter->cr, x, y, MAX(snap(painter, tks_area_right(area)) - x, 0),
                    MAX(snap(painter, tks_area_bottom(area)) - y, 0));
}

static void set_source(cairo_t *cr, TksColour colour, double alpha)
{
    cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                          (colour & 0xff) / 255.0, alpha);
}

void tks_draw_set_colour(TksPainter *painter, TksColour colour, double alpha)
{
    set_source(painter->cr, colour, alpha);
}

void tks_draw_clip(TksPainter *painter, TksArea area)
{
    cairo_save(painter->cr);
    add_rectangle(painter, area);
    cairo_clip(painter->cr);
}

void tks_draw_fill(TksPainter *painter, TksArea area, TksColour colour, double alpha)
{
    add_rectangle(painter, area);
    set_source(painter->cr, colour, alpha);
    cairo_fill(painter->cr);
}

void tks_draw_round_path(TksPainter *painter, TksArea area, double radius)
{
    double r = MIN(radius, MIN(area.width, area.height) / 2);
    cairo_t *cr = painter->cr;

    cairo_new_sub_path(cr);
    cairo_arc(cr, tks_area_right(area) - r, area.y + r, r, -G_PI_2, 0);
    cairo_arc(cr, tks_area_right(area) - r, tks_area_bottom(area) - r, r, 0, G_PI_2);
    cairo_arc(cr, area.x + r, tks_area_bottom(area) - r, r, G_PI_2, G_PI);
    cairo_arc(cr, area.x + r, area.y + r, r, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

void tks_draw_dot(TksPainter *painter, double x, double y, double radius, TksColour colour)
{
    cairo_new_sub_path(painter->cr);
    cairo_arc(painter->cr, x, y, radius, 0, 2 * G_PI);
    set_source(painter->cr, colour, 1);
    cairo_fill(painter->cr);
}

void tks_draw_cause_mark(TksPainter *painter, double x, double y, guint number)
{
    static const struct {
        int n_corners;
        double turn; /* of the first corner from the top, in corners */
        double radius;
    } shapes[TKS_N_CAUSE_COLOURS] = {{16, 0, 3.6}, {4, 0.5, 4.4}, {4, 0, 4.6}, {3, 0, 4.6}};

    cairo_new_sub_path(painter->cr);
    for (int i = 0; i < shapes[number].n_corners; i++) {
        double angle = 2 * G_PI * (i + shapes[number].turn) / shapes[number].n_corners;

        cairo_line_to(painter->cr, x + shapes[number].radius * sin(angle),
                      y - shapes[number].radius * cos(angle));
    }
    set_source(painter->cr, painter->theme->causes[number], 1);
    cairo_fill(painter->cr);
}

/* A pixel, rounded up to whole device pixels so that no line vanishes. */
static double thickness(const TksPainter *painter)
{
    double scale = painter->style.scale;

    return scale > 0 ? MAX(round(scale), 1) / scale : 1;
}

static TksArea line_area(const TksPainter *painter, double x0, double y0, double x1, double y1)
{
    return (TksArea){snap(painter, x0), snap(painter, y0), MAX(x1 - x0, thickness(painter)),
                     MAX(y1 - y0, thickness(painter))};
}

void tks_draw_line(TksPainter *painter, double x0, double y0, double x1, double y1,
                   TksColour colour)
{
    tks_draw_fill(painter, line_area(painter, x0, y0, x1, y1), colour, 1);
}

void tks_draw_dashes(TksPainter *painter, double x0, double y0, double x1, double y1,
                     TksColour colour)
{
    const int dash = 5, pitch = 8;

    for (int along = 0; along < MAX(x1 - x0, y1 - y0); along += pitch)
        add_rectangle(painter, line_area(painter, MIN(x0 + along, x1), MIN(y0 + along, y1),
                                         MIN(x0 + along + dash, x1), MIN(y0 + along + dash, y1)));
    set_source(painter->cr, colour, 1);
    cairo_fill(painter->cr);
}

void tks_draw_arrow(TksPainter *painter, double x, double y, int dx, int dy, TksColour colour)
{
    const double along = 2.5, across = 3.5;

    cairo_move_to(painter->cr, x + along * dx, y + along * dy);
    cairo_line_to(painter->cr, x - along * dx + across * dy, y - along * dy + across * dx);
    cairo_line_to(painter->cr, x - along * dx - across * dy, y - along * dy - across * dx);
    set_source(painter->cr, colour, 1);
    cairo_fill(painter->cr);
}

/* The lines keep their places whatever the area, so that neighbours join up. */
static void stroke_slants(cairo_t *cr, TksArea area, TksColour colour)
{
    int first = (int)floor((area.x + area.y) / HATCH_PITCH);
    int last = (int)ceil((tks_area_right(area) + tks_area_bottom(area)) / HATCH_PITCH);

    for (int i = first; i <= last; i++) {
        cairo_move_to(cr, i * HATCH_PITCH - area.y + 1, area.y - 1);
        cairo_rel_line_to(cr, -area.height - 2, area.height + 2);
    }
    set_source(cr, colour, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void fill_with_tile(TksPainter *painter, TksColour colour)
{
    int size = MAX((int)round(HATCH_PITCH * painter->style.scale), 2);
    cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size, size);
    cairo_t *cr = cairo_create(tile);

    cairo_scale(cr, (double)size / HATCH_PITCH, (double)size / HATCH_PITCH);
    stroke_slants(cr, (TksArea){0, 0, HATCH_PITCH, HATCH_PITCH}, colour);
    cairo_destroy(cr);
    cairo_scale(painter->cr, 1 / painter->style.scale, 1 / painter->style.scale);
    cairo_set_source_surface(painter->cr, tile, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(painter->cr), CAIRO_EXTEND_REPEAT);
    cairo_fill(painter->cr);
    cairo_surface_destroy(tile);
}

void tks_draw_hatch(TksPainter *painter, TksArea area, TksColour colour)
{
    cairo_save(painter->cr);
    if (painter->style.scale > 0) {
        fill_with_tile(painter, colour);
    } else {
        cairo_clip(painter->cr);
        stroke_slants(painter->cr, area, colour);
    }
    cairo_restore(painter->cr);
}
