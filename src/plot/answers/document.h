/* A4 pages that are filled from the top, in logical pixels. Any text may be given. */
#pragma once

#include "plot/draw/draw.h"

#define TKS_DOCUMENT_WIDTH 780

typedef struct {
    TksPainter *painter; /* its origin is the top left of the page's contents */
    const TksTheme *theme;
    double y;

    /* Private. */
    cairo_surface_t *surface;
    char *title;
    guint page;
} TksDocument;

/* The title is also each page's footer. */
TksDocument *tks_document_new(const char *path, const char *title, gboolean show_ticks);
void tks_document_free(TksDocument *document);

/* Ends the last page, and says whether all was written. */
cairo_status_t tks_document_finish(TksDocument *document);

/* Starts a page, with a title that is also a bookmark. */
void tks_document_chapter(TksDocument *document, const char *title);

/* Starts another page unless that much height is left. */
void tks_document_need(TksDocument *document, double height);

void tks_document_heading(TksDocument *document, const char *text);

/* Wrapped to the width. */
void tks_document_paragraph(TksDocument *document, const char *text, TksFont font,
                            TksColour colour);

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
void tks_document_table(TksDocument *document, const TksSheet *sheet);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDocument, tks_document_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksSheet, tks_sheet_clear)
