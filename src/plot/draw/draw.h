/* The primitives that every painter uses. They draw on the painter's `cr`, on whole device pixels
 * where there are such. */
#pragma once

#include "model/recording/recording.h"
#include "plot/draw/painter.h"

#include <math.h>
#include <pango/pangocairo.h>

struct TksPainter {
    cairo_t *cr; /* borrowed; set by whoever starts to paint */
    TksStyle style;
    const TksTheme *theme; /* the style's */

    /* Private. */
    char *font_family;
    PangoContext *context;
    GHashTable *layouts;
    GArray *bars;
    guint bar_layer;
};

typedef struct {
    double x;
    double y;
    double width;
    double height;
} TksArea;

static inline double tks_area_right(TksArea area)
{
    return area.x + area.width;
}

static inline double tks_area_bottom(TksArea area)
{
    return area.y + area.height;
}

static inline double tks_area_middle(TksArea area)
{
    return area.y + area.height / 2;
}

/* The recording's clock, without its rate if the style asks for ticks. */
TksClock tks_painter_clock(const TksPainter *painter, const TksRecording *recording);

/* `share` of the way from `from` to `to`. */
TksColour tks_colour_mix(TksColour from, TksColour to, double share);

/* That much of the colour, over the background. */
static inline TksColour tks_colour_tint(const TksPainter *painter, TksColour colour, double share)
{
    return tks_colour_mix(painter->theme->background, colour, share);
}

/* Black or white, whichever is easier to read on it. */
TksColour tks_colour_ink(TksColour background);

void tks_draw_set_colour(TksPainter *painter, TksColour colour, double alpha);

/* Saves the state; undo it with cairo_restore(). */
void tks_draw_clip(TksPainter *painter, TksArea area);

void tks_draw_fill(TksPainter *painter, TksArea area, TksColour colour, double alpha);
void tks_draw_round_path(TksPainter *painter, TksArea area, double radius);
void tks_draw_dot(TksPainter *painter, double x, double y, double radius, TksColour colour);

/* A circle, a square, a diamond or a triangle, in the cause colour with that number. */
void tks_draw_cause_mark(TksPainter *painter, double x, double y, guint number);

/* A level or upright line, one pixel thick, to the right of or below the coordinates. */
void tks_draw_line(TksPainter *painter, double x0, double y0, double x1, double y1,
                   TksColour colour);
void tks_draw_dashes(TksPainter *painter, double x0, double y0, double x1, double y1,
                     TksColour colour);

/* A small triangle around the point; one of `dx` and `dy` is 1 or -1, and the other 0. */
void tks_draw_arrow(TksPainter *painter, double x, double y, int dx, int dy, TksColour colour);

/* Fills the current path, which lies within `area`, with slanted lines. */
void tks_draw_hatch(TksPainter *painter, TksArea area, TksColour colour);

/* Many opaque rectangles, each at least a device pixel across. They are written as pixels where
 * the style has a scale, and as paths where it has none. Within a layer they may be drawn in any
 * order. Nothing appears until the flush, which cuts them to `clip`. */
void tks_bars_add(TksPainter *painter, double x0, double y0, double x1, double y1,
                  TksColour colour);
void tks_bars_next_layer(TksPainter *painter);
void tks_bars_flush(TksPainter *painter, TksArea clip);

typedef enum {
    TKS_FONT_TINY,
    TKS_FONT_SMALL,
    TKS_FONT_SMALL_BOLD,
    TKS_FONT_NORMAL,
    TKS_FONT_BOLD,
    TKS_FONT_TITLE,
} TksFont;

typedef struct {
    TksFont font;
    TksColour colour;
    double align;     /* the share of the text that lies left of x */
    double max_width; /* longer text is cut short, or left out if little would remain; 0 for any */
} TksPen;

/* One line of printable text, with its middle at `y`. Returns its width. */
double tks_draw_text(TksPainter *painter, const char *text, double x, double y, TksPen pen);
double tks_text_measure(TksPainter *painter, const char *text, TksFont font);

/* Wrapped to the pen's width, in lines `pitch` apart. Returns how many. */
guint tks_draw_paragraph(TksPainter *painter, const char *text, double x, double y, double pitch,
                         TksPen pen);

/* A pill is text on a rounded patch. It is centred on `x` as far as `within` allows. */
TksArea tks_pill_area(TksPainter *painter, const char *text, double x, TksArea within);
void tks_draw_pill(TksPainter *painter, const char *text, TksArea pill, TksColour colour);

/* Without Unicode's noncharacters, which cairo refuses to put in a PDF. The functions above see to
 * that themselves. */
char *tks_text_drawable(const char *text);

/* For painter.c. */
GArray *tks_bars_new(void);
void tks_text_reset(TksPainter *painter);
