#include "plot/report/pages.h"

#include "config.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

#define A4_WIDTH 595.276
#define A4_HEIGHT 841.89

enum {
    MARGIN = 56,
    PAGE_HEIGHT = 1142, /* of the contents */
    LINE_HEIGHT = 19,
    ROW_HEIGHT = 22,
    COLUMN_GAP = 24,
    MAX_COLUMN_WIDTH = 260,
};

TksPages *tks_pages_new(TksOutputFile *output, const char *title, gboolean show_ticks)
{
    TksPages *pages = g_new0(TksPages, 1);
    double zoom = A4_WIDTH / (TKS_PAGES_WIDTH + 2 * MARGIN);
    cairo_t *cr;

    pages->title = tks_text_printable(title);
    pages->theme = tks_theme_get(FALSE, FALSE);
    pages->surface =
        cairo_pdf_surface_create_for_stream(tks_cairo_write, output, A4_WIDTH, A4_HEIGHT);
    cairo_pdf_surface_set_metadata(pages->surface, CAIRO_PDF_METADATA_TITLE, pages->title);
    cairo_pdf_surface_set_metadata(pages->surface, CAIRO_PDF_METADATA_CREATOR,
                                   "Tickscope " TKS_VERSION);
    pages->painter = tks_painter_new(NULL);
    tks_painter_set_style(pages->painter, (TksStyle){pages->theme, 0, show_ticks});
    cr = pages->painter->cr = cairo_create(pages->surface);
    cairo_scale(cr, zoom, zoom);
    cairo_translate(cr, MARGIN, MARGIN - 8);
    return pages;
}

void tks_pages_free(TksPages *pages)
{
    cairo_destroy(pages->painter->cr);
    cairo_surface_destroy(pages->surface);
    tks_painter_free(pages->painter);
    g_free(pages->title);
    g_free(pages);
}

static void turn_page(TksPages *pages)
{
    g_autofree char *number = tks_format_count(pages->page);
    TksPen pen = {TKS_FONT_SMALL, pages->theme->dim_text, 0, TKS_PAGES_WIDTH - MARGIN};
    double y = PAGE_HEIGHT + 36;

    pages->y = 0;
    if (pages->page++ == 0)
        return;
    tks_draw_text(pages->painter, pages->title, 0, y, pen);
    pen.align = 1;
    tks_draw_text(pages->painter, number, TKS_PAGES_WIDTH, y, pen);
    cairo_show_page(pages->painter->cr);
}

cairo_status_t tks_pages_finish(TksPages *pages)
{
    cairo_status_t status;

    turn_page(pages);
    status = cairo_status(pages->painter->cr);
    cairo_surface_finish(pages->surface);
    return status == CAIRO_STATUS_SUCCESS ? cairo_surface_status(pages->surface) : status;
}

void tks_pages_need(TksPages *pages, double height)
{
    if (pages->y + height > PAGE_HEIGHT)
        turn_page(pages);
}

static void add_line(TksPages *pages, const char *printable, TksFont font, TksColour colour)
{
    tks_pages_need(pages, LINE_HEIGHT);
    tks_draw_text(pages->painter, printable, 0, pages->y + LINE_HEIGHT / 2.0,
                  (TksPen){font, colour, 0, TKS_PAGES_WIDTH});
    pages->y += LINE_HEIGHT;
}

void tks_pages_chapter(TksPages *pages, const char *title)
{
    g_autofree char *printable = tks_text_printable(title);
    g_autofree char *place = NULL;

    turn_page(pages);
    place = g_strdup_printf("page=%u", pages->page);
    cairo_pdf_surface_add_outline(pages->surface, CAIRO_PDF_OUTLINE_ROOT, printable, place, 0);
    add_line(pages, printable, TKS_FONT_TITLE, pages->theme->text);
    pages->y += 6;
}

