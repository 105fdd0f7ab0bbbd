/* The window in other sizes and styles, and as a screen reader finds it. */
#include "app/core/resources.h"
#include "gui/driver.h"

#define SCHED_TRACE "answers/sched.v7.dat"

static void test_small_and_dark(void)
{
    int width, height;

    gtk_window_set_default_size(GTK_WINDOW(gui_window()), 1024, 600);
    g_settings_set_string(tks_settings(), "style", "dark");
    gui_open(tks_test_fixture("tfm/psa-wrap.bin"));
    for (const char *const *tab = (const char *const[]){"alt+2", "alt+3", "alt+4", "alt+1", NULL};
         *tab; tab++) {
        gui_keys(*tab);
        gtk_widget_measure(GTK_WIDGET(gui_window()), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL,
                           NULL, NULL);
        gtk_widget_measure(GTK_WIDGET(gui_window()), GTK_ORIENTATION_VERTICAL, 1024, &height, NULL,
                           NULL, NULL);
        g_assert_cmpint(width, <=, 1024);
        g_assert_cmpint(height, <=, 600);
    }
    g_assert_cmpuint(gui_count_pixels("canvas", tks_theme_get(TRUE, FALSE)->background), >, 10000);
    g_assert_cmpint(g_settings_get_int(tks_settings(), "width"), ==, 1024);
}

static void test_narrow_tables(void)
{
    gtk_window_set_default_size(GTK_WINDOW(gui_window()), 1024, 600);
    gui_open(tks_test_fixture(SCHED_TRACE));
    gui_expect("pair_table", "^Pair \\(µs\\) Count [^\n]*p99 Max\nframe [^\n]* 22,022.13\n");
    g_assert_false(gui_is_shown("chart_canvas"));
    gui_keys("F9");
    gui_find("chart_canvas");
    gtk_paned_set_position(GTK_PANED(gui_find("table_paned")), 400);
    gui_expect("pair_table", "^Pair \\(µs\\) p50 Max\n");
    gtk_window_set_default_size(GTK_WINDOW(gui_window()), 1400, 880);
    gtk_paned_set_position(GTK_PANED(gui_find("table_paned")), 600);
    gui_expect("pair_table", "^Pair \\(µs\\) Count Min p50 p99 Max\n");
}

static gboolean has_name(GtkWidget *widget)
{
    g_autoptr(GList) mnemonic_labels = gtk_widget_list_mnemonic_labels(widget);
    g_autofree char *text =
        GTK_IS_EDITABLE(widget) || GTK_IS_DROP_DOWN(widget) ? NULL : gui_read(widget);

    return gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget),
                                            GTK_ACCESSIBLE_PROPERTY_LABEL) ||
           gtk_test_accessible_has_relation(GTK_ACCESSIBLE(widget),
                                            GTK_ACCESSIBLE_RELATION_LABELLED_BY) ||
           mnemonic_labels || (text && *text);
}

/* Returns how many controls it found. */
static guint list_nameless(GtkWidget *widget, GString *nameless)
{
    guint count = 0;

    if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget) ||
        gtk_accessible_get_accessible_role(GTK_ACCESSIBLE(widget)) ==
            GTK_ACCESSIBLE_ROLE_PRESENTATION)
        return 0;
    if (GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) ||
        GTK_IS_DROP_DOWN(widget) || GTK_IS_EDITABLE(widget) || GTK_IS_DRAWING_AREA(widget)) {
        if (!has_name(widget))
            g_string_append_printf(nameless, "%s %s in %s; ", G_OBJECT_TYPE_NAME(widget),
                                   gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)),
                                   G_OBJECT_TYPE_NAME(gui_top()));
        return 1;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        count += list_nameless(child, nameless);
    return count;
}

static void test_names(void)
{
    static const char *const keys[] = {"n",
                                       "alt+2",
                                       "alt+3",
                                       "alt+4",
                                       "ctrl+t",
                                       "Escape ctrl+n",
                                       "Escape ctrl+e",
                                       "Escape ctrl+comma",
                                       "Escape ctrl+g"};
    g_autoptr(GString) nameless = g_string_new(NULL);

    g_assert_cmpuint(list_nameless(GTK_WIDGET(gui_top()), nameless), >, 1);
    gui_open(tks_test_fixture(SCHED_TRACE));
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        gui_keys(keys[i]);
        g_assert_cmpuint(list_nameless(GTK_WIDGET(gui_top()), nameless), >, 1);
    }
    gui_keys("Escape");
    gui_open(tks_test_write("odd.csv", "a;b\n1;x\n", -1));
    gui_find("preview_table");
    g_assert_cmpuint(list_nameless(GTK_WIDGET(gui_top()), nameless), >, 1);
    g_assert_cmpstr(nameless->str, ==, "");
}

int main(int argc, char **argv)
{
    gui_init(&argc, &argv);
    gui_add("/gui/small-and-dark", test_small_and_dark);
    gui_add("/gui/narrow-tables", test_narrow_tables);
    gui_add("/gui/accessible-names", test_names);
    return gui_run();
}
