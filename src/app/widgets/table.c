#include <glib/gi18n.h>

#include "app/widgets/table-private.h"

G_DEFINE_FINAL_TYPE(TksTable, tks_table, GTK_TYPE_WIDGET)

static void announce_choice(TksTable *self)
{
    const TksRow *row = tks_table_row_at(self, gtk_single_selection_get_selected(self->selection));

    if (self->is_filling || !row)
        return;
    tks_set_string(&self->chosen, row->id);
    g_signal_emit_by_name(self, "chosen", row);
}

static void on_activated(TksTable *self, guint position)
{
    g_signal_emit_by_name(self, "activated", tks_table_row_at(self, position));
}

static void toggle(TksTable *self, const TksRow *row)
{
    if (!g_hash_table_remove(self->expanded, row->id))
        g_hash_table_add(self->expanded, g_strdup(row->id));
    tks_table_fill(self);
    g_signal_emit_by_name(self, "toggled");
}

static void toggle_position(GtkWidget *widget, const char *action, GVariant *position)
{
    toggle(TKS_TABLE(widget), tks_table_row_at(TKS_TABLE(widget), g_variant_get_uint32(position)));
}

static gboolean set_chosen_expanded(GtkWidget *widget, GVariant *is_expanded, gpointer data)
{
    TksTable *self = TKS_TABLE(widget);
    const TksRow *row = tks_table_chosen(self);

    if (!row || !row->is_expandable ||
        tks_table_is_expanded(self, row->id) == g_variant_get_boolean(is_expanded))
        return FALSE;
    toggle(self, row);
    return TRUE;
}

/* A click on the row that is chosen already changes no selection, but still counts. */
static void press(GtkWidget *widget, const char *action, GVariant *position)
{
    TksTable *self = TKS_TABLE(widget);

    if (g_variant_get_uint32(position) == gtk_single_selection_get_selected(self->selection))
        announce_choice(self);
}

static void open_menu(GtkWidget *widget, const char *action, GVariant *place)
{
    TksTable *self = TKS_TABLE(widget);
    guint position;
    double x, y;

    g_variant_get(place, "(udd)", &position, &x, &y);
    if (position != GTK_INVALID_LIST_POSITION)
        gtk_single_selection_set_selected(self->selection, position);
    if (self->popover)
        tks_popup_at(self->popover, x, y);
}

static void copy(GtkWidget *widget, const char *action, GVariant *unused)
{
    g_autofree char *text = tks_table_to_text(TKS_TABLE(widget));

    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    tks_toast(widget, _("Table copied"));
}

static void tks_table_dispose(GObject *object)
{
    TksTable *self = TKS_TABLE(object);

    self->is_filling = TRUE;
    g_clear_handle_id(&self->catching_up, g_source_remove);
    g_clear_handle_id(&self->fitting, g_source_remove);
    g_clear_pointer(&self->popover, gtk_widget_unparent);
    g_clear_pointer(&self->overlay, gtk_widget_unparent);
    G_OBJECT_CLASS(tks_table_parent_class)->dispose(object);
}

static void tks_table_finalize(GObject *object)
{
    TksTable *self = TKS_TABLE(object);

    g_object_unref(self->selection);
    g_ptr_array_unref(self->rows);
    g_array_unref(self->columns);
    g_array_unref(self->optional);
    g_hash_table_unref(self->expanded);
    g_free(self->chosen);
    G_OBJECT_CLASS(tks_table_parent_class)->finalize(object);
}

static void tks_table_class_init(TksTableClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_table_dispose;
    G_OBJECT_CLASS(klass)->finalize = tks_table_finalize;
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("table.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksTable, overlay);
    gtk_widget_class_bind_template_child(widget_class, TksTable, scroller);
    gtk_widget_class_bind_template_child(widget_class, TksTable, view);
    gtk_widget_class_bind_template_child(widget_class, TksTable, placeholder);
    tks_signal_new(klass, "chosen", G_TYPE_POINTER);
    tks_signal_new(klass, "activated", G_TYPE_POINTER);
    tks_signal_new(klass, "toggled", G_TYPE_NONE);
    tks_signal_new(klass, "resized", G_TYPE_NONE);

    gtk_widget_class_install_action(widget_class, "table.toggle", "u", toggle_position);
    gtk_widget_class_install_action(widget_class, "table.press", "u", press);
    gtk_widget_class_install_action(widget_class, "table.menu", "(udd)", open_menu);
    gtk_widget_class_install_action(widget_class, "table.copy", NULL, copy);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Menu, 0, "table.menu", "(udd)",
                                        GTK_INVALID_LIST_POSITION, 60.0, 50.0);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu",
                                        "(udd)", GTK_INVALID_LIST_POSITION, 60.0, 50.0);
}

static void tks_table_init(TksTable *self)
{
    GtkEventController *keys = gtk_shortcut_controller_new();

    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = tks_rows_array_new();
    self->columns = g_array_new(FALSE, FALSE, sizeof(TksColumn));
    self->optional = g_array_new(FALSE, FALSE, sizeof(TksOptionalColumn));
    self->expanded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->slots = g_list_store_new(TKS_TYPE_ROW_SLOT);
    self->selection = gtk_single_selection_new(G_LIST_MODEL(self->slots));
    g_object_set(self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->selection));
    tks_connect(self->selection, "notify::selected", announce_choice, self);
    tks_connect(self->view, "activate", on_activated, self);
    tks_connect(gtk_scrolled_window_get_vadjustment(self->scroller), "value-changed",
                tks_table_catch_up_soon, self);

    /* The list itself would swallow these keys. */
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    for (int is_right = FALSE; is_right <= TRUE; is_right++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(keys),
            gtk_shortcut_new_with_arguments(
                gtk_keyval_trigger_new(is_right ? GDK_KEY_Right : GDK_KEY_Left, 0),
                gtk_callback_action_new(set_chosen_expanded, NULL, NULL), "b", is_right));
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

void tks_table_add_column(TksTable *self, const char *title, TksColumnKind kind, int width_chars)
{
    TksColumn column = {self->columns->len, kind, width_chars};
    g_autoptr(GtkColumnViewColumn) shown =
        gtk_column_view_column_new(title, tks_table_cell_factory_new(column));
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(self->view));

    g_array_append_val(self->columns, column);
    gtk_column_view_column_set_expand(shown,
                                      kind == TKS_COLUMN_NAME || kind == TKS_COLUMN_WIDE_TEXT);
    gtk_column_view_column_set_resizable(shown, kind != TKS_COLUMN_NUMBER);
    gtk_column_view_append_column(self->view, shown);
    /* GTK offers no property that puts a heading over its right-aligned numbers. */
    if (kind == TKS_COLUMN_NUMBER)
        gtk_widget_set_direction(gtk_widget_get_first_child(gtk_widget_get_last_child(header)),
                                 GTK_TEXT_DIR_RTL);
}

GtkColumnViewColumn *tks_table_column(TksTable *self, guint index)
{
    g_autoptr(GtkColumnViewColumn) column =
        g_list_model_get_item(gtk_column_view_get_columns(self->view), index);

    return column;
}

void tks_table_set_menu(TksTable *self, GMenuModel *menu)
{
    self->popover = tks_context_menu_new(GTK_WIDGET(self), menu);
}

void tks_table_set_placeholder(TksTable *self, const char *text)
{
    gtk_label_set_text(self->placeholder, text);
}
