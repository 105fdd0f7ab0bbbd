#include "app/window/start-page.h"

#include "app/widgets/helpers.h"
#include "model/setup.h"

struct _TksStartPage {
    AdwBin parent;
    GtkWidget *recent_section;
    GtkListBox *recent_list;
    GtkWidget *example_section;
    GtkListBox *example_list;
};

G_DEFINE_FINAL_TYPE(TksStartPage, tks_start_page, ADW_TYPE_BIN)

static void add_file(GtkListBox *list, const char *path, const char *subtitle)
{
    g_autofree char *name = g_filename_display_basename(path);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                  "title-lines", 1, "subtitle-lines", 2, NULL);

    g_object_set(row, "title", name, "subtitle", subtitle, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), g_variant_new_bytestring(path));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
    gtk_list_box_append(list, row);
}

static void list_recent_files(TksStartPage *self)
{
    g_auto(GStrv) paths = tks_recent_files();

    for (GtkWidget *row; (row = gtk_widget_get_first_child(GTK_WIDGET(self->recent_list)));)
        gtk_list_box_remove(self->recent_list, row);
    for (char **path = paths; *path; path++) {
        g_autofree char *folder = g_path_get_dirname(*path);
        g_autofree char *shown = g_filename_display_name(folder);

        add_file(self->recent_list, *path, shown);
    }
    gtk_widget_set_visible(self->recent_section, *paths != NULL);
}

/* An example is a folder with a recording of the same name, and a setup file whose first line is a
 * comment that describes it. */
static void add_example(TksStartPage *self, const char *folder, const char *name)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    g_autofree char *setup_path = g_build_filename(folder, TKS_SETUP_FILE_NAME, NULL);
    g_autofree char *prefix = g_strconcat(name, ".", NULL);
    g_autofree char *setup = NULL;

    if (!files || !g_file_get_contents(setup_path, &setup, NULL, NULL))
        return;
    setup[strcspn(setup, "\n")] = '\0';
    for (const char *file; (file = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, file, NULL);

        if (g_str_has_prefix(file, prefix) && !g_str_has_suffix(file, ".c")) {
            add_file(self->example_list, path, *setup == '#' ? g_strstrip(setup + 1) : "");
            gtk_widget_show(self->example_section);
        }
    }
}

static int compare_titles(GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
    return g_utf8_collate(adw_preferences_row_get_title(ADW_PREFERENCES_ROW(a)),
                          adw_preferences_row_get_title(ADW_PREFERENCES_ROW(b)));
}

static void list_examples(TksStartPage *self)
{
    g_autofree char *root = tks_examples_folder();
    g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);

    gtk_list_box_set_sort_func(self->example_list, compare_titles, NULL, NULL);
    for (const char *name; folders && (name = g_dir_read_name(folders));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);

        add_example(self, folder, name);
    }
}

static void tks_start_page_class_init(TksStartPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("start-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksStartPage, recent_section);
    gtk_widget_class_bind_template_child(widget_class, TksStartPage, recent_list);
    gtk_widget_class_bind_template_child(widget_class, TksStartPage, example_section);
    gtk_widget_class_bind_template_child(widget_class, TksStartPage, example_list);
}

static void tks_start_page_init(TksStartPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_connect(tks_settings(), "changed::recent-files", list_recent_files, self);
    list_recent_files(self);
    list_examples(self);
}
