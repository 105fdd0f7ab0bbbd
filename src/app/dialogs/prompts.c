#include "app/dialogs/prompts.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "config.h"

#define FUNC_KEY "tks-func"

static AdwMessageDialog *new_message(gpointer owner, const char *heading, const char *body)
{
    GtkWidget *dialog = adw_message_dialog_new(tks_window_of(owner), heading, body);

    gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
    return ADW_MESSAGE_DIALOG(dialog);
}

static void call_back(gpointer owner, gpointer dialog, const char *text)
{
    ((TksTextFunc)g_object_get_data(dialog, FUNC_KEY))(owner, text);
}

void tks_show_error(gpointer owner, const char *heading, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    AdwMessageDialog *dialog = new_message(owner, heading, valid);

    adw_message_dialog_add_response(dialog, "close", _("_Close"));
    adw_message_dialog_set_default_response(dialog, "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_text_response(gpointer owner, const char *response, AdwMessageDialog *dialog)
{
    GtkEditable *entry = GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog));
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));

    if (g_str_equal(response, "accept") && *text)
        call_back(owner, dialog, text);
}

void tks_ask_text(gpointer owner, const char *heading, const char *body, const char *text,
                  const char *verb, TksTextFunc func)
{
    AdwMessageDialog *dialog = new_message(owner, heading, body);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL);

    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, heading,
                                   -1);
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "accept", verb, NULL);
    adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "accept");
    g_object_set_data(G_OBJECT(dialog), FUNC_KEY, (gpointer)func);
    tks_connect(dialog, "response", on_text_response, owner);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
}

static void on_save_response(gpointer owner, const char *response, AdwMessageDialog *dialog)
{
    /* The answer may destroy the window, and the dialog would still refer to it. */
    gtk_window_set_transient_for(GTK_WINDOW(dialog), NULL);
    if (!g_str_equal(response, "close"))
        call_back(owner, dialog, response);
}

void tks_ask_to_save(gpointer owner, const char *name, TksTextFunc func)
{
    g_autofree char *body =
        g_strdup_printf(_("Your pairs, names, markers or settings for “%s” are not saved."), name);
    AdwMessageDialog *dialog = new_message(owner, _("Save Changes?"), body);

    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "discard", _("_Discard"),
                                     "save", _("_Save"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    g_object_set_data(G_OBJECT(dialog), FUNC_KEY, (gpointer)func);
    tks_connect(dialog, "response", on_save_response, owner);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_file_response(gpointer owner, int response, GtkFileChooser *chooser)
{
    g_autoptr(GListModel) files =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    for (guint i = 0; files && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);

        if (!g_file_peek_path(file)) {
            tks_show_error(owner, _("Cannot Use That Place"), _("Choose a file on this computer."));
            return;
        }
        g_ptr_array_add(paths, g_file_get_path(file));
    }
    if (paths->len > 0 && gtk_file_chooser_get_select_multiple(chooser))
        ((TksPathsFunc)g_object_get_data(G_OBJECT(chooser), FUNC_KEY))(
            owner, (const char *const *)paths->pdata);
    else if (paths->len > 0)
        call_back(owner, chooser, paths->pdata[0]);
}

/* `func` is a TksPathsFunc if it takes several, else a TksTextFunc. */
static void choose_file(gpointer owner, GtkFileChooserAction action, gboolean takes_several,
                        const char *title, const char *near, const char *name, gpointer func)
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new(title, tks_window_of(owner), action, NULL, NULL);

    if (near) {
        g_autofree char *path = g_path_get_dirname(near);
        g_autoptr(GFile) folder = g_file_new_for_path(path);

        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser), folder, NULL);
    }
    if (name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser), takes_several);
    /* Nothing else holds on to a native dialog. */
    g_object_set_data_full(owner, "tks-chooser", chooser, g_object_unref);
    g_object_set_data(G_OBJECT(chooser), FUNC_KEY, func);
    tks_connect(chooser, "response", on_file_response, owner);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void tks_choose_input(gpointer owner, const char *title, const char *near, TksTextFunc func)
{
    choose_file(owner, GTK_FILE_CHOOSER_ACTION_OPEN, FALSE, title, near, NULL, (gpointer)func);
}

void tks_choose_inputs(gpointer owner, const char *title, const char *near, TksPathsFunc func)
{
    choose_file(owner, GTK_FILE_CHOOSER_ACTION_OPEN, TRUE, title, near, NULL, (gpointer)func);
}

void tks_choose_folder(gpointer owner, const char *title, const char *near, TksTextFunc func)
{
    choose_file(owner, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, FALSE, title, near, NULL,
                (gpointer)func);
}

void tks_choose_output(gpointer owner, const char *title, const char *near, const char *name,
                       TksTextFunc func)
{
    choose_file(owner, GTK_FILE_CHOOSER_ACTION_SAVE, FALSE, title, near, name, (gpointer)func);
}

void tks_show_about(gpointer owner)
{
    adw_show_about_window(tks_window_of(owner), "application-name", "Tickscope", "application-icon",
                          TKS_APP_ID, "version", TKS_VERSION, "license-type", GTK_LICENSE_MIT_X11,
                          "comments", _("Timelines and latencies of firmware profiles and traces"),
                          NULL);
}
