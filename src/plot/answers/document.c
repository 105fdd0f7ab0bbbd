#include "plot/answers/document.h"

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

TksDocument *tks_document_new(const char *path, const char *title, gboolean show_ticks)
{
    TksDocument *document = g_new0(TksDocument, 1);
    double zoom = A4_WIDTH / (TKS_DOCUMENT_WIDTH + 2 * MARGIN);
    cairo_t *cr;

    document->title = tks_text_printable(title);
    document->theme = tks_theme_get(FALSE, FALSE);
    document->surface = cairo_pdf_surface_create(path, A4_WIDTH, A4_HEIGHT);
    cairo_pdf_surface_set_metadata(document->surface, CAIRO_PDF_METADATA_TITLE, document->title);
    cairo_pdf_surface_set_metadata(document->surface, CAIRO_PDF_METADATA_CREATOR,
                                   "Tickscope " TKS_VERSION);
    document->painter = tks_painter_new(NULL);
    tks_painter_set_style(document->painter, (TksStyle){document->theme, 0, show_ticks});
    cr = document->painter->cr = cairo_create(document->surface);
    cairo_scale(cr, zoom, zoom);
    cairo_translate(cr, MARGIN, MARGIN - 8);
    return document;
}

void tks_document_free(TksDocument *document)
{
    cairo_destroy(document->painter->cr);
    cairo_surface_destroy(document->surface);
    tks_painter_free(document->painter);
    g_free(document->title);
    g_free(document);
}

static void turn_page(TksDocument *document)
{
    g_autofree char *number = tks_format_count(document->page);
    TksPen pen = {TKS_FONT_SMALL, document->theme->dim_text, 0, TKS_DOCUMENT_WIDTH - MARGIN};
    double y = PAGE_HEIGHT + 36;

    document->y = 0;
    if (document->page++ == 0)
        return;
    tks_draw_text(document->painter, document->title, 0, y, pen);
    pen.align = 1;
    tks_draw_text(document->painter, number, TKS_DOCUMENT_WIDTH, y, pen);
    cairo_show_page(document->painter->cr);
}

cairo_status_t tks_document_finish(TksDocument *document)
{
    cairo_status_t status;

    turn_page(document);
    status = cairo_status(document->painter->cr);
    cairo_surface_finish(document->surface);
    return status == CAIRO_STATUS_SUCCESS ? cairo_surface_status(document->surface) : status;
}

void tks_document_need(TksDocument *document, double height)
{
    if (document->y + height > PAGE_HEIGHT)
        turn_page(document);
}

static void add_line(TksDocument *document, const char *printable, TksFont font, TksColour colour)
{
    tks_document_need(document, LINE_HEIGHT);
    tks_draw_text(document->painter, printable, 0, document->y + LINE_HEIGHT / 2.0,
                  (TksPen){font, colour, 0, TKS_DOCUMENT_WIDTH});
    document->y += LINE_HEIGHT;
}

void tks_document_chapter(TksDocument *document, const char *title)
{
    g_autofree char *printable = tks_text_printable(title);
    g_autofree char *place = NULL;

    turn_page(document);
    place = g_strdup_printf("page=%u", document->page);
    cairo_pdf_surface_add_outline(document->surface, CAIRO_PDF_OUTLINE_ROOT, printable, place, 0);
    add_line(document, printable, TKS_FONT_TITLE, document->theme->text);
    document->y += 6;
}

void tks_document_heading(TksDocument *document, const char *text)
{
    g_autofree char *printable = tks_text_printable(text);

    document->y += 16;
    tks_document_need(document, 4 * ROW_HEIGHT);
    add_line(document, printable, TKS_FONT_BOLD, document->theme->text);
    document->y += 3;
}

void tks_document_paragraph(TksDocument *document, const char *text, TksFont font, TksColour colour)
{
    g_autofree char *printable = tks_text_printable(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        gsize before = line->len;

        g_string_append_printf(line, "%s%s", before ? " " : "", *word);
        if (before && tks_text_measure(document->painter, line->str, font) > TKS_DOCUMENT_WIDTH) {
            add_line(document, g_string_truncate(line, before)->str, font, colour);
            g_string_assign(line, *word);
        }
    }
    add_line(document, line->str, font, colour);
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
static double *measure_columns(TksDocument *document, const TksSheet *sheet)
{
    double *widths = g_new0(double, sheet->n_columns);
    double spare = TKS_DOCUMENT_WIDTH;

    for (guint i = 0; i < sheet->cells->len; i++) {
        guint column = i % sheet->n_columns;
        double width = 1 + tks_text_measure(document->painter, sheet->cells->pdata[i],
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

static void add_row(TksDocument *document, const TksSheet *sheet, const double *widths, guint row)
{
    double x = 0;

    for (guint column = 0; column < sheet->n_columns; column++) {
        guint cell = row * sheet->n_columns + column;
        TksPen pen = {row == 0 ? TKS_FONT_SMALL_BOLD : TKS_FONT_SMALL,
                      g_array_index(sheet->colours, TksColour, cell), column > 0,
                      MAX(widths[column] - (column ? COLUMN_GAP : 0), 1)};

        x += widths[column];
        tks_draw_text(document->painter, sheet->cells->pdata[cell], column ? x : 0,
                      document->y + ROW_HEIGHT / 2.0, pen);
    }
    document->y += ROW_HEIGHT;
    tks_draw_line(document->painter, 0, document->y, TKS_DOCUMENT_WIDTH, document->y,
                  row == 0 ? document->theme->border : document->theme->grid);
}

void tks_document_table(TksDocument *document, const TksSheet *sheet)
{
    g_autofree double *widths = measure_columns(document, sheet);

    for (guint row = 1; row < sheet->cells->len / sheet->n_columns; row++) {
        tks_document_need(document, row == 1 ? 2 * ROW_HEIGHT : ROW_HEIGHT);
        if (row == 1 || document->y == 0)
            add_row(document, sheet, widths, 0);
        add_row(document, sheet, widths, row);
    }
    document->y += 8;
}
