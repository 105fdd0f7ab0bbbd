/* A4 pages that are filled from the top, in logical pixels. Any text may be given. */
#pragma once

#include "plot/draw/cairo-output.h"
#include "plot/draw/draw.h"

#define TKS_PAGES_WIDTH 780

typedef struct {
    TksPainter *painter; /* its origin is the top left of the page's contents */
    const TksTheme *theme;
    double y;

    /* Private. */
    cairo_surface_t *surface;
    char *title;
    guint page;
} TksPages;

/* The title is also each page's footer. The output must outlive the pages. */
TksPages *tks_pages_new(TksOutputFile *output, const char *title, gboolean show_ticks);
void tks_pages_free(TksPages *pages);

/* Ends the last page, and says whether all was written. */
cairo_status_t tks_pages_finish(TksPages *pages);

/* Starts a page, with a title that is also a bookmark. */
void tks_pages_chapter(TksPages *pages, const char *title);

/* Starts another page unless that much height is left. */
void tks_pages_need(TksPages *pages, double height);

void tks_pages_heading(TksPages *pages, const char *text);

/* Wrapped to the width. */
void tks_pages_paragraph(TksPages *pages, const char *text, TksFont font, TksColour colour);

/* Cells are added row by row, the headings first. The first column takes the spare width. */
typedef struct {
    guint n_columns;
    GPtrArray *cells;
    GArray *colours; /* TksColour by cell */
} TksSheet;

TksSheet tks_sheet_new(guint n_columns);
void tks_sheet_clear(TksSheet *sheet);

/* Takes the text. */
void tks_sheet_take(TksSheet *sheet, char *text, TksColour colour);

/* The first column is aligned left and the others right. */
void tks_pages_table(TksPages *pages, const TksSheet *sheet);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPages, tks_pages_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksSheet, tks_sheet_clear)