void tks_pages_heading(TksPages *pages, const char *text)
{
    g_autofree char *printable = tks_text_printable(text);

    pages->y += 16;
    tks_pages_need(pages, 4 * ROW_HEIGHT);
    add_line(pages, printable, TKS_FONT_BOLD, pages->theme->text);
    pages->y += 3;
}

void tks_pages_paragraph(TksPages *pages, const char *text, TksFont font, TksColour colour)
{
    g_autofree char *printable = tks_text_printable(text);
    g_auto(GStrv) words = g_regex_split_simple("(?<!\\d) ", printable, 0, 0); /* "3.4 ms" is one */
    g_autoptr(GString) line = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        gsize before = line->len;

        g_string_append_printf(line, "%s%s", before ? " " : "", *word);
        if (before && tks_text_measure(pages->painter, line->str, font) > TKS_PAGES_WIDTH) {
            add_line(pages, g_string_truncate(line, before)->str, font, colour);
            g_string_assign(line, *word);
        }
    }
    add_line(pages, line->str, font, colour);
}

TksSheet tks_sheet_new(guint n_columns)
{
    return (TksSheet){n_columns, g_ptr_array_new_with_free_func(g_free),
                      g_array_new(FALSE, FALSE, sizeof(TksColour))};
}

void tks_sheet_clear(TksSheet *sheet)
{
    g_ptr_array_unref(sheet->cells);
    g_array_unref(sheet->colours);
}

void tks_sheet_take(TksSheet *sheet, char *text, TksColour colour)
{
    g_ptr_array_add(sheet->cells, tks_text_printable(text));
    g_array_append_val(sheet->colours, colour);
    g_free(text);
}

/* What the first column does not need is shared among all. */
static double *measure_columns(TksPages *pages, const TksSheet *sheet)
{
    double *widths = g_new0(double, sheet->n_columns);
    double spare = TKS_PAGES_WIDTH;

    for (guint i = 0; i < sheet->cells->len; i++) {
        guint column = i % sheet->n_columns;
        double width = 1 + tks_text_measure(pages->painter, sheet->cells->pdata[i],
                                            i == column ? TKS_FONT_SMALL_BOLD : TKS_FONT_SMALL);

        widths[column] =
            MAX(widths[column], column ? MIN(width, MAX_COLUMN_WIDTH) + COLUMN_GAP : width);
    }
    for (guint i = 0; i < sheet->n_columns; i++)
        spare -= widths[i];
    for (guint i = 0; i < sheet->n_columns; i++)
        widths[i] += spare > 0 ? spare / sheet->n_columns : i == 0 ? spare : 0;
    return widths;
}

static void add_row(TksPages *pages, const TksSheet *sheet, const double *widths, guint row)
{
    double x = 0;

    for (guint column = 0; column < sheet->n_columns; column++) {
        guint cell = row * sheet->n_columns + column;
        TksPen pen = {row == 0 ? TKS_FONT_SMALL_BOLD : TKS_FONT_SMALL,
                      g_array_index(sheet->colours, TksColour, cell), column > 0,
                      MAX(widths[column] - (column ? COLUMN_GAP : 0), 1)};

        x += widths[column];
        tks_draw_text(pages->painter, sheet->cells->pdata[cell], column ? x : 0,
                      pages->y + ROW_HEIGHT / 2.0, pen);
    }
    pages->y += ROW_HEIGHT;
    tks_draw_line(pages->painter, 0, pages->y, TKS_PAGES_WIDTH, pages->y,
                  row == 0 ? pages->theme->border : pages->theme->grid);
}

void tks_pages_table(TksPages *pages, const TksSheet *sheet)
{
    g_autofree double *widths = measure_columns(pages, sheet);

    for (guint row = 1; row < sheet->cells->len / sheet->n_columns; row++) {
        tks_pages_need(pages, row == 1 ? 2 * ROW_HEIGHT : ROW_HEIGHT);
        if (row == 1 || pages->y == 0)
            add_row(pages, sheet, widths, 0);
        add_row(pages, sheet, widths, row);
    }
    pages->y += 8;
}
