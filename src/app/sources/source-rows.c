#include "app/sources/source-rows.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "base/text.h"

typedef struct {
    GtkGrid *grid;
    const char *const *titles; /* by column, untranslated; NULL for none */
    TksRowsChanged changed;
    gpointer owner;
} Rows;

typedef struct {
    gpointer member;
    TksRowsChanged changed;
    gpointer owner;
} Binding;

static void on_edited(GtkWidget *input, const Binding *binding)
{
    if (GTK_IS_CHECK_BUTTON(input)) {
        *(gboolean *)binding->member = gtk_check_button_get_active(GTK_CHECK_BUTTON(input));
    } else {
        g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(input))));

        tks_set_string(binding->member, *text ? text : NULL);
    }
    binding->changed(binding->owner);
}

static void free_binding(gpointer binding, GClosure *closure)
{
    g_free(binding);
}

static void add_input(const Rows *rows, GtkWidget *input, const char *signal, gpointer member,
                      int column, guint row)
{
    Binding binding = {member, rows->changed, rows->owner};

    gtk_accessible_update_property(GTK_ACCESSIBLE(input), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(rows->titles[column]), -1);
    g_signal_connect_data(input, signal, G_CALLBACK(on_edited), g_memdup2(&binding, sizeof binding),
                          free_binding, 0);
    gtk_grid_attach(rows->grid, input, column, (int)row + 1, 1, 1);
}

static void add_entry(const Rows *rows, char **member, gboolean is_wide, int column, guint row)
{
    add_input(rows,
              g_object_new(GTK_TYPE_ENTRY, "text", *member ? *member : "", "hexpand", is_wide,
                           "width-chars", 10, "max-width-chars", 10, NULL),
              "changed", member, column, row);
}

/* Takes the text. */
static GtkWidget *add_label(const Rows *rows, char *text, int column, int row)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0f, NULL);

    gtk_grid_attach(rows->grid, label, column, row, 1, 1);
    g_free(text);
    return label;
}

static void start_rows(const Rows *rows, int n_columns)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(rows->grid)));)
        gtk_grid_remove(rows->grid, child);
    for (int column = 0; column < n_columns; column++)
        if (rows->titles[column])
            gtk_widget_add_css_class(add_label(rows, g_strdup(_(rows->titles[column])), column, 0),
                                     "dim-label");
}

void tks_source_rows_fill(GtkGrid *grid, TksSetup *setup, TksRowsChanged changed, gpointer owner)
{
    static const char *const titles[] = {N_("Source"), N_("File"), N_("Clock rate"), N_("Offset")};
    Rows rows = {grid, titles, changed, owner};

    start_rows(&rows, G_N_ELEMENTS(titles));
    for (guint i = 0; i < setup->sources->len; i++) {
        TksSourceRule *rule = setup->sources->pdata[i];

        add_label(&rows, tks_text_printable(rule->name), 0, (int)i + 1);
        g_object_set(add_label(&rows, g_filename_display_basename(rule->file ? rule->file : ""), 1,
                               (int)i + 1),
                     "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
        add_entry(&rows, &rule->import.clock, FALSE, 2, i);
        add_entry(&rows, &rule->offset, FALSE, 3, i);
    }
}

void tks_sync_rows_fill(GtkGrid *grid, TksSetup *setup, TksRowsChanged changed, gpointer owner)
{
    static const char *const titles[] = {NULL, N_("Sent as"), N_("Received as"), N_("Key"),
                                         N_("Same instant")};
    Rows rows = {grid, titles, changed, owner};

    start_rows(&rows, setup->syncs->len > 0 ? G_N_ELEMENTS(titles) : 0);
    for (guint i = 0; i < setup->syncs->len; i++) {
        TksSyncRule *rule = setup->syncs->pdata[i];
        g_autofree char *colour = tks_screen_colour(i);
        char *dot = g_strdup_printf("<span color='%s'>●</span>", colour);

        gtk_label_set_use_markup(GTK_LABEL(add_label(&rows, dot, 0, (int)i + 1)), TRUE);
        add_entry(&rows, &rule->from, TRUE, 1, i);
        add_entry(&rows, &rule->to, TRUE, 2, i);
        add_entry(&rows, &rule->key, FALSE, 3, i);
        add_input(&rows,
                  g_object_new(GTK_TYPE_CHECK_BUTTON, "active", rule->same_instant, "halign",
                               GTK_ALIGN_CENTER, NULL),
                  "toggled", &rule->same_instant, 4, i);
    }
}
