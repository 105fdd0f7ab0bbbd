/* What the parts of the side pane are built from. */
#pragma once

#include <gtk/gtk.h>

/* As tks_label_show(), but no number is wrapped away from its unit. */
void tks_label_show_figures(GtkLabel *label, const char *text);
/* A wrapping label with such text. `style` is nullable: style classes, separated by spaces. */
GtkWidget *tks_paragraph_new(const char *text, const char *style);
/* A right-aligned figure that never wraps. */
GtkWidget *tks_figure_new(const char *text, const char *style);

/* A box of the widgets up to a NULL. */
GtkWidget *tks_box_of(GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;
void tks_list_box_clear(GtkListBox *list);

/* A small picture that is redrawn when the style changes. */
GtkWidget *tks_ornament_new(int width, int height, GtkDrawingAreaDrawFunc draw, int number);
