#include "app/why/pane-parts.h"

#include "app/core/helpers.h"

#define NO_BREAK_SPACE "\u00a0"

void tks_label_show_figures(GtkLabel *label, const char *text)
{
    g_autoptr(GRegex) gap = g_regex_new("(?<=\\d) (?=\\pL)", 0, 0, NULL);
    g_autofree char *joined =
        g_regex_replace_literal(gap, text ? text : "", -1, 0, NO_BREAK_SPACE, 0, NULL);

    tks_label_show(label, joined);
}

static GtkWidget *add_style(GtkWidget *widget, const char *style)
{
    g_auto(GStrv) classes = g_strsplit(style ? style : "", " ", -1);

    for (char **name = classes; *name; name++)
        gtk_widget_add_css_class(widget, *name);
    return widget;
}

GtkWidget *tks_paragraph_new(const char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                    PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);

    tks_label_show_figures(GTK_LABEL(label), text);
    return add_style(label, style);
}

GtkWidget *tks_figure_new(const char *text, const char *style)
{
    return add_style(
        add_style(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 1.0, "yalign", 0.0, NULL),
                  "numeric"),
        style);
}

GtkWidget *tks_box_of(GtkOrientation orientation, int spacing, ...)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    va_list children;

    va_start(children, spacing);
    for (GtkWidget *child; (child = va_arg(children, GtkWidget *));)
        gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

void tks_list_box_clear(GtkListBox *list)
{
    for (GtkWidget *row; (row = gtk_widget_get_first_child(GTK_WIDGET(list)));)
        gtk_list_box_remove(list, row);
}

GtkWidget *tks_ornament_new(int width, int height, GtkDrawingAreaDrawFunc draw, int number)
{
    GtkWidget *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", height,
                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, GINT_TO_POINTER(number), NULL);
    tks_connect(adw_style_manager_get_default(), "notify", gtk_widget_queue_draw, area);
    return area;
}
