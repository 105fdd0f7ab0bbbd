#include "app/widgets/table.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/widgets/table-cell.h"

#define REST_MILLISECONDS 250
#define MIN_ROW_HEIGHT 26 /* as in the style sheet */

typedef struct {
    guint index;
    int width; /* when it gave way */
} OptionalColumn;

struct _TksTable {
    GtkWidget parent;
    GtkWidget *overlay;
    GtkScrolledWindow *scroller;
    GtkColumnView *view;
    GtkLabel *placeholder;
    GtkWidget *popover; /* nullable */

    GListStore *slots;
    GtkSingleSelection *selection;
    GPtrArray *rows;
    GArray *columns;      /* TksColumn */
    GHashTable *expanded; /* ids */
    char *chosen;
    gboolean is_filling;
    guint catching_up; /* a source, while rows out of sight show old text */

    GArray *optional; /* OptionalColumn, in the order in which they give way */
    guint n_squeezed; /* of those */
    guint fitting;    /* an idle source */
};

G_DEFINE_FINAL_TYPE(TksTable, tks_table, GTK_TYPE_WIDGET)

static OptionalColumn *optional_at(TksTable *self, guint place)
{
    return &g_array_index(self->optional, OptionalColumn, place);
}

static int least_width(TksTable *self)
{
    int width;

    gtk_widget_measure(GTK_WIDGET(self->view), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL,
                       NULL);
    return width;
}

static gboolean fit_columns(gpointer data)
{
    TksTable *self = data;
    int room = gtk_widget_get_width(GTK_WIDGET(self));

    self->fitting = 0;
    while (self->n_squeezed > 0 &&
           least_width(self) + optional_at(self, self->n_squeezed - 1)->width <= room)
        gtk_column_view_column_set_visible(
            tks_table_column(self, optional_at(self, --self->n_squeezed)->index), TRUE);
    while (room > 0 && self->n_squeezed < self->optional->len && least_width(self) > room) {
        OptionalColumn *column = optional_at(self, self->n_squeezed++);
        int before = least_width(self);

        gtk_column_view_column_set_visible(tks_table_column(self, column->index), FALSE);
        column->width = before - least_width(self);
    }
    return G_SOURCE_REMOVE;
}

/* The width is learnt during the layout, which is no time to change it. */
static void queue_fitting(TksTable *self)
{
    if (!self->fitting && self->overlay)
        self->fitting = g_idle_add(fit_columns, self);
}

void tks_table_make_optional(TksTable *self, guint index)
{
    if (self->optional->len == 0)
        tks_connect(gtk_scrolled_window_get_hadjustment(self->scroller), "changed", queue_fitting,
                    self);
    g_array_append_vals(self->optional, &(OptionalColumn){index, 0}, 1);
}

/* Whether the column is shown, or would be if there were room. */
static gboolean has_column(TksTable *self, guint index)
{
    for (guint place = 0; place < self->n_squeezed; place++)
        if (optional_at(self, place)->index == index)
            return TRUE;
    return gtk_column_view_column_get_visible(tks_table_column(self, index));
}

static void announce_size(TksTable *self)
{
    g_signal_emit_by_name(self, "resized");
}

void tks_table_make_paged(TksTable *self)
{
    gtk_scrolled_window_set_policy(self->scroller, GTK_POLICY_AUTOMATIC, GTK_POLICY_EXTERNAL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "paged");
    tks_connect(gtk_scrolled_window_get_vadjustment(self->scroller), "changed", announce_size,
                self);
}

guint tks_table_rows_that_fit(TksTable *self)
{
    GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment(self->scroller);
    GtkWidget *row = gtk_widget_get_first_child(gtk_widget_get_last_child(GTK_WIDGET(self->view)));
    int row_height = row ? gtk_widget_get_allocated_height(row) : 0;

    return (guint)MAX(gtk_adjustment_get_page_size(scroll) / MAX(row_height, MIN_ROW_HEIGHT), 1);
}

/* NULL if there is none at that place. */
static const TksRow *row_at(TksTable *self, guint position)
{
    g_autoptr(TksRowSlot) slot = g_list_model_get_item(G_LIST_MODEL(self->slots), position);

    return slot ? slot->row : NULL;
}

static int compare_slots(gconstpointer a, gconstpointer b, gpointer data)
{
    const TksColumn *column = data;
    const TksRowCell *one = tks_row_cell(((const TksRowSlot *)a)->row, column->index);
    const TksRowCell *other = tks_row_cell(((const TksRowSlot *)b)->row, column->index);

    if (column->kind == TKS_COLUMN_NUMBER)
        return (one->key > other->key) - (one->key < other->key);
    return g_utf8_collate(one->text, other->text);
}

