#include "plot/draw/draw.h"

enum {
    MAX_LAYOUTS = 4096,
    MAX_CHARACTERS = 400,
    PILL_PADDING = 9,
    MIN_CUT_WIDTH = 36,
    CUT_STEP = 4, /* cut text is laid out again only when its room changes by this much */
};

static const struct {
    double size;
    PangoWeight weight;
} fonts[] = {
    [TKS_FONT_TINY] = {10, PANGO_WEIGHT_NORMAL},
    [TKS_FONT_SMALL] = {11.5, PANGO_WEIGHT_NORMAL},
    [TKS_FONT_SMALL_BOLD] = {11.5, PANGO_WEIGHT_BOLD},
    [TKS_FONT_NORMAL] = {13, PANGO_WEIGHT_NORMAL},
    [TKS_FONT_BOLD] = {13, PANGO_WEIGHT_BOLD},
    [TKS_FONT_TITLE] = {17, PANGO_WEIGHT_BOLD},
};

/* Glyphs keep to whole pixels only where a pixel is one. */
void tks_text_reset(TksPainter *painter)
{
    cairo_font_options_t *options = cairo_font_options_create();
    gboolean on_pixels = painter->style.scale == 1;

    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options,
                                      on_pixels ? CAIRO_HINT_STYLE_SLIGHT : CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options,
                                        on_pixels ? CAIRO_HINT_METRICS_ON : CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(painter->context, options);
    pango_context_set_round_glyph_positions(painter->context, on_pixels);
    cairo_font_options_destroy(options);
    g_hash_table_remove_all(painter->layouts);
}

char *tks_text_drawable(const char *text)
{
    GString *drawable = g_string_new(NULL);

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        gboolean is_noncharacter = (c & 0xfffe) == 0xfffe || (c >= 0xfdd0 && c <= 0xfdef);

        g_string_append_unichar(drawable, is_noncharacter ? 0xfffd : c);
    }
    return g_string_free(drawable, FALSE);
}

static PangoLayout *layout_new(TksPainter *painter, const char *text, TksFont font, int width)
{
    PangoLayout *layout = pango_layout_new(painter->context);
    PangoFontDescription *description = pango_font_description_new();
    PangoAttrList *attributes = pango_attr_list_new();
    g_autofree char *drawable = tks_text_drawable(text);

    pango_font_description_set_family(description, painter->font_family);
    pango_font_description_set_absolute_size(description, fonts[font].size * PANGO_SCALE);
    pango_font_description_set_weight(description, fonts[font].weight);
    pango_layout_set_font_description(layout, description);
    pango_font_description_free(description);
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, drawable, -1);
    if (width > 0) {
        pango_layout_set_width(layout, width * PANGO_SCALE);
        /* Names are in the normal font, and often differ only in a number at their end. */
        pango_layout_set_ellipsize(layout, font == TKS_FONT_NORMAL ? PANGO_ELLIPSIZE_MIDDLE
                                                                   : PANGO_ELLIPSIZE_END);
    }
    return layout;
}

/* Borrowed until the next call. */
static PangoLayout *layout_of(TksPainter *painter, const char *text, TksFont font, int width)
{
    const char *end = text;
    char *key;
    PangoLayout *layout;

    for (int i = 0; *end && i < MAX_CHARACTERS; i++)
        end = g_utf8_next_char(end);
    key = g_strdup_printf("%d,%d %.*s", font, width, (int)(end - text), text);
    if ((layout = g_hash_table_lookup(painter->layouts, key))) {
        g_free(key);
        return layout;
    }
    if (g_hash_table_size(painter->layouts) >= MAX_LAYOUTS)
        g_hash_table_remove_all(painter->layouts);
    layout = layout_new(painter, strchr(key, ' ') + 1, font, width);
    g_hash_table_insert(painter->layouts, key, layout);
    return layout;
}

static double width_of(PangoLayout *layout)
{
    int width;

    pango_layout_get_size(layout, &width, NULL);
    return (double)width / PANGO_SCALE;
}

double tks_text_measure(TksPainter *painter, const char *text, TksFont font)
{
    return width_of(layout_of(painter, text, font, 0));
}

double tks_draw_text(TksPainter *painter, const char *text, double x, double y, TksPen pen)
{
    PangoLayout *layout = layout_of(painter, text, pen.font, 0);

    if (pen.max_width != 0 && width_of(layout) > pen.max_width) {
        if (pen.max_width < MIN_CUT_WIDTH)
            return 0;
        layout = layout_of(painter, text, pen.font, (int)pen.max_width / CUT_STEP * CUT_STEP);
    }
    tks_draw_set_colour(painter, pen.colour, 1);
    cairo_move_to(painter->cr, round(x - pen.align * width_of(layout)),
                  round(y + 0.35 * fonts[pen.font].size));
    /* Shrunken glyphs that are snapped to pixels would be spaced unevenly. */
    if (painter->style.scale > 0 && painter->style.scale < 1) {
        pango_cairo_layout_line_path(painter->cr, pango_layout_get_line_readonly(layout, 0));
        cairo_fill(painter->cr);
    } else {
        pango_cairo_show_layout_line(painter->cr, pango_layout_get_line_readonly(layout, 0));
        cairo_new_path(painter->cr);
    }
    return width_of(layout);
}

guint tks_draw_paragraph(TksPainter *painter, const char *text, double x, double y, double pitch,
                         TksPen pen)
{
    g_autoptr(PangoLayout) layout = layout_new(painter, text, pen.font, 0);
    guint n_lines;

    pango_layout_set_width(layout, (int)pen.max_width * PANGO_SCALE);
    n_lines = (guint)pango_layout_get_line_count(layout);
    for (guint i = 0; i < n_lines; i++) {
        const PangoLayoutLine *line = pango_layout_get_line_readonly(layout, (int)i);
        g_autofree char *part = g_strchomp(
            g_strndup(pango_layout_get_text(layout) + line->start_index, (gsize)line->length));

        tks_draw_text(painter, part, x, y + i * pitch, pen);
    }
    return n_lines;
}

TksArea tks_pill_area(TksPainter *painter, const char *text, double x, TksArea within)
{
    double width =
        MIN(tks_text_measure(painter, text, TKS_FONT_SMALL_BOLD) + 2 * PILL_PADDING, within.width);

    return (TksArea){round(CLAMP(x - width / 2, within.x, tks_area_right(within) - width)),
                     within.y, width, within.height};
}

void tks_draw_pill(TksPainter *painter, const char *text, TksArea pill, TksColour colour)
{
    tks_draw_round_path(painter, pill, pill.height / 2);
    tks_draw_set_colour(painter, colour, 1);
    cairo_fill(painter->cr);
    tks_draw_text(painter, text, pill.x + PILL_PADDING, tks_area_middle(pill),
                  (TksPen){TKS_FONT_SMALL_BOLD, tks_colour_ink(colour), 0,
                           pill.width - 2 * PILL_PADDING + 1});
}
