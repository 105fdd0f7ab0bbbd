#include "app/widgets/table-cell.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(TksRowSlot, tks_row_slot, G_TYPE_OBJECT)

static void tks_row_slot_class_init(TksRowSlotClass *klass)
{
    g_signal_new("changed", TKS_TYPE_ROW_SLOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void tks_row_slot_init(TksRowSlot *slot)
{
}

typedef struct {
    TksColumn column;
    GtkListItem *item;
    GtkWidget *label;
    const char *style;
    /* Only in a column of names. */
    GtkWidget *expander;
    GtkWidget *swatch;
    GtkWidget *warning;
} Cell;

static void show_name_parts(Cell *cell, const TksRowSlot *slot)
{
    const TksRow *row = slot->row;
    g_autofree char *swatch =
        row->colour ? g_markup_printf_escaped("<span color='%s'>■</span>", row->colour) : NULL;

    gtk_widget_set_visible(cell->expander, row->is_expandable);
    gtk_button_set_icon_name(GTK_BUTTON(cell->expander),
                             slot->is_expanded ? "pan-down-symbolic" : "pan-end-symbolic");
    gtk_widget_set_visible(cell->swatch, swatch != NULL);
    gtk_label_set_markup(GTK_LABEL(cell->swatch), swatch ? swatch : "");
    gtk_widget_set_margin_start(cell->swatch, row->is_expandable ? 0 : 22);
    gtk_widget_set_margin_start(cell->label, row->is_child ? 40 : 0);
    gtk_widget_set_visible(cell->warning, row->warning != NULL);
    gtk_widget_set_tooltip_text(cell->warning, row->warning);
}

static void show_cell(Cell *cell, TksRowSlot *slot)
{
    const TksRowCell *content = tks_row_cell(slot->row, cell->column.index);

    if (!g_str_equal(gtk_label_get_text(GTK_LABEL(cell->label)), content->text))
        gtk_label_set_text(GTK_LABEL(cell->label), content->text);
    if (cell->style && cell->style != content->style)
        gtk_widget_remove_css_class(cell->label, cell->style);
    if ((cell->style = content->style))
        gtk_widget_add_css_class(cell->label, cell->style);
    if (cell->expander)
        show_name_parts(cell, slot);
}

static void on_toggled(GtkWidget *button, Cell *cell)
{
    gtk_widget_activate_action(button, "table.toggle", "u", gtk_list_item_get_position(cell->item));
}

static void on_pressed(GtkGestureSingle *click, int n_presses, double x, double y, Cell *cell)
{
    GtkWidget *widget = gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(click));
    guint position = gtk_list_item_get_position(cell->item);

    if (gtk_gesture_single_get_current_button(click) != GDK_BUTTON_SECONDARY) {
        gtk_widget_activate_action(widget, "table.press", "u", position);
        return;
    }
    gtk_gesture_set_state(GTK_GESTURE(click), GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_translate_coordinates(widget, gtk_widget_get_ancestor(widget, TKS_TYPE_TABLE), x, y,
                                     &x, &y);
    gtk_widget_activate_action(widget, "table.menu", "(udd)", position, x, y);
}

static gboolean show_cut_text(GtkLabel *label, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
    gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
    return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

static GtkWidget *new_name_box(Cell *cell)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);

    cell->expander = g_object_new(GTK_TYPE_BUTTON, "has-frame", FALSE, "focusable", FALSE,
                                  "tooltip-text", _("Show or hide the groups"), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(cell->expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Show or hide the groups"), -1);
    g_signal_connect(cell->expander, "clicked", G_CALLBACK(on_toggled), cell);
    cell->swatch = gtk_label_new(NULL);
    cell->warning = gtk_image_new_from_icon_name("dialog-warning-symbolic");
    gtk_widget_add_css_class(cell->warning, "warning");
    gtk_widget_set_hexpand(cell->label, TRUE);
    gtk_box_append(GTK_BOX(box), cell->expander);
    gtk_box_append(GTK_BOX(box), cell->swatch);
    gtk_box_append(GTK_BOX(box), cell->label);
    gtk_box_append(GTK_BOX(box), cell->warning);
    return box;
}

static void setup_cell(const TksColumn *column, GtkListItem *item)
{
    Cell *cell = g_new0(Cell, 1);
    gboolean is_number = column->kind == TKS_COLUMN_NUMBER;
    GtkGesture *click = gtk_gesture_click_new();
    GtkWidget *child;

    cell->column = *column;
    cell->item = item;
    cell->label = g_object_new(GTK_TYPE_LABEL, "xalign", is_number ? 1.0 : 0.0, "width-chars",
                               column->width_chars, "single-line-mode", TRUE, NULL);
    if (!is_number) {
        g_object_set(cell->label, "ellipsize",
                     column->kind == TKS_COLUMN_NAME ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END,
                     "max-width-chars", column->width_chars, "has-tooltip", TRUE, NULL);
        g_signal_connect(cell->label, "query-tooltip", G_CALLBACK(show_cut_text), NULL);
    }
    if (column->kind == TKS_COLUMN_CODE)
        gtk_widget_add_css_class(cell->label, "monospace");
    child = column->kind == TKS_COLUMN_NAME ? new_name_box(cell) : cell->label;
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
    g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), cell);
    gtk_widget_add_controller(child, GTK_EVENT_CONTROLLER(click));
    gtk_list_item_set_child(item, child);
    g_object_set_data_full(G_OBJECT(item), "cell", cell, g_free);
}

static void bind_cell(GtkListItemFactory *factory, GtkListItem *item)
{
    Cell *cell = g_object_get_data(G_OBJECT(item), "cell");

    g_signal_connect_swapped(gtk_list_item_get_item(item), "changed", G_CALLBACK(show_cell), cell);
    show_cell(cell, gtk_list_item_get_item(item));
}

static void unbind_cell(GtkListItemFactory *factory, GtkListItem *item)
{
    g_signal_handlers_disconnect_by_data(gtk_list_item_get_item(item),
                                         g_object_get_data(G_OBJECT(item), "cell"));
}

GtkListItemFactory *tks_table_cell_factory_new(TksColumn column)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    TksColumn *kept = g_memdup2(&column, sizeof column);

    g_object_set_data_full(G_OBJECT(factory), "column", kept, g_free);
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(setup_cell), kept);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), NULL);
    g_signal_connect(factory, "unbind", G_CALLBACK(unbind_cell), NULL);
    return factory;
}