typedef struct {
    GtkSorter *sorter;
    TksRowSlot *one;
    TksRowSlot *other;
} Sorting;

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    Sorting *sorting = data;

    sorting->one->row = *(TksRow *const *)a;
    sorting->other->row = *(TksRow *const *)b;
    return gtk_sorter_compare(sorting->sorter, sorting->one, sorting->other);
}

static GPtrArray *sort_rows(TksTable *self, GPtrArray *rows)
{
    g_autoptr(TksRowSlot) one = g_object_new(TKS_TYPE_ROW_SLOT, NULL);
    g_autoptr(TksRowSlot) other = g_object_new(TKS_TYPE_ROW_SLOT, NULL);
    GPtrArray *sorted = g_ptr_array_new();

    g_ptr_array_extend(sorted, rows, NULL, NULL);
    g_ptr_array_sort_with_data(sorted, compare_rows,
                               &(Sorting){gtk_column_view_get_sorter(self->view), one, other});
    return sorted;
}

static guint select_chosen(TksTable *self)
{
    guint position = 0;
    const TksRow *row;

    while ((row = row_at(self, position)) && g_strcmp0(row->id, self->chosen) != 0)
        position++;
    if (!row)
        position = GTK_INVALID_LIST_POSITION;
    self->is_filling = TRUE;
    gtk_single_selection_set_selected(self->selection, position);
    self->is_filling = FALSE;
    return position;
}

static gboolean catch_up(gpointer data)
{
    TksTable *self = data;

    self->catching_up = 0;
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->slots)); i++) {
        g_autoptr(TksRowSlot) slot = g_list_model_get_item(G_LIST_MODEL(self->slots), i);

        g_signal_emit_by_name(slot, "changed");
    }
    return G_SOURCE_REMOVE;
}

/* Brings the rows out of sight up to date before the next frame. */
static void catch_up_soon(TksTable *self)
{
    if (!self->catching_up)
        return;
    g_source_remove(self->catching_up);
    self->catching_up = g_idle_add_full(G_PRIORITY_HIGH_IDLE, catch_up, self, NULL);
}

/* GTK lays out every row whose text changes, seen or not. A hundred would take a whole frame, so
 * those out of sight wait until the rows have come to rest. */
static gboolean is_out_of_sight(TksTable *self, guint position, guint n_rows)
{
    GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment(self->scroller);
    double row_height = gtk_adjustment_get_upper(scroll) / n_rows;
    double top = position * row_height - gtk_adjustment_get_value(scroll);

    return row_height >= MIN_ROW_HEIGHT &&
           (top < -2 * row_height || top > gtk_adjustment_get_page_size(scroll) + row_height);
}

/* Shows the rows again, as they are now sorted and expanded. */
static void fill(TksTable *self)
{
    g_autoptr(GPtrArray) top = sort_rows(self, self->rows);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GPtrArray) added = g_ptr_array_new_with_free_func(g_object_unref);
    guint n_slots = g_list_model_get_n_items(G_LIST_MODEL(self->slots));
    gboolean is_behind = FALSE;
    guint n_kept;

    if (!self->overlay)
        return; /* the sorter changes once more as the table is disposed of */
    for (guint i = 0; i < top->len; i++) {
        TksRow *row = top->pdata[i];

        g_ptr_array_add(shown, row);
        if (row->children && tks_table_is_expanded(self, row->id))
            g_ptr_array_extend_and_steal(shown, sort_rows(self, row->children));
    }
    n_kept = MIN(n_slots, shown->len);
    for (guint i = 0; i < shown->len; i++) {
        g_autoptr(TksRowSlot) slot = i < n_kept
                                         ? g_list_model_get_item(G_LIST_MODEL(self->slots), i)
                                         : g_object_new(TKS_TYPE_ROW_SLOT, NULL);

        slot->row = shown->pdata[i];
        slot->is_expanded = tks_table_is_expanded(self, slot->row->id);
        if (i >= n_kept)
            g_ptr_array_add(added, g_object_ref(slot));
        else if (is_out_of_sight(self, i, n_slots))
            is_behind = TRUE;
        else
            g_signal_emit_by_name(slot, "changed");
    }
    g_clear_handle_id(&self->catching_up, g_source_remove);
    if (is_behind)
        self->catching_up = g_timeout_add(REST_MILLISECONDS, catch_up, self);
    self->is_filling = TRUE;
    if (n_slots != shown->len)
        g_list_store_splice(self->slots, n_kept, n_slots - n_kept, added->pdata, added->len);
    select_chosen(self);
    gtk_widget_set_visible(GTK_WIDGET(self->placeholder), shown->len == 0);
}

