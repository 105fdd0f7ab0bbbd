#include "plot/draw/draw.h"

/* Fewer than this are quicker as paths even on a screen. */
#define MIN_BARS_FOR_PIXELS 48

typedef struct {
    double x0, y0, x1, y1;
    guint layer;
    TksColour colour;
} Bar;

GArray *tks_bars_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Bar));
}

void tks_bars_add(TksPainter *painter, double x0, double y0, double x1, double y1, TksColour colour)
{
    Bar bar = {x0, y0, x1, y1, painter->bar_layer, colour};

    g_array_append_val(painter->bars, bar);
}

void tks_bars_next_layer(TksPainter *painter)
{
    painter->bar_layer++;
}

/* Cuts [*from, *to) to [low, high), all in device pixels afterwards. FALSE if nothing is left. */
static inline gboolean place(double *from, double *to, double low, double high, double scale)
{
    if (*to < low || *from >= high)
        return FALSE;
    *from = MAX(*from, low);
    *to = MIN(*to, high);
    if (scale == 0) {
        *to = MAX(*to, *from + 0.5);
        return TRUE;
    }
    *from = (int)(*from * scale + 0.5);
    *to = (int)(*to * scale + 0.5);
    if (*to <= *from) {
        *from = MIN(*from, (int)(high * scale + 0.5) - 1);
        *to = *from + 1;
    }
    return TRUE;
}

static void place_all(GArray *bars, TksArea clip, double scale)
{
    guint kept = 0;

    for (guint i = 0; i < bars->len; i++) {
        Bar bar = g_array_index(bars, Bar, i);

        if (place(&bar.x0, &bar.x1, clip.x, tks_area_right(clip), scale) &&
            place(&bar.y0, &bar.y1, clip.y, tks_area_bottom(clip), scale))
            g_array_index(bars, Bar, kept++) = bar;
    }
    g_array_set_size(bars, kept);
}

static int compare_bars(gconstpointer first, gconstpointer second)
{
    const Bar *a = first, *b = second;

    if (a->layer != b->layer)
        return a->layer < b->layer ? -1 : 1;
    return (int)a->colour - (int)b->colour;
}

static gboolean continues(const Bar *bar, const Bar *next)
{
    return compare_bars(bar, next) == 0 && next->y0 == bar->y0 && next->y1 == bar->y1 &&
           next->x0 >= bar->x0 && next->x0 <= bar->x1 + 1e-6;
}

/* One path for each colour, so that viewers leave no seams between neighbours. */
static void draw_paths(TksPainter *painter)
{
    Bar *end;

    g_array_sort(painter->bars, compare_bars);
    end = &g_array_index(painter->bars, Bar, painter->bars->len);
    for (Bar *next = (Bar *)painter->bars->data; next < end;) {
        Bar bar = *next++;

        for (; next < end && continues(&bar, next); next++)
            bar.x1 = MAX(bar.x1, next->x1);
        cairo_rectangle(painter->cr, bar.x0, bar.y0, bar.x1 - bar.x0, bar.y1 - bar.y0);
        if (next == end || compare_bars(&bar, next) != 0) {
            tks_draw_set_colour(painter, bar.colour, 1);
            cairo_fill(painter->cr);
        }
    }
}

static void draw_pixels(TksPainter *painter)
{
    const Bar *bars = (const Bar *)painter->bars->data;
    Bar all = bars[0];
    cairo_surface_t *image;
    guint32 *pixels;
    gsize stride;

    for (guint i = 1; i < painter->bars->len; i++)
        all = (Bar){MIN(all.x0, bars[i].x0),
                    MIN(all.y0, bars[i].y0),
                    MAX(all.x1, bars[i].x1),
                    MAX(all.y1, bars[i].y1),
                    0,
                    0};
    image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)(all.x1 - all.x0),
                                       (int)(all.y1 - all.y0));
    pixels = (guint32 *)cairo_image_surface_get_data(image);
    stride = (gsize)cairo_image_surface_get_stride(image) / sizeof *pixels;
    for (const Bar *bar = bars; pixels && bar < bars + painter->bars->len; bar++) {
        guint32 *line = pixels + (gsize)(bar->y0 - all.y0) * stride + (gsize)(bar->x0 - all.x0);
        guint32 pixel = 0xff000000 | bar->colour;
        int width = (int)(bar->x1 - bar->x0);

        for (int rows = (int)(bar->y1 - bar->y0); rows > 0; rows--, line += stride)
            for (int x = 0; x < width; x++)
                line[x] = pixel;
    }
    cairo_surface_mark_dirty(image);
    cairo_set_source_surface(painter->cr, image, all.x0, all.y0);
    cairo_pattern_set_filter(cairo_get_source(painter->cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(painter->cr, all.x0, all.y0, all.x1 - all.x0, all.y1 - all.y0);
    cairo_fill(painter->cr);
    cairo_surface_destroy(image);
}

void tks_bars_flush(TksPainter *painter, TksArea clip)
{
    double scale = painter->style.scale;

    place_all(painter->bars, clip, scale);
    cairo_save(painter->cr);
    if (scale > 0)
        cairo_scale(painter->cr, 1 / scale, 1 / scale);
    if (scale > 0 && painter->bars->len >= MIN_BARS_FOR_PIXELS)
        draw_pixels(painter);
    else if (painter->bars->len > 0)
        draw_paths(painter);
    cairo_restore(painter->cr);
    g_array_set_size(painter->bars, 0);
    painter->bar_layer = 0;
}
