/* Small things that many widgets need. */
#pragma once

#include <adwaita.h>

#include "app/core/resources.h"
#include "plot/draw/painter.h"

/* Calls `handler` with `self` first, for as long as `self` lives. */
#define tks_connect(source, signal, handler, self)                                                 \
    g_signal_connect_object((source), (signal), G_CALLBACK(handler), (self), G_CONNECT_SWAPPED)

/* A signal with one parameter, or with G_TYPE_NONE none. */
void tks_signal_new(gpointer klass, const char *name, GType parameter);
/* `text` is nullable, and may be the old string. */
void tks_set_string(char **string, const char *text);
/* Adds the controller and returns it. */
gpointer tks_add_controller(gpointer widget, gpointer controller);
/* Hides the label while `text` is NULL or empty. */
void tks_label_show(GtkLabel *label, const char *text);
GtkWindow *tks_window_of(gpointer widget);
/* Puts the heading of the last column over its right-aligned numbers. */
void tks_column_view_align_last(GtkColumnView *view);
/* Brings a row into view, once the list has a size. */
void tks_column_view_scroll_to(GtkColumnView *view, guint position);

/* Shows plain text, unless the widget is in no window. */
void tks_toast(gpointer widget, const char *text);
void tks_toast_with_undo(gpointer widget, const char *text);
/* For after the next edit, which its button would undo instead. */
void tks_toast_withdraw_undo(gpointer widget);

/* `parent` must unparent it when it is disposed. */
GtkWidget *tks_context_menu_new(GtkWidget *parent, GMenuModel *menu);
void tks_popup_at(GtkWidget *popover, double x, double y);
/* For "query-tooltip". Both texts are plain and nullable. */
gboolean tks_tooltip_fill(GtkTooltip *tooltip, const char *title, const char *detail);

/* Starts at the remembered share of `size`, and remembers where the user leaves it. */
void tks_paned_remember(GtkPaned *paned, const char *key, int size);

const TksTheme *tks_screen_theme(void);
/* "#rrggbb" of a series colour. */
char *tks_screen_colour(guint number);
/* A painter in the widget's font. The widget is redrawn when the style changes. */
TksPainter *tks_screen_painter_new(gpointer widget);
void tks_screen_painter_update(TksPainter *painter, gpointer widget, gboolean show_ticks);
