#include "app/application.h"

#include <glib/gi18n.h>
#include <malloc.h>

#include "app/core/resources.h"
#include "app/window/window.h"
#include "base/error.h"
#include "base/option-group.h"
#include "base/text.h"
#include "config.h"
#include "ui-resources.h"

#define EXIT_BAD_USAGE 2

struct _TksApplication {
    AdwApplication parent;
    GStrv paths;  /* nullable */
    char *source; /* to watch */
    char *baud;
    char *setup_path;
    TksSetup *flags;
};

G_DEFINE_FINAL_TYPE(TksApplication, tks_application, ADW_TYPE_APPLICATION)

static void apply_style(TksApplication *self)
{
    g_autofree char *style = g_settings_get_string(tks_settings(), "style");

    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
}

static void startup(GApplication *application)
{
    g_autoptr(GAction) style = g_settings_create_action(tks_settings(), "style");

    G_APPLICATION_CLASS(tks_application_parent_class)->startup(application);
    gtk_window_set_default_icon_name(TKS_APP_ID);
    g_action_map_add_action(G_ACTION_MAP(application), style);
    g_signal_connect_object(tks_settings(), "changed::style", G_CALLBACK(apply_style), application,
                            G_CONNECT_SWAPPED);
    apply_style(TKS_APPLICATION(application));
}

static void activate(GApplication *application)
{
    TksApplication *self = TKS_APPLICATION(application);
    TksWindow *window = tks_window_new(GTK_APPLICATION(self));

    gtk_window_present(GTK_WINDOW(window));
    if (self->source)
        tks_window_watch(window, self->source, self->baud, self->setup_path, self->flags);
    else if (self->paths && self->paths[1])
        tks_window_open_all(window, (const char *const *)self->paths);
    else if (self->paths)
        tks_window_open(window, self->paths[0], self->setup_path, self->flags);
    tks_window_offer_leftover(window);
}

static gboolean has_options(const TksImportOptions *options)
{
    for (const TksOption *option = tks_import_option_table; option->name; option++)
        if (tks_option_get(option, options))
            return TRUE;
    return FALSE;
}

static gboolean parse_arguments(TksApplication *self, char ***arguments, gboolean *wants_version,
                                GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(_("[FILE…]"));
    g_auto(GStrv) files = NULL;
    GOptionEntry entries[] = {
        {"setup", 0, 0, G_OPTION_ARG_FILENAME, &self->setup_path,
         _("Use this setup file instead of a tickscope.ini beside FILE"), _("FILE")},
        {"watch", 0, 0, G_OPTION_ARG_FILENAME, &self->source,
         _("Follow a serial device, tcp:HOST:PORT, a pipe, a growing file or simulated:"),
         _("SOURCE")},
        {"baud", 0, 0, G_OPTION_ARG_STRING, &self->baud,
         _("The serial port’s speed; 115200 unless given"), _("RATE")},
        {"version", 0, 0, G_OPTION_ARG_NONE, wants_version, _("Show the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group =
        tks_option_group_new("import", "", tks_import_option_table, &self->flags->import);

    g_option_context_set_summary(context, _("Shows a recording’s timeline and latencies."));
    g_option_context_set_main_group(context, group);
    g_option_group_add_entries(group, entries);
    if (!g_option_context_parse_strv(context, arguments, error))
        return FALSE;
    if (files && files[1] && (self->setup_path || has_options(&self->flags->import)))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("Give only one file with options. Several have theirs in a setup file."));
    if (files && self->source)
        return tks_fail(error, TKS_ERROR_USAGE, _("Give either a file or --watch."));
    self->paths = g_steal_pointer(&files);
    return TRUE;
}

static gboolean local_command_line(GApplication *application, char ***arguments, int *status)
{
    g_autoptr(GError) error = NULL;
    gboolean wants_version = FALSE;

    *status = EXIT_SUCCESS;
    if (parse_arguments(TKS_APPLICATION(application), arguments, &wants_version, &error)) {
        if (wants_version)
            g_print("tickscope %s\n", TKS_VERSION);
        else if (!gtk_init_check())
            g_set_error(&error, TKS_ERROR, TKS_ERROR_USAGE,
                        _("There is no display. tickscope-cli works without one."));
        else if (g_application_register(application, NULL, &error))
            g_application_activate(application);
    }
    if (error) {
        g_autofree char *message = tks_text_printable(error->message);

        g_printerr("tickscope: %s\n", message);
        *status = EXIT_BAD_USAGE;
    }
    return TRUE;
}

static void finalize(GObject *object)
{
    TksApplication *self = TKS_APPLICATION(object);

    g_strfreev(self->paths);
    g_free(self->source);
    g_free(self->baud);
    g_free(self->setup_path);
    tks_setup_free(self->flags);
    G_OBJECT_CLASS(tks_application_parent_class)->finalize(object);
}

static void tks_application_class_init(TksApplicationClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    G_APPLICATION_CLASS(klass)->startup = startup;
    G_APPLICATION_CLASS(klass)->activate = activate;
    G_APPLICATION_CLASS(klass)->local_command_line = local_command_line;
    tks_ui_register_resource();
}

static void tks_application_init(TksApplication *self)
{
    self->flags = tks_setup_new();
}

TksApplication *tks_application_new(void)
{
#ifdef M_ARENA_MAX
    /* With a heap to each worker, each would keep the largest buffers that it ever used. */
    mallopt(M_ARENA_MAX, 1);
#endif
    g_set_application_name("Tickscope");
    return g_object_new(TKS_TYPE_APPLICATION, "application-id", TKS_APP_ID, "flags",
                        G_APPLICATION_NON_UNIQUE, NULL);
}