void tks_table_make_sortable(TksTable *self, guint descending_column)
{
    for (guint i = 0; i < self->columns->len; i++) {
        g_autoptr(GtkCustomSorter) sorter =
            gtk_custom_sorter_new(compare_slots, &g_array_index(self->columns, TksColumn, i), NULL);

        gtk_column_view_column_set_sorter(tks_table_column(self, i), GTK_SORTER(sorter));
    }
    if (descending_column != G_MAXUINT)
        gtk_column_view_sort_by_column(self->view, tks_table_column(self, descending_column),
                                       GTK_SORT_DESCENDING);
    tks_connect(gtk_column_view_get_sorter(self->view), "changed", fill, self);
}

void tks_table_set_rows(TksTable *self, GPtrArray *rows)
{
    GPtrArray *old = self->rows;

    self->rows = rows;
    fill(self);
    g_ptr_array_unref(old);
}

void tks_table_choose(TksTable *self, const char *id)
{
    gboolean is_new = g_strcmp0(id, self->chosen) != 0;
    guint position;

    tks_set_string(&self->chosen, id);
    position = select_chosen(self);
    if (is_new && position != GTK_INVALID_LIST_POSITION)
        tks_column_view_scroll_to(self->view, position);
}

void tks_table_scroll_to_top(TksTable *self)
{
    if (gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(self->scroller)) > 0)
        tks_column_view_scroll_to(self->view, 0);
}

const TksRow *tks_table_chosen(TksTable *self)
{
    return row_at(self, gtk_single_selection_get_selected(self->selection));
}

void tks_table_fold_all(TksTable *self)
{
    g_hash_table_remove_all(self->expanded);
    fill(self);
}

gboolean tks_table_is_expanded(TksTable *self, const char *id)
{
    return g_hash_table_contains(self->expanded, id);
}

char *tks_table_to_text(TksTable *self)
{
    GString *text = g_string_new(NULL);
    guint n_rows = g_list_model_get_n_items(G_LIST_MODEL(self->slots));

    for (guint line = 0; line <= n_rows; line++) {
        for (guint i = 0; i < self->columns->len; i++) {
            GtkColumnViewColumn *column = tks_table_column(self, i);
            const char *cell = line == 0 ? gtk_column_view_column_get_title(column)
                                         : tks_row_cell(row_at(self, line - 1), i)->text;
            /* A spreadsheet would take such a name for a formula. */
            gboolean needs_guard =
                g_array_index(self->columns, TksColumn, i).kind != TKS_COLUMN_NUMBER && *cell &&
                strchr("=+-@\"", *cell);

            if (has_column(self, i))
                g_string_append_printf(text, "%s%s%s", i ? "\t" : "", needs_guard ? "'" : "", cell);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static void announce_choice(TksTable *self)
{
    const TksRow *row = row_at(self, gtk_single_selection_get_selected(self->selection));

    if (self->is_filling || !row)
        return;
    tks_set_string(&self->chosen, row->id);
    g_signal_emit_by_name(self, "chosen", row);
}

static void on_activated(TksTable *self, guint position)
{
    g_signal_emit_by_name(self, "activated", row_at(self, position));
}

static void toggle(TksTable *self, const TksRow *row)
{
    if (!g_hash_table_remove(self->expanded, row->id))
        g_hash_table_add(self->expanded, g_strdup(row->id));
    fill(self);
    g_signal_emit_by_name(self, "toggled");
}

static void toggle_position(GtkWidget *widget, const char *action, GVariant *position)
{
    toggle(TKS_TABLE(widget), row_at(TKS_TABLE(widget), g_variant_get_uint32(position)));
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
    self->optional = g_array_new(FALSE, FALSE, sizeof(OptionalColumn));
    self->expanded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->slots = g_list_store_new(TKS_TYPE_ROW_SLOT);
    self->selection = gtk_single_selection_new(G_LIST_MODEL(self->slots));
    g_object_set(self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->selection));
    tks_connect(self->selection, "notify::selected", announce_choice, self);
    tks_connect(self->view, "activate", on_activated, self);
    tks_connect(gtk_scrolled_window_get_vadjustment(self->scroller), "value-changed", catch_up_soon,
                self);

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

    g_array_append_val(self->columns, column);
    gtk_column_view_column_set_expand(shown,
                                      kind == TKS_COLUMN_NAME || kind == TKS_COLUMN_WIDE_TEXT);
    gtk_column_view_column_set_resizable(shown, kind != TKS_COLUMN_NUMBER);
    gtk_column_view_append_column(self->view, shown);
    if (kind == TKS_COLUMN_NUMBER)
        tks_column_view_align_last(self->view);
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
