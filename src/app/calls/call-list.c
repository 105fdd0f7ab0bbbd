#include "app/calls/call-list.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "plot/draw/labels.h"

enum {
    UNFOLDED_LEVELS = 4,
    LEAST_WIDTH_WITH_COUNT = 520,
    /* Each level of a row's indent is a widget. */
    MAX_REVEALED_LEVELS = 200,
};

/* A node, which is also the list of its children. */
G_DECLARE_FINAL_TYPE(TksCallItem, tks_call_item, TKS, CALL_ITEM, GObject)

struct _TksCallItem {
    GObject parent;
    TksCallTree *tree;
    guint32 node;
    GArray *children; /* NULL until they are asked for */
};

static TksCallItem *item_new(TksCallTree *tree, guint32 node)
{
    TksCallItem *item = g_object_new(tks_call_item_get_type(), NULL);

    item->tree = tks_call_tree_ref(tree);
    item->node = node;
    return item;
}

static guint count_children(GListModel *model)
{
    TksCallItem *item = TKS_CALL_ITEM(model);
    const TksCall *nodes = item->tree->nodes;

    if (!item->children) {
        item->children = g_array_new(FALSE, FALSE, sizeof(guint32));
        for (guint32 child = item->node + 1; child < nodes[item->node].end;
             child = nodes[child].end)
            g_array_append_val(item->children, child);
    }
    return item->children->len;
}

static gpointer get_child(GListModel *model, guint place)
{
    TksCallItem *item = TKS_CALL_ITEM(model);

    return place < count_children(model)
               ? item_new(item->tree, g_array_index(item->children, guint32, place))
               : NULL;
}

static GType get_item_type(GListModel *model)
{
    return tks_call_item_get_type();
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_n_items = count_children;
    interface->get_item = get_child;
    interface->get_item_type = get_item_type;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TksCallItem, tks_call_item, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void tks_call_item_finalize(GObject *object)
{
    TksCallItem *item = TKS_CALL_ITEM(object);

    tks_call_tree_unref(item->tree);
    g_clear_pointer(&item->children, g_array_unref);
    G_OBJECT_CLASS(tks_call_item_parent_class)->finalize(object);
}

static void tks_call_item_class_init(TksCallItemClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tks_call_item_finalize;
}

static void tks_call_item_init(TksCallItem *item)
{
}

static GListModel *children_of(gpointer data, gpointer unused)
{
    TksCallItem *item = data;

    return item->tree->nodes[item->node].end > item->node + 1 ? g_object_ref(data) : NULL;
}

typedef enum {
    COLUMN_TOTAL,
    COLUMN_SELF,
    COLUMN_COUNT,
    COLUMN_SHARE, /* or what is beyond the usual */
    COLUMN_NAME,
    N_COLUMNS,
} Column;

struct _TksCallList {
    AdwBin parent;
    GtkColumnView *call_rows;
    GtkSingleSelection *selection;

    GtkColumnViewColumn *columns[N_COLUMNS]; /* borrowed */
    TksCallTree *tree;                       /* nullable */
    TksClock clock;
    gboolean is_choosing;
    guint fitting; /* an idle source */
};

G_DEFINE_FINAL_TYPE(TksCallList, tks_call_list, ADW_TYPE_BIN)

static char *text_of(const TksCallItem *item, Column column, const TksClock *clock)
{
    const TksCallTree *tree = item->tree;
    TksCallFigures figures = tree->nodes[item->node].figures;
    TksUnsignedWide all = tks_call_weight(tree, tree->nodes[0].figures);

    switch (column) {
    case COLUMN_TOTAL:
        return tks_call_format_weight(tree, clock, (TksWide)figures.total);
    case COLUMN_SELF:
        return tks_call_format_weight(tree, clock, (TksWide)figures.self);
    case COLUMN_COUNT:
        return tks_format_count(figures.count);
    case COLUMN_SHARE:
        if (tks_call_tree_compares(tree))
            return tks_call_format_excess(tree, clock, tks_call_excess(tree, item->node));
        return all > 0 ? tks_label_share((double)tks_call_weight(tree, figures) / (double)all)
                       : g_strdup("–");
    default:
        return tks_text_printable(tks_call_name(tree, item->node));
    }
}

static Column column_of(GtkListItemFactory *factory)
{
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(factory), "column"));
}

