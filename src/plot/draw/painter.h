/* How things are drawn, with a cache of laid-out text. Keep one for as long as its widget lives.
 * It belongs to the thread that made it. All sizes are in logical pixels. */
#pragma once

#include "plot/draw/theme.h"

#include <cairo.h>

typedef struct {
    const TksTheme *theme;
    double scale;        /* device pixels to a logical one; 0 draws only paths, for SVG and PDF */
    gboolean show_ticks; /* cycles rather than time, although the clock rate is known */
} TksStyle;

typedef struct TksPainter TksPainter;

/* `font_family` is nullable. It starts with the light theme at scale 1. */
TksPainter *tks_painter_new(const char *font_family);
void tks_painter_free(TksPainter *painter);

/* Cheap enough for every frame. */
void tks_painter_set_style(TksPainter *painter, TksStyle style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPainter, tks_painter_free)
