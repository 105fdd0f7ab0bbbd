/* Looking at what was painted. */
#pragma once

#include "plot/draw/draw.h"

/* An image of that logical size, drawn on in logical pixels. */
static inline cairo_t *canvas_new(int width, int height, int scale)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * scale, height * scale);
    cairo_t *cr = cairo_create(image);

    cairo_surface_destroy(image);
    cairo_scale(cr, scale, scale);
    return cr;
}

/* How many device pixels of the area have exactly that colour. */
static inline guint count_pixels(cairo_t *cr, TksArea area, TksColour colour)
{
    cairo_surface_t *image = cairo_get_target(cr);
    guint count = 0;

    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_surface_flush(image);
    cairo_user_to_device(cr, &area.x, &area.y);
    cairo_user_to_device_distance(cr, &area.width, &area.height);
    for (int y = (int)area.y; y < (int)tks_area_bottom(area); y++) {
        const guint32 *line = (const guint32 *)(cairo_image_surface_get_data(image) +
                                                y * cairo_image_surface_get_stride(image));

        for (int x = (int)area.x; x < (int)tks_area_right(area); x++)
            count += (line[x] & 0xffffff) == colour;
    }
    return count;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)
