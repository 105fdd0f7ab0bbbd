#include "app/dialogs/form.h"

#include "app/core/helpers.h"

#define ID_PREFIX "option_"

static void collect_inputs(GtkWidget *widget, GPtrArray *inputs)
{
    if (GTK_IS_EDITABLE(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_DROP_DOWN(widget)) {
        g_ptr_array_add(inputs, widget);
        return;
    }
    /* A folded expander's child is not in the widget tree. */
    if (GTK_IS_EXPANDER(widget)) {
        collect_inputs(gtk_expander_get_child(GTK_EXPANDER(widget)), inputs);
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect_inputs(child, inputs);
}

static GPtrArray *list_inputs(gpointer form)
{
    GPtrArray *inputs = g_ptr_array_new();

    collect_inputs(form, inputs);
    return inputs;
}

static const TksOption *find_option(gpointer input, const TksOption *table)
{
    const char *id = gtk_buildable_get_buildable_id(input);
    g_autofree char *name = NULL;

    if (!id || !g_str_has_prefix(id, ID_PREFIX))
        return NULL;
    name = g_strdelimit(g_strdup(id + strlen(ID_PREFIX)), "_", '-');
    return tks_option_find(table, name, NULL);
}

void tks_form_load(gpointer form, const TksOption *table, gconstpointer owner)
{
    g_autoptr(GPtrArray) inputs = list_inputs(form);

    for (guint i = 0; i < inputs->len; i++) {
        gpointer input = inputs->pdata[i];
        const TksOption *option = find_option(input, table);
        const char *text = option ? tks_option_get(option, owner) : NULL;

        if (!option)
            continue;
        if (GTK_IS_EDITABLE(input))
            gtk_editable_set_text(input, text ? text : "");
        else if (GTK_IS_CHECK_BUTTON(input))
            gtk_check_button_set_active(input, text != NULL);
        else
            tks_choice_set(input, text);
    }
}

static char *read_input(gpointer input)
{
    if (!gtk_widget_get_visible(input))
        return NULL;
    if (GTK_IS_EDITABLE(input))
        return g_strstrip(g_strdup(gtk_editable_get_text(input)));
    if (GTK_IS_CHECK_BUTTON(input))
        return gtk_check_button_get_active(input) ? g_strdup("true") : NULL;
    return g_strdup(tks_choice_get(input));
}

void tks_form_store(gpointer form, const TksOption *table, gpointer owner)
{
    g_autoptr(GPtrArray) inputs = list_inputs(form);

    for (guint i = 0; i < inputs->len; i++) {
        const TksOption *option = find_option(inputs->pdata[i], table);
        g_autofree char *text = option ? read_input(inputs->pdata[i]) : NULL;

        if (option)
            tks_option_set(option, owner, NULL, NULL);
        if (text && *text)
            tks_option_set(option, owner, text, NULL);
    }
}

gboolean tks_form_has_values(gpointer form)
{
    g_autoptr(GPtrArray) inputs = list_inputs(form);

    for (guint i = 0; i < inputs->len; i++) {
        g_autofree char *text = read_input(inputs->pdata[i]);

        if (text && *text)
            return TRUE;
    }
    return FALSE;
}

void tks_form_watch(gpointer form, GCallback handler)
{
    g_autoptr(GPtrArray) inputs = list_inputs(form);

    for (guint i = 0; i < inputs->len; i++) {
        gpointer input = inputs->pdata[i];

        tks_connect(input,
                    GTK_IS_SPIN_BUTTON(input)    ? "value-changed"
                    : GTK_IS_EDITABLE(input)     ? "changed"
                    : GTK_IS_CHECK_BUTTON(input) ? "toggled"
                                                 : "notify::selected",
                    handler, form);
    }
}

/* A viewport can scroll to the focus only once it has been laid out. */
static gboolean focus_when_placed(GtkWidget *input, GdkFrameClock *clock, gpointer data)
{
    if (gtk_widget_get_height(input) == 0)
        return G_SOURCE_CONTINUE;
    gtk_root_set_focus(gtk_widget_get_root(input), NULL);
    gtk_widget_grab_focus(input);
    return G_SOURCE_REMOVE;
}

void tks_form_focus(gpointer form, const TksOption *table, const TksOption *option)
{
    g_autoptr(GPtrArray) inputs = list_inputs(form);

    for (guint i = 0; i < inputs->len; i++)
        if (find_option(inputs->pdata[i], table) == option)
            gtk_widget_add_tick_callback(inputs->pdata[i], focus_when_placed, NULL, NULL);
}

void tks_form_show_row(gpointer widget, gboolean is_visible)
{
    GtkGrid *grid = GTK_GRID(gtk_widget_get_parent(widget));
    GtkWidget *label;
    int row;

    gtk_grid_query_child(grid, widget, NULL, &row, NULL, NULL);
    if ((label = gtk_grid_get_child_at(grid, 0, row)))
        gtk_widget_set_visible(label, is_visible);
    gtk_widget_set_visible(widget, is_visible);
}

static GtkStringList *items_of(GtkDropDown *choice)
{
    return GTK_STRING_LIST(gtk_drop_down_get_model(choice));
}

void tks_choice_offer(GtkDropDown *choice, const char *const *items)
{
    g_autofree char *chosen = g_strdup(tks_choice_get(choice));
    guint n_items = g_list_model_get_n_items(gtk_drop_down_get_model(choice));

    if (!gtk_drop_down_get_expression(choice)) {
        g_autoptr(GtkExpression) text =
            gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string");

        gtk_drop_down_set_expression(choice, text);
    }
    gtk_string_list_splice(items_of(choice), 1, n_items - 1, items);
    gtk_drop_down_set_enable_search(choice, g_strv_length((char **)items) > 12);
    tks_choice_set(choice, chosen);
}

void tks_choice_set(GtkDropDown *choice, const char *text)
{
    guint position = text != NULL;
    const char *item = "";

    while (text && (item = gtk_string_list_get_string(items_of(choice), position)) &&
           !g_str_equal(item, text))
        position++;
    if (!item)
        gtk_string_list_append(items_of(choice), text);
    gtk_drop_down_set_selected(choice, position);
}

const char *tks_choice_get(GtkDropDown *choice)
{
    guint position = gtk_drop_down_get_selected(choice);

    return position == 0 ? NULL : gtk_string_list_get_string(items_of(choice), position);
}

void tks_dialog_present(gpointer dialog, gpointer widget)
{
    g_autoptr(GPtrArray) inputs = list_inputs(dialog);

    gtk_shortcut_controller_add_shortcut(tks_add_controller(dialog, gtk_shortcut_controller_new()),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    g_object_set(dialog, "transient-for", tks_window_of(widget), "modal", TRUE,
                 "destroy-with-parent", TRUE, NULL);
    gtk_window_present(dialog);
    /* Left alone, the focus would start on Cancel, where Enter throws the dialog away. */
    for (guint i = 0; i < inputs->len; i++)
        if (gtk_widget_is_visible(inputs->pdata[i]) && gtk_widget_grab_focus(inputs->pdata[i]))
            break;
}