static void setup_cell(GtkListItemFactory *factory, GtkListItem *cell)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "single-line-mode", TRUE, NULL);

    if (column_of(factory) != COLUMN_NAME) {
        gtk_list_item_set_child(cell, label);
        return;
    }
    g_object_set(label, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 10,
                 "max-width-chars", 10, "hexpand", TRUE, NULL);
    gtk_list_item_set_child(cell, g_object_new(GTK_TYPE_TREE_EXPANDER, "child", label, NULL));
}

static void bind_cell(TksCallList *self, GtkListItem *cell, GtkListItemFactory *factory)
{
    GtkTreeListRow *row = gtk_list_item_get_item(cell);
    g_autoptr(TksCallItem) item = gtk_tree_list_row_get_item(row);
    g_autofree char *text = item ? text_of(item, column_of(factory), &self->clock) : NULL;
    GtkWidget *label = gtk_list_item_get_child(cell);

    if (GTK_IS_TREE_EXPANDER(label)) {
        gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(label), row);
        label = gtk_tree_expander_get_child(GTK_TREE_EXPANDER(label));
        gtk_widget_set_tooltip_text(label, text);
    }
    gtk_label_set_text(GTK_LABEL(label), text);
}

static void unbind_cell(GtkListItemFactory *factory, GtkListItem *cell)
{
    if (column_of(factory) == COLUMN_NAME)
        gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(cell)), NULL);
}

static guint place_among_siblings(const TksCallTree *tree, guint32 node)
{
    guint place = 0;

    for (guint32 other = tree->nodes[node].parent + 1; other < node; other = tree->nodes[other].end)
        place++;
    return place;
}

/* Unfolds its ancestors. */
static GtkTreeListRow *reveal(TksCallList *self, guint32 node)
{
    guint32 parent = self->tree->nodes[node].parent;
    guint place = place_among_siblings(self->tree, node);
    g_autoptr(GtkTreeListRow) above = parent > 0 ? reveal(self, parent) : NULL;

    if (!above)
        return gtk_tree_list_model_get_child_row(
            GTK_TREE_LIST_MODEL(gtk_single_selection_get_model(self->selection)), place);
    gtk_tree_list_row_set_expanded(above, TRUE);
    return gtk_tree_list_row_get_child_row(above, place);
}

void tks_call_list_choose(TksCallList *self, guint32 node)
{
    g_autoptr(GtkTreeListRow) row = NULL;
    guint position;

    while (self->tree->nodes[node].depth > MAX_REVEALED_LEVELS)
        node = self->tree->nodes[node].parent;
    self->is_choosing = TRUE;
    row = node > 0 ? reveal(self, node) : NULL;
    position = row ? gtk_tree_list_row_get_position(row) : GTK_INVALID_LIST_POSITION;
    gtk_single_selection_set_selected(self->selection, position);
    if (row)
        tks_column_view_scroll_to(self->call_rows, position);
    self->is_choosing = FALSE;
}

static void name_columns(TksCallList *self)
{
    const TksCallTree *tree = self->tree;
    const char *const titles[N_COLUMNS] = {
        _("Total"),
        _("Self"),
        tree->source == TKS_CALLS_OF_SPANS ? _("Calls") : _("Samples"),
        tks_call_tree_compares(tree) ? _("Beyond") : _("Share"),
        tree->is_bottom_up ? _("Function, then its callers") : _("Function"),
    };

    for (Column column = 0; column < N_COLUMNS; column++)
        gtk_column_view_column_set_title(self->columns[column], titles[column]);
}

void tks_call_list_show(TksCallList *self, TksCallTree *tree, TksClock clock)
{
    G_GNUC_UNUSED g_autoptr(TksCallTree) old = self->tree; /* the old rows use it until they go */
    g_autoptr(GtkTreeListModel) model =
        tree ? gtk_tree_list_model_new(G_LIST_MODEL(item_new(tree, 0)), FALSE, FALSE, children_of,
                                       NULL, NULL)
             : NULL;
    guint32 last = 0;

    self->tree = tree ? tks_call_tree_ref(tree) : NULL;
    self->clock = clock;
    self->is_choosing = TRUE;
    gtk_single_selection_set_model(self->selection, G_LIST_MODEL(model));
    self->is_choosing = FALSE;
    if (!tree)
        return;
    name_columns(self);
    while (!tree->is_bottom_up && last < UNFOLDED_LEVELS && tree->nodes[last].end > last + 1)
        last++;
    if (last > 0)
        g_object_unref(reveal(self, last));
}

