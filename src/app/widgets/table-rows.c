/* A table's rows: their order, which is chosen, and their text. */
#include "app/widgets/table-private.h"

#define REST_MILLISECONDS 250

const TksRow *tks_table_row_at(TksTable *self, guint position)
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

    while ((row = tks_table_row_at(self, position)) && g_strcmp0(row->id, self->chosen) != 0)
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

void tks_table_catch_up_soon(TksTable *self)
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

    return row_height >= TKS_MIN_ROW_HEIGHT &&
           (top < -2 * row_height || top > gtk_adjustment_get_page_size(scroll) + row_height);
}

void tks_table_fill(TksTable *self)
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
    tks_connect(gtk_column_view_get_sorter(self->view), "changed", tks_table_fill, self);
}

void tks_table_set_rows(TksTable *self, GPtrArray *rows)
{
    GPtrArray *old = self->rows;

    self->rows = rows;
    tks_table_fill(self);
    g_ptr_array_unref(old);
}

void tks_table_choose(TksTable *self, const char *id)
{
    gboolean is_new = g_strcmp0(id, self->chosen) != 0;
    GtkWidget *list = gtk_widget_get_last_child(GTK_WIDGET(self->view));
    guint position;

    tks_set_string(&self->chosen, id);
    position = select_chosen(self);
    if (is_new && position != GTK_INVALID_LIST_POSITION && gtk_widget_get_height(list) > 0)
        gtk_widget_activate_action(list, "list.scroll-to-item", "u", position);
}

void tks_table_scroll_to_top(TksTable *self)
{
    if (gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(self->scroller)) > 0)
        gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->view)),
                                   "list.scroll-to-item", "u", 0);
}

const TksRow *tks_table_chosen(TksTable *self)
{
    return tks_table_row_at(self, gtk_single_selection_get_selected(self->selection));
}

void tks_table_fold_all(TksTable *self)
{
    g_hash_table_remove_all(self->expanded);
    tks_table_fill(self);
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
                                         : tks_row_cell(tks_table_row_at(self, line - 1), i)->text;
            /* A spreadsheet would take such a name for a formula. */
            gboolean needs_guard =
                g_array_index(self->columns, TksColumn, i).kind != TKS_COLUMN_NUMBER && *cell &&
                strchr("=+-@\"", *cell);

            if (tks_table_has_column(self, i))
                g_string_append_printf(text, "%s%s%s", i ? "\t" : "", needs_guard ? "'" : "", cell);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}
