#include "app/window/start-page.h"

#include "app/core/helpers.h"

#include <glib/gi18n.h>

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

static void list_examples(TksStartPage *self)
{
    static const char *const examples[][2] = {
        {"priority-inversion/inversion.dat.zst",
         N_("A priority inversion on Linux, from trace-cmd")},
        {"freertos-inversion/freertos-inversion.bin",
         N_("A priority inversion in FreeRTOS, from Tickscope’s recorder")},
        {"motor-loop/motor-loop.bin",
         N_("A motor’s speed loop at 2 kHz, from Tickscope’s recorder")},
        {"psa-calls/psa-calls.bin",
         N_("Secure calls in a test firmware, from Arm’s TF-M profiler")},
    };
    g_autofree char *folder = tks_examples_folder();

    for (guint i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *path = g_build_filename(folder, examples[i][0], NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            add_file(self->example_list, path, _(examples[i][1]));
            gtk_widget_show(self->example_section);
        }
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