static void emit_for_row(TksCallList *self, const char *signal, guint position)
{
    g_autoptr(GtkTreeListRow) row = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
    g_autoptr(TksCallItem) item = row ? gtk_tree_list_row_get_item(row) : NULL;

    if (item && !self->is_choosing)
        g_signal_emit_by_name(self, signal, item->node);
}

static void on_selected(TksCallList *self)
{
    emit_for_row(self, "chosen", gtk_single_selection_get_selected(self->selection));
}

static void on_activated(TksCallList *self, guint position)
{
    emit_for_row(self, "activated", position);
}

/* The row has the focus, and not the expander in it, so the keys are handled here. */
static gboolean set_unfolded(GtkWidget *widget, GVariant *is_unfolded, gpointer unused)
{
    GtkTreeListRow *row = gtk_single_selection_get_selected_item(TKS_CALL_LIST(widget)->selection);

    if (row)
        gtk_tree_list_row_set_expanded(row, g_variant_get_boolean(is_unfolded));
    return row != NULL;
}

static void add_key(GtkShortcutController *keys, guint key, gboolean unfolds)
{
    gtk_shortcut_controller_add_shortcut(
        keys, gtk_shortcut_new_with_arguments(gtk_keyval_trigger_new(key, 0),
                                              gtk_callback_action_new(set_unfolded, NULL, NULL),
                                              "b", unfolds));
}

static void fit_columns(gpointer data)
{
    TksCallList *self = data;

    self->fitting = 0;
    gtk_column_view_column_set_visible(self->columns[COLUMN_COUNT],
                                       gtk_widget_get_width(data) >= LEAST_WIDTH_WITH_COUNT);
}

/* The width is learnt during the layout, which is no time to change it. */
static void queue_fitting(TksCallList *self)
{
    if (!self->fitting && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->fitting = g_idle_add_once(fit_columns, self);
}

static void tks_call_list_dispose(GObject *object)
{
    g_clear_handle_id(&TKS_CALL_LIST(object)->fitting, g_source_remove);
    g_clear_pointer(&TKS_CALL_LIST(object)->tree, tks_call_tree_unref);
    G_OBJECT_CLASS(tks_call_list_parent_class)->dispose(object);
}

static void tks_call_list_class_init(TksCallListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_call_list_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("call-list.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksCallList, call_rows);
    gtk_widget_class_bind_template_child(widget_class, TksCallList, selection);
    tks_signal_new(klass, "chosen", G_TYPE_UINT);
    tks_signal_new(klass, "activated", G_TYPE_UINT);
}

static void tks_call_list_init(TksCallList *self)
{
    GtkEventController *keys = tks_add_controller(self, gtk_shortcut_controller_new());

    gtk_widget_init_template(GTK_WIDGET(self));
    for (Column column = 0; column < N_COLUMNS; column++) {
        GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
        g_autoptr(GtkColumnViewColumn) added = gtk_column_view_column_new(NULL, factory);

        g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(column));
        g_signal_connect(factory, "setup", G_CALLBACK(setup_cell), NULL);
        g_signal_connect(factory, "unbind", G_CALLBACK(unbind_cell), NULL);
        tks_connect(factory, "bind", bind_cell, self);
        gtk_column_view_column_set_expand(added, column == COLUMN_NAME);
        gtk_column_view_append_column(self->call_rows, self->columns[column] = added);
        if (column != COLUMN_NAME)
            tks_column_view_align_last(self->call_rows);
    }
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    add_key(GTK_SHORTCUT_CONTROLLER(keys), GDK_KEY_Right, TRUE);
    add_key(GTK_SHORTCUT_CONTROLLER(keys), GDK_KEY_Left, FALSE);
    tks_connect(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->call_rows)), "changed",
                queue_fitting, self);
    tks_connect(self->selection, "notify::selected", on_selected, self);
    tks_connect(self->call_rows, "activate", on_activated, self);
}
