#include "app/core/helpers.h"

#include <glib/gi18n.h>

#define TOAST_KEY "tks-toast"

void tks_signal_new(gpointer klass, const char *name, GType parameter)
{
    g_signal_new(name, G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, parameter != G_TYPE_NONE, parameter);
}

void tks_set_string(char **string, const char *text)
{
    char *old = *string;

    *string = g_strdup(text);
    g_free(old);
}

gpointer tks_add_controller(gpointer widget, gpointer controller)
{
    gtk_widget_add_controller(widget, controller);
    return controller;
}

void tks_label_show(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

/* GTK offers no property for it. */
void tks_column_view_align_last(GtkColumnView *view)
{
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));

    gtk_widget_set_direction(gtk_widget_get_first_child(gtk_widget_get_last_child(header)),
                             GTK_TEXT_DIR_RTL);
}

void tks_column_view_scroll_to(GtkColumnView *view, guint position)
{
    GtkWidget *list = gtk_widget_get_last_child(GTK_WIDGET(view));

    if (gtk_widget_get_height(list) > 0)
        gtk_widget_activate_action(list, "list.scroll-to-item", "u", position);
}

GtkWindow *tks_window_of(gpointer widget)
{
    return GTK_WINDOW(gtk_widget_get_root(widget));
}

static void forget_toast(GObject *overlay)
{
    g_object_set_data(overlay, TOAST_KEY, NULL);
}

/* A window has one toast, which is reworded rather than replaced: only the newest message matters,
 * and libadwaita 1.2 crashes if a toast is dismissed while it is still sliding in. */
static void show_toast(GtkWidget *overlay, const char *text, gboolean offers_undo, guint seconds)
{
    AdwToast *toast = g_object_get_data(G_OBJECT(overlay), TOAST_KEY);
    g_autofree char *markup = text ? g_markup_escape_text(text, -1) : NULL;

    if (!toast) {
        toast = adw_toast_new("");
        g_object_set_data_full(G_OBJECT(overlay), TOAST_KEY, toast, g_object_unref);
        tks_connect(toast, "dismissed", forget_toast, overlay);
    }
    if (markup)
        adw_toast_set_title(toast, markup);
    adw_toast_set_button_label(toast, offers_undo ? _("_Undo") : NULL);
    adw_toast_set_action_name(toast, offers_undo ? "doc.undo" : NULL);
    adw_toast_set_timeout(toast, seconds);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), g_object_ref(toast));
}

static GtkWidget *overlay_of(gpointer widget)
{
    return tks_window_of(widget) ? gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY) : NULL;
}

void tks_toast(gpointer widget, const char *text)
{
    if (overlay_of(widget))
        show_toast(overlay_of(widget), text, FALSE, 5);
}

void tks_toast_with_undo(gpointer widget, const char *text)
{
    show_toast(overlay_of(widget), text, TRUE, 10);
}

void tks_toast_withdraw_undo(gpointer widget)
{
    GtkWidget *overlay = overlay_of(widget);
    AdwToast *toast = overlay ? g_object_get_data(G_OBJECT(overlay), TOAST_KEY) : NULL;

    if (toast && adw_toast_get_action_name(toast))
        show_toast(overlay, NULL, FALSE, 1);
}

GtkWidget *tks_context_menu_new(GtkWidget *parent, GMenuModel *menu)
{
    GtkWidget *popover = gtk_popover_menu_new_from_model(menu);

    gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
    gtk_widget_set_halign(popover, GTK_ALIGN_START);
    gtk_widget_set_parent(popover, parent);
    return popover;
}

void tks_popup_at(GtkWidget *popover, double x, double y)
{
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(popover));
}

gboolean tks_tooltip_fill(GtkTooltip *tooltip, const char *title, const char *detail)
{
    g_autofree char *markup = g_markup_printf_escaped(
        "<b>%s</b>%s%s", title ? title : "", title && detail ? "\n" : "", detail ? detail : "");

    gtk_tooltip_set_markup(tooltip, markup);
    return title || detail;
}

static void store_share(GtkPaned *paned, const char *key)
{
    int size = gtk_widget_get_size(GTK_WIDGET(paned),
                                   gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)));

    if (size > 0)
        g_settings_set_double(tks_settings(), key,
                              CLAMP((double)gtk_paned_get_position(paned) / size, 0.1, 0.9));
}

void tks_paned_remember(GtkPaned *paned, const char *key, int size)
{
    gtk_paned_set_position(paned, (int)(size * g_settings_get_double(tks_settings(), key) + 0.5));
    g_signal_connect(paned, "unmap", G_CALLBACK(store_share), (gpointer)key);
}

const TksTheme *tks_screen_theme(void)
{
    AdwStyleManager *style = adw_style_manager_get_default();

    return tks_theme_get(adw_style_manager_get_dark(style),
                         adw_style_manager_get_high_contrast(style));
}

char *tks_screen_colour(guint number)
{
    return g_strdup_printf("#%06x", tks_theme_colour(tks_screen_theme(), number));
}

TksPainter *tks_screen_painter_new(gpointer widget)
{
    PangoContext *context = gtk_widget_get_pango_context(widget);

    tks_connect(adw_style_manager_get_default(), "notify", gtk_widget_queue_draw, widget);
    return tks_painter_new(
        pango_font_description_get_family(pango_context_get_font_description(context)));
}

void tks_screen_painter_update(TksPainter *painter, gpointer widget, gboolean show_ticks)
{
    tks_painter_set_style(
        painter, (TksStyle){tks_screen_theme(), gtk_widget_get_scale_factor(widget), show_ticks});
}
