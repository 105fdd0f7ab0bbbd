#include "plot/draw/draw.h"

TksPainter *tks_painter_new(const char *font_family)
{
    TksPainter *painter = g_new0(TksPainter, 1);

    painter->theme = tks_theme_get(FALSE, FALSE);
    painter->style = (TksStyle){painter->theme, 1, FALSE};
    painter->font_family = g_strdup(font_family ? font_family : "Cantarell,Sans");
    painter->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    painter->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    painter->bars = tks_bars_new();
    tks_text_reset(painter);
    return painter;
}

void tks_painter_free(TksPainter *painter)
{
    g_array_unref(painter->bars);
    g_hash_table_unref(painter->layouts);
    g_object_unref(painter->context);
    g_free(painter->font_family);
    g_free(painter);
}

void tks_painter_set_style(TksPainter *painter, TksStyle style)
{
    gboolean is_rescaled = style.scale != painter->style.scale;

    painter->style = style;
    painter->theme = style.theme;
    if (is_rescaled)
        tks_text_reset(painter);
}

TksClock tks_painter_clock(const TksPainter *painter, const TksRecording *recording)
{
    TksClock clock = recording->clock;

    if (painter->style.show_ticks && clock.kind != TKS_TICK_TIME)
        clock.ticks = 0;
    return clock;
}

TksColour tks_colour_mix(TksColour from, TksColour to, double share)
{
    guint weight = (guint)(share * 256);
    guint red_blue = (from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight;
    guint green = (from & 0xff00) * (256 - weight) + (to & 0xff00) * weight;

    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

TksColour tks_colour_ink(TksColour background)
{
    double red = (background >> 16) / 255.0;
    double green = (background >> 8 & 0xff) / 255.0;
    double blue = (background & 0xff) / 255.0;

    return 0.21 * red * red + 0.72 * green * green + 0.07 * blue * blue > 0.26 ? 0x111111
                                                                               : 0xffffff;
}
